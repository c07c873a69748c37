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
		orphan := slices.ContainsFunc(step.Needs(), func(needed int) bool { return newIndex[needed] < 0 })
		if j == i || orphan {
			newIndex[j] = -1
			continue
		}
		newIndex[j] = len(kept)
		kept = append(kept, step.Renumbered(func(old int) int { return newIndex[old] }))
	}
	p.Steps, p.Focus = kept, newIndex[p.Focus]
	return p, p.Focus >= 0
}

// varySteps inserts, repeats or removes a call around the focus.
func (s *Source) varySteps(p plan.Plan) (plan.Plan, bool) {
	i := s.Intn(len(p.Steps))
	if times := p.Steps[i].Times; times > 0 {
		return withTimes(p, i, times+2*s.Intn(2)-1), true
	}
	if s.chance(limits.DropStepChance) || len(p.Steps) >= limits.Steps {
		if c := s.unit.Callables[p.Steps[i].Call]; i > p.Focus && c != nil && c.OnlyReads() {
			// The plan would cost less, and so displace one that asserts more.
			return p, false
		}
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
		again.Times = 0
		b.Steps = append(b.Steps, again)
	} else if !b.callAnyMethod(b.subject(p, at), at > p.Focus) {
		return p, false
	}
	added := len(b.Steps) - at
	for _, step := range p.Steps[at:] {
		b.Steps = append(b.Steps, step.Renumbered(func(old int) int { return old + added*boolInt(old >= at) }))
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
