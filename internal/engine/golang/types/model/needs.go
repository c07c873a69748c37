package model

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
)

// needs is what some calls may do with the package's structs, through its own interfaces too.
type needs struct {
	*touched
	// handed holds the types of the values that they give to code which cannot be seen from here.
	handed []types.Type
}

// needsOf takes a call through an interface for one of every method in the package that has its name.
func (f *facts) needsOf(roots ...*types.Func) needs {
	for {
		called := map[string]bool{}
		for function := range f.reachedFrom(roots) {
			if receiver := function.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) {
				called[function.Name()] = true
			}
		}
		known := len(roots)
		for function := range f.bodies {
			if function.Signature().Recv() != nil && called[function.Name()] && !slices.Contains(roots, function) {
				roots = append(slices.Clip(roots), function)
			}
		}
		if len(roots) == known {
			bodies := f.bodiesFrom(roots...)
			return needs{f.touchedIn(bodies), f.handedOn(bodies)}
		}
	}
}

// handedOn returns the types of the arguments and the literals' parts that no function of the package takes as what they are.
func (f *facts) handedOn(bodies []ast.Node) (handed []types.Type) {
	note := func(e ast.Expr) {
		if entry, isKeyed := e.(*ast.KeyValueExpr); isKeyed {
			e = entry.Value
		}
		if t := f.pkg.Info.TypeOf(e); t != nil {
			handed = append(handed, load.Deref(t))
		}
	}
	for _, body := range bodies {
		for n := range ast.Preorder(body) {
			switch n := n.(type) {
			case *ast.CompositeLit:
				for _, e := range n.Elts {
					note(e)
				}
			case *ast.CallExpr:
				callee := f.pkg.Callee(n.Fun)
				isSeen := callee != nil && f.bodies[callee.Origin()] != nil && !callee.Signature().Variadic()
				for i, arg := range n.Args {
					if !isSeen || i >= callee.Signature().Params().Len() || types.IsInterface(callee.Signature().Params().At(i).Type()) {
						note(arg)
					}
				}
			}
		}
	}
	return handed
}

// spare lets the literal of an object leave out the fields that a target has no use for.
// The methods that would fault without those are then not called on it.
func (m *Model) spare(object *plan.Type, literal *plan.Callable, target *plan.Target) {
	fields := m.ownStruct(object)
	if fields == nil {
		return
	}
	roots := []*types.Func{m.Functions[target].Origin()}
	for _, c := range slices.Concat(target.Callable.Shows[object.Name], m.preparers(object, literal, roots[0])) {
		if function := CallOf(c).function; function != nil {
			roots = append(roots, function.Origin())
		}
	}
	needed := m.facts.needsOf(roots...)
	if slices.ContainsFunc(needed.handed, func(t types.Type) bool { return types.Identical(t, m.named[object.Name]) }) {
		return
	}
	spared := map[types.Object]bool{}
	for f := range fields.Fields() {
		at := slices.IndexFunc(literal.Params, func(p plan.Param) bool { return p.Name == f.Name() })
		if at >= 0 && !literal.Params[at].Optional && !needed.named[f.Origin()] && !f.Embedded() {
			literal.Params[at].Optional, spared[f.Origin()] = true, true
		}
	}
	object.Methods = slices.DeleteFunc(slices.Clone(object.Methods), func(method *plan.Callable) bool {
		return CallOf(method).function != nil && overlap(m.touchedByCall(method).read, spared)
	})
}

// preparers returns the methods that change what a function reads of an object, and its literal cannot set.
func (m *Model) preparers(object *plan.Type, literal *plan.Callable, function *types.Func) []*plan.Callable {
	hidden := maps.Clone(m.facts.touchedBy(function).read)
	maps.DeleteFunc(hidden, func(f types.Object, _ bool) bool {
		return holdsLock(load.Deref(f.Type())) || slices.ContainsFunc(literal.Params, func(p plan.Param) bool { return p.Name == f.Name() })
	})
	return slices.DeleteFunc(slices.Clone(object.Methods), func(method *plan.Callable) bool {
		return CallOf(method).function == nil || !overlap(m.touchedByCall(method).written, hidden)
	})
}
