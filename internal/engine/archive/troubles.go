package archive

import (
	"slices"
	"strings"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// AddTrouble files an unusable entry, if none yet shows its trouble as well.
func (a *Archive) AddTrouble(e *evaluate.Entry) {
	key := e.Trouble()
	i := slices.IndexFunc(a.Troubles, func(old *evaluate.Entry) bool { return old.Trouble() == key })
	switch {
	case i < 0 && len(a.Troubles) < limits.Troubles:
		a.Troubles = append(a.Troubles, e)
	case i >= 0 && !a.Suspicious(a.Troubles[i]) && a.Suspicious(e):
		a.Troubles[i] = e
	}
}

// Suspicious reports whether an entry shows a bug, and not just a bad input.
func (a *Archive) Suspicious(e *evaluate.Entry) bool {
	if e.OffType || e.Unstable || e.Forbidden() {
		return false
	}
	switch e.Outcome.Status {
	case plan.Looped, plan.TimedOut, plan.Flooded, plan.OutOfMemory, plan.OutOfSpace, plan.Crashed:
		return a.suspiciousHang(e)
	case plan.Invalid, plan.Exited:
		return false
	}
	return a.suspiciousThrow(e)
}

func (a *Archive) suspiciousHang(e *evaluate.Entry) bool {
	if e.Plan.Has(plan.Func) {
		// It may be waiting for a fake to change its answer.
		return false
	}
	if evaluate.LargestNumber(e.Plan) > limits.SmallNumber {
		// Much work on a large number is no hang.
		return false
	}
	// A guess may be to blame, unless it is of a kind that works, or nothing works.
	return !a.Guessed(e) || a.shapeWorks(e) || !a.HasUsable()
}

func (a *Archive) suspiciousThrow(e *evaluate.Entry) bool {
	if !e.Throws(plan.Fault) && !e.Throws(plan.TypeFault) {
		return false
	}
	if evaluate.LargestNumber(e.Plan) > limits.HugeNumber {
		return false
	}
	if a.Guessed(e) && (e.Throws(plan.TypeFault) || !a.shapeWorks(e)) {
		// The guess is the likelier to be wrong.
		return false
	}
	return !a.misconfigured(e) && !a.unprepared(e)
}

// Guessed reports whether any input of an entry has a type that is not declared.
func (a *Archive) Guessed(e *evaluate.Entry) bool {
	return slices.ContainsFunc(a.source.Slots(e.Plan), func(slot inputs.Slot) bool {
		return slot.Guessed && slot.Step <= e.Plan.Focus && slot.Value.Kind != plan.Omit
	})
}

// unprepared reports whether an entry failed for want of a member that the
// receiver's owner is meant to set first.
func (a *Archive) unprepared(e *evaluate.Entry) bool {
	receiver := a.Target.Callable.Receiver
	return receiver != nil && slices.ContainsFunc(receiver.Methods, func(c *plan.Callable) bool {
		missed := c.Form == plan.Setter && strings.HasSuffix(e.Focus().Thrown.Value.Text, "'"+c.Name+"'")
		return missed && !slices.ContainsFunc(e.Plan.Steps, func(step plan.Step) bool { return step.Call == c.ID })
	})
}

// misconfigured reports whether an entry gives made-up text to an optional
// parameter, such as a format or the name of a unit. That a wrong setting fails
// surprises no one.
func (a *Archive) misconfigured(e *evaluate.Entry) bool {
	return slices.ContainsFunc(a.source.Slots(e.Plan), func(slot inputs.Slot) bool {
		isArgument := slot.Step == e.Plan.Focus && slot.Depth == 0
		return isArgument && slot.Optional && slot.Value.Has(plan.String)
	})
}

// shapeWorks reports whether e's guessed inputs are plain data, of the same kinds
// as those of the typical call.
func (a *Archive) shapeWorks(e *evaluate.Entry) bool {
	args := plan.Value{Items: e.Plan.Steps[e.Plan.Focus].Args}
	return !args.Has(plan.Map, plan.Record, plan.Stub, plan.Null, plan.Undefined) && a.SameKinds(e)
}

// SameKinds reports whether e's inputs are of the kinds that the typical call
// has in the same places.
func (a *Archive) SameKinds(e *evaluate.Entry) bool {
	if a.Typical == nil {
		return false
	}
	usual := map[string]plan.Kind{}
	for _, slot := range a.source.Slots(a.Typical.Plan) {
		usual[slot.Path] = slot.Value.Kind
	}
	return !slices.ContainsFunc(a.source.Slots(e.Plan), func(slot inputs.Slot) bool {
		kind, known := usual[slot.Path]
		inBoth := known && kind != plan.Omit && slot.Value.Kind != plan.Omit
		return slot.Guessed && inBoth && kind != slot.Value.Kind
	})
}
