package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"assay/codeactions"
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
	v, err := s.view(ctx, at, pathOf(params.TextDocument.URI))
	if v == nil || v.Source == nil {
		return offers, err
	}
	line := v.line(params.Range.Start)
	last := max(line, v.line(params.Range.End))
	for _, offer := range s.sessionAt(at.dirOf(v.Source.Path)).Offers(ctx, v.Source, v.shown(), line, last) {
		action := protocol.CodeAction{Command: at.commandFor(params.TextDocument.URI, offer), Kind: new(testActionKind)}
		if offer.Fixes != nil {
			action.Kind, action.Diagnostics = new(protocol.CodeActionKindQuickFix), []protocol.Diagnostic{v.diagnostic(*offer.Fixes)}
		}
		action.Title = action.Command.Title
		switch {
		case !wanted(*action.Kind, params.Context.Only):
		case present(s.can.TextDocument.CodeAction.CodeActionLiteralSupport):
			offers = append(offers, &action)
		default:
			offers = append(offers, &action.Command)
		}
	}
	return offers, nil
}

// commandFor returns the command of an offer that is made in the file at uri.
func (at *snapshot) commandFor(uri string, offer codeactions.Offer) protocol.Command {
	if offer.Path != "" {
		uri = at.uriOf(offer.Path)
	}
	argument := plainJSON(target{uri, offer.Symbol, offer.Line, offer.Options})
	return protocol.Command{Title: printable(offer.Title), Command: offer.Command, Arguments: []protocol.LSPAny{protocol.LSPAny(argument)}}
}

func wanted(kind protocol.CodeActionKind, only []string) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(prefix string) bool {
		return prefix == "" || strings.HasPrefix(string(kind)+".", prefix+".")
	})
}
