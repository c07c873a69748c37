package typing

import (
	"slices"
	"strings"

	"assay/generator/internal/js/catalog"
	"assay/generator/internal/js/source"
	"assay/generator/internal/plan"
	"assay/internal/syntax"
)

// Dependency describes something that a worker saw the code use, or returns nil.
// calls holds the file's calls to imported functions, by callee.
func (r *Resolver) Dependency(id string, calls map[string][]*syntax.Node) *plan.Dependency {
	d := &plan.Dependency{ID: id, Name: id[strings.Index(id, ":")+1:]}
	switch {
	case id == catalog.Clock:
		d.Name, d.Type = "the time", kind(plan.Time)
	case id == catalog.Timers || id == catalog.ModuleState:
		d.Type = literal(plan.Boolean(true))
	case id == catalog.Random:
		d.Name, d.Type = "Math.random()", sampled(plan.Float, false, "0.5", "0", "0.99", "0.25")
		d.Type.Range = &plan.Range{Max: 0.999}
	case strings.HasPrefix(id, catalog.EnvPrefix):
		d.Type = union(kind(plan.String), kind(plan.Undefined))
	case strings.HasPrefix(id, catalog.GlobalPrefix):
		path := strings.Split(d.Name, ".")
		d.Detail = catalog.Replaced{Binding: catalog.Binding{Local: path[0], Path: path[1:]}}
		d.Type, d.Quiet = kind(plan.Func), d.Name == "console.debug"
		if d.Name == "fetch" {
			d.Type, d.HTTP = r.fetch(), true
		}
	case len(calls[d.Name]) > 0:
		d.Type, d.Detail = r.importedFunction(d.Name, calls[d.Name])
	default:
		return nil
	}
	return d
}

func (r *Resolver) fetch() *plan.Type {
	parsed := slices.DeleteFunc(r.callsOf("json"), func(call *syntax.Node) bool { return len(call.Field("arguments").Parts()) > 0 })
	var bodies []*plan.Type
	for _, call := range parsed {
		for _, body := range alternatives(r.usedAs(call)) {
			if body.Kind != plan.Any && !slices.Contains(bodies, body) {
				bodies = append(bodies, body)
			}
		}
	}
	if len(bodies) == 0 {
		// A shared request<T> method leaves the shape to its callers.
		for _, call := range parsed {
			if wrapper := source.Enclosing(call, source.IsFunction); source.MemberName(wrapper) != "" {
				bodies = append(bodies, r.bodiesWantedFrom(source.MemberName(wrapper))...)
			}
		}
	}
	if data := r.usesOfProperty("data"); len(bodies) == 0 && len(data.scores)+len(data.declared) > 0 {
		// A client library parses the body, and hands it over under this name.
		bodies = alternatives(data.guess("data", 0))
	}
	if len(bodies) == 0 {
		bodies = append(bodies, &plan.Type{Kind: plan.Map, Key: kind(plan.String), Elem: kind(plan.Any)})
	}
	// What a server sends is not bound by the types that its client declares.
	body := &plan.Type{Kind: plan.Union, Guessed: true}
	for _, option := range bodies {
		guessed := *option
		guessed.Guessed = true
		body.Options = append(body.Options, &guessed)
	}
	return &plan.Type{
		Kind: plan.Func, Name: "async", Elem: r.response(body, len(parsed) == 0),
		Throws: []*plan.Type{{Kind: plan.Error, Name: "TypeError", Closed: true, Samples: []plan.Value{{Kind: plan.Error, Name: "TypeError", Text: "fetch failed"}}}},
	}
}

func (r *Resolver) bodiesWantedFrom(function string) []*plan.Type {
	var bodies []*plan.Type
	r.file.Root.Walk(func(n *syntax.Node) bool {
		if !n.Is("call_expression") || strings.TrimPrefix(n.Field("function").Text(), "this.") != function {
			return true
		}
		body := r.usedAs(n)
		if asked := source.First(n.Field("type_arguments")); asked != nil {
			body = r.resolve(scope{file: r.file}.at(asked))
		}
		if body.Kind != plan.Any && !isNothing(body) && !slices.Contains(bodies, body) {
			bodies = append(bodies, body)
		}
		return true
	})
	return bodies
}

// importedFunction describes the callee of some calls, such as "db.query".
func (r *Resolver) importedFunction(callee string, calls []*syntax.Node) (*plan.Type, catalog.Replaced) {
	path := strings.Split(callee, ".")
	imported := r.file.Imports[path[0]]
	b := catalog.Binding{Package: imported.Specifier, Export: imported.Name, Local: path[0], Path: path[1:], CommonJS: imported.Required}
	if file := r.program.Imported(r.file, imported.Specifier); file != nil {
		b.Package, b.File, b.CommonJS = "", file.Path, !file.ESM
	}

	var e evidence
	for _, call := range calls {
		r.follow(r.file).use(call, e.returned())
	}
	if strings.HasSuffix(callee, "readFileSync") || strings.HasSuffix(callee, "readFile") || strings.Contains(callee, "exec") && b.File == "" {
		e.result.add(strong, plan.String)
	}
	t := e.typeOfKind(plan.Func, "", 0)
	if signature, ok := r.importedSignature(path); ok {
		declared := r.fake(signature.node, signature.scope)
		return filled(declared, &e, "", 0), catalog.Replaced{Binding: b, Specifier: imported.Specifier}
	}
	if t.Elem != nil {
		t.Elem = loosened(t.Elem)
	}
	return loosened(t), catalog.Replaced{Binding: b, Specifier: imported.Specifier}
}

// importedSignature finds the declaration of an imported function or method.
func (r *Resolver) importedSignature(path []string) (ref, bool) {
	decl := r.program.Lookup(r.file, strings.Join(path, "."), source.Values)
	rest := []string(nil)
	if decl.Node == nil {
		decl, rest = r.program.Lookup(r.file, path[0], source.Values), path[1:]
	}
	if decl.Node == nil {
		return ref{}, false
	}
	if signature, ok := r.declaredSignature(decl, rest); ok {
		return signature, true
	}
	held := source.Decl{File: decl.File, Node: source.Held(decl.Node)}
	for _, name := range rest {
		holder := held
		if holder.Node.Is("new_expression") {
			holder = r.program.Lookup(holder.File, holder.Node.Field("constructor").Text(), source.Values)
		}
		held = source.Decl{File: holder.File, Node: classMember(holder.Node, name)}
		for _, part := range holder.Node.Parts() {
			if key, value := source.ObjectMember(part); key == name {
				held.Node = source.Bare(value)
			}
		}
	}
	return scope{file: held.File}.at(held.Node), source.IsFunction(held.Node)
}
