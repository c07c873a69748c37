package typing

import (
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// member is a property or method of an object type, not yet resolved.
type member struct {
	name     string
	node     *syntax.Node
	scope    scope
	optional bool
}

// The names of members that have none.
const (
	callMember  = "()"
	indexMember = "[]"
	// privateMember stands for what makes a class's type nominal, or for the
	// members of a base type that cannot be read.
	privateMember = "#"
)

var memberUtilities = []string{"Partial", "Required", "Readonly", "Pick", "Omit"}

// expand follows aliases and type parameters to the type that they stand for.
func (r *Resolver) expand(t ref) ref {
	for range maxDepth {
		name, args := spelling(t)
		bound, isBound := t.scope.generics[name]
		switch {
		case t.node.Is("parenthesized_type"):
			t = t.scope.at(t.node.First())
		case !t.node.Is("type_identifier", "nested_type_identifier", "generic_type"):
			return t
		case isBound:
			t = bound
		default:
			decl := r.declaration(t.scope.file, name)
			if !decl.Node.Is("type_alias_declaration") {
				return t
			}
			t = enter(decl, args).at(decl.Node.Field("value"))
		}
	}
	return t
}

// members lists those of an object type. It fails for any other type.
func (r *Resolver) members(t ref) ([]member, bool) {
	defer r.descend()()
	if t = r.expand(t); t.node == nil || r.isTooDeep() {
		return nil, false
	}
	switch t.node.Type {
	case "object_type":
		return bodyMembers(t.node, t.scope), true
	case "intersection_type":
		var all []member
		for _, part := range flattened(t.node) {
			all = overridden(all, r.inherited(t.scope.at(part)))
		}
		return all, slices.ContainsFunc(all, func(m member) bool { return m.name != privateMember })
	case "type_identifier", "nested_type_identifier", "generic_type", "identifier":
		name, args := spelling(t)
		if decl := r.declaration(t.scope.file, name); decl.Node != nil {
			return r.declaredMembers(decl, args), !decl.Node.Is("enum_declaration")
		}
		if slices.Contains(memberUtilities, name) && len(args) > 0 {
			return r.utility(name, args)
		}
	}
	return nil, false
}

func (r *Resolver) inherited(base ref) []member {
	if members, ok := r.members(base); ok {
		return members
	}
	r.doubts.gaps++
	return []member{{name: privateMember}}
}

func (r *Resolver) declaredMembers(decl source.Decl, args []ref) []member {
	var all []member
	nodes := decl.File.Types[decl.Name()]
	if !slices.Contains(nodes, decl.Node) {
		nodes = []*syntax.Node{decl.Node}
	}
	for _, n := range nodes {
		inner := enter(source.Decl{File: decl.File, Node: n}, args)
		for _, base := range n.Child("extends_type_clause").Parts() {
			all = overridden(all, r.inherited(inner.at(base)))
		}
		if base := source.Superclass(n); base != nil {
			all = overridden(all, r.inherited(inner.at(base)))
		}
		all = overridden(all, bodyMembers(n.Field("body"), inner))
	}
	return all
}

func overridden(base, own []member) []member {
	all := slices.Clone(base)
	for _, m := range own {
		if i := slices.IndexFunc(all, func(old member) bool { return old.name == m.name }); i >= 0 {
			all[i] = m
		} else {
			all = append(all, m)
		}
	}
	return all
}

func bodyMembers(body *syntax.Node, s scope) []member {
	var members []member
	add := func(name string, n *syntax.Node) {
		isOptional := n.Child("?") != nil
		at := slices.IndexFunc(members, func(m member) bool { return m.name == name })
		if at < 0 {
			members = append(members, member{name: name, node: n, scope: s, optional: isOptional})
		} else if name == privateMember {
			// One member stands for all that are private.
			members[at].optional = members[at].optional && isOptional
		}
	}
	for _, n := range body.Parts() {
		name := source.MemberName(n)
		switch {
		case n.Is("call_signature"):
			add(callMember, n)
		case n.Is("index_signature"):
			add(indexMember, n)
		case name == "constructor":
			for _, p := range source.Parameters(n) {
				if access := p.Node.Child("accessibility_modifier", "readonly").Text(); access == "public" || access == "readonly" {
					add(p.Pattern.Text(), p.Node)
				} else if access != "" {
					add(privateMember, p.Node)
				}
			}
		case name == "" || n.Child("static") != nil || n.Field("name").Is("computed_property_name") && n.Child("?") != nil:
		case body.Is("class_body") && !source.IsPublic(n) || n.Field("name").Is("computed_property_name"):
			add(privateMember, n)
		default:
			add(name, n)
		}
	}
	return members
}

func (r *Resolver) utility(name string, args []ref) ([]member, bool) {
	members, ok := r.members(args[0])
	members = slices.Clone(members)
	if len(args) > 1 {
		keys := catalog.Alternatives(r.resolve(args[1]))
		members = slices.DeleteFunc(members, func(m member) bool {
			listed := slices.ContainsFunc(keys, func(key *plan.Type) bool { return key.Kind == plan.Literal && key.Value.Text == m.name })
			return listed == (name == "Omit")
		})
	}
	for i := range members {
		members[i].optional = name == "Partial" || members[i].optional && name != "Required"
	}
	return members, ok
}

// signature returns the node that declares a member's parameters, if it is a function.
func (r *Resolver) signature(m member) (ref, bool) {
	switch held := source.Held(m.node); {
	case m.node.Child("get", "set") != nil:
		return ref{}, false
	case m.node.Field("parameters") != nil:
		return m.scope.at(m.node), true
	case m.node.Field("type") == nil && syntax.IsFunction(held):
		return m.scope.at(held), true
	}
	return r.functionType(m.scope.at(m.node.Field("type")))
}

func (r *Resolver) functionType(t ref) (ref, bool) {
	if t = r.expand(t); t.node.Is("function_type") {
		return t, true
	}
	members, _ := r.members(t)
	if i := slices.IndexFunc(members, func(m member) bool { return m.name == callMember }); i >= 0 {
		return members[i].scope.at(members[i].node), true
	}
	return ref{}, false
}

func (r *Resolver) memberType(m member) *plan.Type {
	declared := m.scope.at(m.node.Field("type"))
	if m.node.Child("get") != nil {
		declared = m.scope.at(m.node.Field("return_type"))
	}
	var t *plan.Type
	if function, ok := r.signature(m); ok {
		t = r.fake(function.node, function.scope)
	} else if declared.missing() {
		t = r.typeOfValue(m.node.Field("value"), m.scope, false)
	} else {
		t = r.resolve(declared)
	}
	return r.refined(t, m.name)
}

// refined narrows the gaps in a property's type by what the file does with it.
func (r *Resolver) refined(t *plan.Type, name string) *plan.Type {
	if !r.uses(name) || !hasGap(t, 0) {
		return t
	}
	return filled(t, r.usesOfProperty(name), name, 0)
}

// object resolves an object type to a Record, or to a Stub if it has methods.
func (r *Resolver) object(t ref) *plan.Type {
	members, ok := r.members(t)
	if !ok {
		return unknown()
	}
	if function, ok := r.functionType(t); ok {
		return r.fake(function.node, function.scope)
	}
	if len(members) == 1 && members[0].name == indexMember {
		return r.indexed(members[0])
	}
	var properties []property
	for _, m := range members {
		_, isMethod := r.signature(m)
		if m.name != privateMember && m.name != indexMember {
			properties = append(properties, property{
				name: m.name, optional: m.optional, isMethod: isMethod, resolve: func() *plan.Type { return r.memberType(m) },
			})
		}
	}
	return r.shaped(properties, slices.ContainsFunc(members, func(m member) bool { return m.name == privateMember && !m.optional }))
}

func (r *Resolver) indexed(m member) *plan.Type {
	key := m.node.Field("index_type")
	if clause := m.node.Child("mapped_type_clause"); clause != nil {
		key = clause.Field("type")
	}
	value := m.node.Field("type")
	return dictionary(r.resolve(m.scope.at(key)), r.resolve(m.scope.at(value)), value.Is("opting_type_annotation"))
}

func (r *Resolver) intersection(t ref) *plan.Type {
	var objects []*plan.Type
	for _, part := range flattened(t.node) {
		if _, isObject := r.members(t.scope.at(part)); isObject {
			continue
		}
		resolved := r.resolve(t.scope.at(part))
		if first := catalog.Alternatives(resolved); len(first) > 0 && first[0].Kind != plan.Record && !isUnknown(resolved) {
			return narrowed(resolved) // A branded primitive, or a function with properties.
		}
		objects = append(objects, resolved)
	}
	shared := r.object(t)
	if len(objects) != 1 || isUnknown(objects[0]) {
		return shared
	}
	// Base & (A | B) is (Base & A) | (Base & B).
	var options []*plan.Type
	for _, option := range catalog.Alternatives(objects[0]) {
		options = append(options, &plan.Type{Kind: plan.Record, Fields: slices.Concat(shared.Fields, option.Fields)})
	}
	return union(options...)
}

// keys resolves keyof.
func (r *Resolver) keys(t ref) *plan.Type {
	var names []string
	if members, ok := r.members(t); ok {
		for _, m := range members {
			names = append(names, m.name)
		}
	} else {
		for _, field := range r.resolve(t).Fields {
			names = append(names, field.Name)
		}
	}
	if len(names) == 0 || slices.Contains(names, indexMember) {
		return loosened(kind(plan.String))
	}
	var options []*plan.Type
	for _, name := range names {
		if name != privateMember {
			options = append(options, literal(plan.Str(name)))
		}
	}
	return union(options...)
}

// lookup resolves T[K].
func (r *Resolver) lookup(holder, key ref) *plan.Type {
	members, isObject := r.members(holder)
	var options []*plan.Type
	var resolved *plan.Type
	if !isObject {
		resolved = r.resolve(holder)
	}
	for _, k := range catalog.Alternatives(r.resolve(key)) {
		matches := func(name string) bool { return k.Kind == plan.Literal && k.Value.Text == name }
		for _, m := range members {
			if matches(m.name) {
				options = append(options, r.memberType(m))
			}
		}
		switch {
		case isObject || k.Kind == plan.Float:
		case resolved.Kind == plan.Tuple && k.Kind == plan.Int:
			options = append(options, resolved.Options...)
		case resolved.Kind == plan.List || resolved.Kind == plan.Map:
			options = append(options, resolved.Elem)
		default:
			if i := slices.IndexFunc(resolved.Fields, func(f plan.Param) bool { return matches(f.Name) }); i >= 0 {
				options = append(options, resolved.Fields[i].Type)
			}
		}
	}
	if len(options) == 0 {
		return unknown()
	}
	return union(options...)
}
