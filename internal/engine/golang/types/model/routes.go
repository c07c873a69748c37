package model

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/entry"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/reach"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// findRoutes gives each handler of the file its doors, and makes a target of each that has no name.
func (m *Model) findRoutes() {
	source, routes := entry.NewSource(m.Program), entry.Routes(m.Program.Main)
	var targets []*plan.Target
	for _, target := range m.Targets {
		function := m.Functions[target]
		own := slices.DeleteFunc(slices.Clone(routes), func(r *entry.Route) bool { return r.Function != function })
		if len(own) == 0 {
			own = m.unregistered(function, source)
		}
		if len(own) == 0 || own[0].Literal == nil {
			targets = append(targets, target)
		}
		for _, route := range own {
			holder := target
			if route.Literal != nil {
				holder = &plan.Target{Symbol: route.Symbol(), Scope: -1}
				targets, m.Functions[holder], m.Literals[holder] = append(targets, holder), function, route.Literal
			}
			m.addDoor(holder, route, source.Reads(route))
		}
	}
	for _, route := range routes {
		if route.Literal != nil && m.Program.Fset.File(route.Literal.Pos()).Name() == m.Program.File.Path && !slices.ContainsFunc(m.Targets, func(t *plan.Target) bool { return m.Functions[t] == route.Function }) {
			target := &plan.Target{Symbol: route.Symbol(), Scope: -1, Callable: unusable(route.Function), Skip: unserved(route)}
			targets, m.Functions[target], m.Literals[target] = append(targets, target), route.Function, route.Literal
		}
	}
	m.Targets = targets
}

func unserved(route *entry.Route) string {
	return fmt.Sprintf("it is registered inside %s, which gives a test no router to send a request to; "+
		"register it in a function that takes the router or returns it", load.Symbol(route.Function))
}

// unregistered returns the route of a handler that another package registers. Many a function of net/http's
// shape only writes a part of a response, so one of those must show that it reads a request or a database.
func (m *Model) unregistered(function *types.Func, source *entry.Source) []*entry.Route {
	library, isHandler := entry.HandlerOf(function.Type())
	if entry.IsFactory(function) {
		library, isHandler = entry.HandlerOf(function.Signature().Results().At(0).Type())
	}
	route := &entry.Route{Library: library, Function: function}
	if !isHandler || m.registersRoutes(function) {
		return nil
	}
	reads := source.Reads(route)
	if library.Context == "" && reads.Library.Router == nil && len(reads.Parts[plan.InPath]) == 0 && !m.queries(function) || m.callsNext(function) {
		return nil
	}
	route.Library = cmp.Or(reads.Library, library)
	return []*entry.Route{route}
}

func (m *Model) registersRoutes(function *types.Func) bool {
	return m.callsAny(function, func(callee *types.Func) bool {
		receiver := callee.Signature().Recv()
		if receiver == nil {
			return false
		}
		_, way := entry.RouterOf(receiver.Type())
		return way != ""
	})
}

// callsNext reports whether a handler is middleware.
func (m *Model) callsNext(function *types.Func) bool {
	return m.callsAny(function, func(callee *types.Func) bool {
		return load.Symbol(callee) == "Context.Next" || callee.Name() == "ServeHTTP"
	})
}

func (m *Model) callsAny(function *types.Func, match func(*types.Func) bool) bool {
	for n := range ast.Preorder(m.facts.bodies[function].Body) {
		if call, ok := n.(*ast.CallExpr); ok && m.Program.Main.Callee(call.Fun) != nil && match(m.Program.Main.Callee(call.Fun)) {
			return true
		}
	}
	return false
}

// addDoor lets plans request a route. The first of a target's doors takes the place of its plain call.
func (m *Model) addDoor(target *plan.Target, found *entry.Route, reads *entry.Reads) {
	route := &Route{Route: *found, Headers: slices.Concat([]string{"Content-Type", "Content-Disposition"}, reads.Headers), model: m}
	route.Method = cmp.Or(route.Method, likelyMethod(found.Function.Name(), reads))
	route.Address = addressWith(route.Address, reads)
	if slices.ContainsFunc(target.Doors, func(other *plan.Callable) bool { return other.Door.Method == route.Method }) {
		return
	}
	call := &Call{function: found.Function, Route: route}
	c := &plan.Callable{
		ID: route.Method + " " + route.Address + " " + load.Symbol(found.Function), Name: found.Function.Name(), Form: plan.Function, Detail: call,
		Door: &plan.Door{Kind: plan.Route, Method: route.Method, Address: route.Address, IsLoose: true},
	}
	if target.Skip = m.setUpHandler(c, route); target.Skip != "" {
		target.Callable = unusable(found.Function)
		return
	}
	for _, part := range route.parts(reads) {
		c.Params, call.Params = append(c.Params, part), append(call.Params, nil)
	}
	for _, value := range reads.Supplied {
		m.supply(c, route, value)
	}
	m.openDoor(target, c)
}

func (m *Model) openDoor(target *plan.Target, c *plan.Callable) {
	if target.Doors == nil && target.Callable != nil {
		m.refused[target.Callable.ID] = "it is an entry point"
	}
	m.Callables[c.ID], target.Doors = c, append(target.Doors, c)
	target.Callable, target.Private = target.Doors[0], false
	near := reach.Reached([]*reach.Node{m.graph.Node(CallOf(c).function)}, isCall)
	for _, node := range near[:min(len(near), limits.GuidingFunctions)] {
		m.guiding[node] = true
	}
}

func isCall(link reach.Link) bool { return link.Runs && link.From == nil }

// Guides reports whether a function of another package is near enough to a handler that its decisions should guide the search.
func (m *Model) Guides(function *types.Func) bool { return m.guiding[m.graph.Node(function)] }

// setUpHandler gives a door the receiver and the arguments of the function that its handler comes from, or says why it cannot.
func (m *Model) setUpHandler(c *plan.Callable, route *Route) (skip string) {
	function, call := route.Function, CallOf(c)
	call.Template = code.Name(function)
	if owner := load.Receiver(function); owner != nil {
		c.Form, c.Receiver = plan.Method, m.describe(owner)
		call.Template, call.Params = code.Raw("$0."+function.Name()), []types.Type{types.NewPointer(owner)}
		if !m.buildable(c.Receiver) {
			return fmt.Sprintf("there is no way to make a %s; add a constructor whose parameters are data or interfaces", owner.Obj().Name())
		}
	}
	if _, isHandler := entry.HandlerOf(function.Type()); isHandler && route.Literal == nil {
		return ""
	}
	var args []string
	taken := map[string]bool{}
	for v := range function.Signature().Params().Variables() {
		if _, way := entry.RouterOf(v.Type()); way != "" {
			args, route.TakesRouter = append(args, strings.ReplaceAll(way, "$0", RouterMark)), true
			continue
		}
		param := plan.Param{Name: paramName(v, taken), Type: m.input(v.Type(), false)}
		if function.Signature().Variadic() && v == function.Signature().Params().At(function.Signature().Params().Len()-1) {
			continue
		}
		if param.Type == nil || !m.Spellable(v.Type()) {
			return fmt.Sprintf("there is no way to make the %s for the parameter %s of %s", m.Plain(code.Type(v.Type())), param.Name, function.Name())
		}
		if plan.IsPart(param.Name) {
			param.Name += "Arg"
		}
		args = append(args, fmt.Sprint("$", len(call.Params)))
		c.Params, call.Params = append(c.Params, param), append(call.Params, v.Type())
	}
	call.Template = code.Cat(call.Template, "(", strings.Join(args, ", "), ")")
	if results := function.Signature().Results(); route.Literal != nil && !route.TakesRouter && (results.Len() != 1 || !IsHandler(results.At(0).Type()) && !serves(results.At(0).Type())) {
		return unserved(&route.Route)
	}
	return ""
}

func serves(t types.Type) bool {
	method, _, _ := types.LookupFieldOrMethod(t, false, nil, "ServeHTTP")
	return method != nil
}

func likelyMethod(name string, reads *entry.Reads) string {
	words := inputs.Words(name)
	has := func(among ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(among, word) })
	}
	switch {
	case has("delete", "remove"):
		return "DELETE"
	case has("update", "put"):
		return "PUT"
	case has("create", "post") || reads.Body != nil || len(reads.Parts[plan.InForm]) > 0:
		return "POST"
	}
	return "GET"
}

// addressWith returns an address that has each part which a handler reads, as one of a group's prefix may be out of sight.
func addressWith(address string, reads *entry.Reads) string {
	for _, field := range slices.Backward(reads.Parts[plan.InPath]) {
		if !slices.Contains(entry.Wildcards(address), field.Name) && address == "" {
			address = "/{" + field.Name + "}"
		} else if !slices.Contains(entry.Wildcards(address), field.Name) && strings.HasPrefix(address, "/{") {
			address = "/{" + field.Name + "}" + address
		}
	}
	return cmp.Or(address, "/")
}

// parts returns the parameters for the parts of a request that a handler reads.
func (r *Route) parts(reads *entry.Reads) (params []plan.Param) {
	add := func(name string, t *plan.Type) {
		if t != nil && (t.Kind != plan.Record || len(t.Fields) > 0) {
			params, r.Parts = append(params, plan.Param{Name: name, Type: t}), append(r.Parts, name)
		}
	}
	record := func(lists ...[]plan.Param) *plan.Type {
		return &plan.Type{Kind: plan.Record, Fields: slices.Concat(lists...)}
	}
	path := record()
	for _, name := range entry.Wildcards(r.Address) {
		field := plan.Param{Name: name, Type: &plan.Type{Kind: plan.String}}
		if at := slices.IndexFunc(reads.Parts[plan.InPath], func(read plan.Param) bool { return read.Name == name }); at >= 0 {
			field.Type = reads.Parts[plan.InPath][at].Type
		}
		path.Fields = append(path.Fields, field)
	}
	add(plan.InPath, path)
	if r.Method == "GET" || reads.Body != nil {
		add(plan.InQuery, record(reads.Parts[plan.InQuery], reads.Parts[adapter.InForm]))
	} else {
		add(plan.InQuery, record(reads.Parts[plan.InQuery]))
		add(plan.InForm, record(reads.Parts[plan.InForm], reads.Parts[adapter.InForm]))
	}
	add(plan.InHeaders, record(reads.Parts[plan.InHeaders]))
	if r.Method != "GET" {
		add(plan.InJSON, reads.Body)
	}
	return params
}

// supply gives a door a parameter for a value that middleware would leave, if a test has a way to leave it too.
func (m *Model) supply(c *plan.Callable, route *Route, value entry.Supplied) {
	t, key := m.seenFromMain(value.Type), code.Raw(fmt.Sprintf("%q", value.Text))
	if t == nil || m.input(t, false) == nil || value.ByRouter && route.Literal != nil && !route.TakesRouter {
		return
	}
	if value.Key != nil && m.Visible(value.Key) {
		key = code.Name(value.Key)
		if _, isType := value.Key.(*types.TypeName); isType {
			key = code.Cat(key, "{}")
		}
	}
	supplier := Supplier{ByRouter: value.ByRouter, Key: key}
	if isHidden := value.Key != nil && !m.Visible(value.Key); isHidden && !value.ByRouter {
		if supplier.Setter = m.setterOf(value.Key, t); supplier.Setter == nil {
			return
		}
	}
	name := keySuffix.ReplaceAllString(value.Name(), "")
	if !token.IsIdentifier(name) {
		name = NameFor(t)
	}
	name = suite.Numbered(suite.Lower(name), "", func(name string) bool {
		return plan.IsPart(name) || slices.ContainsFunc(c.Params, func(param plan.Param) bool { return param.Name == name })
	})
	c.Params, CallOf(c).Params = append(c.Params, plan.Param{Name: name, Type: m.input(t, false), Optional: true}), append(CallOf(c).Params, t)
	c.Door.Ambient, route.Suppliers = append(c.Door.Ambient, name), append(route.Suppliers, supplier)
}

var keySuffix = regexp.MustCompile(`(?i)^(ctx|context)?key|(ctx|context)?key$`)

// seenFromMain returns a type of any package's source as the package under test knows it, or nil.
func (m *Model) seenFromMain(t types.Type) types.Type {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		if elem := m.seenFromMain(t.Elem()); elem != nil {
			return types.NewPointer(elem)
		}
		return nil
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg != nil && pkg != m.own() {
			if imported := m.Program.Import(pkg.Path()); imported != nil && imported.Scope().Lookup(t.Obj().Name()) != nil {
				return imported.Scope().Lookup(t.Obj().Name()).Type()
			}
			return nil
		}
	}
	return t
}

// setterOf returns the function with which a key's package lets others put a value under it, or nil.
func (m *Model) setterOf(key types.Object, t types.Type) *types.Func {
	imported := m.Program.Import(key.Pkg().Path())
	if imported == nil {
		return nil
	}
	for _, function := range load.Only[*types.Func](declared(imported)) {
		list, node := typesOf(function.Signature().Params(), function.Signature().Results()), m.graph.Node(function)
		fits := len(list) == 3 && types.Identical(list[0], list[2]) && types.Identical(list[1], t) && (isRequest(list[0]) || Is(list[0], "context.Context"))
		if fits && m.Visible(function) && slices.ContainsFunc(node.Links, func(link reach.Link) bool { return link.To == m.graph.Node(key) }) {
			return function
		}
	}
	return nil
}
