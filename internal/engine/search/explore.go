package search

import (
	"math"
	"regexp"
	"slices"
	"time"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
)

// Budgets, in executions.
const (
	leastPatience = 100
	// The search for a target ends after a stretch without progress that grows
	// with the root of the number of goals left.
	patiencePerGoal = 900
	mostPatience    = 4500
	exploreBudget   = 40000
)

// explorer is the search for one target.
type explorer struct {
	*Search
	archive
	target *plan.Target
	source *inputs.Source

	explored bool
	// setupsKnown is how many ways to prepare the receiver there were at the time.
	setupsKnown int
	// blocker is the parameter for which no value can be made, if there is one.
	blocker *plan.Param
	// scopes holds those that the focus has entered.
	scopes   map[int]bool
	tried    map[uint64]bool
	untraced []*entry
	hazards  hazards

	spent, progressAt int
	// deadline is by the search's own clock.
	deadline time.Duration
	// saved is the time that earlier phases did not use.
	saved time.Duration
	// pace is the recent time for one execution.
	pace time.Duration

	typical *entry
	chosen  []*Case
	// disputed holds the doc examples that the code disagrees with.
	disputed []Finding
}

func newExplorer(s *Search, t *plan.Target) *explorer {
	return &explorer{
		Search: s, archive: newArchive(len(s.unit.Probes)), target: t, source: s.library.Source(s.Seed, t.Symbol),
		scopes: map[int]bool{t.Scope: true}, tried: map[uint64]bool{}, pace: 20 * time.Millisecond,
	}
}

// explore searches until every goal is met or progress stalls.
func (x *explorer) explore() { x.exploreFor(0.3) }

func (x *explorer) exploreFor(share float64) {
	if x.explored {
		return
	}
	x.explored = true
	x.exploreMakers(false)
	x.allow(share)
	if !x.seed() {
		return
	}
	if len(x.pool) == 0 && slices.ContainsFunc(x.troubles, func(e *entry) bool { return e.outcome.Status == plan.Invalid }) {
		x.exploreMakers(true)
		x.allow(share)
		x.seed()
	}
	x.pursue(1)
	x.setupsKnown = x.source.Setups(x.target.Callable)
	x.allow(share / 3)
	x.takeOffers()
	x.allow(0.05)
	x.probeGuards()
	x.findTypical()
}

// exploreMakers learns how to build the instances that the target takes. Makers
// from other files are explored only on request, since most need no search.
func (x *explorer) exploreMakers(foreign bool) {
	c := x.target.Callable
	types := []*plan.Type{c.Receiver}
	for _, param := range c.Params {
		types = append(types, param.Type)
	}
	for i := 0; i < len(types) && i < 24; i++ {
		t := types[i]
		if t == nil || t.Kind == plan.Func {
			continue
		}
		types = append(append(types, t.Elem), t.Options...)
		for _, maker := range t.Makers[:min(len(t.Makers), 2)] {
			at := slices.IndexFunc(x.unit.Targets, func(t *plan.Target) bool { return t.Callable == maker && t.Skip == "" })
			if at >= 0 {
				x.explorerFor(x.unit.Targets[at]).exploreFor(0.2)
			} else if foreign {
				x.explorerFor(&plan.Target{Symbol: maker.ID, Callable: maker, Scope: -1}).exploreFor(0.1)
			}
		}
	}
}

// seed tries what the project knows, the plainest call, and its neighbours.
func (x *explorer) seed() bool {
	x.source.Reach(x.target.Scope)
	x.tryExamples(x.unit.Examples)
	plain, blocker := x.source.Plain(x.target.Callable)
	if x.blocker = blocker; blocker != nil {
		return len(x.parents) > 0
	}
	for _, e := range x.evaluate([]plan.Plan{plain}, false) {
		if e != nil && !slices.Contains(x.parents, e) {
			x.parents = append(x.parents, e)
		}
	}
	if len(x.parents) == 0 {
		return false
	}
	for batch := range slices.Chunk(x.source.Sweep(x.deepest().plan), 2*batchSize) {
		if x.try(batch, false); x.openGoals() == 0 {
			break
		}
	}
	return true
}

func (x *explorer) tryExamples(examples []plan.Example) {
	for _, example := range examples {
		p, ok := x.source.Adopt(example.Plan)
		if !ok || p.Steps[p.Focus].Call != x.target.Callable.ID {
			continue
		}
		x.source.LearnExample(p)
		if e := x.evaluate([]plan.Plan{x.source.Observed(p)}, false)[0]; e != nil && example.Doc {
			e.documented = true
			x.checkAgainstDoc(e, example)
		}
	}
}

// deepest returns the parent that ran the most code, preferring a success.
func (x *explorer) deepest() *entry {
	depth := func(e *entry) int { return len(e.outcome.Hits) + 1000*boolInt(e.usable() && e.failure == "") }
	return slices.MaxFunc(x.parents, func(a, b *entry) int { return depth(a) - depth(b) })
}

// pursue alternates steering by comparisons with random variation.
func (x *explorer) pursue(effort float64) {
	x.progressAt = x.spent
	limit, swept := x.spent+int(effort*exploreBudget), map[*entry]bool{}
	for round := 0; !x.outOfTime() && x.spent < limit; round++ {
		patience := leastPatience + min(effort*patiencePerGoal*math.Sqrt(x.openGoals()), mostPatience)
		idle := float64(x.spent - x.progressAt)
		switch {
		case idle > patience:
			x.giveUp()
			return
		case len(x.untraced) > 0 && round%3 != 2 && (round == 0 || patience > leastPatience):
			// The newest first, as it lies deepest.
			last := len(x.untraced) - 1
			e := x.untraced[last]
			x.untraced = x.untraced[:last]
			x.steer(e)
		default:
			near := x.frontier()
			if round%4 == 3 || len(near) == 0 {
				near = x.parents
			}
			if e := near[x.source.Intn(len(near))]; round%4 == 1 && !swept[e] && patience > leastPatience {
				swept[e] = true
				plans := x.source.Sweep(e.plan)
				x.try(plans[:min(len(plans), 2*batchSize)], false)
			}
			x.try(x.variations(near, batchSize), false)
			x.spent++
		}
	}
}

// variations returns random neighbours of some entries, and a few new plans.
func (x *explorer) variations(of []*entry, count int) []plan.Plan {
	var plans []plan.Plan
	for range count {
		// Later entries lie deeper, and those that work are the better parents.
		parent := of[max(x.source.Intn(len(of)), x.source.Intn(len(of)))]
		if !parent.usable() || parent.failure != "" {
			parent = of[x.source.Intn(len(of))]
		}
		p, ok := x.source.Vary(parent.plan, x.parents[x.source.Intn(len(x.parents))].plan)
		if x.source.Intn(8) == 0 {
			p, ok = x.source.Random(x.target.Callable)
		}
		if ok {
			plans = append(plans, p)
		}
	}
	return plans
}

// owns reports whether the target's tests answer for a scope: its own, or a
// private helper that it enters.
func (x *explorer) owns(scope int) bool {
	return x.local(scope) && (scope == x.target.Scope || !x.public[scope] && x.scopes[scope])
}

// openGoals weighs what is left. A helper's goal counts less for each target
// that has already failed to reach it.
func (x *explorer) openGoals() float64 {
	open := 0.0
	for i, probe := range x.unit.Probes {
		switch {
		case probe.Scope == x.target.Scope && x.local(probe.Scope) && x.best[i] == nil:
			open++
		case !x.reached[i] && x.owns(probe.Scope):
			open += 1 / math.Pow(float64(1+x.failures[i]), 3)
		}
	}
	for i, mutant := range x.unit.Mutants {
		if mutant.Scope == x.target.Scope && !x.infected[i+1] {
			open += 0.02
		}
	}
	// A function that only throws is done once its one path is covered.
	if !x.succeeded && (open > 0 || len(x.scopes) > 1 || !x.local(x.target.Scope)) {
		open += 4
	}
	return open
}

func (x *explorer) giveUp() {
	for i, probe := range x.unit.Probes {
		x.failures[i] += boolInt(!x.reached[i] && x.owns(probe.Scope))
	}
}

// exploreWithSiblings tries again with what other targets return, since the
// output of a formatter is the best input for its parser.
func (x *explorer) exploreWithSiblings() {
	if len(x.parents) == 0 || x.openGoals() < 1 {
		return
	}
	x.allow(0.1)
	for _, sibling := range x.unit.Targets {
		if other := x.explorers[sibling.Callable]; sibling.Skip == "" && !sibling.Private && (other == nil || !other.explored) && !x.outOfTime() {
			x.sample(sibling)
		}
	}
	before := x.progressAt
	x.try(x.source.FedBack(x.deepest().plan), false)
	if x.progressAt != before || x.source.Setups(x.target.Callable) > x.setupsKnown+2 {
		x.pursue(0.3)
		x.findTypical()
	}
}

// sample calls a target once, only to learn what it returns.
func (x *explorer) sample(t *plan.Target) {
	other := newExplorer(x.Search, t)
	other.deadline = x.deadline
	if p, blocker := other.source.Plain(t.Callable); blocker == nil {
		other.evaluate([]plan.Plan{p}, false)
	}
}

// probeGuards tries wrong types, for code that checks what its signature promises.
func (x *explorer) probeGuards() {
	if x.unit.Dynamic && x.openGoals() > 0 {
		x.try(x.source.OffTypePlans(x.deepest().plan), false)
	}
}

var typeTest = regexp.MustCompile(`typeof|instanceof|isinstance|[iI]sArray|\btype\(|is (not )?None|null|undefined|callable\(|__class__`)

// reachesGuard reports whether an entry with a wrong type is the first to reach
// code that expects one.
func (x *explorer) reachesGuard(e *entry) bool {
	return e.usable() && slices.ContainsFunc(e.outcome.Hits, func(i int) bool {
		probe := x.unit.Probes[i]
		return x.best[i] == nil && x.owns(probe.Scope) && (e.focus().Thrown != nil || typeTest.MatchString(probe.Condition) || x.opposite(i) < 0)
	})
}
