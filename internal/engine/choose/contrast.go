package choose

import (
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Contrast is one way in which a case's input differs from the first case's, with the
// evidence on whether that is what makes its outcome differ.
type Contrast struct {
	// Departure is the slot, unless Call is set.
	inputs.Departure
	// Call is a method that only this case calls ahead of its focus, or calls more often.
	Call *plan.Callable
	// When, if set, already states it as a condition.
	When string
	// Undone is what happens with just this one thing put back.
	Undone *evaluate.Entry
}

func (ch *Chooser) contrasts(e, base *evaluate.Entry) (found []Contrast) {
	v := ch.evaluator
	if e == base {
		return nil
	}
	departures := v.Source.Departures(e.Plan, base.Plan)
	// What a case is given is a likelier cause than the many things that it goes without.
	given := slices.DeleteFunc(slices.Clone(departures), func(d inputs.Departure) bool { return d.Value.Kind == plan.Omit && d.OneOfMany })
	if len(given) > 0 {
		departures = given
	}
	for _, d := range departures[:min(len(departures), limits.Contrasts)] {
		for _, part := range ch.narrowed(e, d) {
			found = append(found, Contrast{Departure: part, Undone: v.Confirm(part.Undone())})
		}
	}
	for i, step := range e.Plan.Steps[:e.Plan.Focus] {
		callable := v.Unit.Callables[step.Call]
		isTold := slices.ContainsFunc(found, func(c Contrast) bool { return c.Call == callable })
		if callable == nil || callable.Receiver == nil || isTold || Calls(e.Plan, step.Call) <= Calls(base.Plan, step.Call) {
			continue
		}
		if without, ok := inputs.WithoutStep(e.Plan, i); ok {
			found = append(found, Contrast{Departure: inputs.Departure{Slot: inputs.Slot{Step: i}}, Call: callable, Undone: v.Confirm(without)})
		}
	}
	return found
}

// narrowed returns the parts in which a value differs from the plain one of its type, where the happy path has no such value
// and the plain one would not do. The cause is then in what the value holds, and not in its being there.
func (ch *Chooser) narrowed(e *evaluate.Entry, d inputs.Departure) []inputs.Departure {
	v, whole := ch.evaluator, []inputs.Departure{d}
	if len(d.Usual.Parts()) > 0 || !d.Value.Has(plan.Record) || d.InFake() {
		return whole
	}
	plain, ok := v.Source.WithPlain(d.Slot)
	if !ok {
		return whole
	}
	parts := v.Source.Departures(e.Plan, plain)
	if len(parts) == 0 || len(parts) > limits.Contrasts || parts[0].Depth == d.Depth {
		return whole
	}
	if other := v.Confirm(plain); other.Failure == e.Failure && slices.Equal(other.Outcome.Hits, e.Outcome.Hits) {
		return whole
	}
	return parts
}

// Calls counts a plan's calls of a callable ahead of its focus.
func Calls(p plan.Plan, id string) (count int) {
	for _, step := range p.Steps[:p.Focus] {
		if step.Call == id {
			count += max(step.Times, 1)
		}
	}
	return count
}
