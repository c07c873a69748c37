package choose

import (
	"slices"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Observed is what the project's own tests were seen to do for one target. The zero value knows nothing.
type Observed struct {
	hit, killed, survived map[int]bool
	// calls counts the different ones that arrive at it.
	calls int
	// lines is the share of its own lines that they run.
	lines float64
	// missesEmptying says that they were seen to pass with its body emptied.
	missesEmptying bool
}

// Observe takes from an observation, which may be nil, what bears on a target.
func Observe(seen *plan.Observation, unit *plan.Unit, target *plan.Target) Observed {
	if seen == nil {
		return Observed{}
	}
	o := Observed{hit: setOf(seen.Hits), killed: setOf(seen.Killed), survived: setOf(seen.Survived)}
	o.lines = shareOfLines(unit, target.Scope, o.hit)
	o.missesEmptying = slices.Contains(seen.Unnoticed, unit.EmptiedIn(target.Scope))
	// Calls whose results nothing checks are no cases.
	var own []int
	for i, mutant := range unit.Mutants {
		if mutant.Scope == target.Scope {
			own = append(own, i+1)
		}
	}
	switch {
	case target.Callable == nil:
	case len(own) == 0:
		o.calls = seen.Distinct[target.Callable.ID]
	case slices.ContainsFunc(own, func(m int) bool { return o.killed[m] }):
		// Not every call is seen to arrive, but the kill was.
		o.calls = max(seen.Distinct[target.Callable.ID], 1)
	}
	return o
}

// IsTested reports whether tests reach the target, and check what it does.
func (o Observed) IsTested() bool { return o.calls > 0 }

// IsWellTested reports whether they run most of it, and check it for all that was seen. Slow tests are not tried on every mutant.
func (o Observed) IsWellTested() bool { return o.lines >= limits.WellTested && !o.missesEmptying }

func shareOfLines(unit *plan.Unit, scope int, hit map[int]bool) float64 {
	all, run := map[int]bool{}, map[int]bool{}
	for i, probe := range unit.Probes {
		for _, line := range probe.Lines {
			if probe.Scope == scope {
				all[line] = true
			}
			if probe.Scope == scope && hit[i] {
				run[line] = true
			}
		}
	}
	return float64(len(run)) / float64(max(len(all), 1))
}

func setOf(numbers []int) map[int]bool {
	set := map[int]bool{}
	for _, n := range numbers {
		set[n] = true
	}
	return set
}

// left returns a case with only the goals that those tests were not seen to meet.
func (o Observed) left(c *Case) *Case {
	if o.hit == nil {
		return c
	}
	rest := *c
	rest.probes = slices.DeleteFunc(slices.Clone(c.probes), func(probe int) bool { return o.hit[probe] })
	rest.mutants = slices.DeleteFunc(slices.Clone(c.mutants), func(m int) bool { return o.killed[m] })
	// Tests that take every step of its way get to its error too.
	rest.failure = c.failure && slices.ContainsFunc(c.Entry.Outcome.Hits, func(probe int) bool { return !o.hit[probe] })
	return &rest
}

// killsSurvivor reports whether a case kills a mutant that those tests were seen to miss, whatever reading them suggests.
func (o Observed) killsSurvivor(c *Case) bool {
	return slices.ContainsFunc(c.mutants, func(m int) bool { return o.survived[m] })
}
