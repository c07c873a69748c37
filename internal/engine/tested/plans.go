package tested

import (
	"slices"

	"assay/internal/engine/plan"
)

// Plan returns all the steps, with the last as the focus.
func (s *Script[E]) Plan() plan.Plan {
	return plan.Plan{Steps: slices.Clone(s.Steps), Focus: len(s.Steps) - 1}
}

// PlanFor returns the steps up to last that bear on it and on focus.
func (s *Script[E]) PlanFor(focus, last int) plan.Plan {
	needed := map[int]bool{focus: true, last: true}
	for i := last; i >= 0; i-- {
		needed[i] = needed[i] || slices.ContainsFunc(mayChange(s.Callable(i), s.Steps[i]), func(changed int) bool { return needed[changed] })
		if needed[i] {
			for _, used := range s.Steps[i].Needs() {
				needed[used] = true
			}
		}
	}
	var p plan.Plan
	index := map[int]int{}
	for i, step := range s.Steps[:last+1] {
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
