package search

import (
	"slices"

	"assay/internal/engine/choose"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// phase is work that is done for every target before the next begins.
type phase struct {
	name string
	// end is the fraction of the whole that is done after it.
	end  float64
	work func(*Report)
}

// Run searches for the cases of some of the unit's targets.
func (s *Search) Run(targets []*plan.Target) []*Report {
	s.runner.Effort = limits.EffortFor(s.Budget, len(targets), s.Shared)
	// Only the search hurries its mutants. What is trimmed and measured afterwards must be exact.
	s.tester.Overdue = s.runner.Overdue
	defer func() { s.tester.Overdue = nil }()

	reports := make([]*Report, len(targets))
	for i, t := range targets {
		r := &Report{Target: t, Obstacle: t.Skip}
		reports[i] = r
		if t.Skip == "" {
			r.Protect(func() {
				r.explorer = s.explorers.Explorer(t)
				s.learnPrecedents(r)
				r.chooser = choose.New(s.ledger, r.explorer.Evaluator, r.explorer.Archive)
			})
		}
	}
	phases := []phase{
		{"explored", 0.5, func(r *Report) { s.explorers.Explore(r.explorer) }},
		{"revisited", 0.6, func(r *Report) { s.explorers.Revisit(r.explorer) }},
		{"chose for", 1, s.chooseOwn},
		{"swept", 1, func(r *Report) { s.chooseLeftovers(r, targets) }},
		{"finished", 1, s.finish},
	}
	start := 0.0
	for _, p := range phases {
		for i, r := range reports {
			if s.Err() != nil || r.explorer == nil {
				continue
			}
			if s.Progress != nil && p.end > start {
				s.Progress(r.Target.Symbol, start+(p.end-start)*float64(i)/float64(len(reports)))
			}
			s.runPhase(p, r)
		}
		start = p.end
	}
	return reports
}

func (s *Search) runPhase(p phase, r *Report) {
	x, chooser := r.explorer, r.chooser // A fault takes them from the report.
	before := x.Meter.Spent
	r.Protect(func() { p.work(r) })
	spent := x.Meter.Spent - before
	if s.Log != nil && spent > 0 {
		s.Log("%s %s: %d executions, %d cases; exploring stopped as %s", p.name, r.Target.Symbol, spent, chooser.Count(), x.Stop)
	}
}

// chooseOwn picks the cases for the target's own goals.
func (s *Search) chooseOwn(r *Report) {
	x, chooser := r.explorer, r.chooser
	if len(x.Archive.Parents) == 0 {
		return
	}
	meter, own := x.Meter, x.Archive.Owns
	if x.Tours != nil {
		for _, tour := range x.Tours {
			meter.Allow(limits.DoorChooseShare)
			chooser.AddTour(tour)
		}
		return
	}
	meter.Allow(limits.CoverShare)
	chooser.AddTypical()
	if s.isForlorn(r) {
		return
	}
	chooser.Cover(own)
	meter.Allow(limits.HuntShare)
	killers := s.explorers.Hunt(x, s.tester, chooser.Live(own), limits.HuntRounds)
	meter.Allow(limits.CoverAgainShare)
	chooser.Cover(own)
	meter.Allow(limits.KillersShare)
	chooser.AddKillers(killers, own)
	if s.ledger.IsNarrow {
		meter.Allow(limits.HuntShare)
		chooser.AddKillers(s.explorers.HuntNear(x, s.tester, chooser.Live(own)), own)
	}
	chooser.DropRedundant()
}

// isForlorn reports whether Flaw would turn down any cases of a target, so that none are worth choosing.
func (s *Search) isForlorn(r *Report) bool { return r.chooser.MissesJob && !s.IsTested(r) }

// chooseLeftovers picks cases for whatever no target has met yet. Some code is
// within reach only of another target, or of a call in a test.
func (s *Search) chooseLeftovers(r *Report, targets []*plan.Target) {
	x, chooser := r.explorer, r.chooser
	if x.Tours != nil || s.isForlorn(r) {
		return
	}
	meter, own := x.Meter, x.Archive.Owns
	meter.Allow(limits.TestedShare)
	// Calls in tests come last, and count only if they reach further. Otherwise
	// the tests of one run would change the choices of the next.
	further := s.testsThatReachFurther(r)
	if len(further) > 0 {
		x.Follow(further)
		meter.Allow(limits.LeftoversShare)
	}
	if len(x.Archive.Parents) == 0 {
		return
	}
	others := func(scope int) bool {
		isTarget := slices.ContainsFunc(targets, func(t *plan.Target) bool { return t.Scope == scope })
		return isTarget && s.unit.Local(scope) && !own(scope)
	}
	wanted := func(scope int) bool { return own(scope) || others(scope) }
	chooser.Cover(wanted)
	// Their own targets have tried new plans on these mutants, so no rounds follow.
	killers := s.explorers.Hunt(x, s.tester, chooser.Live(others), 0)
	chooser.AddKillers(killers, wanted)
	meter.Allow(limits.ExtrasShare)
	chooser.AddExtras()
}

func (s *Search) finish(r *Report) {
	// A mutant that is not run would keep every assertion in its test, and make each look idle.
	s.tester.Overdue = nil
	if r.explorer.Tours != nil {
		s.finishAtDoors(r)
		return
	}
	r.explorer.Meter.Allow(limits.FinishShare)
	r.Cases = r.chooser.Finish()
	r.explorer.Meter.Allow(limits.FindingsShare)
	r.Findings = s.findings(r.explorer)
	if len(r.Cases) == 0 {
		r.Obstacle = obstacle(r.explorer)
		if r.chooser.Objection != "" {
			r.Obstacle = objection(r.chooser)
		}
	}
}
