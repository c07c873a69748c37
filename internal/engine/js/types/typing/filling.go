package typing

import (
	"cmp"
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/compiler"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// addFiller lets a test assign the public fields of a new instance: those that nothing
// in the class sets, as in a class of plain data, and in an argument the state that
// the file reads from outside the class.
func (r *Resolver) addFiller(c *class, ancestors []ancestor, name string) {
	if c.constructor == nil {
		return
	}
	var lineage []source.Decl
	for _, ancestor := range ancestors {
		lineage = append(lineage, ancestor.Decl)
	}
	assigned, assignsAll := assignedFields(lineage)
	fields, isData := kind(plan.Record), false
	var seen []string
	for _, ancestor := range ancestors {
		for _, n := range ancestor.Node.Field("body").Parts() {
			key := source.MemberName(n)
			if !isPublicField(n) || slices.Contains(seen, key) {
				continue
			}
			seen = append(seen, key)
			isUnset := n.Field("value") == nil && !assignsAll && !assigned[key]
			isRead := r.usesBeyond(key, lineage) || !c.foreign && r.uses(key)
			isState := !isUnset && isRead && n.Child("readonly") == nil && (c.foreign || r.readsFromOutside(key))
			switch {
			case isUnset && (isRead || len(fields.Fields) < compiler.FewMembers && r.isScalar(ancestor.File, n.Field("type"))):
				isData = true
			case !isState:
				continue
			}
			fields.Fields = append(fields.Fields, r.field(n, ancestor.scope, isUnset))
		}
	}
	if len(fields.Fields) == 0 {
		return
	}
	bare := &plan.Type{Kind: plan.Instance, Name: c.instance.Name + " as constructed", Makers: []*plan.Callable{c.constructor}}
	filler := r.filler("fill "+c.instance.Name, c.instance, plan.Param{Name: "new " + name, Type: bare}, plan.Param{Name: suite.Lower(name), Type: fields})
	if isData {
		c.instance.Makers = []*plan.Callable{filler}
	} else {
		c.inState = &plan.Type{Kind: plan.Instance, Name: c.instance.Name, Makers: []*plan.Callable{filler}}
	}
}

// filler returns the call that assigns some fields to a bare instance.
func (r *Resolver) filler(id string, result *plan.Type, bare, fields plan.Param) *plan.Callable {
	c := &plan.Callable{
		ID: id, Name: "assign", Form: plan.Function, Result: result, Params: []plan.Param{bare, fields},
		Detail: catalog.Call{Binding: catalog.Binding{Local: "Object", Path: []string{"assign"}}, Fills: true},
	}
	r.catalog.Callables[id] = c
	return c
}

// readsFromOutside reports whether the file uses a property of any object but this.
func (r *Resolver) readsFromOutside(name string) bool {
	for n := range r.file.Root.All() {
		if n.Role == "property" && n.Text() == name && n.Parent.Is("member_expression") && !n.Parent.Field("object").Is("this") {
			return true
		}
	}
	return false
}

func isPublicField(n *syntax.Node) bool {
	isField := n.Is("public_field_definition", "field_definition") && n.Child("static", "abstract") == nil
	// A store may give its key a name such as _id.
	return isField && (source.IsPublic(n) || n.Child("accessibility_modifier").Text() == "public") && !syntax.IsFunction(source.Held(n))
}

// assignedFields lists the fields that some classes set. all says that they copy another object's into their own.
func assignedFields(classes []source.Decl) (names map[string]bool, all bool) {
	names = map[string]bool{}
	for _, class := range classes {
		for n := range class.Node.All() {
			if changed := rewrite.Changed(n); changed.Field("object").Is("this") {
				names[changed.Field("property").Text()] = true
			}
			all = all || n.Field("function").Text() == "Object.assign" && n.Field("arguments").First().Is("this")
		}
	}
	return names, all
}

// isScalar reports whether an annotation names no type but dates and enums.
func (r *Resolver) isScalar(file *source.File, annotation *syntax.Node) bool {
	for n := range annotation.All() {
		if n.Is("type_identifier") && n.Text() != "Date" && !r.declaration(file, n.Text()).Node.Is("enum_declaration") {
			return false
		}
	}
	return annotation != nil
}

// field describes a field that a test assigns. One that nothing else sets must be given, unless it is optional.
func (r *Resolver) field(n *syntax.Node, s scope, isUnset bool) plan.Param {
	name := source.Decl{File: s.file, Node: cmp.Or(n.Field("name"), n.Field("property"))}
	t := r.readOrAsk(compiler.Field, name, s, func() *plan.Type {
		return r.memberType(member{name: source.MemberName(n), node: n, scope: s})
	})
	// Classes that hold each other could otherwise never be built.
	isCircular := slices.ContainsFunc(catalog.Alternatives(t), func(option *plan.Type) bool { return r.unfinished[option] })
	optional := !isUnset || n.Child("?") != nil || isCircular || !source.IsTypeScript(s.file.Path)
	if optional {
		t = defined(t)
	}
	return plan.Param{Name: source.MemberName(n), Type: t, Optional: optional}
}
