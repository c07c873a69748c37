package choose

import (
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/mutation"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// Finish trims each case to the assertions that matter, and orders the cases as
// a reader expects: the happy path first and the errors last.
func (ch *Chooser) Finish() []*Case {
	ch.chosen = slices.DeleteFunc(ch.chosen, func(c *Case) bool { return !ch.claimSomething(c) })
	for _, c := range ch.chosen {
		c.Idle = ch.idleChecks(c.Entry)
		ch.onlySucceed(c)
		ch.pruneChecks(c)
		ch.pruneConstants(c)
		ch.pruneFields(c)
		ch.abridge(c)
		c.Idle = ch.idleChecks(c.Entry)
		ch.assertUntouched(c)
	}
	for _, c := range ch.chosen {
		ch.readAsFirst(c)
	}
	// The steps that only read are gone by now, and with them the need for much of the input.
	ch.trimMembers()
	for _, c := range ch.chosen {
		ch.followFirst(c)
		c.Idle, c.Emptied = ch.idleChecks(c.Entry), ch.whenEmptied(c.Entry)
		c.Publish()
	}
	cases := slices.DeleteFunc(slices.Clone(ch.chosen), func(c *Case) bool {
		isRepeat := c.addsNothingTo(ch.chosen[0]) || ch.repeatsAfterIdleCall(c) || ch.onlyTakesAnotherWay(c)
		return isRepeat || ch.isPadding(c) || ch.isClutter(c) || ch.onlyRunsHelper(c)
	})
	cases = ch.withFewHeavy(withFewSilent(cases))
	slices.SortStableFunc(cases, func(a, b *Case) int { return a.place() - b.place() })
	for _, c := range cases {
		c.Contrasts = ch.contrasts(c.Entry, cases[0].Entry)
	}
	// That nothing changes is worth a test where one thing is the cause, or where it is given nothing. Otherwise the case only runs lines.
	return slices.DeleteFunc(cases, func(c *Case) bool {
		return c.showsNothing() && len(c.Contrasts) > 1 && !c.isGivenBlanks() || c.isTangled()
	})
}

func (c *Case) place() int {
	const typical, ordinary, edge, errors = 0, 1, 2, 3
	place := ordinary
	switch {
	case c.Role == Edge, c.Role != Typical && !c.Entry.Telling(), len(c.Idle) == len(c.Checks) && c.Checks[0].Kind != plan.Returns:
		place = edge
	case c.Role == Typical:
		place = typical
	}
	if c.Entry.Refuses() && c.Role != Typical {
		place += errors
	}
	return place
}

// mutated returns what the case's plan does under each mutant that it answers for.
func (ch *Chooser) mutated(c *Case) []plan.Outcome {
	return ch.ledger.tester.Outcomes(&c.Entry.Test, c.mutants)
}

// idleChecks returns those of an entry's checks that hold with the function's body emptied.
func (ch *Chooser) idleChecks(e *evaluate.Entry) []plan.Check {
	if ch.emptied() == 0 {
		return nil
	}
	o := ch.whenEmptied(e)
	return slices.DeleteFunc(slices.Clone(e.Checks), func(check plan.Check) bool { return !oracle.Holds(check, o) })
}

// whenEmptied returns what an entry's plan does with the function's body emptied, if that can be seen.
func (ch *Chooser) whenEmptied(e *evaluate.Entry) plan.Outcome {
	if ch.emptied() == 0 {
		return plan.Outcome{}
	}
	return ch.ledger.tester.Outcomes(&e.Test, []int{ch.emptied()})[0]
}

func failOnAll(checks []plan.Check, outcomes []plan.Outcome) bool {
	test := &oracle.Test{Checks: checks}
	return !slices.ContainsFunc(outcomes, func(o plan.Outcome) bool { return !mutation.Kills(test, o) })
}

// claimSomething mends a case that asserts only that fakes are not called, when no
// input has them called. It reports false if the case has nothing else to show.
func (ch *Chooser) claimSomething(c *Case) bool {
	e := *c.Entry
	if slices.ContainsFunc(e.Checks, func(check plan.Check) bool { return check.Kind != plan.Called || ch.archive.Called[check.Name] }) {
		return true
	}
	mutated := ch.mutated(c)
	if slices.ContainsFunc(mutated, func(o plan.Outcome) bool { return len(o.Calls) > len(e.Outcome.Calls) }) {
		// A fault would have them called.
		return true
	}
	result := e.Focus().Value
	if result == nil || !oracle.Nothing(*result) {
		e.Checks = nil
		ch.archive.AddTrouble(&e)
		return false
	}
	e.Checks = []plan.Check{{Kind: plan.Returns, Step: e.Plan.Focus, Want: *result}}
	c.Entry = &e
	return true
}

// pruneChecks removes the checks on calls and on later steps that neither a
// mutant nor a reader needs.
func (ch *Chooser) pruneChecks(c *Case) {
	e := c.Entry
	optional := slices.DeleteFunc(slices.Clone(e.Checks), func(check plan.Check) bool {
		isSetUps := check.Kind == plan.Leaves && c.IsIdle(check)
		return check.Step <= e.Plan.Focus && check.Kind != plan.Called && !ch.isVoidResult(e, check) && !isSetUps
	})
	if len(optional) == 0 && len(e.Plan.Steps) == e.Plan.Focus+1 {
		return
	}
	mutated := ch.mutated(c)
	// The least informative checks are offered for removal first.
	slices.Reverse(optional)
	slices.SortStableFunc(optional, func(a, b plan.Check) int { return ch.interest(c, a) - ch.interest(c, b) })
	checks := e.Checks
	for _, check := range optional {
		rest := slices.DeleteFunc(slices.Clone(checks), check.SameSubject)
		setsApart := check.Kind == plan.Called && ch.passesForFirst(c, rest) && !ch.passesForFirst(c, checks)
		if !setsApart && !ch.readerWouldMiss(c, check, rest) && oracle.Assertable(rest) && failOnAll(rest, mutated) {
			checks = rest
		}
	}
	trimmed := ch.withoutIdleSteps(e, checks)
	if !oracle.Pass(trimmed.Checks, trimmed.Outcome) {
		return
	}
	killed := ch.ledger.tester.Killed(&trimmed.Test, c.mutants)
	if len(killed) == len(c.mutants) {
		c.Entry = trimmed
	}
}

// isVoidResult reports whether a check says that the focus returns undefined, as it does on the happy path.
func (ch *Chooser) isVoidResult(e *evaluate.Entry, check plan.Check) bool {
	usual := ch.chosen[0].Entry.Focus().Value
	return check.Kind == plan.Returns && check.Step == e.Plan.Focus && check.Want.Kind == plan.Undefined && usual != nil && usual.Kind == plan.Undefined
}

// pruneFields spares the reader those fields of a large object that are as in the
// first case, unless a mutant shows in them.
func (ch *Chooser) pruneFields(c *Case) {
	usual, result := ch.chosen[0].Entry.Focus().Value, c.Entry.Checks[0]
	if c == ch.chosen[0] || usual == nil {
		return
	}
	if result.Kind != plan.Returns || result.Want.Kind != plan.Object || len(result.Want.Fields) <= limits.Fields {
		return
	}
	mutated := ch.mutated(c)
	trimmed := *c.Entry
	for _, field := range slices.Backward(result.Want.Fields) {
		checks := slices.Clone(trimmed.Checks)
		want := &checks[0].Want
		want.Fields = slices.DeleteFunc(slices.Clone(want.Fields), func(f plan.Field) bool { return f.Name == field.Name })
		asUsual := slices.ContainsFunc(usual.Fields, func(f plan.Field) bool { return f.Name == field.Name && inputs.Same(f.Value, field.Value) })
		shownAsText := want.Text != "" && len(want.Fields) >= limits.Fields
		if !asUsual && !shownAsText {
			continue
		}
		if oracle.Telling(checks[0]) && failOnAll(checks, mutated) {
			trimmed.Checks = checks
		}
	}
	c.Entry = &trimmed
}

// interest ranks a check by what it tells a reader.
func (ch *Chooser) interest(c *Case, check plan.Check) int {
	e, interest := c.Entry, 0
	if c.IsIdle(check) {
		interest += limits.IdleInterest
	}
	if check.Kind == plan.Called {
		if len(check.Calls) > 0 {
			interest += limits.CallInterest
		}
		if isCommand(e, check) {
			interest += limits.CallInterest
		}
		if !ch.archive.Called[check.Name] {
			interest += limits.UncalledInterest
		}
		return interest
	}
	varies := ch.anyChosen(func(other *evaluate.Entry) bool {
		return slices.ContainsFunc(other.Checks, func(o plan.Check) bool {
			sameReader := o.Kind == plan.Returns && other.Plan.Steps[o.Step].Call == e.Plan.Steps[check.Step].Call
			return sameReader && !inputs.Same(o.Want, check.Want)
		})
	})
	if varies {
		interest += limits.VaryingInterest
	}
	if hasContent(check) && check.Want.Text != "false" {
		interest += limits.ContentInterest
	}
	if showsInput(e.Plan, check) {
		interest += limits.ContentInterest
	}
	return interest
}

func hasContent(check plan.Check) bool { return oracle.Telling(check) && inputs.Edge(check.Want) == "" }

// readerWouldMiss reports whether a check is worth keeping though it kills no mutant.
func (ch *Chooser) readerWouldMiss(c *Case, check plan.Check, rest []plan.Check) bool {
	p := c.Entry.Plan
	telling := slices.DeleteFunc(slices.Clone(rest), func(other plan.Check) bool { return !oracle.Telling(other) })
	telling = slices.DeleteFunc(telling, func(other plan.Check) bool {
		return c.IsIdle(other) || check.Kind == plan.Called && other.Kind == plan.Returns && inputs.IsReply(p, check.Name, other.Want)
	})
	if check.Kind == plan.Called {
		return ch.callMatters(c, check, len(telling) == 0)
	}
	if check.Kind == plan.Leaves {
		return false // The set-up left that file.
	}
	if check.Step == p.Focus {
		return len(telling) == 0
	}
	callable := ch.evaluator.Unit.Callables[p.Steps[check.Step].Call]
	switch {
	case callable.ReadsSink() && hasContent(check) && len(telling) < limits.SinkChecks:
		// What went to a writer is the outcome itself.
		return true
	case !oracle.Telling(check):
		// An error that a needed step returns must not go unchecked.
		needed := slices.ContainsFunc(rest, func(other plan.Check) bool { return other.Step > check.Step })
		return needed && !callable.OnlyReads()
	case c.IsIdle(check):
		// That nothing changes is the point of a case that shows nothing else.
		return !slices.ContainsFunc(rest, oracle.Telling)
	case len(telling) == 0:
		return true
	}
	// The happy path shows where each of its inputs went, and each collection that it changes.
	changesCollection := callable.Form == plan.Getter && len(check.Want.Items) > 0
	return c.Role == Typical && len(telling) < limits.TypicalChecks && callable.OnlyReads() && (changesCollection || showsMore(p, check, telling))
}

// callMatters reports whether the calls to a fake are part of what a case is about.
func (ch *Chooser) callMatters(c *Case, check plan.Check, isLast bool) bool {
	switch {
	case len(check.Calls) == 0, c.IsIdle(check):
		return false
	case isLast:
		return true
	case c.Role == Typical:
		return isCommand(c.Entry, check) || showsInput(c.Entry.Plan, check)
	}
	asUsual := slices.ContainsFunc(ch.chosen[0].Entry.Checks, func(usual plan.Check) bool {
		return usual.Kind == plan.Called && usual.Name == check.Name && inputs.Same(oracle.Expected(usual), oracle.Expected(check))
	})
	return isCommand(c.Entry, check) && !asUsual
}

// isCommand reports whether a fake is called for its effect: it returns nothing, or the function's work ends with it.
func isCommand(e *evaluate.Entry, check plan.Check) bool {
	returnsNothing := e.Plan.Any(func(v plan.Value) bool { return v.Kind == plan.Func && v.Text == check.Name && len(v.Items) == 0 })
	last := oracle.LastCall(e.Outcome)
	isFinal := e.Failure == "" && last.Label == check.Name && len(last.Arguments().Parts()) > 0
	return returnsNothing || isFinal
}

// given returns what a plan passes, up to its focus.
func given(p plan.Plan) plan.Value {
	all := plan.Value{Fields: p.Mocks}
	for _, step := range p.Steps[:p.Focus+1] {
		all.Items = append(all.Items, step.Args...)
	}
	return all
}

func showsInput(p plan.Plan, check plan.Check) bool { return oracle.Shows(check, given(p)) }

// showsMore reports whether a check shows an argument of the focus that none of the others does.
func showsMore(p plan.Plan, check plan.Check, others []plan.Check) bool {
	return plan.Value{Items: p.Steps[p.Focus].Args}.Any(func(v plan.Value) bool {
		shows := func(c plan.Check) bool {
			return oracle.Shows(c, v) || v.Kind == plan.Bool && v.Text == "true" && inputs.Same(c.Want, v)
		}
		return len(v.Parts()) == 0 && shows(check) && !slices.ContainsFunc(others, shows)
	})
}

// withoutIdleSteps returns e with other checks, less the steps after the focus that none needs.
func (ch *Chooser) withoutIdleSteps(e *evaluate.Entry, checks []plan.Check) *evaluate.Entry {
	trimmed := *e
	trimmed.Checks = checks
	for i := len(e.Plan.Steps) - 1; i > e.Plan.Focus; i-- {
		if slices.ContainsFunc(trimmed.Checks, func(c plan.Check) bool { return c.Step == i }) {
			continue
		}
		p, ok := inputs.WithoutStep(trimmed.Plan, i)
		if !ok || len(p.Steps) != len(trimmed.Plan.Steps)-1 {
			// A later step needs its result.
			continue
		}
		shifted := slices.Clone(trimmed.Checks)
		for n := range shifted {
			if shifted[n].Step > i {
				shifted[n].Step--
			}
		}
		next := ch.evaluator.AsIs(p)
		for n, check := range shifted {
			// The calls that the step made to a fake go with it.
			if at := slices.IndexFunc(next.Checks, check.SameSubject); at >= 0 && check.Kind == plan.Called {
				shifted[n].Calls = check.Calls[:min(len(check.Calls), len(next.Checks[at].Calls))]
			}
		}
		if next.Usable() && oracle.Pass(shifted, next.Outcome) {
			trimmed = *next
			trimmed.Checks = shifted
		}
	}
	return &trimmed
}
