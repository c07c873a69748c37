package suite

import (
	"slices"
	"strings"

	"assay/internal/engine/plan"
)

// Distinct leaves out each case that is written just like an earlier one, as two
// plans are that differ only in the reply of an idle fake.
func Distinct(cases []*plan.Case, write func(*plan.Case) string) (kept, repeats []*plan.Case) {
	written := map[string]bool{}
	for _, c := range cases {
		text := write(c)
		if written[text] {
			repeats = append(repeats, c)
		} else {
			kept = append(kept, c)
		}
		written[text] = true
	}
	return kept, repeats
}

// Wanted returns what a case's check of some kind wants of a step, and whether it has such a check.
func Wanted(c *plan.Case, kind plan.CheckKind, step int) (plan.Value, bool) {
	at := slices.IndexFunc(c.Checks, func(check plan.Check) bool { return check.Kind == kind && check.Step == step })
	if at < 0 {
		return plan.Value{}, false
	}
	return c.Checks[at].Want, true
}

// CallsTo returns a case's check on the calls of a fake, or nil.
func CallsTo(c *plan.Case, label string) *plan.Check {
	at := slices.IndexFunc(c.Checks, func(check plan.Check) bool { return check.Kind == plan.Called && check.Name == label })
	if at < 0 {
		return nil
	}
	return &c.Checks[at]
}

// PlaysNoPart reports whether a fake is neither called nor asserted, so that a test can leave it out.
func PlaysNoPart(c *plan.Case, fake plan.Value) bool {
	return fake.Kind == plan.Func && fake.Idle && CallsTo(c, fake.Text) == nil
}

// Uses counts the references to a step's result.
func Uses(p plan.Plan, step int) (count int) {
	p.Walk(func(v plan.Value) {
		if v.Kind == plan.Var && v.Index() == step {
			count++
		}
	})
	return count
}

// IsLive reports whether a text mentions what only a running test knows: its
// temporary folder, or its server's address.
func IsLive(c *plan.Case, text string) bool {
	return strings.Contains(text, plan.TempFolder) || c.Served && strings.Contains(text, plan.ServerURL)
}

// IsStatic reports whether a value can be written outside the body of its test, as a row of a table is.
func IsStatic(c *plan.Case, v plan.Value) bool {
	return !v.Has(plan.Var, plan.Func, plan.Stub, plan.Path) && !v.Any(func(part plan.Value) bool { return part.Counts || IsLive(c, part.Text) })
}

// MentionsServer reports whether any text in a value holds plan.ServerURL.
func MentionsServer(v plan.Value) bool {
	return v.Any(func(part plan.Value) bool { return strings.Contains(part.Text, plan.ServerURL) })
}

// argument is a value that a case passes to one of its steps.
type argument struct {
	c           *plan.Case
	symbol      string
	step, index int
	param       plan.Param
	value       plan.Value
}

func arguments(callables map[string]*plan.Callable, s plan.Suite) (all []argument) {
	for _, group := range s.Groups {
		if group.Target != nil && group.Target.Doors != nil {
			// What a request sends belongs in its test.
			continue
		}
		for _, c := range group.Cases {
			for i, step := range c.Plan.Steps {
				callable := callables[step.Call]
				if callable == nil {
					continue
				}
				for j, v := range step.Args {
					all = append(all, argument{c, group.Target.Symbol, i, j, callable.Params[j], v})
				}
			}
		}
	}
	return all
}

// GroupBy returns the items that have each key, in order of first appearance.
func GroupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := places[k]; !seen {
			places[k], groups = len(groups), append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], item)
	}
	return groups
}
