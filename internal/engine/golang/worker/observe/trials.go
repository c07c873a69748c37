package observe

import (
	"context"
	"maps"
	"slices"
	"time"

	"assay/internal/engine/golang/worker/record"
	"assay/internal/engine/observed"
	"assay/internal/engine/plan"
)

const (
	// A mutant loops without end once it has taken leastSteps, as in the worker, and stepsFactor times the tests' own.
	leastSteps  = 300_000
	stepsFactor = 32
	// A run is given up after leastWait and waitFactor times what it took before, but never later than mostWait.
	leastWait  = time.Second
	waitFactor = 3
	mostWait   = 8 * time.Second
)

func waitFor(took time.Duration) time.Duration { return min(leastWait+waitFactor*took, mostWait) }

// trial is some mutants, with the tests that pass alone and infect them, and the limits on a run of those.
type trial struct {
	mutants []int
	tests   []string
	steps   int64
	wait    time.Duration
}

// verdicts finds the mutants that the tests kill, and those that they miss.
func (s *Suite) verdicts(ctx context.Context, whole outcome) (observed.Line, error) {
	all := observed.Line{Failed: !whole.passed, Infected: slices.Collect(maps.Keys(whole.infected))}
	trials, hasAll, err := s.plan(ctx, whole)
	if err != nil {
		return all, err
	}
	if !s.IsWhole || !hasAll {
		// A test that did not run, or that fails alone, might have killed any mutant.
		all.Undecided = s.Mutants
	}
	for _, t := range trials {
		if len(t.tests) == 0 {
			continue
		}
		killed, survived, err := s.try(ctx, t)
		if err != nil {
			return all, err
		}
		all.Infected = append(all.Infected, t.mutants...)
		all.Killed, all.Survived = append(all.Killed, killed...), append(all.Survived, survived...)
	}
	return all, nil
}

// startTime is about what it takes to start a test program.
const startTime = 20 * time.Millisecond

// plan finds the tests that reach each mutant. Where only verdicts are wanted, and to find that out
// would take longer than to run them all on each, it does not.
func (s *Suite) plan(ctx context.Context, whole outcome) (trials []trial, hasAll bool, err error) {
	infected := slices.DeleteFunc(slices.Clone(s.Mutants), func(mutant int) bool { return !whole.infected[mutant] })
	if s.Trials > 0 && whole.passed && time.Duration(len(infected))*whole.took/2 < time.Duration(len(s.Tests))*startTime {
		return []trial{{infected, s.Tests, leastSteps + stepsFactor*whole.steps, leastWait + waitFactor*whole.took}}, true, nil
	}
	alone, err := s.runEach(ctx, whole)
	return s.trials(alone), len(alone) == len(s.Tests), err
}

// runEach returns the outcomes of the tests that pass alone. It leaves half of the runs and the time for the trials.
func (s *Suite) runEach(ctx context.Context, whole outcome) (map[string]outcome, error) {
	alone := map[string]outcome{}
	for _, test := range s.Tests {
		if s.hasUsed(0.5) {
			break
		}
		o, err := s.run(ctx, []string{test}, waitFor(whole.took), record.Request{})
		if err != nil {
			return nil, err
		}
		if o.passed {
			alone[test] = o
		}
	}
	return alone, nil
}

func (s *Suite) isEmptying(mutant int) bool { return s.Unit.Mutants[mutant-1].Change == plan.Emptied }

// trials groups the mutants by their tests, and keeps those that empty a body ahead of the rest.
func (s *Suite) trials(alone map[string]outcome) (trials []trial) {
	for _, mutant := range s.Mutants {
		tests := slices.DeleteFunc(slices.Clone(s.Tests), func(test string) bool { return !alone[test].infected[mutant] })
		at := slices.IndexFunc(trials, func(t trial) bool {
			return slices.Equal(t.tests, tests) && s.isEmptying(t.mutants[0]) == s.isEmptying(mutant)
		})
		if at >= 0 {
			trials[at].mutants = append(trials[at].mutants, mutant)
			continue
		}
		var steps int64
		var took time.Duration
		for _, test := range tests {
			steps, took = steps+alone[test].steps, took+alone[test].took
		}
		trials = append(trials, trial{[]int{mutant}, tests, leastSteps + stepsFactor*steps, waitFor(took)})
	}
	return trials
}

// try runs a trial's tests with each mutant, and then with none. Unless that run passes too, nothing is
// known: a test is flaky, the tests disturb each other, or a mutant has spoilt their files.
func (s *Suite) try(ctx context.Context, t trial) (killed, survived []int, err error) {
	for _, mutant := range t.mutants {
		if s.isSpent() {
			break
		}
		o, err := s.run(ctx, t.tests, t.wait, record.Request{Mutant: mutant, Steps: t.steps}, "-test.failfast")
		switch {
		case err != nil:
			return nil, nil, err
		case !o.infected[mutant]: // The tests took another way this time.
		case o.failed:
			killed = append(killed, mutant)
		case o.passed:
			survived = append(survived, mutant)
		}
	}
	if len(killed)+len(survived) == 0 {
		return nil, nil, nil
	}
	control, err := s.run(ctx, t.tests, t.wait, record.Request{Steps: t.steps}, "-test.failfast")
	if err != nil || !control.passed {
		return nil, nil, err
	}
	return killed, survived, nil
}
