package typing

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

func byKind(table map[plan.Kind]string) map[string][]plan.Kind {
	kinds := map[string][]plan.Kind{}
	for _, k := range likeliestFirst {
		for _, name := range strings.Fields(table[k]) {
			kinds[name] = append(kinds[name], k)
		}
	}
	return kinds
}

// methodKinds gives the built-in kinds that have a method.
var methodKinds = byKind(map[plan.Kind]string{
	plan.String: `trim trimStart trimEnd toLowerCase toUpperCase split replace replaceAll match matchAll startsWith
		endsWith charAt charCodeAt codePointAt substring substr padStart padEnd repeat localeCompare normalize
		slice includes indexOf lastIndexOf concat at`,
	plan.List: `map filter reduce reduceRight forEach some every find findIndex findLast flat flatMap join push pop shift
		unshift splice sort reverse toSorted slice includes indexOf lastIndexOf concat at`,
	plan.Int:   "toFixed toPrecision",
	plan.Time:  "getTime getFullYear getMonth getDate getDay getHours getMinutes toISOString getUTCFullYear getUTCDay getUTCDate",
	plan.Regex: "test",
	plan.Map:   "hasOwnProperty",
})

// argumentKinds gives the kinds that a built-in function or method takes.
var argumentKinds = byKind(map[plan.Kind]string{
	plan.String: `parseInt parseFloat JSON.parse encodeURIComponent decodeURIComponent encodeURI decodeURI RegExp URL atob btoa
		Buffer.from Buffer.byteLength .test .exec .startsWith .endsWith .split .localeCompare fetch path.join path.resolve String`,
	plan.Int:  "isNaN isFinite Number.isInteger Number.isFinite Number.isNaN Number.isSafeInteger .slice .toFixed .repeat .substring .charAt",
	plan.List: "Array.isArray Array.from Set Promise.all",
	plan.Map:  "Object.keys Object.values Object.entries",
})

var keepsItems = []string{"filter", "slice", "sort", "toSorted", "reverse", "concat"}

func (f follower) member(access *syntax.Node, e *evidence) {
	name, call := access.Field("property").Text(), access.Parent
	e.optional = e.optional || access.Field("optional_chain") != nil
	isCall := call.Is("call_expression") && access.Role == "function"
	args := call.Field("arguments").Parts()
	switch kinds := methodKinds[name]; {
	case name == "length":
		e.add(weak+1, plan.String, plan.List)
	case name == "constructor" || name == "toString" || name == "valueOf":
	case !isCall:
		f.use(access, e.field(name))
	case name == "then" || name == "catch" || name == "finally":
		e.awaited = true
		if name == "then" && len(args) > 0 {
			f.callback(args[0], 0, e)
		}
	case name == "call" || name == "apply":
		f.use(call, e.returned())
	// A repository's find takes a key, and an array's a function.
	case len(kinds) == 0 || name == "find" && len(args) > 0 && !syntax.IsFunction(args[0]):
		f.use(access, e.field(name))
	default:
		e.add(strong+1-len(kinds), kinds...)
		if kinds[0] == plan.List && len(args) > 0 {
			f.callback(args[0], strings.Count(name, "reduce"), e.element())
		}
		if slices.Contains(keepsItems, name) {
			f.use(call, e)
		} else if name == "find" || name == "pop" || name == "shift" {
			f.use(call, e.element())
		}
	}
}

// callback follows a value into the parameter of a function that is given as an argument.
func (f follower) callback(function *syntax.Node, index int, e *evidence) {
	decl := source.Decl{File: f.in, Node: source.Bare(function)}
	if !syntax.IsFunction(decl.Node) {
		decl = f.callee(function)
	}
	f.into(decl, index, e)
}

func (f follower) into(decl source.Decl, index int, e *evidence) {
	parameters := source.Parameters(decl.Node)
	if index >= len(parameters) || index < 0 || f.hops >= maxHops {
		return
	}
	f.in, f.hops = decl.File, f.hops+1
	p := parameters[index]
	if documented, _ := f.documented(decl.Node, f.in, p.Pattern.Text(), index); p.Type == nil && documented.node != nil {
		p.Type = documented.node
	}
	if p.Rest || f.annotated(p.Type, e) {
		return
	}
	// A callee that copes with a missing value does not show that its caller does.
	optional := e.optional
	f.parameter(decl.Node, p, e)
	e.optional = optional || p.Optional
}

// callee finds the project's function, or the constructor, that an expression names.
func (f follower) callee(n *syntax.Node) source.Decl {
	if n = source.Bare(n); n.Is("sequence_expression") {
		n = n.Parts()[len(n.Parts())-1] // Compilers write (0, module.name)(...).
	}
	decl := source.Decl{File: f.in, Node: source.Binder(n, n.Text())}
	switch {
	case n.Field("object").Is("this"):
		decl.Node = classMember(source.Enclosing(n, syntax.IsClass), n.Field("property").Text())
	case n.Is("super"):
		decl = f.program.Lookup(f.in, source.Superclass(source.Enclosing(n, syntax.IsClass)).Text(), source.Values)
	case decl.Node == nil:
		if decl = f.program.Lookup(f.in, n.Text(), source.Values); decl.Node == nil {
			decl = f.program.Lookup(f.in, strings.TrimSuffix(n.Text(), ".default"), source.Values)
		}
	}
	if decl.Node = source.Held(decl.Node); syntax.IsClass(decl.Node) {
		return f.inheritedMember(decl, "constructor")
	}
	return decl
}

func (f follower) argument(call *syntax.Node, index int, e *evidence) {
	callee := cmp.Or(call.Field("function"), call.Field("constructor"))
	args, name := call.Field("arguments").Parts(), callee.Text()
	// In merge(options, defaults), the one shows the shape of the other.
	for _, sibling := range args {
		if v, ok := f.program.Constants(f.in).Read(sibling); ok && v.Kind == plan.Record && (sibling.Is("identifier") || name == "Object.assign") {
			e.like(v)
			f.use(call, e)
		}
	}
	if decl := f.callee(callee); syntax.IsFunction(decl.Node) {
		f.into(decl, index, e)
		return
	}
	receiver, method, _ := source.MethodCall(call)
	switch {
	case strings.HasPrefix(name, "Math.") || name == "setTimeout" && index == 1:
		e.add(strong, plan.Int)
	case name == "_typeof":
		e.add(weak, plan.Map)
	case name == "setTimeout" || name == "setInterval" || len(methodKinds[method]) == 1 && takesCallback(method) && index == 0:
		e.returned().used = method != "forEach" && method != ""
	case name == "Date":
		e.add(weak+1, plan.Time)
	case name == "Number":
		e.add(weak+1, plan.String, plan.Int)
		e.samples = append(e.samples, plan.Str("2"))
	case argumentKinds[name] != nil:
		e.add(checked, argumentKinds[name]...)
	case argumentKinds["."+method] != nil:
		e.add(checked, argumentKinds["."+method]...)
	case method == "includes" || method == "has" || method == "indexOf":
		if v, ok := f.program.Constants(f.in).Read(receiver); ok {
			for _, item := range v.Items {
				e.like(item)
			}
		}
	}
}

func takesCallback(method string) bool {
	return slices.Contains([]string{"map", "filter", "reduce", "forEach", "some", "every", "findIndex", "flatMap", "sort"}, method)
}
