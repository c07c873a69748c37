package explore

import (
	"slices"
	"strings"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// The plainest call that does the job leaves much of its data blank or idle. The happy path should show what becomes of it.

// filled gives values to those parts of the happy path's data that then show in its result, since a blank that is copied
// cannot be told from one that is lost. It fills only a few, except of those that would otherwise each need a case.
func (x *Explorer) filled(e *evaluate.Entry) *evaluate.Entry {
	if e.Documented {
		return e
	}
	// Those come first, so that they get the plainest values.
	return x.fill(x.fill(e, 0), limits.Fillings)
}

// fill has room for some parts that the code has no branch for.
func (x *Explorer) fill(e *evaluate.Entry, room int) *evaluate.Entry {
	fillings := x.Source.Fillings(e.Plan)
	for i, tries := 0, 0; i < len(fillings) && tries < limits.TriedFillings; tries++ {
		filling := fillings[i]
		if room == 0 && !filling.Slot.OneOfMany {
			i++
			continue
		}
		c := x.One(filling.Plan)
		isFuller := c != nil && c.Succeeds() && !c.PinsRubbish() && c.ResultKey() != e.ResultKey() && len(c.Plan.Mocks) <= len(e.Plan.Mocks)
		shows := isFuller && c.Shows(filling.Value, filling.Slot.Step == e.Plan.Focus)
		switch {
		case isFuller && filling.Slot.OneOfMany && x.hasBranchFor(c, e) && (shows || copiesField(c, filling)):
		case shows && room > 0:
			room--
		default:
			i++
			continue
		}
		e, fillings = c, x.Source.Fillings(c.Plan)
	}
	return e
}

// hasBranchFor reports whether a fuller call takes a branch that another does not, and gets as far.
func (x *Explorer) hasBranchFor(fuller, e *evaluate.Entry) bool {
	isNew := func(i int) bool { return !e.Hits(i) && x.Unit.Local(x.Unit.Probes[i].Scope) }
	return len(x.ownLines(fuller)) >= len(x.ownLines(e)) && slices.ContainsFunc(fuller.Outcome.Hits, isNew)
}

// copiesField reports whether a filled field turns up under its own name. That tells of a flag, whose value could be there by chance.
func copiesField(e *evaluate.Entry, filling inputs.Filling) bool {
	isCopy := func(f plan.Field) bool {
		return strings.EqualFold(f.Name, filling.Slot.Name) && inputs.Alike(filling.Value, f.Value)
	}
	return slices.ContainsFunc(e.Checks, func(c plan.Check) bool {
		return oracle.Expected(c).Any(func(v plan.Value) bool { return slices.ContainsFunc(v.Fields, isCopy) })
	})
}

// withKnownKeys has each map that plays no part in the happy path hold a key that the code looks up.
func (x *Explorer) withKnownKeys(e *evaluate.Entry) *evaluate.Entry {
	for i := 0; !e.Documented && i < len(x.Source.Slots(e.Plan)); i++ {
		table := x.Source.Slots(e.Plan)[i]
		if table.Value.Kind != plan.Map || len(table.Value.Items) == 0 || table.Step > e.Plan.Focus || e.Shows(table.Value, true) {
			continue
		}
		for _, c := range x.All(first(x.Source.WithKnownKeys(e.Plan, table), limits.ShrinkBatch)) {
			if c != nil && c.Succeeds() && !c.Refuses() && c.ResultKey() != e.ResultKey() && x.depth(c) >= x.depth(e) {
				e = c
				break
			}
		}
	}
	return e
}
