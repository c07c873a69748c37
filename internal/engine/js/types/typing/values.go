package typing

import (
	"cmp"
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// typeOfValue returns the type of an expression. With exact, as under `as const`,
// a literal has a type of its own.
func (r *Resolver) typeOfValue(n *syntax.Node, s scope, exact bool) *plan.Type {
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
			return r.class(decl).instance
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
	s, name, value := scope{file: decl.File}, decl.Node.Field("name").Text(), decl.Node.Field("value")
	switch {
	case decl.Node.Is("enum_declaration"):
		record := kind(plan.Record)
		for i, option := range r.enum(decl).Options {
			key := decl.Node.Field("body").Parts()[i]
			key = cmp.Or(key.Field("name"), key)
			record.Fields = append(record.Fields, plan.Param{Name: source.Key(key), Type: option})
		}
		return record
	case !decl.Node.Is("variable_declarator"):
		return r.typeOfValue(decl.Node, s, false)
	case decl.Node.Field("type") != nil:
		return r.resolve(s.at(decl.Node.Field("type")))
	case value.Field("function").Text() == "Symbol" && catalog.Exported(decl.File, name) != nil:
		r.catalog.Refs[name] = catalog.Ref{Binding: *catalog.Exported(decl.File, name), Value: &plan.Value{Kind: plan.Opaque}}
		return literal(plan.Value{Kind: plan.Ref, Name: name})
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

// schema reads the type that a zod schema describes. With input, a field that
// has a default may be left out.
func (r *Resolver) schema(n *syntax.Node, file *source.File, input bool) *plan.Type {
	defer r.descend()()
	if n = source.Bare(n); r.isTooDeep() {
		return unknown()
	}
	if n.Is("identifier", "shorthand_property_identifier") {
		decl := r.program.Lookup(file, n.Text(), source.Values)
		return r.schema(source.Held(decl.Node), decl.File, input)
	}
	receiver, name, args := source.MethodCall(n)
	if receiver == nil {
		return unknown()
	}
	arg := func(i int) *syntax.Node { return append(args, nil, nil)[i] }
	inner := func(n *syntax.Node) *plan.Type { return r.schema(n, file, input) }
	switch name {
	case "string", "number", "boolean", "bigint", "any", "unknown":
		return r.builtin(name, nil)
	case "date":
		return kind(plan.Time)
	case "email":
		return sampled(plan.String, false, "ada@example.test")
	case "url":
		return sampled(plan.String, false, "https://example.test/")
	case "uuid":
		return sampled(plan.String, false, "123e4567-e89b-42d3-a456-426614174000")
	case "int":
		return kind(plan.Int)
	case "literal":
		return r.typeOfValue(arg(0), scope{file: file}, true)
	case "enum":
		if members := r.typeOfValue(arg(0), scope{file: file}, true); members.Kind == plan.Tuple {
			return union(members.Options...)
		}
	case "array":
		if len(args) == 0 {
			return listOf(inner(receiver))
		}
		return listOf(inner(arg(0)))
	case "record":
		return dictionary(kind(plan.String), inner(arg(max(len(args)-1, 0))), false)
	case "union", "discriminatedUnion":
		var options []*plan.Type
		for _, option := range arg(max(len(args)-1, 0)).Parts() {
			options = append(options, inner(option))
		}
		return union(options...)
	case "object", "strictObject", "extend":
		record := kind(plan.Record)
		if name == "extend" {
			record.Fields = slices.Clone(inner(receiver).Fields)
		}
		for _, part := range arg(0).Parts() {
			if key, held := source.ObjectMember(part); key != "" {
				t := inner(held)
				optional := slices.ContainsFunc(catalog.Alternatives(t), func(o *plan.Type) bool { return o.Kind == plan.Undefined })
				record.Fields = append(record.Fields, plan.Param{Name: key, Type: t, Optional: optional})
			}
		}
		return record
	case "optional", "nullish":
		return union(inner(receiver), kind(plan.Undefined))
	case "nullable":
		return union(inner(receiver), kind(plan.Null))
	case "default":
		if input {
			return union(inner(receiver), kind(plan.Undefined))
		}
		return inner(receiver)
	case "min", "max", "length", "describe", "positive", "nonnegative", "trim", "regex", "refine", "strict", "passthrough", "datetime":
		return inner(receiver)
	}
	return unknown()
}
