package tdd

import (
	"fmt"
	"strings"

	"assay/internal/english"
	"assay/internal/runner"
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
	special []SpecialCase
}

func (e *examination) standing() standing {
	green := e.green()
	st := standing{passed: len(green.violations) == 0, failing: []string{}, files: []string{}, special: e.specialCases()}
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
		for _, alike := range byCause(run.LoadErrors, func(problem runner.LoadError) string { return problem.Message }) {
			problem, message := alike[0], "The tests do not load or finish"
			if len(alike) > 1 {
				message += " in " + english.Count(len(alike), "file")
			}
			message += ": " + gist(problem.Message) + ". Mend that first."
			found = append(found, e.violation(TestsNotGreen, problem.File, problem.Line, message))
		}
		found = append(found, e.failures(s)...)
		if more := len(found) - mostFailures; more > 0 {
			found = append(found[:mostFailures], Violation{Reason: TestsNotGreen, Message: fmt.Sprintf("%s has %s. Run it to see them.", e.label(s), english.Count(more, "more failure"))})
		}
		if len(found) == 0 && !run.Green() && s.Touched {
			message := fmt.Sprintf("No test passed under %s: %d were skipped and none other was collected. Write a test, or switch one back on.", e.label(s), run.Count(runner.Skipped))
			found = append(found, Violation{Reason: TestsNotGreen, Message: message})
		}
		detail := fmt.Sprintf("%s: %d passed", e.label(s), run.Count(runner.Passed)-len(s.flaky)-len(s.known))
		for _, status := range []runner.Status{runner.Failed, runner.Skipped} {
			if n := run.Count(status); n > 0 {
				detail += fmt.Sprintf(", %d %s", n, status)
			}
		}
		if len(s.flaky) > 0 {
			detail += fmt.Sprintf(", %d flaky", len(s.flaky))
		}
		if len(s.known) > 0 {
			detail += fmt.Sprintf(", %d known to fail", len(s.known))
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
