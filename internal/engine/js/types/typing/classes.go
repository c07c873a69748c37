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
	// inState, if set, is an instance whose public state the test has assigned.
	inState *plan.Type
	// constructor is nil if a test cannot call it.
	constructor *plan.Callable
	members     []Member
	// foreign marks a class of another file, whose methods no plan calls.
	foreign bool
}

// asArgument returns the types of an instance that is passed to the code.
func (c *class) asArgument() []*plan.Type {
	if c.inState == nil {
		return []*plan.Type{c.instance}
	}
	return []*plan.Type{c.instance, c.inState}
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
	name := decl.Name()
	return r.newClass(decl, name, catalog.Exported(decl.File, name))
}

func (r *Resolver) newClass(decl source.Decl, name string, exported *catalog.Binding) *class {
	id := r.qualified(decl.File, name)
	c := &class{instance: &plan.Type{Kind: plan.Instance, Name: id}, foreign: decl.File != r.file}
	r.classes[decl.Node] = c
	// A class is described in full, wherever it is first named.
	defer func(depth, faked, gaps int, isResult bool) {
		r.depth, r.faked, r.doubts.gaps, r.isResult = depth, faked, gaps, isResult
	}(r.depth, r.faked, r.doubts.gaps, r.isResult)
	r.faked, r.isResult = 0, false
	if decl.File == r.file {
		r.depth = 0
		defer r.focusOn(decl)()
	} else {
		defer r.focusOn(decl, source.Decl{File: r.file, Node: r.file.Root})()
	}
	r.unfinished[c.instance] = true
	defer delete(r.unfinished, c.instance)
	ancestors := r.ancestors(decl)
	if exported != nil {
		r.catalog.Refs[name] = catalog.Ref{Binding: *exported}
		r.addConstructor(c, ancestors, name, *exported)
		r.addFiller(c, ancestors, name)
	}
	for i, ancestor := range ancestors {
		for _, n := range ancestor.Node.Field("body").Parts() {
			r.addMember(c, source.Decl{File: ancestor.File, Node: n}, ancestor.scope, exported, i == 0)
		}
	}
	if decl.File == r.file {
		r.addFieldReaders(c, decl)
		r.addHookCallers(c, decl)
		r.addSubclasses(c, decl)
	}
	if decl.File == r.file && exported != nil {
		r.addModelReceivers(c, ancestors, name, *exported)
	}
	return c
}

func (r *Resolver) addConstructor(c *class, ancestors []ancestor, name string, b catalog.Binding) {
	constructor := &plan.Callable{
		ID: "new " + c.instance.Name, Name: name, Form: plan.Constructor, Result: c.instance, Detail: catalog.Call{Binding: b},
	}
	decl := ancestors[0].Decl
	body := r.inheritedMember(decl, "constructor")
	if decl.Node.Is("abstract_class_declaration") || body.Node != nil && !source.IsPublic(body.Node) {
		return
	}
	c.constructor, c.instance.Makers = constructor, append(c.instance.Makers, constructor)
	r.enter(constructor, body)
	constructor.Params = r.constructorParams(ancestors)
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
	if n.Child("?") != nil && !isStatic {
		call := catalog.CallOf(callable)
		call.Binding.MayLack = []string{name}
		callable.Detail = call
	}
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
