package pipeline

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/search"
	"assay/internal/engine/session"
	"assay/internal/engine/testfile"
	"assay/internal/runner"
)

// update rewrites the expected values that the targets no longer give.
func (f *fileRun) update(ctx context.Context) error {
	f.search, _ = f.newSearch(ctx, f.session, nil)
	for _, file := range f.testFiles() {
		if err := f.updateFile(ctx, file); err != nil {
			return err
		}
	}
	for _, t := range f.picked {
		f.targets = append(f.targets, TargetResult{File: f.relative(f.path), Symbol: t.Symbol})
	}
	return f.search.Err()
}

// rewrite is one expected value to change.
type rewrite struct {
	Update
	edits []testfile.Replacement
	// renamed is the test's name afterwards.
	renamed string
}

func (f *fileRun) updateFile(ctx context.Context, file testfile.File) error {
	if file.Text == "" {
		return nil
	}
	// Only a test that fails may change, and only if it then passes.
	before, err := f.session.RunTests(ctx, session.TestRun{Path: file.Path, Content: file.Original})
	if err != nil {
		return err
	}
	var rewrites []rewrite
	for _, call := range f.callsIn(file) {
		if r, ok := f.rewriteFor(file, call); ok && hasStatus(before, call.Test, runner.Failed) {
			rewrites = append(rewrites, r)
		}
	}
	after, content := before, file.Original
	for count := -1; len(rewrites) > 0 && count != len(rewrites); {
		count = len(rewrites)
		var edits []testfile.Replacement
		for _, r := range rewrites {
			edits = append(edits, r.edits...)
		}
		content = file.Replace(edits)
		if after, err = f.session.RunTests(ctx, session.TestRun{Path: file.Path, Content: content}); err != nil {
			return err
		}
		rewrites = slices.DeleteFunc(rewrites, func(r rewrite) bool {
			return !hasStatus(after, r.renamed, runner.Passed) && !hasStatus(after, r.Test, runner.Passed)
		})
	}
	if len(rewrites) == 0 {
		after = before
	} else {
		f.files = append(f.files, TestFile{Path: f.relative(file.Path), Content: string(content), Type: Regression, Previous: file.Original})
	}
	for _, r := range rewrites {
		f.updates = append(f.updates, r.Update)
	}
	var red []string
	for _, test := range after.Tests {
		if test.Status == runner.Failed && test.Message != "" {
			red = append(red, test.Name)
		}
	}
	f.stillRed = append(f.stillRed, redTests{f.relative(file.Path), red})
	return nil
}

// redTests are those of one file that fail after a job's updates.
type redTests struct {
	path  string
	names []string
}

// leftAlone says which tests fail after all the updates. A later job has seen an earlier one's.
func leftAlone(jobs []*job) (notes []string) {
	latest := map[string][]string{}
	for _, j := range jobs {
		for _, red := range j.stillRed {
			latest[red.path] = red.names
		}
	}
	for _, path := range slices.Sorted(maps.Keys(latest)) {
		for _, name := range latest[path] {
			notes = append(notes, fmt.Sprintf("%s: %s still fails, and was left alone: it is not a call of a named target with a literal to rewrite", path, name))
		}
	}
	return notes
}

func hasStatus(report *runner.Report, name string, status runner.Status) bool {
	return slices.ContainsFunc(report.Tests, func(test runner.Test) bool {
		return test.Status == status && (test.Name == name || strings.HasPrefix(test.Name, name+"["))
	})
}

func (f *fileRun) rewriteFor(file testfile.File, call lang.TestedCall) (rewrite, bool) {
	if call.Want == nil || call.WantEnd <= call.WantStart {
		return rewrite{}, false
	}
	observed, err := f.search.Observe(call.Plan)
	if err != nil || !slices.Contains(f.picked, observed.Report.Target) || observed.Gives(*call.Want) || !observed.Stable() {
		return rewrite{}, false
	}
	result, ok := lone(observed)
	if !ok {
		return rewrite{}, false
	}
	old, text := file.Text[call.WantStart:call.WantEnd], f.session.Module.Literal(result)
	r := rewrite{
		Update:  Update{Path: f.relative(file.Path), Line: 1 + strings.Count(file.Text[:call.WantStart], "\n"), Test: call.Test, Before: old, After: text},
		edits:   []testfile.Replacement{{Start: call.WantStart, End: call.WantEnd, Text: text}},
		renamed: call.Test,
	}
	r.rename(file.Text[:call.WantStart])
	r.reword(file.Text, call.WantEnd)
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

var plainWord = regexp.MustCompile(`^["']?(\w+)["']?$`)

// rename keeps a name such as "returns 5 for ..." true, where the old and the new
// value are each one word, which needs no escaping anywhere.
func (r *rewrite) rename(textBefore string) {
	old, now := plainWord.FindStringSubmatch(r.Before), plainWord.FindStringSubmatch(r.After)
	if old == nil || now == nil {
		return
	}
	claim := regexp.MustCompile(`(?i)returns[ _]["']?(` + old[1] + `)["']?[ _]`)
	inName, inText := claim.FindStringSubmatchIndex(r.Test), claim.FindAllStringSubmatchIndex(textBefore, -1)
	if inName == nil || inText == nil {
		return
	}
	word, last := now[1], inText[len(inText)-1]
	if r.Test[inName[2]:inName[3]] != old[1] {
		word = strings.ToLower(word)
	}
	r.edits = append(r.edits, testfile.Replacement{Start: last[2], End: last[3], Text: word})
	r.renamed = r.Test[:inName[2]] + word + r.Test[inName[3]:]
}

// reword keeps true a failure message, such as Go's "want 5", on the next line.
func (r *rewrite) reword(text string, from int) {
	lines := strings.SplitAfterN(text[from:], "\n", 3)
	claim := regexp.MustCompile(`want (` + regexp.QuoteMeta(r.Before) + `)["` + "`" + `]`)
	if at := claim.FindStringSubmatchIndex(strings.Join(lines[:min(len(lines), 2)], "")); at != nil && !strings.ContainsAny(r.After, "\"`%\\") {
		r.edits = append(r.edits, testfile.Replacement{Start: from + at[2], End: from + at[3], Text: r.After})
	}
}
