package evaluate

import (
	"fmt"
	"slices"

	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// Judge makes an entry of an outcome. It trims the plan to what ran and was used.
func (v *Evaluator) Judge(p plan.Plan, o plan.Outcome) *Entry {
	unknown := func(probe int) bool { return probe < 0 || probe >= len(v.Unit.Probes) }
	o.Hits, o.Around = slices.DeleteFunc(o.Hits, unknown), slices.DeleteFunc(o.Around, unknown)
	p = MarkIdle(p, o.Calls)
	e := &Entry{Test: oracle.Test{Plan: p, Outcome: o}, Verdict: v.Untried.Judge(p, o)}
	e.Unguarded = p.Unmocked(slices.Concat(o.Used, e.Guards))
	e.Secretive = p.Any(v.isDecoy)
	if o.Status != "" || len(o.Steps) <= p.Focus || e.Forbidden() {
		return e
	}
	e.Plan.Mocks = p.MocksAmong(slices.Concat(o.Used, e.Guards, e.Pins))
	e.OffType = e.Plan.Any(func(value plan.Value) bool { return value.OffType })
	e.Failure = failureOf(e.Focus())
	if e.Focus().Thrown != nil {
		e.Plan.Steps = p.Steps[:p.Focus+1]
	}
	if !endsAsATestMay(e) || v.crashesAtDoor(e) {
		return e
	}
	// A mock that only stands guard may well be called on another machine.
	touched := plan.Plan{Steps: e.Plan.Steps, Focus: p.Focus, Mocks: p.MocksAmong(o.Used)}
	checks := oracle.Checks(v.Unit, touched, o)
	if oracle.Assertable(checks) && expectedSize(checks) <= limits.ExpectedSize {
		e.Checks = checks
		v.Price(e)
	}
	return e
}

// Price sets the cost of a usable entry.
func (v *Evaluator) Price(e *Entry) {
	e.Cost = v.Source.Cost(e.Plan) + float64(expectedSize(e.Checks))/limits.CharactersPerCost + e.Awkwardness()
}

func endsAsATestMay(e *Entry) bool {
	thrown := e.Focus().Thrown
	switch {
	case thrown == nil:
		// Only the focus may throw.
		return e.Outcome.Steps[len(e.Outcome.Steps)-1].Thrown == nil
	case thrown.Cause == plan.Fault, thrown.Cause == plan.TypeFault:
		// No test pins a fault.
		return false
	}
	// What a wrong type does matters only where the code checks for it.
	return !e.OffType || thrown.Cause == plan.Explicit
}

// crashesAtDoor reports whether an error gets past a framework, which its user would see as a crash.
func (v *Evaluator) crashesAtDoor(e *Entry) bool {
	door := v.door(e.Plan)
	return door != nil && door.Kind != plan.Query && e.Focus().Thrown != nil
}

// door returns the entry point that a plan calls, or nil.
func (v *Evaluator) door(p plan.Plan) *plan.Door {
	if c := v.Unit.Callables[p.Steps[p.Focus].Call]; c != nil {
		return c.Door
	}
	return nil
}

func (v *Evaluator) isDecoy(value plan.Value) bool {
	return v.HasDecoy != nil && v.HasDecoy(value.Text)
}

// MarkIdle notes which fakes got none of the calls, so that no effort goes into their replies.
func MarkIdle(p plan.Plan, calls []plan.Call) plan.Plan {
	if !p.Has(plan.Func) {
		return p
	}
	return p.Rewrite(func(v plan.Value) plan.Value {
		v.Idle = v.Kind == plan.Func && !slices.ContainsFunc(calls, func(call plan.Call) bool { return call.Label == v.Text })
		return v
	})
}

// expectedSize estimates the characters that some checks would print.
func expectedSize(checks []plan.Check) int {
	size := limits.ValuePunctuation * len(checks)
	for _, c := range checks {
		oracle.Expected(c).Walk(func(v plan.Value) { size += len(v.Text) + limits.ValuePunctuation + limits.FieldName*len(v.Fields) })
	}
	return size
}

func failureOf(r plan.StepResult) string {
	if t := r.Thrown; t != nil {
		line := t.Line
		if t.Site != "" && t.Cause == plan.Explicit {
			// One throw is one error, whichever line leads to it.
			line = 0
		}
		return fmt.Sprintf("%s %s %s:%d", t.Cause, t.Value.Name, t.Site, line)
	}
	if r.Value == nil {
		return ""
	}
	if status := plan.Refusal(*r.Value); status != "" {
		return "answers " + status
	}
	if err, ok := plan.ReturnedError(*r.Value); ok {
		return "returns " + err.Name
	}
	return ""
}
