package typing

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/adapters/libraries"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// resolve returns the values that a written type allows.
func (r *Resolver) resolve(t ref) *plan.Type {
	if t.fixed != nil {
		return t.fixed
	}
	r.made++
	defer r.descend()()
	if t.node == nil || r.isTooDeep() || r.made > maxTypes {
		return unknown()
	}
	n, s := t.node, t.scope
	switch n.Type {
	case "parenthesized_type", "readonly_type", "optional_type":
		return r.resolve(s.at(n.First()))
	case "predefined_type":
		return r.builtin(n.Text(), nil)
	case "type_identifier", "nested_type_identifier", "generic_type":
		return r.reference(t)
	case "literal_type":
		if v, ok := source.Literal(n.First()); ok {
			return literal(v)
		}
	case "template_literal_type":
		return r.template(t)
	case "union_type":
		var members []*plan.Type
		for _, part := range flattened(n) {
			members = append(members, r.resolve(s.at(part)))
		}
		return union(members...)
	case "array_type":
		return listOf(r.resolve(s.at(n.First())))
	case "tuple_type":
		return r.tuple(t)
	case "function_type":
		return r.fake(n, s)
	case "intersection_type":
		return r.intersection(t)
	case "object_type":
		return r.object(t)
	case "index_type_query":
		return r.keys(s.at(n.First()))
	case "type_query":
		return r.typeOfValue(n.First(), s, false)
	case "lookup_type":
		return r.lookup(s.at(n.Parts()[0]), s.at(n.Parts()[1]))
	case "type_predicate_annotation", "type_predicate":
		return kind(plan.Bool)
	case "asserts_annotation":
		return kind(plan.Undefined)
	case "conditional_type":
		if always := n.Field("right").Text(); always == "unknown" || always == "any" {
			return r.resolve(s.at(n.Field("consequence")))
		}
	}
	return unknown()
}

// flattened lists the members of a union or intersection, which nests to the left.
func flattened(n *syntax.Node) []*syntax.Node {
	var parts []*syntax.Node
	for _, part := range n.Parts() {
		if part.Type == n.Type {
			parts = append(parts, flattened(part)...)
		} else {
			parts = append(parts, part)
		}
	}
	return parts
}

// spelling returns the name and the arguments of a reference to a type.
func spelling(t ref) (string, []ref) {
	if !t.node.Is("generic_type") {
		return t.node.Text(), nil
	}
	var args []ref
	for _, arg := range t.node.Field("type_arguments").Parts() {
		if bound, ok := t.scope.generics[arg.Text()]; ok {
			args = append(args, bound)
		} else {
			args = append(args, t.scope.at(arg))
		}
	}
	return t.node.Field("name").Text(), args
}

// declaration finds a named type, which JSDoc may also have defined.
func (r *Resolver) declaration(file *source.File, name string) source.Decl {
	if decl := r.program.Lookup(file, name, source.Types); decl.Node != nil || source.IsTypeScript(file.Path) {
		return decl
	}
	if typedefs := r.typedefsOf(file); typedefs != nil && len(typedefs.Types[name]) > 0 {
		return source.Decl{File: file, Node: typedefs.Types[name][0]}
	}
	return source.Decl{}
}

// enter returns the scope of a declaration's body, with its parameters bound.
func enter(decl source.Decl, args []ref) scope {
	inner := scope{file: decl.File, generics: map[string]ref{}}
	for i, parameter := range decl.Node.Field("type_parameters").Parts() {
		bound := scope{decl.File, maps.Clone(inner.generics)}.at(parameter.Field("value"))
		if i < len(args) {
			bound = args[i]
		} else if bound.missing() {
			bound.fixed = unknown()
		}
		inner.generics[parameter.Field("name").Text()] = bound
	}
	return inner
}

func (r *Resolver) reference(t ref) *plan.Type {
	name, args := spelling(t)
	if bound, ok := t.scope.generics[name]; ok {
		return r.resolve(bound)
	}
	decl := r.declaration(t.scope.file, name)
	if decl.Node == nil {
		return r.undeclared(t, name, args)
	}
	key := fmt.Sprintf("%p", decl.Node)
	for _, arg := range args {
		key += fmt.Sprintf(" %p %p %p", arg.node, arg.fixed, arg.scope.generics)
	}
	if known := r.named[key]; known != nil {
		return known
	}
	if r.depth > maxDepth {
		return unknown()
	}
	if syntax.IsClass(decl.Node) && !r.isCollaborator(decl) {
		return r.class(decl).instance
	}
	// The type is entered before it is filled in, so that it can refer to itself.
	result := kind(plan.Any)
	r.named[key] = result
	switch {
	case decl.Node.Is("enum_declaration"):
		*result = *r.enum(decl)
	case decl.Node.Is("type_alias_declaration"):
		*result = *r.resolve(enter(decl, args).at(decl.Node.Field("value")))
		excludeItself(result)
	default:
		*result = *r.object(t)
	}
	if detail := catalog.DetailOf(result); decl.Node.Field("type_parameters") == nil && source.IsTypeScript(decl.File.Path) {
		detail.Name = catalog.Exported(decl.File, decl.Node.Field("name").Text())
		result.Detail = detail
	}
	return result
}

// undeclared resolves a name that the project does not define.
func (r *Resolver) undeclared(t ref, name string, args []ref) *plan.Type {
	head, member, dotted := strings.Cut(name, ".")
	if decl := r.declaration(t.scope.file, head); dotted && decl.Node.Is("enum_declaration") {
		for _, option := range r.enum(decl).Options {
			if strings.HasSuffix(option.Value.Name, "."+member) {
				return option
			}
		}
	}
	if dotted && len(args) == 1 && slices.Contains([]string{"infer", "input", "output"}, member) && args[0].node.Is("type_query") {
		return r.schema(args[0].node.First(), args[0].scope.file, member == "input")
	}
	if _, imported := t.scope.file.Imports[head]; imported && name != "Buffer" && name != "URL" && !libraries.AcceptsText(name) {
		return unknown()
	}
	if slices.Contains(memberUtilities, name) && len(args) > 0 {
		if _, ok := r.members(t); ok {
			return r.object(t)
		}
		return r.resolve(args[0])
	}
	types := make([]*plan.Type, len(args))
	for i, arg := range args {
		types[i] = r.resolve(arg)
	}
	return r.builtin(name, types)
}

func (r *Resolver) enum(decl source.Decl) *plan.Type {
	name := decl.Node.Field("name").Text()
	exported := catalog.Exported(decl.File, name)
	enum, next := kind(plan.Union), 0.0
	for _, member := range decl.Node.Field("body").Parts() {
		key, value := source.Key(member), source.Number(next)
		if member.Is("enum_assignment") {
			key = source.MemberName(member)
			var ok bool
			if value, ok = source.Literal(member.Field("value")); !ok {
				value = plan.Value{Kind: plan.Opaque}
			}
		}
		next, _ = value.Numeric()
		next++
		if exported == nil {
			if value.Kind != plan.Opaque {
				enum.Options = append(enum.Options, loosened(literal(value)))
			}
			continue
		}
		r.catalog.Refs[name+"."+key] = catalog.Ref{Binding: exported.Member(key), Value: &value}
		enum.Options = append(enum.Options, literal(plan.Value{Kind: plan.Ref, Name: name + "." + key}))
	}
	return enum
}

func (r *Resolver) tuple(t ref) *plan.Type {
	tuple := &plan.Type{Kind: plan.Tuple, Options: []*plan.Type{}}
	for _, part := range t.node.Parts() {
		if part.Is("rest_type") || part.Field("name").Is("rest_pattern") {
			continue
		}
		if part.Is("required_parameter", "optional_parameter") {
			part = part.Field("type")
		}
		tuple.Options = append(tuple.Options, r.resolve(t.scope.at(part)))
	}
	return tuple
}

// template gives a template literal type a few strings that match it.
func (r *Resolver) template(t ref) *plan.Type {
	texts := []string{""}
	for _, part := range t.node.Parts() {
		fillers := []string{part.Text()}
		if part.Is("template_type") {
			fillers = nil
			for _, option := range catalog.Alternatives(r.resolve(t.scope.at(part.First()))) {
				switch option.Kind {
				case plan.Literal:
					fillers = append(fillers, option.Value.Text)
				case plan.Int:
					fillers = append(fillers, "1", "20")
				case plan.String:
					fillers = append(fillers, "abc", "")
				}
			}
		}
		var longer []string
		for _, text := range texts[:min(len(texts), 8)] {
			for _, filler := range fillers {
				longer = append(longer, text+filler)
			}
		}
		texts = longer
	}
	if len(texts) == 0 || len(texts) > 1 && strings.Contains(t.node.Text(), "${string}") {
		// Closed samples would keep the search from what a parser accepts.
		open := loosened(kind(plan.String))
		for _, text := range texts {
			open.Samples = append(open.Samples, plan.Str(text))
		}
		return open
	}
	var options []*plan.Type
	for _, text := range texts {
		options = append(options, literal(plan.Str(text)))
	}
	return union(options...)
}

// fake returns the type of a function that a test supplies.
func (r *Resolver) fake(function *syntax.Node, s scope) *plan.Type {
	t := &plan.Type{Kind: plan.Func, Throws: []*plan.Type{{Kind: plan.Error, Name: "Error"}}}
	// What a fake returns may be passed on whole.
	defer func(faked int) { r.faked = faked }(r.faked)
	r.faked = 0
	if function.Field("type_parameters") != nil {
		// No fake returns whatever type its caller asks for.
		s, t.Detail = r.bindGenerics(function, s), catalog.TypeDetail{Loose: true}
		for i, parameter := range function.Field("type_parameters").Parts() {
			if name := source.MemberName(function); name != "" && parameter.Field("constraint") == nil {
				s.generics[parameter.Field("name").Text()] = ref{fixed: r.askedFor(name, i)}
			}
		}
	}
	for _, p := range source.Parameters(function) {
		t.Options = append(t.Options, r.resolve(s.at(p.Type)))
	}
	returned, async := awaited(s.at(function.Field("return_type")))
	if async || function.Child("async") != nil {
		t.Name = "async"
	}
	switch {
	case returned.missing() && function.Field("body") != nil && len(source.Returned(function)) == 0:
	case returned.missing():
		t.Elem = unknown()
	default:
		if t.Elem = r.resolve(returned); t.Elem.Kind == plan.Undefined {
			t.Elem = nil
		}
	}
	return t
}

// awaited unwraps Promise<T>.
func awaited(t ref) (ref, bool) {
	if name, args := spelling(t); (name == "Promise" || name == "PromiseLike") && len(args) == 1 {
		return args[0], true
	}
	return t, false
}

// bindGenerics picks a concrete type for each of a function's or class's parameters.
func (r *Resolver) bindGenerics(owner *syntax.Node, outer scope) scope {
	parameters := owner.Field("type_parameters").Parts()
	if len(parameters) == 0 {
		return outer
	}
	inner := scope{file: outer.file, generics: map[string]ref{}}
	maps.Copy(inner.generics, outer.generics)
	for i, parameter := range parameters {
		name, uses := parameter.Field("name").Text(), 0
		for n := range owner.Field("parameters").All() {
			if n.Is("type_identifier") && n.Text() == name {
				uses++
			}
		}
		inner.generics[name] = ref{fixed: unknown()}
		bound := scope{inner.file, maps.Clone(inner.generics)}.at(parameter.Field("constraint"))
		switch {
		case !bound.missing():
		case strings.Contains(name, "Err"):
			bound.fixed = &plan.Type{Kind: plan.Error, Name: "Error"}
		case uses == 1 && (owner.Field("body") == nil || strings.Contains(owner.Field("body").Text(), "typeof")):
			bound.fixed = kind(plan.Any)
		default:
			bound.fixed = kind([]plan.Kind{plan.String, plan.Int}[i%2])
		}
		inner.generics[name] = bound
	}
	return inner
}
