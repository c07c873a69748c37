package model

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// returning lists the functions and methods of a type's package whose first
// result is that type, constructors first. Those that need one first are left out.
func (m *Model) returning(t *types.Named) []*types.Func {
	var found []*types.Func
	consider := func(function *types.Func) {
		if results := function.Signature().Results(); results.Len() > 0 && m.Visible(function) && !takes(function, t) {
			if made, ok := load.Deref(results.At(0).Type()).(*types.Named); ok && made.Origin() == t.Origin() {
				found = append(found, function)
			}
		}
	}
	for _, object := range declared(t.Obj().Pkg()) {
		if m.isHelper(object) {
			continue
		}
		if function, ok := object.(*types.Func); ok {
			consider(function)
		} else if owner, ok := object.Type().(*types.Named); ok && owner.Obj() == object && owner != t.Origin() &&
			object.Pkg() == m.own() && m.Visible(object) && owner.TypeParams() == nil {
			for method := range owner.Methods() {
				consider(method)
			}
		}
	}
	if slices.ContainsFunc(found, (*types.Func).Exported) {
		found = slices.DeleteFunc(found, func(f *types.Func) bool { return !f.Exported() })
	}
	slices.SortStableFunc(found, func(a, b *types.Func) int { return m.makerRank(a) - m.makerRank(b) })
	return found
}

func takes(function *types.Func, t *types.Named) bool {
	return slices.ContainsFunc(typesOf(function.Signature().Params()), func(param types.Type) bool {
		if list, ok := param.(*types.Slice); ok {
			param = list.Elem()
		}
		named, ok := load.Deref(param).(*types.Named)
		return ok && named.Origin() == t.Origin()
	})
}

func (m *Model) makerRank(function *types.Func) int {
	switch name := strings.ToLower(function.Name()); {
	case function.Signature().Recv() != nil && m.facts.onlyReads(function):
		return 4
	case function.Signature().Recv() != nil:
		return 3
	case strings.HasPrefix(name, "new"):
		return 0
	case strings.HasPrefix(name, "parse"), strings.HasPrefix(name, "must"):
		return 1
	}
	return 2
}

func (m *Model) constructors(t *types.Named, into *plan.Type) {
	foreign := t.Obj().Pkg() != m.own()
	// What is deprecated must not use up the few places that another package's makers have.
	functions := m.returning(t)
	if foreign {
		functions = current(functions, func(function *types.Func) bool { return m.Program.IsDeprecated(function) })
	}
	for _, function := range functions {
		if m.reachesOut(function) || foreign && (len(into.Makers) >= limits.ForeignMakers || m.makerRank(function) > 1) {
			continue
		}
		if c := m.makerOf(function, t); c != nil && m.refused[c.ID] == "" && (c.Form != plan.Method || m.buildable(c.Receiver)) {
			into.Makers = append(into.Makers, c)
			if foreign {
				CallOf(c).Then = m.readying(function)
			}
		}
	}
	into.Makers = current(into.Makers, m.isDeprecated)
}

// readying returns the harmless method that the package calls on a constructor's result in its very next statement, or "".
func (m *Model) readying(constructor *types.Func) (name string) {
	pkg := m.Program.Main
	pkg.Functions(func(_ *load.File, decl *ast.FuncDecl, _ *types.Func) {
		for i := 1; i < len(decl.Body.List); i++ {
			assign, _ := decl.Body.List[i-1].(*ast.AssignStmt)
			next, _ := decl.Body.List[i].(*ast.ExprStmt)
			if assign == nil || next == nil {
				continue
			}
			made, _ := assign.Rhs[0].(*ast.CallExpr)
			call, _ := next.X.(*ast.CallExpr)
			if made == nil || call == nil || pkg.Callee(made.Fun) != constructor || len(call.Args) > 0 {
				continue
			}
			method := pkg.Callee(call.Fun)
			isOnResult := method != nil && holder(call.Fun) != nil && types.ExprString(holder(call.Fun)) == types.ExprString(assign.Lhs[0])
			if isOnResult && m.graph.Node(method) != nil && !mayAct(m.graph.Node(method)) && !m.startsGoroutines(method) {
				name = method.Name()
			}
		}
	})
	return name
}

// manyFields is the size beyond which a struct is settings or the like, which nobody writes out.
const manyFields = 12

// defaults describes a large struct as the project's function without parameters fills it in, or returns nil.
func (m *Model) defaults(t types.Type) *plan.Type {
	named, ok := load.Deref(t).(*types.Named)
	if !ok || !m.Program.Owns(named.Obj()) {
		return nil
	}
	if fields, isStruct := named.Underlying().(*types.Struct); !isStruct || fields.NumFields() <= manyFields {
		return nil
	}
	made := m.shared("defaults of "+m.Name(named), func(into *plan.Type) {
		into.Name = m.Name(named)
		for _, function := range m.returning(named) {
			signature := function.Signature()
			takesNothing := signature.Recv() == nil && signature.Params().Len() == 0 && signature.Results().Len() == 1
			if !takesNothing || mayAct(m.graph.Node(function)) || m.Program.IsDeprecated(function) {
				continue
			}
			if c := m.makerOf(function, named); c != nil {
				into.Makers = append(into.Makers, c)
			}
		}
	})
	if len(made.Makers) == 0 {
		return nil
	}
	return made
}

// current leaves out what is deprecated, unless there is nothing else.
func current[T any](all []T, isDeprecated func(T) bool) []T {
	if rest := slices.DeleteFunc(slices.Clone(all), isDeprecated); len(rest) > 0 {
		return rest
	}
	return all
}

func (m *Model) isDeprecated(c *plan.Callable) bool {
	function := CallOf(c).function
	return function != nil && m.Program.IsDeprecated(function)
}

// reachesOut reports whether a maker has an effect that no plan can contain.
// A file that the package's own code opens can be put in a temporary folder.
func (m *Model) reachesOut(maker *types.Func) bool {
	if _, hasEffect := m.effects.Of(maker); hasEffect {
		return true
	}
	for function := range m.facts.reachedFrom([]*types.Func{maker}) {
		if effect, _ := m.effects.Of(function); effect.Kind == "network" || effect.Kind == "process" {
			return true
		}
	}
	return false
}

// initializer adds new(T).Init(...), for a type that is set up in that way.
func (m *Model) initializer(t *types.Named, into *plan.Type) {
	for method := range t.Methods() {
		if results := method.Signature().Results(); method.Name() == "Init" && results.Len() > 0 && types.Identical(results.At(0).Type(), types.NewPointer(t)) {
			c := &plan.Callable{ID: "new(" + into.Name + ").Init", Name: "Init", Form: plan.Function}
			if m.callable(c, &Call{Template: code.Cat("new(", code.Type(t), ").Init($*)"), function: method}, method.Signature()); m.refused[c.ID] == "" {
				into.Makers = append(into.Makers, c)
			}
		}
	}
}
