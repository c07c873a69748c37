package tdd

import (
	"fmt"
	"strings"

	"assay/internal/english"
)

// Reason says why a change is done or not.
type Reason string

// The gate's reasons, in the order in which they apply.
const (
	TestsNotGreen       Reason = "TESTS_NOT_GREEN"
	NoTestFilesModified Reason = "NO_TEST_FILES_MODIFIED"
	TestsWeakened       Reason = "TESTS_WEAKENED"
	TestsNeverRed       Reason = "TESTS_NEVER_RED"
	CoverageTooLow      Reason = "COVERAGE_TOO_LOW"
	GoalMet             Reason = "GOAL_MET"
)

// A judge's reasons, besides GoalMet.
const (
	InsufficientProgress Reason = "INSUFFICIENT_PROGRESS"
	TestsFail            Reason = "TESTS_FAIL"
	Timeout              Reason = "TIMEOUT"
	StillWorking         Reason = "STILL_WORKING"
)

// The reasons for which a loop stops, besides GoalMet.
const (
	MaxIters Reason = "MAX_ITERS"
	MaxCost  Reason = "MAX_COST"
	HardStop Reason = "HARD_STOP"
)

// GateResult is a verdict. Its paths start from the workspace and use slashes.
type GateResult struct {
	Done bool `json:"done"`
	// Reason is the first that applies.
	Reason            Reason   `json:"reason"`
	FilesChanged      []string `json:"files_changed"`
	TestFilesModified []string `json:"test_files_modified"`
	FinalTestsPassed  bool     `json:"final_tests_passed"`
	// FinalTestsSummary is the last 1,500 characters that the runners printed.
	FinalTestsSummary string `json:"final_tests_summary"`
	// The pytest fields repeat the two above when a runner is pytest.
	FinalPytestPassed  *bool   `json:"final_pytest_passed,omitempty"`
	FinalPytestSummary *string `json:"final_pytest_summary,omitempty"`
	// DisciplineViolations spells out each of Violations.
	DisciplineViolations []string      `json:"discipline_violations"`
	Violations           []Violation   `json:"violations"`
	ExpectationsChanged  []Expectation `json:"expectations_changed"`
	// RedTests are the new and changed tests that fail on the base's source.
	RedTests []RedTest `json:"red_tests"`
	Checks   []Check   `json:"checks"`
}

// Violation is one breach of the discipline. Its message says what to do next.
type Violation struct {
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
	// File is "" if it has no place, and Line is 0 if it has no line.
	File string `json:"file"`
	Line int    `json:"line"`
}

func (v Violation) String() string {
	return fmt.Sprintf("%s: %s%s", v.Reason, place(v.File, v.Line), v.Message)
}

func place(file string, line int) string {
	switch {
	case file == "":
		return ""
	case line == 0:
		return file + ": "
	}
	return fmt.Sprintf("%s:%d: ", file, line)
}

// Expectation is a claim of an existing test, or a piece of its data, that changed.
type Expectation struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Test is "" for a snapshot or other data.
	Test   string `json:"test"`
	Before string `json:"before"`
	// After is "" if nothing took its place.
	After string `json:"after"`
}

// RedTest is a test that fails on the base's source.
type RedTest struct {
	File string `json:"file"`
	Test string `json:"test"`
	// Weak says that it could not even load there, or did not finish, so its
	// assertions were not seen to fail.
	Weak bool `json:"weak"`
}

// Check is one of goal, green, tests-changed, tests-intact, red-first and coverage.
type Check struct {
	Name string `json:"name"`
	// Status is "passed", "failed", "waived", or "skipped" if it could not run.
	Status string `json:"status"`
	Detail string `json:"detail"`
}

const (
	passed  = "passed"
	failed  = "failed"
	waived  = "waived"
	skipped = "skipped"
)

func newGateResult(reason Reason) *GateResult {
	return &GateResult{
		Reason: reason, FilesChanged: []string{}, TestFilesModified: []string{}, DisciplineViolations: []string{}, Violations: []Violation{},
		ExpectationsChanged: []Expectation{}, RedTests: []RedTest{}, Checks: []Check{},
	}
}

// addGoal puts what a judge or a loop says of the goal ahead of the other checks.
func (r *GateResult) addGoal(reason Reason, detail string) {
	status := passed
	if reason != GoalMet {
		status, r.Reason, r.Done = failed, reason, false
	}
	r.Checks = append([]Check{{"goal", status, detail}}, r.Checks...)
}

// Headline is the verdict and the first thing to do about it, in one paragraph.
func (r *GateResult) Headline() string {
	headline := "Not done: " + string(r.Reason) + "."
	if r.Done {
		headline = "Done: " + string(r.Reason) + "."
	}
	if len(r.Violations) > 0 {
		first := r.Violations[0]
		headline += " " + place(first.File, first.Line) + first.Message
	}
	if more := len(r.Violations) - 1; more > 0 {
		headline += fmt.Sprintf(" (%d more)", more)
	}
	for _, check := range r.Checks {
		if check.Name == "goal" && check.Status == failed || r.Done && check.Status == skipped {
			headline += fmt.Sprintf(" The %s check %s: %s.", check.Name, map[string]string{failed: "failed", skipped: "was skipped"}[check.Status], strings.TrimSuffix(check.Detail, "."))
		}
	}
	if n := len(r.ExpectationsChanged); n > 0 && r.Done {
		headline += " Review " + english.Count(n, "changed expectation") + "."
	}
	return headline
}

// String is the whole verdict, for a terminal.
func (r *GateResult) String() string {
	var out strings.Builder
	for _, check := range r.Checks {
		fmt.Fprintf(&out, "%-8s %-14s %s\n", check.Status, check.Name, check.Detail)
	}
	if len(r.ExpectationsChanged) > 0 {
		out.WriteString("\nChanged expectations:\n")
	}
	for _, e := range r.ExpectationsChanged {
		fmt.Fprintf(&out, "  %s%s\n    - %s\n", place(e.File, e.Line), e.Test, e.Before)
		if e.After != "" {
			fmt.Fprintf(&out, "    + %s\n", e.After)
		}
	}
	if len(r.Violations) > 0 {
		out.WriteString("\n" + strings.Join(r.DisciplineViolations, "\n") + "\n")
	}
	if r.Done {
		return fmt.Sprintf("%s\nDone: %s\n", &out, r.Reason)
	}
	return fmt.Sprintf("%s\nNot done: %s\n", &out, r.Reason)
}

// some joins the first few items.
func some(items []string) string {
	const most = 5
	return strings.Join(firstOf(items, most), ", ")
}

// firstOf ends a list after most items, with the number of the rest.
func firstOf(items []string, most int) []string {
	if len(items) <= most {
		return items
	}
	return append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
}

// tail returns the last n characters of text, and head the first n.
func tail(text string, n int) string {
	runes := []rune(text)
	return string(runes[max(0, len(runes)-n):])
}

func head(text string, n int) string {
	if runes := []rune(text); len(runes) > n {
		return string(runes[:n-1]) + "…"
	}
	return text
}
