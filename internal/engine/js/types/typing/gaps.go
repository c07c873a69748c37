package typing

import (
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// maxGapDepth is how far inside a type a gap is looked for.
const maxGapDepth = 4

// hasGap reports whether the use of a value may say more than its declared type,
// which has any, unknown or a type from a library in it.
func hasGap(t *plan.Type, depth int) bool {
	switch {
	case t == nil || depth > maxGapDepth:
		return false
	case t.Kind == plan.Any || t.Guessed && depth == 0:
		return true
	case t.Kind == plan.Union:
		return slices.ContainsFunc(t.Options, func(o *plan.Type) bool { return hasGap(o, depth) })
	}
	return hasGap(t.Elem, depth+1) || slices.ContainsFunc(t.Fields, func(f plan.Param) bool { return hasGap(f.Type, depth+1) })
}

// filled returns a type whose gaps are narrowed by what code does with the value.
func filled(t *plan.Type, e *evidence, name string, depth int) *plan.Type {
	if e == nil || len(e.scores) == 0 && len(e.declared) == 0 || !hasGap(t, depth) {
		return t
	}
	copied := *t
	switch {
	case isUnknown(t):
		return loosened(e.guess(name, 0))
	case t.Kind == plan.Any && !t.Guessed:
		return union(e.guess(name, 0), t)
	case t.Kind == plan.Any:
		return e.guess(name, 0)
	case t.Kind == plan.Func && t.Guessed:
		return e.typeOfKind(plan.Func, name, 0)
	case t.Kind == plan.Map && t.Name == "" && len(e.names) > 0 && t.Elem.Kind == plan.Any:
		return e.typeOfKind(plan.Record, name, 0)
	case t.Kind == plan.Union:
		options := make([]*plan.Type, len(t.Options))
		for i, option := range t.Options {
			options[i] = filled(option, e, name, depth)
		}
		copied.Options = catalog.Alternatives(union(options...))
	case t.Kind == plan.Func:
		copied.Elem = filled(t.Elem, e.result, name, depth+1)
	case t.Elem != nil:
		copied.Elem = filled(t.Elem, e.elem, "", depth+1)
	}
	copied.Fields = slices.Clone(t.Fields)
	for i, field := range t.Fields {
		copied.Fields[i].Type = filled(field.Type, e.fields[field.Name], field.Name, depth+1)
	}
	return &copied
}

// usesOfProperty gathers what the file does with properties of a name, on any object.
func (r *Resolver) usesOfProperty(name string) *evidence {
	e, f := &evidence{}, r.follow(r.file)
	for n := range r.file.Root.All() {
		switch {
		case n.Role == "property" && n.Parent.Is("member_expression") && n.Text() == name:
			f.use(n.Parent, e)
		case n.Is("shorthand_property_identifier_pattern") && n.Text() == name:
			f.pattern(n, source.Enclosing(n, syntax.IsFunction), e)
		}
	}
	return e
}

// askedFor binds a generic method's parameter to the types that the file's calls
// give for it, as in query<Row>(sql).
func (r *Resolver) askedFor(method string, index int) *plan.Type {
	var options []*plan.Type
	var seen []string
	for _, call := range r.callsOf(method) {
		if args := call.Field("type_arguments").Parts(); index < len(args) && !slices.Contains(seen, args[index].Text()) {
			seen, options = append(seen, args[index].Text()), append(options, r.resolve(scope{file: r.file}.at(args[index])))
		}
	}
	if len(options) == 0 {
		return &plan.Type{Kind: plan.Any, Guessed: true}
	}
	// Which of them one call gets is a guess.
	for i, option := range options {
		guessed := *option
		guessed.Guessed, options[i] = len(options) > 1, &guessed
	}
	return union(options...)
}
