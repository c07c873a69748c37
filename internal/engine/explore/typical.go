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
	candidates := x.successes()
	if len(candidates) == 0 {
		return
	}
	slices.SortStableFunc(candidates, func(a, b *evaluate.Entry) int { return x.depth(b) - x.depth(a) })
	for _, e := range first(candidates, limits.GraftedPaths) {
		x.Try(x.Source.Grafted(e.Plan))
	}
	if deepest := candidates[0]; dullness(deepest) > 0 {
		// Nothing has steered the search towards a text from which more comes.
		x.Try(first(x.Source.SweepTexts(deepest.Plan), limits.SweepPlans))
	}
	candidates = x.successes()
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
		if e.Borrowed {
			// A real input is worth its length.
			cost -= limits.DullCost
		}
		if e.Plan.Has(plan.Throw) {
			// A collaborator fails, and the function makes up for it.
			cost += limits.DullCost
		}
		return cost + limits.DullCost*float64(dullness(e)+x.Source.Misfits(e.Plan))
	}
	scores := map[*evaluate.Entry]float64{}
	for _, e := range candidates {
		scores[e] = score(e)
	}
	slices.SortStableFunc(candidates, func(a, b *evaluate.Entry) int { return cmp.Compare(scores[a], scores[b]) })
	working := slices.IndexFunc(first(candidates, limits.TriedForWork), x.showsWork)
	best := candidates[max(working, 0)]
	// The archive judges what the shrinker runs by the best so far.
	kept.Typical = best
	kept.Typical = shrink.Entry(x.Evaluator, best, best, func(e *evaluate.Entry) bool {
		isAlike := e.Succeeds() && e.Refuses() == best.Refuses()
		return !best.Documented && isAlike && score(e) < scores[best] && (working < 0 || x.showsWork(e))
	})
	kept.Typical = x.withKnownKeys(x.filled(x.withoutVariables(x.withoutClock(kept.Typical))))
	kept.Typical = x.withoutUnreadFiles(x.withoutUnusedFolder(x.withRealFiles(kept.Typical)))
	x.Source.LearnSuccess(kept.Typical.Plan, kept.Typical.Focus().Value, true)
}

// successes returns the entries that could be the happy path. A report of an error is one only if the function returns nothing else.
func (x *Explorer) successes() []*evaluate.Entry {
	all := slices.DeleteFunc(x.Archive.Candidates(), func(e *evaluate.Entry) bool { return e.Failure != "" || e.OffType })
	if accepted := slices.DeleteFunc(slices.Clone(all), (*evaluate.Entry).Refuses); len(accepted) > 0 {
		return accepted
	}
	return all
}

// showsWork reports whether an entry's test would fail with the function's body emptied, and not just for another kind of nothing.
func (x *Explorer) showsWork(e *evaluate.Entry) bool {
	emptied := x.Unit.EmptiedIn(x.Archive.Target.Scope)
	if emptied == 0 {
		return true
	}
	checks := slices.DeleteFunc(slices.Clone(e.Checks), func(c plan.Check) bool {
		return c.Kind == plan.Returns && c.Step == e.Plan.Focus && c.Want.Kind == plan.Null && len(e.Checks) > 1
	})
	return !oracle.Pass(checks, x.Runner.All([]plan.Run{{Plan: e.Plan, Mutant: emptied}})[0])
}

// depth counts the probes that an entry fires. A line of the target's own counts again, as that is its job,
// and so does a collaborator that it sets to work.
func (x *Explorer) depth(e *evaluate.Entry) (depth int) {
	// Another method may have made the calls.
	isAlone := true
	for i, step := range e.Plan.Steps {
		isAlone = isAlone && (i == e.Plan.Focus || step.Receiver == nil || x.Unit.Callables[step.Call].OnlyReads())
	}
	for _, check := range e.Checks {
		if isAlone && len(check.Calls) > 0 && len(check.Calls[0].Arguments().Parts()) > 0 && !oracle.IsComplaint(check.Name) {
			depth += limits.CallDepth
		}
	}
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

// dullness counts the signs that a call did nothing much: an argument at an
// edge, a later call that fails or an error in the log, a result that is blank or the argument itself, and neither result nor effect.
func dullness(e *evaluate.Entry) int {
	args, dull := e.Plan.Steps[e.Plan.Focus].Args, 0
	for _, arg := range args {
		if inputs.Edge(arg) != "" || inputs.Hollow("", arg) {
			dull++
		}
	}
	failsLater := slices.ContainsFunc(e.Checks, func(c plan.Check) bool {
		_, fails := plan.ReturnedError(c.Want)
		return fails && c.Step > e.Plan.Focus
	})
	if failsLater || slices.ContainsFunc(e.Outcome.Calls, func(call plan.Call) bool { return oracle.IsComplaint(call.Label) }) {
		dull++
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
	echoes := slices.ContainsFunc(args, func(arg plan.Value) bool { return inputs.Same(arg, v) })
	isSpace := v.Kind == plan.String && strings.TrimSpace(v.Text) == ""
	if inputs.Edge(v) != "" || isSpace || v.Kind != plan.Object && inputs.Blank(v) || echoes {
		dull++
	}
	return dull
}
