package typing

import (
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/compiler"
	"assay/internal/engine/js/types/effects"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
	"assay/internal/workspace/resolve"
)

func (r *Resolver) compiledObject(id compiler.ID, s scope) *plan.Type {
	shape := r.Answers.Shape(id)
	fake := func() *plan.Type { return r.remembered(id, s, func() *plan.Type { return r.compiledMembers(id, s) }) }
	decl := r.home(shape, source.Types)
	switch {
	case syntax.IsClass(decl.Node):
		return r.instances(decl, fake)
	case decl.Node != nil:
		return r.withRelatives(decl, fake())
	case r.isResult:
		return fake()
	case r.isBuildable(shape):
		return r.remembered(-id, s, func() *plan.Type { return r.packageInstance(id, s) })
	}
	var options []*plan.Type
	for _, narrower := range shape.Narrower {
		if r.isGuarded(narrower) {
			options = append(options, r.remembered(narrower, s, func() *plan.Type { return r.compiledMembers(narrower, s) }))
		}
	}
	return union(append(options, fake())...)
}

func (r *Resolver) compiledMembers(id compiler.ID, s scope) *plan.Type {
	shape := r.Answers.Shape(id)
	r.unfinished[id] = true
	defer delete(r.unfinished, id)
	var properties []property
	var endless []string
	for _, m := range shape.Members {
		p := property{name: m.Name, optional: m.Optional, isTag: m.Tag}
		if m.Type != nil {
			p.isMethod = r.Answers.Shape(*m.Type).Kind == compiler.Function
			p.resolve = func() *plan.Type {
				if p.isMethod && r.Answers.Shape(*m.Type).Of == id {
					return &plan.Type{Kind: plan.Func, Elem: returnsSelf().Elem, Detail: catalog.TypeDetail{Loose: true}}
				}
				t := r.compiled(*m.Type, s)
				if m.Optional {
					t = defined(t)
				} else if r.leadsBack(*m.Type) {
					endless = append(endless, m.Name)
				}
				return r.refined(t, m.Name)
			}
		}
		properties = append(properties, p)
	}
	t := r.shaped(properties, shape.Loose)
	// A node that must have a parent has no whole value that a test could write.
	for i, field := range t.Fields {
		if slices.Contains(endless, field.Name) {
			t.Fields[i].Optional, t.Detail = true, catalog.TypeDetail{Loose: true, Partial: true}
		}
	}
	// A package may read what is left out, and the fault would be the test's.
	t.Guessed = catalog.DetailOf(t).Loose && (shape.File == "" || len(endless) > 0)
	if shape.Kind == compiler.Generic {
		return t
	}
	return r.asNamed(t, shape)
}

// leadsBack reports whether a type is an object that is being described, or one of some that hold such an object.
func (r *Resolver) leadsBack(id compiler.ID) bool {
	shape := r.Answers.Shape(id)
	if shape.Kind != compiler.Union {
		return r.unfinished[id] || slices.ContainsFunc(shape.Narrower, func(other compiler.ID) bool { return r.unfinished[other] })
	}
	isPlain := func(part compiler.ID) bool { return r.Answers.Shape(part).Members == nil }
	return !slices.ContainsFunc(shape.Parts, isPlain) && slices.ContainsFunc(shape.Parts, r.leadsBack)
}

// isBuildable reports whether a class from outside the project is better built than faked.
func (r *Resolver) isBuildable(shape compiler.Shape) bool {
	constructor, via := shape.Constructs, shape.Import
	if constructor == nil || via == nil {
		return false
	}
	api := effects.In(via.Package, via.Export)
	if via.Package == "" {
		api = effects.API{}.Member(via.Local)
	}
	for _, name := range via.Path {
		api = api.Member(name)
	}
	switch {
	case constructor.IsError || api.IsInert():
		return true
	case via.Package == "" && via.Local == "Intl":
		return true // The runtime accepts no fake of these.
	case api.Module == "" || resolve.IsBuiltin(via.Package) || api.IsClient() || constructor.Waits:
		return false
	}
	// A class that is made from a number or a text, and sends no events, is a value.
	sendsEvents := slices.ContainsFunc(shape.Members, func(m compiler.Member) bool { return m.Name == "on" || m.Name == "addEventListener" })
	if sendsEvents || len(constructor.Params) == 0 || constructor.Params[0].Optional || constructor.Params[0].Type == nil {
		return false
	}
	first := *constructor.Params[0].Type
	return slices.ContainsFunc(append([]compiler.ID{first}, r.Answers.Shape(first).Parts...), func(id compiler.ID) bool {
		taken := r.Answers.Shape(id)
		return taken.Kind == compiler.Builtin && (taken.Name == "string" || taken.Name == "number")
	})
}

func (r *Resolver) packageInstance(id compiler.ID, s scope) *plan.Type {
	defer func(faked int) { r.faked = faked }(r.faked)
	r.faked = 0
	shape := r.Answers.Shape(id)
	b := r.binding(shape)
	// Each instantiation of a generic class takes other arguments. The first has the name that any version of the source gives.
	maker := &plan.Callable{ID: "new " + b.Package + "#" + shape.Name, Name: shape.Name, Form: plan.Constructor, Detail: catalog.Call{Binding: *b}}
	for r.catalog.Callables[maker.ID] != nil {
		maker.ID += "'"
	}
	r.catalog.Callables[maker.ID] = maker
	maker.Result = &plan.Type{Kind: plan.Instance, Name: strings.TrimPrefix(maker.ID, "new "), Makers: []*plan.Callable{maker}}
	for _, p := range shape.Constructs.Params {
		if p.Type != nil {
			maker.Params = append(maker.Params, plan.Param{Name: p.Name, Optional: p.Optional, Type: defined(r.compiled(*p.Type, s))})
		}
	}
	return maker.Result
}
