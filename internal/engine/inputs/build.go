package inputs

import (
	"regexp"
	"slices"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// builder appends steps to a plan.
type builder struct {
	*Source
	plan.Plan
	wild bool
	// nesting counts the instances under construction, to end cycles.
	nesting int
	// blocker is the last parameter for which there was no value.
	blocker plan.Param
}

// Plain returns the most ordinary plan that calls c. If there is none, it
// returns the parameter that it could not fill.
func (s *Source) Plain(c *plan.Callable) (plan.Plan, *plan.Param) {
	b := &builder{Source: s}
	if !b.focus(c) {
		return plan.Plan{}, &b.blocker
	}
	return b.Plan, nil
}

// Random returns a new plan that calls c.
func (s *Source) Random(c *plan.Callable) (plan.Plan, bool) {
	b := &builder{Source: s, wild: true}
	if c.Receiver != nil && len(s.setups[c.Receiver.Name]) > 0 && s.chance(limits.KnownSetupChance) {
		b.Plan = pick(s, s.setups[c.Receiver.Name])
		b.Steps = slices.Clone(b.Steps)
	}
	ok := b.focus(c)
	return b.Plan, ok
}

func (b *builder) focus(c *plan.Callable) bool {
	var receiver *plan.Value
	if c.Receiver != nil {
		v, ok := b.variable(c.Receiver, place{name: lastWord(c.Receiver.Name), wild: b.wild})
		if !ok {
			b.blocker = plan.Param{Name: "its receiver", Type: c.Receiver}
			return false
		}
		receiver = &v
		for b.wild && len(b.Steps) < limits.Steps/2 && b.chance(limits.MoreSetupChance) {
			b.callAnyMethod(v.Index(), false)
		}
	}
	if !b.call(c, receiver) {
		return false
	}
	b.Focus = len(b.Steps) - 1
	b.observe()
	return true
}

// Observed returns a plan with steps that read the state, if it had none.
func (s *Source) Observed(p plan.Plan) plan.Plan {
	if p.Focus < len(p.Steps)-1 {
		return p
	}
	b := &builder{Source: s, Plan: p}
	b.Steps = slices.Clone(p.Steps)
	b.observe()
	return b.Plan
}

var finisher = regexp.MustCompile(`(?i)^(flush|close|end|finish|commit)$`)

// observe appends calls that read whatever the focus may have changed.
func (b *builder) observe() {
	step := b.Steps[b.Focus]
	c := b.unit.Callables[step.Call]
	var sinks, subjects []int
	for i := range b.Focus {
		if t := b.typeAt(b.Plan, i); t != nil && t.Sink {
			sinks = append(sinks, i)
		}
	}
	if step.Receiver != nil && !c.OnlyReads() {
		subjects = append(subjects, step.Receiver.Index())
	}
	if c.Result != nil && c.Result.Kind == plan.Instance && (step.Receiver == nil || c.OnlyReads() || c.Result.Name != c.Receiver.Name) {
		subjects = append(subjects, b.Focus)
	}
	for _, i := range subjects {
		t := b.typeAt(b.Plan, i)
		if t == nil || len(sinks) == 0 || finisher.MatchString(c.Name) {
			continue
		}
		if at := slices.IndexFunc(t.Methods, func(m *plan.Callable) bool { return finisher.MatchString(m.Name) }); at >= 0 {
			b.call(t.Methods[at], new(plan.ResultOf(i)))
		}
	}
	for _, i := range slices.Concat(sinks, subjects) {
		for _, reader := range b.readers(b.typeAt(b.Plan, i)) {
			b.call(reader, new(plan.ResultOf(i)))
		}
	}
}

// readers returns the methods that show an instance's state, simplest first.
func (b *builder) readers(t *plan.Type) []*plan.Callable {
	if t == nil {
		return nil
	}
	if shown, known := b.shown(t); known {
		return shown
	}
	readers := slices.DeleteFunc(slices.Clone(t.Methods), func(m *plan.Callable) bool { return !m.OnlyReads() })
	if len(readers) == 0 {
		// A returned function shows what it is only by being called.
		return slices.DeleteFunc(slices.Clone(t.Methods), func(m *plan.Callable) bool { return m.Name != plan.Invoke })
	}
	if b.wild && len(readers) > limits.Readers {
		b.rng.Shuffle(len(readers), func(i, j int) { readers[i], readers[j] = readers[j], readers[i] })
	} else {
		slices.SortStableFunc(readers, func(x, y *plan.Callable) int { return len(x.Params) - len(y.Params) })
	}
	return readers[:min(len(readers), limits.Readers)]
}

// shown returns the readers of what the focus is known to change in an object of a type.
func (b *builder) shown(t *plan.Type) (readers []*plan.Callable, known bool) {
	readers, known = b.unit.Callables[b.Steps[b.Focus].Call].Shows[t.Name]
	return readers, known
}

func (b *builder) call(c *plan.Callable, receiver *plan.Value) bool {
	args, ok := b.argsFor(c, place{wild: b.wild}, b.argument)
	if ok {
		b.Steps = append(b.Steps, plan.Step{Call: c.ID, Receiver: receiver, Args: args})
	}
	return ok
}

// callAnyMethod calls some method of the result of step i: before the focus,
// one that may change it or that yields another instance.
func (b *builder) callAnyMethod(i int, afterFocus bool) bool {
	t := b.typeAt(b.Plan, i)
	if t == nil {
		return false
	}
	methods := slices.DeleteFunc(slices.Clone(t.Methods), func(m *plan.Callable) bool {
		yields := m.Result != nil && m.Result.Kind == plan.Instance
		return !afterFocus && m.OnlyReads() && !yields
	})
	if afterFocus {
		if shown, known := b.shown(t); known {
			methods = append(slices.DeleteFunc(methods, (*plan.Callable).OnlyReads), shown...)
		}
	}
	return len(methods) > 0 && b.call(pick(b.Source, methods), new(plan.ResultOf(i)))
}

func (b *builder) argument(param plan.Param, at place) (plan.Value, bool) {
	if !param.Variadic && (!param.Optional || b.wild && b.chance(limits.OptionalInstanceChance)) {
		for _, t := range alternatives(b.typeOf(param)) {
			if t.Kind != plan.Instance {
				continue
			}
			earlier := b.variables(b.Plan, len(b.Steps), t)
			nestable := slices.ContainsFunc(t.Makers, func(m *plan.Callable) bool { return m.Receiver == nil }) || len(t.Samples) > 0
			if t.Sink && (!b.wild || b.chance(limits.SinkStepChance)) || !nestable || len(earlier) > 0 && b.wild && b.chance(limits.SharedInstanceChance) {
				if v, ok := b.variable(t, at); ok {
					return v, true
				}
			}
		}
	}
	if b.wild && b.chance(limits.EchoChance) {
		if v, ok := b.echoed(b.Slots(b.Plan), param); ok {
			return v, true
		}
	}
	v, ok := b.valueFor(param, at)
	if !ok {
		b.blocker = param
	}
	return v, ok
}

// echoed returns a scalar from elsewhere in a plan that fits a parameter, as
// get(key) wants the key of the set(key, value) before it.
func (s *Source) echoed(slots []Slot, param plan.Param) (plan.Value, bool) {
	var fitting []plan.Value
	for _, slot := range slots {
		if !isScalar(slot.Value) || slot.Value.OffType {
			continue
		}
		if v, ok := s.fitParam(slot.Value, param, false); ok {
			fitting = append(fitting, slices.Repeat([]plan.Value{v}, 1+limits.SameNameVotes*boolInt(slot.Name == param.Name))...)
		}
	}
	if len(fitting) == 0 {
		return plan.Value{}, false
	}
	return pick(s, fitting), true
}

// variable returns a Var of a type, adding the steps that build it if need be.
func (b *builder) variable(t *plan.Type, at place) (plan.Value, bool) {
	if earlier := b.variables(b.Plan, len(b.Steps), t); len(earlier) > 0 && !t.Sink {
		if !b.wild {
			return earlier[len(earlier)-1], true
		}
		if b.chance(limits.ReuseChance) {
			return pick(b.Source, earlier), true
		}
	}
	if b.nesting > limits.Nesting {
		return plan.Value{}, false
	}
	b.nesting++
	defer func() { b.nesting-- }()
	for _, maker := range b.makersInOrder(t, b.wild) {
		var receiver *plan.Value
		if maker.Receiver != nil {
			v, ok := b.variable(maker.Receiver, at)
			if !ok {
				continue
			}
			receiver = &v
		}
		if b.call(maker, receiver) {
			return plan.ResultOf(len(b.Steps) - 1), true
		}
	}
	v, ok := b.value(t, at)
	if !ok {
		return v, false
	}
	b.Steps = append(b.Steps, plan.Step{Args: []plan.Value{v}})
	return plan.ResultOf(len(b.Steps) - 1), true
}

// variables returns the results of the steps before end that have a type.
func (s *Source) variables(p plan.Plan, end int, t *plan.Type) []plan.Value {
	var found []plan.Value
	for i := range end {
		if have := s.typeAt(p, i); have != nil && (have == t || t.Name != "" && have.Name == t.Name && have.Kind == t.Kind) {
			found = append(found, plan.ResultOf(i))
		}
	}
	return found
}

// typeAt returns the type of step i's result, or nil.
func (s *Source) typeAt(p plan.Plan, i int) *plan.Type {
	step := p.Steps[i]
	if c := s.unit.Callables[step.Call]; c != nil {
		return c.Result
	}
	if len(step.Args) == 1 {
		return step.Args[0].Type
	}
	return nil
}

func alternatives(t *plan.Type) []*plan.Type {
	if t.Kind == plan.Union {
		return slices.DeleteFunc(slices.Clone(t.Options), func(o *plan.Type) bool { return o == nil })
	}
	return []*plan.Type{t}
}
