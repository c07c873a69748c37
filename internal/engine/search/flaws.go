package search

import (
	"fmt"
	"slices"

	"assay/internal/engine/choose"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
	"assay/internal/english"
)

// showIt is the remedy where the search has fallen short.
const showIt = "; assay's search fell short, and a doc example would guide it"

// Flaw says why a target is better off without some new cases, beside those that it has. It returns "" for a set worth having.
func (s *Search) Flaw(r *Report, cases, have []*choose.Case) string {
	isPin := func(c *choose.Case) bool { return c.Role == choose.Regression }
	if len(cases) == 0 || r.explorer == nil || slices.ContainsFunc(cases, isPin) {
		return ""
	}
	all := slices.Concat(cases, have)
	// A function's first tests of its own must stand alone, whatever checks it on the way to something else.
	extends := s.IsTested(r) && s.own(r, have).IsDirect
	if r.explorer.Tours != nil {
		return s.flawAtDoors(r, all, extends)
	}
	run := s.reached(all)
	if !extends {
		run = s.firedBy(all)
	}
	reached := s.withHelpers(r, run)
	isWhole := reached.LinesCovered == reached.Lines
	succeeds := func(c *choose.Case) bool { return !c.Fails() && !c.Entry.OffType }
	// A validator's job is to refuse. Any other function's shows in a success.
	showing := slices.DeleteFunc(slices.Clone(cases), func(c *choose.Case) bool { return c.Entry.Throws(plan.Library) && slices.ContainsFunc(cases, succeeds) })
	// A function that only ever throws needs no fake to make it.
	onlyThrows := isWhole && slices.ContainsFunc(cases, func(c *choose.Case) bool { return c.Fails() && !c.Plan.Has(plan.Throw) })
	switch {
	case !onlyThrows && !slices.ContainsFunc(all, succeeds) && !extends, onlyRefuses(all) && !extends:
		return "only calls that fail were found" + s.whyNoMore(r, all)
	case r.chooser.MissesJob && !extends:
		return objection(r.chooser)
	case float64(reached.LinesCovered) < limits.LeastShare*float64(reached.Lines):
		return fmt.Sprintf("the calls that were found run only %d%% of it", english.Percent(float64(reached.LinesCovered)/float64(reached.Lines))) + s.whyNoMore(r, all)
	case !extends && !onlyThrows && !isWhole && s.successShare(r, all) < limits.LeastSuccessShare:
		return "the only calls that were found to work leave out most of it" + s.whyNoMore(r, all)
	case s.isEmpty(r, all):
		return "it does nothing, so there is nothing to assert"
	case !s.ledger.NoticeEmptying(showing, s.unit.EmptiedIn(r.Target.Scope)):
		if isWhole {
			return "assay sees no result or effect that an empty function would not have, so its tests would pass with its body emptied; " + byHand
		}
		return "the tests that were found would pass with its body emptied" + s.whyNoMore(r, all)
	case cases[0].Role == choose.Typical && logsAnError(cases[0]):
		return "only calls were found in which it catches an error" + showIt
	case s.showsOnlyBlanks(r, cases, all, extends):
		return "the calls that were found show only empty results, or the errors of other code" + showIt
	case s.testedDelegate(r, cases[0]) != "":
		return "it only hands on to " + s.testedDelegate(r, cases[0]) + ", so a test with mocks would repeat the tests of that"
	case !slices.ContainsFunc(cases, saysSomething):
		return "assay can assert only the type of what it returns; " + byHand
	case !slices.ContainsFunc(cases, isMoreThanAnEcho):
		return "it only hands on what a collaborator returns, so a test would echo its own mock"
	case onlyGivesBack(all) && !extends && (!isWhole || reached.Mutants > 1):
		return "the calls that were found only give their input back" + showIt
	case hasOneAnswer(all) && len(r.Target.Callable.Params) > 0 && !s.isBare(r, cases[0]) && !extends:
		return "only calls that give " + cases[0].Checks[0].Want.Text + " were found" + s.whyNoMore(r, all)
	case cases[0].Role == choose.Typical && readsBackNothing(cases[0]) && !extends:
		return "assay sees nothing come of the call that does its job; " + byHand
	case cases[0].Role == choose.Typical && cases[0].IsBlurred():
		return "assay can tell neither its result nor what it passes to the function that it calls; " + byHand
	case cases[0].Role == choose.Typical && s.decides(r) && ignoresResult(cases[0]):
		return "assay can assert the calls that it makes, but not the result that it chooses; " + byHand
	case cases[0].Role == choose.Typical && hasEmptyItem(cases[0]):
		return "only a call with an empty object was found to do its job" + showIt
	case !isWhole && missesResult(r, all) && !extends:
		return "the calls that were found get no result from it" + s.whyNoMore(r, all)
	case !slices.ContainsFunc(all, func(c *choose.Case) bool { return !c.Entry.PinsRubbish() }):
		return "the calls that were found give results that make no sense" + showIt
	case extends:
		return ""
	}
	if killed, met := s.killsOfMet(r, all); met >= limits.TellingMutants && float64(killed) < limits.LeastKills*float64(met) {
		return fmt.Sprintf("the tests that were found would notice only %d of %d small faults in it", killed, met) + showIt
	}
	return ""
}

// showsOnlyBlanks reports whether new cases lack substance. Beside tests that show the job, that matters only if they make a set of their own.
func (s *Search) showsOnlyBlanks(r *Report, cases, all []*choose.Case, extends bool) bool {
	if extends {
		return len(cases) > 1 && cases[0].Role == choose.Typical && !slices.ContainsFunc(cases, hasSubstance)
	}
	return !s.isConstant(r, all) && !slices.ContainsFunc(all, hasSubstance)
}

// withHelpers returns a target's figures. What the cases of other targets run of a helper that it shares with them counts as run.
func (s *Search) withHelpers(r *Report, t *Tally) Figures {
	for i, probe := range s.unit.Probes {
		t.fired[i] = t.fired[i] || probe.Scope != r.Target.Scope && s.ledger.Covers(i)
	}
	return t.Of(r)
}

// successShare is the part of a target's lines that is run by those of some cases that do not fail.
func (s *Search) successShare(r *Report, cases []*choose.Case) float64 {
	reached := s.withHelpers(r, s.firedBy(slices.DeleteFunc(slices.Clone(cases), (*choose.Case).Fails)))
	return float64(reached.LinesCovered) / float64(max(reached.Lines, 1))
}

// killsOfMet counts the target's mutants that some call got to, and those of them that the cases kill or, in a helper, any case does.
// The others may lie behind a condition that no test can change, such as one on the platform.
func (s *Search) killsOfMet(r *Report, cases []*choose.Case) (killed, met int) {
	kills := s.ledger.Kills(cases)
	for i, m := range s.unit.Mutants {
		if id := i + 1; r.answersFor(m.Scope) && (kills[id] || r.explorer.Archive.Infected[id]) {
			met++
			if kills[id] || m.Scope != r.Target.Scope && s.ledger.HasKilled(id) {
				killed++
			}
		}
	}
	return killed, met
}

// isEmpty reports whether a method has nothing that a mutant could change, and neither returns nor throws.
func (s *Search) isEmpty(r *Report, cases []*choose.Case) bool {
	hasMutant := slices.ContainsFunc(s.unit.Mutants, func(m plan.Mutant) bool { return m.Scope == r.Target.Scope })
	return !hasMutant && s.unit.Local(r.Target.Scope) && r.Target.Callable.Form == plan.Method && !slices.ContainsFunc(cases, func(c *choose.Case) bool {
		result := c.Entry.Focus().Value
		return c.Fails() || result != nil && !oracle.Nothing(*result)
	})
}

// isBare reports whether a target may return a mere constant: it decides nothing, and a case enters no other function.
func (s *Search) isBare(r *Report, c *choose.Case) bool {
	return !s.decides(r) && !slices.ContainsFunc(c.Entry.Outcome.Hits, func(i int) bool { return s.unit.Probes[i].Scope != r.Target.Scope })
}

func (s *Search) decides(r *Report) bool {
	return slices.ContainsFunc(s.unit.Probes, func(probe plan.Probe) bool { return probe.Scope == r.Target.Scope && probe.Condition != "" })
}

// testedDelegate names the public function that does all of a target's work, if the project's tests call that and a case would need mocks.
// A case that reads back a change shows work of the target's own.
func (s *Search) testedDelegate(r *Report, c *choose.Case) string {
	changes := slices.ContainsFunc(c.Checks, func(check plan.Check) bool { return check.Kind == plan.Changes || check.Step > c.Plan.Focus })
	if s.decides(r) || len(c.Plan.Mocks) == 0 || changes {
		return ""
	}
	for _, other := range s.unit.Targets {
		isEntered := slices.ContainsFunc(c.Entry.Outcome.Hits, func(i int) bool { return s.unit.Probes[i].Scope == other.Scope })
		if other.Scope != r.Target.Scope && other.Callable != nil && other.Callable.Form == r.Target.Callable.Form && isEntered && s.testsMention(other.Callable.Name) {
			return other.Symbol
		}
	}
	return ""
}

// firedBy tallies the probes that some cases fire, and no mutants.
func (s *Search) firedBy(cases []*choose.Case) *Tally {
	t := &Tally{unit: s.unit, fired: make([]bool, len(s.unit.Probes))}
	t.fire(cases)
	return t
}

// reached is firedBy, with the probes of the project's tests.
func (s *Search) reached(cases []*choose.Case) *Tally {
	t := s.firedBy(cases)
	if s.Observed != nil {
		for _, probe := range s.Observed.Hits {
			t.fired[probe] = true
		}
	}
	return t
}

// whyNoMore gives the reason that the cases stop where they do, with its remedy.
func (s *Search) whyNoMore(r *Report, cases []*choose.Case) string {
	t := s.reached(cases)
	for i, probe := range s.unit.Probes {
		blocked := r.explorer.Archive.Blocked[i]
		if !t.fired[i] && r.answersFor(probe.Scope) && blocked != nil && r.explorer.Archive.Best[i] == nil && blocked.Forbidden() {
			return ", as further on " + causeAndRemedy(blocked)
		}
	}
	if gaps := t.Gaps(r); len(gaps) > 0 {
		return fmt.Sprintf(" (line %d: %s)", gaps[0].Line, gaps[0].Reason) + showIt
	}
	return showIt
}

// isConstant reports whether a target takes nothing and calls nothing, and some cases run all of it.
func (s *Search) isConstant(r *Report, cases []*choose.Case) bool {
	fired := s.reached(cases).fired
	for i, probe := range s.unit.Probes {
		if probe.Scope == r.Target.Scope && !fired[i] {
			return false
		}
	}
	return len(r.Target.Callable.Params) == 0 && s.isBare(r, cases[0])
}

func objection(chooser *choose.Chooser) string {
	return chooser.Objection + "; assay knows no better way, so " + byHand
}
