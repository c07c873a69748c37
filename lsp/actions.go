package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"assay/codeactions"
	"assay/internal/code/index"
	"assay/internal/code/outline"
	"assay/internal/diagnostics"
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
	cursor, marks := s.cursorAt(v, line, max(line, v.line(params.Range.End)))
	for _, offer := range codeactions.List(cursor) {
		action := protocol.CodeAction{Command: commandFor(params.TextDocument.URI, offer), Kind: new(testActionKind)}
		if mark, fixes := marks[diagnostics.Code(offer.Fixes)]; fixes {
			action.Kind, action.Diagnostics = new(protocol.CodeActionKindQuickFix), []protocol.Diagnostic{v.diagnostic(mark)}
		}
		switch action.Title = action.Command.Title; {
		case !wanted(*action.Kind, params.Context.Only):
		case present(s.can.TextDocument.CodeAction.CodeActionLiteralSupport):
			offers = append(offers, &action)
		default:
			offers = append(offers, &action.Command)
		}
	}
	return offers, nil
}

// cursorAt describes some lines, and returns the marks there that can be fixed.
func (s *server) cursorAt(v *view, first, last int) (codeactions.Cursor, map[diagnostics.Code]diagnostics.Diagnostic) {
	var cursor codeactions.Cursor
	d := v.Source.At(first)
	if v.Source.Role == index.TestCode {
		if d != nil && d.Kind == outline.Test {
			cursor.Symbol, cursor.Tested = d.Symbol, true
		}
		return cursor, nil
	}
	api := v.Source.API()
	cursor.FileHasAPI = len(api) > 0
	// A class is offered only if it has a method to test.
	if d != nil && slices.ContainsFunc(api, func(f *outline.Decl) bool { return strings.HasPrefix(f.Symbol+".", d.Symbol+".") }) {
		cursor.Symbol, cursor.Tested = d.Symbol, len(s.workspace.Tests(v.Source.Path, d.Symbol)) > 0
	}
	marks := map[diagnostics.Code]diagnostics.Diagnostic{}
	for _, mark := range v.shown() {
		switch {
		case mark.Code == diagnostics.UntestedAPI && mark.Symbol == cursor.Symbol:
			cursor.Untested, marks[mark.Code] = true, mark
		case mark.Code == diagnostics.CoverageGap && mark.Line <= last && first <= mark.EndLine && cursor.GapLine == 0:
			cursor.GapLine, marks[mark.Code] = mark.Line, mark
		}
	}
	return cursor, marks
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
