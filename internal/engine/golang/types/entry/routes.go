// Package entry finds a file's entry points by their syntax and types: which handlers answer
// which requests, what they read of those, and what the project's queries scan their rows into.
package entry

import (
	"cmp"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/golang/adapters/routers"
	"assay/internal/engine/golang/types/load"
)

// Library is a router's adapter, with the import path under which the project has it.
type Library struct {
	*adapter.Router
	Import string
}

// Route is a request that a handler answers.
type Route struct {
	Library
	// Method is empty if the handler takes any. Address has {name} for each part that varies, and is empty if no registration is in sight.
	Method, Address string
	// Function is the handler, or returns it. If Literal is the handler, Function registers that.
	Function *types.Func
	Literal  *ast.FuncLit
}

// Symbol names a handler that has no name of its own.
func (r *Route) Symbol() string { return strings.TrimSpace(r.Method + " " + r.Address) }

func libraryOf(pkg *types.Package) (Library, bool) {
	if pkg == nil {
		return Library{}, false
	}
	router := routers.At(pkg.Path())
	return Library{router, pkg.Path()}, router != nil
}

func named(t types.Type) (*types.TypeName, bool) {
	if t == nil {
		return nil, false
	}
	n, ok := load.Deref(t).(*types.Named)
	if !ok {
		return nil, false
	}
	return n.Obj(), n.Obj().Pkg() != nil
}

func is(t types.Type, importPath, name string) bool {
	object, ok := named(t)
	return ok && object.Pkg().Path() == importPath && object.Name() == name
}

// HandlerOf returns the library whose handlers are of a type, which is a function or an http.Handler.
func HandlerOf(t types.Type) (Library, bool) {
	if t == nil {
		return Library{}, false
	}
	signature, isFunction := t.Underlying().(*types.Signature)
	switch {
	case is(t, "net/http", "Handler"):
		object, _ := named(t)
		return libraryOf(object.Pkg())
	case !isFunction || signature.Params().Len() == 0:
		return Library{}, false
	}
	first, _ := named(signature.Params().At(0).Type())
	if first == nil {
		return Library{}, false
	}
	library, isKnown := libraryOf(first.Pkg())
	if signature.Params().Len() == 2 {
		isStandard := first.Name() == "ResponseWriter" && is(signature.Params().At(1).Type(), "net/http", "Request")
		return library, isKnown && isStandard && signature.Results().Len() == 0
	}
	return library, isKnown && signature.Params().Len() == 1 && first.Name() == library.Context
}

// RouterOf returns the library on whose values of a type routes are registered, and the template that gets one from a router.
func RouterOf(t types.Type) (Library, string) {
	object, ok := named(t)
	if !ok {
		return Library{}, ""
	}
	if library, isKnown := libraryOf(object.Pkg()); isKnown {
		return library, library.Routers[object.Name()]
	}
	return Library{}, ""
}

// IsFactory reports whether a function returns a handler, and wraps none.
func IsFactory(function *types.Func) bool {
	signature := function.Signature()
	if signature.Results().Len() != 1 {
		return false
	}
	for param := range signature.Params().Variables() {
		if _, wraps := HandlerOf(param.Type()); wraps {
			return false
		}
	}
	_, ok := HandlerOf(signature.Results().At(0).Type())
	return ok
}

// Routes returns those that a package registers and answers itself, in source order.
func Routes(pkg *load.Package) (routes []*Route) {
	pkg.Functions(func(f *load.File, decl *ast.FuncDecl, function *types.Func) {
		if f.IsHelper {
			return
		}
		ast.PreorderStack(decl.Body, nil, func(n ast.Node, stack []ast.Node) bool {
			if call, ok := n.(*ast.CallExpr); ok {
				if route := registered(pkg, decl, call, stack); route != nil {
					route.Function = cmp.Or(route.Function, function)
					routes = append(routes, route)
				}
			}
			return true
		})
	})
	return routes
}

var methods = []string{"GET", "POST", "PUT", "PATCH", "DELETE"}

// registered returns the route that a call registers, or nil.
func registered(pkg *load.Package, decl *ast.FuncDecl, call *ast.CallExpr, stack []ast.Node) *Route {
	callee := pkg.Callee(call.Fun)
	if callee == nil {
		return nil
	}
	library, isKnown := libraryOf(callee.Pkg())
	route := &Route{Library: library, Method: strings.ToUpper(callee.Name())}
	if !slices.Contains(methods, route.Method) {
		isKnown = isKnown && slices.Contains([]string{"Handle", "HandleFunc", "Method", "MethodFunc", "Add", "Any"}, callee.Name())
		route.Method = ""
	}
	if !isKnown {
		return nil
	}
	path, hasPath := "", false
	for _, arg := range call.Args {
		switch text := pkg.Text(arg); {
		case slices.Contains(methods, text):
			route.Method = text
		case pkg.Info.Types[arg].Value != nil:
			path, hasPath = text, true
		default:
			route.takeHandler(pkg, arg)
		}
	}
	if method, rest, found := strings.Cut(path, " "); found {
		route.Method, path = method, strings.TrimSpace(rest)
	}
	if !hasPath || route.Function == nil && route.Literal == nil {
		return nil
	}
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		path = prefixOf(pkg, decl, selector.X, stack) + path
	}
	route.Address = addressOf(path)
	return route
}

// takeHandler notes the handler that an argument is, or that its wrappers lead to.
func (r *Route) takeHandler(pkg *load.Package, arg ast.Expr) {
	ast.Inspect(arg, func(n ast.Node) bool {
		e, _ := n.(ast.Expr)
		if literal, ok := e.(*ast.FuncLit); ok {
			if _, isHandler := HandlerOf(pkg.Info.TypeOf(literal)); isHandler {
				r.Function, r.Literal = nil, literal
			}
			return false
		}
		function := pkg.Callee(e)
		if function == nil || function.Pkg() != pkg.Types {
			return true
		}
		if _, isHandler := HandlerOf(function.Type()); isHandler || IsFactory(function) {
			r.Function, r.Literal = function, nil
		}
		return false
	})
}

// prefixOf returns the path of the group of routes that an expression names.
func prefixOf(pkg *load.Package, decl *ast.FuncDecl, group ast.Expr, stack []ast.Node) (prefix string) {
	of := func(e ast.Node, stack []ast.Node) string {
		call, _ := e.(*ast.CallExpr)
		if call == nil {
			return ""
		}
		selector, _ := call.Fun.(*ast.SelectorExpr)
		if selector == nil || !slices.Contains([]string{"Group", "Route", "With", "Use"}, selector.Sel.Name) {
			return ""
		}
		return prefixOf(pkg, decl, selector.X, stack) + strings.TrimSuffix(pkg.FirstText(call), "/")
	}
	object := pkg.Object(group)
	if object == nil {
		return of(group, stack)
	}
	for i, outer := range stack {
		// It may be the parameter of a function that fills in a group.
		if literal, ok := outer.(*ast.FuncLit); ok && i > 0 && literal.Type.Pos() <= object.Pos() && object.Pos() < literal.Type.End() {
			return of(stack[i-1], stack[:i-1])
		}
	}
	for n := range ast.Preorder(decl.Body) {
		if assign, ok := n.(*ast.AssignStmt); ok && assign.Lhs[0].Pos() == object.Pos() {
			prefix = of(assign.Rhs[0], stack)
		}
	}
	return prefix
}

var wildcard = regexp.MustCompile(`\{(\w+)(?::[^/]*|\.\.\.)?\}|[:*](\w+)`)

// addressOf spells a pattern of any library as a plan.Door does.
func addressOf(pattern string) string {
	pattern = strings.TrimSuffix(strings.TrimSuffix(pattern, "{$}"), "*")
	// What stands before the first slash is a host.
	_, path, _ := strings.Cut(pattern, "/")
	return "/" + wildcard.ReplaceAllString(path, "{$1$2}")
}

// Wildcards returns the names of the parts of an address that vary.
func Wildcards(address string) (names []string) {
	for _, found := range wildcard.FindAllStringSubmatch(address, -1) {
		names = append(names, found[1])
	}
	return names
}
