package printer

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/plan"
	"assay/internal/engine/python/types"
	"assay/internal/engine/suite"
)

// unnamedRows returns the calls that a target's tables make in rows with no id.
func (p *printer) unnamedRows(prefix string) map[string]bool {
	calls := map[string]bool{}
	for _, tested := range p.tested {
		if p.tables[tested.Test] && strings.HasPrefix(tested.Test, prefix) {
			calls[p.m.CallText(tested.Plan)] = true
		}
	}
	return calls
}

// isKnownByCall reports whether a case's call says all there is to say of it, so
// that its row needs no id to be found again. A case that is in doubt keeps its id.
func (p *printer) isKnownByCall(c *plan.Case) bool {
	steps := c.Plan.Steps
	if len(c.Plan.Mocks) > 0 || c.Plan.Focus < len(steps)-1 {
		return false
	}
	for _, check := range c.Checks {
		returnsValue := check.Kind == plan.Returns && !check.Want.Has(plan.Opaque, plan.Error)
		if !returnsValue && check.Kind != plan.Throws {
			return false
		}
	}
	for _, step := range steps {
		args := plan.Value{Kind: plan.List, Items: step.Args}
		plain := suite.IsStatic(c, args) && p.isPlainCall(steps, step)
		args.Walk(func(v plan.Value) { plain = plain && p.isPlainValue(v) })
		if !plain {
			return false
		}
	}
	return true
}

// plainOperator matches the spellings that name no method, or begin with their receiver and end with their operand.
var plainOperator = regexp.MustCompile(`^(|\{0\} \S+ \{1\}|\{1\} in \{0\}|\{0\}\[\{1\}\]|\w+\(\{0\}\))$`)

func (p *printer) isPlainCall(steps []plan.Step, step plan.Step) bool {
	callables := p.m.Unit.Callables
	c := callables[step.Call]
	switch {
	case c == nil:
		return callables[step.Args[0].Name] != nil
	case types.SpellingOf(c).Context, !plainOperator.MatchString(types.SpellingOf(c).Operator):
		return false
	case step.Receiver == nil:
		return true
	}
	// On an instance of a subclass, the same text would be a call of that class's method.
	first := steps[step.Receiver.Index()]
	maker := callables[first.Call]
	if maker == nil {
		maker = callables[first.Args[0].Name]
	}
	return maker != nil && maker.Result != nil && slices.Contains(maker.Result.Methods, c)
}

// isPlainValue accepts a literal, a member of a class, and a call of a known maker.
func (p *printer) isPlainValue(v plan.Value) bool {
	switch v.Kind {
	case plan.Omit, plan.Null, plan.Bool, plan.Int, plan.Float, plan.String, plan.Time:
		return true
	case plan.Bytes, plan.List, plan.Tuple, plan.Set, plan.Map:
		return v.Name == "" || v.Name == "tuple"
	case plan.Record, plan.Make:
		return v.Name == "" || p.m.Unit.Callables[v.Name] != nil
	case plan.Ref:
		return types.IsConstant(v.Name)
	}
	return false
}
