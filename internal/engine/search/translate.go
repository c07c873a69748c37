package search

import (
	"slices"

	"assay/internal/engine/plan"
)

// translated returns a plan as another version of the unit takes it. Arguments
// follow their parameters' names, or else their places.
func translated(p plan.Plan, from, to *plan.Unit) (plan.Plan, bool) {
	ok := !p.Any(func(v plan.Value) bool { return v.Kind == plan.Make && to.Callables[v.Name] == nil })
	p.Mocks = slices.DeleteFunc(slices.Clone(p.Mocks), func(m plan.Field) bool { return to.Dependency(m.Name) == nil })
	p.Steps = slices.Clone(p.Steps)
	for i, step := range p.Steps {
		source, target := from.Callables[step.Call], to.Callables[step.Call]
		if source == nil || target == nil {
			ok = ok && step.Call == ""
			continue
		}
		if len(source.Params) == len(target.Params) {
			continue
		}
		args, passed := make([]plan.Value, len(target.Params)), 0
		for j, param := range target.Params {
			args[j] = plan.Value{Kind: plan.Omit}
			if at := slices.IndexFunc(source.Params, func(other plan.Param) bool { return other.Name == param.Name }); at >= 0 {
				args[j] = step.Args[at]
			}
			if args[j].Kind != plan.Omit {
				passed++
			} else if !param.Optional {
				ok = false
			}
		}
		ok = ok && passed == len(slices.DeleteFunc(slices.Clone(step.Args), func(v plan.Value) bool { return v.Kind == plan.Omit }))
		p.Steps[i].Args = args
	}
	return p, ok
}
