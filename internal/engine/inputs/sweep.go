package inputs

import (
	"math"
	"slices"
	"strings"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Sweep returns plans that each differ from p in one slot, and that between
// them try each slot's edges, alternatives, samples and the code's constants.
// The likeliest of every slot come first.
func (s *Source) Sweep(p plan.Plan) []plan.Plan { return s.sweep(p, s.Slots(p)) }

// SweepTexts is Sweep for just the texts that p gives.
func (s *Source) SweepTexts(p plan.Plan) []plan.Plan {
	return s.sweep(p, slices.DeleteFunc(s.Slots(p), func(slot Slot) bool { return !isText(slot.Value) }))
}

func (s *Source) sweep(p plan.Plan, slots []Slot) []plan.Plan {
	var columns [][]plan.Plan
	for _, slot := range slots {
		if slot.Step <= p.Focus && slot.Value.Kind != plan.Var && len(columns) < limits.SweepSlots {
			column := s.appendWith(nil, slot, s.worthTrying(slot)...)
			columns = append(columns, column[:min(len(column), limits.SweepValues)])
		}
	}
	var plans []plan.Plan
	for row := range limits.SweepValues {
		for _, column := range columns {
			if row < len(column) {
				plans = append(plans, column[row])
			}
		}
	}
	return plans
}

func (s *Source) worthTrying(slot Slot) []plan.Value {
	values := s.edges(slot)
	options := alternatives(slot.Type)
	if slot.Type.Kind == plan.Any {
		options = s.unit.AnyTypes
	}
	if slot.Default != nil {
		s.dict.add(*slot.Default)
	}
	// A guess may be wrong, or only one of several kinds that the code takes.
	if slot.Type.Guessed && slot.Depth == 0 && !slot.Variadic {
		for _, t := range s.unit.AnyTypes {
			if v, ok := s.value(t, slot.place()); ok {
				values = append(values, v)
			}
		}
	}
	var later []plan.Value
	for _, t := range options {
		if v, ok := s.value(t, slot.place()); ok && t != folderType {
			values = append(values, v)
		}
		later = append(later, s.variantsOf(t, slot)...)
	}
	return append(values, later...)
}

func (s *Source) variantsOf(t *plan.Type, slot Slot) []plan.Value {
	samples := s.samplesFor(slot.Name, t)
	values := slices.Clone(samples[:min(len(samples), limits.SweepSamples)])
	switch t.Kind {
	case plan.String, plan.Bytes:
		for _, re := range s.dict.patterns[:min(len(s.dict.patterns), limits.SweepPatterns)] {
			if text, ok := s.matching(re); ok {
				values = append(values, plan.Str(text))
			}
		}
		constants := s.dict.strings[:min(len(s.dict.strings), limits.SweepStrings)]
		values = append(values, constants...)
		for _, sign := range constants {
			// The code may split on it, and read a number on each side.
			if len(sign.Text) == 1 && !strings.ContainsFunc(sign.Text, isAlphanumeric) {
				values = append(values, plan.Str(s.numbered([]string{sign.Text})))
			}
		}
	case plan.Int, plan.Float:
		values = append(values, s.dict.numbers[:min(len(s.dict.numbers), limits.SweepNumbers)]...)
		values = append(values, plan.Number(math.NaN()), plan.Number(math.Inf(1)), plan.Number(math.Inf(-1)))
	case plan.List, plan.Set, plan.Map:
		for _, length := range limits.SweepLengths {
			if v, ok := s.resized(slot, length); ok {
				values = append(values, v)
			}
		}
	case plan.Path:
		values = s.pathVariants(t, slot.place())
	case plan.Func:
		values = s.otherFakes(t, slot)
	case plan.Instance:
		for _, maker := range t.Makers {
			if args, ok := s.argsFor(maker, place{depth: slot.Depth + 1}, s.valueFor); ok {
				values = append(values, plan.Value{Kind: plan.Make, Name: maker.ID, Items: args})
			}
		}
	}
	return append(values, samples...)
}

// edges returns the empty, zero, negative and absent values, of which a slot's
// type may allow some.
func (s *Source) edges(slot Slot) []plan.Value {
	values := []plan.Value{
		plan.Str(""), {Kind: plan.List}, {Kind: plan.Map}, {Kind: plan.Set}, plan.Integer(0), plan.Integer(-1),
		{Kind: plan.Null}, {Kind: plan.Undefined}, {Kind: plan.Omit},
	}
	if slot.Value.Kind == plan.Path {
		values = slices.DeleteFunc(s.pathVariants(slot.Value.Type, slot.place()), func(v plan.Value) bool {
			return Edge(v) == "" || v.Text != slot.Value.Text
		})
	}
	if slot.Type.Kind == plan.Any {
		// Only the edges of the kind that is known to work say anything.
		values = slices.DeleteFunc(values, func(v plan.Value) bool {
			_, isNumber := slot.Value.Numeric()
			return v.Kind != slot.Value.Kind && (!isNumber || v.Kind != plan.Int)
		})
	}
	return values
}

// otherFakes returns the fakes that throw or echo, always or just the first time.
func (s *Source) otherFakes(t *plan.Type, slot Slot) []plan.Value {
	var fakes []plan.Value
	for _, reply := range s.specialReplies(t, slot.place()) {
		fakes = append(fakes, plan.Value{Kind: plan.Func, Items: []plan.Value{reply}})
		if slot.Value.Kind == plan.Func && len(slot.Value.Items) > 0 {
			fakes = append(fakes, plan.Value{Kind: plan.Func, Items: append([]plan.Value{reply}, slot.Value.Items...)})
		}
	}
	return fakes
}

// Failures returns plans in which each fake that was called fails, or returns
// another member of its union, such as null.
func (s *Source) Failures(slots []Slot) []plan.Plan {
	var plans []plan.Plan
	for _, slot := range slots {
		if v := slot.Value; v.Kind == plan.Func && v.Type != nil && !v.Idle {
			plans = s.appendWith(plans, slot, s.otherFakes(v.Type, slot)...)
		} else if strings.HasSuffix(slot.Path, "()") && slot.Type.Kind == plan.Union {
			for _, option := range alternatives(slot.Type) {
				if other, ok := s.value(option, slot.place()); ok && option != v.Type {
					plans = s.appendWith(plans, slot, other)
				}
			}
		}
	}
	return plans
}

// FedBack returns plans that put what other targets returned into the focus.
func (s *Source) FedBack(p plan.Plan) []plan.Plan {
	var plans []plan.Plan
	for _, slot := range s.Slots(p) {
		if slot.Step == p.Focus && slot.Depth == 0 {
			plans = s.appendWith(plans, slot, slices.Concat(s.results.strings, s.results.others)...)
		}
	}
	return plans
}

// EdgePlans returns, for each argument of the focus, the plans that put it at
// one of its type's edges.
func (s *Source) EdgePlans(p plan.Plan) []plan.Plan {
	var plans []plan.Plan
	for _, slot := range s.Slots(p) {
		if slot.Step == p.Focus && slot.Depth == 0 && slot.Value.Kind != plan.Omit {
			edges := slices.DeleteFunc(s.edges(slot), func(v plan.Value) bool { return v.Kind == plan.Omit })
			plans = s.appendWith(plans, slot, edges...)
		}
	}
	return plans
}

// OffTypePlans returns plans that each put a value of a wrong type in one slot,
// for the guards that a declared type makes unreachable.
func (s *Source) OffTypePlans(p plan.Plan) []plan.Plan {
	wrong := []plan.Value{
		plan.Str("unknown"), plan.Integer(42), {Kind: plan.Null}, plan.Boolean(true), plan.Number(1.5),
		{Kind: plan.List}, {Kind: plan.List, Items: []plan.Value{plan.Integer(1)}}, {Kind: plan.Record}, {Kind: plan.Map},
	}
	var plans []plan.Plan
	for _, slot := range s.Slots(p) {
		if slot.Step != p.Focus || slot.Depth > 1 || slot.Variadic || slot.Value.Type == folderType || strings.HasSuffix(slot.Path, ".content") {
			continue
		}
		for _, v := range wrong {
			if _, allowed := s.fit(v, slot.Type, false); allowed {
				continue
			}
			// The language's list for Any says which kinds it can print.
			if v, ok := s.fitOneOf(v, s.unit.AnyTypes, false); ok {
				v.OffType = true
				plans = append(plans, slot.set(v))
			}
		}
	}
	return plans
}

func join(runs []string) string { return strings.Join(runs, "") }

// Untidy returns plans in which one text gains a capital or a space at one end,
// which code that normalises its input would remove.
func (s *Source) Untidy(p plan.Plan) []plan.Plan {
	var plans []plan.Plan
	for _, slot := range s.Slots(p) {
		if v := slot.Value; v.Kind == plan.String {
			plans = s.appendWith(plans, slot, withText(v, "A"+v.Text), withText(v, v.Text+"A"), withText(v, " "+v.Text), withText(v, v.Text+" "))
		}
	}
	return plans
}
