package model

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"assay/internal/engine/golang/types/load"
)

// touched is what some code of the package does with the fields of structs.
type touched struct {
	// named holds every field that it names, and read those whose value it takes.
	named, read map[types.Object]bool
	// shown holds those of which it takes more than the length, or the result of a comparison.
	shown map[types.Object]bool
	// written holds those that it changes or fills in.
	written map[types.Object]bool
	// dispatches says that it calls something through an interface or a variable, and so may touch more.
	dispatches bool
}

// touchedBy returns what a function, and those that it leads to, do with fields.
func (f *facts) touchedBy(function *types.Func) *touched {
	function = function.Origin()
	if f.touches[function] == nil {
		f.touches[function] = f.touchedIn(f.bodiesFrom(function))
	}
	return f.touches[function]
}

// bodiesFrom returns the bodies of some functions, and of those that they lead to.
func (f *facts) bodiesFrom(roots ...*types.Func) (bodies []ast.Node) {
	reached := f.reachedFrom(roots)
	for _, root := range roots {
		reached[root] = true
	}
	for function := range reached {
		if decl := f.bodies[function]; decl != nil {
			bodies = append(bodies, decl.Body)
		}
	}
	slices.SortFunc(bodies, func(a, b ast.Node) int { return int(a.Pos() - b.Pos()) })
	return bodies
}

func (f *facts) touchedIn(bodies []ast.Node) *touched {
	t := &touched{named: map[types.Object]bool{}, read: map[types.Object]bool{}, shown: map[types.Object]bool{}, written: map[types.Object]bool{}}
	for _, body := range bodies {
		f.changes(body, func(e ast.Expr) {
			for ; e != nil; e = holder(e) {
				if field := f.field(e); field != nil {
					t.written[field] = true
				}
			}
		})
		ast.PreorderStack(body, nil, func(n ast.Node, stack []ast.Node) bool {
			switch n := n.(type) {
			case *ast.CompositeLit:
				for field, value := range f.filled(n) {
					t.named[field] = true
					t.written[field] = t.written[field] || !f.isEmpty(value)
				}
			case *ast.CallExpr:
				t.dispatches = t.dispatches || f.isDynamic(n)
			case *ast.SelectorExpr:
				if field := f.field(n); field != nil {
					parent := stack[len(stack)-1]
					t.named[field] = true
					t.read[field] = t.read[field] || !isAssigned(n, parent)
					t.shown[field] = t.shown[field] || !isAssigned(n, parent) && !isSummary(parent)
				}
			}
			return true
		})
	}
	return t
}

func (f *facts) isDynamic(call *ast.CallExpr) bool {
	callee := f.pkg.Callee(call.Fun)
	if callee == nil {
		return f.pkg.Info.Types[call.Fun].IsValue()
	}
	receiver := callee.Signature().Recv()
	return receiver != nil && types.IsInterface(receiver.Type())
}

// field returns the declared field that an expression selects, or nil.
func (f *facts) field(e ast.Expr) types.Object {
	if v, ok := f.pkg.Object(e).(*types.Var); ok && v.IsField() {
		return v.Origin()
	}
	return nil
}

// filled returns the value that a literal gives to each field, if it is a struct's.
func (f *facts) filled(literal *ast.CompositeLit) map[*types.Var]ast.Expr {
	t := f.pkg.Info.TypeOf(literal)
	if t == nil {
		return nil
	}
	fields, isStruct := load.Deref(t).Underlying().(*types.Struct)
	if !isStruct {
		return nil
	}
	values := map[*types.Var]ast.Expr{}
	for i, e := range literal.Elts {
		entry, isKeyed := e.(*ast.KeyValueExpr)
		if !isKeyed {
			values[fields.Field(i).Origin()] = e
		} else if field, ok := f.field(entry.Key).(*types.Var); ok {
			values[field] = entry.Value
		}
	}
	return values
}

// isEmpty reports whether an expression only makes room for what comes later.
func (f *facts) isEmpty(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CompositeLit:
		return len(e.Elts) == 0
	case *ast.CallExpr:
		builtin, isBuiltin := f.pkg.Object(e.Fun).(*types.Builtin)
		return isBuiltin && (builtin.Name() == "make" || builtin.Name() == "new")
	}
	return f.pkg.Info.Types[e].IsNil()
}

func isAssigned(e ast.Expr, parent ast.Node) bool {
	assignment, ok := parent.(*ast.AssignStmt)
	return ok && assignment.Tok == token.ASSIGN && e.End() <= assignment.TokPos
}

// isSummary reports whether an expression tells only one thing about its operands.
func isSummary(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.CallExpr:
		return types.ExprString(n.Fun) == "len"
	case *ast.BinaryExpr:
		return n.Op.Precedence() == token.EQL.Precedence()
	}
	return false
}

// writtenAside returns the fields that the package's goroutines and timers change. A test that read one would race with them.
func (f *facts) writtenAside() map[types.Object]bool {
	var started []ast.Node
	for _, decl := range f.bodies {
		for n := range ast.Preorder(decl.Body) {
			switch n := n.(type) {
			case *ast.GoStmt:
				started = append(started, n.Call)
			case *ast.CallExpr:
				if callee := f.pkg.Callee(n.Fun); callee != nil && startsCallback[load.Qualified(callee)] {
					started = append(started, n)
				}
			}
		}
	}
	var called []*types.Func
	for _, call := range started {
		for n := range ast.Preorder(call) {
			name, _ := n.(*ast.Ident)
			if function, ok := origin(f.pkg.Info.Uses[name]).(*types.Func); ok {
				called = append(called, function)
			}
		}
	}
	return f.touchedIn(append(started, f.bodiesFrom(called...)...)).written
}

var startsCallback = map[string]bool{"time.AfterFunc": true, "context.AfterFunc": true, "sync.WaitGroup.Go": true}
