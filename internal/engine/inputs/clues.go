package inputs

import (
	"math"
	"slices"
	"strings"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Clues turns the values that an edit mentions into those worth putting in a slot:
// a number and its neighbours, a text, and texts that match a regular expression.
func (s *Source) Clues(mentioned []plan.Value) []plan.Value {
	var clues []plan.Value
	seen, taken := map[uint64]bool{}, 0
	isNew := func(v plan.Value) bool {
		key := ValueKey(v)
		defer func() { seen[key] = true }()
		return !seen[key]
	}
	for _, v := range mentioned {
		if taken >= limits.EditClues {
			break
		}
		if !isNew(plan.Value{Items: []plan.Value{v}}) {
			continue
		}
		before := len(clues)
		for _, clue := range s.cluesFrom(v) {
			if clue.Text != "" && len(clue.Text) <= limits.ClueLength && isNew(clue) {
				clues = append(clues, clue)
			}
		}
		taken += boolInt(len(clues) > before)
	}
	return clues
}

func (s *Source) cluesFrom(v plan.Value) (clues []plan.Value) {
	switch v.Kind {
	case plan.String, plan.Bytes:
		return []plan.Value{plan.Str(v.Text)}
	case plan.Int, plan.Float:
		return []plan.Value{v, Shifted(v, 1), Shifted(v, -1)}
	case plan.Regex:
		for range limits.ClueMatches {
			text, _ := s.matching(v)
			clues = append(clues, plan.Str(text))
		}
	}
	return clues
}

// Troublesome returns values on which code is known to go wrong: in converting, escaping,
// changing case, walking paths, looking up keys and rounding. No ordinary test should hold one.
func Troublesome() []plan.Value {
	var values []plan.Value
	for _, text := range []string{
		"inf", "nan", "1e999", "-0", "0x1f", "1.5", "99999999999999999999",
		" ", "\n", "\r\n", "\x00", "é", "ß", "İ", "😀", "%", `\`, `"`, "'", "$&", "{", "<",
		".", "..", "/", "//", "__proto__", "constructor", "toString",
	} {
		values = append(values, plan.Str(text))
	}
	for _, n := range []float64{0, -1, 0.5, -0.5, 2.5, 1e-9, math.NaN(), math.Inf(1), math.Inf(-1), 1e308} {
		values = append(values, plan.Number(n))
	}
	// These come last, as code that counts up to one costs a restart.
	return append(values, plan.Integer(math.MaxInt32+1), plan.Integer(math.MaxInt64), plan.Integer(math.MinInt64))
}

// Planted returns the plans that put one of some values in one slot of p: whole, inside
// a text, as a key or as an item. The first value comes first, in every slot.
func (s *Source) Planted(p plan.Plan, values []plan.Value) []plan.Plan {
	slots := slices.DeleteFunc(s.Slots(p), func(slot Slot) bool { return slot.Step > p.Focus || slot.Value.Kind == plan.Var })
	slots = slots[:min(len(slots), limits.ClueSlots)]
	var whole, inside []plan.Plan
	for _, v := range values {
		for _, slot := range slots {
			whole = s.appendWith(whole, slot, v)
			inside = s.appendWith(inside, slot, s.holding(slot, v)...)
		}
	}
	return append(whole, inside...)
}

// holding returns variants of a slot's value that have v as a part.
func (s *Source) holding(slot Slot, v plan.Value) []plan.Value {
	held := slot.Value
	switch {
	case isText(held):
		return textsHolding(held, v.Text)
	case held.Kind == plan.List, held.Kind == plan.Set:
		held.Items = append(slices.Clone(held.Items), v)
		return []plan.Value{held}
	case v.Kind != plan.String:
		return nil
	case held.Kind == plan.Map && held.Type != nil:
		entry, ok := s.element(held.Type, slot.place(), len(held.Items))
		if !ok {
			return nil
		}
		held.Items = append(slices.Clone(held.Items), v, entry[1])
		return []plan.Value{held}
	case slot.Type.Kind == plan.Any:
		return []plan.Value{{Kind: plan.Map, Items: []plan.Value{v, plan.Integer(1)}}}
	}
	return nil
}

// textsHolding puts a piece at either end of a text, in its first word, and in place of that word and of its last.
func textsHolding(v plan.Value, piece string) []plan.Value {
	runs := splitRuns(v.Text)
	if len(runs) == 0 {
		return []plan.Value{withText(v, piece)}
	}
	first, last := []rune(runs[0]), runs[len(runs)-1]
	head, rest := string(first[:(len(first)+1)/2]), v.Text[len(runs[0]):]
	return []plan.Value{
		withText(v, v.Text+piece), withText(v, piece+v.Text), withText(v, head+piece+v.Text[len(head):]),
		withText(v, piece+rest), withText(v, strings.TrimSuffix(v.Text, last)+piece),
	}
}
