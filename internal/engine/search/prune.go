package search

import (
	"slices"

	"assay/internal/engine/inputs"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// finish trims each chosen case to the assertions that matter, and orders the
// cases as a reader expects: the happy path first and the errors last.
func (x *explorer) finish() []*Case {
	x.allow(0.05)
	x.chosen = slices.DeleteFunc(x.chosen, func(c *Case) bool { return !x.claimSomething(c) })
	for _, c := range x.chosen {
		x.prune(c)
		x.pruneFields(c)
		c.publish()
	}
	cases := slices.Clone(x.chosen)
	rank := func(c *Case) int { return 10*boolInt(c.Fails()) + min(int(c.Role), 1) + boolInt(c.Role == Edge) }
	slices.SortStableFunc(cases, func(a, b *Case) int { return rank(a) - rank(b) })
	return cases
}

// claimSomething mends a case that asserts only that fakes are not called, when no
// input has them called. It reports false if the case has nothing else to show.
func (x *explorer) claimSomething(c *Case) bool {
	e := *c.entry
	if slices.ContainsFunc(e.checks, func(check plan.Check) bool { return check.Kind != plan.Called || x.called[check.Name] }) ||
		slices.ContainsFunc(x.mutatedOutcomes(c), func(o plan.Outcome) bool { return len(o.Calls) > len(e.outcome.Calls) }) {
		return true
	}
	result := e.focus().Value
	if result == nil || !oracle.Nothing(*result) {
		e.checks = nil
		x.noteTrouble(&e)
		return false
	}
	e.checks = []plan.Check{{Kind: plan.Returns, Step: e.plan.Focus, Want: *result}}
	c.entry = &e
	return true
}

// publish copies the entry's evidence to the part of the case that is printed.
func (c *Case) publish() {
	c.Plan, c.Checks = c.entry.plan, c.entry.checks
	c.Awaited = make([]bool, len(c.Plan.Steps))
	for i, step := range c.entry.outcome.Steps[:min(len(c.entry.outcome.Steps), len(c.Awaited))] {
		c.Awaited[i] = step.Awaited
	}
	c.Idle = nil
	c.Plan.Walk(func(v plan.Value) {
		if v.Idle {
			c.Idle = append(c.Idle, v.Text)
		}
	})
}

func (x *explorer) prune(c *Case) {
	e := c.entry
	optional := func(check plan.Check) bool { return check.Step > e.plan.Focus || check.Kind == plan.Called }
	if len(e.plan.Steps) == e.plan.Focus+1 && !slices.ContainsFunc(e.checks, optional) {
		return
	}
	mutated := x.mutatedOutcomes(c)

	// The least informative checks are offered for removal first.
	order := slices.DeleteFunc(slices.Clone(e.checks), func(check plan.Check) bool { return !optional(check) })
	slices.Reverse(order)
	slices.SortStableFunc(order, func(a, b plan.Check) int { return x.interest(e, a) - x.interest(e, b) })
	checks := e.checks
	for _, check := range order {
		rest := slices.DeleteFunc(slices.Clone(checks), func(other plan.Check) bool {
			return other.Kind == check.Kind && other.Step == check.Step && other.Name == check.Name
		})
		if !x.worthKeeping(c, check, rest) && oracle.Assertable(rest) &&
			!slices.ContainsFunc(mutated, func(o plan.Outcome) bool { return oracle.Pass(rest, o) }) {
			checks = rest
		}
	}
	if trimmed := x.withoutIdleSteps(e, checks); trimmed != nil && len(x.victims(trimmed, c.mutants)) == len(c.mutants) {
		c.entry = trimmed
	}
}

// maxFields is the number of an object's fields that any test may assert.
const maxFields = 3

// pruneFields spares the reader those fields of a large object that are as in the
// typical case, unless a mutant shows in them.
func (x *explorer) pruneFields(c *Case) {
	e, usual := c.entry, x.chosen[0].entry.focus().Value
	if c == x.chosen[0] || usual == nil || e.checks[0].Kind != plan.Returns || e.checks[0].Want.Kind != plan.Object || len(e.checks[0].Want.Fields) <= maxFields {
		return
	}
	mutated := x.mutatedOutcomes(c)
	trimmed := *e
	for _, field := range slices.Backward(e.checks[0].Want.Fields) {
		checks := slices.Clone(trimmed.checks)
		want := &checks[0].Want
		want.Fields = slices.DeleteFunc(slices.Clone(want.Fields), func(f plan.Field) bool { return f.Name == field.Name })
		asUsual := slices.ContainsFunc(usual.Fields, func(f plan.Field) bool { return f.Name == field.Name && inputs.Same(f.Value, field.Value) })
		if (asUsual || len(want.Fields) >= maxFields && want.Text != "") && oracle.Telling(checks[0]) &&
			!slices.ContainsFunc(mutated, func(o plan.Outcome) bool { return oracle.Pass(checks, o) }) {
			trimmed.checks = checks
		}
	}
	c.entry = &trimmed
}

// mutatedOutcomes returns what the case's plan does under each mutant that it answers for.
func (x *explorer) mutatedOutcomes(c *Case) []plan.Outcome {
	duels := make([]duel, len(c.mutants))
	for i, m := range c.mutants {
		duels[i] = duel{c.entry, m}
	}
	return x.fight(duels)
}

// interest ranks a check: one that differs among the target's cases shows the
// effect of the call, and an empty value shows little.
func (x *explorer) interest(e *entry, check plan.Check) int {
	if check.Kind == plan.Called {
		return 3*boolInt(len(check.Calls) > 0) - boolInt(!x.called[check.Name])
	}
	varies := slices.ContainsFunc(x.chosen, func(other *Case) bool {
		return slices.ContainsFunc(other.entry.checks, func(o plan.Check) bool {
			return o.Kind == plan.Returns && other.entry.plan.Steps[o.Step].Call == e.plan.Steps[check.Step].Call && !inputs.Same(o.Want, check.Want)
		})
	})
	return 2*boolInt(varies) + boolInt(oracle.Telling(check) && inputs.Edge(check.Want) == "" && check.Want.Text != "false")
}

// worthKeeping reports whether a reader would miss a check that kills no mutant.
func (x *explorer) worthKeeping(c *Case, check plan.Check, rest []plan.Check) bool {
	telling := 0
	for _, other := range rest {
		telling += boolInt(oracle.Telling(other))
	}
	if check.Kind == plan.Called {
		// The call to a fake that returns nothing is the outcome itself.
		command := false
		c.entry.plan.Walk(func(v plan.Value) {
			command = command || v.Kind == plan.Func && v.Text == check.Name && len(v.Items) == 0
		})
		return len(check.Calls) > 0 && (c.Role == Typical || command || telling == 0)
	}
	callable := x.unit.Callables[c.entry.plan.Steps[check.Step].Call]
	if callable.Receiver != nil && callable.Receiver.Sink && oracle.Telling(check) && inputs.Edge(check.Want) == "" && telling < 4 {
		// What went to a writer is the outcome itself.
		return true
	}
	if !oracle.Telling(check) {
		// An error that a needed step returns must not go unchecked.
		return !callable.Reads && callable.Form != plan.Getter && x.feedsLaterCheck(check.Step, rest)
	}
	return telling == 0 || c.Role == Typical && telling < 2 && !slices.ContainsFunc(rest, func(other plan.Check) bool {
		return other.Step == c.entry.plan.Focus && other.Kind == plan.Returns && oracle.Telling(other)
	})
}

func (x *explorer) feedsLaterCheck(step int, checks []plan.Check) bool {
	return slices.ContainsFunc(checks, func(c plan.Check) bool { return c.Step > step })
}

// withoutIdleSteps removes the steps after the focus that no check needs.
func (x *explorer) withoutIdleSteps(e *entry, checks []plan.Check) *entry {
	trimmed := *e
	trimmed.checks = checks
	for i := len(e.plan.Steps) - 1; i > e.plan.Focus; i-- {
		if slices.ContainsFunc(trimmed.checks, func(c plan.Check) bool { return c.Step == i }) {
			continue
		}
		p, ok := inputs.WithoutStep(trimmed.plan, i)
		if !ok || len(p.Steps) != len(trimmed.plan.Steps)-1 {
			continue
		}
		shifted := slices.Clone(trimmed.checks)
		for n := range shifted {
			shifted[n].Step -= boolInt(shifted[n].Step > i)
		}
		if next := x.newEntry(x.source, p, x.execute(x.Worker, []plan.Run{{Plan: p}})[0]); next.usable() && oracle.Pass(shifted, next.outcome) {
			trimmed = *next
			trimmed.checks = shifted
		}
	}
	if !oracle.Pass(trimmed.checks, trimmed.outcome) {
		return nil
	}
	return &trimmed
}
