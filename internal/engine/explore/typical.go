package explore

import (
	"cmp"
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/engine/shrink"
)

// pickTypical picks the happy path: a plain call that does real work. Other
// targets then make that call when they need its result.
func (x *Explorer) pickTypical() {
	kept := x.Archive
	candidates := slices.DeleteFunc(kept.Candidates(), func(e *evaluate.Entry) bool { return e.Failure != "" || e.OffType })
	if len(candidates) == 0 {
		return
	}
	deepest := 1
	for _, e := range candidates {
		deepest = max(deepest, len(e.Outcome.Hits))
	}
	score := func(e *evaluate.Entry) float64 {
		depth := min(float64(len(e.Outcome.Hits))/float64(deepest), limits.EnoughDepth)
		cost := e.Cost - limits.DepthReward*depth
		if e.Documented {
			cost -= limits.DocReward
		}
		return cost + limits.DullCost*float64(dullness(e))
	}
	best := slices.MinFunc(candidates, func(a, b *evaluate.Entry) int { return cmp.Compare(score(a), score(b)) })
	// The archive judges what the shrinker runs by the best so far.
	kept.Typical = best
	kept.Typical = shrink.Entry(x.Evaluator, best, best, func(e *evaluate.Entry) bool {
		return !best.Documented && e.Succeeds() && score(e) < score(best)
	})
	x.Source.LearnSuccess(kept.Typical.Plan, kept.Typical.Focus().Value, true)
}

// VaryTypical tries the happy path with one change at a time, which makes its most readable neighbours.
func (x *Explorer) VaryTypical() {
	if x.Archive.Typical != nil {
		plans := x.Source.Sweep(x.Archive.Typical.Plan)
		x.Try(plans[:min(len(plans), limits.ExtraPlans)])
	}
}

// dullness counts the signs that a call did nothing much: an argument at an
// edge, and a result that is empty, false or the argument itself.
func dullness(e *evaluate.Entry) int {
	args, dull := e.Plan.Steps[e.Plan.Focus].Args, 0
	for _, arg := range args {
		if inputs.Edge(arg) != "" || inputs.Bare(arg) {
			dull++
		}
	}
	result := e.Focus().Value
	if result == nil {
		return dull
	}
	v := *result
	if v.Kind == plan.Tuple && len(v.Items) > 0 {
		v = v.Items[0]
	}
	echoes := slices.ContainsFunc(args, func(arg plan.Value) bool { return inputs.Same(arg, v) })
	if inputs.Edge(v) != "" || v.Text == "false" || echoes {
		dull++
	}
	return dull
}
