// Package shrink makes a plan plainer, towards realistic values and not minimal ones.
package shrink

import (
	"cmp"
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Entry returns the plainest neighbour of e, by repeated edits, that keep accepts.
// The values of the typical entry, if there is one, count as plain.
func Entry(v *evaluate.Evaluator, e, typical *evaluate.Entry, keep func(*evaluate.Entry) bool) *evaluate.Entry {
	model := cmp.Or(typical, e).Plan
	e = descend(v, e, keep, limits.ShrinkExecutions, func(p plan.Plan) []plan.Plan { return v.Source.Simpler(p, model) })
	// On a large plan the bold edits use up the executions, and leave odd values that matter to nothing.
	return descend(v, e, keep, limits.PolishExecutions, v.Source.Polished)
}

// descend takes cheaper edits for as long as keep accepts one.
func descend(v *evaluate.Evaluator, e *evaluate.Entry, keep func(*evaluate.Entry) bool, executions int, edits func(plan.Plan) []plan.Plan) *evaluate.Entry {
	limit, tried := v.Meter.Spent+executions, map[uint64]bool{}
	for improved := true; improved; {
		improved = false
		candidates := cheaper(v.Source, e.Plan, edits(e.Plan), tried)
		for batch := range slices.Chunk(candidates, limits.ShrinkBatch) {
			if v.Meter.Spent > limit || v.Meter.OutOfTime() {
				return e
			}
			entries := v.All(batch)
			for i, candidate := range entries {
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

// cheaper returns those untried edits of p that cost less, cheapest first.
func cheaper(source *inputs.Source, p plan.Plan, edits []plan.Plan, tried map[uint64]bool) []plan.Plan {
	type priced struct {
		plan plan.Plan
		cost float64
	}
	const rounding = 1e-9
	var found []priced
	ceiling, listed := source.Cost(p)-rounding, map[uint64]bool{}
	for _, q := range edits {
		key := inputs.Key(q)
		if tried[key] || listed[key] {
			continue
		}
		listed[key] = true
		if cost := source.Cost(q); cost < ceiling {
			found = append(found, priced{q, cost})
		}
	}
	slices.SortStableFunc(found, func(a, b priced) int { return cmp.Compare(a.cost, b.cost) })
	plans := make([]plan.Plan, len(found))
	for i, f := range found {
		plans[i] = f.plan
	}
	return plans
}
