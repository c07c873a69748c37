package search

import (
	"slices"

	"assay/internal/engine/plan"
)

// offerRounds bounds how far one replaced collaborator may lead on to the next.
const offerRounds = 4

// offer is a collaborator that ran for real, with the first entry to use it.
type offer struct {
	id    string
	entry *entry
}

func (x *explorer) noteOffers(e *entry) {
	for _, id := range slices.Concat(e.outcome.Offered, lacking(e.plan, e.pins)) {
		if !e.offType && !slices.ContainsFunc(x.offers, func(o offer) bool { return o.id == id }) {
			x.offers = append(x.offers, offer{id, e})
		}
	}
}

// takeOffers replaces collaborators in order to reach what no argument can, such
// as a branch on a stored setting. A plan with fewer mocks costs less, so these
// are chosen only for the goals that need them.
func (x *explorer) takeOffers() {
	for round, taken := 0, 0; round < offerRounds && taken < len(x.offers) && x.openGoals() >= 1 && !x.outOfTime(); round++ {
		var plans []plan.Plan
		together := x.deepest().plan
		for _, o := range x.offers[taken:] {
			if p, ok := x.withMock(o.entry.plan, o.id); ok {
				plans = append(plans, p)
				together, _ = x.withMock(together, o.id)
			}
		}
		if taken = len(x.offers); len(plans) == 0 {
			return
		}
		for _, e := range x.try(append(plans, together), false) {
			if e.outcome.Status == "" {
				x.parents, x.untraced = append(x.parents, e), append(x.untraced, e)
				sweep := x.source.Sweep(e.plan)
				x.try(sweep[:min(len(sweep), batchSize)], false)
			}
		}
		x.pursue(0.3)
	}
}

// withMocks is withMock for several dependencies, and reports whether any was new.
func (x *explorer) withMocks(p plan.Plan, ids []string) (_ plan.Plan, added bool) {
	for _, id := range ids {
		if mocked, ok := x.withMock(p, id); ok {
			p, added = mocked, true
		}
	}
	return p, added
}

// withMock returns a plan with the plain mock of a dependency, if that is new to it.
func (x *explorer) withMock(p plan.Plan, id string) (plan.Plan, bool) {
	d := x.unit.Dependency(id)
	if d == nil || slices.ContainsFunc(p.Mocks, func(m plan.Field) bool { return m.Name == id }) {
		return p, false
	}
	mock, ok := x.source.Mock(d)
	if ok {
		p.Mocks = append(slices.Clone(p.Mocks), mock)
	}
	return p, ok
}
