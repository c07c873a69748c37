package choose

import (
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// addsNothingTo reports whether a case, with its assertions trimmed, has nothing left to add to the first.
func (c *Case) addsNothingTo(first *Case) bool {
	leavesNothingAlone := len(c.Checks) == 1 && c.Checks[0].Untouched && inputs.Edge(c.Checks[0].Want) == inputs.Empty
	return c.Role != Typical && (leavesNothingAlone || c.IsBlurred() || c.showsSetUp() || c.saysNothingNew(first))
}

// repeatsAfterIdleCall reports whether a case is another one with one more call in its set-up, which changes nothing that it asserts.
func (ch *Chooser) repeatsAfterIdleCall(c *Case) bool {
	for i, step := range c.Plan.Steps[:c.Plan.Focus] {
		callable := ch.evaluator.Unit.Callables[step.Call]
		shorter, ok := inputs.WithoutStep(c.Plan, i)
		if !ok || callable == nil || callable.Receiver == nil || len(c.mutants) > 0 && !callable.OnlyReads() || c.Fails() {
			continue
		}
		key := (&evaluate.Entry{Test: oracle.Test{Plan: shorter}}).CallKey()
		if ch.anyChosen(func(other *evaluate.Entry) bool {
			return other.CallKey() == key && other.ResultKey() == c.Entry.ResultKey()
		}) {
			return true
		}
	}
	return false
}

// IsBlurred reports whether a case asserts a call of which it can tell no argument.
func (c *Case) IsBlurred() bool {
	return slices.ContainsFunc(c.Entry.Checks, func(check plan.Check) bool {
		return (len(check.Calls) > 1 || len(c.Entry.Checks) == 1) && slices.ContainsFunc(check.Calls, func(call plan.Call) bool {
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

// isGivenBlanks reports whether a case differs from the first only in what its call leaves empty.
func (c *Case) isGivenBlanks() bool {
	return !slices.ContainsFunc(c.Contrasts, func(contrast Contrast) bool {
		return contrast.Call != nil || contrast.Step != c.Plan.Focus || !inputs.Blank(contrast.Value)
	})
}

// isTangled reports whether a case with fakes differs from the first in so many ways that no reader could tell which matter.
func (c *Case) isTangled() bool {
	return isHeavy(c.Plan) && !c.Entry.Documented && len(c.Contrasts) >= limits.Contrasts
}

// showsSetUp reports whether a case that only kills mutants does so by an earlier call of its function, and its own call shows nothing.
func (c *Case) showsSetUp() bool {
	return c.Role == Killer && len(c.Idle) == len(c.Checks) && c.earlierCalls() > 0 && !c.Plan.HasLoop()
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

// onlySucceed has a case of a function whose whole job is to refuse assert that it does not, and read nothing afterwards.
func (ch *Chooser) onlySucceed(c *Case) {
	result := c.Entry.Focus().Value
	if result == nil || !oracle.Nothing(*result) || c.Entry.Checks[len(c.Entry.Checks)-1].Step == c.Entry.Plan.Focus || !slices.ContainsFunc(ch.chosen, (*Case).Fails) {
		return
	}
	hasEffect := ch.anyChosen(func(e *evaluate.Entry) bool { return e.Failure == "" && len(ch.idleChecks(e)) < len(e.Checks) })
	if !hasEffect {
		c.Entry = ch.withoutIdleSteps(c.Entry, []plan.Check{{Kind: plan.Returns, Step: c.Entry.Plan.Focus, Want: *result}})
	}
}

// onlyTakesAnotherWay reports whether a case runs no line of its own, kills no mutant, and has the outcome of an earlier one.
func (ch *Chooser) onlyTakesAnotherWay(c *Case) bool {
	earlier := ch.chosen[:slices.Index(ch.chosen, c)]
	return c.Role == Branch && !ch.hasLine(c) && len(c.mutants) == 0 && !c.failure &&
		slices.ContainsFunc(earlier, func(other *Case) bool { return other.Entry.ResultKey() == c.Entry.ResultKey() })
}

// onlyRunsHelper reports whether a case is there for some lines of a helper, and only sees its input come back.
func (ch *Chooser) onlyRunsHelper(c *Case) bool {
	isOwn := func(i int) bool { return ch.evaluator.Unit.Probes[i].Scope == ch.archive.Target.Scope }
	echoes := given(c.Plan).Any(func(v plan.Value) bool { return inputs.Alike(v, c.Checks[0].Want) })
	return c.Role == Branch && len(c.mutants) == 0 && !c.Fails() && echoes && !slices.ContainsFunc(c.probes, isOwn)
}

// hasLine reports whether a case is the first to run some line.
func (ch *Chooser) hasLine(c *Case) bool {
	return slices.ContainsFunc(c.probes, func(i int) bool { return len(ch.evaluator.Unit.Probes[i].Lines) > 0 })
}

// passesForFirst reports whether some checks of a later case hold for the first one's call too, and so show nothing of its own input.
func (ch *Chooser) passesForFirst(c *Case, checks []plan.Check) bool {
	first := ch.chosen[0].Entry
	return c != ch.chosen[0] && c.Entry.Plan.Focus == first.Plan.Focus && !slices.ContainsFunc(checks, func(check plan.Check) bool {
		return check.Step > first.Plan.Focus
	}) && oracle.Pass(checks, first.Outcome)
}

// isPadding reports whether a case takes a page of set-up to run no line of its own, and to show no more than
// the first does, or that something stays as it was which no other case sees change.
func (ch *Chooser) isPadding(c *Case) bool {
	if c == ch.chosen[0] || !c.Plan.Has(plan.Func, plan.Stub) || c.Fails() || ch.hasLine(c) || len(ch.atLimits(c.mutants)) > 0 {
		return false
	}
	return ch.passesForFirst(c, c.Checks) || c.showsNothing() && !slices.ContainsFunc(ch.chosen, c.readsWhatChangesIn)
}

// readsWhatChangesIn reports whether a case reads, after its call, something that another's call changes.
func (c *Case) readsWhatChangesIn(other *Case) bool {
	return slices.ContainsFunc(other.Checks, func(change plan.Check) bool {
		reader := other.Plan.Steps[change.Step].Call
		return !other.IsIdle(change) && slices.ContainsFunc(c.Checks, func(check plan.Check) bool {
			return check.Step > c.Plan.Focus && c.Plan.Steps[check.Step].Call == reader
		})
	})
}

// withFewSilent keeps only the first few of the cases that only kill a mutant, and assert no more than that a call returns, as the first does.
func withFewSilent(cases []*Case) []*Case {
	isSilent := func(c *Case) bool {
		return len(c.Checks) == 1 && c.Checks[0].Kind == plan.Returns && oracle.Nothing(c.Checks[0].Want)
	}
	if len(cases) == 0 || !isSilent(cases[0]) {
		return cases
	}
	silent := 0
	return slices.DeleteFunc(cases, func(c *Case) bool {
		if c.Role != Killer || !isSilent(c) {
			return false
		}
		silent++
		return silent > limits.SilentCases
	})
}

// isJunk reports whether a case has an input that only a search would come up with.
func (ch *Chooser) isJunk(c *Case) bool {
	return !c.Entry.Documented && (ch.evaluator.Source.Odd(c.Plan) || ch.evaluator.Source.Garbled(c.Plan))
}

// isClutter reports whether a later case has such an input, and no line of its own whose effect it shows.
func (ch *Chooser) isClutter(c *Case) bool {
	showsLine := ch.hasLine(c) && (len(c.mutants) > 0 || c.Fails())
	showsError := c.failure && !c.Entry.Throws(plan.Library)
	return c != ch.chosen[0] && c.Role != Extra && !showsLine && !showsError && len(ch.atLimits(c.mutants)) == 0 && ch.isJunk(c)
}

// withFewHeavy drops, from the last, the cases with fakes that run no line of their own, for as long as there are many.
func (ch *Chooser) withFewHeavy(cases []*Case) []*Case {
	for i := len(cases) - 1; i > 0 && len(cases) > limits.HeavyCases; i-- {
		c := cases[i]
		if c.Plan.Has(plan.Func, plan.Stub) && !ch.hasLine(c) && !c.failure && len(ch.atLimits(c.mutants)) == 0 {
			cases = slices.Delete(cases, i, i+1)
		}
	}
	return cases
}
