package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
)

func (r *rewriter) isConstant(e ast.Expr) bool { return r.pkg.Info.Types[e].Value != nil }

func underlying(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	return t.Underlying()
}

func (r *rewriter) is(e ast.Expr, info types.BasicInfo) bool {
	return hasInfo(r.pkg.Info.TypeOf(e), info)
}

func (r *rewriter) isNumber(e ast.Expr) bool { return r.is(e, types.IsInteger|types.IsFloat) }

// hasInfo reports whether a type, or every type that a type parameter allows,
// is a basic type with one of the given properties.
func hasInfo(t types.Type, info types.BasicInfo) bool {
	if parameter, ok := types.Unalias(t).(*types.TypeParam); ok {
		return allows(parameter.Constraint(), info)
	}
	basic, ok := underlying(t).(*types.Basic)
	return ok && basic.Info()&info != 0
}

func allows(constraint types.Type, info types.BasicInfo) bool {
	switch t := constraint.Underlying().(type) {
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			if allows(embedded, info) {
				return true
			}
		}
		return false
	case *types.Union:
		for term := range t.Terms() {
			if !allows(term.Type(), info) {
				return false
			}
		}
		return true
	}
	return hasInfo(constraint, info)
}

// isPlainBool reports whether a function that returns bool can stand for e.
func (r *rewriter) isPlainBool(e ast.Expr) bool {
	basic, ok := types.Unalias(r.pkg.Info.TypeOf(e)).(*types.Basic)
	return ok && basic.Info()&types.IsBoolean != 0
}

// anchored reports whether an expression has its type whatever surrounds it.
// A constant may not, and neither may a shift of one, as in 1<<n.
func (r *rewriter) anchored(e ast.Expr) bool {
	if r.isConstant(e) {
		return false
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		return r.anchored(e.X) || e.Op != token.SHL && e.Op != token.SHR && r.anchored(e.Y)
	case *ast.UnaryExpr:
		return r.anchored(e.X)
	}
	return true
}

// spell returns the name that a type has at a position, or "" if it has none.
func (r *rewriter) spell(t types.Type, pos token.Pos) string {
	scope := r.pkg.Types.Scope().Innermost(pos)
	if t == nil || scope == nil {
		return ""
	}
	var name string
	var home *types.Package
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		name = t.Name()
	case *types.TypeParam:
		name = t.Obj().Name()
	case *types.Named:
		name, home = t.Obj().Name(), t.Obj().Pkg()
	default:
		return ""
	}
	if _, found := scope.LookupParent(name, pos); found != nil && types.Identical(found.Type(), t) {
		if _, isType := found.(*types.TypeName); isType {
			return name
		}
	}
	if home == nil || !token.IsExported(name) {
		return ""
	}
	_, found := scope.LookupParent(home.Name(), pos)
	if imported, ok := found.(*types.PkgName); ok && imported.Imported() == home {
		if declared := home.Scope().Lookup(name); declared != nil && types.Identical(declared.Type(), t) {
			return home.Name() + "." + name
		}
	}
	return ""
}
