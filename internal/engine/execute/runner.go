// Package execute runs plans on workers, and accounts for the executions and the
// time that they take.
package execute

import (
	"context"
	"slices"
	"time"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Executor runs plans in order. It may return early, after the outcome of a
// plan that cost it a restart, but it returns at least one outcome.
type Executor interface {
	Run(ctx context.Context, runs []plan.Run) ([]plan.Outcome, error)
}

// Runner runs the plans of one unit, whose targets take turns. After an executor's first
// failure every outcome is Invalid, so that callers need to check Err only at the end.
// The probes and mutants of its outcomes are in ascending order.
type Runner struct {
	// Effort is what each target may spend.
	Effort limits.Effort

	ctx        context.Context
	worker     Executor
	clock      func() time.Duration
	executions int
	err        error
	// working is the meter that the passing time is charged to.
	working *Meter
}

// NewRunner returns a runner whose calls the context bounds. The clock gives the
// time that the executors have spent; nil counts none.
func NewRunner(ctx context.Context, worker Executor, clock func() time.Duration) *Runner {
	return &Runner{Effort: limits.DefaultEffort, ctx: ctx, worker: worker, clock: clock}
}

// Err returns the first failure of an executor.
func (r *Runner) Err() error { return r.err }

// Now returns the time that the work has taken so far.
func (r *Runner) Now() time.Duration {
	own := time.Duration(r.executions) * limits.OwnTime
	if r.clock == nil {
		return own
	}
	return own + r.clock()
}

// One runs a plan on the unchanged code.
func (r *Runner) One(p plan.Plan) plan.Outcome { return r.All([]plan.Run{{Plan: p}})[0] }

// All runs everything, through any restarts.
func (r *Runner) All(runs []plan.Run) []plan.Outcome { return r.AllOn(r.worker, runs) }

// AllOn is All on another executor than the runner's own.
func (r *Runner) AllOn(on Executor, runs []plan.Run) []plan.Outcome {
	outcomes := make([]plan.Outcome, 0, len(runs))
	for len(outcomes) < len(runs) {
		outcomes = append(outcomes, r.someOn(on, runs[len(outcomes):])...)
	}
	return outcomes
}

// Some runs at least the first of the runs, and none after a restart.
func (r *Runner) Some(runs []plan.Run) []plan.Outcome { return r.someOn(r.worker, runs) }

func (r *Runner) someOn(on Executor, runs []plan.Run) []plan.Outcome {
	var outcomes []plan.Outcome
	if r.err == nil {
		outcomes, r.err = runUnrolled(r.ctx, on, runs)
		r.executions += len(outcomes)
	}
	if r.err != nil {
		return []plan.Outcome{{Status: plan.Invalid}}
	}
	for _, o := range outcomes {
		slices.Sort(o.Hits)
		slices.Sort(o.Around)
		slices.Sort(o.Infected)
	}
	return outcomes
}
