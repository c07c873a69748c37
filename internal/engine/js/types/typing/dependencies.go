package typing

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/compiler"
	"assay/internal/engine/js/types/effects"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// Dependency describes something that a worker saw the code use, or returns nil.
func (r *Resolver) Dependency(id string) *plan.Dependency {
	d := &plan.Dependency{ID: id, Name: id[strings.Index(id, ":")+1:]}
	switch {
	case id == catalog.Clock:
		d.Name, d.Type = "the time", kind(plan.Time)
	case id == catalog.Timers || id == catalog.ModuleState || id == catalog.Pending:
		d.Type = literal(plan.Boolean(true))
	case strings.HasPrefix(id, catalog.WrapperPrefix):
		d.Type, d.Quiet = literal(plan.Boolean(true)), true
	case strings.HasPrefix(id, catalog.StoragePrefix):
		d.Type = union(kind(plan.String), kind(plan.Null))
	case id == catalog.Random:
		d.Name, d.Type = "Math.random()", sampled(plan.Float, false, "0.5", "0", "0.99", "0.25")
		d.Type.Range = &plan.Range{Max: 0.999}
	case strings.HasPrefix(id, catalog.EnvPrefix) || strings.HasPrefix(id, catalog.LoadPrefix):
		d.Type, d.Early = union(kind(plan.String), kind(plan.Undefined)), strings.HasPrefix(id, catalog.LoadPrefix)
	case strings.HasPrefix(id, catalog.GlobalPrefix):
		path := strings.Split(d.Name, ".")
		d.Detail = catalog.Replaced{Binding: catalog.Binding{Local: path[0], Path: path[1:]}}
		d.Type, d.Quiet = kind(plan.Func), d.Name == "console.debug"
		if path[0] == "process" {
			// The process's methods return it, so that calls can be chained.
			d.Type = &plan.Type{Kind: plan.Func, Elem: returnsSelf().Elem, Detail: catalog.TypeDetail{Loose: true}}
		}
		if d.Name == "fetch" {
			d.Type, d.HTTP = r.fetch(), true
		}
	default:
		return nil
	}
	return d
}

func (r *Resolver) fetch() *plan.Type {
	parsed := slices.DeleteFunc(r.callsOf("json"), func(call *syntax.Node) bool { return len(call.Field("arguments").Parts()) > 0 })
	var bodies []*plan.Type
	for _, call := range parsed {
		for _, body := range catalog.Alternatives(r.usedAs(call)) {
			if body.Kind != plan.Any && !slices.Contains(bodies, body) {
				bodies = append(bodies, body)
			}
		}
	}
	if len(bodies) == 0 {
		// A shared request<T> method leaves the shape to its callers.
		for _, call := range parsed {
			if wrapper := source.Enclosing(call, syntax.IsFunction); source.MemberName(wrapper) != "" {
				bodies = append(bodies, r.bodiesWantedFrom(source.MemberName(wrapper))...)
			}
		}
	}
	if data := r.usesOfProperty("data"); len(bodies) == 0 && len(data.scores)+len(data.declared) > 0 {
		// A client library parses the body, and hands it over under this name.
		bodies = catalog.Alternatives(data.guess("data", 0))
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
		Kind: plan.Func, Name: "async", Elem: r.response(body, len(parsed) == 0 && len(r.callsOf("text")) > 0),
		Throws: []*plan.Type{{Kind: plan.Error, Name: "TypeError", Closed: true, Samples: []plan.Value{{Kind: plan.Error, Name: "TypeError", Text: "fetch failed"}}}},
	}
}

func (r *Resolver) bodiesWantedFrom(function string) []*plan.Type {
	var bodies []*plan.Type
	for n := range r.file.Root.All() {
		if !n.Is("call_expression") || strings.TrimPrefix(n.Field("function").Text(), "this.") != function {
			continue
		}
		body := r.usedAs(n)
		if asked := n.Field("type_arguments").First(); asked != nil {
			body = r.resolve(scope{file: r.file}.at(asked))
		}
		if body.Kind != plan.Any && !isNothing(body) && !slices.Contains(bodies, body) {
			bodies = append(bodies, body)
		}
	}
	return bodies
}

// Imported returns the way to reach what a file spells as an imported name and properties, such as db.query.
func (r *Resolver) Imported(file *source.File, path []string) catalog.Replaced {
	imported := file.Imports[path[0]]
	b := catalog.Binding{Package: imported.Specifier, Export: imported.Name, Local: path[0], Path: path[1:], CommonJS: imported.Required}
	if home := r.program.Imported(file, imported.Specifier); home != nil {
		b.Package, b.File, b.CommonJS = "", home.Path, home.IsCommonJS()
	}
	return catalog.Replaced{Binding: b, Specifier: imported.Specifier, Elsewhere: file != r.file}
}

// ImportedFunction describes an imported function, from a file's calls to it.
func (r *Resolver) ImportedFunction(id string, file *source.File, path []string, calls []*syntax.Node) *plan.Dependency {
	replaced := r.Imported(file, path)
	return &plan.Dependency{
		ID: id, Name: strings.Join(path, "."), Type: r.importedType(file, path, calls, replaced.Binding), Detail: replaced,
		// How often a view calls a hook is its library's business.
		Quiet: source.IsHookName(path[len(path)-1]),
	}
}

func (r *Resolver) importedType(file *source.File, path []string, calls []*syntax.Node, b catalog.Binding) *plan.Type {
	callee := strings.Join(path, ".")
	var e evidence
	for _, call := range calls {
		r.follow(file).use(call, e.returned())
	}
	if strings.HasSuffix(callee, "readFileSync") || strings.HasSuffix(callee, "readFile") || strings.Contains(callee, "exec") && b.File == "" {
		e.result.add(strong, plan.String)
	}
	t := e.typeOfKind(plan.Func, "", 0)
	if from := file.Imports[path[0]]; effects.In(from.Specifier, from.Name).At(path[1:]).OnlyWrites() {
		t.Elem = nil
		return loosened(t)
	}
	if signature, ok := r.importedSignature(file, path); ok {
		gaps := r.doubts.gaps
		declared := r.fake(signature.node, signature.scope)
		if r.doubts.gaps > gaps {
			r.takeReply(declared, file, calls)
		}
		if home := signature.scope.file; !source.IsTypeScript(home.Path) && declared.Elem != nil {
			declared.Elem = cmp.Or(r.literalReturnedBy(source.Decl{File: home, Node: signature.node}, 0), declared.Elem)
		}
		return filled(declared, &e, "", 0)
	}
	if t.Elem != nil && r.takeReply(t, file, calls) {
		t.Elem = filled(t.Elem, e.result, "", 0)
	}
	if t.Elem != nil {
		t.Elem = loosened(t.Elem)
	}
	return loosened(t)
}

// takeReply gives a mock the result that the compiler found for the first call, if it was asked.
func (r *Resolver) takeReply(mock *plan.Type, file *source.File, calls []*syntax.Node) bool {
	if len(calls) == 0 {
		return false
	}
	id, ok := r.ask(compiler.Call, source.Decl{File: file, Node: calls[0].Field("arguments")}, false)
	if ok {
		r.setReply(mock, id, scope{file: file})
	}
	return ok && mock.Elem != nil
}

// importedSignature finds the declaration of an imported function or method.
func (r *Resolver) importedSignature(file *source.File, path []string) (ref, bool) {
	decl := r.program.Lookup(file, strings.Join(path, "."), source.Values)
	rest := []string(nil)
	if decl.Node == nil {
		decl, rest = r.program.Lookup(file, path[0], source.Values), path[1:]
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
		if held = r.program.Follow(r.program.Member(r.program.Follow(holder), name)); held.Node == nil {
			held = source.Decl{File: holder.File, Node: classMember(holder.Node, name)}
		}
	}
	return scope{file: held.File}.at(held.Node), syntax.IsFunction(held.Node)
}
