package observe

import (
	"context"
	"slices"
	"time"

	"assay/internal/engine/golang/worker/record"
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

// trial is some mutants, with the tests that pass alone and infect them.
type trial struct {
	mutants []int
	tests   []string
	limits  record.Request
}

// addVerdicts finds the mutants that the tests kill, and those that they miss.
func (s *Suite) addVerdicts(ctx context.Context, seen *plan.Observation, whole outcome) error {
	alone, err := s.runEach(ctx, whole)
	if err != nil {
		return err
	}
	// A test that failed, or did not run, might have killed any mutant.
	allPassed := s.IsWhole && whole.passed && len(alone) == len(s.Tests)
	for _, t := range s.trials(alone) {
		var killed, survived []int
		if len(t.tests) == 0 {
			// One that only the tests together infect depends on their order.
			survived = slices.DeleteFunc(t.mutants, func(m int) bool { return whole.infected[m] })
		} else if killed, survived, err = s.try(ctx, t); err != nil {
			return err
		}
		seen.Killed = append(seen.Killed, killed...)
		if allPassed {
			seen.Survived = append(seen.Survived, survived...)
		}
	}
	return nil
}

// runEach returns the outcomes of the tests that pass alone. It leaves half of the runs and the time for the trials.
func (s *Suite) runEach(ctx context.Context, whole outcome) (map[string]outcome, error) {
	alone := map[string]outcome{}
	for _, test := range s.Tests {
		if s.runs >= mostRuns/2 || s.spent >= mostTime/2 {
			break
		}
		o, err := s.run(ctx, []string{test}, record.Request{Wait: waitFor(whole.took)})
		if err != nil {
			return nil, err
		}
		if o.passed {
			alone[test] = o
		}
	}
	return alone, nil
}

// trials groups the mutants by their tests.
func (s *Suite) trials(alone map[string]outcome) (trials []trial) {
	for _, mutant := range s.Mutants {
		tests := slices.DeleteFunc(slices.Clone(s.Tests), func(test string) bool { return !alone[test].infected[mutant] })
		at := slices.IndexFunc(trials, func(t trial) bool { return slices.Equal(t.tests, tests) })
		if at >= 0 {
			trials[at].mutants = append(trials[at].mutants, mutant)
			continue
		}
		var steps int64
		var took time.Duration
		for _, test := range tests {
			steps, took = steps+alone[test].steps, took+alone[test].took
		}
		trials = append(trials, trial{[]int{mutant}, tests, record.Request{Steps: leastSteps + stepsFactor*steps, Wait: waitFor(took)}})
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
		request := t.limits
		request.Mutant = mutant
		o, err := s.run(ctx, t.tests, request, "-test.failfast")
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
	control, err := s.run(ctx, t.tests, t.limits, "-test.failfast")
	if err != nil || !control.passed {
		return nil, nil, err
	}
	return killed, survived, nil
}
