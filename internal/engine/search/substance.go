package search

import (
	"slices"
	"strings"

	"assay/internal/engine/choose"
	"assay/internal/engine/inputs"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// onlyRefuses reports whether cases that take different ways all return one and the same report of an error.
func onlyRefuses(cases []*choose.Case) bool {
	first := cases[0].Entry
	return first.Failure == "" && first.Refuses() &&
		!slices.ContainsFunc(cases, func(c *choose.Case) bool { return c.Entry.ResultKey() != first.ResultKey() }) &&
		slices.ContainsFunc(cases, func(c *choose.Case) bool { return !slices.Equal(c.Entry.Outcome.Hits, first.Outcome.Hits) })
}

// hasOneAnswer reports whether all that some cases show is the result true, or all is false.
func hasOneAnswer(cases []*choose.Case) bool {
	return !slices.ContainsFunc(cases, func(c *choose.Case) bool {
		return len(c.Checks) != 1 || c.Checks[0].Want.Kind != plan.Bool || c.Checks[0].Step != c.Plan.Focus || !inputs.Same(c.Checks[0].Want, cases[0].Checks[0].Want)
	})
}

// onlyGivesBack reports whether all that some cases show is one and the same argument, returned as it came.
func onlyGivesBack(cases []*choose.Case) bool {
	first := cases[0].Plan
	for i, arg := range first.Steps[first.Focus].Args {
		givesItBack := func(c *choose.Case) bool {
			result, args := c.Entry.Focus().Value, c.Plan.Steps[c.Plan.Focus].Args
			if result != nil && result.Kind == plan.Tuple && len(result.Items) == 2 && oracle.Nothing(result.Items[1]) {
				result = &result.Items[0]
			}
			return len(c.Checks) == 1 && result != nil && i < len(args) && result.Kind == plan.String && result.Text == args[i].Text
		}
		if arg.Kind == plan.String && !slices.ContainsFunc(cases, func(c *choose.Case) bool { return !givesItBack(c) }) {
			return true
		}
	}
	return false
}

// ignoresResult reports whether a case gets a result that is no fake's, and asserts only calls.
func ignoresResult(c *choose.Case) bool {
	result := c.Entry.Focus().Value
	hasFakeObject := c.Plan.Any(func(v plan.Value) bool {
		return v.Kind == plan.Func && len(v.Items) > 0 && v.Items[0].Has(plan.Func, plan.Self)
	})
	// A function that is returned shows in a call of it.
	isUsed := slices.ContainsFunc(c.Plan.Steps[c.Plan.Focus+1:], func(step plan.Step) bool {
		return step.Receiver != nil && step.Receiver.Index() == c.Plan.Focus
	})
	return result != nil && !oracle.Nothing(*result) && !isUsed && !hasFakeObject && !inputs.IsReply(c.Plan, "", *result) &&
		!slices.ContainsFunc(c.Checks, func(check plan.Check) bool { return check.Kind != plan.Called })
}

// readsBackNothing reports whether a case with files or mocks looks at its object afterwards, and would find the same had its function done nothing.
func readsBackNothing(c *choose.Case) bool {
	return (len(c.Plan.Mocks) > 0 || c.Plan.Has(plan.Path)) && len(c.Idle) == len(c.Checks) &&
		slices.ContainsFunc(c.Checks, func(check plan.Check) bool { return check.Step > c.Plan.Focus })
}

// hasEmptyItem reports whether a case passes a list with a record in which nothing is filled.
func hasEmptyItem(c *choose.Case) bool {
	return plan.Value{Items: c.Plan.Steps[c.Plan.Focus].Args}.Any(func(v plan.Value) bool {
		return v.Kind == plan.List && len(v.Items) > 0 && v.Items[0].Kind == plan.Record && inputs.Hollow("", v.Items[0])
	})
}

// missesResult reports whether a target is meant to return something, and the cases only ever see it return undefined.
func missesResult(r *Report, cases []*choose.Case) bool {
	return !r.Target.Callable.Void && !slices.ContainsFunc(cases, func(c *choose.Case) bool {
		result := c.Entry.Focus().Value
		return !c.Fails() && (result == nil || result.Kind != plan.Undefined)
	})
}

// hasSubstance reports whether a case asserts anything but no result, a zero, or an empty text, file or collection. The error of a library, or of a later call, is none.
func hasSubstance(c *choose.Case) bool {
	return !c.Entry.Throws(plan.Library) && slices.ContainsFunc(c.Checks, func(check plan.Check) bool {
		if _, fails := plan.ReturnedError(check.Want); (fails || oracle.Nothing(check.Want)) && check.Step > c.Plan.Focus && !findsRemoved(c, check) {
			return false
		}
		if check.Kind == plan.Returns && check.Step == c.Plan.Focus && oracle.Nothing(check.Want) {
			return false
		}
		if check.Kind == plan.Leaves {
			return check.Want.Kind != plan.String || strings.TrimSpace(check.Want.Text) != ""
		}
		isBlankResult := check.Kind == plan.Returns && check.Step == c.Plan.Focus && isVoid(check.Want)
		return inputs.Edge(check.Want) != inputs.Empty && !isBlankResult && !holdsOnlyUndefined(check.Want)
	})
}

// isVoid reports whether a result is blank throughout, and has no flag or item that says something by being there.
func isVoid(result plan.Value) bool {
	return inputs.Blank(result) && !result.Any(func(v plan.Value) bool { return v.Kind == plan.Bool || v.Kind != plan.Tuple && len(v.Items) > 0 })
}

// holdsOnlyUndefined reports whether a collection was made of parts that its input did not have.
func holdsOnlyUndefined(v plan.Value) bool {
	return v.Has(plan.Undefined) && !v.Any(func(part plan.Value) bool { return len(part.Parts()) == 0 && part.Kind != plan.Undefined })
}

// findsRemoved reports whether a check finds a value absent after a call that is a method of the same object, and so may have removed it.
func findsRemoved(c *choose.Case, check plan.Check) bool {
	return oracle.Nothing(check.Want) && c.Plan.Steps[c.Plan.Focus].Receiver != nil
}

// saysSomething reports whether a case asserts more than that there is an object of some class.
func saysSomething(c *choose.Case) bool {
	return slices.ContainsFunc(c.Checks, func(check plan.Check) bool { return oracle.Telling(check) || check.Want.Kind != plan.Object })
}

// isMoreThanAnEcho reports whether a case asserts anything but a fake's reply, a call to one with no arguments, or a bare class.
func isMoreThanAnEcho(c *choose.Case) bool {
	return slices.ContainsFunc(c.Checks, func(check plan.Check) bool {
		if check.Kind == plan.Called {
			hasArguments := slices.ContainsFunc(check.Calls, func(call plan.Call) bool { return len(call.Arguments().Parts()) > 0 })
			return hasArguments || !c.Plan.Any(func(v plan.Value) bool { return v.Kind == plan.Func && len(v.Items) > 0 && v.Text == check.Name })
		}
		isBare := check.Want.Kind == plan.Object && !oracle.Telling(check)
		return check.Kind != plan.Returns || !isBare && !inputs.IsReply(c.Plan, "", check.Want)
	})
}

// logsAnError reports whether a case's function logs an error that it was not given.
func logsAnError(c *choose.Case) bool {
	return !c.Plan.Has(plan.Error) && slices.ContainsFunc(c.Entry.Outcome.Calls, func(call plan.Call) bool {
		return oracle.IsComplaint(call.Label) && call.Arguments().Has(plan.Error)
	})
}
