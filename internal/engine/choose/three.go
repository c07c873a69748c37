package choose

import (
	"cmp"
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// neighbour is the happy path with one ordinary value changed.
type neighbour struct {
	*evaluate.Entry
	slot inputs.Slot
}

// AddExtras brings a function whose result depends on its input up to the least number of cases.
// A constant, a getter or a delegate has no more to show than its one.
func (ch *Chooser) AddExtras() {
	if len(ch.chosen) == 0 || len(ch.chosen) >= limits.LeastCases || ch.chosen[0].Fails() {
		return
	}
	base := ch.chosen[0].Entry
	neighbours := ch.neighbours(base)
	// weighs holds the paths of the inputs that the function is seen to work with.
	weighs := map[string]bool{}
	for _, n := range neighbours {
		weighs[n.slot.Path] = weighs[n.slot.Path] || computes(n.Entry, base)
	}
	for _, c := range ch.chosen[1:] {
		for _, d := range ch.evaluator.Source.Departures(c.Entry.Plan, base.Plan) {
			weighs[d.Path] = weighs[d.Path] || c.Fails() || computes(c.Entry, base)
		}
	}
	neighbours = slices.DeleteFunc(neighbours, func(n neighbour) bool {
		// Among fakes, a third call with the old result would be a page of set-up for nothing.
		return !weighs[n.slot.Path] || !computes(n.Entry, base) && isHeavy(base.Plan)
	})
	varied := map[string]bool{}
	for len(ch.chosen) < limits.LeastCases && len(neighbours) > 0 {
		best := slices.MaxFunc(neighbours, func(a, b neighbour) int {
			return cmp.Or(ch.novelty(a, varied)-ch.novelty(b, varied), cmp.Compare(b.Cost, a.Cost))
		})
		neighbours = slices.DeleteFunc(neighbours, func(n neighbour) bool { return n.Entry == best.Entry })
		if !ch.taken(best.Entry) && ch.accept(best.Entry, best.Entry, Extra, ch.archive.Owns) != nil {
			varied[best.slot.Path] = true
		}
	}
}

func (ch *Chooser) neighbours(base *evaluate.Entry) (found []neighbour) {
	v := ch.evaluator
	var plans []plan.Plan
	var slots []inputs.Slot
	for _, p := range v.Source.Sweep(base.Plan) {
		if len(plans) >= limits.ExtraPlans {
			break
		}
		departures := v.Source.Departures(p, base.Plan)
		if len(departures) != 1 {
			continue
		}
		slot := departures[0].Slot
		// A blank deep inside the input shows nothing that the code has no branch for.
		isArgument := slot.Step == p.Focus && slot.Depth == 0
		isBlank := inputs.Edge(slot.Value) != "" || slot.Value.Kind == plan.Omit
		if v.Source.Ordinary(slot) && (isArgument || !isBlank) {
			plans, slots = append(plans, p), append(slots, slot)
		}
	}
	for i, e := range v.All(plans) {
		if e != nil && e.Succeeds() && !e.PinsRubbish() && !e.Plan.Has(plan.Throw) && e.Cost <= base.Cost+limits.ExtraCostAbove {
			found = append(found, neighbour{e, slots[i]})
		}
	}
	return found
}

// computes reports whether an entry's result has a part that is neither in the base's nor copied from its own input.
func computes(e, base *evaluate.Entry) bool {
	known := map[string]bool{}
	note := func(v plan.Value) { known[v.Text] = true }
	e.Plan.Walk(note)
	for _, check := range base.Checks {
		oracle.Expected(check).Walk(note)
	}
	if !slices.Equal(e.Outcome.Hits, base.Outcome.Hits) && e.ResultKey() != base.ResultKey() {
		return true
	}
	return slices.ContainsFunc(e.Checks, func(check plan.Check) bool {
		// A reader's own work is not the function's.
		isRead := check.Step > e.Plan.Focus && oracle.Shows(check, given(e.Plan))
		return !isRead && oracle.Expected(check).Any(func(v plan.Value) bool { return v.Text != "" && !known[v.Text] })
	})
}

// novelty ranks what a neighbour would add to the chosen cases.
func (ch *Chooser) novelty(n neighbour, varied map[string]bool) int {
	isNew := []bool{
		!ch.anyChosen(func(old *evaluate.Entry) bool { return old.ResultKey() == n.ResultKey() }),
		!ch.anyChosen(func(old *evaluate.Entry) bool { return slices.Equal(old.Outcome.Hits, n.Outcome.Hits) }),
		n.slot.Step == n.Plan.Focus,
		!varied[n.slot.Path],
		inputs.Edge(n.slot.Value) != "" && !slices.ContainsFunc(ch.chosen, hasEdge),
	}
	rank := 0
	for _, is := range isNew {
		rank *= 2
		if is {
			rank++
		}
	}
	return rank
}

func hasEdge(c *Case) bool {
	p := c.Entry.Plan
	return slices.ContainsFunc(p.Steps[p.Focus].Args, func(v plan.Value) bool { return inputs.Edge(v) != "" })
}
