package oracle

import (
	"slices"

	"assay/internal/engine/plan"
)

// Test is a plan, what it does on the unchanged code, and what is asserted of that.
type Test struct {
	Plan plan.Plan
	// Outcome has its probes and mutants in ascending order, as a runner returns them.
	Outcome plan.Outcome
	Checks  []plan.Check
	// Weak marks a test whose real assertions would pass on many results. It gives
	// coverage, and kills no mutant.
	Weak bool
	// Partial marks an existing test that leaves the result of its call unchecked.
	Partial bool
}

// Hits reports whether the focus fires a probe.
func (t *Test) Hits(probe int) bool {
	_, found := slices.BinarySearch(t.Outcome.Hits, probe)
	return found
}

// Infects reports whether a mutant would change a value on the plan's way.
func (t *Test) Infects(mutant int) bool {
	_, found := slices.BinarySearch(t.Outcome.Infected, mutant)
	return found
}

// Focus returns the result of the focus step, which is empty if it never ran.
func (t *Test) Focus() plan.StepResult {
	if t.Plan.Focus >= len(t.Outcome.Steps) {
		return plan.StepResult{}
	}
	return t.Outcome.Steps[t.Plan.Focus]
}

// Throws reports whether the focus throws, for a cause.
func (t *Test) Throws(cause plan.Cause) bool {
	thrown := t.Focus().Thrown
	return thrown != nil && thrown.Cause == cause
}

// Telling reports whether any check pins something specific.
func (t *Test) Telling() bool { return slices.ContainsFunc(t.Checks, Telling) }
