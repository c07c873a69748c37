package outline

import (
	"cmp"
	"go/ast"
	"slices"
	"strconv"
	"strings"
)

func stringOf(e ast.Expr) (text string) {
	if literal, ok := e.(*ast.BasicLit); ok {
		text, _ = strconv.Unquote(literal.Value) // A number is no address.
	}
	return text
}

// selected returns the two sides of a call's selector, if it has one.
func selected(e ast.Expr) (holder ast.Expr, name string, args []ast.Expr) {
	if call, ok := e.(*ast.CallExpr); ok {
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
			return selector.X, selector.Sel.Name, call.Args
		}
	}
	return nil, "", nil
}

// prefixOf returns the path of the group of routes that an expression is.
func (g *golang) prefixOf(group ast.Expr) string {
	if name, ok := group.(*ast.Ident); ok {
		return g.prefixes[name.Name]
	}
	holder, name, args := selected(group)
	if holder == nil {
		return ""
	}
	if (name == "Group" || name == "Route") && len(args) > 0 {
		return g.prefixOf(holder) + stringOf(args[0])
	}
	return g.prefixOf(holder)
}

// readsRoute reads a call that gives a handler its address, or one that groups such calls, and reports whether it is either.
func (g *golang) readsRoute(call *ast.CallExpr) bool {
	holder, name, args := selected(call)
	if g.Tests || len(args) < 2 {
		return false
	}
	method, address := methodOf(name), stringOf(args[0])
	if first, rest, found := strings.Cut(address, " "); found {
		method, address = methodOf(first), strings.TrimSpace(rest)
	}
	literal, _ := args[len(args)-1].(*ast.FuncLit)
	if name == "Route" && literal != nil && len(literal.Type.Params.List) == 1 && len(literal.Type.Params.List[0].Names) == 1 {
		inner := literal.Type.Params.List[0].Names[0].Name
		defer func(outer string) { g.prefixes[inner] = outer }(g.prefixes[inner])
		g.prefixes[inner] = g.prefixOf(call)
		g.visit(call.Fun)
		g.visit(literal)
		return true
	}
	// A router that is mounted takes every address under its own.
	isMounted := strings.HasSuffix(address, "/") && strings.HasPrefix(name, "Handle") && literal == nil
	isRoute := (method != anyMethod || name == "HandleFunc") && !isMounted && slices.ContainsFunc(args[1:], isHandlerLike)
	if address = g.prefixOf(holder) + address; !isRoute || !strings.HasPrefix(address, "/") {
		return false
	}
	g.visit(call.Fun)
	g.declareRoute(method, address, g.span(call), g.span(args[0]), literal != nil, func() { visitAll(g, args[1:]) })
	return true
}

// isHandlerLike tells a router's arguments from those of a client, whose methods have the same names.
func isHandlerLike(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.FuncLit, *ast.SelectorExpr:
		return true
	case *ast.CallExpr:
		return slices.ContainsFunc(e.Args, isHandlerLike)
	}
	return false
}

// noteRequest records a test's call that makes a request, or that serves an application to a client. An address by itself is noted where it is written.
func (g *golang) noteRequest(call *ast.CallExpr) {
	_, name, args := selected(call)
	if !g.Tests || len(args) == 0 {
		return
	}
	if served, isCall := args[0].(*ast.CallExpr); isCall && name == "NewServer" && !strings.HasPrefix(string(g.source(served)), "http.") {
		g.request(anyMethod, "/{}")
	}
	if len(args) > 1 && name == "NewRequest" && isAddress(stringOf(args[1])) {
		g.requested = args[1]
		g.request(methodOf(cmp.Or(stringOf(args[0]), strings.TrimPrefix(string(g.source(args[0])), "http.Method"))), stringOf(args[1]))
	}
}
