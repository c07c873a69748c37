package oracle

import (
	"slices"

	"assay/internal/engine/plan"
)

// Pass reports whether a test with these checks passes, given what its plan did.
func Pass(checks []plan.Check, o plan.Outcome) bool {
	// A scripted database fails the test that asks it anything else.
	isScripted := len(o.Statements) == 0 || slices.ContainsFunc(checks, func(c plan.Check) bool { return c.Kind == plan.Runs })
	return ends(checks, o) && isScripted && !slices.ContainsFunc(checks, func(c plan.Check) bool { return !Holds(c, o) })
}

// Holds reports whether one check is true of an outcome.
func Holds(c plan.Check, o plan.Outcome) bool {
	got, ok := observed(c, o)
	return ok && Matches(Expected(c), got)
}

// Stable returns what is left of checks that must also hold on another run of
// their plan. It returns nil if that run ended in another way.
func Stable(checks []plan.Check, o plan.Outcome) []plan.Check {
	if !ends(checks, o) {
		return nil
	}
	var kept []plan.Check
	for _, c := range checks {
		want := Expected(c)
		got, ok := observed(c, o)
		if ok {
			want = common(want, got)
		}
		switch {
		case c.Kind == plan.Runs && (want.Kind == plan.Opaque || slices.ContainsFunc(want.Items, isOpaque)):
			// A script cannot leave a statement out.
			return nil
		case !ok || want.Kind == plan.Opaque:
			if c.Kind == plan.Throws {
				return nil
			}
		case c.Kind == plan.Called:
			if calls, ok := asCalls(c.Name, want); ok {
				c.Calls = calls
				kept = append(kept, c)
			}
		case specific(want) || !specific(c.Want), c.Kind == plan.Stores && wasSet(c, o):
			c.Want = want
			kept = append(kept, c)
		}
	}
	return kept
}

func isOpaque(v plan.Value) bool { return v.Kind == plan.Opaque }

// ends reports whether the plan got as far as a test with these checks needs.
func ends(checks []plan.Check, o plan.Outcome) bool {
	if o.Status != "" {
		return false
	}
	for i, step := range o.Steps {
		awaited := func(c plan.Check) bool { return c.Kind == plan.Throws && c.Step == i }
		if step.Thrown != nil && !slices.ContainsFunc(checks, awaited) {
			return false
		}
	}
	return true
}

// Expected returns all that a check expects, as one value.
func Expected(c plan.Check) plan.Value {
	if c.Kind == plan.Called {
		return callsValue(c.Calls)
	}
	return c.Want
}

func observed(c plan.Check, o plan.Outcome) (plan.Value, bool) {
	if c.Step >= len(o.Steps) {
		return plan.Value{}, false
	}
	step := o.Steps[c.Step]
	switch c.Kind {
	case plan.Returns:
		if step.Value != nil {
			return *step.Value, true
		}
	case plan.Throws:
		if step.Thrown != nil {
			return step.Thrown.Value, true
		}
	case plan.Changes:
		changed, ok := plan.Lookup(step.Changed, c.Name)
		if c.Untouched {
			return c.Want, !ok
		}
		return changed, ok
	case plan.Called:
		return callsValue(callsTo(o, c.Name)), true
	case plan.Leaves:
		return plan.Lookup(o.Files, c.Name)
	case plan.Prints:
		return plan.Str(o.Printed), true
	case plan.Answers:
		if step.Value != nil {
			part, isThere := plan.Lookup(step.Value.Fields, c.Name)
			if _, isSight := plan.SightOf(c.Name); isSight && !isThere {
				return plan.Value{Kind: plan.Null}, true
			}
			return part, isThere
		}
	case plan.Stores:
		return plan.Lookup(o.Stored, c.Name)
	case plan.Runs:
		return plan.Value{Kind: plan.List, Items: o.Statements}, true
	}
	return plan.Value{}, false
}

// callsValue packs calls into a value, so that they compare as values do.
func callsValue(calls []plan.Call) plan.Value {
	v := plan.Value{Kind: plan.List}
	for _, c := range calls {
		v.Items = append(v.Items, c.Arguments())
	}
	return v
}

func asCalls(label string, v plan.Value) ([]plan.Call, bool) {
	var calls []plan.Call
	for _, item := range v.Items {
		if item.Kind == plan.Opaque {
			return nil, false
		}
		calls = append(calls, plan.Call{Label: label, Args: item.Items, Keywords: item.Fields})
	}
	return calls, true
}
