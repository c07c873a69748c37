package search

import (
	"math"
	"slices"

	"assay/internal/engine/inputs"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

const (
	// MinCases is the least that a target gets, if it has that many inputs.
	MinCases = 3
	maxCases = 80
	// maxIdleEdges bounds the edge cases that meet no other goal.
	maxIdleEdges     = 3
	maxLibraryErrors = 2
	// After this many unstable picks, the target is taken to be unstable.
	maxSetbacks = 12
)

// Role is the reason for which a case was chosen.
type Role int

// The roles.
const (
	Typical    Role = iota // the happy path
	Edge                   // an argument is empty, zero, negative or absent
	Branch                 // it reaches new code, or a new error
	Killer                 // it kills a mutant that the others miss
	Extra                  // it makes up the minimum number
	Regression             // it shows a change, or the user asked for it
)

// Case is a chosen test, with the evidence for it.
type Case struct {
	plan.Case
	Role Role

	entry *entry
	// probes and mutants are the goals that it was the first to meet.
	probes, mutants []int
	firstToThrow    bool
}

// Hits returns the probes that the case's focus fires, in ascending order.
func (c *Case) Hits() []int { return c.entry.outcome.Hits }

// Fails reports whether the focus throws or returns an error.
func (c *Case) Fails() bool { return c.entry.failure != "" }

// ThrowLine returns the line from which the focus throws, or 0.
func (c *Case) ThrowLine() int {
	if thrown := c.entry.focus().Thrown; thrown != nil {
		return thrown.Line
	}
	return 0
}

// findTypical picks the happy path: a plain call that does real work.
func (x *explorer) findTypical() {
	candidates := slices.DeleteFunc(x.candidates(), func(e *entry) bool { return e.failure != "" || e.offType })
	if len(candidates) == 0 {
		return
	}
	deepest := 1
	for _, e := range candidates {
		deepest = max(deepest, len(e.outcome.Hits))
	}
	score := func(e *entry) float64 {
		depth := min(float64(len(e.outcome.Hits))/float64(deepest), 0.7)
		return e.cost - 5*depth - 2.5*float64(boolInt(e.documented)) + 3*float64(dullness(e))
	}
	best := slices.MinFunc(candidates, func(a, b *entry) int { return boolInt(score(a) > score(b)) - boolInt(score(a) < score(b)) })
	x.typical = best
	x.typical = x.shrink(best, func(e *entry) bool {
		return !best.documented && e.usable() && e.failure == "" && score(e) < score(best)
	})
	x.library.LearnSuccess(x.typical.plan, x.typical.focus().Value, true)
}

// dullness counts the signs that a call did nothing much: an argument at an
// edge, and a result that is empty, false or the argument itself.
func dullness(e *entry) int {
	args, dull := e.plan.Steps[e.plan.Focus].Args, 0
	for _, arg := range args {
		dull += boolInt(inputs.Edge(arg) != "" || inputs.Bare(arg))
	}
	result := e.focus().Value
	if result == nil {
		return dull
	}
	v := *result
	if v.Kind == plan.Tuple && len(v.Items) > 0 {
		v = v.Items[0]
	}
	echoes := slices.ContainsFunc(args, func(arg plan.Value) bool { return inputs.Same(arg, v) })
	return dull + boolInt(inputs.Edge(v) != "" || v.Text == "false" || echoes)
}

// choose picks the cases for the target's own goals.
func (x *explorer) choose() {
	if len(x.parents) == 0 {
		return
	}
	x.allow(0.15)
	if x.typical != nil {
		x.accept(x.typical, x.typical, Typical, x.owns)
		x.chooseEdges()
	}
	x.cover(x.owns)
	x.allow(0.15)
	killers := x.hunt(x.live(x.owns), huntRounds)
	x.allow(0.1)
	x.cover(x.owns)
	x.allow(0.1)
	x.chooseKillers(killers, x.owns)
	x.dropRedundant()
	x.makeUpNumbers()
}

// chooseLeftovers picks cases for whatever no target has met yet.
func (x *explorer) chooseLeftovers(targets []*plan.Target) {
	x.allow(0.08)
	// Calls in tests come last, and count only if they reach further. Otherwise
	// the tests of one run would change the choices of the next.
	if further := x.reachingFurther(x.Tested); len(further) > 0 {
		x.tryExamples(further)
		if len(x.parents) > 0 {
			x.pursue(0.5)
		}
		x.allow(0.05)
	}
	if len(x.parents) == 0 {
		return
	}
	wanted := func(scope int) bool {
		return x.owns(scope) || x.local(scope) && slices.ContainsFunc(targets, func(t *plan.Target) bool { return t.Scope == scope })
	}
	x.cover(wanted)
	others := func(scope int) bool { return wanted(scope) && !x.owns(scope) }
	x.chooseKillers(x.hunt(x.live(others), 0), wanted)
	x.makeUpNumbers()
}

func (x *explorer) reachingFurther(examples []plan.Example) []plan.Example {
	return slices.DeleteFunc(slices.Clone(examples), func(example plan.Example) bool {
		e := x.replayExample(x.source, example, x.target.Callable)
		return e == nil || !slices.ContainsFunc(e.outcome.Hits, func(probe int) bool { return !x.seen[probe] })
	})
}

// accept makes a case of the first of two entries that is stable.
func (x *explorer) accept(shrunk, original *entry, role Role, mine func(int) bool) *Case {
	e := x.settle(shrunk)
	if e == nil && original != shrunk {
		e = x.settle(original)
	}
	if e == nil {
		return nil
	}
	// Pinning its reads may have turned it into a case that is already chosen.
	wasPinned := e.callKey() != shrunk.callKey() && e.callKey() != original.callKey()
	if wasPinned && x.taken(e) {
		return nil
	}
	c := &Case{Role: role, entry: e, probes: x.newProbes(e, mine), firstToThrow: x.newFailure(e)}
	c.mutants = x.victims(e, x.live(func(int) bool { return true }))
	for _, probe := range c.probes {
		x.covered[probe] = true
	}
	for _, m := range c.mutants {
		x.killed[m] = true
	}
	x.thrown[e.failure] = true
	x.chosen = append(x.chosen, c)
	return c
}

func (x *explorer) newProbes(e *entry, mine func(int) bool) []int {
	return slices.DeleteFunc(slices.Clone(e.outcome.Hits), func(probe int) bool { return x.covered[probe] || !mine(x.unit.Probes[probe].Scope) })
}

// newFailure reports whether e's error still needs a test. Each explicit error
// gets one in the file, and each target that can fail gets one of its own.
func (x *explorer) newFailure(e *entry) bool {
	if e.failure == "" {
		return false
	}
	library, failing := 0, 0
	for _, c := range x.chosen {
		if c.entry.failure == e.failure {
			return false
		}
		failing += boolInt(c.Fails())
		library += boolInt(c.Fails() && c.entry.focus().Thrown != nil && c.entry.focus().Thrown.Cause == plan.Library)
	}
	thrown := e.focus().Thrown
	if e.passesOn() {
		// One test shows that a collaborator's error gets through.
		return !slices.ContainsFunc(x.chosen, func(c *Case) bool { return c.entry.passesOn() })
	}
	if thrown != nil && thrown.Cause == plan.Library {
		if (plan.Value{Fields: e.plan.Mocks}).Has(plan.Path) {
			// The test has moved one of the project's own paths, and what is wrong there is its own doing.
			return false
		}
		return !x.thrown[e.failure] && library < maxLibraryErrors && (!x.guessed(e) || e.usesPath())
	}
	return failing == 0 && !e.offType || thrown != nil && !x.thrown[e.failure]
}

// passesOn reports whether the focus throws just what one of its fakes did.
func (e *entry) passesOn() (same bool) {
	if thrown := e.focus().Thrown; thrown != nil && thrown.Cause == plan.Explicit {
		e.plan.Walk(func(v plan.Value) {
			same = same || v.Kind == plan.Throw && v.Items[0].Kind == plan.Error && v.Items[0].Text == thrown.Value.Text
		})
	}
	return same
}

func (e *entry) usesPath() (found bool) {
	e.plan.Walk(func(v plan.Value) { found = found || v.Kind == plan.Path })
	return found
}

// chooseEdges puts each argument of the typical call at each edge of its type.
func (x *explorer) chooseEdges() {
	idle := 0
	for _, e := range x.evaluate(x.source.EdgePlans(x.typical.plan), false) {
		if e == nil || !e.usable() || x.taken(e) || e.focus().Thrown != nil && e.focus().Thrown.Cause == plan.Library && x.guessed(e) {
			continue
		}
		if len(x.newProbes(e, x.owns)) == 0 && !x.newFailure(e) {
			repeats := slices.ContainsFunc(x.chosen, func(c *Case) bool {
				return e.failure != "" && c.entry.failure == e.failure || c.entry.resultKey() == e.resultKey() && slices.Equal(c.Hits(), e.outcome.Hits)
			})
			if idle >= maxIdleEdges || repeats {
				continue
			}
			idle++
		}
		x.accept(e, e, Edge, x.owns)
	}
}

func (x *explorer) taken(e *entry) bool {
	key := e.callKey()
	return slices.ContainsFunc(x.chosen, func(c *Case) bool { return c.entry.callKey() == key })
}

// value weighs the goals that an entry meets against the effort of reading it.
func value(goals int, e *entry) float64 { return math.Pow(float64(goals), 0.6) / (e.cost + 5) }

// cover adds cases until every probe and error in reach has one.
func (x *explorer) cover(mine func(int) bool) {
	candidates := x.candidates()
	for setbacks := 0; len(x.chosen) < maxCases && setbacks < maxSetbacks && x.err == nil; {
		var best *entry
		bestValue := 0.0
		candidates = slices.DeleteFunc(candidates, func(e *entry) bool {
			goals := len(x.newProbes(e, mine)) + boolInt(x.newFailure(e))
			if v := value(goals, e); e.usable() && v > bestValue {
				best, bestValue = e, v
			}
			return goals == 0
		})
		if best == nil {
			return
		}
		if x.accept(x.simplest(best, x.newProbes(best, mine), nil), best, Branch, mine) == nil {
			best.unstable = true
			setbacks++
		}
	}
}

// chooseKillers adds the fewest of the killers that kill what they all do.
func (x *explorer) chooseKillers(killers []*entry, mine func(int) bool) {
	live, victims := x.live(mine), map[*entry][]int{}
	killers = slices.DeleteFunc(killers, func(e *entry) bool {
		if _, repeated := victims[e]; repeated {
			return true
		}
		victims[e] = x.victims(e, live)
		return false
	})
	for len(x.chosen) < maxCases && len(killers) > 0 && !x.outOfTime() {
		for _, e := range killers {
			victims[e] = slices.DeleteFunc(victims[e], func(m int) bool { return x.killed[m] })
		}
		best := slices.MaxFunc(killers, func(a, b *entry) int {
			first, second := value(len(victims[a]), a), value(len(victims[b]), b)
			return boolInt(first > second) - boolInt(first < second)
		})
		if len(victims[best]) == 0 {
			return
		}
		killers = slices.DeleteFunc(killers, func(e *entry) bool { return e == best })
		if c := x.accept(x.simplest(best, nil, victims[best]), best, Killer, mine); c != nil && len(c.mutants)+len(c.probes) == 0 {
			// The kill rested on a value that proved unstable.
			x.chosen = x.chosen[:len(x.chosen)-1]
		}
	}
}

// dropRedundant removes the cases whose goals the later ones meet as well.
func (x *explorer) dropRedundant() {
	for _, c := range slices.Clone(x.chosen) {
		others := slices.DeleteFunc(slices.Clone(x.chosen), func(other *Case) bool { return other == c })
		if c.Role != Branch && c.Role != Killer || len(others) < MinCases {
			continue
		}
		if heirs, ok := x.heirs(c, others); ok {
			for _, inherit := range heirs {
				inherit()
			}
			x.chosen = others
		}
	}
}

// heirs finds another case for each goal of c, and returns the functions that
// hand the goals over.
func (s *Search) heirs(c *Case, others []*Case) (handOver []func(), ok bool) {
	if c.firstToThrow {
		i := slices.IndexFunc(others, func(other *Case) bool { return other.entry.failure == c.entry.failure })
		if i < 0 {
			return nil, false
		}
		handOver = append(handOver, func() { others[i].firstToThrow = true })
	}
	for _, probe := range c.probes {
		i := slices.IndexFunc(others, func(other *Case) bool { return other.entry.hits(probe) })
		if i < 0 {
			return nil, false
		}
		handOver = append(handOver, func() { others[i].probes = append(others[i].probes, probe) })
	}
	left := slices.Clone(c.mutants)
	for _, other := range slices.Backward(others) {
		if slices.ContainsFunc(left, func(m int) bool {
			return !slices.ContainsFunc(others, func(o *Case) bool { return o.entry.infects(m) })
		}) {
			break
		}
		killed := s.victims(other.entry, left)
		left = slices.DeleteFunc(left, func(m int) bool { return slices.Contains(killed, m) })
		handOver = append(handOver, func() { other.mutants = append(other.mutants, killed...) })
	}
	return handOver, len(left) == 0
}

func (x *explorer) usualCost() float64 {
	if x.typical == nil {
		return 0
	}
	return x.typical.cost
}

// makeUpNumbers adds plain cases, with new paths or results if it can, up to the minimum.
func (x *explorer) makeUpNumbers() {
	if len(x.chosen) < MinCases && x.typical != nil {
		// One change to the typical call makes the most readable neighbour.
		plans := x.source.Sweep(x.typical.plan)
		x.try(plans[:min(len(plans), batchSize/2)], false)
	}
	setbacks := 0
	const anything, newResult, newPath = 0, 1, 2
	for demand := newPath; demand >= anything; demand-- {
		for _, e := range x.candidates() {
			if len(x.chosen) >= MinCases || setbacks >= maxSetbacks {
				return
			}
			repeats := slices.ContainsFunc(x.chosen, func(c *Case) bool { return c.entry.resultKey() == e.resultKey() })
			poor := e.failure != "" || !slices.ContainsFunc(e.checks, oracle.Telling)
			alike := slices.ContainsFunc(x.chosen, func(c *Case) bool {
				return slices.Equal(c.Hits(), e.outcome.Hits) && slices.Equal(c.entry.outcome.Around, e.outcome.Around)
			})
			// A call after a constructor is its method's test, not a third way to construct.
			strays := x.target.Callable.Form == plan.Constructor && slices.ContainsFunc(e.plan.Steps[e.plan.Focus+1:], func(s plan.Step) bool { return len(s.Args) > 0 })
			if e.offType || strays || x.taken(e) || demand >= newResult && (repeats || poor) || demand == newPath && (alike || e.cost > x.usualCost()+2.5) {
				continue
			}
			plainer := x.shrink(e, func(c *entry) bool {
				return c.usable() && !x.taken(c) && c.resultKey() == e.resultKey() && c.cost < e.cost && demand >= newResult
			})
			setbacks += boolInt(x.accept(plainer, e, Extra, x.owns) == nil)
		}
	}
}
