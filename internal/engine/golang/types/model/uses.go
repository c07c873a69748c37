package model

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
)

// An option or a handler is nothing to look at: it shows what it is only once it is put to use.
// So the call that a test makes of a function which returns one includes that use.

// inUse returns the call that puts a function's result to use, or nil if it needs none or has none.
func (m *Model) inUse(function *types.Func, c *plan.Callable) *plan.Callable {
	signature := function.Signature()
	if signature.Results().Len() != 1 || signature.TypeParams() != nil || signature.RecvTypeParams() != nil {
		return nil
	}
	result := signature.Results().At(0).Type()
	used := m.served(function, c, result)
	if used == nil && signature.Recv() == nil {
		used = m.asOption(function, c, result)
	}
	if used == nil || m.refused[used.ID] != "" {
		return nil
	}
	return used
}

// served has a handler answer a request. Middleware first gets a handler to wrap.
func (m *Model) served(function *types.Func, c *plan.Callable, result types.Type) *plan.Callable {
	if m.Program.All["net/http"] == nil {
		return nil
	}
	parameter := func(name string, t types.Type) *types.Var { return types.NewParam(token.NoPos, nil, name, t) }
	var more []*types.Var
	template, next := m.spelledOut(c), len(CallOf(c).Params)
	if wrap, ok := result.Underlying().(*types.Signature); ok && wrap.Params().Len() == 1 && wrap.Results().Len() == 1 && IsHandler(wrap.Params().At(0).Type()) {
		more, result = append(more, parameter("next", wrap.Params().At(0).Type())), wrap.Results().At(0).Type()
		template = code.Format("%s($%d)", template, next)
		next++
	}
	if !IsHandler(result) {
		return nil
	}
	more = append(more, parameter("w", m.LibraryType("net/http", "ResponseWriter")), parameter("req", types.NewPointer(m.LibraryType("net/http", "Request"))))
	template = code.Format("%s.ServeHTTP($%d, $%d)", template, next, next+1)
	return m.extended(c, c.ID+".ServeHTTP", &Call{Template: template, function: function}, more, nil)
}

// IsHandler reports whether a type is one of net/http's two for a handler.
func IsHandler(t types.Type) bool { return Is(t, "net/http.Handler") || Is(t, "net/http.HandlerFunc") }

// asOption hands an option to the constructor that takes it, or else applies it to an object.
func (m *Model) asOption(function *types.Func, c *plan.Callable, option types.Type) *plan.Callable {
	constructor := m.constructorTaking(option)
	object := m.configured(option)
	if constructor != nil {
		// What the constructor passes on to another object is better seen where the option puts it.
		made := load.Deref(constructor.Signature().Results().At(0).Type())
		if object == nil || m.holds(made, m.facts.touchedBy(function).written) {
			return m.constructed(function, c, constructor)
		}
	}
	if object == nil {
		return nil
	}
	apply := option.Underlying().(*types.Signature)
	call := &Call{Template: code.Cat(code.Name(function), "($*)($0)"), Params: typesOf(apply.Params()), Applies: true, function: function}
	applied := &plan.Callable{ID: c.ID + "()", Name: c.Name, Form: plan.Method, Receiver: object}
	own := function.Signature()
	return m.callable(applied, call, types.NewSignatureType(nil, nil, nil, own.Params(), apply.Results(), own.Variadic()))
}

// configured returns the object that an option such as func(*Server) changes, or nil if a test cannot make one.
func (m *Model) configured(option types.Type) *plan.Type {
	apply, ok := option.Underlying().(*types.Signature)
	if !ok || !isOption(option) {
		return nil
	}
	if results := apply.Results().Len(); results > 1 || results == 1 && !failable(apply) {
		return nil
	}
	object := m.describe(load.Deref(apply.Params().At(0).Type()))
	if !m.buildable(object) || m.ownStruct(object) == nil {
		return nil
	}
	return object
}

// constructorTaking returns the package's best function that makes a struct from any number of options, or nil.
func (m *Model) constructorTaking(option types.Type) *types.Func {
	named, ok := option.(*types.Named)
	if !ok || named.Obj().Pkg() != m.own() || !isOption(option) {
		return nil
	}
	for _, t := range m.ownTypes() {
		if _, isStruct := t.Underlying().(*types.Struct); !isStruct {
			continue
		}
		for _, maker := range m.returning(t) {
			signature := maker.Signature()
			if !signature.Variadic() || signature.Recv() != nil || signature.TypeParams() != nil || m.reachesOut(maker) {
				continue
			}
			last := signature.Params().At(signature.Params().Len() - 1).Type()
			if types.Identical(last, types.NewSlice(option)) {
				return maker
			}
		}
	}
	return nil
}

// isOption reports whether a type may be that of options. An interface whose methods are exported is a collaborator,
// such as a plug-in, unless its name says otherwise.
func isOption(t types.Type) bool {
	if contract, ok := t.Underlying().(*types.Interface); ok {
		isExported := slices.ContainsFunc(slices.Collect(contract.Methods()), (*types.Func).Exported)
		return !contract.Empty() && (!isExported || strings.HasSuffix(t.String(), "Option"))
	}
	apply, ok := t.Underlying().(*types.Signature)
	return ok && apply.Params().Len() == 1 && load.IsPointer(apply.Params().At(0).Type())
}

// holds reports whether a struct has one of some fields, itself or in a struct that is part of it.
func (m *Model) holds(t types.Type, fields map[types.Object]bool) bool {
	u, ok := t.Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return fields[f.Origin()] || m.holds(f.Type(), fields) })
}

func (m *Model) constructed(function *types.Func, c *plan.Callable, constructor *types.Func) *plan.Callable {
	more := slices.Collect(constructor.Signature().Params().Variables())
	more = more[:len(more)-1]
	template := code.Cat(code.Name(constructor), "(")
	for i := range more {
		template.Add("$%d, ", len(c.Params)+i)
	}
	template = code.Cat(template, m.spelledOut(c), ")")
	call := &Call{Template: template, function: function, user: constructor}
	return m.extended(c, constructor.Name()+"("+c.ID+")", call, more, constructor.Signature().Results())
}

// spelledOut returns a callable's template with each argument named, so that more can follow.
func (m *Model) spelledOut(c *plan.Callable) code.Text {
	var args []code.Text
	for i := range CallOf(c).Params {
		args = append(args, code.Cat("$", i))
	}
	return code.Fill(CallOf(c).Template, args, code.Join(args[len(args)-len(c.Params):], ", "))
}

// extended returns a callable with c's receiver and parameters, and then some more.
func (m *Model) extended(c *plan.Callable, id string, call *Call, more []*types.Var, results *types.Tuple) *plan.Callable {
	own := call.function.Signature()
	call.Params = slices.Clone(CallOf(c).Params[:len(CallOf(c).Params)-len(c.Params)])
	params := types.NewTuple(append(slices.Collect(own.Params().Variables()), more...)...)
	longer := m.callable(&plan.Callable{ID: id, Name: c.Name, Form: c.Form, Receiver: c.Receiver}, call, types.NewSignatureType(nil, nil, nil, params, results, false))
	copy(longer.Params, c.Params)
	return longer
}
