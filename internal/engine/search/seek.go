package search

import (
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/explore"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// find returns pairs that disagree, from the first source of plans that has any.
func (c *Comparison) find() []pair {
	clues := c.now.Source.Clues(slices.Concat(changedConstants(c.now.Unit, c.old.Unit), c.edit.Values))
	kept := func() []pair { return c.disagreements(c.keptPlans()) }
	fromEdit := func() []pair { return c.planted(clues) }
	troublesome := func() []pair { return c.planted(inputs.Troublesome()) }
	briefly := func() []pair { return c.varied(clues, 1) }
	atLength := func() []pair { return c.varied(clues, c.leads.patience(c.ownsEdit())-1) }
	// A sensible input makes the better test, unless the edit is about what goes wrong.
	sources := []func() []pair{kept, fromEdit, c.untidy, briefly, troublesome, atLength}
	if c.edit.Errors {
		sources = []func() []pair{kept, fromEdit, troublesome, c.untidy, briefly, atLength}
	}
	for _, source := range sources {
		found := source()
		if len(found) > 0 || c.now.Meter.OutOfTime() {
			return found
		}
	}
	return nil
}

// planted tries some values in each slot of the leading plans.
func (c *Comparison) planted(values []plan.Value) []pair {
	for _, base := range c.leads.bases() {
		plans := c.now.Source.Planted(base.Plan, values)
		found := c.disagreements(plans[:min(len(plans), limits.CluePlans)])
		if len(found) > 0 || c.now.Meter.OutOfTime() {
			return found
		}
	}
	return nil
}

func (c *Comparison) untidy() (found []pair) {
	for i := 0; len(found) == 0 && i < min(len(c.leads.diverged), limits.Batch); i++ {
		found = c.disagreements(c.now.Source.Untidy(c.leads.diverged[i].Plan))
	}
	return found
}

// varied tries random neighbours of the leading plans, for a multiple of the usual rounds.
func (c *Comparison) varied(clues []plan.Value, multiple int) (found []pair) {
	source, rounds := c.now.Source, multiple*c.now.Runner.Effort.Deepen(limits.DifferenceRounds)
	for round := 0; round < rounds && len(found) == 0 && !c.now.Meter.OutOfTime(); round++ {
		near := c.leads.parents(round)
		if len(near) == 0 {
			near = c.now.Archive.Parents
		}
		plans := c.now.Variations(near, limits.Batch)
		if len(clues) > 0 && round%limits.PlantEvery == limits.PlantEvery-1 {
			for i, p := range plans {
				planted := append(source.Planted(p, []plan.Value{clues[source.Intn(len(clues))]}), p)
				plans[i] = planted[source.Intn(len(planted))]
			}
		}
		found = c.disagreements(plans)
	}
	return found
}

// keptPlans returns what either version's search found, since a removed branch
// shows only in the old one's.
func (c *Comparison) keptPlans() []plan.Plan {
	kept := func(x *explore.Explorer) []*evaluate.Entry {
		return slices.Concat(x.Archive.Candidates(), x.Archive.Troubles, x.Archive.Parents)
	}
	var plans []plan.Plan
	for _, e := range kept(c.now) {
		plans = append(plans, e.Plan)
	}
	for _, e := range kept(c.old) {
		p, ok := translated(e.Plan, c.old.Unit, c.now.Unit)
		if ok {
			p, ok = c.now.Source.Adopt(p)
		}
		if ok {
			plans = append(plans, p)
		}
	}
	return plans
}
