package tested

import (
	"slices"

	"assay/internal/engine/plan"
)

// PlanFor returns the steps up to last that bear on it and on focus.
func PlanFor(callables map[string]*plan.Callable, steps []plan.Step, focus, last int) plan.Plan {
	needed := map[int]bool{focus: true, last: true}
	for i := last; i >= 0; i-- {
		needed[i] = needed[i] || slices.ContainsFunc(mayChange(callables[steps[i].Call], steps[i]), func(changed int) bool { return needed[changed] })
		if needed[i] {
			for _, used := range steps[i].Needs() {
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
		p.Steps = append(p.Steps, step.Renumbered(func(old int) int { return index[old] }))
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
		return step.Needs()
	}
	return nil
}
