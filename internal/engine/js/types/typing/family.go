package typing

import (
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// instances returns the ways to get a value of a class: the project's test helpers,
// the class itself, its subclasses, and as the last resort a fake.
func (r *Resolver) instances(decl source.Decl, fake func() *plan.Type) *plan.Type {
	if r.isResult && decl.File != r.file {
		if exported := catalog.Exported(decl.File, decl.Name()); exported != nil {
			r.catalog.Refs[decl.Name()] = catalog.Ref{Binding: *exported}
		}
		return &plan.Type{Kind: plan.Instance, Name: r.qualified(decl.File, decl.Name())}
	}
	if r.isResult {
		return r.class(decl).instance
	}
	if !r.isBuilt(decl) {
		return r.withRelatives(decl, fake())
	}
	own := r.class(decl)
	if own.constructor == nil {
		return own.instance // Its makers are its static factories, or its subclasses' constructors.
	}
	helpers, others := r.relativesOf(decl)
	return union(slices.Concat(helpers, own.asArgument(), others)...)
}

// withRelatives returns what the project has that can stand for a declared type, and then the type's own values.
func (r *Resolver) withRelatives(decl source.Decl, own *plan.Type) *plan.Type {
	if r.isResult || own.Kind != plan.Record && own.Kind != plan.Stub && !isUnknown(own) {
		return own
	}
	helpers, others := r.relativesOf(decl)
	if own.Kind == plan.Record && !syntax.IsClass(decl.Node) && !hasMethods(decl) {
		others = nil // A literal is the plainest form of data.
	}
	options := slices.Concat(helpers, others)
	if slices.ContainsFunc(helpers, func(made *plan.Type) bool { return r.overridesAll(made, own) }) {
		return union(options...)
	}
	// A fake that needs a cast earns its place only if it answers for a service.
	waits := slices.ContainsFunc(own.Fields, func(f plan.Param) bool { return f.Type.Kind == plan.Func && f.Type.Name == "async" && r.uses(f.Name) })
	if len(options) == 0 || waits || !catalog.DetailOf(own).Loose {
		options = append(options, own)
	}
	return union(options...)
}

// overridesAll reports whether a helper takes every field of an object that the code uses, so that no literal could do more.
func (r *Resolver) overridesAll(made, object *plan.Type) bool {
	takesAll := func(p plan.Param) bool {
		return len(p.Type.Fields) > 0 && !slices.ContainsFunc(object.Fields, func(f plan.Param) bool {
			return r.uses(f.Name) && catalog.FieldType(p.Type, f.Name) == nil
		})
	}
	return slices.ContainsFunc(made.Makers, func(maker *plan.Callable) bool {
		return maker.Form == plan.Function && !catalog.CallOf(maker).Fills && slices.ContainsFunc(maker.Params, takesAll)
	})
}

func hasMethods(decl source.Decl) bool {
	return slices.ContainsFunc(decl.Node.Field("body").Parts(), func(n *syntax.Node) bool { return n.Is("method_signature") })
}

// relativesOf returns the types that test helpers make, and the project's other subclasses.
func (r *Resolver) relativesOf(decl source.Decl) (helpers, others []*plan.Type) {
	// What suits one instantiation of a generic type need not suit another.
	isGeneric := decl.Node.Field("type_parameters") != nil
	if made := r.madeByHelpers(decl); made != nil && !isGeneric {
		helpers = append(helpers, made)
	}
	spare := limits.TriedSubclasses
	for _, subclass := range r.simplestFirst(r.Relatives.Subclasses(decl), decl) {
		switch {
		case r.tested[subclass.Name()]:
		case isGeneric || spare == 0 || !r.isBuilt(subclass):
			continue
		default:
			spare--
		}
		built := r.class(subclass).asArgument()
		if r.Relatives.Helps(subclass) {
			helpers = append(helpers, built...)
		} else {
			others = append(others, built...)
		}
	}
	return helpers, others
}

// simplestFirst orders subclasses by how many of the base's methods they replace, and then by what they take to build.
func (r *Resolver) simplestFirst(subclasses []source.Decl, base source.Decl) []source.Decl {
	const overridePrice = 10 // More than any constructor's parameters.
	price := func(class source.Decl) (total int) {
		for _, n := range base.Node.Field("body").Parts() {
			name := source.MemberName(n)
			if name != "constructor" && source.IsPublic(n) && syntax.IsFunction(source.Held(n)) && r.inheritedMember(class, name).Node != source.Held(n) {
				total += overridePrice
			}
		}
		for _, p := range source.Parameters(r.inheritedMember(class, "constructor").Node) {
			if !p.Optional {
				total++
			}
		}
		return total
	}
	return slices.SortedStableFunc(slices.Values(subclasses), func(a, b source.Decl) int { return price(a) - price(b) })
}

// madeByHelpers returns a type whose makers are the fixtures and test helpers that give a declared one, or nil.
func (r *Resolver) madeByHelpers(decl source.Decl) *plan.Type {
	if known, ok := r.factories[decl.Node]; ok {
		return known
	}
	r.factories[decl.Node] = nil
	factories, fixtures := r.Relatives.Factories(decl), r.Relatives.Fixtures(decl)
	if len(factories)+len(fixtures) == 0 {
		return nil
	}
	made := &plan.Type{Kind: plan.Instance, Name: r.qualified(decl.File, decl.Name())}
	r.factories[decl.Node] = made
	for _, fixture := range fixtures {
		test := fixture.Test
		maker := &plan.Callable{
			ID: r.qualified(test.File, test.Name()+"."+fixture.Name()), Name: fixture.Name(), Form: plan.Function, Result: made,
			Detail: catalog.Call{Binding: *catalog.Exported(test.File, test.Name()), Fixtures: fixture.Names},
		}
		r.catalog.Callables[maker.ID], made.Makers = maker, append(made.Makers, maker)
	}
	defer func(faked int) { r.faked = faked }(r.faked)
	r.faked = 0
	for _, factory := range factories {
		if factory.File == r.file {
			continue
		}
		maker := &plan.Callable{
			ID: r.qualified(factory.File, factory.Name()), Name: factory.Name(), Form: plan.Function,
			Detail: catalog.Call{Binding: *catalog.Exported(factory.File, factory.Name())},
		}
		restore := r.focusOn(factory, source.Decl{File: r.file, Node: r.file.Root})
		r.describe(maker, source.Decl{File: factory.File, Node: source.Held(factory.Node)}, scope{file: factory.File}, ref{})
		restore()
		maker.Result, made.Makers = made, append(made.Makers, maker)
	}
	return made
}

// isBuilt reports whether an argument of a class is better built than faked.
func (r *Resolver) isBuilt(decl source.Decl) bool {
	if slices.Contains(r.Unloadable, decl.File.Path) {
		return false
	}
	isAbstract := decl.Node.Is("abstract_class_declaration")
	switch {
	case decl.File != r.file && (isAbstract || catalog.Exported(decl.File, decl.Name()) == nil):
		return false
	case r.wholeFile.tested[decl.Name()]:
		return true
	}
	lineage, waits := r.program.Lineage(decl), false
	for _, ancestor := range lineage {
		for _, n := range ancestor.Node.Field("body").Parts() {
			if !isAsyncMethod(n) {
				continue
			}
			if r.usesBeyond(source.MemberName(n), lineage) {
				return false // What it answers is the test's to choose.
			}
			waits = true
		}
	}
	if !waits {
		return true
	}
	// It may do I/O, but not for this code. It is built unless that takes a web of fakes.
	if !r.Relatives.ConstructsQuietly(decl) {
		return false
	}
	constructor := r.class(decl).constructor
	return constructor != nil && !slices.ContainsFunc(constructor.Params, func(p plan.Param) bool {
		return !p.Optional && (needsCast(p.Type) || catalog.DetailOf(p.Type).Loose && p.Type.Kind != plan.Func)
	})
}

func isAsyncMethod(n *syntax.Node) bool {
	waits := source.Held(n).Child("async") != nil || strings.Contains(n.Field("return_type").Text(), "Promise<")
	return waits && source.IsPublic(n) && n.Child("static") == nil
}

// addSubclasses lets a class of the file that cannot be constructed be built as one of its subclasses.
func (r *Resolver) addSubclasses(c *class, decl source.Decl) {
	if len(c.instance.Makers) > 0 {
		return
	}
	subclasses := r.simplestFirst(r.Relatives.Subclasses(decl), decl)
	for i, subclass := range subclasses {
		if i >= limits.TriedSubclasses && !r.wholeFile.tested[subclass.Name()] {
			continue
		}
		built := r.class(subclass)
		for _, maker := range built.instance.Makers {
			if built.foreign {
				maker.Result = c.instance // Only the base has methods that a plan can call.
			}
			c.instance.Makers = append(c.instance.Makers, maker)
		}
	}
}
