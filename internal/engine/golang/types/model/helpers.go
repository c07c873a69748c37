package model

import (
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

// helperMakers returns the calls of helpers whose first result is a type, or a pointer to it.
func (m *Model) helperMakers(t *types.Named) (makers []*plan.Callable) {
	for _, function := range load.Only[*types.Func](m.helpers) {
		signature := function.Signature()
		if signature.Results().Len() == 0 || !types.Identical(load.Deref(signature.Results().At(0).Type()), t) {
			continue
		}
		if !m.Visible(function) || signature.TypeParams() != nil || takes(function, t) || m.needsService(function) || m.Program.IsDeprecated(function) {
			continue
		}
		if c := m.helper(function); m.refused[c.ID] == "" {
			makers = append(makers, c)
		}
	}
	slices.SortStableFunc(makers, func(a, b *plan.Callable) int { return len(a.Params) - len(b.Params) })
	return makers[:min(len(makers), limits.Helpers)]
}

// needsService reports whether a helper may dial, listen or start a process, which no plan can contain.
func (m *Model) needsService(function *types.Func) bool {
	called := reach.Reached([]*reach.Node{m.graph.Node(function)}, func(link reach.Link) bool { return link.Runs && link.From == nil })
	return slices.ContainsFunc(called, func(node *reach.Node) bool {
		return slices.ContainsFunc(node.Acts, func(act reach.Act) bool { return act.Kind != "write" && !act.Request })
	})
}

// helper returns the callable for a helper. The test's own *testing.T is no parameter of it.
func (m *Model) helper(function *types.Func) *plan.Callable {
	whole := function.Signature()
	params := slices.Collect(whole.Params().Variables())
	call := &Call{Template: code.Cat(code.Name(function), "($*)"), function: function}
	if len(params) > 0 && (Is(load.Deref(params[0].Type()), "testing.T") || Is(params[0].Type(), "testing.TB")) {
		params, call.TakesT = params[1:], true
	}
	for i, t := range typesOf(whole.Results()) {
		if i > 0 && types.Identical(t, types.NewSignatureType(nil, nil, nil, nil, nil, false)) {
			call.Cleanup = i
		}
	}
	c := &plan.Callable{ID: "helper " + m.Plain(code.Name(function)), Name: function.Name(), Form: plan.Function, Helper: true}
	c = m.callable(c, call, types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), whole.Results(), whole.Variadic()))
	for i, param := range c.Params {
		given := m.Program.Given[load.Argument{Function: function.Name(), Index: i + whole.Params().Len() - len(params)}]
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
