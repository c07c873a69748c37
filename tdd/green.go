package tdd

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/english"
	"assay/internal/runner"
	"assay/internal/tests"
	"assay/tdd/internal/change"
)

const (
	summaryLength = 1500
	// mostFailures bounds the failing tests that are listed for one project.
	mostFailures = 20
)

// standing is how the suites stand, for a result, a prompt or a judge.
type standing struct {
	passed  bool
	summary string
	// failing names each failure, with its message.
	failing []string
	files   []string
}

func (e *examination) standing() standing {
	green := e.green()
	st := standing{passed: len(green.violations) == 0, failing: []string{}, files: []string{}}
	// Red suites go last, where the summary keeps them.
	for _, wantGreen := range []bool{true, false} {
		for _, s := range e.subjects {
			if s.now.Green() == wantGreen {
				st.summary += s.now.Output
			}
		}
	}
	st.summary = tail(st.summary, summaryLength)
	for _, v := range green.violations {
		st.failing = append(st.failing, place(v.File, v.Line)+v.Message)
	}
	for _, f := range e.set.Files {
		st.files = append(st.files, e.relative(f.Name()))
	}
	return st
}

func (e *examination) green() (o outcome) {
	var details []string
	total := 0
	for _, s := range e.subjects {
		run := s.now
		var found []Violation
		for _, problem := range run.LoadErrors {
			message := "The tests do not load or finish: " + gist(problem.Message) + ". Mend that first."
			found = append(found, e.violation(TestsNotGreen, problem.File, problem.Line, message))
		}
		for _, test := range run.Failures() {
			found = append(found, e.violation(TestsNotGreen, test.File, test.Line, fmt.Sprintf("%s fails: %s. Make it pass.", test.Name, gist(test.Message))))
		}
		if more := len(found) - mostFailures; more > 0 {
			found = append(found[:mostFailures], Violation{Reason: TestsNotGreen, Message: fmt.Sprintf("%s has %s. Run it to see them.", e.label(s), english.Count(more, "more failure"))})
		}
		if len(found) == 0 && !run.Green() && s.Touched {
			message := fmt.Sprintf("No test passed under %s: %d were skipped and none other was collected. Write a test, or switch one back on.", e.label(s), run.Count(runner.Skipped))
			found = append(found, Violation{Reason: TestsNotGreen, Message: message})
		}
		detail := fmt.Sprintf("%s: %d passed", e.label(s), run.Count(runner.Passed))
		for _, status := range []runner.Status{runner.Failed, runner.Skipped} {
			if n := run.Count(status); n > 0 {
				detail += fmt.Sprintf(", %d %s", n, status)
			}
		}
		if len(run.LoadErrors) > 0 {
			detail += ", " + english.Count(len(run.LoadErrors), "error")
		}
		o.violations, details, total = append(o.violations, found...), append(details, detail), total+run.Count(runner.Passed)
	}
	if o.Detail = strings.Join(details, "; "); total == 0 && len(o.violations) == 0 {
		o.violations = []Violation{{Reason: TestsNotGreen, Message: "No test passed, because none was collected or all were skipped. Write one; 'assay doctor' shows where tests are looked for."}}
	}
	if len(details) == 0 {
		o.Detail = "there are no tests"
	}
	return o
}

// gist is the start of a runner's message, on one line.
func gist(message string) string {
	return strings.TrimSuffix(head(strings.Join(strings.Fields(message), " "), 300), ".")
}

// modifiedTests leaves out the files that only lost something, or whose comments or layout changed.
func (e *examination) modifiedTests() []*change.File {
	return slices.DeleteFunc(e.set.With(change.Test, change.Data, change.Source), func(f *change.File) bool {
		if f.Role == change.Source {
			return !f.EditsTests || !e.hasNewTest(f)
		}
		moved := f.OldPath != "" && f.OldPath != f.Path
		return f.Path == "" || !moved && !f.Edited || f.Shrunk && !e.revivesATest(f)
	})
}

// hasNewTest is true of a file that has a test which the base lacks, or has in another form.
func (e *examination) hasNewTest(f *change.File) bool {
	return slices.ContainsFunc(e.subjects, func(s *subject) bool {
		return slices.ContainsFunc(s.tests, func(t *tests.Test) bool {
			return t.File == f.Path && !slices.ContainsFunc(s.oldTests, func(old *tests.Test) bool { return old.Digest == t.Digest })
		})
	})
}

// revivesATest is true of a file in which a test is no longer switched off.
func (e *examination) revivesATest(f *change.File) bool {
	for _, s := range e.subjects {
		for _, old := range s.oldTests {
			for _, t := range s.tests {
				if old.File == f.OldPath && old.Marker != "" && t.File == f.Path && t.Name == old.Name && t.Marker == "" {
					return true
				}
			}
		}
	}
	return false
}

// refactorBar says what keeps --refactor from waiving anything, or "".
func (e *examination) refactorBar() string {
	var added []string
	for _, d := range e.set.API.Added {
		added = append(added, d.Symbol)
	}
	switch {
	case len(added) > 0:
		return " --refactor does not apply, because the change adds " + some(added) + "."
	case len(e.expectations()) > 0:
		return " --refactor does not apply, because the change alters an expected value."
	}
	return ""
}

func (e *examination) isRefactor() bool { return e.Refactor && e.refactorBar() == "" }

// refactorAdvice ends the message of a violation that --refactor can waive.
func (e *examination) refactorAdvice() string {
	if e.Refactor {
		return e.refactorBar()
	}
	if e.refactorBar() != "" {
		return ""
	}
	return " If behaviour is meant to stay the same, the gate needs --refactor."
}

// firstEdit is the place for a violation that is about the change as a whole.
func (e *examination) firstEdit() (path string, line int) {
	if added := e.set.API.Added; len(added) > 0 {
		return added[0].File, added[0].Line
	}
	for _, f := range append(e.set.With(change.Source), e.set.Files...) {
		if f.Path != "" && len(f.Hunks) > 0 {
			return f.Path, max(1, f.Hunks[0].New.Start)
		}
	}
	return "", 0
}

func (e *examination) testsChanged() (o outcome) {
	var names []string
	for _, f := range e.modifiedTests() {
		names = append(names, e.relative(f.Path))
	}
	switch others := e.set.With(change.Other); {
	case len(names) > 0:
		o.Detail = some(names)
	case len(others) > 0 && len(others) == len(e.set.Files):
		o.Status, o.Detail = waived, "no source, test or configuration changed"
	case e.isRefactor():
		o.Status, o.Detail = waived, "it is a refactor"
	case len(e.set.Files) == 0:
		o.Detail = "nothing changed"
		o.violations = []Violation{{Reason: NoTestFilesModified, Message: "Nothing differs from the base. Start with a failing test, or name an earlier commit with --base."}}
	default:
		path, line := e.firstEdit()
		o.Detail = "no test was added or changed"
		o.violations = []Violation{e.violation(NoTestFilesModified, path, line, "No test file was added or changed. Write a test that fails without this change."+e.refactorAdvice())}
	}
	return o
}
