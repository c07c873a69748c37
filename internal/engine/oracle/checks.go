// Package oracle decides what a test asserts about an outcome, and whether
// those assertions would hold on another outcome of the same plan.
package oracle

import (
	"slices"
	"strings"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Checks returns every assertion that a test of the plan could make. The plan
// must have run to its focus, and no step after the focus may have thrown.
func Checks(unit *plan.Unit, p plan.Plan, o plan.Outcome) []plan.Check {
	focus := o.Steps[p.Focus]
	var checks []plan.Check
	if focus.Thrown != nil {
		checks = append(checks, plan.Check{Kind: plan.Throws, Step: p.Focus, Want: pinnedError(focus.Thrown)})
		return slices.Concat(checks, statementChecks(p, o), callChecks(unit, p, o))
	}
	for i := p.Focus; i < len(o.Steps) && i < len(p.Steps); i++ {
		callable, got := unit.Callables[p.Steps[i].Call], o.Steps[i].Value
		if got != nil && got.Kind == plan.Answer {
			checks = append(checks, answerChecks(p, *got)...)
		} else if callable != nil && got != nil && got.Kind != plan.Opaque && (!callable.Void || !Nothing(*got)) {
			checks = append(checks, plan.Check{Kind: plan.Returns, Step: i, Want: *got})
		}
		if i == p.Focus {
			checks = append(checks, fieldChecks(plan.Changes, p.Focus, focus.Changed)...)
		}
	}
	checks = slices.Concat(withoutAsides(unit, p, checks), storeChecks(p, o), statementChecks(p, o), callChecks(unit, p, o))
	checks = append(checks, fieldChecks(plan.Leaves, p.Focus, o.Files)...)
	if o.Printed != "" && (focus.Value == nil || Nothing(*focus.Value) || isExit(*focus.Value)) {
		checks = append(checks, plan.Check{Kind: plan.Prints, Step: p.Focus, Want: plan.Str(o.Printed)})
	}
	if len(checks) == 0 && focus.Value != nil && Nothing(*focus.Value) {
		// All that a validator shows on good input is that it does not throw.
		checks = append(checks, plan.Check{Kind: plan.Returns, Step: p.Focus, Want: *focus.Value})
	}
	return checks
}

// withoutAsides drops the checks of later steps that only pin how the code works, where the outcome is plain to see:
// those of private fields, those of an object that was only read, and those that put further questions to a result which describes itself.
func withoutAsides(unit *plan.Unit, p plan.Plan, checks []plan.Check) []plan.Check {
	focus, isSeen, describesItself := unit.Callables[p.Steps[p.Focus].Call], false, false
	for _, c := range checks {
		isResult := c.Step == p.Focus && c.Kind == plan.Returns
		isWritten := c.Step > p.Focus && unit.Callables[p.Steps[c.Step].Call].ReadsSink() && c.Want.Kind == plan.String && c.Want.Text != ""
		isSeen = isSeen || isWritten || isResult && Telling(c) && !c.Want.Has(plan.Object)
		describesItself = describesItself || isResult && c.Want.Kind == plan.Object && c.Want.Text != ""
	}
	return slices.DeleteFunc(checks, func(c plan.Check) bool {
		step := p.Steps[c.Step]
		reader := unit.Callables[step.Call]
		asks := len(step.Args) > 0 && step.Receiver != nil && step.Receiver.Index() == p.Focus
		isBeside := focus.OnlyReads() && step.Receiver != nil && step.Receiver.Index() < p.Focus && !reader.ReadsSink()
		return c.Step > p.Focus && (isSeen && (reader.Private || isBeside) || describesItself && asks)
	})
}

// Nothing reports whether v is the language's empty result.
func Nothing(v plan.Value) bool { return v.Kind == plan.Null || v.Kind == plan.Undefined }

// Telling reports whether a check pins a specific value, error, call or change.
func Telling(c plan.Check) bool {
	switch c.Kind {
	case plan.Called:
		return len(c.Calls) > 0
	case plan.Throws:
		return true
	case plan.Returns:
		return specific(c.Want) && !Nothing(c.Want)
	}
	return specific(c.Want)
}

// Assertable reports whether a test with these checks would be worth having.
func Assertable(checks []plan.Check) bool {
	return slices.ContainsFunc(checks, func(c plan.Check) bool {
		return c.Kind == plan.Called || c.Kind == plan.Throws || specific(c.Want) ||
			c.Want.Kind == plan.Object && len(c.Want.Fields) == 0
	})
}

// Shows reports whether a check expects some part of an input, alone or within a text. A blank or a boolean could be there by chance.
func Shows(c plan.Check, input plan.Value) bool {
	expected := Expected(c)
	return input.Any(func(part plan.Value) bool {
		switch part.Kind {
		case plan.String, plan.Bytes, plan.Int, plan.Float, plan.Time:
		default:
			return false
		}
		return part.Text != "" && part.Text != "0" && expected.Any(func(v plan.Value) bool {
			return v.Text == part.Text || len(part.Text) >= limits.ShownText && strings.Contains(v.Text, part.Text)
		})
	})
}

func pinnedError(t *plan.Thrown) plan.Value {
	v := t.Value
	if v.Kind == plan.Error && (t.Cause != plan.Explicit || len(v.Text) > limits.PinnedMessage || strings.Contains(v.Text, plan.TempFolder)) {
		v.Text = ""
	}
	return v
}

func fieldChecks(kind plan.CheckKind, step int, fields []plan.Field) []plan.Check {
	var checks []plan.Check
	for _, f := range fields {
		if f.Value.Kind != plan.Opaque {
			checks = append(checks, plan.Check{Kind: kind, Step: step, Name: f.Name, Want: f.Value})
		}
	}
	return checks
}

func callChecks(unit *plan.Unit, p plan.Plan, o plan.Outcome) []plan.Check {
	var checks []plan.Check
	focus := unit.Callables[p.Steps[p.Focus].Call]
	isReporter := focus != nil && reporter.MatchString(focus.Name)
	add := func(v plan.Value) {
		if v.Kind != plan.Func || slices.Contains(o.Getters, v.Text) || !isReporter && IsChatter(v.Text) {
			return
		}
		if calls := callsTo(o, v.Text); len(calls) <= limits.PinnedCalls {
			checks = append(checks, plan.Check{Kind: plan.Called, Step: p.Focus, Name: v.Text, Calls: calls})
		}
	}
	for _, m := range p.Mocks {
		if d := unit.Dependency(m.Name); d != nil && !d.Quiet {
			m.Value.Walk(add)
		}
	}
	plan.Plan{Steps: p.Steps}.Walk(add)
	return checks
}

func callsTo(o plan.Outcome, label string) []plan.Call {
	var calls []plan.Call
	for _, c := range o.Calls {
		if c.Label == label {
			calls = append(calls, c)
		}
	}
	return calls
}

func isExit(v plan.Value) bool {
	_, hasCode := plan.Lookup(v.Fields, plan.ExitPart)
	return v.Kind == plan.Answer && hasCode
}
