package codeactions

import (
	"fmt"

	"assay/internal/code/index"
	"assay/internal/diagnostics"
	"assay/internal/english"
)

// Lens returns the one offer to show above a function, given the tests that
// reach it: to run them, or else to write some.
func Lens(f diagnostics.Function, reaching []index.Ref) Offer {
	if f.Untested || len(reaching) == 0 {
		return Offer{Title: Summary(f, reaching) + " · generate", Command: GenerateTests, Symbol: f.Symbol}
	}
	return Offer{Title: Summary(f, reaching), Command: RunTests, Symbol: f.Symbol}
}

// Summary says in a few words how well a function is tested.
func Summary(f diagnostics.Function, reaching []index.Ref) string {
	if f.Untested {
		return "No tests"
	}
	tests := 0
	for _, test := range reaching {
		tests += max(test.Rows, 1)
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
