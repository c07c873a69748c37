package codeactions

import (
	"context"
	"fmt"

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
	summary := summaryOf(f, count)
	if f.Ignored {
		return Tested{Summary: summary, Tests: tests}
	}
	lens := &Offer{Title: summary, Command: RunTests, Symbol: f.Symbol}
	if f.Untested || count == 0 {
		lens.Title, lens.Command = summary+" · generate", GenerateTests
	}
	return Tested{summary, tests, lens}
}

func summaryOf(f diagnostics.Function, tests int) string {
	if f.Untested {
		return "No tests"
	}
	text := english.Count(tests, "test")
	if tests == 0 {
		text = "Reached indirectly"
	}
	if f.Lines > 0 {
		text += fmt.Sprintf(" · %d%% of lines", 100*f.LinesRun/f.Lines)
	}
	return text
}
