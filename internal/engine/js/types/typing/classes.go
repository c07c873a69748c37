package typing

import (
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// Member is a public constructor, method or accessor that a class itself declares.
type Member struct {
	Callable *plan.Callable
	Body     *syntax.Node
}

type class struct {
	instance *plan.Type
	members  []Member
	// foreign marks a class of another file, whose methods no plan calls.
	foreign bool
}

func superclass(class *syntax.Node) *syntax.Node {
	heritage := class.Child("class_heritage")
	if clause := heritage.Child("extends_clause"); clause != nil {
		return clause.Field("value")
	}
	if base := heritage.First(); !base.Is("implements_clause") {
		return base
	}
	return nil
}

// classMember returns the body of a class's method, or nil.
func classMember(class *syntax.Node, name string) *syntax.Node {
	for _, n := range class.Field("body").Parts() {
		if source.MemberName(n) == name && syntax.IsFunction(source.Held(n)) {
			return source.Held(n)
		}
	}
	return nil
}

// lineage returns a class and those of its ancestors that the project defines.
func (r *Resolver) lineage(decl source.Decl) []source.Decl {
	var all []source.Decl
	for syntax.IsClass(decl.Node) && len(all) < maxDepth {
		all = append(all, decl)
		decl = r.program.Lookup(decl.File, superclass(decl.Node).Text(), source.Values)
	}
	return all
}

// isCollaborator reports whether an argument of a class is better faked than
// built: it does I/O, or it takes a web of other objects to construct.
func (r *Resolver) isCollaborator(decl source.Decl) bool {
	name := decl.Node.Field("name").Text()
	if strings.Contains(r.file.Text, "instanceof "+name) {
		return false
	}
	for _, n := range decl.Node.Field("body").Parts() {
		waits := source.Held(n).Child("async") != nil || strings.Contains(n.Field("return_type").Text(), "Promise<")
		if waits && source.IsPublic(n) && n.Child("static") == nil {
			return true
		}
	}
	return decl.File != r.file && (decl.Node.Is("abstract_class_declaration") || catalog.Exported(decl.File, name) == nil)
}

// Class describes an exported class of the file under test, and returns its members.
func (r *Resolver) Class(node *syntax.Node, name string, b catalog.Binding) []Member {
	decl := source.Decl{File: r.file, Node: node}
	if r.classes[node] == nil {
		r.newClass(decl, name, &b)
	}
	return r.classes[node].members
}

func (r *Resolver) class(decl source.Decl) *class {
	if known := r.classes[decl.Node]; known != nil {
		return known
	}
	name := decl.Node.Field("name").Text()
	return r.newClass(decl, name, catalog.Exported(decl.File, name))
}

func (r *Resolver) newClass(decl source.Decl, name string, exported *catalog.Binding) *class {
	id := r.qualified(decl.File, name)
	c := &class{instance: &plan.Type{Kind: plan.Instance, Name: id}, foreign: decl.File != r.file}
	r.classes[decl.Node] = c
	// A class is described in full however deep the type that first names it.
	defer func(depth int) { r.depth = depth }(r.depth)
	if decl.File == r.file {
		r.depth = 0
		defer r.focusOn(decl)()
	}
	if exported != nil {
		r.catalog.Refs[name] = catalog.Ref{Binding: *exported}
		r.addConstructor(c, decl, name, *exported)
	}
	for _, ancestor := range r.lineage(decl) {
		s := r.bindGenerics(ancestor.Node, scope{file: ancestor.File})
		for _, n := range ancestor.Node.Field("body").Parts() {
			r.addMember(c, source.Decl{File: ancestor.File, Node: n}, s, exported, ancestor == decl)
		}
	}
	if decl.File == r.file {
		r.addFieldReaders(c, decl)
		r.addSubclasses(c, decl)
	}
	return c
}

func (r *Resolver) addConstructor(c *class, decl source.Decl, name string, b catalog.Binding) {
	constructor := &plan.Callable{
		ID: "new " + c.instance.Name, Name: name, Form: plan.Constructor, Result: c.instance, Detail: catalog.Call{Binding: b},
	}
	body, lineage := decl, r.lineage(decl)
	for _, ancestor := range lineage {
		if body = (source.Decl{File: ancestor.File, Node: classMember(ancestor.Node, "constructor")}); body.Node != nil {
			break
		}
	}
	if decl.Node.Is("abstract_class_declaration") || body.Node != nil && !source.IsPublic(body.Node) {
		return
	}
	c.instance.Makers = append(c.instance.Makers, constructor)
	r.describe(constructor, body, r.bindGenerics(source.Enclosing(body.Node, syntax.IsClass), scope{file: body.File}), ref{})
	if body.Node == nil && strings.HasSuffix(superclass(lineage[len(lineage)-1].Node).Text(), "Error") {
		constructor.Params = []plan.Param{{Name: "message", Type: kind(plan.String)}}
	}
	if body.Node != nil && body.Node.Parent.Parent == decl.Node && len(body.Node.Field("body").Parts()) > 0 {
		c.members = append(c.members, Member{constructor, body.Node})
	}
}

func (r *Resolver) addMember(c *class, member source.Decl, s scope, exported *catalog.Binding, own bool) {
	n, name := member.Node, source.MemberName(member.Node)
	body := source.Decl{File: member.File, Node: source.Held(n)}
	if !syntax.IsFunction(body.Node) || name == "constructor" || !source.IsPublic(n) {
		return
	}
	callable := &plan.Callable{ID: c.instance.Name + "#" + name, Name: name, Form: plan.Method, Receiver: c.instance}
	isStatic := n.Child("static") != nil
	switch {
	case isStatic && (exported == nil || !own || n.Child("set") != nil), !isStatic && c.foreign:
		return
	case isStatic:
		callable = &plan.Callable{ID: c.instance.Name + "." + name, Name: name, Form: plan.Function, Detail: catalog.Call{
			Binding: exported.Member(name), Property: n.Child("get") != nil,
		}}
	case n.Child("get") != nil:
		callable.Form = plan.Getter
	case n.Child("set") != nil:
		callable.ID, callable.Form = callable.ID+"=", plan.Setter
	}
	if r.catalog.Callables[callable.ID] != nil {
		return
	}
	declared, _ := r.functionType(s.at(n.Field("type")))
	r.describe(callable, body, s, declared)
	callable.Reads = !isStatic && callable.Form != plan.Setter && !callable.Void && !callable.Async && onlyReads(body.Node, 0)
	if !isStatic {
		c.instance.Methods = append(c.instance.Methods, callable)
	} else if makesOwn(body.Node) {
		callable.Result = c.instance
		c.instance.Makers = append(c.instance.Makers, callable)
	}
	if own {
		c.members = append(c.members, Member{callable, body.Node})
	}
}

// makesOwn reports whether a static method returns an instance of its class.
func makesOwn(method *syntax.Node) bool {
	name := source.Enclosing(method, syntax.IsClass).Field("name").Text()
	if declared := method.Field("return_type").First(); declared != nil {
		return declared.Text() == name || declared.Field("name").Text() == name
	}
	return slices.ContainsFunc(source.Returned(method), func(value *syntax.Node) bool {
		made := source.Bare(value).Field("constructor").Text()
		return made == name || made == "this"
	})
}

// addFieldReaders lets a test read the public fields that methods change.
func (r *Resolver) addFieldReaders(c *class, decl source.Decl) {
	hidden := Hidden(decl.File)
	decl.Node.Walk(func(n *syntax.Node) bool {
		field := rewrite.Changed(n)
		for field.Is("member_expression", "subscript_expression") && !field.Field("object").Is("this") {
			field = source.Bare(field.Field("object"))
		}
		name := field.Field("property").Text()
		id := c.instance.Name + "#" + name
		if name != "" && !strings.ContainsAny(name[:1], "#_") && !slices.Contains(hidden, name) && r.catalog.Callables[id] == nil {
			r.catalog.Callables[id] = &plan.Callable{ID: id, Name: name, Form: plan.Getter, Receiver: c.instance, Reads: true}
			c.instance.Methods = append(c.instance.Methods, r.catalog.Callables[id])
		}
		return !n.Is("method_definition") || source.MemberName(n) != "constructor"
	})
}

// addSubclasses lets an abstract class be built as one of the file's concrete ones.
func (r *Resolver) addSubclasses(c *class, decl source.Decl) {
	if len(c.instance.Makers) > 0 {
		return
	}
	r.file.Root.Walk(func(n *syntax.Node) bool {
		if syntax.IsClass(n) && superclass(n).Text() == decl.Node.Field("name").Text() {
			c.instance.Makers = append(c.instance.Makers, r.class(source.Decl{File: r.file, Node: n}).instance.Makers...)
		}
		return !syntax.IsFunction(n)
	})
}

// Hidden lists the members that the classes of some files keep private.
func Hidden(files ...*source.File) []string {
	names := []string{}
	for _, file := range files {
		for n := range file.Root.All() {
			if n.Is("accessibility_modifier") && n.Text() != "public" {
				names = append(names, source.MemberName(n.Parent)+n.Parent.Field("pattern").Text())
			}
		}
	}
	return names
}

var readingMethods = strings.Fields("get has keys values entries map filter reduce some every find findIndex slice join includes indexOf at")

// onlyReads reports whether a method leaves its object, or its closure, as it was.
func onlyReads(function *syntax.Node, hops int) bool {
	reads := hops < maxHops
	isLocal := func(root *syntax.Node) bool {
		binder := source.Binder(root, root.Text())
		return root.Is("identifier") && binder != nil && source.Contains(function, binder)
	}
	isCaptured := func(root *syntax.Node) bool {
		return root.Is("identifier") && !isLocal(root) && source.Binder(root, root.Text()) != nil
	}
	function.Field("body").Walk(func(n *syntax.Node) bool {
		receiver, name, _ := source.MethodCall(n)
		switch changed := rewrite.Changed(n); {
		case changed != nil:
			reads = reads && isLocal(rewrite.Root(changed))
		case receiver.Is("this"):
			method := classMember(source.Enclosing(n, syntax.IsClass), name)
			reads = reads && method != nil && (method == function || onlyReads(method, hops+1))
		case rewrite.Root(receiver).Is("this") || isCaptured(rewrite.Root(receiver)):
			reads = reads && (slices.Contains(readingMethods, name) || methodKinds[name] != nil || name == "toString")
		case n.Is("call_expression") && n.Field("function").Is("identifier"):
			callee := source.Held(source.Binder(n, n.Field("function").Text()))
			reads = reads && (!syntax.IsFunction(callee) || onlyReads(callee, hops+1))
		}
		return reads
	})
	return reads
}

// PrototypeMethod is a method that code assigns to a constructor's prototype.
type PrototypeMethod struct {
	Name   string
	Getter bool
	Body   source.Decl
}

// Prototype describes a class that is written as a function and its prototype.
func (r *Resolver) Prototype(name string, b catalog.Binding, body source.Decl, methods []PrototypeMethod) []Member {
	instance := &plan.Type{Kind: plan.Instance, Name: name}
	r.catalog.Refs[name] = catalog.Ref{Binding: b}
	constructor := &plan.Callable{ID: "new " + name, Name: name, Form: plan.Constructor, Result: instance, Detail: catalog.Call{Binding: b}}
	instance.Makers = []*plan.Callable{r.describe(constructor, body, scope{file: body.File}, ref{})}
	members := []Member{{constructor, body.Node}}
	for _, m := range methods {
		method := &plan.Callable{ID: name + "#" + m.Name, Name: m.Name, Form: plan.Method, Receiver: instance}
		if m.Getter {
			method.Form = plan.Getter
		}
		r.describe(method, m.Body, scope{file: m.Body.File}, ref{})
		method.Reads = !method.Void && !method.Async && onlyReads(m.Body.Node, 0)
		instance.Methods = append(instance.Methods, method)
		members = append(members, Member{method, m.Body.Node})
	}
	return members
}
