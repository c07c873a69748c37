package inputs

import (
	"slices"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// WithoutStep removes a step that is not the focus, and the steps that need its
// result. It fails if the focus is one of those.
func WithoutStep(p plan.Plan, i int) (plan.Plan, bool) {
	newIndex := make([]int, len(p.Steps))
	var kept []plan.Step
	for j, step := range p.Steps {
		orphan := j == i
		plan.Plan{Steps: []plan.Step{step}}.Walk(func(v plan.Value) {
			orphan = orphan || v.Kind == plan.Var && newIndex[v.Index()] < 0
		})
		if orphan {
			newIndex[j] = -1
			continue
		}
		newIndex[j] = len(kept)
		kept = append(kept, renumbered(step, func(old int) int { return newIndex[old] }))
	}
	p.Steps, p.Focus = kept, newIndex[p.Focus]
	return p, p.Focus >= 0
}

func renumbered(step plan.Step, newIndex func(int) int) plan.Step {
	renumber := func(v plan.Value) plan.Value {
		if v.Kind == plan.Var {
			return *reference(newIndex(v.Index()))
		}
		return v
	}
	if step.Receiver != nil {
		step.Receiver = reference(newIndex(step.Receiver.Index()))
	}
	step.Args = Rewrite(plan.Value{Items: step.Args}, renumber).Items
	return step
}

// Rewrite applies change to a value and then to the parts of what it returns.
func Rewrite(v plan.Value, change func(plan.Value) plan.Value) plan.Value {
	v = change(v)
	v.Items, v.Fields = slices.Clone(v.Items), slices.Clone(v.Fields)
	for i := range v.Items {
		v.Items[i] = Rewrite(v.Items[i], change)
	}
	for i := range v.Fields {
		v.Fields[i].Value = Rewrite(v.Fields[i].Value, change)
	}
	return v
}

// RewritePlan applies Rewrite to every argument and mock of a plan.
func RewritePlan(p plan.Plan, change func(plan.Value) plan.Value) plan.Plan {
	p.Steps = slices.Clone(p.Steps)
	for i, step := range p.Steps {
		p.Steps[i].Args = Rewrite(plan.Value{Items: step.Args}, change).Items
	}
	p.Mocks = Rewrite(plan.Value{Fields: p.Mocks}, change).Fields
	return p
}

// varySteps inserts, repeats or removes a call around the focus.
func (s *Source) varySteps(p plan.Plan) (plan.Plan, bool) {
	i := s.Intn(len(p.Steps))
	if s.chance(limits.DropStepChance) || len(p.Steps) >= limits.Steps {
		return WithoutStep(p, i)
	}
	at := 1 + s.Intn(len(p.Steps))
	if s.chance(limits.BesideFocusChance) && p.Focus > 0 {
		at = p.Focus + s.Intn(2)
	}
	b := &builder{Source: s, Plan: p, wild: true}
	b.Steps = slices.Clone(p.Steps[:at])
	again := p.Steps[min(at-s.Intn(2), len(p.Steps)-1)]
	if s.chance(limits.RepeatStepChance) && again.Receiver != nil {
		b.Steps = append(b.Steps, again)
	} else if !b.callAnyMethod(b.subject(p, at), at > p.Focus) {
		return p, false
	}
	added := len(b.Steps) - at
	for _, step := range p.Steps[at:] {
		b.Steps = append(b.Steps, renumbered(step, func(old int) int { return old + added*boolInt(old >= at) }))
	}
	b.Focus += added * boolInt(at <= p.Focus)
	return b.Plan, true
}

// subject picks a step before at whose result gets another call, mostly the
// focus's own receiver.
func (b *builder) subject(p plan.Plan, at int) int {
	if r := p.Steps[p.Focus].Receiver; r != nil && r.Index() < at && b.chance(limits.SameReceiverChance) {
		return r.Index()
	}
	return b.Intn(at)
}
