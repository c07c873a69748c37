package choose

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// objection says why an entry would make a test that is better not had, or returns "".
func (ch *Chooser) objection(e *evaluate.Entry) string {
	switch patches := len(ch.patches(e)); {
	case ch.evaluator.Source.Absurd(e.Plan) && ch.archive.Target.Doors == nil:
		return "only inputs that make no sense were found to work"
	case e.OffType && !e.Refuses() && (isHeavy(e.Plan) || !ch.archive.TakesOwnPath(e)):
		return "only arguments of the wrong type were found to work"
	case ch.handsOnGuess(e):
		return "assay had to guess what a collaborator returns, and its tests would only find that guess in the result"
	case e.Focus().Thrown != nil && e.Focus().Thrown.Value.Name == "AssertionError" && (!e.ThrowsInOwnFile() || e.Focus().Thrown.Value.Text == ""):
		return "only calls were found that fail an assertion which is not meant for a caller"
	case restatesTable(e) && ch.archive.Target.Doors == nil:
		return "its tests would only restate a large table"
	case patches > limits.Patches:
		return fmt.Sprintf("its tests would replace %d of the functions that it uses, and so pin how it works and not what it does", patches)
	case len(ch.replaced(e)) > limits.Replacements:
		return fmt.Sprintf("its tests would each have to replace %d functions to be harmless", len(ch.replaced(e)))
	case len(e.Plan.Mocks) > limits.Settings && len(e.Outcome.Statements) == 0:
		return fmt.Sprintf("its tests would each have to fix %d variables and functions to be harmless", len(e.Plan.Mocks))
	case e.Throws(plan.Library) && ch.archive.Typical != nil && isHeavy(e.Plan) && !ch.blamesAnArgument(e):
		return "only calls were found that fail for their own set-up"
	case e.Plan.Any(isFailingLogger):
		return "only calls were found that do nothing but log"
	case ch.steersByMock(e):
		return "its tests would have to make up the results of a function that is harmless to call"
	}
	return ""
}

func isFailingLogger(v plan.Value) bool {
	return v.Kind == plan.Func && v.Has(plan.Throw) && (oracle.IsChatter(v.Text) || oracle.IsComplaint(v.Text))
}

// steersByMock reports whether an entry makes up the result of a function that it could as well call, as the happy path does.
// Its arguments decide that result, and none need ever give it.
func (ch *Chooser) steersByMock(e *evaluate.Entry) bool {
	typical := ch.archive.Typical
	if typical == nil || e == typical {
		return false
	}
	return slices.ContainsFunc(e.Plan.Mocks, func(mock plan.Field) bool {
		_, isUsual := plan.Lookup(typical.Plan.Mocks, mock.Name)
		calls := slices.DeleteFunc(slices.Clone(e.Outcome.Calls), func(call plan.Call) bool { return call.Label != mock.Value.Text })
		getsInput := slices.ContainsFunc(calls, func(call plan.Call) bool { return len(call.Arguments().Parts()) > 0 })
		if isUsual || mock.Value.Kind != plan.Func || !getsInput || mock.Value.Has(plan.Throw) {
			return false
		}
		p := e.Plan
		p.Mocks = slices.DeleteFunc(slices.Clone(p.Mocks), func(other plan.Field) bool { return other.Name == mock.Name })
		unmocked := ch.evaluator.AsIs(p)
		return unmocked.Usable() && !slices.Contains(unmocked.Outcome.Used, mock.Name)
	})
}

// restatesTable reports whether an entry expects many different texts that are none of its input's.
func restatesTable(e *evaluate.Entry) bool {
	texts := map[string]bool{}
	for _, check := range e.Checks {
		oracle.Expected(check).Walk(func(v plan.Value) {
			if v.Kind == plan.String && len(v.Text) > 1 && !e.Plan.Any(func(input plan.Value) bool { return strings.Contains(input.Text, v.Text) }) {
				texts[v.Text] = true
			}
		})
	}
	return len(texts) > limits.RestatedTexts
}

// handsOnGuess reports whether a result holds a collection that a fake returned, of whose items nothing is known.
func (ch *Chooser) handsOnGuess(e *evaluate.Entry) bool {
	result := e.Focus().Value
	return result != nil && slices.ContainsFunc(ch.evaluator.Source.Slots(e.Plan), func(slot inputs.Slot) bool {
		isBlind := slot.InFake() && slot.Guessed && strings.Contains(slot.Path, "()[][]") && slot.Value.Kind == plan.List
		return isBlind && result.Any(func(part plan.Value) bool { return part.Kind == plan.List && inputs.Alike(slot.Value, part) })
	})
}

// replaced returns the functions that a test must put aside, whether or not the call gets to them here.
func (ch *Chooser) replaced(e *evaluate.Entry) []plan.Field {
	return slices.DeleteFunc(slices.Clone(e.Plan.Mocks), func(mock plan.Field) bool {
		return !mock.Value.Has(plan.Func) || ch.evaluator.Unit.Dependency(mock.Name).Quiet
	})
}

// patches returns the functions and clients that a test must put aside, and that the call then uses.
func (ch *Chooser) patches(e *evaluate.Entry) (used []*plan.Dependency) {
	for _, mock := range e.Plan.Mocks {
		isUsed := mock.Value.Any(func(v plan.Value) bool { return v.Kind == plan.Func && !v.Idle })
		if d := ch.evaluator.Unit.Dependency(mock.Name); isUsed && !d.Quiet {
			used = append(used, d)
		}
	}
	return used
}
