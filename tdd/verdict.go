package tdd

import (
	"cmp"
	"slices"

	"assay/internal/workspace/project"
)

// verdict applies the checks in the order of their reasons.
func (e *examination) verdict() *GateResult {
	r, standing := newGateResult(GoalMet), e.standing()
	r.FinalTestsPassed, r.FinalTestsSummary, r.FilesChanged = standing.passed, standing.summary, standing.files
	if slices.ContainsFunc(e.subjects, func(s *subject) bool { return s.Framework == project.Pytest }) {
		r.FinalPytestPassed, r.FinalPytestSummary = &standing.passed, &standing.summary
	}
	for _, f := range e.modifiedTests() {
		r.TestFilesModified = append(r.TestFilesModified, e.relative(f.Path))
	}
	r.ExpectationsChanged = append(r.ExpectationsChanged, e.expectations()...)
	for _, s := range e.subjects {
		r.RedTests = append(r.RedTests, s.red...)
		for _, test := range s.flaky {
			r.Flaky = append(r.Flaky, FlakyTest{e.relative(test.File), test.Name})
		}
	}
	for _, a := range e.answered() {
		r.Differences, r.Mutants = append(r.Differences, a.Differences...), append(r.Mutants, a.Mutants...)
	}
	r.SpecialCases = append(r.SpecialCases, standing.special...)
	for _, c := range []struct {
		name   string
		reason Reason
		apply  func() outcome
	}{
		{"green", TestsNotGreen, e.green},
		{"tests-changed", NoTestFilesModified, e.testsChanged},
		{"tests-intact", TestsWeakened, e.testsIntact},
		{"red-first", TestsNeverRed, e.redFirst},
		{"coverage", CoverageTooLow, e.coverage},
		{"behaviour", BehaviourUntested, e.behaviour},
		{"strength", TestsTooWeak, e.strength},
	} {
		o := waive(e.onlyGreen())
		if o.Detail == "" || c.reason == TestsNotGreen {
			o = c.apply()
		}
		// One that waits for another violation to be mended is no cause of its own.
		if o.Status == skipped && e.Strict && len(r.Violations) == 0 {
			o.violations = append(o.violations, Violation{Reason: c.reason, Message: "The " + c.name + " check must run under --strict, but " + o.Detail + "."})
		}
		if len(o.violations) > 0 {
			o.Status = failed
		}
		r.Checks, r.Violations = append(r.Checks, Check{c.name, cmp.Or(o.Status, passed), o.Detail}), append(r.Violations, o.violations...)
	}
	for _, v := range r.Violations {
		if r.DisciplineViolations = append(r.DisciplineViolations, v.String()); r.Reason == GoalMet {
			r.Reason = v.Reason
		}
	}
	r.Done = r.Reason == GoalMet
	return r
}
