package explore

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// The first call that does the job has whatever set-up got it there. The happy path should have only what it needs.

// withoutClock passes the date that an object would take from the clock, where that spares the test a mock.
func (x *Explorer) withoutClock(e *evaluate.Entry) *evaluate.Entry {
	if e.Documented {
		return e
	}
	for _, c := range x.All(first(x.Source.WithTimes(e.Plan), limits.Batch)) {
		if c != nil && c.Succeeds() && len(c.Plan.Mocks) < len(e.Plan.Mocks) {
			return c
		}
	}
	return e
}

// withoutVariables unsets each variable of the environment that the target's own code can do as much without, and whose value does not show.
func (x *Explorer) withoutVariables(e *evaluate.Entry) *evaluate.Entry {
	for i := 0; i < len(e.Plan.Mocks); i++ {
		mock := e.Plan.Mocks[i]
		unset, isVariable := inputs.Unset(x.Unit.Dependency(mock.Name))
		if !isVariable || mock.Value.Kind != plan.String || slices.ContainsFunc(e.Checks, func(c plan.Check) bool { return oracle.Shows(c, mock.Value) }) {
			continue
		}
		p := e.Plan
		p.Mocks = slices.Clone(p.Mocks)
		p.Mocks[i] = unset
		c := x.withNewVariablesUnset(p)
		if c != nil && c.Succeeds() && !c.PinsRubbish() && dullness(c) <= dullness(e) && slices.Equal(x.ownLines(c), x.ownLines(e)) {
			e = c
		}
	}
	return e
}

// ownLines returns the probes that an entry fires for lines of the target's file.
func (x *Explorer) ownLines(e *evaluate.Entry) []int {
	return slices.DeleteFunc(slices.Clone(e.Outcome.Hits), func(i int) bool {
		return !x.Unit.Local(x.Unit.Probes[i].Scope) || len(x.Unit.Probes[i].Lines) == 0
	})
}

// withNewVariablesUnset runs a plan, and leaves unset each variable that the code then falls back on.
func (x *Explorer) withNewVariablesUnset(p plan.Plan) *evaluate.Entry {
	for {
		e := x.One(p)
		if e == nil {
			return nil
		}
		known := len(p.Mocks)
		for _, mock := range e.Plan.Mocks {
			_, isKnown := plan.Lookup(p.Mocks, mock.Name)
			if unset, isVariable := inputs.Unset(x.Unit.Dependency(mock.Name)); isVariable && !isKnown {
				p.Mocks = append(slices.Clip(p.Mocks), unset)
			}
		}
		if len(p.Mocks) == known {
			return e
		}
	}
}

// withRealFiles lets a call that has a temporary folder change it, where that spares the test a mock.
func (x *Explorer) withRealFiles(e *evaluate.Entry) *evaluate.Entry {
	if e.Documented || len(e.Plan.Mocks) == 0 || len(e.Outcome.Files) > 0 || !e.Plan.Has(plan.Path) {
		return e
	}
	unmocked := e.Plan
	unmocked.Mocks = nil
	for _, c := range x.All(first(x.Source.WithOtherPaths(unmocked), limits.Batch)) {
		if c != nil && c.Succeeds() && len(c.Plan.Mocks) < len(e.Plan.Mocks) && len(c.Outcome.Files) > 0 && x.depth(c) >= x.depth(e) {
			return c
		}
	}
	return e
}

// withoutUnusedFolder passes a plain text for each one that was taken for a path, where mocks have since come between it and the disk.
func (x *Explorer) withoutUnusedFolder(e *evaluate.Entry) *evaluate.Entry {
	if len(e.Plan.Mocks) == 0 || len(e.Outcome.Files) > 0 {
		return e
	}
	for i := 0; i < len(x.Source.Slots(e.Plan)); i++ {
		slot := x.Source.Slots(e.Plan)[i]
		p, wasText := x.Source.AsText(slot)
		if !wasText {
			continue
		}
		// A repair would only make it a path again.
		if c := x.AsIs(p); c.Succeeds() && !c.Forbidden() && slices.Equal(c.Outcome.Hits, e.Outcome.Hits) {
			x.Source.ForgetPath(slot)
			e = cmp.Or(x.One(p), e)
		}
	}
	return e
}

// withoutUnreadFiles puts nothing at a path that the code only hands on, and names it for its parameter.
func (x *Explorer) withoutUnreadFiles(e *evaluate.Entry) *evaluate.Entry {
	for i := 0; i < len(x.Source.Slots(e.Plan)); i++ {
		slot := x.Source.Slots(e.Plan)[i]
		if slot.Value.Kind != plan.Path || len(slot.Value.Items) == 0 || len(e.Outcome.Files) > 0 {
			continue
		}
		try := func(name string) *evaluate.Entry {
			bare := slot.Value
			bare.Text, bare.Items = name, nil
			if p, fits := x.Source.With(slot, bare); fits {
				if c := x.One(p); c != nil && c.Succeeds() && slices.Equal(c.Outcome.Hits, e.Outcome.Hits) {
					return c
				}
			}
			return nil
		}
		if c := try(slot.Value.Text); c != nil && c.ResultKey() == e.ResultKey() {
			e = c
			if !inputs.IsVague(slot.Name) && len(slot.Name) > 1 {
				e = cmp.Or(try(strings.Join(inputs.Words(slot.Name), "-")), c)
			}
		}
	}
	return e
}
