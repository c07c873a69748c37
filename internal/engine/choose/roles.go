package choose

import (
	"cmp"
	"math"
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// AddTypical adds the happy path, and those edges of its arguments' types that the code treats apart.
func (ch *Chooser) AddTypical() {
	v, typical, own := ch.evaluator, ch.archive.Typical, ch.archive.Owns
	if typical == nil {
		return
	}
	ch.MissesJob = ch.objects(typical)
	if ch.MissesJob {
		return
	}
	v.Source.SetUsual(typical.Plan)
	v.Price(typical)
	for _, e := range ch.archive.Candidates() {
		v.Price(e)
	}
	ch.accept(typical, typical, Typical, own)
	for _, e := range v.All(v.Source.EdgePlans(typical.Plan)) {
		if e == nil || !e.Usable() || ch.taken(e) || ch.objects(e) || e.PinsRubbish() {
			continue
		}
		if e.Throws(plan.Library) && ch.archive.Guessed(e) {
			// It is the edge of a guess, and not of what the code takes.
			continue
		}
		if probes := ch.newProbes(e, own); len(probes) > 0 && !ch.isDetail(e, probes) || ch.newFailure(e) || ch.findsNothing(e) {
			ch.accept(e, e, Edge, own)
		}
	}
}

// findsNothing reports whether a call succeeds on an empty or a missing path with a result of its own.
// The file system decides that, so no branch need show it.
func (ch *Chooser) findsNothing(e *evaluate.Entry) bool {
	isBare := func(v plan.Value) bool { return v.Kind == plan.Path && inputs.Edge(v) != "" }
	usual := ch.archive.Typical.Plan
	readsOne := slices.ContainsFunc(usual.Steps[usual.Focus].Args, func(v plan.Value) bool { return v.Kind == plan.Path && inputs.Edge(v) != inputs.Missing })
	return e.Failure == "" && readsOne && slices.ContainsFunc(e.Plan.Steps[e.Plan.Focus].Args, isBare) &&
		!ch.anyChosen(func(other *evaluate.Entry) bool { return other != e && other.ResultKey() == e.ResultKey() })
}

// worth weighs the goals that an entry meets against the effort of reading it.
func worth(goals int, e *evaluate.Entry) float64 {
	return math.Pow(float64(goals), limits.GoalsExponent) / (e.Cost + limits.TestCost)
}

// Cover adds cases until every probe and error in reach has one.
func (ch *Chooser) Cover(wanted Scopes) {
	candidates, runner := ch.archive.Candidates(), ch.evaluator.Runner
	for setbacks := 0; len(ch.chosen) < limits.Cases && setbacks < limits.Setbacks && runner.Err() == nil; {
		var best *evaluate.Entry
		bestWorth := 0.0
		candidates = slices.DeleteFunc(candidates, func(e *evaluate.Entry) bool {
			goals := len(ch.newProbes(e, wanted))
			if ch.newFailure(e) {
				goals++
			}
			// What a success reaches is not left to a case that goes on to fail for another reason.
			w := worth(goals, e)
			isBetter := w > bestWorth
			if best != nil && best.Refuses() != e.Refuses() {
				isBetter = w > 0 && best.Refuses()
			}
			if e.Usable() && isBetter {
				best, bestWorth = e, w
			}
			return goals == 0
		})
		if best == nil {
			return
		}
		probes := ch.newProbes(best, wanted)
		if ch.isDetail(best, probes) {
			candidates = slices.DeleteFunc(candidates, func(e *evaluate.Entry) bool { return e == best })
			continue
		}
		plainest := ch.simplest(best, probes, nil)
		if ch.objects(plainest) || plainest.PinsRubbish() {
			ch.refuse(best, probes)
			candidates = slices.DeleteFunc(candidates, func(e *evaluate.Entry) bool { return e == best })
			setbacks++
		} else if !ch.fold(plainest, probes) && ch.accept(plainest, best, Branch, wanted) == nil {
			best.Unstable = true
			setbacks++
		}
	}
}

// objects reports whether there is an objection to an entry, and keeps the first that there was.
func (ch *Chooser) objects(e *evaluate.Entry) bool {
	objection := ch.objection(e)
	ch.Objection = cmp.Or(ch.Objection, objection)
	return objection != ""
}

// refuse gives up those of an entry's probes that nothing more sensible reaches.
func (ch *Chooser) refuse(e *evaluate.Entry, probes []int) {
	for _, probe := range probes {
		cheapest := ch.archive.Best[probe]
		if cheapest == e || cheapest != nil && ch.objects(cheapest) {
			ch.refused[probe], cheapest.Senseless = true, ch.evaluator.Source.Absurd(cheapest.Plan)
		}
	}
}

// AddKillers adds the fewest of some entries that kill what they all do.
func (ch *Chooser) AddKillers(entries []*evaluate.Entry, wanted Scopes) {
	live, kills := ch.Live(wanted), map[*evaluate.Entry][]int{}
	var killers []*evaluate.Entry
	for _, e := range entries {
		if !slices.Contains(killers, e) {
			killers, kills[e] = append(killers, e), ch.ledger.tester.Killed(&e.Test, live)
		}
	}
	for len(ch.chosen) < limits.Cases && len(killers) > 0 && !ch.evaluator.Meter.OutOfTime() {
		for _, e := range killers {
			kills[e] = slices.DeleteFunc(kills[e], func(m int) bool { return ch.ledger.killed[m] })
		}
		best := slices.MaxFunc(killers, func(a, b *evaluate.Entry) int {
			return cmp.Compare(worth(len(kills[a]), a), worth(len(kills[b]), b))
		})
		if len(kills[best]) == 0 {
			return
		}
		killers = slices.DeleteFunc(killers, func(e *evaluate.Entry) bool { return e == best })
		plainest := ch.simplest(best, nil, kills[best])
		if atLimits := ch.atLimits(kills[best]); ch.hasStump(plainest) && len(atLimits) > 0 {
			// The limits are worth a case, and what needs the stump is not.
			plainest, kills[best] = ch.simplest(plainest, nil, atLimits), atLimits
		}
		if ch.evaluator.Source.Odd(plainest.Plan) || plainest.PinsRubbish() || ch.objects(plainest) || !ch.wanders(plainest) && ch.absorb(plainest) {
			continue
		}
		if !ch.paysItsWay(plainest, kills[best]) && !slices.Contains(kills[best], ch.emptied()) {
			continue
		}
		c := ch.accept(plainest, best, Killer, wanted)
		if c != nil && len(c.mutants)+len(c.probes) == 0 {
			// The kill rested on a value that proved unstable.
			ch.chosen = ch.chosen[:len(ch.chosen)-1]
		}
	}
}

// DropRedundant removes the cases whose goals the others meet as well.
func (ch *Chooser) DropRedundant() {
	for _, c := range slices.Clone(ch.chosen) {
		if c.Role == Typical && !ch.isOutdone(c) || c.Role == Edge && ch.findsNothing(c.Entry) {
			// It is there for the reader, whatever its goals.
			continue
		}
		others := slices.DeleteFunc(slices.Clone(ch.chosen), func(other *Case) bool { return other == c })
		// A second call is no plainer way to show what a first one does.
		takers := slices.DeleteFunc(slices.Clone(others), func(other *Case) bool { return other.earlierCalls() > c.earlierCalls() })
		shares, ok := ch.ledger.reassign(c, takers)
		if !ok {
			continue
		}
		for i, other := range takers {
			other.probes = append(other.probes, shares[i].probes...)
			other.mutants = append(other.mutants, shares[i].mutants...)
			other.failure = other.failure || shares[i].failure
		}
		ch.chosen = others
	}
}

// isOutdone reports whether the happy path would pass if the function did nothing, and another success would not.
func (ch *Chooser) isOutdone(typical *Case) bool {
	return !ch.ledger.noticesEmptying(typical, ch.emptied()) &&
		slices.ContainsFunc(ch.chosen, func(c *Case) bool { return !c.Fails() && ch.ledger.noticesEmptying(c, ch.emptied()) })
}

func (ch *Chooser) emptied() int { return ch.evaluator.Unit.EmptiedIn(ch.archive.Target.Scope) }

// absorb gives an entry's readers to the case that makes the same call, and reports whether there is one.
func (ch *Chooser) absorb(e *evaluate.Entry) bool {
	at := slices.IndexFunc(ch.chosen, func(c *Case) bool { return c.Entry.CallKey() == e.CallKey() })
	readers := e.Plan.Steps[e.Plan.Focus+1:]
	doesMore := slices.ContainsFunc(readers, func(step plan.Step) bool {
		callable := ch.evaluator.Unit.Callables[step.Call]
		return callable == nil || !callable.OnlyReads() || slices.ContainsFunc(step.Needs(), func(i int) bool { return i > e.Plan.Focus })
	})
	if at < 0 || doesMore {
		return false
	}
	c := ch.chosen[at]
	p := c.Entry.Plan
	for _, reader := range readers {
		isRead := slices.ContainsFunc(p.Steps[p.Focus+1:], func(step plan.Step) bool { return inputs.SameStep(step, reader) })
		if !isRead {
			p.Steps = append(slices.Clone(p.Steps), reader)
		}
	}
	merged := ch.evaluator.AsIs(p)
	if !merged.Usable() || len(merged.Checks) > limits.MergedChecks {
		return true
	}
	if merged = ch.evaluator.Stabilize(merged); merged != nil && ch.killsAll(merged, c.mutants) {
		c.Entry = merged
		c.mutants = append(c.mutants, ch.newKills(merged)...)
		ch.ledger.record(c)
	}
	return true
}
