// Package observe runs a Go package's own tests on its rewritten source, and
// finds what they cover, which mutants they kill, and what they pass in.
package observe

import (
	"cmp"
	"context"
	"slices"
	"time"

	"assay/internal/engine/golang/worker/record"
	"assay/internal/engine/lang"
	"assay/internal/engine/observed"
	"assay/internal/engine/plan"
	"assay/internal/engine/worker"
	"assay/internal/proc"
)

const (
	// mostTime, for all runs together, leaves room for the last within the engine's limit.
	mostTime = 20 * time.Second
	slowRun  = mostTime / 8
	// mostRuns bounds the work on a file with very many tests or mutants.
	mostRuns = 400
)

// Suite is a test program that reports to package observer.
type Suite struct {
	lang.Observing
	Unit *plan.Unit
	// Start starts the program as the project's test command would.
	Start worker.Spec
	// Tests are the names of those to run, the likeliest to check a target first. IsWhole says that Files have no others.
	Tests   []string
	IsWhole bool

	runs  int
	spent time.Duration
}

// allowance is the time for all runs together.
func (s *Suite) allowance() time.Duration { return cmp.Or(s.Trials, mostTime) }

// hasUsed reports whether some share of the runs or of the time is spent.
func (s *Suite) hasUsed(share float64) bool {
	return s.Trials == 0 && float64(s.runs) >= share*mostRuns || s.spent.Seconds() >= share*s.allowance().Seconds()
}

func (s *Suite) isSpent() bool { return s.hasUsed(1) }

// Observe returns nil if no test got to the source. Past its bounds, it returns what is known by then.
func (s *Suite) Observe(ctx context.Context) (*plan.Observation, error) {
	whole, err := s.run(ctx, s.Tests, max(mostTime, s.Trials), record.Request{})
	if err != nil {
		return nil, err
	}
	if s.isSpent() && !whole.passed && !whole.failed {
		return nil, proc.ErrTime
	}
	if s.Trials > 0 {
		if s.spent = 0; !whole.passed {
			return &plan.Observation{IsPartial: true}, nil
		}
	}
	if len(whole.hits) == 0 {
		return nil, nil
	}
	key := observed.Key{Probes: len(s.Unit.Probes), Callables: map[int]*plan.Callable{}}
	for _, target := range slices.Backward(s.Unit.Targets) {
		key.Callables[target.Scope] = target.Callable
	}
	// Slow tests leave time for either their calls or their verdicts, and the verdicts say whether new tests are needed at all.
	var calls []observed.Line
	if whole.took < slowRun && s.Trials == 0 {
		if calls, err = s.calls(ctx, whole, key); err != nil {
			return nil, err
		}
	}
	verdicts, err := s.verdicts(ctx, whole)
	if err != nil {
		return nil, err
	}
	return key.Sum(slices.Concat(whole.hits, calls, []observed.Line{verdicts}), s.Mutants), nil
}
