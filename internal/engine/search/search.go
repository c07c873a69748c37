// Package search finds the few plans that cover a unit's targets and would
// notice a fault in them. It sets the order and the time of exploring, choosing
// and mutation, and reports on the result. It does no I/O and knows no language:
// it sees a plan.Unit, and an Executor that runs plans.
package search

import (
	"context"
	"slices"
	"time"

	"assay/internal/engine/choose"
	"assay/internal/engine/evaluate"
	"assay/internal/engine/execute"
	"assay/internal/engine/explore"
	"assay/internal/engine/mutation"
	"assay/internal/engine/plan"
	"assay/internal/engine/untried"
	"assay/internal/fault"
)

// Options configure a Search.
type Options struct {
	Worker execute.Executor
	// Witnesses imitate other machines. A test asserts only what they all agree on.
	Witnesses []execute.Executor
	// Clock returns the time that the executors have spent. Nil counts none.
	Clock func() time.Duration
	// HasDecoy, if set, reports whether a text shows what stands in for a secret.
	HasDecoy func(text string) bool
	// ShowsPlace, if set, reports whether a text depends on where the project or the scratch space lies.
	ShowsPlace func(text string) bool
	Seed       int64
	// Budget, if set, is divided among the targets. It decides both their time
	// and their limits on executions.
	Budget time.Duration
	// Shared says that the user asked for the targets as one, so they divide one target's time.
	Shared bool
	// Tested holds the calls that the project's tests already make.
	Tested []plan.Example
	// Observed, if set, is what those tests were seen to do. It outranks what was read of them.
	Observed *plan.Observation
	// TestText is that of the files which hold those tests.
	TestText string
	// Progress, if set, is told as work on a target begins.
	Progress func(symbol string, fraction float64)
	// Log, if set, receives a line on each phase of the work.
	Log func(format string, args ...any)
}

// Search holds what is known about one unit.
type Search struct {
	Options
	unit      *plan.Unit
	runner    *execute.Runner
	explorers *explore.Unit
	tester    *mutation.Tester
	ledger    *choose.Ledger
	// reported holds the faults that are already findings.
	reported map[string]bool
	// testedRuns holds the runs of the calls that existing tests make.
	testedRuns map[uint64]*evaluate.Entry
}

// New prepares a search. The context bounds every later call.
func New(ctx context.Context, unit *plan.Unit, options Options) *Search {
	if unit.Dependency == nil {
		unit.Dependency = func(string) *plan.Dependency { return nil }
	}
	runner := execute.NewRunner(ctx, options.Worker, options.Clock)
	config := evaluate.Config{Unit: unit, Untried: untried.New(unit), Runner: runner, Witnesses: options.Witnesses, HasDecoy: options.HasDecoy, ShowsPlace: options.ShowsPlace}
	tester := mutation.New(runner)
	return &Search{
		Options: options, unit: unit, runner: runner,
		explorers: explore.New(config, options.Seed), tester: tester, ledger: choose.NewLedger(tester),
		reported: map[string]bool{}, testedRuns: map[uint64]*evaluate.Entry{},
	}
}

// Err returns the failure that cut the search short, if any.
func (s *Search) Err() error { return s.runner.Err() }

// Report is the result for one target.
type Report struct {
	Target   *plan.Target
	Cases    []*choose.Case
	Findings []Finding
	// Obstacle, if there are no cases, gives the cause and the remedy.
	Obstacle string

	// Both are nil if the target could not be searched.
	explorer *explore.Explorer
	chooser  *choose.Chooser
}

// Protect does some work on the target. A fault of assay's own in it costs the
// target its tests, and leaves the others theirs.
func (r *Report) Protect(work func()) {
	if err := fault.Try(work); err != nil {
		*r = Report{Target: r.Target, Obstacle: err.Error()}
	}
}

// Only returns a copy of the report with some of its cases.
func (r *Report) Only(keep func(*choose.Case) bool) *Report {
	copied := *r
	copied.Cases = slices.DeleteFunc(slices.Clone(r.Cases), func(c *choose.Case) bool { return !keep(c) })
	return &copied
}

// Pin adds regression cases, in place of any others that make the same calls.
func (r *Report) Pin(cases []*choose.Case) {
	r.Cases = slices.DeleteFunc(r.Cases, func(c *choose.Case) bool {
		return slices.ContainsFunc(cases, func(pin *choose.Case) bool { return pin.Entry.CallKey() == c.Entry.CallKey() })
	})
	r.Cases = append(r.Cases, cases...)
}
