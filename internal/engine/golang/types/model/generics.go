package model

import (
	"go/types"
	"slices"

	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
)

// defaultInstance returns the callable for a function or method, with concrete
// types for any type parameters. It returns nil if no types meet the constraints.
func (m *Model) defaultInstance(function *types.Func) *plan.Callable {
	owner := load.Receiver(function)
	if owner == nil {
		return m.instantiate(function, nil)
	}
	if generic := owner.Origin(); generic.TypeParams() != nil {
		instance, _ := m.chooseTypes(generic, generic.TypeParams(), nil)
		if owner, _ = instance.(*types.Named); owner == nil {
			return nil
		}
	}
	object, _, _ := types.LookupFieldOrMethod(owner, true, function.Pkg(), function.Name())
	method, _ := object.(*types.Func)
	return m.method(owner, method)
}

// makerOf returns the callable for a function, such that its result is t.
func (m *Model) makerOf(function *types.Func, t *types.Named) *plan.Callable {
	if function.Signature().Recv() != nil {
		return m.defaultInstance(function)
	}
	fixed := map[types.Type]types.Type{}
	made, _ := load.Deref(function.Signature().Results().At(0).Type()).(*types.Named)
	for i, arg := range slices.Collect(made.TypeArgs().Types()) {
		if _, isParameter := arg.(*types.TypeParam); isParameter {
			fixed[arg] = t.TypeArgs().At(i)
		}
	}
	c := m.instantiate(function, fixed)
	if c == nil || !types.Identical(load.Deref(CallOf(c).Results[0]), t) {
		return nil
	}
	return c
}

func (m *Model) instantiate(function *types.Func, fixed map[types.Type]types.Type) *plan.Callable {
	signature := function.Signature()
	if signature.TypeParams() == nil {
		return m.packageFunction(function, signature, nil)
	}
	instance, args := m.chooseTypes(signature, signature.TypeParams(), fixed)
	if signature, ok := instance.(*types.Signature); ok {
		return m.packageFunction(function, signature, args)
	}
	return nil
}

// chooseTypes tries the plainest type arguments first. A parameter such as
// S ~[]E is derived from the others.
func (m *Model) chooseTypes(generic types.Type, list *types.TypeParamList, fixed map[types.Type]types.Type) (types.Type, []types.Type) {
	params := slices.Collect(list.TypeParams())
	chosen := map[types.Type]types.Type{}
	tries := 0
	var try func(i int) (types.Type, []types.Type)
	try = func(i int) (types.Type, []types.Type) {
		if i == len(params) {
			tries++
			var args []types.Type
			for _, p := range params {
				args = append(args, substitute(p, chosen, 0))
			}
			instance, _ := types.Instantiate(nil, generic, args, true)
			return instance, args
		}
		candidates := []types.Type{fixed[params[i]]}
		if candidates[0] == nil {
			candidates = m.candidates(params[i], params[:i])
		}
		for _, t := range candidates {
			chosen[params[i]] = t
			if instance, args := try(i + 1); instance != nil || tries > 2000 {
				return instance, args
			}
		}
		return nil, nil
	}
	return try(0)
}

func (m *Model) candidates(p *types.TypeParam, earlier []*types.TypeParam) []types.Type {
	constraint, _ := p.Constraint().Underlying().(*types.Interface)
	terms := termsOf(constraint)
	list := []types.Type{intType, stringType, types.Typ[types.Float64]}
	// Keys read best as strings, and so does the other side of a mapping.
	isSecond := slices.ContainsFunc(earlier, func(other *types.TypeParam) bool { return types.Identical(other.Constraint(), p.Constraint()) })
	if len(terms) == 0 && constraint.IsComparable() != isSecond {
		list[0], list[1] = list[1], list[0]
	}
	if len(terms) > 0 {
		list = slices.DeleteFunc(list, func(t types.Type) bool { return !slices.Contains(terms, t) })
	}
	list = append(list, terms...)
	if constraint.NumMethods() > 0 {
		for _, t := range m.ownTypes() {
			list = append(list, t, types.NewPointer(t))
		}
		list = append(list, errorType, p.Constraint())
	}
	return list
}

func termsOf(t types.Type) []types.Type {
	var terms []types.Type
	switch u := t.Underlying().(type) {
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			terms = append(terms, termsOf(embedded)...)
		}
	case *types.Union:
		for term := range u.Terms() {
			terms = append(terms, termsOf(term.Type())...)
		}
	default:
		terms = append(terms, t)
	}
	return terms
}

func substitute(t types.Type, chosen map[types.Type]types.Type, depth int) types.Type {
	inner := func(t types.Type) types.Type { return substitute(t, chosen, depth+1) }
	switch t := t.(type) {
	case *types.TypeParam:
		if chosen[t] == nil || depth > 8 {
			return intType
		}
		return inner(chosen[t])
	case *types.Slice:
		return types.NewSlice(inner(t.Elem()))
	case *types.Map:
		return types.NewMap(inner(t.Key()), inner(t.Elem()))
	case *types.Pointer:
		return types.NewPointer(inner(t.Elem()))
	case *types.Chan:
		return types.NewChan(t.Dir(), inner(t.Elem()))
	}
	return t
}

// isInferable reports whether typed arguments always give a function its type arguments.
func isInferable(signature *types.Signature) bool {
	known := map[types.Type]bool{}
	var learn func(t types.Type)
	learn = func(t types.Type) {
		switch t := t.(type) {
		case *types.TypeParam:
			if terms := termsOf(t.Constraint()); !known[t] && len(terms) == 1 {
				defer learn(terms[0])
			}
			known[t] = true
		case *types.Map:
			learn(t.Key())
			learn(t.Elem())
		case *types.Slice:
			learn(t.Elem())
		case *types.Signature:
			for _, inner := range typesOf(t.Params(), t.Results()) {
				learn(inner)
			}
		}
	}
	for _, t := range typesOf(signature.Params()) {
		learn(t)
	}
	return !signature.Variadic() && !slices.ContainsFunc(slices.Collect(signature.TypeParams().TypeParams()), func(p *types.TypeParam) bool { return !known[p] })
}
