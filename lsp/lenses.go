package lsp

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"assay/internal/diagnostics"
)

func (s *server) codeLens(ctx context.Context, at *snapshot, params documentParams) (any, error) {
	lenses := []protocol.CodeLens{}
	session, id := s.sessionAt(""), params.TextDocument.URI
	// Tests that wait for an answer get their lenses whatever the setting.
	for _, offer := range session.ReviewOffers(ctx, pathOf(id)) {
		start := protocol.Position{Line: uint32(offer.Line - 1)}
		lenses = append(lenses, protocol.CodeLens{Range: protocol.Range{Start: start, End: start}, Command: at.commandFor(id, offer)})
	}
	if !at.settings.codeLens {
		return lenses, nil
	}
	v, err := s.settledView(ctx, at, params.TextDocument.URI, false)
	if v == nil {
		return lenses, err
	}
	for _, f := range v.Functions {
		offer := session.Tested(ctx, v.Source.Path, f).Lens
		if offer != nil {
			lenses = append(lenses, protocol.CodeLens{Range: v.between(f.Name.Start, f.Name.End), Command: at.commandFor(id, *offer)})
		}
	}
	return lenses, ctx.Err()
}

type hoverParams struct {
	documentParams
	Position position
}

var markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>&~|$]")

// hover answers only on a public function's name, and leaves the rest to the
// language's own server. It does not wait for the index, as editors show all
// servers' hovers together.
func (s *server) hover(ctx context.Context, at *snapshot, params hoverParams) (any, error) {
	patient, cancel := context.WithTimeout(ctx, 4*patience)
	defer cancel()
	_ = s.workspace.Wait(patient, "")
	v, err := s.view(ctx, at, pathOf(params.TextDocument.URI))
	if v == nil || v.Partial {
		return nil, err
	}
	offset := v.offset(params.Position)
	i := slices.IndexFunc(v.Functions, func(f diagnostics.Function) bool { return f.Name.Start <= offset && offset <= f.Name.End })
	if i < 0 {
		return nil, nil
	}
	const mostTests = 10
	f := v.Functions[i]
	tested := s.sessionAt("").Tested(ctx, v.Source.Path, f)
	tests := tested.Tests
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: "assay: " + tested.Summary + "\n"}
	if formats := s.can.TextDocument.Hover.ContentFormat; len(formats) > 0 && !slices.Contains(formats, "markdown") {
		content.Kind = protocol.MarkupKindPlainText
	}
	if reason := printable(f.Skipped); reason != "" {
		if content.Kind == protocol.MarkupKindMarkdown {
			reason = markdownSyntax.ReplaceAllString(strings.Join(strings.Fields(reason), " "), `\$0`)
		}
		content.Value += "\nSkipped: " + reason + "\n"
	}
	for _, test := range tests[:min(len(tests), mostTests)] {
		name, place := strings.Join(strings.Fields(test.Symbol), " "), fmt.Sprintf("%s:%d", filepath.Base(test.Path), test.Line)
		if content.Kind == protocol.MarkupKindMarkdown {
			link := strings.NewReplacer("(", "%28", ")", "%29").Replace(at.uriOf(test.Path))
			name = fmt.Sprintf("[%s](%s#L%d)", markdownSyntax.ReplaceAllString(name, `\$0`), link, test.Line)
			place = markdownSyntax.ReplaceAllString(place, `\$0`)
		}
		content.Value += printable(fmt.Sprintf("\n- %s (%s)", name, place))
	}
	if len(tests) > mostTests {
		content.Value += fmt.Sprintf("\n- and %d more", len(tests)-mostTests)
	}
	return &protocol.Hover{Contents: content, Range: new(v.between(f.Name.Start, f.Name.End))}, nil
}
