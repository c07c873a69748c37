package tdd

import (
	"fmt"

	"assay/internal/engine/pipeline"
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
	BehaviourUntested   Reason = "BEHAVIOUR_UNTESTED"
	TestsTooWeak        Reason = "TESTS_TOO_WEAK"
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
	// Differences are the calls on which a changed function's result differs from the base's.
	Differences []Difference `json:"differences"`
	// Mutants are those of the changed lines that got a verdict.
	Mutants      []Mutant      `json:"mutants"`
	Flaky        []FlakyTest   `json:"flaky"`
	SpecialCases []SpecialCase `json:"special_cases"`
}

// These are as `assay gen --json` and `assay mutate --json` print them.
type (
	Difference = pipeline.Difference
	Mutant     = pipeline.Mutant
)

// FlakyTest is one that the change does not reach, and that failed once and then passed.
type FlakyTest struct {
	File string `json:"file"`
	Test string `json:"test"`
}

// SpecialCase is a new or changed function that holds every input and every expected value of its tests.
type SpecialCase struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Symbol string `json:"symbol"`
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

// Check is one of goal, green, tests-changed, tests-intact, red-first, coverage, behaviour and strength.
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
		Differences: []Difference{}, Mutants: []Mutant{}, Flaky: []FlakyTest{}, SpecialCases: []SpecialCase{},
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
