package typing

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/adapters/libraries"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// resolve returns the values that a written type allows.
func (r *Resolver) resolve(t ref) *plan.Type { return r.noted(r.read(t)) }

func (r *Resolver) read(t ref) *plan.Type {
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
	if syntax.IsClass(decl.Node) {
		return r.instances(decl, func() *plan.Type { return r.declared(t, decl, args) })
	}
	return r.withRelatives(decl, r.declared(t, decl, args))
}

// declared resolves a reference by what its declaration says. A class gives a fake.
func (r *Resolver) declared(t ref, decl source.Decl, args []ref) *plan.Type {
	key := fmt.Sprintf("%p %t", decl.Node, r.isResult)
	for _, arg := range args {
		key += fmt.Sprintf(" %p %p %p", arg.node, arg.fixed, arg.scope.generics)
	}
	if known := r.named[key]; known != nil {
		return r.noted(known)
	}
	if r.depth > maxDepth {
		return unknown()
	}
	// The type is entered before it is filled in, so that it can refer to itself.
	result, gaps := kind(plan.Any), r.doubts.gaps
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
	r.doubts.types[result] = r.doubts.gaps > gaps
	if decl.Node.Field("type_parameters") == nil && source.IsTypeScript(decl.File.Path) {
		*result = *withName(result, catalog.Exported(decl.File, decl.Name()))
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
	if _, imported := t.scope.file.Imports[head]; imported && name != "Buffer" && name != "URL" && !libraries.AcceptsText(name) {
		return unknown()
	}
	if slices.Contains(memberUtilities, name) && len(args) > 0 {
		if _, ok := r.members(t); ok {
			return r.object(t)
		}
		if name == "Pick" && len(args) == 2 {
			return r.picked(r.resolve(args[0]), r.resolve(args[1]))
		}
		return r.resolve(args[0])
	}
	types := make([]*plan.Type, len(args))
	for i, arg := range args {
		types[i] = r.resolve(arg)
	}
	return r.builtin(name, types)
}

// picked returns some fields of a type that the project does not declare. If it is not known to have them, that is a gap.
func (r *Resolver) picked(from, keys *plan.Type) *plan.Type {
	t := kind(from.Kind)
	for _, key := range catalog.Alternatives(keys) {
		at := slices.IndexFunc(from.Fields, func(f plan.Param) bool { return key.Kind == plan.Literal && f.Name == key.Value.Text })
		if at < 0 {
			return unknown()
		}
		t.Fields = append(t.Fields, from.Fields[at])
	}
	if len(t.Fields) == 0 {
		return unknown()
	}
	return t
}

func (r *Resolver) tuple(t ref) *plan.Type {
	tuple := &plan.Type{Kind: plan.Tuple, Options: []*plan.Type{}}
	for _, part := range t.node.Parts() {
		if part.Is("rest_type") && part.First().Text() == t.node.First().Text()+"[]" {
			return atLeast(len(tuple.Options), r.resolve(t.scope.at(t.node.First())))
		}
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

// atLeast returns the type of a list that has some items for sure.
func atLeast(count int, item *plan.Type) *plan.Type {
	return &plan.Type{Kind: plan.List, Elem: item, Range: &plan.Range{Min: float64(count), Max: math.MaxInt32}}
}

func (r *Resolver) template(t ref) *plan.Type {
	var pieces []*plan.Type
	for _, part := range t.node.Parts() {
		if part.Is("template_type") {
			pieces = append(pieces, r.resolve(t.scope.at(part.First())))
		} else {
			pieces = append(pieces, literal(plan.Str(part.Text())))
		}
	}
	return joined(pieces)
}

// joined gives a template literal type a few strings that match it.
func joined(pieces []*plan.Type) *plan.Type {
	texts, pattern, isOpen := []string{""}, "", false
	for _, piece := range pieces {
		var fillers, patterns []string
		for _, option := range catalog.Alternatives(piece) {
			switch option.Kind {
			case plan.Literal:
				fillers, patterns = append(fillers, option.Value.Text), append(patterns, regexp.QuoteMeta(option.Value.Text))
			case plan.Int:
				fillers, patterns = append(fillers, "1", "20"), append(patterns, `\d+`)
			case plan.String:
				fillers, patterns, isOpen = append(fillers, "abc", ""), append(patterns, ".*"), true
			}
		}
		var longer []string
		for _, text := range texts[:min(len(texts), 8)] {
			for _, filler := range fillers {
				longer = append(longer, text+filler)
			}
		}
		texts, pattern = longer, pattern+"(?:"+strings.Join(patterns, "|")+")"
	}
	if len(texts) == 0 || isOpen {
		// Closed samples would keep the search from what a parser accepts.
		open := sampled(plan.String, false, texts...)
		matches, _ := regexp.Compile("(?s)^" + pattern + "$") // Without one, each value is cast.
		open.Detail = catalog.TypeDetail{Loose: true, Pattern: matches}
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
		t.Options = append(t.Options, r.onlyRead(s.at(p.Type)))
	}
	returned, async := awaited(s.at(function.Field("return_type")))
	if async || function.Child("async") != nil {
		t.Name = "async"
	}
	switch {
	case returned.missing() && function.Field("body") != nil && len(source.Returned(function)) == 0:
	case returned.missing():
		t.Elem = r.noted(unknown())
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
