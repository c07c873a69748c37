package evaluate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
	"assay/internal/engine/untried"
)

// Entry is a plan with what running it showed. Its Checks are empty unless a
// test may be made of it.
type Entry struct {
	oracle.Test
	// Cost says how hard that test would be to read.
	Cost float64
	// Failure identifies the error that the focus threw or returned.
	Failure string
	// OffType marks a plan with a value that its declared type forbids.
	OffType bool
	// Documented marks a call that the project itself makes, and Borrowed one that its tests do.
	Documented, Borrowed bool
	// Unstable marks a plan on which the witnesses disagreed.
	Unstable bool
	// Senseless marks a plan that was turned down for its absurd input or result.
	Senseless bool
	// Verdict says what would make the plan harmless on another machine.
	untried.Verdict
	// Unguarded lists the dependencies that it must mock, and does not.
	Unguarded []string
	// Secretive marks a plan whose inputs were copied from a secret's decoy.
	Secretive bool
}

// Forbidden reports whether no test may make the entry's call, whatever its result.
func (e *Entry) Forbidden() bool {
	return len(e.Outcome.Effects) > 0 || len(e.Unguarded) > 0 || e.Hazard != nil || e.Secretive
}

// Usable reports whether a test may be made of the entry.
func (e *Entry) Usable() bool { return len(e.Checks) > 0 && !e.Unstable }

// Succeeds reports whether the entry is usable and ends without an error.
func (e *Entry) Succeeds() bool { return e.Usable() && e.Failure == "" }

// Refuses reports whether the focus fails, or returns a report of an error that is none by its type.
func (e *Entry) Refuses() bool {
	result := e.Focus().Value
	if e.Failure != "" || result == nil {
		return e.Failure != ""
	}
	isError := result.Kind == plan.Object && strings.HasSuffix(result.Name, "Error")
	return isError || result.Kind != plan.List && (namesAnError(*result) || slices.ContainsFunc(result.Parts(), namesAnError))
}

// namesAnError reports whether a record or a mapping has a text under "error".
func namesAnError(v plan.Value) bool {
	reason, _ := plan.Lookup(v.Fields, "error")
	for i := 0; v.Kind == plan.Map && i+1 < len(v.Items); i += 2 {
		if v.Items[i].Text == "error" {
			reason = v.Items[i+1]
		}
	}
	return reason.Kind == plan.String && reason.Text != ""
}

// ThrowsInOwnFile reports whether the focus throws at a statement of the unit's file.
func (e *Entry) ThrowsInOwnFile() bool {
	thrown := e.Focus().Thrown
	return thrown != nil && (thrown.Site == "" || strings.HasSuffix(thrown.Site, ":"+strconv.Itoa(thrown.Line)))
}

// CallKey identifies the plan without the steps that only read.
func (e *Entry) CallKey() uint64 {
	p := e.Plan
	p.Steps = p.Steps[:p.Focus+1]
	return inputs.Key(p)
}

// ResultKey identifies what the entry's test would assert.
func (e *Entry) ResultKey() uint64 {
	all := plan.Value{}
	for _, c := range e.Checks {
		all.Items = append(all.Items, c.Want)
		for _, call := range c.Calls {
			all.Items = append(all.Items, plan.Value{Text: call.Label, Items: call.Args})
		}
	}
	return inputs.ValueKey(all)
}

// Trouble identifies the way in which an unusable entry went wrong.
func (e *Entry) Trouble() string {
	switch {
	case e.Unstable:
		return "unstable"
	case len(e.Outcome.Effects) > 0:
		return "effect " + e.Outcome.Effects[0].Via
	case e.Outcome.Status != "":
		return string(e.Outcome.Status)
	case e.Secretive:
		return "secret"
	case e.Forbidden():
		return "unmocked"
	}
	return e.Failure
}

// Awkwardness is the price of a result that makes a poor test.
func (e *Entry) Awkwardness() float64 {
	cost := 0.0
	if !e.Telling() {
		cost += limits.VagueCost
	}
	if e.Throws(plan.Library) {
		cost += limits.LibraryErrorCost
	}
	if e.failsAside() {
		cost += limits.FailsAsideCost
	}
	if e.PinsRubbish() {
		cost += limits.NonsenseCost
	}
	for _, c := range e.Checks {
		c.Want.Walk(func(v plan.Value) {
			if v.Kind == plan.Float && len(v.Text) > limits.LongFloat {
				cost += limits.LongFloatCost
			}
		})
	}
	return cost
}

// failsAside reports whether a fake fails that was given nothing of the call's input, as one that reads a setting.
func (e *Entry) failsAside() bool {
	if !e.Plan.Has(plan.Throw) {
		return false
	}
	input := plan.Value{Items: e.Plan.Steps[e.Plan.Focus].Args}
	return e.Plan.Any(func(v plan.Value) bool {
		fails := v.Kind == plan.Func && slices.ContainsFunc(v.Items, func(reply plan.Value) bool { return reply.Kind == plan.Throw })
		calls := slices.DeleteFunc(slices.Clone(e.Outcome.Calls), func(call plan.Call) bool { return call.Label != v.Text })
		return fails && !v.Idle && !oracle.Shows(plan.Check{Kind: plan.Called, Calls: calls}, input)
	})
}

// rubbish is what the runtimes make of a value that does not belong in a text.
var rubbish = []string{"NaN", "undefined", "[object Object]", "Invalid Date", "%!", "<Mock", "<MagicMock", "namespace("}

// PinsRubbish reports whether a result shows that the input made no sense, unless the input held it already.
func (e *Entry) PinsRubbish() bool {
	isRubbish := func(v plan.Value) bool {
		if v.Kind == plan.Int {
			// It has overflowed, or all but.
			return len(v.Text) >= len("9223372036854775807") && strings.HasPrefix(strings.TrimPrefix(v.Text, "-"), "92233720")
		}
		if slices.ContainsFunc(v.Fields, func(f plan.Field) bool {
			return f.Name == "undefined" || f.Name == "1" && len(f.Value.Text) == 1 && f.Value.Kind == plan.String
		}) {
			// A key was missing, or a text was spread as if it were an object.
			return true
		}
		isText := v.Kind == plan.String || v.Kind == plan.Float || v.Kind == plan.Object
		return isText && slices.ContainsFunc(rubbish, func(mark string) bool { return strings.Contains(v.Text, mark) })
	}
	return !e.Plan.Any(isRubbish) && slices.ContainsFunc(e.Checks, func(c plan.Check) bool {
		// A view's text is in the name of its check.
		return c.Kind != plan.Throws && oracle.Expected(c).Any(isRubbish) || c.Kind == plan.Answers && isRubbish(plan.Str(c.Name))
	})
}

// Shows reports whether an input turns up in what the entry's test would assert. A later step that
// reads back what the set-up gave shows nothing of the focus, so those count only for an argument.
func (e *Entry) Shows(input plan.Value, isArgument bool) bool {
	return slices.ContainsFunc(e.Checks, func(c plan.Check) bool { return (isArgument || c.Step == e.Plan.Focus) && oracle.Shows(c, input) })
}

// ByCost orders entries with the plainest first.
func ByCost(a, b *Entry) int { return cmp.Compare(a.Cost, b.Cost) }
