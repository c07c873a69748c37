package tested

import (
	"slices"
	"strconv"

	"assay/internal/engine/plan"
)

// PlanFor returns the steps up to last that bear on it and on focus.
func PlanFor(callables map[string]*plan.Callable, steps []plan.Step, focus, last int) plan.Plan {
	needed := map[int]bool{focus: true, last: true}
	for i := last; i >= 0; i-- {
		needed[i] = needed[i] || slices.ContainsFunc(mayChange(callables[steps[i].Call], steps[i]), func(changed int) bool { return needed[changed] })
		if needed[i] {
			for _, used := range resultsUsed(steps[i]) {
				needed[used] = true
			}
		}
	}
	var p plan.Plan
	index := map[int]int{}
	for i, step := range steps[:last+1] {
		if !needed[i] {
			continue
		}
		index[i] = len(p.Steps)
		step.Args = renumbered(plan.Value{Items: step.Args}, index).Items
		if step.Receiver != nil {
			receiver := renumbered(*step.Receiver, index)
			step.Receiver = &receiver
		}
		p.Steps = append(p.Steps, step)
	}
	p.Focus = index[focus]
	return p
}

// mayChange lists the earlier results that a step is likely to change.
func mayChange(c *plan.Callable, step plan.Step) []int {
	switch {
	case c == nil || c.Reads:
		return nil
	case step.Receiver != nil:
		return []int{step.Receiver.Index()}
	case c.Void:
		return resultsUsed(step)
	}
	return nil
}

func resultsUsed(step plan.Step) (used []int) {
	plan.Plan{Steps: []plan.Step{step}}.Walk(func(v plan.Value) {
		if v.Kind == plan.Var {
			used = append(used, v.Index())
		}
	})
	return used
}

func renumbered(v plan.Value, index map[int]int) plan.Value {
	if v.Kind == plan.Var {
		return plan.Value{Kind: plan.Var, Text: strconv.Itoa(index[v.Index()])}
	}
	v.Items, v.Fields = slices.Clone(v.Items), slices.Clone(v.Fields)
	for i := range v.Items {
		v.Items[i] = renumbered(v.Items[i], index)
	}
	for i := range v.Fields {
		v.Fields[i].Value = renumbered(v.Fields[i].Value, index)
	}
	return v
}
