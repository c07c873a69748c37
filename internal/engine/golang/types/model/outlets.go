package model

import (
	"fmt"
	"go/types"
	"slices"

	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// An outlet is a value through which code writes to a recorder or a buffer, as a handler does through its context.
// Each is a Sink, so that it gets a step of its own, and what was written is read after the call.

// outlets returns the ways to make a value of a type as one: the project's helpers, and then its constructors.
func (m *Model) outlets(t types.Type) []*plan.Type {
	named, ok := load.Deref(t).(*types.Named)
	if !ok || !m.Spellable(named) {
		return nil
	}
	if made := m.helperOutlets(named); made != nil {
		return made
	}
	return m.constructedOutlets(named)
}

// sinkOf describes a type that collects output, or returns nil.
func (m *Model) sinkOf(t types.Type) *plan.Type {
	switch {
	case Is(load.Deref(t), "net/http/httptest.ResponseRecorder"):
		return m.recorder()
	case load.IsPointer(t) && Is(load.Deref(t), "bytes.Buffer"):
		return m.buffer()
	}
	return nil
}

// helperOutlets describes what the helpers give that also return the sink behind it.
func (m *Model) helperOutlets(t *types.Named) (outlets []*plan.Type) {
	if m.sinkOf(types.NewPointer(t)) != nil {
		return nil
	}
	for _, result := range m.helperResults(t) {
		results := swapped(typesOf(result.function.Signature().Results()), result.index)
		at := slices.IndexFunc(results, func(other types.Type) bool { return m.sinkOf(other) != nil })
		if at <= 0 {
			continue
		}
		plain := m.helper(result)
		if m.refused[plain.ID] != "" {
			continue
		}
		sink := m.sinkOf(results[at])
		outlet := m.shared(fmt.Sprint(m.Name(t), " with ", sink.Name, " ", at), func(into *plan.Type) { m.readThrough(into, sink, at) })
		if len(outlet.Makers) < limits.Helpers {
			m.makes(outlet, plain)
		}
		if !slices.Contains(outlets, outlet) {
			outlets = append(outlets, outlet)
		}
	}
	return outlets
}

// readThrough gives an outlet the readers of the sink that its maker returns at an index.
func (m *Model) readThrough(outlet, sink *plan.Type, index int) {
	outlet.Sink = true
	for _, method := range sink.Methods {
		reader, call := *method, *CallOf(method)
		call.OfResult = index
		reader.ID, reader.Receiver, reader.Detail = method.ID+" of "+outlet.Name, outlet, &call
		m.Callables[reader.ID], outlet.Methods = &reader, append(outlet.Methods, &reader)
	}
}

// makes adds a copy of a maker whose result is an outlet, unless that has it already.
func (m *Model) makes(outlet *plan.Type, plain *plan.Callable) {
	maker := *plain
	maker.ID, maker.Result = plain.ID+" as "+outlet.Name, outlet
	if m.Callables[maker.ID] == nil {
		m.Callables[maker.ID], outlet.Makers = &maker, append(outlet.Makers, &maker)
	}
}

// constructedOutlets describes the project's implementations of an interface that only wrap a response and the like.
func (m *Model) constructedOutlets(t *types.Named) (outlets []*plan.Type) {
	contract, isInterface := t.Underlying().(*types.Interface)
	if !isInterface || contract.Empty() || !m.Program.Owns(t.Obj()) {
		return nil
	}
	for _, pkg := range m.Program.Local {
		seen := m.own()
		if pkg != m.Program.Main {
			seen = m.Program.Import(pkg.Meta.PkgPath)
		}
		if seen == nil || !isMeantFor(seen, t, contract) {
			continue
		}
		for _, function := range load.Only[*types.Func](declared(seen)) {
			if !m.wrapsResponse(function, contract) {
				continue
			}
			plain := m.packageFunction(function, function.Signature(), nil)
			if m.refused[plain.ID] != "" {
				continue
			}
			outlet := m.shared(m.Name(t)+" from "+plain.ID, func(into *plan.Type) { into.Sink = true })
			m.makes(outlet, plain)
			outlets = append(outlets, outlet)
		}
	}
	return outlets[:min(len(outlets), limits.Implementations)]
}

// wrapsResponse reports whether a function is a harmless constructor of an implementation, whose only collaborator is a ResponseWriter.
func (m *Model) wrapsResponse(function *types.Func, contract *types.Interface) bool {
	signature := function.Signature()
	if !m.Visible(function) || m.isHelper(function) || m.makerRank(function) != 0 || signature.TypeParams() != nil {
		return false
	}
	if signature.Results().Len() != 1 || !types.Implements(signature.Results().At(0).Type(), contract) {
		return false
	}
	params := typesOf(signature.Params())
	others := slices.DeleteFunc(slices.Clone(params), func(t types.Type) bool { return Is(t, "net/http.ResponseWriter") })
	return len(others) < len(params) && !slices.ContainsFunc(others, m.isCollaboratorType) && !mayAct(m.graph.Node(function))
}
