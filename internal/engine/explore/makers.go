package explore

import (
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// pastBrokenMakers returns the plain call without the makers that fail by themselves, such
// as a test helper that needs a database. It returns nil if none fails, or nothing else will do.
func (x *Explorer) pastBrokenMakers(e *evaluate.Entry) (better *evaluate.Entry) {
	var avoided []string
	for range limits.BrokenMakers {
		if e == nil || e.Usable() || len(e.Outcome.Hits) > 0 {
			break
		}
		broken := x.brokenMakers(e.Plan)
		if len(broken) == 0 {
			break
		}
		x.Source.Avoid(slices.Concat(avoided, broken))
		plain, blocker := x.Source.Plain(x.Archive.Target.Callable)
		if blocker != nil {
			x.Source.Avoid(avoided)
			break
		}
		avoided, e = append(avoided, broken...), x.One(plain)
		better = e
	}
	return better
}

// brokenMakers tries each call of a plan that makes a value from nothing. No other input could mend one that fails.
func (x *Explorer) brokenMakers(p plan.Plan) (broken []string) {
	var ids []string
	for _, step := range p.Steps[:p.Focus] {
		ids = append(ids, step.Call)
	}
	p.Walk(func(v plan.Value) {
		if v.Kind == plan.Make {
			ids = append(ids, v.Name)
		}
	})
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		maker := x.Unit.Callables[id]
		if maker == nil || maker.Receiver != nil || len(maker.Params) > 0 {
			continue
		}
		x.Meter.Spent++
		o := x.Runner.One(plan.Plan{Steps: []plan.Step{{Call: id, Args: []plan.Value{}}}, Mocks: p.Mocks})
		if o.Status != "" || len(o.Effects) > 0 || len(o.Steps) > 0 && o.Steps[0].Thrown != nil {
			broken = append(broken, id)
		}
	}
	return broken
}

// keepFakes keeps as parents those of a sweep's entries that have a fake object where
// base has a real one. They may reach nothing new until the fake is made to fail.
func (x *Explorer) keepFakes(base plan.Plan, swept []*evaluate.Entry) {
	known := stubNames(base)
	for _, e := range swept {
		isNew := slices.ContainsFunc(stubNames(e.Plan), func(name string) bool { return !slices.Contains(known, name) })
		if !isNew || !e.Usable() || slices.Contains(x.Archive.Parents, e) {
			continue
		}
		known = append(known, stubNames(e.Plan)...)
		x.Archive.Parents, x.untraced = append(x.Archive.Parents, e), append(x.untraced, e)
	}
}

func stubNames(p plan.Plan) (names []string) {
	p.Walk(func(v plan.Value) {
		if v.Kind == plan.Stub && v.Name != "" {
			names = append(names, v.Name)
		}
	})
	return names
}
