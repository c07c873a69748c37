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
)

func (r *Resolver) describeResult(c *plan.Callable, body source.Decl, signature ref) {
	declared := signature.scope.at(signature.node.Field("return_type"))
	call := catalog.CallOf(c)
	call.Generator = body.Node.Child("*") != nil
	call.AsyncGenerator = call.Generator && body.Node.Child("async") != nil
	c.Detail = call
	if c.Form == plan.Constructor {
		return
	}
	declared, c.Async = awaited(declared)
	c.Async = c.Async || body.Node.Child("async") != nil && !call.Generator
	returned := source.Returned(body.Node)
	c.Void = declared.node.Text() == "void" || declared.node.Is("asserts_annotation") ||
		body.Node != nil && len(returned) == 0 && !call.Generator
	if c.Void || call.Generator {
		return
	}
	if c.Result = r.returnedHandle(c, body, returned, declared); c.Result == nil {
		c.Result = r.result(body, signature, declared)
	}
}

// result returns the type of what a function returns, or nil. It serves to name constants.
func (r *Resolver) result(body source.Decl, signature, declared ref) *plan.Type {
	defer func(isResult bool) { r.isResult = isResult }(r.isResult)
	r.isResult = true
	gaps := r.doubts.gaps
	var t *plan.Type
	if declared.missing() {
		t = r.returnedEnum(body)
	} else {
		t = r.resolve(declared)
	}
	if t != nil && r.doubts.gaps == gaps {
		return t
	}
	list := cmp.Or(signature.node.Field("parameters"), signature.node.Field("parameter"))
	id, ok := r.ask(compiler.Result, source.Decl{File: signature.scope.file, Node: list}, r.namesEnum(body))
	if !ok {
		return t
	}
	id, _ = r.awaitedShape(id)
	return r.compiled(id, signature.scope)
}

// returnedHandle describes a result on which a test goes on to make calls: an
// instance of one of the file's classes, a closure, or an object of methods.
func (r *Resolver) returnedHandle(c *plan.Callable, body source.Decl, returned []*syntax.Node, declared ref) *plan.Type {
	var value *syntax.Node
	if len(returned) > 0 {
		value = source.Bare(returned[len(returned)-1])
	}
	if value.Is("identifier") {
		value = source.Held(source.Binder(value, value.Text()))
	}
	if value.Field("function").Text() == "Object.freeze" {
		value = value.Field("arguments").First()
	}
	name, _ := spelling(declared)
	switch {
	case name == "this" || value.Is("this"):
		return c.Receiver
	case declared.missing() && value.Is("new_expression"):
		name = value.Field("constructor").Text()
		if own := source.Enclosing(value, syntax.IsClass); name == "this" {
			name = own.Field("name").Text()
		}
	}
	if node := r.file.Values[name]; syntax.IsClass(node) && (declared.missing() || declared.scope.file == r.file) {
		return r.class(source.Decl{File: r.file, Node: node}).instance
	}
	if body.File != r.file || isGiven(value) {
		return nil
	}
	if known := r.handles[body.Node]; known != nil {
		return known.instance
	}
	handle := &plan.Type{Kind: plan.Instance, Name: c.ID + "()"}
	built := &class{}
	r.handles[body.Node] = built
	for _, m := range r.handleMethods(body, value, declared) {
		method := &plan.Callable{ID: handle.Name + "." + m.name, Name: m.name, Form: plan.Method, Receiver: handle}
		s := r.bindGenerics(body.Node, scope{file: body.File})
		r.describe(method, source.Decl{File: body.File, Node: m.body}, s, m.signature)
		method.Reads = m.name != plan.Invoke && !method.Void && !method.Async && m.body != nil && onlyReads(m.body, 0)
		if m.body.Child("get") != nil {
			method.Form = plan.Getter
		}
		handle.Methods, built.instance = append(handle.Methods, method), handle
		if m.name != plan.Invoke {
			built.members = append(built.members, Member{method, m.body})
		}
	}
	if c.Form == plan.Function {
		handle.Makers = []*plan.Callable{c}
	}
	return built.instance
}

// isGiven reports whether a function returns what it was passed, or a part of that.
// A test of its methods would be a test of the test's own value.
func isGiven(value *syntax.Node) bool {
	if value.Is("ternary_expression") {
		return isGiven(source.Bare(value.Field("consequence"))) || isGiven(source.Bare(value.Field("alternative")))
	}
	if value.Is("binary_expression") {
		return isGiven(source.Bare(value.Field("left")))
	}
	root := rewrite.Root(value)
	for root.Is("call_expression", "await_expression") {
		root = rewrite.Root(source.Bare(cmp.Or(root.Field("function"), root.First())))
	}
	if root.Is("identifier") {
		root = source.Binder(root, root.Text())
	}
	return root != nil && (root.Parent.Is("formal_parameters") || root.Role == "parameter")
}

// Built returns the methods of the object that a factory function returns.
func (r *Resolver) Built(factory *plan.Callable) []Member {
	for _, built := range r.handles {
		if built.instance != nil && slices.Contains(built.instance.Makers, factory) {
			return built.members
		}
	}
	return nil
}

type handleMethod struct {
	name      string
	body      *syntax.Node
	signature ref
}

func (r *Resolver) handleMethods(factory source.Decl, value *syntax.Node, declared ref) []handleMethod {
	if signature, ok := r.functionType(declared); ok || syntax.IsFunction(value) {
		if !syntax.IsFunction(value) {
			value = nil
		}
		return []handleMethod{{plan.Invoke, value, signature}}
	}
	var methods []handleMethod
	for _, part := range value.Parts() {
		name, held := source.ObjectMember(part)
		if held.Is("identifier", "shorthand_property_identifier") {
			held = r.follow(factory.File).callee(held).Node
		}
		if value.Is("object") && syntax.IsFunction(held) && held.Child("set") == nil && name[0] != '_' {
			methods = append(methods, handleMethod{name: name, body: held})
		}
	}
	members, ok := r.members(declared)
	if !ok {
		return methods
	}
	var public []handleMethod
	for _, m := range members {
		method := handleMethod{name: m.name}
		if i := slices.IndexFunc(methods, func(other handleMethod) bool { return other.name == m.name }); i >= 0 {
			method.body = methods[i].body
		}
		var callable bool
		if method.signature, callable = r.signature(m); callable && !m.optional && m.name != privateMember || method.body.Child("get") != nil {
			public = append(public, method)
		}
	}
	return public
}
