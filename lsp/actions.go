package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"assay/codeactions"
	"assay/internal/outline"
	"assay/internal/project"
)

// testActionKind is for the offers that fix no mark. VS Code leaves "source"
// actions out of its light bulb, so they are refactorings.
const testActionKind protocol.CodeActionKind = "refactor.assay"

type codeActionParams struct {
	documentParams
	Range   span
	Context struct{ Only []string }
}

func (s *server) codeAction(ctx context.Context, at *snapshot, params codeActionParams) (any, error) {
	offers := []protocol.CommandOrCodeAction{}
	path := pathOf(params.TextDocument.URI)
	text, err := at.text(path)
	if err != nil {
		return offers, nil
	}
	file, err := outline.Parse(ctx, path, text, outline.Options{})
	if p, mistake := project.Locate(path, project.Options{}); err != nil || mistake == nil && p.IsTest(path) {
		return offers, nil
	}
	cursor := codeactions.Cursor{FileHasAPI: len(file.API()) > 0}
	if d := file.At(newMapper(text, s.can.encoding()).line(params.Range.Start)); d != nil && d.Public {
		cursor.Symbol = d.Symbol
	}
	for _, offer := range codeactions.List(cursor) {
		command := commandFor(params.TextDocument.URI, offer)
		switch kind := testActionKind; {
		case !wanted(kind, params.Context.Only):
		case present(s.can.TextDocument.CodeAction.CodeActionLiteralSupport):
			offers = append(offers, &protocol.CodeAction{Title: command.Title, Kind: &kind, Command: command})
		default:
			offers = append(offers, &command)
		}
	}
	return offers, nil
}

func commandFor(uri string, offer codeactions.Offer) protocol.Command {
	argument := plainJSON(target{uri, offer.Symbol, offer.Line})
	return protocol.Command{Title: printable(offer.Title), Command: offer.Command, Arguments: []protocol.LSPAny{protocol.LSPAny(argument)}}
}

func wanted(kind protocol.CodeActionKind, only []string) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(prefix string) bool {
		return prefix == "" || strings.HasPrefix(string(kind)+".", prefix+".")
	})
}
