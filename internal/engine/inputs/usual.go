package inputs

import (
	"slices"
	"strings"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// address tells a slot from those of other calls. The items of a list share one.
type address struct{ call, path string }

func addressOf(p plan.Plan, slot Slot) address {
	switch {
	case slot.Step < 0:
		return address{"mock", slot.Path}
	case slot.Step == p.Focus:
		return address{"focus", slot.Path}
	}
	return address{p.Steps[slot.Step].Call, slot.Path}
}

func (s *Source) valuesOf(p plan.Plan) map[address][]plan.Value {
	values := map[address][]plan.Value{}
	for _, slot := range s.Slots(p) {
		if slot.Step <= p.Focus {
			at := addressOf(p, slot)
			values[at] = append(values[at], slot.Value)
		}
	}
	return values
}

// SetUsual settles the happy path. From then on a plan costs less the more it is like that one,
// so that each case differs from it only where its goals need.
func (s *Source) SetUsual(p plan.Plan) { s.usual = s.valuesOf(p) }

// besideUsual adjusts the cost of a slot for a reader who has seen the happy path.
func (s *Source) besideUsual(p plan.Plan, slot Slot, cost float64) float64 {
	if s.usual == nil || slot.Step > p.Focus {
		return cost
	}
	usual, v := s.usual[addressOf(p, slot)], slot.Value
	switch {
	case len(usual) == 0, slot.OneOfMany && v.Kind == plan.Omit:
		return cost
	case isScalar(v) && s.isUsual(p, slot):
		return min(cost, limits.UsualPrice)
	case s.strays(p, slot):
		cost += limits.StrayPrice
	case slices.ContainsFunc(usual, func(u plan.Value) bool { return sameFrame(u, v) }):
		return cost - float64(boolInt(slot.Optional && v.Kind != plan.Omit))
	case v.Kind == plan.Omit:
		usual[0].Walk(func(part plan.Value) { cost += limits.KeptPartPrice * float64(boolInt(part.Kind != plan.Omit)) })
	}
	return cost + limits.DeparturePrice
}

func (s *Source) isUsual(p plan.Plan, slot Slot) bool {
	return slices.ContainsFunc(s.usual[addressOf(p, slot)], func(u plan.Value) bool { return Same(u, slot.Value) })
}

// Strays reports whether a plan has another kind of value than the happy path, in a fake's reply whose type is not declared.
func (s *Source) Strays(p plan.Plan) bool {
	return slices.ContainsFunc(s.Slots(p), func(slot Slot) bool { return slot.Step <= p.Focus && s.strays(p, slot) })
}

func (s *Source) strays(p plan.Plan, slot Slot) bool {
	hasKind := func(v plan.Value) bool {
		return !slices.Contains([]plan.Kind{plan.Omit, plan.Null, plan.Undefined, plan.Throw, plan.Echo, plan.Var}, v.Kind)
	}
	isAlike := func(u plan.Value) bool {
		_, isNumber := u.Numeric()
		_, alsoNumber := slot.Value.Numeric()
		return u.Kind == slot.Value.Kind || isNumber && alsoNumber || !hasKind(u)
	}
	usual, isOpen := s.usual[addressOf(p, slot)], slot.Guessed || slot.Type != nil && slot.Type.Kind == plan.Any
	return isOpen && slot.InFake() && len(usual) > 0 && hasKind(slot.Value) && !slices.ContainsFunc(usual, isAlike)
}

// sameFrame reports whether two values differ in nothing but their parts.
func sameFrame(a, b plan.Value) bool {
	sameText := a.Text == b.Text || a.Kind == plan.Func || a.Kind == plan.Var
	sameName := a.Name == b.Name || isScalar(a)
	return a.Kind == b.Kind && sameText && sameName && len(a.Items) == len(b.Items) && len(a.Fields) == len(b.Fields)
}

// Departure is a slot in which a plan differs from another.
type Departure struct {
	Slot
	// Usual is the other plan's value, or the plain one if that has no such slot.
	Usual plan.Value
}

// Undone returns the plan with the usual value in the slot.
func (d Departure) Undone() plan.Plan { return d.set(d.Usual) }

// Departures returns the outermost slots, up to the focus, in which p differs from base.
func (s *Source) Departures(p, base plan.Plan) (found []Departure) {
	usual, seen := s.valuesOf(base), map[address]int{}
	for _, slot := range s.Slots(p) {
		at := addressOf(p, slot)
		isTold := slices.ContainsFunc(found, func(d Departure) bool {
			return d.Step == slot.Step && d.Depth < slot.Depth && within(slot.Path, d.Path)
		})
		if slot.Step > p.Focus || isTold {
			continue
		}
		old, known := s.usualFor(slot, usual[at], seen[at])
		seen[at]++
		if known && !old.Idle && !slot.Value.Idle && !sameFrame(old, slot.Value) {
			found = append(found, Departure{slot, old})
		}
	}
	return found
}

func (s *Source) usualFor(slot Slot, usual []plan.Value, nth int) (plan.Value, bool) {
	if nth < len(usual) {
		return usual[nth], usual[nth].Kind != plan.Var
	}
	if slot.Value.Kind == plan.Var || slot.Type == folderType {
		return plan.Value{}, false
	}
	return s.valueFor(slot.Param, slot.place())
}

// WithPlain returns a slot's plan with the plain value of its type in the slot.
func (s *Source) WithPlain(slot Slot) (plan.Plan, bool) {
	v, ok := s.value(slot.Type, slot.place())
	if !ok {
		return plan.Plan{}, false
	}
	return slot.set(v), true
}

func within(path, outer string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	return ok && (rest == "" || strings.ContainsAny(rest[:1], ".[("))
}

// Filling is a plan in which one part that was left out or empty has a plain value.
type Filling struct {
	Plan  plan.Plan
	Value plan.Value
	Slot  Slot
}

// Fillings returns one for each such part of a plan's data. An optional argument is no data.
func (s *Source) Fillings(p plan.Plan) (fillings []Filling) {
	for _, slot := range s.Slots(p) {
		v := slot.Value
		isBlank := v.Kind == plan.Omit && slot.Depth > 0 && !slot.InFake() || Edge(v) != "" || Hollow(slot.Name, v)
		if !isBlank || slot.Step > p.Focus || slot.Type == folderType || holdsOptions(slot.Path) {
			continue
		}
		plain, ok := s.unused(p, slot)
		// What an untyped mapping holds would be made up.
		isMadeUp := plain.Kind == plan.Map && slot.Depth > 0 && s.unit.Dynamic
		if ok && !Same(plain, v) && !isMadeUp {
			fillings = append(fillings, Filling{slot.set(plain), plain, slot})
		}
	}
	return fillings
}

// unused returns a slot's plain value, or a later one if the plan has that already, as two equal values could be swapped unnoticed.
func (s *Source) unused(p plan.Plan, slot Slot) (plan.Value, bool) {
	at := slot.place()
	plain, ok := s.value(slot.Type, at)
	if !ok || !isScalar(plain) {
		return plain, ok
	}
	isTaken := func(text string) bool { return p.Any(func(v plan.Value) bool { return v.Text == text }) }
	for at.nth = range limits.PlainSamples {
		slot.Value, _ = s.value(slot.Type, at)
		if plain.Kind == plan.Bool || !isTaken(slot.Value.Text) && s.Ordinary(slot) && !slices.Contains(malformed, slot.Value.Text) {
			return slot.Value, true
		}
	}
	isFreeText := plain.Type != nil && plain.Type.Kind == plan.String && len(plain.Type.Samples) == 0 && !slices.Contains(formal, hintFor(slot.Name))
	if own := placeholders(slot.Name); own != nil && isFreeText {
		return s.fit(plan.Str(own[0]), plain.Type, false)
	}
	return plain, true
}

// WithKnownKeys returns plans in which the first key of a map that is passed is another value of the plan, which the code may look up there.
func (s *Source) WithKnownKeys(p plan.Plan, table Slot) (plans []plan.Plan) {
	slots := s.Slots(p)
	at := slices.IndexFunc(slots, func(slot Slot) bool { return slot.Step == table.Step && slot.Path == table.Path+"[]" })
	if at < 0 {
		return nil
	}
	for _, other := range slots {
		if other.Step <= p.Focus && other.Value.Kind == slots[at].Value.Kind && isScalar(other.Value) && !within(other.Path, table.Path) {
			plans = s.appendWith(plans, slots[at], other.Value)
		}
	}
	return plans
}

// WithTimes returns, where a plan stops the clock, one for each optional date that it leaves out. That date is given, and nothing is mocked.
func (s *Source) WithTimes(p plan.Plan) (plans []plan.Plan) {
	if !(plan.Value{Fields: p.Mocks}).Has(plan.Time) {
		return nil
	}
	for _, slot := range s.Slots(p) {
		if slot.Value.Kind != plan.Omit || slot.Step < 0 || slot.Step > p.Focus {
			continue
		}
		if v, ok := s.value(slot.Type, slot.place()); ok && (v.Kind == plan.Time || slices.Contains(hintsOf("date day time"), hintFor(slot.Name))) {
			q := slot.set(v)
			q.Mocks = nil
			plans = append(plans, q)
		}
	}
	return plans
}
