package typing

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// Function describes an exported function, or a method of an exported object.
// Its body is the zero Decl if that is not in the project.
func (r *Resolver) Function(symbol string, b catalog.Binding, body source.Decl) *plan.Callable {
	c := &plan.Callable{ID: symbol, Name: symbol[strings.LastIndex(symbol, ".")+1:], Form: plan.Function, Detail: catalog.Call{Binding: b}}
	exported := r.program.Export(r.file, b.Export, source.Values)
	defer r.focusOn(exported, body)()
	declared, ok := r.declaredSignature(exported, b.Path)
	if !ok && len(b.Path) == 0 {
		// A wrapper, such as memoize(function), takes what the wrapped function takes.
		for _, arg := range source.Held(exported.Node).Field("arguments").Parts() {
			if inner := r.follow(exported.File).callee(arg); syntax.IsFunction(source.Bare(arg)) {
				body = source.Decl{File: exported.File, Node: source.Bare(arg)}
				break
			} else if syntax.IsFunction(inner.Node) {
				body = inner
				break
			}
		}
	}
	return r.describe(c, body, scope{file: body.File}, declared)
}

// declaredSignature returns the signature that the annotation of a constant gives
// it, or one of its methods.
func (r *Resolver) declaredSignature(decl source.Decl, path []string) (ref, bool) {
	s := scope{file: decl.File}
	t := s.at(decl.Node.Field("type"))
	if value := decl.Node.Field("value"); t.missing() && value.Is("as_expression") && value.Child("const") == nil {
		t = s.at(value.Parts()[1])
	} else if held := source.Held(decl.Node); t.missing() && held.Is("call_expression") {
		factory := r.follow(decl.File).callee(held.Field("function"))
		if factory.Node.Field("type_parameters") == nil {
			t = scope{file: factory.File}.at(factory.Node.Field("return_type"))
		}
	}
	for i, name := range path {
		members, _ := r.members(t)
		at := slices.IndexFunc(members, func(m member) bool { return m.name == name })
		if at < 0 {
			return ref{}, false
		}
		if i == len(path)-1 {
			return r.signature(members[at])
		}
		t = members[at].scope.at(members[at].node.Field("type"))
	}
	return r.functionType(t)
}

// describe fills in a callable from its body and from the signature that callers
// see, either of which may be missing, and enters it in the catalog.
func (r *Resolver) describe(c *plan.Callable, body source.Decl, s scope, declared ref) *plan.Callable {
	r.Bodies[c.ID] = body
	r.catalog.Callables[c.ID] = c
	signatures := overloads(body.Node)
	if declared.missing() {
		declared = s.at(body.Node)
		if len(signatures) > 0 {
			declared.node = slices.MaxFunc(signatures, func(a, b *syntax.Node) int { return len(source.Parameters(a)) - len(source.Parameters(b)) })
		}
	}
	if declared.node == nil {
		if c.Form == plan.Function {
			c.Params = []plan.Param{{Name: "args", Variadic: true, Type: listOf(unknown())}}
		}
		return c
	}
	inner := r.bindGenerics(declared.node, declared.scope)
	implemented := source.Parameters(body.Node)
	for i, p := range source.Parameters(declared.node) {
		var own *source.Parameter
		if i < len(implemented) && implemented[i].Rest == p.Rest {
			own = &implemented[i]
		}
		param := r.parameter(p, inner, body, own, i)
		param.Type = r.widened(param.Type, signatures, declared, i)
		if slices.ContainsFunc(c.Params, func(other plan.Param) bool { return other.Name == param.Name }) {
			param.Name += strconv.Itoa(i + 1)
		}
		c.Params = append(c.Params, param)
	}
	c.Params = append(c.Params, r.compiledDefaults(body, len(c.Params))...)
	r.describeResult(c, body, inner.at(declared.node.Field("return_type")))
	return c
}

// overloads returns the signatures that stand before a function's body.
func overloads(function *syntax.Node) []*syntax.Node {
	if !function.Is("function_declaration", "method_definition") {
		return nil
	}
	declaration := function
	if function.Parent.Is("export_statement") {
		declaration = function.Parent
	}
	var signatures []*syntax.Node
	for _, n := range source.Preamble(declaration) {
		if n.Is("export_statement") {
			n = n.Field("declaration")
		}
		if n.Is("function_signature", "method_signature") && source.MemberName(n) == source.MemberName(function) {
			signatures = append(signatures, n)
		}
	}
	return signatures
}

// widened adds to a parameter's type that of each overload which differs only there.
func (r *Resolver) widened(t *plan.Type, signatures []*syntax.Node, chosen ref, index int) *plan.Type {
	base := source.Parameters(chosen.node)
	for _, signature := range signatures {
		other := source.Parameters(signature)
		alike := len(other) == len(base) && other[index].Type.Text() != base[index].Type.Text()
		for i := range base {
			alike = alike && (i == index || other[i].Type.Text() == base[i].Type.Text())
		}
		if alike {
			t = union(t, r.resolve(r.bindGenerics(signature, chosen.scope).at(other[index].Type)))
		}
	}
	return t
}

// parameter describes a declared parameter. own is its counterpart in the body, if any.
func (r *Resolver) parameter(p source.Parameter, s scope, body source.Decl, own *source.Parameter, index int) plan.Param {
	param := plan.Param{Name: p.Pattern.Text(), Optional: p.Optional, Variadic: p.Rest}
	docName := param.Name
	if !p.Pattern.Is("identifier") {
		param.Name, docName = patternName(p), ""
	}
	if v, ok := r.program.Constants(s.file).Read(p.Default); ok {
		param.Default = &v
	}
	typed := source.IsTypeScript(s.file.Path)
	declared := s.at(p.Type)
	if declared.missing() && !typed {
		var optional bool
		declared, optional = r.documented(body.Node, s.file, docName, index)
		param.Optional = param.Optional || optional
	}
	t := &plan.Type{Kind: plan.Any, Guessed: true}
	if !declared.missing() {
		t = r.resolve(declared)
	} else if typed && p.Default != nil {
		t = r.typeOfValue(p.Default, s, false)
	} else if typed {
		t = unknown()
	}

	var e evidence
	if own != nil && (hasGap(t, 0) || !typed) {
		r.follow(body.File).parameter(body.Node, *own, &e)
		r.callSites(body, index, &e)
	}
	if !typed && declared.missing() {
		param.Optional = param.Optional || optionsName.MatchString(param.Name) || e.optional && index > 0
	}
	param.Type = filled(t, &e, param.Name, 0)
	if p.Rest && param.Type.Kind != plan.List && param.Type.Kind != plan.Tuple {
		param.Type = listOf(loosened(e.elem.guess("", 0)))
	} else if p.Rest && isUnknown(t) && param.Type.Elem != nil {
		// The items are passed one by one, so each needs the cast that the list would have.
		param.Type = listOf(loosened(param.Type.Elem))
	}
	return param
}

func patternName(p source.Parameter) string {
	name := p.Type.Text()
	switch {
	case p.Pattern.Is("array_pattern"):
		return "items"
	case p.Type.Is("type_identifier") && len(name) > 1:
		return strings.ToLower(name[:1]) + name[1:]
	case p.Optional:
		return "options"
	}
	return "input"
}

// callSites notes the literals that a function's own file passes for a parameter.
func (r *Resolver) callSites(body source.Decl, index int, e *evidence) {
	name := cmp.Or(body.Node.Field("name").Text(), body.Node.Parent.Field("name").Text())
	for _, call := range body.File.CallsTo(name) {
		if args := call.Field("arguments").Parts(); index >= len(args) {
			e.optional = true
		} else if v, ok := source.Literal(args[index]); ok {
			e.like(v)
		}
	}
}

var compiledDefault = regexp.MustCompile(`^arguments\.length > (\d+) `)

// compiledDefaults recovers the parameters that Babel moves into a function's body.
func (r *Resolver) compiledDefaults(body source.Decl, count int) []plan.Param {
	var params []plan.Param
	for _, statement := range body.Node.Field("body").Parts() {
		declarator := statement.First()
		value := declarator.Field("value")
		match := compiledDefault.FindStringSubmatch(value.Text())
		if match == nil || match[1] != strconv.Itoa(count+len(params)) {
			continue
		}
		var e evidence
		f, name := r.follow(body.File), declarator.Field("name")
		f.defaulted(value.Field("alternative"), &e)
		f.pattern(name, body.Node, &e)
		params = append(params, plan.Param{Name: name.Text(), Type: e.guess(name.Text(), 0), Optional: true})
	}
	return params
}
