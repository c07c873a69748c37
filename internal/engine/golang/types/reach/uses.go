package reach

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"assay/internal/engine/golang/types/load"
)

// use notes what the code does with a variable, which e names up levels out from the place being visited.
func (w *walker) use(v *Variable, e ast.Expr, up int) {
	part, up := w.outermostPart(e, up)
	written := w.isWritten(part, w.parent(up))
	if written {
		w.node.writes = append(w.node.writes, v)
	}
	switch {
	case w.node.Loads:
	case written && w.once:
		v.Lazy = true
	case written:
		v.Written, v.Escapes = true, true
	default:
		v.Escapes = v.Escapes || !w.onlyReads(part, w.parent(up))
	}
}

// outermostPart follows a variable to the field or element of it that the code takes.
func (w *walker) outermostPart(e ast.Expr, up int) (ast.Expr, int) {
	for ; ; up++ {
		var inner ast.Expr
		switch outer := w.parent(up).(type) {
		case *ast.ParenExpr:
			inner = outer.X
		case *ast.StarExpr:
			inner = outer.X
		case *ast.IndexExpr:
			inner = outer.X
		case *ast.SelectorExpr:
			if _, isField := w.pkg.Info.Uses[outer.Sel].(*types.Var); isField {
				inner = outer.X
			}
		}
		if inner != e {
			return e, up
		}
		e, _ = w.parent(up).(ast.Expr)
	}
}

// isWritten reports whether the syntax around an expression assigns to it, or gives away its address.
func (w *walker) isWritten(e ast.Expr, around ast.Node) bool {
	switch around := around.(type) {
	case *ast.AssignStmt:
		return slices.Contains(around.Lhs, e)
	case *ast.IncDecStmt:
		return true
	case *ast.RangeStmt:
		return around.X != e
	case *ast.UnaryExpr:
		return around.Op == token.AND
	case *ast.SelectorExpr:
		method, _ := w.pkg.Info.Uses[around.Sel].(*types.Func)
		return method != nil && w.changesReceiver(method, w.pkg.Info.TypeOf(e))
	case *ast.CallExpr:
		builtin, ok := w.pkg.Object(around.Fun).(*types.Builtin)
		return ok && len(around.Args) > 0 && around.Args[0] == e && slices.Contains([]string{"delete", "clear", "copy"}, builtin.Name())
	}
	return false
}

// changesReceiver reports whether a method plainly changes the value that it is called on.
func (w *walker) changesReceiver(method *types.Func, on types.Type) bool {
	if method.Pkg() != nil && method.Pkg().Path() == "sync/atomic" {
		return method.Name() != "Load"
	}
	if method.Pkg() != nil && method.Pkg().Path() == "sync" {
		return slices.Contains([]string{"Store", "LoadOrStore", "Swap", "Delete"}, method.Name())
	}
	return load.HasPointerReceiver(method) && load.IsPlain(on)
}

// onlyReads reports whether the syntax around an expression gets nothing from it through which it could be changed.
func (w *walker) onlyReads(e ast.Expr, around ast.Node) bool {
	t := w.pkg.Info.TypeOf(e)
	if tuple, isCommaOK := t.(*types.Tuple); isCommaOK {
		t = tuple.At(0).Type()
	}
	if t == nil {
		return true
	}
	switch around := around.(type) {
	case *ast.BinaryExpr, *ast.CaseClause:
		return true
	case *ast.RangeStmt:
		collection, ok := t.Underlying().(interface{ Elem() types.Type })
		return ok && load.IsPlain(collection.Elem())
	case *ast.SelectorExpr:
		return false
	case *ast.CallExpr:
		if _, isBuiltin := w.pkg.Object(around.Fun).(*types.Builtin); isBuiltin && len(around.Args) == 1 {
			return true
		}
	}
	return load.IsFunction(t) || load.IsPlain(t) || types.Identical(t, types.Universe.Lookup("error").Type())
}
