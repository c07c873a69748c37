package model

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"assay/internal/engine/golang/types/load"
)

// nils says where the package is ready for nil. Any Go function faults on some nil, and saying so helps nobody.
type nils struct {
	// compared holds the variables, fields and results that the code compares with nil.
	compared map[*types.Var]bool
	// items are the types of the collections' items that it compares.
	items []types.Type
	// handed gives the variables, fields and parameters to which the value of one is handed.
	handed map[*types.Var][]*types.Var
	// ranged holds the variables that take a collection's items in turn.
	ranged map[*types.Var]bool
}

// nilSafe are the standard library's functions that check their first argument.
var nilSafe = []string{"errors.Is", "errors.As", "errors.AsType", "errors.Unwrap", "errors.Join", "os.IsNotExist", "os.IsExist"}

func (f *facts) noteNils(n ast.Node) {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		if f.pkg.Info.Types[n.Y].IsNil() {
			f.noteCheck(n.X)
		} else if f.pkg.Info.Types[n.X].IsNil() {
			f.noteCheck(n.Y)
		}
	case *ast.TypeSwitchStmt:
		f.noteNilCase(n)
	case *ast.RangeStmt:
		f.nils.ranged[f.variable(n.Value)] = true
	case *ast.AssignStmt:
		for i, left := range n.Lhs {
			if len(n.Rhs) == len(n.Lhs) {
				f.hand(f.variable(n.Rhs[i]), f.variable(left))
			} else {
				f.hand(f.result(n.Rhs[0], i), f.variable(left))
			}
		}
	case *ast.CompositeLit:
		for field, value := range f.filled(n) {
			f.hand(f.variable(value), field)
		}
	case *ast.CallExpr:
		f.noteArguments(n)
	}
}

func (f *facts) noteCheck(e ast.Expr) {
	v := f.variable(e)
	if v != nil {
		f.nils.compared[v] = true
	}
	_, isItem := ast.Unparen(e).(*ast.IndexExpr)
	if isItem || v != nil && f.nils.ranged[v] {
		f.nils.items = append(f.nils.items, f.pkg.Info.TypeOf(e))
	}
}

func (f *facts) noteNilCase(s *ast.TypeSwitchStmt) {
	hasNil := slices.ContainsFunc(load.Only[*ast.CaseClause](s.Body.List), func(clause *ast.CaseClause) bool {
		return slices.ContainsFunc(clause.List, func(e ast.Expr) bool { return types.ExprString(e) == "nil" })
	})
	for n := range ast.Preorder(s.Assign) {
		if assertion, ok := n.(*ast.TypeAssertExpr); ok && hasNil {
			f.noteCheck(assertion.X)
		}
	}
}

func (f *facts) noteArguments(call *ast.CallExpr) {
	callee := f.pkg.Callee(call.Fun)
	if callee == nil {
		return
	}
	if slices.Contains(nilSafe, load.Qualified(callee)) && len(call.Args) > 0 {
		f.noteCheck(call.Args[0])
	}
	signature := callee.Origin().Signature()
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok && load.Receiver(callee) != nil && load.HasPointerReceiver(callee) {
		f.hand(f.variable(selector.X), signature.Recv())
	}
	for i, arg := range call.Args[:min(len(call.Args), signature.Params().Len())] {
		isItem := signature.Variadic() && i == signature.Params().Len()-1 && call.Ellipsis == token.NoPos
		if !isItem {
			f.hand(f.variable(arg), signature.Params().At(i))
		}
	}
}

func (f *facts) hand(from, to *types.Var) {
	if from != nil && to != nil {
		f.nils.handed[from] = append(f.nils.handed[from], to)
	}
}

// variable returns the declared variable, field or result that an expression stands for, or nil.
func (f *facts) variable(e ast.Expr) *types.Var {
	object := f.pkg.Object(e)
	if name, ok := e.(*ast.Ident); ok {
		object = f.pkg.Info.ObjectOf(name)
	}
	if v, ok := object.(*types.Var); ok {
		return v.Origin()
	}
	return f.result(e, 0)
}

// result returns the i-th result of the function that an expression calls, or nil.
func (f *facts) result(e ast.Expr, i int) *types.Var {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || !f.pkg.Info.Types[call.Fun].IsValue() {
		return nil
	}
	signature, ok := f.pkg.Info.TypeOf(call.Fun).Underlying().(*types.Signature)
	if !ok || i >= signature.Results().Len() {
		return nil
	}
	return signature.Results().At(i).Origin()
}

// takesNil reports whether a parameter or a result is checked for nil, by its own function or by what it is handed to.
func (f *facts) takesNil(v *types.Var) bool {
	seen := map[*types.Var]bool{}
	for queue := []*types.Var{v.Origin()}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		// To keep or return an error, and never look into it, is to expect that there may be none.
		isPassedOn := IsError(next.Type()) && (next.IsField() || f.returned[next]) && !f.followed[next]
		if f.nils.compared[next] || isPassedOn {
			return true
		}
		if !seen[next] {
			seen[next], queue = true, append(queue, f.nils.handed[next]...)
		}
	}
	return false
}

// takesNilItems reports whether the code checks the items of a collection of a type for nil.
func (f *facts) takesNilItems(t types.Type) bool {
	return slices.ContainsFunc(f.nils.items, func(other types.Type) bool { return types.Identical(t, other) })
}
