// Package explore finds inputs: those that reach a target's branches and errors,
// and those that kill its mutants. It fills an archive, and chooses no tests.
package explore

import (
	"slices"

	"assay/internal/engine/archive"
	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Unit explores the targets of one file, in the order in which they need each
// other: a constructor before its methods, a formatter before its parser.
type Unit struct {
	config    evaluate.Config
	seed      int64
	library   *inputs.Library
	reach     *archive.Reach
	sites     sites
	explorers map[*plan.Callable]*Explorer
	// hunts counts the targets that have failed to kill each mutant.
	hunts map[int]int
}

// New prepares to explore a unit. Every random choice follows from the seed.
func New(config evaluate.Config, seed int64) *Unit {
	return &Unit{
		config: config, seed: seed, library: inputs.NewLibrary(config.Unit), reach: archive.NewReach(config.Unit),
		sites: sites{}, explorers: map[*plan.Callable]*Explorer{}, hunts: map[int]int{},
	}
}

// Explorer returns the explorer of a target, which is made on first use.
func (u *Unit) Explorer(t *plan.Target) *Explorer {
	x := u.explorers[t.Callable]
	if x == nil || x.Archive.Target.Symbol != t.Symbol {
		x = u.newExplorer(t)
		u.explorers[t.Callable] = x
	}
	return x
}

func (u *Unit) newExplorer(t *plan.Target) *Explorer {
	source := u.library.Source(u.seed, t.Symbol)
	x := &Explorer{Evaluator: evaluate.New(u.config, source), Archive: archive.New(u.reach, t, source), sites: u.sites}
	x.OnEntry, x.OnUnstable = x.learn, x.Archive.AddTrouble
	return x
}

// Explore searches for a target's goals, unless that has been done.
func (u *Unit) Explore(x *Explorer) { u.explore(x, limits.ExploreShare) }

func (u *Unit) explore(x *Explorer, share float64) {
	if x.begun {
		return
	}
	x.begun = true
	if x.Archive.Target.Doors != nil {
		x.tour()
		return
	}
	meter, callable := x.Meter, x.Archive.Target.Callable
	u.exploreMakers(callable, false)
	meter.Allow(share)
	if !x.seed() {
		x.Stop = NoStart
		return
	}
	unbuilt := slices.ContainsFunc(x.Archive.Troubles, func(e *evaluate.Entry) bool { return e.Outcome.Status == plan.Invalid })
	if unbuilt && !x.Archive.HasUsable() {
		u.exploreMakers(callable, true)
		meter.Allow(share)
		x.seed()
	}
	x.pursue(1)
	x.setupsKnown = u.library.Setups(callable)
	meter.Allow(share / limits.OffersDivisor)
	x.deepen()
	x.takeOffers()
	meter.Allow(limits.GuardsShare)
	x.probeGuards()
	meter.Allow(limits.TypicalShare)
	x.pickTypical()
}

// exploreMakers learns how to build the instances that a callable takes. Makers
// from other files are explored only on request, since most need no search.
func (u *Unit) exploreMakers(c *plan.Callable, foreign bool) {
	targets := u.config.Unit.Targets
	types := []*plan.Type{c.Receiver}
	for _, param := range c.Params {
		types = append(types, param.Type)
	}
	for i := 0; i < len(types) && i < limits.MakerTypes; i++ {
		t := types[i]
		if t == nil || t.Kind == plan.Func {
			continue
		}
		types = append(append(types, t.Elem), t.Options...)
		for _, maker := range first(t.Makers, limits.MakersPerType) {
			at := slices.IndexFunc(targets, func(t *plan.Target) bool { return t.Callable == maker && t.Skip == "" && t.Doors == nil })
			if at >= 0 {
				u.explore(u.Explorer(targets[at]), limits.MakerShare)
			} else if foreign {
				u.explore(u.Explorer(&plan.Target{Symbol: maker.ID, Callable: maker, Scope: -1}), limits.ForeignMakerShare)
			}
		}
	}
}

// Revisit tries again with what other targets return, since the output of a
// formatter is the best input for its parser.
func (u *Unit) Revisit(x *Explorer) {
	if len(x.Archive.Parents) == 0 || x.Tours != nil || x.Archive.OpenGoals() < limits.WorthMore {
		return
	}
	x.Meter.Allow(limits.RevisitShare)
	for _, sibling := range u.config.Unit.Targets {
		u.sample(sibling, x)
	}
	before := x.progressAt
	x.Try(x.Source.FedBack(x.Archive.Deepest().Plan))
	newSetups := u.library.Setups(x.Archive.Target.Callable) - x.setupsKnown
	if x.progressAt != before || newSetups > limits.NewSetups {
		x.pursue(limits.SecondEffort)
		x.deepen()
		x.Meter.Allow(limits.TypicalShare)
		x.pickTypical()
	}
}

// sample calls a target once, in the time of another, only to learn what it returns.
func (u *Unit) sample(t *plan.Target, payer *Explorer) {
	if t.Skip != "" || t.Private || t.Doors != nil || payer.Meter.OutOfTime() {
		return
	}
	if x := u.explorers[t.Callable]; x != nil && x.begun {
		// Its results are known already.
		return
	}
	v := u.newExplorer(t)
	v.Meter.Borrow(payer.Meter)
	if p, blocker := v.Source.Plain(t.Callable); blocker == nil {
		v.One(p)
	}
}

func first[T any](list []T, count int) []T { return list[:min(len(list), count)] }
