package codeactions

import (
	"context"
	"fmt"
	"strings"

	"assay/internal/code/index"
	"assay/internal/diagnostics"
	"assay/internal/english"
)

// Tested says how a function is tested.
type Tested struct {
	// Summary is a few words.
	Summary string
	Tests   []index.Ref
	// Lens is the one offer to show above the function: to run its tests, or else to write some.
	// An ignored function has none.
	Lens *Offer
}

// Tested looks up the tests that reach a function of a file. It needs a Workspace.
func (s Session) Tested(ctx context.Context, path string, f diagnostics.Function) Tested {
	tests := s.Workspace.Tests(path, f.Symbol)
	count := s.Workspace.CountTests(ctx, tests)
	summary := summaryOf(f, count, s.Workspace.Failed(ctx, tests))
	if f.Ignored {
		return Tested{Summary: summary, Tests: tests}
	}
	lens := &Offer{Title: summary, Command: RunTests, Symbol: f.Symbol}
	if f.Untested || count == 0 {
		lens.Title, lens.Command = summary+" · generate", GenerateTests
	}
	if f.Skipped != "" {
		lens.Title = summary + " · skipped: " + gist(f.Skipped)
	}
	return Tested{summary, tests, lens}
}

// gist is the cause in the reason for a skip, cut to fit a lens. The hover has it all.
func gist(reason string) string {
	const most = 80
	cause := []rune(reason[:strings.IndexAny(reason+";", ";\n")])
	if len(cause) > most {
		return string(cause[:most-1]) + "…"
	}
	return string(cause)
}

func summaryOf(f diagnostics.Function, tests, failed int) string {
	if f.Untested {
		return "No tests"
	}
	text := english.Count(tests, "test")
	if tests == 0 {
		text = "Reached indirectly"
	} else if failed > 0 {
		text = fmt.Sprintf("✗ %d of %s failed", min(failed, tests), text)
	}
	if f.Lines > 0 {
		text += fmt.Sprintf(" · %d%% of lines", 100*f.LinesRun/f.Lines)
	}
	return text
}
