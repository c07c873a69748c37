// Package search finds the few plans that cover a unit's targets and would
// notice a fault in them. It does no I/O and knows no language: it sees a
// plan.Unit, and an Executor that runs plans.
//
// Work is counted in executions, so that one seed gives one result. The clock
// is only a backstop for slow code, and it stands still while the code waits for a core.
package search

import (
	"context"
	"slices"
	"time"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
	"assay/internal/engine/untried"
	"assay/internal/fault"
)

// Executor runs plans in order. It may return early, after the outcome of a
// plan that cost it a restart, but it returns at least one outcome.
type Executor interface {
	Run(ctx context.Context, runs []plan.Run) ([]plan.Outcome, error)
}

// Options configure a Search.
type Options struct {
	Worker Executor
	// Witnesses imitate other machines. A test asserts only what they all agree on.
	Witnesses []Executor
	// Clock returns the time that the executors have spent. Nil counts none.
	Clock func() time.Duration
	// HasDecoy, if set, reports whether a text shows what stands in for a secret.
	HasDecoy func(text string) bool
	Seed     int64
	// Budget bounds the whole search. Zero leaves only the bound for each target.
	Budget time.Duration
	// Shared says that the user asked for the targets as one, so they divide one target's time.
	Shared bool
	// Tested holds the calls that the project's tests already make.
	Tested []plan.Example
	// Progress, if set, is told as work on a target begins.
	Progress func(symbol string, fraction float64)
	// Log, if set, receives a line on each phase of the work.
	Log func(format string, args ...any)
}

// targetAllowance keeps a whole run for one function under 30 s.
const targetAllowance = 10 * time.Second

// Search holds what is known about one unit.
type Search struct {
	Options
	ctx     context.Context
	unit    *plan.Unit
	library *inputs.Library
	untried *untried.Analysis
	// executions counts the plans that have run.
	executions int
	// err is the first failure of an executor. It ends every loop.
	err error

	allowance time.Duration
	// working is the explorer that the passing time is charged to.
	working *explorer
	// hurried is set while the clock also bounds the runs of mutants.
	hurried   bool
	explorers map[*plan.Callable]*explorer
	// public marks the scopes that are some target's body.
	public map[int]bool

	// touched marks the probes that any plan fired, and reached those that a
	// usable one did. failures counts the targets that have given up on each.
	touched, reached []bool
	failures         []int
	// opposites caches the result of opposite.
	opposites []int
	// sites holds what has been seen of each comparison.
	sites map[int]*site
	// covered, killed and thrown are the goals that the chosen cases meet.
	covered []bool
	killed  map[int]bool
	thrown  map[string]bool
	// hunted counts the targets that have failed to kill each mutant.
	hunted map[int]int
	// verdicts remembers the mutant runs that are too costly to repeat.
	verdicts map[trial]plan.Outcome
	// costly marks the mutants that have hung or crashed a worker.
	costly map[int]bool
	// reported holds the faults that are already findings.
	reported map[string]bool
	// replayed holds the runs of the calls that existing tests make.
	replayed map[uint64]*entry
}

// New prepares a search. The context bounds every later call.
func New(ctx context.Context, unit *plan.Unit, options Options) *Search {
	if unit.Dependency == nil {
		unit.Dependency = func(string) *plan.Dependency { return nil }
	}
	s := &Search{
		Options: options, ctx: ctx, unit: unit, library: inputs.NewLibrary(unit), untried: untried.New(unit), allowance: targetAllowance,
		explorers: map[*plan.Callable]*explorer{}, public: map[int]bool{},
		touched: make([]bool, len(unit.Probes)), sites: map[int]*site{},
		reached: make([]bool, len(unit.Probes)), failures: make([]int, len(unit.Probes)), covered: make([]bool, len(unit.Probes)),
		killed: map[int]bool{}, thrown: map[string]bool{}, hunted: map[int]int{}, verdicts: map[trial]plan.Outcome{}, costly: map[int]bool{},
		reported: map[string]bool{}, replayed: map[uint64]*entry{},
	}
	for _, t := range unit.Targets {
		s.public[t.Scope] = s.public[t.Scope] || !t.Private
	}
	return s
}

// Err returns the failure that cut the search short, if any.
func (s *Search) Err() error { return s.err }

// Report is the result for one target.
type Report struct {
	Target   *plan.Target
	Cases    []*Case
	Findings []Finding
	// Obstacle, if there are no cases, gives the cause and the remedy.
	Obstacle string

	explorer *explorer
}

// Protect does some work on the target. A fault of assay's own in it costs the
// target its tests, and leaves the others theirs.
func (r *Report) Protect(work func()) {
	if err := fault.Try(work); err != nil {
		*r = Report{Target: r.Target, Obstacle: err.Error()}
	}
}

// Pin adds regression cases, in place of any others that make the same calls.
func (r *Report) Pin(cases []*Case) {
	r.Cases = slices.DeleteFunc(r.Cases, func(c *Case) bool {
		return slices.ContainsFunc(cases, func(pin *Case) bool { return pin.entry.callKey() == c.entry.callKey() })
	})
	r.Cases = append(r.Cases, cases...)
}

// Run searches for the cases of some of the unit's targets.
func (s *Search) Run(targets []*plan.Target) []*Report {
	if count := time.Duration(max(len(targets), 1)); s.Budget > 0 {
		s.allowance = min(targetAllowance, s.Budget/count)
	} else if s.Shared {
		s.allowance = max(targetAllowance/count, targetAllowance*2/5)
	}
	s.hurried = true
	defer func() { s.hurried = false }()
	reports := make([]*Report, len(targets))
	each := func(phase string, from, to float64, work func(*Report)) {
		for i, r := range reports {
			if s.err != nil || r.explorer == nil {
				continue
			}
			if s.Progress != nil && to > from {
				s.Progress(r.Target.Symbol, from+(to-from)*float64(i)/float64(len(reports)))
			}
			x, before := r.explorer, r.explorer.spent
			r.Protect(func() { work(r) })
			if s.Log != nil && x.spent > before {
				s.Log("%s %s: %d executions, %d cases", phase, r.Target.Symbol, x.spent-before, len(x.chosen))
			}
		}
	}
	for i, t := range targets {
		reports[i] = &Report{Target: t, Obstacle: t.Skip}
		if t.Skip == "" {
			reports[i].Protect(func() { reports[i].explorer = s.explorerFor(t) })
		}
	}
	each("explored", 0, 0.5, func(r *Report) { r.explorer.explore() })
	each("revisited", 0.5, 0.6, func(r *Report) { r.explorer.exploreWithSiblings() })
	each("chose for", 0.6, 1, func(r *Report) { r.explorer.choose() })
	// Some code is within reach only of another target, or of a call in a test.
	each("swept", 1, 1, func(r *Report) { r.explorer.chooseLeftovers(targets) })
	each("finished", 1, 1, func(r *Report) {
		r.Cases, r.Findings = r.explorer.finish(), r.explorer.findings()
		if len(r.Cases) == 0 {
			r.Obstacle = r.explorer.obstacle()
		}
	})
	return reports
}

func (s *Search) explorerFor(t *plan.Target) *explorer {
	x := s.explorers[t.Callable]
	if x == nil || x.target != t && x.target.Symbol != t.Symbol {
		x = newExplorer(s, t)
		s.explorers[t.Callable] = x
	}
	return x
}

// local reports whether a scope is in the unit's own file.
func (s *Search) local(scope int) bool {
	return scope >= 0 && scope < len(s.unit.Scopes) && !s.unit.Scopes[scope].Foreign
}

// execute runs everything, through any restarts. After a failure it pads the
// result, so that callers need not check each time.
func (s *Search) execute(on Executor, runs []plan.Run) []plan.Outcome {
	outcomes := make([]plan.Outcome, 0, len(runs))
	for len(outcomes) < len(runs) {
		outcomes = append(outcomes, s.executeSome(on, runs[len(outcomes):])...)
	}
	return outcomes
}

func (s *Search) executeSome(on Executor, runs []plan.Run) []plan.Outcome {
	if s.err == nil {
		outcomes, err := on.Run(s.ctx, runs)
		s.executions += len(outcomes)
		if s.err = err; err == nil {
			return outcomes
		}
	}
	return []plan.Outcome{{Status: plan.Invalid}}
}
