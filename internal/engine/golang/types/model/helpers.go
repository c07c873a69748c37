package model

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/reach"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// findHelpers notes what the test files and the helper packages declare.
func (m *Model) findHelpers() {
	for _, pkg := range m.Program.Local {
		for _, f := range pkg.Files {
			if !f.IsHelper {
				continue
			}
			for _, name := range load.Declared(f.Syntax) {
				if object := m.Program.Import(pkg.Meta.PkgPath).Scope().Lookup(name); object != nil {
					m.helpers = append(m.helpers, object)
				}
			}
		}
	}
}

// isHelper reports whether an object is declared for tests alone.
func (m *Model) isHelper(object types.Object) bool { return slices.Contains(m.helpers, object) }

// helperResult is one of the values that a helper returns.
type helperResult struct {
	function *types.Func
	index    int
}

// helperResults returns the results of usable helpers that are a type, point to it, or implement it.
// Those of the helpers with the fewest parameters come first.
func (m *Model) helperResults(t *types.Named) (found []helperResult) {
	contract, isInterface := t.Underlying().(*types.Interface)
	serves := func(result types.Type) bool {
		return types.Identical(load.Deref(result), t) ||
			isInterface && !contract.Empty() && m.Program.Owns(t.Obj()) && types.Implements(result, contract)
	}
	for _, function := range load.Only[*types.Func](m.helpers) {
		index := slices.IndexFunc(typesOf(function.Signature().Results()), serves)
		if index < 0 || !m.Visible(function) || function.Signature().TypeParams() != nil || takes(function, t) {
			continue
		}
		if !m.needsService(function) && !m.Program.IsDeprecated(function) {
			found = append(found, helperResult{function, index})
		}
	}
	slices.SortStableFunc(found, func(a, b helperResult) int { return a.inputs() - b.inputs() })
	return found
}

// testAt returns the index of the parameter that takes the test's *testing.T, or -1.
func (h helperResult) testAt() int {
	return slices.IndexFunc(typesOf(h.function.Signature().Params()), func(t types.Type) bool {
		return Is(load.Deref(t), "testing.T") || Is(t, "testing.TB")
	})
}

// inputs counts the parameters that a plan must fill.
func (h helperResult) inputs() int {
	if h.testAt() >= 0 {
		return h.function.Signature().Params().Len() - 1
	}
	return h.function.Signature().Params().Len()
}

// helperMakers returns the calls of the helpers that give a type.
func (m *Model) helperMakers(t *types.Named) (makers []*plan.Callable) {
	for _, result := range m.helperResults(t) {
		if c := m.helper(result); m.refused[c.ID] == "" && len(makers) < limits.Helpers {
			makers = append(makers, c)
		}
	}
	return makers
}

// needsService reports whether a helper may dial, listen or start a process, which no plan can contain.
func (m *Model) needsService(function *types.Func) bool {
	called := reach.Reached([]*reach.Node{m.graph.Node(function)}, func(link reach.Link) bool { return link.Runs && link.From == nil })
	return slices.ContainsFunc(called, func(node *reach.Node) bool {
		return slices.ContainsFunc(node.Acts, func(act reach.Act) bool { return act.Kind != "write" && !act.Request })
	})
}

// helper returns the callable for a helper's result. The test's own *testing.T is no parameter of it.
func (m *Model) helper(h helperResult) *plan.Callable {
	function, whole := h.function, h.function.Signature()
	params, results := slices.Collect(whole.Params().Variables()), swapped(slices.Collect(whole.Results().Variables()), h.index)
	call := &Call{Template: code.Cat(code.Name(function), "($*)"), Gives: h.index, function: function}
	if at := h.testAt(); at >= 0 {
		params, call.TakesT, call.TAt = slices.Delete(params, at, at+1), true, at
	}
	for i, result := range results {
		if i > 0 && types.Identical(result.Type(), types.NewSignatureType(nil, nil, nil, nil, nil, false)) {
			call.Cleanup = i
		}
	}
	c := &plan.Callable{ID: "helper " + m.Plain(code.Name(function)), Name: function.Name(), Form: plan.Function, Helper: true}
	if h.index > 0 {
		c.ID += fmt.Sprint(" result ", h.index)
	}
	c = m.callable(c, call, types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), types.NewTuple(results...), whole.Variadic()))
	for i, param := range c.Params {
		argument := load.Argument{Function: function.Name(), Index: i}
		if call.TakesT && i >= call.TAt {
			argument.Index++
		}
		given := m.Program.Given[argument]
		if len(given) > 0 && param.Type != nil && param.Type.Kind == plan.String {
			c.Params[i].Type = m.text(param.Name, given...).described
		}
	}
	return c
}

// madeByHelpers describes the values of a type that helpers make, or returns nil.
func (m *Model) madeByHelpers(t types.Type) *plan.Type {
	named, ok := load.Deref(t).(*types.Named)
	if !ok || len(m.helpers) == 0 || !m.Spellable(named) {
		return nil
	}
	made := m.shared("helpers of "+m.Name(named), func(into *plan.Type) {
		into.Name, into.Makers = m.Name(named), m.helperMakers(named)
	})
	if len(made.Makers) == 0 {
		return nil
	}
	return made
}

// doubles returns what the project's tests have for an interface: the helpers that return it, and their own implementations.
func (m *Model) doubles(t types.Type, u *types.Interface) []*plan.Type {
	return append([]*plan.Type{m.madeByHelpers(t)}, m.implementers(u, m.namedTypes(m.helpers))...)
}

// supportFiles lists the files that are in the build only for the tests' sake.
func (m *Model) supportFiles() (paths []string) {
	for _, pkg := range m.Program.Local {
		for _, f := range pkg.Files {
			if f.IsHelper || slices.Contains(m.Program.Added, pkg) {
				paths = append(paths, f.Path)
			}
		}
	}
	return paths
}

// isSetUpCode reports whether a function is a helper's, and no method of a test's own type.
func isSetUpCode(f *load.File, decl *ast.FuncDecl) bool { return f.IsHelper && decl.Recv == nil }
