package inputs

import (
	"slices"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// resets returns plans in which many scalars at once have their plain values: all
// of them, each half, each quarter and so on. Few parts of a large input matter,
// and this finds those in a few runs.
func (s *Source) resets(p plan.Plan, slots []Slot) []plan.Plan {
	type reset struct {
		slot  int
		value plan.Value
	}
	var odd []reset
	for i, slot := range slots {
		if !isScalar(slot.Value) && slot.Value.Kind != plan.Time || slot.Value.OffType {
			continue
		}
		plain, ok := s.valueFor(slot.Param, slot.place())
		if ok && len(plain.Items)+len(plain.Fields) == 0 && !Same(plain, slot.Value) {
			odd = append(odd, reset{i, plain})
		}
	}
	var plans []plan.Plan
	for size := len(odd); size >= limits.LeastResets && len(plans) < limits.Resets; size = (size + 1) / 2 {
		for chunk := range slices.Chunk(odd, size) {
			q := RewritePlan(p, func(v plan.Value) plan.Value { return v })
			own := s.Slots(q)
			for _, r := range chunk {
				*own[r.slot].at = r.value
			}
			plans = append(plans, q)
		}
	}
	return plans
}
