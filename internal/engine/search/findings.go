package search

import (
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/explore"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/engine/shrink"
)

// Finding is a suspected bug, with the smallest plan that shows it.
type Finding struct {
	Plan plan.Plan
	Line int
	// Message is set unless the code disagrees with a doc example.
	Message string
	// Documented and Actual are the two sides of such a disagreement.
	Documented, Actual plan.Value
}

// findings returns a target's suspected bugs, each with its smallest call.
func (s *Search) findings(x *explore.Explorer) []Finding {
	var found []Finding
	for _, d := range x.Disputes {
		found = append(found, Finding{Plan: d.Entry.Plan, Line: d.Example.Line, Documented: *d.Example.Want, Actual: *d.Entry.Focus().Value})
	}
	x.ForgetHangs()
	for _, e := range slices.Clone(x.Archive.Troubles) {
		if len(found) >= limits.Findings || !x.Archive.Suspicious(e) || s.reported[e.Trouble()] {
			continue
		}
		e = smallestWithTrouble(x, e)
		if e == nil {
			continue
		}
		f := Finding{Plan: e.Plan, Message: explain(e)}
		if scope := x.Archive.Target.Scope; s.unit.Local(scope) {
			f.Line = s.unit.Scopes[scope].Line
		}
		if thrown := e.Focus().Thrown; thrown != nil && thrown.Line > 0 {
			// A helper's fault is reported once, not for each caller.
			f.Line, s.reported[e.Trouble()] = thrown.Line, true
		}
		found = append(found, f)
	}
	return found
}

// smallestWithTrouble returns the plainest entry that goes wrong as e does, or
// nil if e does not do so again.
func smallestWithTrouble(x *explore.Explorer, e *evaluate.Entry) *evaluate.Entry {
	if !e.Outcome.Fatal() {
		return shrink.Entry(x.Evaluator, e, x.Archive.Typical, func(c *evaluate.Entry) bool {
			return c.Trouble() == e.Trouble() && x.Archive.Suspicious(c)
		})
	}
	// Each try would cost a restart, so it gets just one: an earlier plan may
	// have left the worker about to die.
	call := e.Plan
	call.Steps = call.Steps[:call.Focus+1] // A finding shows no more.
	again := x.Runner.One(call)
	if !again.Fatal() {
		return nil
	}
	return e
}
