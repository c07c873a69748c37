package search

import (
	"cmp"
	"math"
	"slices"

	"assay/internal/engine/choose"
	"assay/internal/engine/evaluate"
	"assay/internal/engine/explore"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
	"assay/internal/engine/shrink"
)

// Difference is a plan on which two versions of a target disagree.
type Difference struct {
	Plan          plan.Plan
	Before, After Side
}

// Side is what one version did with a plan.
type Side struct {
	// Case pins it. It is nil if the version crashed or hung.
	Case *choose.Case
	// Check is the assertion of Case that fails on the other version.
	Check plan.Check
	// Fails is false if Case passes on the other version after all, which only does more.
	Fails bool
	// Trouble says what happened instead, if there is no Case.
	Trouble string
}

// Comparison sets a target against its version at the base.
type Comparison struct {
	now, old *explore.Explorer
	report   *Report
	edit     Edit
	leads    leads
	// tried counts the plans that both versions ran.
	tried int
}

// Compare pairs a report with the base's report for the same target. It
// returns nil if either could not be searched.
func Compare(now, old *Report, edit Edit) *Comparison {
	if now.explorer == nil || old.explorer == nil || len(now.explorer.Archive.Parents) == 0 {
		return nil
	}
	c := &Comparison{now: now.explorer, old: old.explorer, report: now, edit: edit}
	c.leads = leads{probes: changedProbes(c.now.Unit, edit.Lines), oldProbes: changedProbes(c.old.Unit, edit.OldLines), ways: map[string]bool{}}
	return c
}

// Tried returns the number of calls that both versions have run. With none, finding no difference says nothing.
func (c *Comparison) Tried() int { return c.tried }

// pair is one plan, run on both versions.
type pair struct {
	plan          plan.Plan
	before, after *evaluate.Entry
}

// Differences returns the smallest plans that tell the versions apart, each by
// another way through the changed code.
func (c *Comparison) Differences() []Difference {
	share := limits.CompareShare
	if len(c.report.Cases) == 0 && c.ownsEdit() {
		share += limits.UnchosenShare
	}
	c.now.Meter.Allow(share)
	found := c.find()
	slices.SortStableFunc(found, func(a, b pair) int { return cmp.Compare(c.cost(a), c.cost(b)) })

	c.now.Meter.Allow(limits.DifferencesShare)
	var differences []Difference
	var shown []pair
	for range limits.DifferenceAttempts {
		if len(found) == 0 || len(differences) >= limits.Differences {
			break
		}
		first := found[0]
		small := c.smallest(first)
		found = slices.DeleteFunc(found[1:], func(other pair) bool { return c.alike(other, first) || c.alike(other, small) })
		d, ok := c.confirm(small)
		if ok && !slices.ContainsFunc(shown, func(other pair) bool { return c.alike(other, small) }) {
			differences, shown = append(differences, d), append(shown, small)
		}
	}
	return differences
}

// cost favours a pair of which both sides make a good test.
func (c *Comparison) cost(p pair) float64 {
	cost := c.now.Source.Cost(p.plan) + p.before.Awkwardness() + p.after.Awkwardness()
	if !p.before.Usable() || !p.after.Usable() {
		cost += limits.OneSidedCost
	}
	return cost
}

// alike reports whether two pairs show the same thing.
func (c *Comparison) alike(p, other pair) bool {
	return c.leads.wayThroughEdit(p) == c.leads.wayThroughEdit(other)
}

// both runs plans on the two versions, and leaves out those that the base cannot take.
func (c *Comparison) both(plans []plan.Plan) []pair {
	now, old := c.now, c.old
	var pairs []pair
	for batch := range slices.Chunk(plans, min(now.Meter.BatchSize(), limits.CompareBatch)) {
		var runs, oldRuns []plan.Run
		for _, p := range batch {
			p, tidy := now.Source.Tidy(p)
			oldPlan, fits := translated(p, now.Unit, old.Unit)
			if tidy && fits && !now.Meter.OutOfTime() {
				runs, oldRuns = append(runs, plan.Run{Plan: p}), append(oldRuns, plan.Run{Plan: oldPlan})
			}
		}
		before, after := old.Runner.All(oldRuns), now.Runner.All(runs)
		for i, run := range runs {
			pairs = append(pairs, pair{run.Plan, old.Judge(oldRuns[i].Plan, before[i]), now.Judge(run.Plan, after[i])})
		}
	}
	return pairs
}

func (c *Comparison) disagreements(plans []plan.Plan) []pair {
	return slices.DeleteFunc(c.both(plans), func(p pair) bool {
		if p.before.Outcome.Status != plan.Invalid && p.after.Outcome.Status != plan.Invalid {
			c.tried++
		}
		c.leads.note(p, p.after.Usable() && linesRun(c.now, p.after) != linesRun(c.old, p.before))
		return !c.disagrees(p)
	})
}

// linesRun counts the lines that an entry ran, as the probes of two versions have different numbers.
func linesRun(x *explore.Explorer, e *evaluate.Entry) (lines int) {
	for _, probe := range e.Outcome.Hits {
		lines += len(x.Unit.Probes[probe].Lines)
	}
	return lines
}

func (c *Comparison) disagrees(p pair) bool {
	before, after := p.before, p.after
	switch {
	case after.OffType || !c.fair(p):
		return false
	case before.Usable() && after.Usable():
		return !oracle.Pass(before.Checks, after.Outcome) || !oracle.Pass(after.Checks, before.Outcome)
	case before.Usable():
		return c.now.Archive.Suspicious(after)
	}
	return after.Usable() && (c.old.Archive.Suspicious(before) || c.edit.Meant && crashes(before))
}

// crashes reports a fault on any input. One that is too odd for a finding may still be what a fix is about.
func crashes(e *evaluate.Entry) bool {
	return !e.Forbidden() && (e.Throws(plan.Fault) || e.Throws(plan.TypeFault))
}

// fair reports whether a plan is one that the function is meant for. A refactor
// may well treat NaN, or a type that was only guessed, in another way.
func (c *Comparison) fair(p pair) bool {
	unit, kept := c.now.Unit, c.now.Archive
	// An edit that raises or handles an error has thought of the input, however odd.
	handled := c.edit.Errors && errorOf(p.before) != errorOf(p.after)
	if math.IsInf(evaluate.LargestNumber(p.plan), 1) && !handled {
		probes := slices.Concat(unit.Probes, c.old.Unit.Probes)
		if !slices.ContainsFunc(probes, func(probe plan.Probe) bool { return inputs.NonFinite.MatchString(probe.Condition) }) {
			return false
		}
	}
	switch {
	case !kept.Guessed(p.after) || kept.SameKinds(p.after):
		return true
	case p.before.Throws(plan.Explicit) || p.after.Throws(plan.Explicit):
		// One version refuses it on purpose.
		return true
	case p.before.Throws(plan.Library) || p.after.Throws(plan.Library):
		// Unless the edit has, neither version has thought of it.
		return handled
	}
	return unit.Dynamic && kept.TakesOwnPath(p.after)
}

// errorOf returns the type of the error that an entry's focus threw or returned, or "".
func errorOf(e *evaluate.Entry) string {
	if e.Failure == "" {
		return ""
	}
	if thrown := e.Focus().Thrown; thrown != nil {
		return "throws " + thrown.Value.Name
	}
	return e.Failure
}

func (c *Comparison) smallest(p pair) pair {
	if p.before.Outcome.Fatal() || p.after.Outcome.Fatal() {
		// Each try would cost a restart.
		return p
	}
	for pass, improved := 0, true; improved && pass < limits.ShrinkPasses; pass++ {
		start := *p.after
		start.Plan, improved = p.plan, false
		shrink.Entry(c.now.Evaluator, &start, c.now.Archive.Typical, func(e *evaluate.Entry) bool {
			smaller := c.disagreements([]plan.Plan{e.Plan})
			if len(smaller) == 0 || c.cost(smaller[0]) >= c.cost(p) {
				return false
			}
			p, improved = smaller[0], true
			return true
		})
	}
	return p
}

// confirm makes a Difference of a pair, unless it rests on unstable values.
func (c *Comparison) confirm(p pair) (Difference, bool) {
	if p.before.Usable() {
		p.before = c.old.Insist(c.old.Stabilize(p.before))
	}
	if p.after.Usable() {
		p.after = c.now.Insist(c.now.Stabilize(p.after))
	}
	if p.before == nil || p.after == nil || !c.disagrees(p) {
		return Difference{}, false
	}
	return Difference{Plan: p.plan, Before: p.side(p.before, p.after), After: p.side(p.after, p.before)}, true
}

// failingOn returns the first check of an entry that is false of another's outcome, or -1.
func failingOn(own, other *evaluate.Entry) int {
	return slices.IndexFunc(own.Checks, func(check plan.Check) bool { return !oracle.Holds(check, other.Outcome) })
}

func (p pair) side(own, other *evaluate.Entry) Side {
	if !own.Usable() {
		return Side{Trouble: explain(own)}
	}
	i := failingOn(own, other)
	telling := own.Checks[max(i, 0)]
	if theirs := failingOn(other, own); theirs >= 0 {
		// Where they can, both sides speak of one thing.
		at := slices.IndexFunc(own.Checks, other.Checks[theirs].SameSubject)
		if at >= 0 && i < 0 {
			telling = own.Checks[at]
		}
	}
	// The test is printed for today's code, so it takes today's plan and probes.
	pinned := *own
	pinned.Plan.Steps = p.plan.Steps[:min(len(own.Plan.Steps), telling.Step+1)]
	pinned.Plan.Mocks = slices.Concat(p.after.Plan.Mocks, p.plan.MocksAmong(p.after.Plan.Unmocked(p.before.Outcome.Used)))
	pinned.Plan = evaluate.MarkIdle(pinned.Plan, slices.Concat(p.before.Outcome.Calls, p.after.Outcome.Calls))
	pinned.Outcome.Hits, pinned.Outcome.Around, pinned.Outcome.Infected = p.after.Outcome.Hits, nil, nil
	pinned.Checks = slices.DeleteFunc(slices.Clone(own.Checks), func(check plan.Check) bool {
		incidental := check.Kind == plan.Called && check.Name != telling.Name
		return check.Step > telling.Step || incidental
	})
	return Side{Case: choose.NewCase(choose.Regression, &pinned), Check: telling, Fails: i >= 0}
}

// DropChanged removes the report's cases that would fail on the base, so that
// no test pins a change which was not meant.
func (c *Comparison) DropChanged() {
	c.now.Meter.Allow(limits.DropChangedShare)
	c.report.Cases = slices.DeleteFunc(c.report.Cases, func(candidate *choose.Case) bool {
		pairs := c.both([]plan.Plan{candidate.Plan})
		if len(pairs) == 0 {
			return c.now.Meter.OutOfTime()
		}
		before := pairs[0].before
		ran := before.Outcome.Status != plan.Invalid && len(before.Plan.Unmocked(before.Outcome.Used)) == 0
		return ran && !oracle.Pass(candidate.Checks, before.Outcome)
	})
}
