package typing

import (
	"cmp"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// typeOfValue returns the type of an expression. With exact, as under `as const`,
// a literal has a type of its own.
func (r *Resolver) typeOfValue(n *syntax.Node, s scope, exact bool) *plan.Type {
	return r.noted(r.readValue(n, s, exact))
}

func (r *Resolver) readValue(n *syntax.Node, s scope, exact bool) *plan.Type {
	defer r.descend()()
	if n == nil || r.isTooDeep() {
		return unknown()
	}
	switch n.Type {
	case "as_expression":
		if n.Child("const") == nil {
			return r.resolve(s.at(n.Parts()[1]))
		}
		return r.typeOfValue(n.First(), s, true)
	case "parenthesized_expression", "satisfies_expression":
		return r.typeOfValue(n.First(), s, exact)
	case "identifier", "shorthand_property_identifier":
		if decl := r.program.Lookup(s.file, n.Text(), source.Values); decl.Node != nil && source.Binder(n, n.Text()) == nil {
			return r.typeOfDeclared(decl, n.Parent.Is("type_query"))
		}
	case "member_expression":
		if enum := r.program.Lookup(s.file, n.Field("object").Text(), source.Values); enum.Node.Is("enum_declaration") {
			return r.enum(enum)
		}
	case "object":
		record := kind(plan.Record)
		for _, part := range n.Parts() {
			if name, held := source.ObjectMember(part); name != "" {
				record.Fields = append(record.Fields, plan.Param{Name: name, Type: r.typeOfValue(held, s, exact)})
			}
		}
		return record
	case "array":
		tuple := kind(plan.Tuple)
		for _, part := range n.Parts() {
			tuple.Options = append(tuple.Options, r.typeOfValue(part, s, exact))
		}
		if exact {
			return tuple
		}
		return listOf(append(tuple.Options, &plan.Type{Kind: plan.Any, Guessed: true})[0])
	case "new_expression":
		if decl := r.program.Lookup(s.file, n.Field("constructor").Text(), source.Values); syntax.IsClass(decl.Node) {
			return r.instances(decl, unknown)
		}
	}
	if syntax.IsFunction(n) {
		return r.fake(n, s)
	}
	v, ok := r.program.Constants(s.file).Read(n)
	switch {
	case !ok:
		return unknown()
	case exact:
		return literal(v)
	}
	return typeLike(v)
}

func (r *Resolver) typeOfDeclared(decl source.Decl, queried bool) *plan.Type {
	s, value := scope{file: decl.File}, decl.Node.Field("value")
	switch {
	case decl.Node.Is("enum_declaration"):
		record := kind(plan.Record)
		options := r.enum(decl).Options
		for i, member := range decl.Node.Field("body").Parts() {
			if i < len(options) {
				record.Fields = append(record.Fields, plan.Param{Name: source.Key(cmp.Or(member.Field("name"), member)), Type: options[i]})
			}
		}
		return record
	case !decl.Node.Is("variable_declarator"):
		return r.typeOfValue(decl.Node, s, false)
	case decl.Node.Field("type") != nil:
		return r.resolve(s.at(decl.Node.Field("type")))
	case isSymbol(value):
		return r.constant(decl)
	}
	return r.typeOfValue(value, s, queried && value.Is("string", "number"))
}

// typeLike returns the type of values like v, with v as a sample.
func typeLike(v plan.Value) *plan.Type {
	t := &plan.Type{Kind: v.Kind, Name: v.Name}
	switch v.Kind {
	case plan.Null, plan.Undefined, plan.Bool:
	case plan.Int, plan.Float:
		if t.Samples = []plan.Value{v}; v.Name == "" {
			return union(t, kind(map[plan.Kind]plan.Kind{plan.Int: plan.Float, plan.Float: plan.Int}[v.Kind]))
		}
	case plan.Record:
		for _, f := range v.Fields {
			t.Fields = append(t.Fields, plan.Param{Name: f.Name, Type: typeLike(f.Value)})
		}
	case plan.List, plan.Set, plan.Map:
		if t.Elem = (&plan.Type{Kind: plan.Any, Guessed: true}); len(v.Items) > 0 {
			t.Elem = typeLike(v.Items[len(v.Items)-1])
		}
	case plan.Regex:
		t.Name, t.Samples = "", []plan.Value{v}
	default:
		if v.Text != "" {
			t.Samples = []plan.Value{v}
		}
	}
	return t
}
