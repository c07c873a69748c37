package codeactions

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"assay/internal/diagnostics"
)

// RunTests is the command that runs a test, or the tests that reach a function.
const RunTests = "assay.runTests"

// offerRunTests applies in a test, and in a function that a test reaches. It
// declines where there would be nothing to run.
func offerRunTests(at cursor) (Offer, bool) {
	return Offer{Title: "Run tests for " + at.symbol, Command: RunTests, Symbol: at.symbol}, at.tested
}

// RunTests runs the tests at a place, or those that reach it, and marks each failure.
func (s Session) RunTests(ctx context.Context, at Place) (*diagnostics.RunResult, Outcome, error) {
	at, _ = s.declaredAt(ctx, at)
	result, err := s.Workspace.RunTests(ctx, at.Path, at.Symbol, s.runOptions())
	if err != nil {
		return nil, Outcome{}, err
	}
	return result, s.ran(result), nil
}

func (s Session) runOptions() diagnostics.RunOptions {
	return diagnostics.RunOptions{
		Framework: s.Settings.Framework,
		Overlay:   s.Overlay,
		Progress:  func(root string) { s.report(filepath.Base(root)) },
	}
}

// ran says how a run went. The marks tell of the failures after the first.
func (s Session) ran(result *diagnostics.RunResult) Outcome {
	sentences := []string{fmt.Sprintf("Tests: %d passed, %d failed, %d skipped.", result.Passed, result.Failed, result.Skipped)}
	sentences = append(sentences, result.Failures[:min(len(result.Failures), 1)]...)
	green := result.Failed == 0 && result.Passed > 0
	page := &Page{Title: sentences[0]}
	for _, m := range result.Marks {
		page.add("Tests that fail", Entry{Path: m.Path, Line: m.Line, Text: m.Message})
	}
	for _, note := range result.Notes {
		page.add("Notes", Entry{Text: note})
	}
	return s.reported(Outcome{
		Page:    page,
		Answer:  answer(green),
		Message: strings.Join(append(sentences, result.Notes...), " "),
		Warning: !green || len(result.Notes) > 0,
	})
}
