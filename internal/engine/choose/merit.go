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

// isHeavy reports whether a plan takes a test of several lines before its first call.
func isHeavy(p plan.Plan) bool { return len(p.Mocks) > 0 || p.Has(plan.Func, plan.Stub, plan.Path) }

// paysItsWay reports whether a case that only kills mutants is worth its lines. A row of a table is, if it lies at a limit or its input is plain.
// One that needs fakes must be about the target itself, and be a case that is there already with one ordinary thing changed.
func (ch *Chooser) paysItsWay(e *evaluate.Entry, kills []int) bool {
	source, unit := ch.evaluator.Source, ch.evaluator.Unit
	isAtLimit := slices.ContainsFunc(kills, func(m int) bool { return unit.Mutants[m-1].MovesLimit() })
	if ch.wanders(e) || e.Refuses() && !isAtLimit && !ch.isPlainRefusal(e) {
		return false
	}
	if !isHeavy(e.Plan) {
		return isAtLimit || len(ch.chosen) == 0 || e.Cost-ch.chosen[0].Entry.Cost <= limits.KillerCost+limits.CostPerKill*float64(len(kills))
	}
	isOwn := func(m int) bool { return unit.Mutants[m-1].Scope == ch.archive.Target.Scope }
	if source.Strays(e.Plan) || e.Throws(plan.Library) || !slices.ContainsFunc(kills, isOwn) {
		return false
	}
	return ch.anyChosen(func(old *evaluate.Entry) bool {
		departures := source.Departures(e.Plan, old.Plan)
		changes := len(departures) + max(e.Plan.Focus-old.Plan.Focus, 0)
		return changes == 1 && !slices.ContainsFunc(departures, func(d inputs.Departure) bool {
			_, isNumber := d.Value.Numeric()
			isWord := source.Familiar(d.Value) && strings.TrimSpace(d.Value.Text) != ""
			return (!isNumber || d.Usual.Kind != d.Value.Kind) && !source.Ordinary(d.Slot) && !isWord
		})
	})
}

// isPlainRefusal reports whether a refusal that reaches nothing new would still tell a reader something: it takes
// a way of its own by one change to a case that is there, and no text that only a search would think of.
func (ch *Chooser) isPlainRefusal(e *evaluate.Entry) bool {
	source := ch.evaluator.Source
	isRepeat := ch.anyChosen(func(old *evaluate.Entry) bool { return slices.Equal(old.Outcome.Hits, e.Outcome.Hits) })
	return !isRepeat && !ch.isGuesswork(e) && !source.Contrived(e.Plan) && ch.anyChosen(func(old *evaluate.Entry) bool {
		return old.Plan.Focus == e.Plan.Focus && len(source.Departures(e.Plan, old.Plan)) == 1
	})
}

// isGuesswork reports whether a call is refused for a collection whose shape was guessed, in a way that a case shows already.
func (ch *Chooser) isGuesswork(e *evaluate.Entry) bool {
	isMadeUp := e.OffType || ch.archive.Guessed(e) && e.Plan.Has(plan.List, plan.Tuple, plan.Map, plan.Set)
	return isMadeUp && e.Failure != "" && ch.anyChosen(func(old *evaluate.Entry) bool { return old.Failure == e.Failure })
}

// isDetail reports whether a case would be there only for how a decision comes about, with no new line to show for it:
// that of some helper among fakes, or that to refuse a guess.
func (ch *Chooser) isDetail(e *evaluate.Entry, probes []int) bool {
	if ch.isGuesswork(e) && !slices.ContainsFunc(probes, func(i int) bool { return len(ch.evaluator.Unit.Probes[i].Lines) > 0 }) {
		return true
	}
	isOwnLine := func(i int) bool {
		probe := ch.evaluator.Unit.Probes[i]
		return probe.Scope == ch.archive.Target.Scope && len(probe.Lines) > 0
	}
	if passesOn(e) && ch.archive.Typical != nil && !slices.ContainsFunc(probes, isOwnLine) {
		// The test would expect the error that its own fake throws.
		return true
	}
	isRestaged := func(old *evaluate.Entry) bool {
		return len(old.Plan.Mocks) == 0 && e.Focus().Value != nil && old.Focus().Value != nil && oracle.Telling(old.Checks[0]) && inputs.Same(*old.Focus().Value, *e.Focus().Value)
	}
	if len(ch.patches(e)) > 0 && e.Failure == "" && !e.Plan.Has(plan.Throw) && ch.anyChosen(isRestaged) {
		// A mock would stage a result that the real thing has given already.
		return true
	}
	return isHeavy(e.Plan) && len(ch.chosen) > 0 && !ch.newFailure(e) && !slices.ContainsFunc(probes, func(i int) bool {
		probe := ch.evaluator.Unit.Probes[i]
		return probe.Scope == ch.archive.Target.Scope || len(probe.Lines) > 0
	})
}

// wanders reports whether an entry goes on after its own result has said enough: to make other objects, past a refusal, or among fakes.
func (ch *Chooser) wanders(e *evaluate.Entry) bool {
	result := e.Checks[0]
	return result.Step == e.Plan.Focus && oracle.Telling(result) && slices.ContainsFunc(e.Plan.Steps[e.Plan.Focus+1:], func(step plan.Step) bool {
		callable := ch.evaluator.Unit.Callables[step.Call]
		return callable != nil && (callable.Result != nil && callable.Result.Kind == plan.Instance || (e.Refuses() || isHeavy(e.Plan)) && !callable.OnlyReads())
	})
}

// objection says why an entry would make a test that is better not had, or returns "".
func (ch *Chooser) objection(e *evaluate.Entry) string {
	switch patches := len(ch.patches(e)); {
	case ch.evaluator.Source.Absurd(e.Plan):
		return "only inputs that make no sense were found to work"
	case e.OffType && !e.Refuses() && !ch.archive.TakesOwnPath(e):
		return "only arguments of the wrong type were found to work"
	case ch.handsOnGuess(e):
		return "assay had to guess what a collaborator returns, and its tests would only find that guess in the result"
	case e.Focus().Thrown != nil && e.Focus().Thrown.Value.Name == "AssertionError" && !e.ThrowsInOwnFile():
		return "only calls were found that fail an assertion in other code, such as a mock of the project's own"
	case restatesTable(e):
		return "its tests would only restate a large table"
	case patches > limits.Patches:
		return fmt.Sprintf("its tests would replace %d of the functions that it uses, and so pin how it works and not what it does", patches)
	case len(ch.replaced(e)) > limits.Replacements:
		return fmt.Sprintf("its tests would each have to replace %d functions to be harmless", len(ch.replaced(e)))
	case e.Throws(plan.Library) && ch.archive.Typical != nil && isHeavy(e.Plan) && !ch.blamesAnArgument(e):
		return "only calls were found that fail for their own set-up"
	}
	return ""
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

// raisesItself reports whether an entry's error comes from code that the target answers for.
func (ch *Chooser) raisesItself(e *evaluate.Entry) bool {
	thrown := e.Focus().Thrown
	if !e.ThrowsInOwnFile() {
		return false
	}
	for i, scope := range ch.evaluator.Unit.Scopes {
		if ch.archive.Owns(i) && scope.Line <= thrown.Line && thrown.Line <= scope.EndLine {
			return true
		}
	}
	return thrown.Line == 0
}

// isBlurred reports whether a case asserts a call of which it can tell no argument.
func isBlurred(c *Case) bool {
	return slices.ContainsFunc(c.Entry.Checks, func(check plan.Check) bool {
		return len(check.Calls) > 1 && slices.ContainsFunc(check.Calls, func(call plan.Call) bool {
			args := call.Arguments().Parts()
			return len(args) > 0 && !slices.ContainsFunc(args, func(v plan.Value) bool { return v.Kind != plan.Opaque })
		})
	})
}

// showsNothing reports whether a call has no result to speak of, and leaves all that its case reads as it was.
func (c *Case) showsNothing() bool {
	result := c.Entry.Focus().Value
	return c.Role != Typical && (result == nil || oracle.Nothing(*result)) && len(c.Idle) == len(c.Checks) &&
		slices.ContainsFunc(c.Checks, func(check plan.Check) bool { return check.Step > c.Plan.Focus })
}

// showsSetUp reports whether a case that only kills mutants does so by an earlier call of its function, and its own call shows nothing.
func (c *Case) showsSetUp() bool {
	return c.Role == Killer && len(c.Idle) == len(c.Checks) && Calls(c.Plan, c.Plan.Steps[c.Plan.Focus].Call) > 0 && !c.Plan.HasLoop()
}

// saysNothingNew reports whether a case that kills no mutant reads back just what the first one does.
func (c *Case) saysNothingNew(first *Case) bool {
	return c != first && len(c.mutants) == 0 && !slices.ContainsFunc(c.Checks, func(check plan.Check) bool {
		return check.Step <= c.Plan.Focus || !slices.ContainsFunc(first.Checks, func(usual plan.Check) bool {
			isSame := usual.Kind == check.Kind && first.Plan.Steps[usual.Step].Call == c.Plan.Steps[check.Step].Call
			return isSame && inputs.Same(oracle.Expected(usual), oracle.Expected(check))
		})
	})
}
