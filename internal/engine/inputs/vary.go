package inputs

import (
	"math"
	"slices"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Vary returns a random neighbour of a plan. It may borrow from another plan.
func (s *Source) Vary(p, donor plan.Plan) (plan.Plan, bool) {
	changed := false
	for range pick(s, limits.Edits) {
		if next, ok := s.varyOnce(p, donor); ok {
			p, changed = next, true
		}
	}
	return p, changed
}

func (s *Source) varyOnce(p, donor plan.Plan) (plan.Plan, bool) {
	slots := s.Slots(p)
	if len(slots) == 0 || (len(p.Steps) > 1 || s.hasMethods(p)) && s.chance(limits.VaryStepsChance) {
		return s.varySteps(p)
	}
	slot := pick(s, slots)
	// Steps that only read, and the outsides of values, matter less.
	if slot.Step > p.Focus || len(slot.Value.Fields) > 0 || slot.Value.Kind == plan.Make && s.chance(limits.InsideInstanceChance) {
		slot = pick(s, slots)
	}
	if slot.Value.Kind == plan.Var {
		if t := s.typeAt(p, slot.Value.Index()); t != nil && s.chance(limits.OtherVariableChance) {
			return slot.set(pick(s, s.variables(p, slot.Step, t))), true
		}
	}
	roll := s.Intn(100)
	switch {
	case roll < limits.EditCopy:
		return s.copyNeighbour(slots, slot)
	case roll < limits.EditBorrow:
		return s.borrow(slot, donor)
	case roll < limits.EditConstant && len(s.dict.others) > 0:
		return s.With(slot, pick(s, s.dict.others))
	case roll < limits.EditResult && len(s.results.others) > 0:
		return s.With(slot, pick(s, s.results.others))
	case roll < limits.EditValue:
		if v, ok := s.varyValue(slot); ok {
			return s.With(slot, v)
		}
	}
	at := slot.place()
	at.wild = true
	slot.Optional = slot.Optional && slot.Value.Kind != plan.Omit
	if v, ok := s.valueFor(slot.Param, at); ok && slot.Type != folderType {
		return slot.set(v), true
	}
	return p, false
}

func (s *Source) hasMethods(p plan.Plan) bool {
	t := s.typeAt(p, p.Focus)
	return t != nil && len(t.Methods) > 0
}

// copyNeighbour makes two slots equal or nearly so, as comparisons need.
func (s *Source) copyNeighbour(slots []Slot, slot Slot) (plan.Plan, bool) {
	alike := slices.DeleteFunc(slices.Clone(slots), func(other Slot) bool {
		return other.Value.Kind != slot.Value.Kind || Same(other.Value, slot.Value) || other.Value.Has(plan.Var) || other.Value.OffType
	})
	if len(alike) == 0 {
		return plan.Plan{}, false
	}
	v := pick(s, alike).Value
	if v.Kind == plan.String && s.chance(limits.NearCopyChance) {
		v.Text = s.varyText(v.Text)
	}
	return s.With(slot, v)
}

func (s *Source) borrow(slot Slot, donor plan.Plan) (plan.Plan, bool) {
	alike := slices.DeleteFunc(s.Slots(donor), func(other Slot) bool {
		return other.Name != slot.Name && other.Value.Kind != slot.Value.Kind || other.Value.Has(plan.Var) || other.Value.OffType
	})
	if len(alike) == 0 {
		return plan.Plan{}, false
	}
	v := pick(s, alike).Value
	if isText(v) && v.Kind == slot.Value.Kind && s.chance(limits.CombineTextChance) {
		head, tail := splitRuns(slot.Value.Text), splitRuns(v.Text)
		if s.chance(limits.SpliceChance) {
			head, tail = head[:s.Intn(len(head)+1)], tail[s.Intn(len(tail)+1):]
		} else {
			head = append(head, s.token())
		}
		v = withText(v, join(head)+join(tail))
	}
	return s.With(slot, v)
}

func isText(v plan.Value) bool { return v.Kind == plan.String || v.Kind == plan.Bytes }

// withText returns a String or Bytes with other text. In Bytes, a character
// that is no byte becomes its UTF-8 encoding.
func withText(v plan.Value, text string) plan.Value {
	v.Text = text
	if v.Kind == plan.Bytes && slices.ContainsFunc([]rune(text), func(r rune) bool { return r > math.MaxUint8 }) {
		v.Text = plan.Binary([]byte(text)).Text
	}
	return v
}

func (s *Source) varyValue(slot Slot) (plan.Value, bool) {
	v := slot.Value
	if v.Type == nil || v.OffType || v.Type.Kind == plan.Literal || v.Type.Closed {
		return v, false
	}
	switch v.Kind {
	case plan.String, plan.Bytes:
		return withText(v, s.varyText(v.Text)), true
	case plan.Int, plan.Float:
		return s.varyNumber(v), true
	case plan.Bool:
		return plan.Boolean(v.Text != "true"), true
	case plan.Time:
		return Shifted(v, pick(s, limits.TimeSteps)*float64(2*s.Intn(2)-1)), true
	case plan.List, plan.Set, plan.Map, plan.Func:
		return s.varyItems(slot)
	}
	return v, false
}

func (s *Source) varyItems(slot Slot) (plan.Value, bool) {
	v, at := slot.Value, slot.place()
	at.wild = s.chance(limits.RandomItemChance)
	groups := slices.Collect(slices.Chunk(v.Items, strideOf(v)))
	i, j := s.Intn(len(groups)+1), s.Intn(max(len(groups), 1))
	roll := s.Intn(limits.ItemsRoll)
	switch {
	case roll < limits.ItemsDrop && len(groups) > boolInt(v.Kind == plan.Func):
		groups = without(groups, j, j+1)
	case roll < limits.ItemsRepeat && len(groups) > 0:
		groups = slices.Insert(groups, i, groups[j])
	case roll < limits.ItemsSwap && i < len(groups):
		groups[i], groups[j] = groups[j], groups[i]
	case v.Kind == plan.Func:
		reply, ok := s.reply(v.Type, at)
		if !ok || len(groups) > limits.FakeReplies {
			return v, false
		}
		groups = slices.Insert(groups, i, []plan.Value{reply})
	default:
		group, ok := s.element(v.Type, at, len(groups))
		if !ok {
			return v, false
		}
		groups = slices.Insert(groups, i, group)
	}
	v.Items = slices.Concat(groups...)
	return v, true
}

func strideOf(v plan.Value) int { return 1 + boolInt(v.Kind == plan.Map) }

// resized returns the value in a slot with another length, if it has one.
func (s *Source) resized(slot Slot, length int) (plan.Value, bool) {
	v := slot.Value
	if length < 0 || length > limits.Length || v.Type == nil {
		return v, false
	}
	switch v.Kind {
	case plan.String, plan.Bytes:
		v.Text = resizeText(v.Text, length)
		return v, true
	case plan.List, plan.Set, plan.Map:
		size := length * strideOf(v)
		v.Items = slices.Clone(v.Items[:min(size, len(v.Items))])
		for i := len(v.Items) / strideOf(v); i < length; i++ {
			group, ok := s.element(v.Type, slot.place(), i)
			if !ok {
				return v, false
			}
			v.Items = append(v.Items, group...)
		}
		return v, length <= limits.NestedLength || isLeaf(v.Type.Elem)
	}
	return v, false
}

// lengthOf returns the length of a string or a collection, or -1.
func lengthOf(v plan.Value) int {
	switch v.Kind {
	case plan.String, plan.Bytes:
		return len([]rune(v.Text))
	case plan.List, plan.Set, plan.Map:
		return len(v.Items) / strideOf(v)
	}
	return -1
}
