package doors

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/adapters/libraries"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Router describes a library on whose objects routes are registered by calls such as get("/path", handler).
type Router struct {
	Package string
	Reading Reading
	// Serve returns the expression for an application that has an app's, a router's or a plugin's routes. It is given the one for that.
	// made is how that was made, as in "express.Router()", or "" for a function that is handed the router.
	Serve func(r *Route, holder, made string) string
	// Mount returns that for one which has only a handler, given the expression for that and the route's own pattern.
	Mount func(r *Route, handler, pattern string) string
}

// Route is one that is being made a door.
type Route struct {
	*Site
	Request
	*catalog.Entry
	// Given are the parameters that only set the application up.
	Given []plan.Param
}

// NewRoute begins one for a pattern in which a colon stands before each part that varies.
func (s *Site) NewRoute(method, pattern string) *Route {
	address := "/" + strings.Trim(wildcard.ReplaceAllString(pattern, "{$1}"), "/")
	script := &catalog.Script{Method: strings.ToUpper(method), Address: address}
	return &Route{Site: s, Request: Request{}, Entry: &catalog.Entry{Kind: plan.Route, Uses: map[string]catalog.Binding{}, Script: script}}
}

var wildcard = regexp.MustCompile(`:(\w+)(?:\([^/]*\)|\{[^/]*\})?\??`)

// Use returns what stands for a binding in the route's templates.
func (r *Route) Use(b catalog.Binding) string {
	name := strings.Join(append([]string{b.Local}, b.Path...), "_")
	r.Uses[name] = b
	return "#(" + name + ")"
}

// UseNodeClient has tests send the request to a Node server, or to its handler.
func (r *Route) UseNodeClient(pkg string) {
	if r.Script.Client = catalog.Listening; r.Project.HasPackage(pkg) {
		r.Script.Client, r.Uses["client"] = catalog.Chained, Module(pkg, "request")
	}
}

// Supplies returns the members of an object that has what middleware would leave, or "".
func (r *Route) Supplies() string {
	var members []string
	for _, value := range r.Request[Supplied] {
		members = append(members, value.Name+": $"+value.Name)
	}
	return strings.Join(members, ", ")
}

// Open makes it a door of a target.
func (r *Route) Open(t *Target) {
	script := r.Script
	c := &plan.Callable{
		ID: script.Method + " " + script.Address + " " + t.Symbol, Name: t.Symbol, Form: plan.Function, Params: r.Given, Detail: catalog.Call{Entry: r.Entry},
		Door: &plan.Door{Kind: plan.Route, Method: script.Method, Address: script.Address, IsLoose: true, HasObjectIDs: r.hasObjectIDs()},
	}
	var path []plan.Param
	for _, found := range regexp.MustCompile(`\{(\w+)\}`).FindAllStringSubmatch(script.Address, -1) {
		field := plan.Param{Name: found[1], Type: &plan.Type{Kind: plan.String}}
		if at := slices.IndexFunc(r.Request[plan.InPath], func(read plan.Param) bool { return read.Name == field.Name }); at >= 0 {
			field.Type = r.Request[plan.InPath][at].Type
		}
		path = append(path, field)
	}
	r.Request[plan.InPath] = path
	for _, part := range []string{plan.InPath, plan.InQuery, plan.InHeaders, plan.InJSON} {
		if fields := r.Request[part]; len(fields) > 0 && (part != plan.InJSON || script.Method != "GET") {
			c.Params = append(c.Params, plan.Param{Name: part, Type: &plan.Type{Kind: plan.Record, Fields: fields}})
		}
	}
	for _, value := range r.Request[Supplied] {
		if strings.Contains(script.App, "$"+value.Name) {
			c.Params, c.Door.Ambient = append(c.Params, value), append(c.Door.Ambient, value.Name)
		}
	}
	if !slices.ContainsFunc(t.Doors, func(other *plan.Callable) bool { return other.Door.Method == script.Method }) {
		r.Site.Open(t, c)
	}
}

// registration is a call that gives a handler its route.
type registration struct {
	source.Decl
	method, pattern string
	// holder is the app or the router, and others are the middleware and the options.
	holder  *syntax.Node
	others  []*syntax.Node
	handler source.Decl
}

var httpMethods = strings.Fields("get post put patch delete")

func (s *Site) registrations(file *source.File) (found []registration) {
	for n := range file.Root.All() {
		receiver, method, arguments := source.MethodCall(n)
		if !slices.Contains(httpMethods, method) || len(arguments) == 0 {
			continue
		}
		r := registration{Decl: source.Decl{File: file, Node: n}, method: method, holder: receiver}
		if arguments[0].Is("string") {
			r.pattern, arguments = source.Key(arguments[0]), arguments[1:]
		}
		for r.holder.Is("call_expression") && r.holder.Field("function").Is("member_expression") {
			inner, name, given := source.MethodCall(r.holder)
			if name == "route" && r.pattern == "" && len(given) == 1 {
				r.pattern = source.Key(given[0])
			} else if name != "use" && !slices.Contains(httpMethods, name) {
				break
			}
			r.holder = inner
		}
		if len(arguments) > 0 && strings.HasPrefix(r.pattern, "/") {
			r.others, r.handler = arguments[:len(arguments)-1], s.handlerOf(source.Decl{File: file, Node: arguments[len(arguments)-1]})
		}
		if r.handler.Node != nil {
			found = append(found, r)
		}
	}
	slices.SortStableFunc(found, func(a, b registration) int { return a.Node.End - b.Node.End })
	return found
}

// handlerOf returns the function that an expression is, names or wraps.
func (s *Site) handlerOf(d source.Decl) source.Decl {
	d = s.Program.Follow(d)
	if arguments := d.Node.Field("arguments").Parts(); d.Node.Is("call_expression") && len(arguments) == 1 {
		d = s.Program.Follow(source.Decl{File: d.File, Node: arguments[0]})
	}
	if !syntax.IsFunction(d.Node) {
		return source.Decl{}
	}
	return d
}

// Find is that of the library's Adapter.
func (router Router) Find(s *Site, targets []Target) []Target {
	if !s.Project.HasPackage(router.Package) {
		return targets
	}
	if router.isUsedBy(s.File) {
		for _, r := range s.registrations(s.File) {
			if r.handler.File == s.File {
				targets = router.inOwnFile(s, r, targets)
			}
		}
	}
	for _, file := range router.importers(s) {
		for _, r := range s.registrations(file) {
			if at := s.targetOf(r.handler, targets); r.handler.File == s.File && at >= 0 {
				router.mounted(s, r, &targets[at], s.basePath(file))
			}
		}
	}
	slices.SortStableFunc(targets, func(a, b Target) int { return a.Position - b.Position })
	return targets
}

// isUsedBy reports whether a file's routes are the library's: it imports that, or names its router for it.
func (router Router) isUsedBy(file *source.File) bool {
	return Imports(file, router.Package) || strings.Contains(file.Text, router.Package+".get(") || strings.Contains(file.Text, router.Package+".post(")
}

// importers returns the other files that may register the file's handlers.
func (router Router) importers(s *Site) (files []*source.File) {
	names := s.File.ExportedNames()
	for _, candidate := range s.Types.Relatives.Files() {
		isLikely := strings.Contains(candidate.Text, router.Package) && slices.ContainsFunc(httpMethods, func(method string) bool { return strings.Contains(candidate.Text, "."+method+"(") })
		mentions := false
		for name := range names {
			mentions = mentions || isLikely && strings.Contains(candidate.Text, name)
		}
		if !mentions || candidate.Path == s.File.Path || s.Types.Relatives.IsHelper(candidate) || len(files) >= limits.RelativeFiles {
			continue
		}
		if file, err := s.Program.Load(candidate.Path); err == nil && router.isUsedBy(file) {
			files = append(files, file)
		}
	}
	return files
}

// basePath guesses where a file's router is mounted. It only makes a test's addresses read well.
func (s *Site) basePath(file *source.File) string {
	name, _, _ := strings.Cut(file.Path[strings.LastIndexByte(file.Path, '/')+1:], ".")
	if name = strings.TrimRight(routeSuffix.ReplaceAllString(name, ""), "-_"); slices.Contains([]string{"", "index", "app", "server", "main"}, name) {
		return ""
	}
	mount := regexp.MustCompile(`['"](/` + regexp.QuoteMeta(name) + `e?s)['"]`)
	for _, other := range s.Types.Relatives.Files() {
		if found := mount.FindStringSubmatch(other.Text); found != nil {
			return found[1]
		}
	}
	return "/" + name
}

var routeSuffix = regexp.MustCompile(`(?i)(routes?|router)$`)

// targetOf returns the index of the target that is a handler or wraps it, or -1.
func (s *Site) targetOf(handler source.Decl, targets []Target) int {
	return slices.IndexFunc(targets, func(t Target) bool {
		b := catalog.CallOf(t.Callable).Binding
		if t.Doors != nil || t.Callable.Form != plan.Function || len(b.Path) > 0 {
			return t.Body.Node == handler.Node && t.Callable.Form == plan.Function && t.Doors == nil
		}
		return s.handlerOf(s.Program.Export(s.File, b.Export, source.Values)).Node == handler.Node
	})
}

func (router Router) read(s *Site, r registration, pattern string) *Route {
	route := s.NewRoute(r.method, pattern)
	for _, other := range r.others {
		s.ReadSchema(source.Decl{File: r.File, Node: other}, "", route.Request)
	}
	s.ReadRequest(r.handler, router.Reading, route.Request)
	for _, found := range router.Reading.Sets.FindAllStringSubmatch(r.handler.Node.Text(), -1) {
		route.Script.Headers = append(route.Script.Headers, strings.ToLower(found[1]))
	}
	return route
}

// mounted gives a handler that another file registers a router of the test's own.
func (router Router) mounted(s *Site, r registration, t *Target, base string) {
	pattern := r.pattern
	if !strings.HasPrefix(pattern, base) {
		pattern = strings.TrimSuffix(base+pattern, "/")
	}
	route := router.read(s, r, pattern)
	route.Script.App = router.Mount(route, route.Use(catalog.CallOf(t.Callable).Binding), cmp.Or(pattern, "/"))
	t.Body, t.IsBorrowed = r.handler, false
	route.Open(t)
}

// inOwnFile makes a door of a route that the file both registers and answers.
func (router Router) inOwnFile(s *Site, r registration, targets []Target) []Target {
	route, owner := router.read(s, r, r.pattern), source.Enclosing(r.Node, syntax.IsFunction)
	t := Target{Symbol: route.Script.Method + " " + r.pattern, Body: r.handler, Position: r.handler.Node.Start}
	made := s.Program.Follow(source.Decl{File: s.File, Node: r.holder}).Node.Text()
	if binder := source.Binder(r.holder, r.holder.Text()); binder != nil {
		made = source.Held(binder).Text()
	}
	at := slices.IndexFunc(targets, func(other Target) bool { return owner != nil && other.Body.Node == owner })
	export := catalog.Exported(s.File, r.holder.Text())
	if declarator := source.Enclosing(r.Node, func(n *syntax.Node) bool { return n.Is("variable_declarator") }); !r.holder.Is("identifier") && declarator != nil {
		export = catalog.Exported(s.File, declarator.Field("name").Text())
	}
	switch parameters := source.Parameters(owner); {
	case at >= 0 && len(parameters) > 0 && parameters[0].Pattern.Text() == r.holder.Text():
		route.Script.App = router.Serve(route, route.Use(catalog.CallOf(targets[at].Callable).Binding), "")
	case at >= 0:
		factory := targets[at].Callable
		var arguments []string
		for _, param := range factory.Params {
			route.Given, arguments = append(route.Given, param), append(arguments, "$"+param.Name)
		}
		call := route.Use(catalog.CallOf(factory).Binding) + "(" + strings.Join(arguments, ", ") + ")"
		if factory.Async {
			call = "(await " + call + ")"
		}
		route.Script.App = router.Serve(route, call, made)
	case owner == nil && export != nil:
		route.Script.App = router.Serve(route, route.Use(*export), made)
	default:
		t.Callable = &plan.Callable{ID: t.Symbol, Name: t.Symbol, Form: plan.Function}
		t.Skip = fmt.Sprintf("the file does not export %s, nor a function that makes it, so no test can send it a request", r.holder.Text())
		return append(targets, t)
	}
	if at >= 0 {
		// Its routes' tests are its own.
		targets[at].IsReplaced = true
	}
	if named := slices.IndexFunc(targets, func(other Target) bool { return other.Body.Node == r.handler.Node }); named >= 0 {
		route.Open(&targets[named])
		return targets
	}
	route.Open(&t)
	return append(targets, t)
}

// hasObjectIDs reports whether a store of documents is the only database that a file can reach.
func (s *Site) hasObjectIDs() bool {
	reaches := slices.ContainsFunc(s.Foreign, func(file *source.File) bool {
		return slices.ContainsFunc(libraries.DocumentStores, func(pkg string) bool { return Imports(file, pkg) })
	})
	return reaches && !slices.ContainsFunc(libraries.RelationalStores, s.Project.HasPackage)
}
