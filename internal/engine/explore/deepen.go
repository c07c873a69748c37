package explore

import (
	"math"
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// deepen aims at what only many calls reach, such as a counter's limit or a full cache.
// It makes a call once and then twice, sees how far that moves each comparison, and
// repeats the call until the distance is crossed. Steering comes first, and so finds
// any limit that an argument can lower.
func (x *Explorer) deepen() {
	before := x.progressAt
	for _, repetition := range x.repetitions() {
		if x.Archive.OpenGoals() < limits.WorthMore || x.Meter.OutOfTime() {
			break
		}
		traced := x.Trace([]plan.Plan{repetition.Times(1), repetition.Times(2)})
		if traced[0] == nil || traced[1] == nil {
			continue
		}
		var plans []plan.Plan
		for _, n := range x.turnsToTry(traced[0].Outcome.Compares, traced[1].Outcome.Compares) {
			plans = append(plans, repetition.Times(n-1), repetition.Times(n), repetition.Times(n+1))
		}
		x.Try(plans)
	}
	if x.progressAt != before && x.Archive.OpenGoals() >= limits.WorthMore {
		x.pursue(limits.SecondEffort)
	}
}

// repetitions starts from the entries that got as far as an open decision.
func (x *Explorer) repetitions() []inputs.Repetition {
	if x.Archive.OpenGoals() < limits.WorthMore {
		return nil
	}
	var bases []*evaluate.Entry
	var found []inputs.Repetition
	for _, e := range append(x.Archive.Frontier(), x.Archive.Deepest()) {
		if len(bases) < limits.RepeatedPlans && e.Outcome.Status == "" && !slices.Contains(bases, e) {
			found, bases = append(found, x.Source.Repetitions(e.Plan, len(bases) == 0)...), append(bases, e)
		}
	}
	return first(found, limits.Repetitions)
}

// turnsToTry returns the counts at which some distance should reach zero, given
// the comparisons of a plan with one turn and of the same with two.
func (x *Explorer) turnsToTry(once, twice []plan.Compare) (counts []int) {
	after := lastDistances(twice)
	recedes := false
	for site, from := range lastDistances(once) {
		to, seen := after[site]
		if !seen || to == from {
			continue
		}
		root := math.Ceil(1 + from/(from-to))
		if root > 1 && root < limits.Turns {
			counts = append(counts, int(root))
		}
		recedes = recedes || root < 1
	}
	// A remainder moves away from zero until it wraps round.
	if recedes && len(counts) == 0 {
		counts = x.Source.Limits()
	}
	slices.Sort(counts)
	return first(slices.Compact(counts), limits.GuessedTurns)
}

// lastDistances returns the distance at each site when it was last evaluated.
func lastDistances(compares []plan.Compare) map[int]float64 {
	distances := map[int]float64{}
	for _, c := range compares {
		if d, numeric := distance(c); numeric {
			distances[c.Site] = d
		}
	}
	return distances
}
