package typing

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/compiler"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// Function describes an exported function, or a method of an exported object.
// Its body is the zero Decl if that is not in the project.
func (r *Resolver) Function(symbol string, b catalog.Binding, body source.Decl) *plan.Callable {
	c := &plan.Callable{ID: symbol, Name: symbol[strings.LastIndex(symbol, ".")+1:], Form: plan.Function}
	exported := r.program.Export(r.file, b.Export, source.Values)
	b.MayLack = r.unpromised(exported, b.Path)
	c.Detail = catalog.Call{Binding: b}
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
	r.describe(c, body, scope{file: body.File}, declared)
	r.bindContext(c, body)
	return c
}

// unpromised returns the properties along a path that the annotation of a constant does not surely give it.
func (r *Resolver) unpromised(decl source.Decl, path []string) (names []string) {
	defer func(gaps int) { r.doubts.gaps = gaps }(r.doubts.gaps)
	t := r.declaredType(decl)
	if t.missing() || t.node.Text() == "any" {
		return nil
	}
	for _, name := range path {
		members, _ := r.members(t)
		at := slices.IndexFunc(members, func(m member) bool { return m.name == name })
		if at < 0 {
			names, t = append(names, name), ref{}
			continue
		}
		t = members[at].scope.at(members[at].node.Field("type"))
		if members[at].optional || r.expand(t).node.Is("union_type") {
			names = append(names, name)
		}
	}
	return names
}

// declaredType returns the type that a constant is said to have, by its annotation, a cast or its factory.
func (r *Resolver) declaredType(decl source.Decl) ref {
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
	return t
}

// declaredSignature returns the signature that the annotation of a constant gives
// it, or one of its methods.
func (r *Resolver) declaredSignature(decl source.Decl, path []string) (ref, bool) {
	t := r.declaredType(decl)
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
	r.enter(c, body)
	return r.sign(c, body, s, declared)
}

func (r *Resolver) enter(c *plan.Callable, body source.Decl) {
	r.Bodies[c.ID] = body
	r.catalog.Callables[c.ID] = c
}

// sign fills in a callable's parameters and result.
func (r *Resolver) sign(c *plan.Callable, body source.Decl, s scope, declared ref) *plan.Callable {
	defer func(gaps int, isResult bool) { r.doubts.gaps, r.isResult = gaps, isResult }(r.doubts.gaps, r.isResult)
	r.isResult = false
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
	if len(c.Params) == 0 && !source.IsTypeScript(s.file.Path) {
		c.Params = r.readArguments(body)
	}
	r.describeResult(c, body, inner.at(declared.node))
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
	asked := source.Decl{File: s.file, Node: p.Pattern}
	if own != nil && own.Type == nil && own.Node != p.Node && takesContext(body.Node) {
		// There the compiler has filled in the arguments of a generic signature.
		asked = source.Decl{File: body.File, Node: own.Pattern}
	}
	t := r.readOrAsk(compiler.Parameter, asked, s, func() *plan.Type {
		switch {
		case !declared.missing():
			return r.resolve(declared)
		case typed && p.Default != nil:
			return r.typeOfValue(p.Default, s, false)
		case typed && takesContext(source.Enclosing(p.Node, syntax.IsFunction)):
			return r.noted(unknown())
		}
		return &plan.Type{Kind: plan.Any, Guessed: true}
	})
	if p.Optional && p.Type != nil && !strings.Contains(p.Type.Text(), "undefined") {
		t = defined(t)
	}
	if guarded := guardedType(p); guarded != nil && t.Kind != plan.Any {
		t = union(t, r.resolve(s.at(guarded)))
	}

	var e evidence
	if own != nil && (hasGap(t, 0) || !typed || len(r.sentinels) > 0) {
		r.follow(body.File).parameter(body.Node, *own, &e)
		r.callSites(body, index, &e)
	}
	if !typed && declared.missing() {
		param.Optional = param.Optional || optionsName.MatchString(param.Name) || e.optional && index > 0
	}
	param.Type = filled(t, &e, param.Name, 0)
	if !p.Rest {
		param.Type = r.withSentinels(settled(param.Type), e.sentinels)
	}
	if p.Rest && param.Type.Kind != plan.List && param.Type.Kind != plan.Tuple {
		param.Type = listOf(loosened(e.elem.guess("", 0)))
	} else if p.Rest && isUnknown(t) && param.Type.Elem != nil {
		// The items are passed one by one, so each needs the cast that the list would have.
		param.Type = listOf(loosened(param.Type.Elem))
	}
	return param
}

// guardedType returns the T of a function that is declared to tell whether a parameter "is T", or nil.
func guardedType(p source.Parameter) *syntax.Node {
	predicate := source.Enclosing(p.Node, syntax.IsFunction).Field("return_type").First()
	if !predicate.Is("type_predicate") || predicate.Field("name").Text() != p.Pattern.Text() {
		return nil
	}
	return predicate.Field("type")
}

// takesContext reports whether a function's parameters may get their types from where it stands.
func takesContext(function *syntax.Node) bool {
	return function.Is("arrow_function", "function_expression", "function", "generator_function") || function.Is("method_definition") && function.Parent.Is("object")
}

// settled keeps the search from trying other kinds of value in place of an object
// that is only Guessed because it lacks members.
func settled(t *plan.Type) *plan.Type {
	if t.Guessed && catalog.DetailOf(t).Partial {
		return &plan.Type{Kind: plan.Union, Options: []*plan.Type{t}}
	}
	return t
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
	return plan.Unnamed
}

// callSites notes the literals that a function's own file passes for a parameter.
func (r *Resolver) callSites(body source.Decl, index int, e *evidence) {
	name := cmp.Or(body.Name(), body.Node.Parent.Field("name").Text())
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

// readArguments returns a rest parameter for a function that declares none, and reads "arguments".
func (r *Resolver) readArguments(body source.Decl) []plan.Param {
	var e evidence
	isRead := false
	body.Node.Walk(func(n *syntax.Node) bool {
		if n.Is("identifier") && n.Text() == "arguments" {
			isRead = true
			r.follow(body.File).use(n, &e)
		}
		return n == body.Node || !syntax.IsFunction(n) || n.Is("arrow_function")
	})
	if !isRead {
		return nil
	}
	return []plan.Param{{Name: "args", Variadic: true, Type: listOf(loosened(e.elem.guess("", 0)))}}
}
