package outline

import (
	"go/ast"
	"go/token"
	"go/types"
)

// predeclared holds int, len, nil and the like. A package may declare its own
// min or max, so those are looked up like any other name.
var predeclared = func() map[string]bool {
	names := map[string]bool{"_": true}
	for _, name := range types.Universe.Names() {
		names[name] = name != "min" && name != "max" && name != "clear"
	}
	return names
}()

// visit records everything that n uses.
func (g *golang) visit(n ast.Node) {
	if n != nil {
		ast.Walk(g, n)
	}
}

func visitAll[T ast.Node](g *golang, nodes []T) {
	for _, n := range nodes {
		g.visit(n)
	}
}

// Visit implements ast.Visitor.
func (g *golang) Visit(n ast.Node) ast.Visitor {
	switch n := n.(type) {
	case *ast.Ident, *ast.SelectorExpr, *ast.CallExpr, *ast.CompositeLit, *ast.FuncLit:
		expression, _ := n.(ast.Expr)
		g.use(g.expression(expression))
	case *ast.Field:
		g.visit(n.Type)
	case *ast.AssignStmt:
		g.assignment(n)
	case *ast.ValueSpec:
		for i, name := range n.Names {
			g.bind(name.Name, g.valueOf(n, i))
		}
	case *ast.RangeStmt:
		g.visit(n.X)
		scope := len(g.locals)
		for _, variable := range []ast.Expr{n.Key, n.Value} {
			if name, ok := variable.(*ast.Ident); ok {
				g.bind(name.Name, Unknown)
			}
		}
		g.visit(n.Body)
		g.locals = g.locals[:scope]
	case *ast.BlockStmt:
		g.scoped(n.List...)
	case *ast.IfStmt:
		g.scoped(n.Init, &ast.ExprStmt{X: n.Cond}, n.Body, n.Else)
	case *ast.CaseClause:
		visitAll(g, n.List)
		g.scoped(n.Body...)
	case *ast.BasicLit:
		if g.Tests && n != g.requested && isAddress(stringOf(n)) {
			g.request(anyMethod, stringOf(n))
		}
	case *ast.BranchStmt:
	default:
		return g
	}
	return nil
}

func (g *golang) scoped(statements ...ast.Stmt) {
	scope := len(g.locals)
	visitAll(g, statements)
	g.locals = g.locals[:scope]
}

// expression returns the Path of n's value, which the caller must use, and
// records whatever else n uses.
func (g *golang) expression(n ast.Expr) Path {
	switch n := n.(type) {
	case *ast.Ident:
		if p := g.lookup(n.Name); string(p) != n.Name || !predeclared[n.Name] {
			return p
		}
	case *ast.SelectorExpr:
		return g.member(g.expression(n.X), n.Sel.Name)
	case *ast.CallExpr:
		if name, ok := n.Fun.(*ast.Ident); ok && name.Name == "new" && len(n.Args) == 1 {
			return instance(g.expression(n.Args[0]))
		}
		if g.specCall(n) || g.readsRoute(n) {
			return Unknown
		}
		g.noteRequest(n)
		callee := g.expression(n.Fun)
		visitAll(g, n.Args)
		return g.call(callee)
	case *ast.CompositeLit:
		for _, element := range n.Elts {
			// A key that is a bare name is nearly always a field's.
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				if _, bare := pair.Key.(*ast.Ident); bare {
					element = pair.Value
				}
			}
			g.visit(element)
		}
		g.visit(n.Type)
		return instance(g.typeName(n.Type))
	case *ast.FuncLit:
		g.funcValue(nil, n.Type, n.Body)
	case *ast.ParenExpr:
		return g.expression(n.X)
	case *ast.StarExpr:
		return g.expression(n.X)
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return g.expression(n.X)
		}
		g.visit(n.X)
	case *ast.TypeAssertExpr:
		g.visit(n.X)
		return instance(g.typeName(n.Type))
	default:
		g.visit(n)
	}
	return Unknown
}

// typeName returns the Path of the named type whose methods n has.
func (g *golang) typeName(n ast.Expr) Path {
	switch n := n.(type) {
	case *ast.Ident:
		if !predeclared[n.Name] {
			return Path(n.Name)
		}
	case *ast.SelectorExpr:
		if pkg, ok := n.X.(*ast.Ident); ok {
			return Path(pkg.Name).then(n.Sel.Name)
		}
	case *ast.StarExpr:
		return g.typeName(n.X)
	case *ast.IndexExpr:
		return g.typeName(n.X)
	case *ast.IndexListExpr:
		return g.typeName(n.X)
	}
	return Unknown
}

// valueOf reads the i-th variable of a declaration and returns its Path.
func (g *golang) valueOf(s *ast.ValueSpec, i int) Path {
	value := Unknown
	if len(s.Values) > 0 {
		value = g.use(g.expression(s.Values[min(i, len(s.Values)-1)]))
	}
	if s.Type != nil {
		g.visit(s.Type)
		return instance(g.typeName(s.Type))
	}
	if i >= len(s.Values) {
		return Unknown
	}
	return value
}

func (g *golang) assignment(n *ast.AssignStmt) {
	var buffer [4]Path
	values := buffer[:0]
	for _, right := range n.Rhs {
		values = append(values, g.use(g.expression(right)))
	}
	for i, left := range n.Lhs {
		name, isName := left.(*ast.Ident)
		switch {
		// A variable keeps its type, so only a new one needs noting.
		case !isName || n.Tok != token.DEFINE:
			g.visit(left)
		case i < len(values):
			g.bind(name.Name, values[i])
			if prefix := g.prefixOf(n.Rhs[i]); prefix != g.prefixes[name.Name] {
				g.prefixes[name.Name] = prefix
			}
		default:
			g.bind(name.Name, Unknown)
		}
	}
}

// funcValue reads a function and returns the Path of its first result.
func (g *golang) funcValue(receiver *ast.FieldList, typ *ast.FuncType, body *ast.BlockStmt) Path {
	g.function(func() {
		for _, list := range []*ast.FieldList{receiver, typ.Params, typ.Results} {
			if list == nil {
				continue
			}
			for _, field := range list.List {
				g.visit(field.Type)
				for _, name := range field.Names {
					g.bind(name.Name, instance(g.typeName(field.Type)))
				}
			}
		}
		if body != nil {
			g.visit(body)
		}
	})
	if typ.Results == nil || len(typ.Results.List) == 0 {
		return Unknown
	}
	return instance(g.typeName(typ.Results.List[0].Type))
}
