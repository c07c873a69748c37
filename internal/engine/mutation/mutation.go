// Package mutation says which mutants a test kills. It makes no plans, so the
// tests may come from the search or from anywhere else.
package mutation

import (
	"slices"

	"assay/internal/engine/execute"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// Trial is a test to run with one mutant switched on.
type Trial struct {
	Test   *oracle.Test
	Mutant int
}

type trialKey struct {
	plan   uint64
	mutant int
}

func (t Trial) key() trialKey { return trialKey{inputs.Key(t.Test.Plan), t.Mutant} }

// Tester runs tests against the mutants of one unit. A mutant that it does not
// run counts as alive, so it never claims a kill that was not seen.
type Tester struct {
	// Overdue, if set, is asked before each batch whether to run no more.
	Overdue func() bool

	runner *execute.Runner
	// fatal remembers the trials that cost a restart, and costly their mutants.
	fatal  map[trialKey]plan.Outcome
	costly map[int]bool
}

// New returns a tester that runs its trials on a runner.
func New(runner *execute.Runner) *Tester {
	return &Tester{runner: runner, fatal: map[trialKey]plan.Outcome{}, costly: map[int]bool{}}
}

// Costly reports whether a mutant has hung or crashed a worker.
func (t *Tester) Costly(mutant int) bool { return t.costly[mutant] }

// Killed returns those of the mutants on which a test fails.
func (t *Tester) Killed(test *oracle.Test, mutants []int) []int {
	mutants = slices.DeleteFunc(slices.Clone(mutants), func(m int) bool { return !t.worthRunning(Trial{test, m}) })
	var killed []int
	for i, o := range t.Outcomes(test, mutants) {
		if Kills(test, o) {
			killed = append(killed, mutants[i])
		}
	}
	return killed
}

// Kills reports whether a test is credited with the mutant that gave an outcome.
func Kills(test *oracle.Test, mutated plan.Outcome) bool {
	return !test.Weak && !oracle.Pass(test.Checks, mutated)
}

func (t *Tester) worthRunning(trial Trial) bool {
	if trial.Test.Weak {
		return false
	}
	if !trial.Test.Infects(trial.Mutant) {
		// It changes no value on this plan's way.
		return false
	}
	if !t.costly[trial.Mutant] {
		return true
	}
	// Another restart is not worth the answer, but the one that is known is free.
	_, known := t.remembered(trial)
	return known
}

// Outcomes returns what a test's plan does under each of the mutants.
func (t *Tester) Outcomes(test *oracle.Test, mutants []int) []plan.Outcome {
	trials := make([]Trial, len(mutants))
	for i, m := range mutants {
		trials[i] = Trial{test, m}
	}
	return t.Run(trials)
}

// Run returns the outcome of each trial. One that is not run has its test's own.
func (t *Tester) Run(trials []Trial) []plan.Outcome {
	outcomes := make([]plan.Outcome, len(trials))
	var queue []int
	for i, trial := range trials {
		outcome, known := t.remembered(trial)
		if !known {
			outcome, queue = trial.Test.Outcome, append(queue, i)
		}
		outcomes[i] = outcome
	}
	for len(queue) > 0 {
		if t.Overdue != nil && t.Overdue() {
			break
		}
		runs := make([]plan.Run, min(len(queue), limits.MutantBatch))
		for n, i := range queue[:len(runs)] {
			runs[n] = plan.Run{Plan: trials[i].Test.Plan, Mutant: trials[i].Mutant}
		}
		done := t.runner.Some(runs)
		for n, o := range done {
			outcomes[queue[n]] = o
		}
		last := queue[len(done)-1]
		queue = queue[len(done):]
		if outcomes[last].Fatal() {
			mutant := trials[last].Mutant
			t.fatal[trials[last].key()], t.costly[mutant] = outcomes[last], true
			// One hang is enough: the mutant's other trials are called off.
			queue = slices.DeleteFunc(queue, func(i int) bool { return trials[i].Mutant == mutant })
		}
	}
	return outcomes
}

func (t *Tester) remembered(trial Trial) (plan.Outcome, bool) {
	if !t.costly[trial.Mutant] {
		// This spares most trials the hashing of their plans.
		return plan.Outcome{}, false
	}
	outcome, known := t.fatal[trial.key()]
	return outcome, known
}
