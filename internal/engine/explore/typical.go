package explore

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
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
		deepest = max(deepest, x.depth(e))
	}
	score := func(e *evaluate.Entry) float64 {
		depth := min(float64(x.depth(e))/float64(deepest), limits.EnoughDepth)
		// Real work often takes a long set-up, and is worth it.
		cost := min(e.Cost, limits.PlainCost) + limits.SetUpDiscount*max(e.Cost-limits.PlainCost, 0) - limits.DepthReward*depth
		if e.Documented {
			cost -= limits.DocReward
		}
		if e.Plan.Has(plan.Throw) {
			// A collaborator fails, and the function makes up for it.
			cost += limits.DullCost
		}
		return cost + limits.DullCost*float64(dullness(e))
	}
	best := slices.MinFunc(candidates, func(a, b *evaluate.Entry) int { return cmp.Compare(score(a), score(b)) })
	// The archive judges what the shrinker runs by the best so far.
	kept.Typical = best
	kept.Typical = shrink.Entry(x.Evaluator, best, best, func(e *evaluate.Entry) bool {
		return !best.Documented && e.Succeeds() && score(e) < score(best)
	})
	kept.Typical = x.filled(x.withoutClock(kept.Typical))
	x.Source.LearnSuccess(kept.Typical.Plan, kept.Typical.Focus().Value, true)
}

// depth counts the probes that an entry fires. A line of the target's own counts again, as that is its job.
func (x *Explorer) depth(e *evaluate.Entry) (depth int) {
	for _, i := range e.Outcome.Hits {
		switch probe := x.Unit.Probes[i]; {
		case probe.Scope == x.Archive.Target.Scope:
			depth += 1 + limits.OwnLineDepth*len(probe.Lines)
		case x.Unit.Local(probe.Scope) || !x.Unit.Local(x.Archive.Target.Scope):
			depth++
		}
	}
	return depth
}

// withoutClock passes the date that an object would take from the clock, where that spares the test a mock.
func (x *Explorer) withoutClock(e *evaluate.Entry) *evaluate.Entry {
	if e.Documented {
		return e
	}
	for _, c := range x.All(first(x.Source.WithTimes(e.Plan), limits.Batch)) {
		if c != nil && c.Succeeds() && len(c.Plan.Mocks) < len(e.Plan.Mocks) {
			return c
		}
	}
	return e
}

// filled gives values to those parts of the happy path's data that then show in its result, since a blank
// that is copied cannot be told from one that is lost.
func (x *Explorer) filled(e *evaluate.Entry) *evaluate.Entry {
	if e.Documented {
		return e
	}
	for range limits.Fillings {
		fillings := first(x.Source.Fillings(e.Plan), limits.Batch)
		plans := make([]plan.Plan, len(fillings))
		for i, filling := range fillings {
			plans[i] = filling.Plan
		}
		var fuller *evaluate.Entry
		for i, c := range x.All(plans) {
			isBetter := c != nil && c.Succeeds() && !c.PinsRubbish() && c.ResultKey() != e.ResultKey()
			if isBetter && c.Shows(fillings[i].Value, fillings[i].IsArgument) && len(c.Plan.Mocks) <= len(e.Plan.Mocks) {
				fuller = c
				break
			}
		}
		if fuller == nil {
			break
		}
		e = fuller
	}
	return e
}

// dullness counts the signs that a call did nothing much: an argument at an
// edge, a result that is blank or the argument itself, and neither result nor effect.
func dullness(e *evaluate.Entry) int {
	args, dull := e.Plan.Steps[e.Plan.Focus].Args, 0
	for _, arg := range args {
		if inputs.Edge(arg) != "" || inputs.Hollow("", arg) {
			dull++
		}
	}
	result := e.Focus().Value
	if result == nil || oracle.Nothing(*result) {
		hasEffect := slices.ContainsFunc(e.Checks, func(c plan.Check) bool { return c.Kind != plan.Returns && oracle.Telling(c) })
		if !hasEffect {
			dull++
		}
	}
	if result == nil {
		return dull
	}
	v := *result
	if v.Kind == plan.Tuple && len(v.Items) > 0 {
		v = v.Items[0]
	}
	if v.Kind == plan.Object && strings.HasSuffix(v.Name, "Error") {
		// It is a refusal that is no error by its type, and so counts for more than a blank result does.
		dull += 2
	}
	echoes := slices.ContainsFunc(args, func(arg plan.Value) bool { return inputs.Same(arg, v) })
	if inputs.Edge(v) != "" || v.Kind != plan.Object && inputs.Blank(v) || echoes {
		dull++
	}
	return dull
}
