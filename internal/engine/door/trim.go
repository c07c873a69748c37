package door

import (
	"slices"
	"strings"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// The first success that a climb finds has whatever got it there. A test should have only what it needs.

// isAlike reports whether two entries take one way to one outcome.
func (t *Tour) isAlike(a, b *evaluate.Entry) bool {
	return a != nil && a.Usable() && Gist(a) == Gist(b) && slices.Equal(t.ownHits(a), t.ownHits(b))
}

func (t *Tour) ownHits(e *evaluate.Entry) []int {
	return slices.DeleteFunc(slices.Clone(e.Outcome.Hits), func(probe int) bool { return !t.owns(t.unit.Probes[probe].Scope) })
}

// trimmed returns an entry without the set-up that makes no difference to it.
func (t *Tour) trimmed(e *evaluate.Entry) *evaluate.Entry {
	if at := t.signIn(e.Plan); at >= 0 {
		out, _ := inputs.WithoutStep(e.Plan, at)
		if shorter := t.run(out); t.isAlike(shorter, e) {
			e = shorter
		}
	}
	for i, param := range slices.Backward(t.door.Params) {
		if slices.Contains(t.door.Door.Ambient, param.Name) {
			e = t.ifSame(withArgument(e.Plan, e.Plan.Focus, i, plan.Value{Kind: plan.Omit}), e)
		}
	}
	for i := 0; i < len(t.fakeReplies(e.Plan)); i++ {
		if r := t.fakeReplies(e.Plan)[i]; isUnknown(r.Type) {
			if p, fits := t.source.With(r.Slot, plan.Value{Kind: plan.Undefined}); fits {
				e = t.ifSame(p, e)
			}
		}
	}
	return t.withLeanRows(t.WithoutSparePasswords(t.WithoutSpareRows(t.typical(t.withoutUnseenProps(e)))))
}

// ifSame returns a plan's entry if no check could tell it from another, and else that other.
func (t *Tour) ifSame(p plan.Plan, e *evaluate.Entry) *evaluate.Entry {
	if shorter := t.run(p); shorter != nil && oracle.Pass(e.Checks, shorter.Outcome) && len(shorter.Checks) == len(e.Checks) {
		return shorter
	}
	return e
}

// WithoutSparePasswords returns an entry in which only those users have a password for whom that makes a difference.
func (t *Tour) WithoutSparePasswords(e *evaluate.Entry) *evaluate.Entry {
	for _, row := range t.rows(e.Plan, nil) {
		for i, column := range t.tableAt(e.Plan, row).Table.Columns {
			if !column.Password || e.Plan.Steps[row].Args[i].Kind == plan.Omit {
				continue
			}
			if shorter := t.evaluator.Confirm(withArgument(e.Plan, row, i, plan.Value{Kind: plan.Omit})); t.isAlike(shorter, e) {
				e = shorter
			}
		}
	}
	return e
}

// WithoutLinks returns a refusal whose address names no row, if that makes no difference to it.
func (t *Tour) WithoutLinks(e *evaluate.Entry) *evaluate.Entry {
	for _, slot := range t.inputs(e.Plan) {
		if slot.Value.Kind == plan.Var && rootOf(slot) == plan.InPath {
			if shorter := t.evaluator.Confirm(slot.Holding(t.unknown(slot))); t.isAlike(shorter, e) {
				return shorter
			}
		}
	}
	return e
}

// WithoutSpareRows returns an entry without the rows that nothing mentions, and that make no difference to it.
func (t *Tour) WithoutSpareRows(e *evaluate.Entry) *evaluate.Entry {
	for _, row := range slices.Backward(t.rows(e.Plan, nil)) {
		isReferred := slices.ContainsFunc(e.Plan.Steps, func(step plan.Step) bool { return slices.Contains(step.Needs(), row) })
		if isReferred || t.Enters(e) && t.isNamed(e.Plan, row) {
			continue
		}
		p, _ := inputs.WithoutStep(e.Plan, row)
		if shorter := t.evaluator.Confirm(p); t.isAlike(shorter, e) {
			e = shorter
		}
	}
	return e
}

// typical returns a request that changes a row as its users mostly would: with new values, and another's row if they may.
func (t *Tour) typical(e *evaluate.Entry) *evaluate.Entry {
	if len(t.Changed(e)) == 0 {
		return e
	}
	isNew := func(m Move) bool { return t.IsData(m.Slot) && strings.HasSuffix(m.When, isUnheardOf) }
	isAnothers := func(m Move) bool { return strings.HasPrefix(m.When, forAnother) }
	for _, isWanted := range []func(Move) bool{isNew, isAnothers} {
		for i := 0; i < len(t.linkMoves(e.Plan)); i++ {
			if m := t.linkMoves(e.Plan)[i]; isWanted(m) {
				if other := t.run(m.Plan); other != nil && other.Succeeds() && len(t.Changed(other)) == len(t.Changed(e)) {
					e = other
				}
			}
		}
	}
	return e
}

// withLeanRows returns an entry whose entities have only their keys and the texts by which a reader knows them, if it needs no more.
func (t *Tour) withLeanRows(e *evaluate.Entry) *evaluate.Entry {
	var lean func(v plan.Value, isInner bool) plan.Value
	lean = func(v plan.Value, isInner bool) plan.Value {
		v.Items, v.Fields = slices.Clone(v.Items), slices.Clone(v.Fields)
		if !isFilled(v) {
			for i, item := range v.Items {
				v.Items[i] = lean(item, isInner)
			}
			for i, field := range v.Fields {
				v.Fields[i].Value = lean(field.Value, isInner)
			}
			return v
		}
		fields := slices.Clone(v.Items[1].Fields)
		for i, field := range fields {
			isSpare := field.Value.Kind == plan.Time || field.Value.Kind == plan.String && isMadeUp(field.Value.Text) && !t.sends(e.Plan, field.Value)
			if fields[i].Value = lean(field.Value, true); isSpare || isInner && !isOwnKey(field.Name) {
				fields[i].Value = plan.Value{Kind: plan.Omit}
			}
		}
		v.Items[1].Fields = fields
		return v
	}
	p := e.Plan
	for i, step := range p.Steps {
		for j, arg := range step.Args {
			p = withArgument(p, i, j, lean(arg, false))
		}
	}
	if leaner := t.run(p); leaner != nil && leaner.Succeeds() && slices.Equal(t.ownHits(leaner), t.ownHits(e)) {
		return leaner
	}
	return e
}

// sends reports whether a value is an argument of the call, or a field of one that is no entity.
func (t *Tour) sends(p plan.Plan, v plan.Value) bool {
	return slices.ContainsFunc(p.Steps[p.Focus].Args, func(arg plan.Value) bool {
		return !isFilled(arg) && arg.Any(func(part plan.Value) bool { return inputs.Same(part, v) })
	})
}
