package entry

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/types"
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
)

// Reads is what a handler takes from a request, itself or through the functions that it hands that to.
type Reads struct {
	// Parts holds the fields of each part of the request, by its name in plan or as adapter.InForm.
	Parts map[string][]plan.Param
	// Body is what its JSON is decoded into, or nil.
	Body *plan.Type
	// Supplied are the values that middleware is expected to have left.
	Supplied []Supplied
	// Headers are those of the response that the handler's own package names.
	Headers []string
	// Library is that of a router whose functions it calls, if it is not net/http.
	Library Library
}

// Supplied is a value in a request's context.
type Supplied struct {
	// Key is a constant, a variable or an empty struct type. If it is nil, Text is the key.
	Key  types.Object
	Text string
	Type types.Type
	// ByRouter says that the router holds it, and not the request.
	ByRouter bool
}

// Source holds the project's functions, by load.Qualified.
type Source struct {
	main      *load.Package
	functions map[string]declared
}

type declared struct {
	pkg  *load.Package
	decl *ast.FuncDecl
}

// NewSource indexes a program.
func NewSource(program *load.Program) *Source {
	s := &Source{main: program.Main, functions: map[string]declared{}}
	for _, pkg := range program.Local {
		pkg.Functions(func(_ *load.File, decl *ast.FuncDecl, function *types.Func) {
			s.functions[load.Qualified(function)] = declared{pkg, decl}
		})
	}
	return s
}

// deepestHelper is how many calls away from a handler its request may still be read.
const deepestHelper = 4

// frame is a body that is being read, with what is known of its parameters.
type frame struct {
	pkg   *load.Package
	body  ast.Node
	depth int
	bound map[types.Object]operand
	// caller is the frame with the call of the outermost helper on the way here that gives a plain value, if there is one.
	caller *frame
	call   *ast.CallExpr
}

// operand is what is known of an expression.
type operand struct {
	text string
	key  types.Object
	t    types.Type
	// isOwn says that the handler's own package wrote it.
	isOwn bool
}

// Reads returns what a route's handler reads.
func (s *Source) Reads(route *Route) *Reads {
	reads := &Reads{Parts: map[string][]plan.Param{}}
	if route.Literal != nil {
		s.read(reads, frame{pkg: s.main, body: route.Literal.Body})
	} else if own, ok := s.functions[load.Qualified(route.Function)]; ok {
		s.read(reads, frame{pkg: s.main, body: own.decl.Body})
	}
	return reads
}

func (s *Source) operand(f frame, e ast.Expr) operand {
	if bound, ok := f.bound[f.pkg.Object(e)]; ok {
		return bound
	}
	o := operand{text: f.pkg.Text(e), key: f.pkg.Object(e), t: f.pkg.Info.TypeOf(e), isOwn: f.pkg == s.main}
	if literal, ok := e.(*ast.CompositeLit); ok && len(literal.Elts) == 0 {
		o.key = f.pkg.Object(literal.Type)
	}
	if o.key != nil && (o.key.Pkg() == nil || o.key.Parent() != o.key.Pkg().Scope()) {
		o.key = nil
	}
	return o
}

func (s *Source) read(reads *Reads, f frame) {
	for n := range ast.Preorder(f.body) {
		call, _ := n.(*ast.CallExpr)
		if call == nil || f.pkg.Callee(call.Fun) == nil {
			continue
		}
		callee := f.pkg.Callee(call.Fun)
		var args []operand
		for _, arg := range call.Args {
			args = append(args, s.operand(f, arg))
		}
		if helper, isOurs := s.functions[load.Qualified(callee.Origin())]; isOurs {
			s.follow(reads, f, call, helper, args)
		} else if len(args) > 0 {
			reads.note(f, call, callee, args)
		}
	}
}

// follow reads a function of the project, if it gets the request or a part of it.
func (s *Source) follow(reads *Reads, f frame, call *ast.CallExpr, helper declared, args []operand) {
	if f.depth >= deepestHelper || !slices.ContainsFunc(args, func(o operand) bool { return isOfRequest(o.t) }) {
		return
	}
	inner := frame{pkg: helper.pkg, body: helper.decl.Body, depth: f.depth + 1, bound: map[types.Object]operand{}, caller: f.caller, call: f.call}
	if inner.caller == nil && load.IsPlain(firstOf(f.pkg.Info.TypeOf(call))) {
		inner.caller, inner.call = &f, call
	}
	i := 0
	for _, field := range helper.decl.Type.Params.List {
		for _, name := range field.Names {
			if i < len(args) {
				inner.bound[helper.pkg.Info.Defs[name]] = args[i]
			}
			i++
		}
	}
	s.read(reads, inner)
}

func firstOf(t types.Type) types.Type {
	if results, ok := t.(*types.Tuple); ok {
		if results.Len() == 0 {
			return nil
		}
		return results.At(0).Type()
	}
	return t
}

func isOfRequest(t types.Type) bool {
	object, ok := named(t)
	if !ok {
		return false
	}
	library, isRouter := libraryOf(object.Pkg())
	return isRouter && slices.Contains([]string{library.Context, "Request", "ResponseWriter"}, object.Name()) ||
		is(t, "net/url", "Values") || is(t, "context", "Context") || is(t, "io", "ReadCloser")
}

// note takes what a call of a library reads.
func (r *Reads) note(f frame, call *ast.CallExpr, callee *types.Func, args []operand) {
	key := args[max(slices.IndexFunc(args, func(o operand) bool { return o.text != "" }), 0)]
	receiver := ""
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		receiver = types.ExprString(selector.X)
	}
	library, isRouter := libraryOf(callee.Pkg())
	if isRouter && library.Import != "net/http" {
		r.Library = library
	}
	part, symbol := "", load.Symbol(callee)
	switch name := load.Qualified(callee); {
	case name == "net/url.Values.Get", name == "net/url.Values.Has":
		part = plan.InQuery
		if strings.HasSuffix(receiver, "Form") {
			part = adapter.InForm
		}
	case name == "encoding/json.Decoder.Decode", name == "encoding/json.Unmarshal":
		r.decode(plan.InJSON, args[len(args)-1].t)
	case name == "context.Context.Value":
		r.supply(Supplied{Key: args[0].key, Text: args[0].text, Type: assertedType(f, call)})
	case (name == "net/http.Header.Set" || name == "net/http.Header.Add" || isRouter && symbol == library.Context+".Header") && key.isOwn:
		r.Headers = append(r.Headers, key.text)
	case !isRouter:
	case slices.Contains(library.Supplied, symbol):
		t := assertedType(f, call)
		if result := firstOf(f.pkg.Info.TypeOf(call)); load.IsPlain(result) {
			t = result
		}
		r.supply(Supplied{Key: args[0].key, Text: args[0].text, Type: t, ByRouter: true})
	case library.Decodes[symbol] != "":
		r.decode(library.Decodes[symbol], args[0].t)
	default:
		part = library.Reads[symbol]
	}
	// The headers that another package asks for by itself, such as Accept-Encoding, are its own tests' affair.
	if part != "" && key.text != "" && (part != plan.InHeaders || key.isOwn) {
		r.add(part, plan.Param{Name: key.text, Type: textType(f, call), Optional: true})
	}
}

func (r *Reads) add(part string, field plan.Param) {
	if !slices.ContainsFunc(r.Parts[part], func(old plan.Param) bool { return old.Name == field.Name }) {
		r.Parts[part] = append(r.Parts[part], field)
	}
}

func (r *Reads) decode(part string, target types.Type) {
	if !load.IsPointer(target) {
		return
	}
	if part == plan.InJSON {
		r.Body = cmp.Or(r.Body, documentType(target, "json", 0))
	}
	tags := map[string][]string{plan.InJSON: {"param", "query"}, plan.InQuery: {"form"}, plan.InPath: {"uri"}}
	for _, tag := range tags[part] {
		if t := documentType(target, tag, 0); t != nil {
			for _, field := range t.Fields {
				r.add(map[string]string{"param": plan.InPath, "uri": plan.InPath, "query": plan.InQuery, "form": plan.InQuery}[tag], field)
			}
		}
	}
}

func (r *Reads) supply(value Supplied) {
	isKnown := slices.ContainsFunc(r.Supplied, func(old Supplied) bool { return old.Name() == value.Name() })
	if value.Type != nil && value.Name() != "" && !isKnown {
		r.Supplied = append(r.Supplied, value)
	}
}

// Name is that of its key.
func (s Supplied) Name() string {
	if s.Key != nil {
		return s.Key.Name()
	}
	return s.Text
}

// users returns the expressions in a body that stand for a call's result: the call, and the variable that it is assigned to.
func users(f frame, call *ast.CallExpr) func(ast.Expr) bool {
	var held types.Object
	for n := range ast.Preorder(f.body) {
		if assign, ok := n.(*ast.AssignStmt); ok && assign.Rhs[0] == call {
			name, _ := assign.Lhs[0].(*ast.Ident)
			held = f.pkg.Info.ObjectOf(name)
		}
	}
	return func(e ast.Expr) bool { return e == call || held != nil && f.pkg.Object(e) == held }
}

// assertedType returns the type that a body asserts a call's result to have, or nil.
func assertedType(f frame, call *ast.CallExpr) types.Type {
	isResult := users(f, call)
	for n := range ast.Preorder(f.body) {
		if assertion, ok := n.(*ast.TypeAssertExpr); ok && assertion.Type != nil && isResult(assertion.X) {
			return f.pkg.Info.TypeOf(assertion.Type)
		}
	}
	return nil
}

// textType returns the type of the value that a text from the request stands for.
func textType(f frame, call *ast.CallExpr) *plan.Type {
	if f.caller != nil {
		f, call = *f.caller, f.call
	}
	t, isResult := firstOf(f.pkg.Info.TypeOf(call)), users(f, call)
	words := map[string]bool{}
	for n := range ast.Preorder(f.body) {
		switch n := n.(type) {
		case *ast.CallExpr:
			callee := f.pkg.Callee(n.Fun)
			if callee != nil && len(n.Args) > 0 && isResult(n.Args[len(n.Args)-1]) && load.Qualified(callee) == "time.Parse" {
				return formed(exampleTime.Format(f.pkg.FirstText(n)))
			}
			if callee != nil && len(n.Args) > 0 && isResult(n.Args[0]) && callee.Name() == "DecodeString" {
				// It is both hexadecimal and base 64.
				return formed("c0ffee42")
			}
			if callee != nil && len(n.Args) > 0 && isResult(n.Args[0]) && (strings.Contains(callee.Name(), "Parse") || callee.Name() == "Atoi") {
				t = firstOf(f.pkg.Info.TypeOf(n))
			}
		case *ast.BinaryExpr:
			if v := f.pkg.Info.Types[n.Y].Value; isResult(n.X) && v != nil && v.Kind() == constant.String {
				words[constant.StringVal(v)] = true
			}
		}
	}
	if parsed := documentType(t, "", 0); parsed != nil && parsed.Kind != plan.Record && (parsed.Kind != plan.String || parsed.Formal) {
		return parsed
	}
	text := &plan.Type{Kind: plan.String}
	for _, word := range slices.Sorted(maps.Keys(words)) {
		if word != "" {
			text.Samples = append(text.Samples, plan.Str(word))
		}
	}
	return text
}
