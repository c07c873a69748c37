package naming

import (
	"slices"
	"strings"

	"assay/internal/engine/choose"
	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
)

// first returns the ways to name the input of the case that the others are told apart from, best first.
func (n *Namer) first(c *choose.Case) []string {
	p, isAlone := c.Plan, len(n.cases) == 1
	if loop := n.loop(p); loop != "" {
		return []string{"after " + loop}
	}
	namesInputs := strings.Contains(c.Outcome, " with the ")
	if namesInputs || isAlone && !strings.HasPrefix(c.Outcome, returns) && !c.Fails() {
		return nil
	}
	from := p.Focus
	if given(p.Steps[p.Focus].Args) == 0 && !isAlone {
		// The receiver is all the input that there is.
		from = 0
	}
	if text, ok := n.arguments(p, from, maxArguments); ok && !strings.Contains(text, `\\`) && !p.Has(plan.Func) {
		return []string{"for " + text}
	}
	if result := c.Entry.Focus().Value; !c.Fails() && (result == nil || !isBare(*result)) {
		return nil
	}
	return slices.Concat(n.preconditions(c), n.preparation(c))
}

// isBare reports whether a result says nothing of why it came about.
func isBare(result plan.Value) bool {
	_, isNumber := result.Numeric()
	isWord := result.Kind == plan.String && len(inputs.Words(result.Text)) == 1 || result.Kind == plan.Ref
	return isNumber || isWord || result.Kind == plan.Bool
}

// preconditions states what the first case has that the others lack, where each such lack was seen to change the outcome.
func (n *Namer) preconditions(first *choose.Case) []string {
	var clauses []string
	for _, other := range n.cases[1:] {
		if len(other.Contrasts) != 1 || other.Contrasts[0].Call != nil || other.Entry.ResultKey() == first.Entry.ResultKey() {
			continue
		}
		contrast := other.Contrasts[0]
		subject, reversed := n.subject(other.Plan, contrast.Slot), contrast.Departure
		reversed.Value, reversed.Usual = contrast.Usual, contrast.Value
		words := n.state(subject, reversed).when
		if inputs.Blank(contrast.Value) && contrast.Value.Kind != plan.Record && contrast.Usual.Kind != plan.Bool && !contrast.InFake() {
			words = subject + " is set"
		}
		isTold := slices.ContainsFunc(clauses, func(clause string) bool { return strings.HasPrefix(clause, subject+" ") })
		if words != "" && !isTold && !strings.Contains(words, " differs") {
			clauses = append(clauses, words)
		}
	}
	if text := conjunction(clauses); text != "" && len(text) <= maxCondition {
		return []string{"when " + text}
	}
	return nil
}

// preparation names the last thing that a case does to its receiver ahead of its focus, or says that it does nothing.
func (n *Namer) preparation(c *choose.Case) []string {
	p := c.Plan
	for i, step := range slices.Backward(p.Steps[:p.Focus]) {
		callable := n.unit.Callables[step.Call]
		if callable != nil && callable.Receiver != nil && !callable.OnlyReads() {
			return []string{tidyCondition.Replace("with " + n.setUp(p, choose.Contrast{Departure: inputs.Departure{Slot: inputs.Slot{Step: i}}, Call: callable}).with)}
		}
	}
	receiver := n.unit.Callables[p.Steps[p.Focus].Call].Receiver
	if receiver != nil && p.Focus == 1 && len(p.Mocks) == 0 && inputs.Blank(plan.Value{Items: p.Steps[0].Args}) {
		return []string{"for a new " + typeName(receiver.Name)}
	}
	return nil
}
