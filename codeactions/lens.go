package codeactions

import (
	"fmt"

	"assay/internal/diagnostics"
	"assay/internal/english"
)

// Lens returns the one offer to show above a function, given how many tests
// reach it: to run them, or else to write some.
func Lens(f diagnostics.Function, tests int) Offer {
	if f.Untested || tests == 0 {
		return Offer{Title: Summary(f, tests) + " · generate", Command: GenerateTests, Symbol: f.Symbol}
	}
	return Offer{Title: Summary(f, tests), Command: RunTests, Symbol: f.Symbol}
}

// Summary says in a few words how well a function is tested.
func Summary(f diagnostics.Function, tests int) string {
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
