package pipeline

import (
	"context"
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/lang"
	"assay/internal/engine/naming"
	"assay/internal/engine/plan"
	"assay/internal/engine/search"
	"assay/internal/engine/session"
	"assay/internal/engine/testfile"
	"assay/internal/runner"
	"assay/internal/tests"
)

// update rewrites the expected values that the targets no longer give.
func (l loaded) update(ctx context.Context) (Outcome, error) {
	observer, _ := l.file.newSearch(ctx, nil)
	outcome := Outcome{stillRed: map[string][]string{}}
	for _, file := range l.testFiles() {
		calls, notes := l.file.callsIn(file)
		outcome.notes = append(outcome.notes, notes...)
		var rewrites []rewrite
		for _, call := range calls {
			if r, ok := l.rewriteFor(observer, file, call); ok {
				rewrites = append(rewrites, r)
			}
		}
		rewrites, report, err := l.file.verifyRewrites(ctx, file, rewrites)
		if err != nil {
			return Outcome{}, err
		}
		if len(rewrites) > 0 {
			outcome.edits = append(outcome.edits, Edit{Path: file.Path, Before: file.Original, After: rewritten(file, rewrites), Kind: Regression})
		}
		for _, r := range rewrites {
			outcome.Updates = append(outcome.Updates, r.Update)
		}
		outcome.stillRed[file.Path] = redTests(report)
	}
	for _, t := range l.targets {
		outcome.Targets = append(outcome.Targets, TargetOutcome{TargetResult: TargetResult{Symbol: t.Symbol}})
	}
	return outcome, observer.Err()
}

// rewrite is one expected value to change.
type rewrite struct {
	Update
	edits []testfile.Replacement
	// renamed is the test's name afterwards.
	renamed string
}

func rewritten(file testfile.File, rewrites []rewrite) []byte {
	var edits []testfile.Replacement
	for _, r := range rewrites {
		edits = append(edits, r.edits...)
	}
	return file.Replace(edits)
}

// verifyRewrites keeps the rewrites that turn a failing test into a passing one. The
// report is of the file with just those made.
func (f *File) verifyRewrites(ctx context.Context, file testfile.File, rewrites []rewrite) ([]rewrite, *runner.Report, error) {
	before, err := f.RunTests(ctx, session.TestRun{Path: file.Path, Content: file.Original})
	if err != nil {
		return nil, nil, err
	}
	rewrites = slices.DeleteFunc(rewrites, func(r rewrite) bool { return !hasStatus(before, r.Test, runner.Failed) })
	for len(rewrites) > 0 {
		after, err := f.RunTests(ctx, session.TestRun{Path: file.Path, Content: rewritten(file, rewrites)})
		if err != nil {
			return nil, nil, err
		}
		tried := len(rewrites)
		rewrites = slices.DeleteFunc(rewrites, func(r rewrite) bool {
			return !hasStatus(after, r.renamed, runner.Passed) && !hasStatus(after, r.Test, runner.Passed)
		})
		if len(rewrites) == tried {
			return rewrites, after, nil
		}
	}
	return nil, before, nil
}

func redTests(report *runner.Report) (names []string) {
	for _, test := range report.Tests {
		if test.Status == runner.Failed && test.Message != "" {
			names = append(names, test.Name)
		}
	}
	return names
}

// leftAlone says which tests fail after all the updates. A later file has seen an earlier one's.
func leftAlone(outcomes []Outcome) (notes []Note) {
	latest := map[string][]string{}
	for _, outcome := range outcomes {
		maps.Copy(latest, outcome.stillRed)
	}
	for _, path := range slices.Sorted(maps.Keys(latest)) {
		for _, name := range latest[path] {
			notes = append(notes, notef(path, "%s still fails, and was left alone: it is not a call of a named target with a literal to rewrite", name))
		}
	}
	return notes
}

func hasStatus(report *runner.Report, name string, status runner.Status) bool {
	return slices.ContainsFunc(report.Tests, func(test runner.Test) bool {
		return test.Status == status && tests.Names(test.File, name, test.Name)
	})
}

// rewriteFor returns the change that makes a test expect what its call gives today.
func (l loaded) rewriteFor(observer *search.Search, file testfile.File, call lang.TestedCall) (rewrite, bool) {
	if call.Want == nil || call.WantEnd <= call.WantStart {
		return rewrite{}, false
	}
	observed, err := observer.Observe(call.Plan)
	if err != nil || !slices.Contains(l.targets, observed.Report.Target) || observed.Gives(*call.Want) || !observed.Stable() {
		return rewrite{}, false
	}
	result, ok := lone(observed)
	if !ok {
		return rewrite{}, false
	}
	old, text := file.Text[call.WantStart:call.WantEnd], l.file.Module.Literal(result)
	r := rewrite{
		Update:  Update{Path: file.Path, Line: 1 + strings.Count(file.Text[:call.WantStart], "\n"), Test: call.Test, Before: old, After: text},
		edits:   []testfile.Replacement{{Start: call.WantStart, End: call.WantEnd, Text: text}},
		renamed: call.Test,
	}
	r.rename(file.Text, call.Titles, l.file.Module.Words().InName)
	// In a format string those characters would need escaping.
	if call.Repeat[1] > 0 && !strings.ContainsAny(text, "\"`%\\") {
		r.edits = append(r.edits, testfile.Replacement{Start: call.Repeat[0], End: call.Repeat[1], Text: text})
	}
	return r, old != text
}

// lone returns the result that a test compares: of a value and a nil error, the value.
func lone(observed *search.Observation) (plan.Value, bool) {
	result := *observed.Result
	if _, failed := plan.ReturnedError(result); failed {
		return result, false
	}
	if observed.Report.Target.Callable.Fallible == 2 && result.Kind == plan.Tuple {
		return result.Items[0], true
	}
	return result, true
}

// rename keeps the test's name true. spell is the language's InName.
func (r *rewrite) rename(text string, titles [][2]int, spell func(string) string) {
	before, after := r.Before, r.After
	if spell != nil {
		before, after = spell(before), spell(after)
	}
	inName, ok := naming.Restate(r.Test, before, after)
	if !ok {
		return
	}
	for _, title := range slices.Backward(titles) {
		if edit, ok := naming.Restate(text[title[0]:title[1]], before, after); ok {
			r.edits = append(r.edits, testfile.Replacement{Start: title[0] + edit.Start, End: title[0] + edit.End, Text: edit.Text})
			r.renamed = r.Test[:inName.Start] + inName.Text + r.Test[inName.End:]
			return
		}
	}
}
