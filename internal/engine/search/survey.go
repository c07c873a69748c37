package search

import (
	"maps"
	"slices"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Survey explores some targets and chooses no cases, which is all that comparing them needs.
func (s *Search) Survey(targets []*plan.Target) []*Report {
	s.runner.Effort = limits.EffortFor(s.Budget, len(targets), s.Shared)
	reports := make([]*Report, len(targets))
	for i, t := range targets {
		r := &Report{Target: t, Obstacle: t.Skip}
		reports[i] = r
		if t.Skip != "" || s.Err() != nil {
			continue
		}
		if s.Progress != nil {
			s.Progress(t.Symbol, float64(i)/float64(len(targets)))
		}
		r.Protect(func() { s.survey(r) })
	}
	return reports
}

func (s *Search) survey(r *Report) {
	x := s.explorers.Explorer(r.Target)
	r.explorer = x
	s.explorers.Explore(x)
	x.Meter.Allow(limits.TestedShare)
	further := s.testsThatReachFurther(r)
	if len(further) > 0 {
		x.Follow(further)
	}
	if s.Log != nil {
		s.Log("surveyed %s: %d executions; exploring stopped as %s", r.Target.Symbol, x.Meter.Spent, x.Stop)
	}
}

// Reached lists the probes that were fired by a call of which a test could be made.
func (r *Report) Reached() []int {
	if r.explorer == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(r.explorer.Archive.Best))
}
