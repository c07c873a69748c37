package model

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/reach"
	"assay/internal/engine/plan"
)

// Global is a variable of the package, or a field of one, that shows what a call did.
type Global struct {
	// Name is what a test's title calls it. No parameter of the call has that name.
	Name string
	Type types.Type
	// Direct reads it and runs none of the package's code. Printed does the same through a getter, if there is one.
	Direct, Printed code.Text
}

// findGlobals gives each target that has no result to show the variables that it changes.
func (m *Model) findGlobals() {
	for _, target := range m.Targets {
		c, function := target.Callable, m.Functions[target]
		if target.Skip != "" || target.Doors != nil || m.IsConcurrent(c.ID) {
			continue
		}
		call := CallOf(c)
		if len(call.Results) > 1 || len(call.Results) == 1 && !IsError(call.Results[0]) {
			continue
		}
		bodies := m.facts.bodiesFrom(function)
		for _, body := range bodies {
			m.facts.changes(body, func(e ast.Expr) {
				global, ok := m.global(m.facts.pathOf(e), bodies)
				isKnown := slices.ContainsFunc(call.Globals, func(other Global) bool { return other.Name == global.Name })
				if !ok || isKnown || len(call.Globals) == mostFields {
					return
				}
				if slices.ContainsFunc(c.Params, func(p plan.Param) bool { return p.Name == global.Name }) {
					return
				}
				m.expect(global.Type)
				call.Globals = append(call.Globals, global)
			})
		}
	}
}

// pathOf returns the variable of the package that an expression is a part of, and then the fields
// that lead to that part, or to the first collection on the way. It is empty for any other expression.
func (f *facts) pathOf(e ast.Expr) []*types.Var {
	var path []*types.Var
	for ; e != nil; e = holder(e) {
		v, isVariable := f.pkg.Object(e).(*types.Var)
		_, isItem := ast.Unparen(e).(*ast.IndexExpr)
		switch {
		case isItem:
			path = nil
		case isVariable && v.IsField():
			path = slices.Insert(path, 0, v)
		case isVariable && v.Kind() == types.PackageVar && v.Pkg() == f.pkg.Types:
			return slices.Insert(path, 0, v)
		}
	}
	return nil
}

// global describes the end of a path that some bodies change, if a test can tell what it must hold afterwards.
func (m *Model) global(path []*types.Var, bodies []ast.Node) (Global, bool) {
	if len(path) == 0 || slices.ContainsFunc(path, func(v *types.Var) bool { return !m.Visible(v) }) {
		return Global{}, false
	}
	last := path[len(path)-1]
	read, t := m.reading(last)
	// Unless the test sets it first, it holds what other tests have left there.
	isSet := slices.Contains(m.TrackedVariables[reach.Key(path[0])], variableID(reach.Key(path[0])))
	if t == nil || !isSet && !m.facts.onlyReplace(bodies, last) {
		return Global{}, false
	}
	place, names := code.Name(path[0]), []string{path[0].Name()}
	for _, field := range path[1:] {
		place, names = code.Cat(place, ".", field.Name()), append(names, field.Name())
	}
	direct := code.Fill(read, []code.Text{place}, code.Text{})
	global := Global{Name: strings.Join(names, "."), Type: t, Direct: direct, Printed: direct}
	if getter := m.getterOf(path, t); getter != nil {
		global.Printed = code.Cat(code.Name(getter), "()")
	}
	return global, true
}

// onlyReplace reports whether some bodies name a plain or atomic variable only to give it a new value.
func (f *facts) onlyReplace(bodies []ast.Node, v *types.Var) bool {
	only := load.IsPlain(v.Type()) || IsAtomic(v.Type())
	for _, body := range bodies {
		ast.PreorderStack(body, nil, func(n ast.Node, stack []ast.Node) bool {
			e, isExpression := n.(ast.Expr)
			if !isExpression || f.pkg.Object(e) != v {
				return true
			}
			method, isSelected := stack[len(stack)-1].(*ast.SelectorExpr)
			only = only && (isAssigned(e, stack[len(stack)-1]) || isSelected && method.Sel.Name == "Store")
			return false
		})
	}
	return only
}

// getterOf returns an exported function that does nothing but return the end of a path, under a lock or not. It may be nil.
func (m *Model) getterOf(path []*types.Var, t types.Type) *types.Func {
	for _, function := range load.Only[*types.Func](declared(m.own())) {
		signature, decl := function.Signature(), m.facts.bodies[function]
		isGetter := signature.Params().Len() == 0 && signature.Results().Len() == 1 && types.Identical(signature.Results().At(0).Type(), t)
		if !isGetter || decl == nil || !function.Exported() || signature.TypeParams() != nil || m.isHelper(function) || m.Program.IsDeprecated(function) {
			continue
		}
		if e := m.facts.onlyReturned(decl); e != nil && slices.Equal(m.facts.pathOf(e), path) && m.facts.pkg.Object(e) == path[len(path)-1] {
			return function
		}
	}
	return nil
}

// onlyReturned returns what a function returns or loads, if it does nothing else but take and release locks.
func (f *facts) onlyReturned(decl *ast.FuncDecl) ast.Expr {
	isFrom := func(path string, e ast.Expr) bool {
		call, isCall := e.(*ast.CallExpr)
		if !isCall || len(call.Args) > 0 {
			return false
		}
		callee := f.pkg.Callee(call.Fun)
		return callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == path
	}
	for _, statement := range decl.Body.List {
		switch s := statement.(type) {
		case *ast.ExprStmt:
			if isFrom("sync", s.X) {
				continue
			}
		case *ast.DeferStmt:
			if isFrom("sync", s.Call) {
				continue
			}
		case *ast.ReturnStmt:
			if len(s.Results) != 1 {
				return nil
			}
			if isFrom("sync/atomic", s.Results[0]) {
				return holder(s.Results[0].(*ast.CallExpr).Fun)
			}
			return s.Results[0]
		}
		break
	}
	return nil
}

// writeGlobals writes the registry's functions that read the globals of each callable.
func (m *Model) writeGlobals(body *code.Text, harness code.Text, ids []string) {
	body.Add("Globals: map[string][]%sGlobal{\n", harness)
	for _, id := range ids {
		var readers code.Text
		for _, global := range CallOf(m.Callables[id]).Globals {
			readers.Add("{%q, func() interface{} { r0_ := %s; return &r0_ }},\n", global.Name, global.Direct)
		}
		if !readers.IsEmpty() {
			body.Add("%q: {\n%s},\n", id, readers)
		}
	}
	body.Add("},\n")
}
