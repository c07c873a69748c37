package choose

import (
	"cmp"
	"math"
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/engine/shrink"
)

// AddTypical adds the happy path, and then puts each of its arguments at each
// edge of its type.
func (ch *Chooser) AddTypical() {
	typical, own := ch.archive.Typical, ch.archive.Owns
	if typical == nil {
		return
	}
	ch.accept(typical, typical, Typical, own)
	edges, idle := ch.evaluator.All(ch.evaluator.Source.EdgePlans(typical.Plan)), 0
	for _, e := range edges {
		if e == nil || !e.Usable() || ch.taken(e) {
			continue
		}
		if e.Throws(plan.Library) && ch.archive.Guessed(e) {
			// It is the edge of a guess, and not of what the code takes.
			continue
		}
		if len(ch.newProbes(e, own)) == 0 && !ch.newFailure(e) {
			if idle >= limits.IdleEdges || ch.endsLikeAChosenCase(e) {
				continue
			}
			idle++
		}
		ch.accept(e, e, Edge, own)
	}
}

func (ch *Chooser) endsLikeAChosenCase(e *evaluate.Entry) bool {
	return ch.anyChosen(func(old *evaluate.Entry) bool {
		if e.Failure != "" && old.Failure == e.Failure {
			return true
		}
		return old.ResultKey() == e.ResultKey() && slices.Equal(old.Outcome.Hits, e.Outcome.Hits)
	})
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
			if w := worth(goals, e); e.Usable() && w > bestWorth {
				best, bestWorth = e, w
			}
			return goals == 0
		})
		if best == nil {
			return
		}
		c := ch.accept(ch.simplest(best, ch.newProbes(best, wanted), nil), best, Branch, wanted)
		if c == nil {
			best.Unstable = true
			setbacks++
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
		c := ch.accept(ch.simplest(best, nil, kills[best]), best, Killer, wanted)
		if c != nil && len(c.mutants)+len(c.probes) == 0 {
			// The kill rested on a value that proved unstable.
			ch.chosen = ch.chosen[:len(ch.chosen)-1]
		}
	}
}

// DropRedundant removes the cases whose goals the others meet as well.
func (ch *Chooser) DropRedundant() {
	for _, c := range slices.Clone(ch.chosen) {
		if c.Role != Branch && c.Role != Killer {
			// It is there for the reader, whatever its goals.
			continue
		}
		if len(ch.chosen) <= limits.LeastCases {
			return
		}
		others := slices.DeleteFunc(slices.Clone(ch.chosen), func(other *Case) bool { return other == c })
		shares, ok := ch.ledger.reassign(c, others)
		if !ok {
			continue
		}
		for i, other := range others {
			other.probes = append(other.probes, shares[i].probes...)
			other.mutants = append(other.mutants, shares[i].mutants...)
			other.failure = other.failure || shares[i].failure
		}
		ch.chosen = others
	}
}

// novelty is what an extra case must add to the others.
type novelty int

const (
	newCall novelty = iota
	newResult
	newPath
)

// HasEnough reports whether the minimum of cases is chosen.
func (ch *Chooser) HasEnough() bool { return len(ch.chosen) >= limits.LeastCases }

// AddExtras adds plain cases, with new paths or results if it can, up to the minimum.
func (ch *Chooser) AddExtras() {
	v, typical := ch.evaluator, ch.archive.Typical
	setbacks := 0
	for _, demand := range []novelty{newPath, newResult, newCall} {
		for _, e := range ch.archive.Candidates() {
			if ch.HasEnough() || setbacks >= limits.Setbacks {
				return
			}
			if !ch.makesAnExtra(e, demand) {
				continue
			}
			plainer := shrink.Entry(v, e, typical, func(c *evaluate.Entry) bool {
				sameResult := c.Usable() && c.ResultKey() == e.ResultKey()
				return demand >= newResult && sameResult && c.Cost < e.Cost && !ch.taken(c)
			})
			c := ch.accept(plainer, e, Extra, ch.archive.Owns)
			if c == nil {
				setbacks++
			}
		}
	}
}

func (ch *Chooser) makesAnExtra(e *evaluate.Entry, demand novelty) bool {
	if e.OffType || ch.taken(e) {
		return false
	}
	callsAMethod := slices.ContainsFunc(e.Plan.Steps[e.Plan.Focus+1:], func(s plan.Step) bool { return len(s.Args) > 0 })
	if callsAMethod && ch.archive.Target.Callable.Form == plan.Constructor {
		// That is the method's test, not a third way to construct.
		return false
	}
	if demand == newCall {
		return true
	}
	if e.Failure != "" || !e.Telling() {
		// It shows no result worth reading.
		return false
	}
	if ch.anyChosen(func(old *evaluate.Entry) bool { return old.ResultKey() == e.ResultKey() }) {
		return false
	}
	if demand == newResult {
		return true
	}
	usualCost := 0.0
	if ch.archive.Typical != nil {
		usualCost = ch.archive.Typical.Cost
	}
	if e.Cost > usualCost+limits.ExtraCostAbove {
		return false
	}
	return !ch.anyChosen(func(old *evaluate.Entry) bool {
		return slices.Equal(old.Outcome.Hits, e.Outcome.Hits) && slices.Equal(old.Outcome.Around, e.Outcome.Around)
	})
}
