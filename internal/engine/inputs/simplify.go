package inputs

import (
	"math"
	"slices"
	"strconv"
	"unicode"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Simpler returns plans that are one edit plainer than p, the boldest first.
// Values from model, a typical plan, count as plain.
func (s *Source) Simpler(p, model plan.Plan) []plan.Plan {
	plans := s.simplerLoops(p)
	for i := p.Focus - 1; i >= 0; i-- {
		if q, ok := WithoutStep(p, i); ok {
			plans = append(plans, q)
		}
	}
	for i := len(p.Steps) - 1; i > p.Focus; i-- {
		// Readers stay, since only mutants can show which of them matter.
		if c := s.unit.Callables[p.Steps[i].Call]; c != nil && !c.OnlyReads() && !finisher.MatchString(c.Name) {
			if q, ok := WithoutStep(p, i); ok {
				plans = append(plans, q)
			}
		}
	}
	for i := range p.Mocks {
		// The search puts back a mock that is needed.
		plans = append(plans, plan.Plan{Steps: p.Steps, Focus: p.Focus, Mocks: without(p.Mocks, i, i+1)})
	}
	plans = slices.Concat(plans, s.WithTimes(p), s.Grafted(p))
	slots, typical := s.Slots(p), s.Slots(model)
	plans = slices.Concat(plans, s.resets(p, slots), s.withPlainPart(p, slots))
	for _, slot := range slots {
		if slot.Value.Kind == plan.Var || slot.Value.Kind == plan.Omit {
			continue
		}
		values := []plan.Value{{Kind: plan.Omit}}
		if v, ok := s.value(slot.Type, slot.place()); ok && slot.Type != folderType {
			values = append(values, v)
		}
		if slot.Value.Kind == plan.Make || slot.Value.Kind == plan.Record {
			// A part of a tree may do for the whole.
			values = append(values, slices.DeleteFunc(slot.Value.Parts(), func(part plan.Value) bool { return part.Kind != slot.Value.Kind })...)
		}
		for _, other := range typical {
			if other.Path != slot.Path || other.Value.Has(plan.Var) {
				continue
			}
			values = append(values, other.Value)
			if slot.Value.Kind == plan.Path && other.Value.Kind == plan.String {
				// Some other call opened it, and made the slot one for paths.
				plans = append(plans, slot.set(other.Value))
			}
		}
		plans = s.appendWith(plans, slot, values...)
	}
	for _, slot := range slots {
		if slot.Value.Type == folderType {
			for i := range slot.Value.Fields {
				plans = append(plans, slot.set(folder(without(slot.Value.Fields, i, i+1)...)))
			}
		} else if slot.Value.Type != nil && !slot.Value.OffType {
			plans = s.appendWith(plans, slot, s.simplerValues(slot)...)
		}
	}
	return append(plans, s.simplerTogether(slots)...)
}

// Polished returns plans in which one scalar has its plain value or the happy path's, or one scant text an ordinary one.
func (s *Source) Polished(p plan.Plan) (plans []plan.Plan) {
	for _, slot := range s.Slots(p) {
		isOmitted := slot.Value.Kind == plan.Omit
		if !isScalar(slot.Value) && !isOmitted || slot.Value.OffType || s.isUsual(p, slot) {
			continue
		}
		plans = s.appendWith(plans, slot, slices.DeleteFunc(slices.Clone(s.usual[addressOf(p, slot)]), func(v plan.Value) bool { return !isScalar(v) })...)
		if isOmitted {
			continue
		}
		if v, ok := s.value(slot.Type, slot.place()); ok {
			plans = s.appendWith(plans, slot, v)
		}
	}
	return append(plans, s.Grafted(p)...)
}

// simplerTogether changes equal scalars in step, as the equality may be the point.
func (s *Source) simplerTogether(slots []Slot) []plan.Plan {
	var plans []plan.Plan
	for i, slot := range slots {
		twin := slices.IndexFunc(slots[i+1:], func(other Slot) bool { return Same(other.Value, slot.Value) })
		if twin < 0 || !isScalar(slot.Value) || slot.Value.Type == nil {
			continue
		}
		values := s.simplerValues(slot)
		for _, v := range values[:min(len(values), limits.SimplerTogether)] {
			if p, ok := s.With(slot, v); ok {
				plans = s.appendWith(plans, s.Slots(p)[i+1+twin], v)
			}
		}
	}
	return plans
}

func (s *Source) simplerValues(slot Slot) []plan.Value {
	v := slot.Value
	samples := s.samplesFor(slot.Name, v.Type)
	values := slices.Clone(samples[:min(len(samples), limits.SimplerSamples)])
	switch v.Kind {
	case plan.String, plan.Bytes:
		for _, text := range simplerTexts(v.Text) {
			values = append(values, withText(v, text))
		}
	case plan.Int, plan.Float:
		for _, n := range simplerNumbers(v) {
			values = append(values, tidyNumber(n))
		}
		for _, constant := range s.dict.numbers[:min(len(s.dict.numbers), limits.SimplerConstants)] {
			values = append(values, constant, Shifted(constant, 1), Shifted(constant, -1))
		}
	case plan.List, plan.Set, plan.Map, plan.Func:
		groups := slices.Collect(slices.Chunk(v.Items, strideOf(v)))
		for _, rest := range deletions(groups) {
			if v.Items = slices.Concat(rest...); v.Kind != plan.Func || len(rest) > 0 || v.Type.Elem == nil {
				values = append(values, v)
			}
		}
	}
	return values
}

// deletions returns a list without its halves, its quarters and so on, down to
// single items, and without each pair of neighbours.
func deletions[T any](list []T) [][]T {
	var shorter [][]T
	for size := (len(list) + 1) / 2; size > 2; size /= 2 {
		for from := 0; from < len(list); from += size {
			shorter = append(shorter, without(list, from, min(from+size, len(list))))
		}
	}
	for size := 2; size > 0 && len(list) <= limits.SingleDeletions; size-- {
		for from := 0; from+size <= len(list); from++ {
			shorter = append(shorter, without(list, from, from+size))
		}
	}
	return shorter
}

func simplerTexts(text string) []string {
	var texts []string
	runs := splitRuns(text)
	for _, rest := range deletions(runs) {
		texts = append(texts, join(rest))
	}
	for i, run := range runs[:min(len(runs), limits.SimplerWords)] {
		chars := []rune(run)
		plainer := []string{"a", " "}
		if unicode.IsDigit(chars[0]) {
			plainer = []string{"1", "2", "0", "10"}
		} else if unicode.IsLetter(chars[0]) {
			plainer = []string{"a", "abc", "Hello", "A", resizeText("", len(chars))}
		}
		if len(chars) > 1 {
			plainer = append(plainer, string(chars[len(chars)/2:]), string(chars[:len(chars)/2]), string(chars[1:]), string(chars[:len(chars)-1]))
		}
		for _, other := range plainer {
			texts = append(texts, join(replaced(runs, i, other)))
		}
	}
	return texts
}

func simplerNumbers(v plan.Value) []float64 {
	n, _ := v.Numeric()
	numbers := []float64{0, -1, 1, -n, math.Trunc(n), math.Trunc(n) + 0.5, math.Trunc(n / 10), math.Trunc(n / 2)}
	if math.IsNaN(n) || math.IsInf(n, 0) || n == 0 {
		return numbers[:3]
	}
	unit := math.Pow10(int(math.Floor(math.Log10(math.Abs(n)))))
	for range limits.RoundedDigits {
		for _, near := range []float64{math.Floor(n/unit) * unit, math.Ceil(n/unit) * unit} {
			near, _ = strconv.ParseFloat(strconv.FormatFloat(near, 'g', limits.FloatDigits, 64), 64)
			numbers = append(numbers, near)
		}
		unit /= 10
	}
	return numbers
}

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
			q := p.Rewrite(func(v plan.Value) plan.Value { return v })
			own := s.Slots(q)
			for _, r := range chunk {
				*own[r.slot].at = r.value
			}
			plans = append(plans, q)
		}
	}
	return plans
}
