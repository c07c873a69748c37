package inputs

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Substitutions returns plans that might turn a comparison the other way: where
// one operand shows in an input, the other takes its place.
func (s *Source) Substitutions(slots []Slot, c plan.Compare) []plan.Plan {
	var plans []plan.Plan
	switch c.Op {
	case "match":
		s.dict.add(c.Right)
		plans = s.matchPattern(slots, c.Left, c.Right)
	case "in":
		plans = s.makeMember(slots, c.Left, c.Right)
	case "prefix", "suffix":
		plans = s.addAffix(slots, c)
	default:
		plans = slices.Concat(s.substitute(slots, c.Left, c.Right, true), s.substitute(slots, c.Right, c.Left, true))
	}
	// An operand that no input shows is the code's own, and so worth keeping.
	if c.Op != "match" && !slices.ContainsFunc(slots, func(slot Slot) bool { return slot.Value.Text == c.Right.Text && c.Right.Text != "" }) {
		if _, isNumber := c.Right.Numeric(); !isNumber || s.familiar[c.Right.Text] {
			s.dict.add(c.Right)
		}
	}
	return plans
}

// substitute puts to, and with near set its neighbours, wherever from shows.
func (s *Source) substitute(slots []Slot, from, to plan.Value, near bool) []plan.Plan {
	if to.Has(plan.Opaque, plan.Object) {
		return nil
	}
	values := []plan.Value{to}
	if _, isNumber := to.Numeric(); near && (isNumber || to.Kind == plan.Time) {
		values = append(values, Shifted(to, 1), Shifted(to, -1))
	}
	var plans []plan.Plan
	for _, slot := range slots {
		v := slot.Value
		if v.Kind == plan.Omit && slot.Default != nil {
			v = *slot.Default
		}
		switch {
		case sameOperand(v, from), v.Kind == plan.Omit && (from.Kind == plan.Undefined || Edge(from) != ""):
			plans = s.appendWith(plans, slot, values...)
		case opposite(v, from):
			for _, value := range values {
				n, _ := value.Numeric()
				plans = s.appendWith(plans, slot, tidyNumber(0-n))
			}
		case isText(v):
			for _, value := range values {
				plans = s.appendWith(plans, slot, replacedInText(v, from, value)...)
			}
		}
		if n, ok := from.Numeric(); ok && float64(lengthOf(v)) == n && n >= 0 {
			for _, value := range values {
				if length, ok := value.Numeric(); ok && length <= limits.Length {
					if longer, ok := s.resized(slot, int(length)); ok {
						plans = s.appendWith(plans, slot, longer)
					}
				}
			}
		}
	}
	return plans
}

func sameOperand(v, operand plan.Value) bool {
	return sameNumber(v, operand) || isText(v) && isText(operand) && v.Text == operand.Text || Same(v, operand)
}

func opposite(v, operand plan.Value) bool {
	a, aOK := v.Numeric()
	b, bOK := operand.Numeric()
	return aOK && bOK && a == -b
}

// replacedInText returns v with to in place of from, as text or as a character's code.
func replacedInText(v, from, to plan.Value) []plan.Value {
	var texts []string
	if isScalar(to) && Edge(to) != Absent && isScalar(from) {
		texts = replaceEnds(v.Text, from.Text, to.Text)
		if isText(from) && from.Text == "" || from.Kind == plan.Undefined && isText(to) {
			texts = append(texts, v.Text+to.Text, to.Text+v.Text)
		}
	}
	if a, b := asCharacter(from), asCharacter(to); a != "" && b != "" {
		texts = append(texts, replaceEnds(v.Text, a, b)...)
		texts = append(texts, replaceEnds(v.Text, a, b+a)...)
	}
	values := make([]plan.Value, len(texts))
	for i, text := range texts {
		values[i] = withText(v, text)
	}
	return values
}

func asCharacter(v plan.Value) string {
	if n, err := strconv.Atoi(v.Text); err == nil && !isText(v) && n >= 0 && n <= unicode.MaxRune {
		return string(rune(n))
	}
	return ""
}

// replaceEnds replaces the first and the last occurrence of from, in any case.
func replaceEnds(text, from, to string) []string {
	folded := text
	if lower := strings.ToLower(text); !strings.Contains(text, from) && len(lower) == len(text) {
		folded, from = lower, strings.ToLower(from)
	}
	first, last := strings.Index(folded, from), strings.LastIndex(folded, from)
	if from == "" || first < 0 {
		return nil
	}
	texts := []string{text[:first] + to + text[first+len(from):]}
	if last != first {
		texts = append(texts, text[:last]+to+text[last+len(from):])
	}
	return texts
}

func (s *Source) matchPattern(slots []Slot, subject, re plan.Value) []plan.Plan {
	var plans []plan.Plan
	for try := range limits.PatternMatches {
		text, ok := s.matching(re)
		if !ok {
			continue
		}
		// A pattern that is searched for needs something around it.
		switch try {
		case 1:
			text = subject.Text + text
		case 2:
			text += subject.Text
		}
		found := s.substitute(slots, subject, plan.Str(text), false)
		if len(found) == 0 {
			found = s.anyText(slots, plan.Str(text))
		}
		plans = append(plans, found...)
	}
	return append(plans, s.substitute(slots, subject, plan.Str("?"), false)...)
}

// anyText tries a value in the first few text slots, for an operand that the
// code has changed beyond recognition.
func (s *Source) anyText(slots []Slot, v plan.Value) []plan.Plan {
	var plans []plan.Plan
	for _, slot := range slots {
		if isText(slot.Value) && len(plans) < limits.BlindSlots {
			plans = s.appendWith(plans, slot, v)
		}
	}
	return plans
}

func (s *Source) addAffix(slots []Slot, c plan.Compare) []plan.Plan {
	var plans []plan.Plan
	for _, affix := range append([]plan.Value{c.Right}, c.Right.Items...) {
		if !isText(affix) {
			continue
		}
		text := affix.Text + c.Left.Text
		if c.Op == "suffix" {
			text = c.Left.Text + affix.Text
		}
		plans = append(plans, s.substitute(slots, c.Left, plan.Str(text), false)...)
		plans = append(plans, s.substitute(slots, c.Left, affix, false)...)
		plans = append(plans, s.substitute(slots, affix, plan.Str(resizeText(c.Left.Text, 2)), false)...)
	}
	return plans
}

func (s *Source) makeMember(slots []Slot, member, whole plan.Value) []plan.Plan {
	var plans []plan.Plan
	members := membersOf(whole)
	// A large table gets a new sample each time.
	s.rng.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	for _, other := range members[:min(len(members), limits.TableMembers)] {
		plans = append(plans, s.substitute(slots, member, other, false)...)
	}
	if isText(whole) {
		part := member.Text
		if char := asCharacter(member); char != "" {
			part = char
		}
		half := len([]rune(whole.Text)) / 2
		middle := string([]rune(whole.Text)[:half]) + part + string([]rune(whole.Text)[half:])
		for _, text := range []string{whole.Text + part + "b", middle, whole.Text + part, part + whole.Text} {
			plans = append(plans, s.substitute(slots, whole, plan.Str(text), false)...)
		}
		return plans
	}
	for _, slot := range slots {
		if v := slot.Value; v.Type != nil && lengthOf(v) == len(members) && !isText(v) && isScalar(member) {
			if group, ok := s.element(v.Type, slot.place(), len(members)); ok {
				group[0] = member
				v.Items = slices.Concat(v.Items, group)
				plans = s.appendWith(plans, slot, v)
			}
		}
	}
	return plans
}

// membersOf returns the elements, keys or characters of an operand.
func membersOf(whole plan.Value) []plan.Value {
	var members []plan.Value
	for i := 0; i < len(whole.Items); i += strideOf(whole) {
		members = append(members, whole.Items[i])
	}
	for _, f := range whole.Fields {
		members = append(members, plan.Str(f.Name))
	}
	if isText(whole) {
		for _, r := range whole.Text {
			members = append(members, plan.Str(string(r)))
		}
	}
	return members
}

// Member reports whether the left operand of an "in" was in the right.
func Member(c plan.Compare) bool {
	if isText(c.Right) {
		return strings.Contains(c.Right.Text, c.Left.Text) || asCharacter(c.Left) != "" && strings.Contains(c.Right.Text, asCharacter(c.Left))
	}
	return slices.ContainsFunc(membersOf(c.Right), func(v plan.Value) bool { return sameOperand(v, c.Left) })
}

// Knob is a quantity in a plan that can be turned up and down: a number, a
// time or a length.
type Knob struct {
	source *Source
	slot   Slot
}

// Knobs returns the knobs among some slots.
func (s *Source) Knobs(slots []Slot) []Knob {
	var knobs []Knob
	for _, slot := range slots {
		n, isNumber := slot.Value.Numeric()
		if isNumber && !math.IsNaN(n) && !math.IsInf(n, 0) || slot.Value.Kind == plan.Time || lengthOf(slot.Value) >= 0 {
			knobs = append(knobs, Knob{s, slot})
		}
	}
	return knobs
}

// Steps returns a small and a large amount by which to try the knob.
func (k Knob) Steps() []float64 {
	if k.slot.Value.Kind == plan.Time {
		return []float64{limits.SmallTimeStep, limits.LargeTimeStep}
	}
	if n, ok := k.slot.Value.Numeric(); ok {
		return []float64{1, limits.LargeNumberStep + limits.LargeNumberShare*math.Round(math.Abs(n))}
	}
	return []float64{1, limits.LargeLengthStep}
}

// Turned returns the plan with the knob moved by delta, which it rounds unless
// the knob is a Float.
func (k Knob) Turned(delta float64) (plan.Plan, bool) {
	v := k.slot.Value
	if v.Kind != plan.Float {
		delta = math.Round(delta)
	}
	if delta == 0 || math.IsNaN(delta) || math.Abs(delta) > limits.LargestTurn {
		return plan.Plan{}, false
	}
	if length := lengthOf(v); length >= 0 {
		v, ok := k.source.resized(k.slot, length+int(max(min(delta, limits.LargestResize), -limits.LargestResize)))
		if !ok {
			return plan.Plan{}, false
		}
		return k.source.With(k.slot, v)
	}
	return k.source.With(k.slot, Shifted(v, delta))
}

// Decades returns the powers of ten by which turning a number by delta makes it grow.
func (k Knob) Decades(delta float64) float64 {
	if n, ok := k.slot.Value.Numeric(); ok && n != 0 && n+delta != 0 {
		return math.Log10(math.Abs((n + delta) / n))
	}
	return 0
}

// Scaled returns the plan with a number multiplied by a power of ten.
func (k Knob) Scaled(decades float64) (plan.Plan, bool) {
	n, _ := k.slot.Value.Numeric()
	scaled, err := strconv.ParseFloat(strconv.FormatFloat(n, 'f', -1, 64)+"e"+strconv.Itoa(int(decades)), 64)
	if err != nil {
		return plan.Plan{}, false
	}
	return k.source.With(k.slot, plan.Number(scaled))
}
