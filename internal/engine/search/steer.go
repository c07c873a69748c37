package search

import (
	"math"
	"slices"
	"strings"
	"time"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
)

const (
	maxSubstitutions = 120
	maxKnobs         = 8
	maxSolutions     = 32
	// Following every candidate's comparisons pays only while there are few.
	maxTracedCompares = 48
)

// The ways in which a comparison can come out.
const (
	below = 1 << iota
	equal
	above
)

// site is what has been seen of one comparison.
type site struct {
	relations int
	// nearest is the least distance between unequal operands.
	nearest float64
	// attempts counts the times that the search has aimed at it.
	attempts int
}

func (s *site) settled(c plan.Compare) bool {
	if _, ordered := distance(c); ordered && c.Op != "==" && c.Op != "!=" {
		return s.relations == below|equal|above
	}
	return s.relations&equal != 0 && s.relations != equal
}

// distance returns left less right, for numbers and times.
func distance(c plan.Compare) (float64, bool) {
	a, aOK := magnitude(c.Left)
	b, bOK := magnitude(c.Right)
	return a - b, aOK && bOK && !math.IsNaN(a-b) && !math.IsInf(a-b, 0) && c.Op != "in"
}

func magnitude(v plan.Value) (float64, bool) {
	if v.Kind != plan.Time {
		return v.Numeric()
	}
	t, err := time.Parse(time.RFC3339, v.Text)
	return float64(t.Unix()), err == nil
}

func relation(c plan.Compare) int {
	if d, ok := distance(c); ok && d != 0 {
		return below + boolInt(d > 0)*(above-below)
	} else if ok {
		return equal
	}
	holds := c.Left.Text == c.Right.Text && inputs.Same(c.Left, c.Right)
	switch c.Op {
	case "in":
		holds = inputs.Member(c)
	case "prefix":
		holds = strings.HasPrefix(c.Left.Text, c.Right.Text)
	case "suffix":
		holds = strings.HasSuffix(c.Left.Text, c.Right.Text)
	}
	return below + boolInt(holds)*(equal-below)
}

// noteComparisons reports whether an entry made a comparison come out in a new
// way, or came much closer to that.
func (x *explorer) noteComparisons(e *entry) (novel bool) {
	for _, c := range e.outcome.Compares {
		s := x.sites[c.Site]
		if s == nil {
			s = &site{nearest: math.Inf(1), relations: relation(c)}
			x.sites[c.Site] = s
		}
		if r := relation(c); s.relations&r == 0 {
			s.relations, novel = s.relations|r, true
		}
		if d, ok := distance(c); ok && !s.settled(c) && math.Abs(d) < 0.7*s.nearest {
			novel = novel || !math.IsInf(s.nearest, 1) && s.attempts < 12
			s.nearest = math.Abs(d)
		}
	}
	return novel
}

// steer aims at the comparisons that an entry made: first by putting their
// operands into its inputs, then by solving for the distance between them.
func (x *explorer) steer(e *entry) {
	compares := e.outcome.Compares
	if compares == nil {
		traced := x.evaluate([]plan.Plan{e.plan}, true)[0]
		if traced == nil {
			return
		}
		compares = traced.outcome.Compares
	}
	compares = slices.DeleteFunc(slices.Clone(compares), func(c plan.Compare) bool { return x.sites[c.Site] == nil })
	e.outcome.Compares = nil
	urgency := func(c plan.Compare) int { return x.sites[c.Site].attempts + 6*boolInt(x.sites[c.Site].settled(c)) }
	slices.SortStableFunc(compares, func(a, b plan.Compare) int { return urgency(a) - urgency(b) })

	slots := slices.DeleteFunc(x.source.Slots(e.plan), func(slot inputs.Slot) bool { return slot.Step > e.plan.Focus })
	var plans, followed []plan.Plan
	var aims []plan.Compare
	for _, c := range compares {
		if count := len(plans) + len(followed); count >= maxSubstitutions || urgency(c) > 10 && count >= maxSubstitutions/6 {
			break
		}
		found := x.source.Substitutions(slots, c)
		found = found[:min(len(found), maxSubstitutions/4)]
		// A probe shows most turns of a comparison. Tracing shows the rest, as in a
		// loop that compares letter by letter, but costs several times as much.
		if s := x.sites[c.Site]; len(compares) <= maxTracedCompares && c.Op != "match" && c.Op != "in" && s.attempts < 8 && len(followed) < 32 {
			followed = append(followed, found...)
		} else {
			plans = append(plans, found...)
		}
		aims = append(aims, c)
	}
	for _, c := range aims {
		x.sites[c.Site].attempts++
	}
	x.try(followed, true)
	x.try(append(plans, x.source.Failures(slots)...), false)
	x.solve(slots, slices.DeleteFunc(aims, func(c plan.Compare) bool {
		_, numeric := distance(c)
		return !numeric || x.sites[c.Site].settled(c) || x.sites[c.Site].attempts > 10
	}))
}

// solve turns each knob a little and a lot, sees how the distance at each site
// moves, and tries the settings at which a straight line would reach zero.
func (x *explorer) solve(slots []inputs.Slot, open []plan.Compare) {
	knobs := x.source.Knobs(slots)
	if len(open) == 0 || len(knobs) == 0 {
		return
	}
	type turn struct {
		knob  inputs.Knob
		delta float64
	}
	var turns []turn
	var plans []plan.Plan
	first := x.source.Intn(len(knobs))
	for i := range min(len(knobs), maxKnobs) {
		knob := knobs[(first+i)%len(knobs)]
		for _, delta := range knob.Steps() {
			if p, ok := knob.Turned(delta); ok {
				turns, plans = append(turns, turn{knob, delta}), append(plans, p)
			}
		}
	}
	var solutions []plan.Plan
	for i, e := range x.evaluate(plans, true) {
		for _, c := range open {
			if e == nil || len(solutions) >= maxSolutions {
				break
			}
			before, _ := distance(c)
			at := slices.IndexFunc(e.outcome.Compares, func(other plan.Compare) bool { return other.Site == c.Site })
			if at < 0 {
				continue
			}
			after, ok := distance(e.outcome.Compares[at])
			if !ok || after == before {
				continue
			}
			// A distance that moves with the number of digits is an exponent's, and no straight line.
			if decades := turns[i].knob.Decades(turns[i].delta); decades >= 1 && math.Abs(math.Abs(after-before)-decades) < 1 && math.Abs(before) >= 4 {
				if p, ok := turns[i].knob.Scaled(-before * math.Copysign(1, after-before)); ok {
					solutions = append(solutions, p)
				}
			}
			root := turns[i].delta * before / (before - after)
			for _, delta := range []float64{root, root + 1, root - 1, root * 1.1} {
				if p, ok := turns[i].knob.Turned(delta); ok {
					solutions = append(solutions, p)
				}
			}
		}
	}
	x.try(solutions, true)
}
