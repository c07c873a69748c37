//go:build go1.23

package plan

import (
	"slices"
	"strconv"
)

// HasLoop reports whether any step is repeated.
func (p Plan) HasLoop() bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Times > 0 })
}

// Counts reports whether any argument of the step depends on the turn of its loop.
func (s Step) Counts() bool {
	return Value{Items: s.Args}.Any(func(v Value) bool { return v.Counts })
}

// AtTurn returns what a value is in one turn of a loop. The first turn is 0.
func (v Value) AtTurn(turn int) Value {
	if !v.Counts {
		return v
	}
	v.Counts = false
	if v.Kind == String {
		v.Text += strconv.Itoa(turn)
	} else {
		v.Kind, v.Text = Int, strconv.Itoa(turn)
	}
	return v
}

// Unrolled returns the plan with a step for each turn of the loops that have at
// most some turns. It also returns, for each of its own steps, the index of the last that came of it.
func (p Plan) Unrolled(most int) (_ Plan, last []int) {
	var steps []Step
	for _, step := range p.Steps {
		step = step.Renumbered(func(old int) int { return last[old] })
		if step.Times == 0 || step.Times > most {
			steps = append(steps, step)
		} else {
			for turn := range step.Times {
				args := Value{Items: step.Args}.Rewrite(func(v Value) Value { return v.AtTurn(turn) })
				steps = append(steps, Step{Call: step.Call, Receiver: step.Receiver, Args: args.Items})
			}
		}
		last = append(last, len(steps)-1)
	}
	p.Steps, p.Focus = steps, last[p.Focus]
	return p, last
}
