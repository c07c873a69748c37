package search

import (
	"slices"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
)

const (
	shrinkBudget = 260
	shrinkBatch  = 12
)

// shrink returns the plainest neighbour of e, by repeated edits, that keep accepts.
func (x *explorer) shrink(e *entry, keep func(*entry) bool) *entry {
	model := e.plan
	if x.typical != nil {
		model = x.typical.plan
	}
	limit, tried := x.spent+shrinkBudget, map[uint64]bool{}
	for improved := true; improved; {
		improved = false
		for batch := range slices.Chunk(x.cheaper(e.plan, model, tried), shrinkBatch) {
			if x.spent > limit || x.outOfTime() {
				return e
			}
			for i, candidate := range x.evaluate(batch, false) {
				if candidate != nil && !improved && keep(candidate) {
					e, improved = candidate, true
				}
				// What came after the winner may still apply to it.
				tried[inputs.Key(batch[i])] = true
			}
			if improved {
				break
			}
		}
	}
	return e
}

// cheaper returns the untried simplifications of p that cost less, cheapest first.
func (x *explorer) cheaper(p, model plan.Plan, tried map[uint64]bool) []plan.Plan {
	type priced struct {
		plan plan.Plan
		cost float64
	}
	var found []priced
	ceiling, listed := x.source.Cost(p)-1e-9, map[uint64]bool{}
	for _, q := range x.source.Simpler(p, model) {
		key := inputs.Key(q)
		if tried[key] || listed[key] {
			continue
		}
		listed[key] = true
		if cost := x.source.Cost(q); cost < ceiling {
			found = append(found, priced{q, cost})
		}
	}
	slices.SortStableFunc(found, func(a, b priced) int { return boolInt(a.cost > b.cost) - boolInt(a.cost < b.cost) })
	plans := make([]plan.Plan, len(found))
	for i, f := range found {
		plans[i] = f.plan
	}
	return plans
}

// simplest shrinks a usable entry for as long as it fires the probes, kills the
// mutants and ends in the same way.
func (x *explorer) simplest(e *entry, probes, mutants []int) *entry {
	if e.documented && e.cost < 12 {
		return e
	}
	best := e
	return x.shrink(e, func(c *entry) bool {
		ok := c.usable() && c.failure == e.failure && c.cost < best.cost && (c.telling() || !e.telling()) &&
			!slices.ContainsFunc(probes, func(p int) bool { return !c.hits(p) }) && x.killsAll(c, mutants)
		if ok {
			best = c
		}
		return ok
	})
}
