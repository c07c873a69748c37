package explore

import (
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// offer is a collaborator that ran for real, with the first entry to use it.
type offer struct {
	id    string
	entry *evaluate.Entry
}

func (x *Explorer) noteOffers(e *evaluate.Entry) {
	if e.OffType {
		return
	}
	for _, id := range slices.Concat(e.Outcome.Offered, e.Plan.Unmocked(e.Pins)) {
		if !slices.ContainsFunc(x.offers, func(o offer) bool { return o.id == id }) {
			x.offers = append(x.offers, offer{id, e})
		}
	}
}

// takeOffers replaces collaborators in order to reach what no argument can, such
// as a branch on a stored setting. A plan with fewer mocks costs less, so these
// are chosen only for the goals that need them.
func (x *Explorer) takeOffers() {
	taken := 0
	for range limits.OfferRounds {
		if x.Archive.OpenGoals() < limits.WorthMore || x.Meter.OutOfTime() {
			return
		}
		var plans []plan.Plan
		together := x.Archive.Deepest().Plan
		for _, o := range x.offers[taken:] {
			if p, ok := x.WithMocks(o.entry.Plan, o.id); ok {
				plans = append(plans, p)
				together, _ = x.WithMocks(together, o.id)
			}
		}
		if len(plans) == 0 {
			return
		}
		taken = len(x.offers)
		mocked := x.Try(append(plans, together))
		for _, e := range mocked {
			if e.Outcome.Status == "" {
				x.Archive.Parents, x.untraced = append(x.Archive.Parents, e), append(x.untraced, e)
				x.Try(first(x.Source.Sweep(e.Plan), limits.Batch))
			}
		}
		x.pursue(limits.SecondEffort)
	}
}
