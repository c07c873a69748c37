package choose

import (
	"slices"
	"strings"
	"unicode"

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
	isAtLimit := len(ch.atLimits(kills)) > 0
	if ch.ledger.IsNarrow {
		return !ch.wanders(e) && (isAtLimit || !ch.hasStump(e))
	}
	if ch.wanders(e) || !isAtLimit && (e.Refuses() && !ch.isPlainRefusal(e) || ch.hasStump(e)) {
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

// atLimits returns those of some mutants that move a limit.
func (ch *Chooser) atLimits(mutants []int) []int {
	return slices.DeleteFunc(slices.Clone(mutants), func(m int) bool { return !ch.evaluator.Unit.Mutants[m-1].MovesLimit() })
}

// hasStump reports whether an entry has an empty key, or a lone letter, digit or space in a field whose name calls for more,
// as only a check for an empty text that is off by one would need.
func (ch *Chooser) hasStump(e *evaluate.Entry) bool {
	source := ch.evaluator.Source
	return len(ch.chosen) > 0 && slices.ContainsFunc(source.Departures(e.Plan, ch.chosen[0].Entry.Plan), func(d inputs.Departure) bool {
		isLone := d.Value.Kind == plan.String && len(d.Value.Text) == 1 && len(d.Usual.Text) != 1
		isEmptyKey := d.Name == "key" && d.Depth > 0 && inputs.Edge(d.Value) == inputs.Empty
		return isEmptyKey || isLone && d.Depth > 0 && !inputs.IsVague(d.Name) && strings.ContainsFunc(d.Value.Text, func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Space) })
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

// isDetail reports whether some new probes are too little for a case.
func (ch *Chooser) isDetail(e *evaluate.Entry, probes []int) bool {
	var hasLine, hasOwn, hasOwnLine bool
	for _, i := range probes {
		probe := ch.evaluator.Unit.Probes[i]
		isLine, isOwn := len(probe.Lines) > 0, probe.Scope == ch.archive.Target.Scope
		hasLine, hasOwn, hasOwnLine = hasLine || isLine, hasOwn || isOwn, hasOwnLine || isLine && isOwn
	}
	switch {
	case ch.isGuesswork(e) && !hasLine:
		// It is one more way to the same refusal.
		return true
	case passesOn(e) && ch.archive.Typical != nil && !hasOwnLine:
		// The test would expect the error that its own fake throws.
		return true
	case ch.restages(e):
		return true
	}
	// Among fakes, how some helper decides is not worth a test.
	return isHeavy(e.Plan) && len(ch.chosen) > 0 && !ch.newFailure(e) && !hasOwn && !hasLine
}

// restages reports whether an entry replaces a function, only to give a result that a case with no mocks has.
func (ch *Chooser) restages(e *evaluate.Entry) bool {
	result := e.Focus().Value
	if result == nil || len(ch.patches(e)) == 0 || e.Failure != "" || e.Plan.Has(plan.Throw) {
		return false
	}
	return ch.anyChosen(func(old *evaluate.Entry) bool {
		given := old.Focus().Value
		return len(old.Plan.Mocks) == 0 && given != nil && oracle.Telling(old.Checks[0]) && inputs.Same(*given, *result)
	})
}

// wanders reports whether an entry goes on after its own result has said enough: to make other objects, past a refusal, among fakes,
// or to call its function on other arguments, which is another test.
func (ch *Chooser) wanders(e *evaluate.Entry) bool {
	result, focus := e.Checks[0], e.Plan.Steps[e.Plan.Focus]
	isAnother := func(step plan.Step) bool { return step.Call == focus.Call && !inputs.SameStep(step, focus) }
	if slices.ContainsFunc(e.Plan.Steps[e.Plan.Focus+1:], isAnother) {
		return true
	}
	return result.Step == e.Plan.Focus && oracle.Telling(result) && slices.ContainsFunc(e.Plan.Steps[e.Plan.Focus+1:], func(step plan.Step) bool {
		callable := ch.evaluator.Unit.Callables[step.Call]
		return callable != nil && (callable.Result != nil && callable.Result.Kind == plan.Instance || (e.Refuses() || isHeavy(e.Plan)) && !callable.OnlyReads())
	})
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
