package codeactions

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/generator"
	"assay/internal/diagnostics"
	"assay/internal/engine/pipeline"
	"assay/internal/english"
)

// CheckTests is the command that runs a function's tests on its mutants, and with fix adds tests for the live ones.
const CheckTests = "assay.checkTests"

// What `assay mutate --json` prints.
type (
	MutationResult = pipeline.MutationResult
	Mutant         = pipeline.Mutant
)

// The statuses of a mutant.
const (
	Killed    = pipeline.Killed
	Alive     = pipeline.Alive
	Unproved  = pipeline.Unproved
	Uncovered = pipeline.Uncovered
)

// offerCheckTests applies in a public function that a test reaches.
func offerCheckTests(at cursor) (Offer, bool) {
	return Offer{Title: "Check the tests of " + at.symbol, Command: CheckTests, Symbol: at.symbol}, at.tested && at.fileHasAPI
}

// offerCatch applies on a weak-test mark.
func offerCatch(at cursor) (Offer, bool) {
	if at.weak == nil {
		return Offer{}, false
	}
	return Offer{Title: "Add a test that catches this", Command: CheckTests, Line: at.weak.Line, Options: Options{Fix: true}, Fixes: at.weak}, true
}

// CheckTests is Mutate for a declaration, a line or a whole file.
func (s Session) CheckTests(ctx context.Context, at Place, fix bool) (*MutationResult, Outcome, error) {
	result, outcome, err := s.Mutate(ctx, s.requestFor(generator.Target{Path: at.Path, Symbol: at.Symbol, Line: at.Line}), fix)
	if err != nil || s.Workspace == nil {
		return result, outcome, err
	}
	isJudged := func(old diagnostics.Mark) bool {
		return slices.ContainsFunc(result.Mutants, func(m Mutant) bool {
			return old.Path == s.path(m.File) && old.Symbol == m.Symbol && (at.Line == 0 || old.Line == at.Line)
		})
	}
	s.Workspace.SetMarks(ctx, diagnostics.WeakTest, s.weakMarks(result.Mutants, outcome.Edits), isJudged)
	outcome.Page = &Page{Title: outcome.Message}
	s.listMutants(outcome.Page, result.Mutants)
	for _, skipped := range result.Skipped {
		outcome.Page.add("Skipped", Entry{Path: s.path(skipped.File), Text: skipped.Reason})
	}
	s.listTests(ctx, outcome.Page, result.Tests)
	return result, s.reported(outcome), nil
}

// weakMarks has the live mutants that are worth showing. Those that some edits kill come back if these are undone.
func (s Session) weakMarks(mutants []Mutant, edits []Edit) (marks []diagnostics.Mark) {
	fixed := slices.DeleteFunc(slices.Clone(mutants), func(m Mutant) bool { return !m.Fixed })
	for i := range fixed {
		fixed[i].Status = Alive
	}
	for _, m := range slices.Concat(pipeline.WorthShowing(mutants), pipeline.WorthShowing(fixed)) {
		mark := diagnostics.Mark{Path: s.path(m.File), Line: m.Line, Symbol: m.Symbol, Message: m.Sentence()}
		if m.Fixed {
			mark.ClosedBy = closers(edits)
		}
		marks = append(marks, mark)
	}
	return marks
}

// Mutate runs the project's tests on the mutants of a request's targets, and answers yes if none is alive.
// With fix it adds a verified test for each that is. The request's Dir, Overlay and Progress are the session's.
func (s Session) Mutate(ctx context.Context, request generator.Request, fix bool) (*MutationResult, Outcome, error) {
	request.Dir, request.Overlay, request.Progress = s.Dir, s.Overlay, s.Progress
	if err := pipeline.Check(request); err != nil {
		return nil, Outcome{}, err
	}
	result, err := pipeline.Mutate(ctx, request, fix)
	if err != nil {
		return nil, Outcome{}, err
	}
	outcome := mutated(result)
	if outcome.Edits, err = s.write(ctx, result.Tests); err != nil {
		return nil, Outcome{}, err
	}
	return result, outcome, nil
}

// ShownMutants returns those that a reader should see: a few live ones of each file, or with all every one that is not killed.
func ShownMutants(result *MutationResult, all bool) []Mutant {
	if all {
		return slices.DeleteFunc(slices.Clone(result.Mutants), func(m Mutant) bool { return m.Status == Killed })
	}
	return pipeline.WorthShowing(result.Mutants)
}

func mutated(result *MutationResult) Outcome {
	sum := result.Summary
	o := Outcome{Answer: answer(sum.Alive == 0), Warning: sum.Alive > 0 || len(result.Skipped) > 0}
	for _, skipped := range result.Skipped {
		o.Details = append(o.Details, skipped.File+": "+skipped.Reason)
	}
	switch {
	case len(result.Mutants) > 0:
		o.Message = fmt.Sprintf("Of %s, %d killed (%d%%), %d alive, %d unproved and %d uncovered.",
			english.Count(len(result.Mutants), "mutant"), sum.Killed, english.Percent(sum.Score), sum.Alive, sum.Unproved, sum.Uncovered)
	case len(result.Skipped) > 0:
		o.Answer, o.Message = NoAnswer, "No mutant was run. "+o.Details[0]+"."
	default:
		o.Message = "There is nothing to mutate."
	}
	var paths []string
	for _, file := range result.Tests {
		paths = append(paths, file.Path)
	}
	if fixed := len(slices.DeleteFunc(slices.Clone(result.Mutants), func(m Mutant) bool { return !m.Fixed })); fixed > 0 {
		o.Message += fmt.Sprintf(" New tests in %s kill %d of them.", strings.Join(paths, ", "), fixed)
	}
	return o
}
