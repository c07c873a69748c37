package explore

import (
	"math"
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// steer aims at the comparisons that an entry made: first by putting their
// operands into its inputs, then by solving for the distance between them.
func (x *Explorer) steer(e *evaluate.Entry) {
	compares := e.Outcome.Compares
	if compares == nil {
		traced := x.Trace([]plan.Plan{e.Plan})[0]
		if traced == nil {
			return
		}
		compares = traced.Outcome.Compares
	}
	compares = slices.DeleteFunc(slices.Clone(compares), func(c plan.Compare) bool { return x.sites[c.Site] == nil })
	e.Outcome.Compares = nil
	slices.SortStableFunc(compares, func(a, b plan.Compare) int { return x.sites.staleness(a) - x.sites.staleness(b) })

	slots := slices.DeleteFunc(x.Source.Slots(e.Plan), func(slot inputs.Slot) bool { return slot.Step > e.Plan.Focus })
	var plans, followed []plan.Plan
	var aims []plan.Compare
	for _, c := range compares {
		room := limits.Substitutions
		if x.sites.staleness(c) > limits.StaleAttempts {
			room = limits.StaleSubstitutions
		}
		if len(plans)+len(followed) >= room {
			break
		}
		found := first(x.Source.Substitutions(slots, c), limits.SubstitutionsPerSite)
		// A probe shows most turns of a comparison. Tracing shows the rest, as in a
		// loop that compares letter by letter, but costs several times as much.
		affordable := len(compares) <= limits.TracedCompares && len(followed) < limits.TracedPlans
		stepwise := c.Op != "match" && c.Op != "in"
		if affordable && stepwise && x.sites[c.Site].attempts < limits.TracedAttempts {
			followed = append(followed, found...)
		} else {
			plans = append(plans, found...)
		}
		aims = append(aims, c)
	}
	for _, c := range aims {
		x.sites[c.Site].attempts++
	}
	x.Trace(x.Fresh(followed))
	x.Try(append(plans, x.Source.Failures(slots)...))
	x.solve(slots, slices.DeleteFunc(aims, func(c plan.Compare) bool {
		_, numeric := distance(c)
		return !numeric || x.sites[c.Site].exhausted(c) || x.sites[c.Site].attempts > limits.StaleAttempts
	}))
}

// turn is a change to one input.
type turn struct {
	knob  inputs.Knob
	delta float64
}

// solve turns each knob a little and a lot, sees how the distance at each site
// moves, and tries the settings at which a straight line would reach zero.
func (x *Explorer) solve(slots []inputs.Slot, open []plan.Compare) {
	knobs := x.Source.Knobs(slots)
	if len(open) == 0 || len(knobs) == 0 {
		return
	}
	var turns []turn
	var plans, solutions []plan.Plan
	start := x.Source.Intn(len(knobs))
	for i := range min(len(knobs), limits.Knobs) {
		knob := knobs[(start+i)%len(knobs)]
		for _, delta := range knob.Steps() {
			if p, ok := knob.Turned(delta); ok {
				turns, plans = append(turns, turn{knob, delta}), append(plans, p)
			}
		}
	}
	turned := x.Trace(plans)
	for i, e := range turned {
		for _, c := range open {
			if e != nil && len(solutions) < limits.Solutions {
				solutions = append(solutions, turns[i].roots(c, e.Outcome.Compares)...)
			}
		}
	}
	x.Trace(x.Fresh(solutions))
}

// roots returns the plans that should bring a comparison's distance to zero, given
// the comparisons that were made after the turn.
func (t turn) roots(c plan.Compare, turned []plan.Compare) []plan.Plan {
	at := slices.IndexFunc(turned, func(other plan.Compare) bool { return other.Site == c.Site })
	if at < 0 {
		return nil
	}
	before, _ := distance(c)
	after, numeric := distance(turned[at])
	if !numeric || after == before {
		return nil
	}
	var plans []plan.Plan
	// A distance that moves with the number of digits is an exponent's, and no straight line.
	decades := t.knob.Decades(t.delta)
	logarithmic := decades >= 1 && math.Abs(math.Abs(after-before)-decades) < 1
	if logarithmic && math.Abs(before) >= limits.LeastDecades {
		if p, ok := t.knob.Scaled(-before * math.Copysign(1, after-before)); ok {
			plans = append(plans, p)
		}
	}
	root := t.delta * before / (before - after)
	for _, delta := range []float64{root, root + 1, root - 1, root * limits.Overshoot} {
		if p, ok := t.knob.Turned(delta); ok {
			plans = append(plans, p)
		}
	}
	return plans
}
