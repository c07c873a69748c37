package search

import (
	"slices"

	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// settle returns e with only the checks that hold every time and under every
// witness, or nil if too little is left. Where fixing what the plan reads from
// its surroundings saves a check, the entry that it returns does that.
func (x *explorer) settle(e *entry) *entry {
	settled := x.agreed(e)
	if settled == nil || assertedSize(settled) < assertedSize(e) {
		if pinned := x.pinned(e); assertedSize(pinned) > assertedSize(settled) {
			settled = pinned
		}
	}
	if settled == nil {
		e.unstable = true
		x.noteTrouble(e)
	}
	return settled
}

// agreed returns e with the checks on which all runs agree, or nil.
func (x *explorer) agreed(e *entry) *entry {
	// Go's maps change their order from run to run, but seldom when they are small.
	repeats := max(min(8, x.batchLimit()/4), 1)
	outcomes := x.execute(x.Worker, slices.Repeat([]plan.Run{{Plan: e.plan}}, repeats))
	for _, witness := range x.Witnesses {
		outcomes = append(outcomes, x.execute(witness, []plan.Run{{Plan: e.plan}})...)
	}
	settled := *e
	for _, o := range outcomes {
		settled.checks = stableChecks(&settled, o)
	}
	if settled.checks == nil || x.showsDecoy(checkedValues(settled.checks)) {
		return nil
	}
	return &settled
}

// pinned returns the settled entry of e's plan with all its reads fixed, or nil.
func (x *explorer) pinned(e *entry) *entry {
	p, added := x.withMocks(e.plan, e.pins)
	if !added {
		return nil
	}
	// This is one run for a case that is already chosen, so the clock does not deny it.
	for range maxRepairs {
		var ok bool
		if p, ok = x.source.Tidy(p); !ok {
			return nil
		}
		o := x.execute(x.Worker, []plan.Run{{Plan: p}})[0]
		if repaired, ok := x.repair(p, o); ok {
			p = repaired
			continue
		}
		if pinned := x.newEntry(x.source, p, o); pinned.usable() && pinned.failure == e.failure {
			return x.agreed(pinned)
		}
		break
	}
	return nil
}

// assertedSize counts the parts of values that an entry's test would assert.
func assertedSize(e *entry) (size int) {
	if e == nil {
		return 0
	}
	checkedValues(e.checks).Walk(func(v plan.Value) {
		size += boolInt(v.Kind != plan.Opaque) + boolInt(v.Text != "")
	})
	return size
}

// checkedValues packs all that some checks expect into one value.
func checkedValues(checks []plan.Check) (all plan.Value) {
	for _, c := range checks {
		all.Items = append(all.Items, c.Want)
		for _, call := range c.Calls {
			all.Items = append(all.Items, plan.Value{Items: call.Args, Fields: call.Keywords})
		}
	}
	return all
}

// showsDecoy reports whether a value holds some of what stands in for a secret.
func (s *Search) showsDecoy(v plan.Value) (found bool) {
	if s.HasDecoy != nil {
		v.Walk(func(part plan.Value) { found = found || s.HasDecoy(part.Text) })
	}
	return found
}

// stableChecks returns the checks of e that survive another run, or nil.
func stableChecks(e *entry, o plan.Outcome) []plan.Check {
	if len(o.Effects) > 0 || len(unmocked(e.plan, o)) > 0 {
		return nil
	}
	checks := oracle.Stable(e.checks, o)
	if !oracle.Assertable(checks) || e.telling() && !slices.ContainsFunc(checks, oracle.Telling) {
		return nil
	}
	return checks
}
