package search

import (
	"cmp"
	"fmt"
	"slices"

	"assay/internal/engine/choose"
	"assay/internal/engine/door"
	"assay/internal/engine/evaluate"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/english"
)

func (s *Search) finishAtDoors(r *Report) {
	r.Cases = r.chooser.Toured()
	for _, tour := range r.explorer.Tours {
		r.Findings = append(r.Findings, s.crashes(tour)...)
	}
	switch tour := r.explorer.Tours[0]; {
	case len(r.Cases) > 0:
	case r.chooser.Objection != "":
		r.Obstacle = objection(r.chooser)
	case tour.Happy != nil && r.Target.Doors[0].Door.IsRendered() && tour.Happy.Trouble() == "" && tour.Happy.Focus().Value != nil:
		r.Obstacle = "assay found no text, control or value in what it gives that a test could look for; " + byHand
	case tour.Happy == nil, tour.Happy.Succeeds() && tour.Enters(tour.Happy):
		r.Obstacle = obstacle(r.explorer)
	default:
		r.Obstacle = whyRefused(tour)
	}
}

// whyRefused says how far the best request got.
func whyRefused(tour *door.Tour) string {
	best := tour.Happy
	if !best.Usable() {
		return causeAndRemedy(best)
	}
	answer := cmp.Or(door.Part(best, plan.StatusPart).Text, door.Part(best, plan.ExitPart).Text)
	switch {
	case answer == "":
		return "only calls that fail were found" + showIt
	case !tour.Enters(best) && slices.Contains([]string{"401", "403", "302", "303"}, answer):
		return fmt.Sprintf("every request was answered with %s before it got there, and assay knows no way to sign in that works; "+
			"a fixture for a client that is signed in would give one", answer)
	}
	return fmt.Sprintf("assay found no input that it accepts, as the best ended with %s; %s", answer, byHand)
}

// crashes returns the requests, one change from one that works, on which the target's own code fails. Anyone can send those.
func (s *Search) crashes(tour *door.Tour) (found []Finding) {
	for _, v := range tour.Variants {
		e := v.Entry
		isSent := len(v.Moves) == 1 && tour.IsSent(e.Plan, v.Moves[0].Slot) && !v.Moves[0].Slot.Guessed || v.Moves[0].Kind == door.Link
		if !tour.Happy.Succeeds() || !isSent || !isCrash(e) || s.reported[e.Trouble()] || len(found) > 0 {
			continue
		}
		// A handler that does not check one field seldom checks the next, and one report says so.
		s.reported[e.Trouble()] = true
		found = append(found, Finding{Plan: e.Plan, Line: e.Focus().Thrown.Line, Message: explain(e)})
	}
	return found
}

func isCrash(e *evaluate.Entry) bool {
	return (e.Throws(plan.Fault) || e.Throws(plan.TypeFault)) && e.ThrowsInOwnFile() && !e.Forbidden()
}

// flawAtDoors is Flaw for a target whose cases begin with a success.
func (s *Search) flawAtDoors(r *Report, all []*choose.Case, extends bool) string {
	reached := s.withHelpers(r, s.reached(all))
	switch {
	case extends:
		return ""
	case float64(reached.LinesCovered) < limits.LeastShare*float64(reached.Lines):
		return fmt.Sprintf("the requests that were found run only %d%% of it", english.Percent(float64(reached.LinesCovered)/float64(reached.Lines))) + s.whyNoMore(r, all)
	case !s.ledger.NoticeEmptying(all, s.unit.EmptiedIn(r.Target.Scope)):
		return "the tests that were found would pass with its body emptied" + s.whyNoMore(r, all)
	}
	return ""
}
