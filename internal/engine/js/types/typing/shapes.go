package typing

import (
	"slices"

	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/compiler"
	"assay/internal/engine/plan"
)

// property is a member of an object type, whether read from an annotation or told by the compiler.
type property struct {
	name               string
	optional, isMethod bool
	// isTag says that it tells one kind of the object from another, so even a partial one has it.
	isTag bool
	// resolve is nil if its type is not known.
	resolve func() *plan.Type
}

// shaped returns a Record, or a Stub if it must have methods. A small type is given
// whole, which needs no cast. A large one has only what the code uses. hasHidden says
// that the type demands more than its properties.
func (r *Resolver) shaped(properties []property, hasHidden bool) *plan.Type {
	required := slices.DeleteFunc(slices.Clone(properties), func(p property) bool { return p.optional })
	object := kind(plan.Record)
	if slices.ContainsFunc(required, func(p property) bool { return p.isMethod }) {
		object.Kind = plan.Stub
	}
	most := compiler.ManyMembers
	switch {
	case object.Kind == plan.Stub && hasHidden:
		most = 0
	case object.Kind == plan.Stub || r.faked > 0:
		most = compiler.FewMembers
	}
	isPartial := len(required) > most || slices.ContainsFunc(required, func(p property) bool { return p.resolve == nil })
	if isPartial {
		r.faked++
		defer func() { r.faked-- }()
	}
	// One cast around the whole is better than one around a part that nothing uses.
	isIdle := func(name string) bool {
		return !r.uses(name) && !slices.ContainsFunc(properties, func(p property) bool { return p.name == name && p.isTag })
	}
	for _, p := range properties {
		if p.resolve == nil || isIdle(p.name) && (isPartial || p.optional && len(properties) > compiler.FewMembers) {
			continue
		}
		t := p.resolve()
		if p.optional && isIdle(p.name) && needsCast(t) {
			continue
		}
		object.Fields = append(object.Fields, plan.Param{Name: p.name, Type: t, Optional: p.optional})
	}
	if slices.ContainsFunc(object.Fields, func(f plan.Param) bool { return isIdle(f.Name) && needsCast(f.Type) }) {
		object.Fields = slices.DeleteFunc(object.Fields, func(f plan.Param) bool { return isIdle(f.Name) })
	}
	isMissing := func(p property) bool { return catalog.FieldType(object, p.name) == nil }
	isLoose := hasHidden || slices.ContainsFunc(required, isMissing)
	object.Detail = catalog.TypeDetail{Loose: isLoose, Partial: isLoose}
	return object
}

// needsCast reports whether every value of a type is an object that the compiler would refuse.
func needsCast(t *plan.Type) bool {
	options := catalog.Alternatives(t)
	return len(options) > 0 && !slices.ContainsFunc(options, func(option *plan.Type) bool {
		return !catalog.DetailOf(option).Loose || option.Kind != plan.Record && option.Kind != plan.Stub
	})
}

// defined returns the type of something optional without undefined, for which leaving it out stands.
func defined(t *plan.Type) *plan.Type {
	isUndefined := func(option *plan.Type) bool { return option.Kind == plan.Undefined }
	if t.Kind != plan.Union || len(t.Options) < 2 || !slices.ContainsFunc(t.Options, isUndefined) {
		return t
	}
	return union(slices.DeleteFunc(slices.Clone(t.Options), isUndefined)...)
}
