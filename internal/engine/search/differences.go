package search

import (
	"math"
	"regexp"
	"slices"

	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

const (
	maxDifferences = 3
	// Rounds of random plans follow if neither version's own goals show a difference.
	differenceRounds = 12
)

// Difference is a plan on which two versions of a target disagree.
type Difference struct {
	Plan          plan.Plan
	Before, After Side
}

// Side is what one version did with a plan.
type Side struct {
	// Case pins it. It is nil if the version crashed or hung.
	Case *Case
	// Check is the assertion of Case that fails on the other version.
	Check plan.Check
	// Trouble says what happened instead, if there is no Case.
	Trouble string
}

// Comparison sets a target against its version at the base.
type Comparison struct {
	now, old *explorer
	report   *Report
	// astray holds plans that took another way through each version, to the same
	// result. A difference is likeliest among their neighbours.
	astray []*entry
}

// Compare pairs a report with the base's report for the same target. It
// returns nil if either could not be searched.
func Compare(now, old *Report) *Comparison {
	if now.explorer == nil || old.explorer == nil || len(now.explorer.parents) == 0 {
		return nil
	}
	return &Comparison{now: now.explorer, old: old.explorer, report: now}
}

// pair is one plan, run on both versions.
type pair struct {
	plan          plan.Plan
	before, after *entry
}

// Differences returns the smallest plans that tell the versions apart, each by
// another way through the code. It tries what either version's search found,
// since a removed branch shows only in the old one's.
func (c *Comparison) Differences() []Difference {
	x := c.now
	x.allow(0.2)
	var plans []plan.Plan
	for _, e := range slices.Concat(x.candidates(), x.troubles, x.parents) {
		plans = append(plans, e.plan)
	}
	for _, e := range slices.Concat(c.old.candidates(), c.old.troubles, c.old.parents) {
		if p, ok := translated(e.plan, c.old.unit, x.unit); ok {
			if p, ok = x.source.Adopt(p); ok {
				plans = append(plans, p)
			}
		}
	}
	found := c.disagreements(plans)
	for i := 0; i < min(len(c.astray), batchSize) && len(found) == 0; i++ {
		found = c.disagreements(x.source.Untidy(c.astray[i].plan))
	}
	for round := 0; round < differenceRounds*(1+6*boolInt(len(c.astray) > 0)) && len(found) == 0 && !x.outOfTime(); round++ {
		near := x.parents
		if len(c.astray) > 0 && round%6 != 0 {
			near = c.astray
		}
		found = c.disagreements(x.variations(near, batchSize))
	}
	slices.SortStableFunc(found, func(a, b pair) int { return byCost(&entry{cost: c.cost(a)}, &entry{cost: c.cost(b)}) })

	x.allow(0.15)
	var differences []Difference
	var shown []pair
	for attempts := 0; len(found) > 0 && len(differences) < maxDifferences && attempts < 2*maxDifferences; attempts++ {
		first := found[0]
		small := c.smallest(first)
		found = slices.DeleteFunc(found[1:], func(other pair) bool { return other.alike(first) || other.alike(small) })
		if d, ok := c.confirm(small); ok && !slices.ContainsFunc(shown, small.alike) {
			differences, shown = append(differences, d), append(shown, small)
		}
	}
	return differences
}

// cost favours a pair of which both sides make a good test.
func (c *Comparison) cost(p pair) float64 {
	return c.now.source.Cost(p.plan) + p.before.awkwardness() + p.after.awkwardness() + 5*float64(boolInt(!p.before.usable() || !p.after.usable()))
}

func (p pair) alike(other pair) bool {
	return slices.Equal(p.before.outcome.Hits, other.before.outcome.Hits) && slices.Equal(p.after.outcome.Hits, other.after.outcome.Hits)
}

// both runs plans on the two versions, and leaves out those that the base cannot take.
func (c *Comparison) both(plans []plan.Plan) []pair {
	var pairs []pair
	for batch := range slices.Chunk(plans, min(c.now.batchLimit(), 16)) {
		var runs, oldRuns []plan.Run
		for _, p := range batch {
			p, tidy := c.now.source.Tidy(p)
			if old, ok := translated(p, c.now.unit, c.old.unit); ok && tidy && !c.now.outOfTime() {
				runs, oldRuns = append(runs, plan.Run{Plan: p}), append(oldRuns, plan.Run{Plan: old})
			}
		}
		before := c.old.execute(c.old.Worker, oldRuns)
		for i, o := range c.now.execute(c.now.Worker, runs) {
			p := runs[i].Plan
			pairs = append(pairs, pair{p, c.old.newEntry(c.old.source, oldRuns[i].Plan, before[i]), c.now.newEntry(c.now.source, p, o)})
		}
	}
	return pairs
}

func (c *Comparison) disagreements(plans []plan.Plan) []pair {
	return slices.DeleteFunc(c.both(plans), func(p pair) bool {
		if p.after.usable() && len(c.astray) < maxParents && c.now.linesRun(p.after) != c.old.linesRun(p.before) {
			c.astray = append(c.astray, p.after)
		}
		return !c.disagrees(p)
	})
}

// linesRun counts the lines that an entry ran, as the probes of two versions have different numbers.
func (s *Search) linesRun(e *entry) (lines int) {
	for _, probe := range e.outcome.Hits {
		lines += len(s.unit.Probes[probe].Lines)
	}
	return lines
}

func (c *Comparison) disagrees(p pair) bool {
	before, after := p.before, p.after
	switch {
	case after.offType || !c.fair(p):
		return false
	case before.usable() && after.usable():
		return !oracle.Pass(before.checks, after.outcome) || !oracle.Pass(after.checks, before.outcome)
	case before.usable():
		return c.now.suspicious(after)
	}
	return after.usable() && c.old.suspicious(before)
}

var nonFinite = regexp.MustCompile(`(?i)nan|inf\b|finit`)

// fair reports whether a plan is one that the function is meant for. A refactor
// may well treat NaN, or a type that was only guessed, in another way.
func (c *Comparison) fair(p pair) bool {
	if math.IsInf(largestNumber(p.plan), 1) && !slices.ContainsFunc(slices.Concat(c.now.unit.Probes, c.old.unit.Probes), func(probe plan.Probe) bool {
		return nonFinite.MatchString(probe.Condition)
	}) {
		return false
	}
	explicit := func(e *entry) bool { return e.focus().Thrown != nil && e.focus().Thrown.Cause == plan.Explicit }
	library := func(e *entry) bool { return e.focus().Thrown != nil && e.focus().Thrown.Cause == plan.Library }
	return !c.now.guessed(p.after) || c.now.sameKinds(p.after) || explicit(p.before) || explicit(p.after) ||
		c.now.unit.Dynamic && !library(p.before) && !library(p.after) && c.now.takesOwnPath(p.after)
}

// takesOwnPath reports whether the code has a branch for inputs like those of e.
func (x *explorer) takesOwnPath(e *entry) bool {
	return slices.ContainsFunc(e.outcome.Hits, func(probe int) bool {
		return typeTest.MatchString(x.unit.Probes[probe].Condition) && (x.typical == nil || !x.typical.hits(probe))
	})
}

func (c *Comparison) smallest(p pair) pair {
	if fatal(p.before.outcome) || fatal(p.after.outcome) {
		return p
	}
	start := *p.after
	start.plan = p.plan
	c.now.shrink(&start, func(e *entry) bool {
		smaller := c.disagreements([]plan.Plan{e.plan})
		if len(smaller) == 0 || c.cost(smaller[0]) >= c.cost(p) {
			return false
		}
		p = smaller[0]
		return true
	})
	return p
}

// confirm makes a Difference of a pair, unless it rests on unstable values.
func (c *Comparison) confirm(p pair) (Difference, bool) {
	if p.before.usable() {
		p.before = c.old.settle(p.before)
	}
	if p.after.usable() {
		p.after = c.now.settle(p.after)
	}
	if p.before == nil || p.after == nil || !c.disagrees(p) {
		return Difference{}, false
	}
	d := Difference{Plan: p.plan, Before: c.side(c.old, p, p.before, p.after), After: c.side(c.now, p, p.after, p.before)}
	return d, true
}

func (c *Comparison) side(x *explorer, p pair, own, other *entry) Side {
	if !own.usable() {
		return Side{Trouble: x.explain(own)}
	}
	i := max(slices.IndexFunc(own.checks, func(check plan.Check) bool { return !oracle.Holds(check, other.outcome) }), 0)
	telling := own.checks[i]
	// The test is printed for today's code, so it takes today's plan and probes.
	pinned := *own
	pinned.plan.Steps = p.plan.Steps[:min(len(own.plan.Steps), telling.Step+1)]
	pinned.plan.Mocks = slices.Concat(p.after.plan.Mocks, mocksAmong(p.plan, lacking(p.after.plan, p.before.outcome.Used)))
	pinned.plan = markIdle(pinned.plan, plan.Outcome{Calls: slices.Concat(p.before.outcome.Calls, p.after.outcome.Calls)})
	pinned.outcome.Hits, pinned.outcome.Around, pinned.outcome.Infected = p.after.outcome.Hits, nil, nil
	pinned.checks = slices.DeleteFunc(slices.Clone(own.checks), func(check plan.Check) bool {
		incidental := check.Kind == plan.Called && check.Name != telling.Name
		return check.Step > telling.Step || incidental
	})
	pin := &Case{Role: Regression, entry: &pinned}
	pin.publish()
	return Side{Case: pin, Check: telling}
}

// DropChanged removes the report's cases that would fail on the base, so that
// no test pins a change which was not meant.
func (c *Comparison) DropChanged() {
	c.now.allow(0.1)
	c.report.Cases = slices.DeleteFunc(c.report.Cases, func(candidate *Case) bool {
		pairs := c.both([]plan.Plan{candidate.Plan})
		if len(pairs) == 0 {
			return c.now.outOfTime()
		}
		before := pairs[0].before
		ran := before.outcome.Status != plan.Invalid && len(unmocked(before.plan, before.outcome)) == 0
		return ran && !oracle.Pass(candidate.Checks, before.outcome)
	})
}

// translated returns a plan as another version of the unit takes it. Arguments
// follow their parameters' names, or else their places.
func translated(p plan.Plan, from, to *plan.Unit) (plan.Plan, bool) {
	ok := true
	p.Walk(func(v plan.Value) { ok = ok && (v.Kind != plan.Make || to.Callables[v.Name] != nil) })
	p.Mocks = slices.DeleteFunc(slices.Clone(p.Mocks), func(m plan.Field) bool { return to.Dependency(m.Name) == nil })
	p.Steps = slices.Clone(p.Steps)
	for i, step := range p.Steps {
		source, target := from.Callables[step.Call], to.Callables[step.Call]
		if source == nil || target == nil {
			ok = ok && step.Call == ""
			continue
		}
		if len(source.Params) == len(target.Params) {
			continue
		}
		args, passed := make([]plan.Value, len(target.Params)), 0
		for j, param := range target.Params {
			args[j] = plan.Value{Kind: plan.Omit}
			if at := slices.IndexFunc(source.Params, func(other plan.Param) bool { return other.Name == param.Name }); at >= 0 {
				args[j] = step.Args[at]
			}
			passed += boolInt(args[j].Kind != plan.Omit)
			ok = ok && (args[j].Kind != plan.Omit || param.Optional)
		}
		ok = ok && passed == len(slices.DeleteFunc(slices.Clone(step.Args), func(v plan.Value) bool { return v.Kind == plan.Omit }))
		p.Steps[i].Args = args
	}
	return p, ok
}
