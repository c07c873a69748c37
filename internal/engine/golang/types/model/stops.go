package model

import (
	"go/types"
	"maps"
	"slices"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/reach"
	"assay/internal/engine/golang/worker/stops"
	"assay/internal/engine/plan"
)

// stopNames are those of the methods that end an object's goroutines, likeliest first.
var stopNames = []string{"Stop", "Close", "Shutdown", "stop", "close", "shutdown"}

// findStops pairs each call that may start a goroutine with the method that stops it.
func (m *Model) findStops() {
	for _, id := range slices.Sorted(maps.Keys(m.Callables)) {
		c := m.Callables[id]
		call := CallOf(c)
		if !m.startsGoroutines(call.function) && !m.startsGoroutines(call.user) {
			continue
		}
		if c.Receiver != nil {
			call.Stop = stops.Rule{Method: m.stopper(call.Params[0])}
		}
		if call.Stop.Method == "" && len(call.Results) > 0 && call.Cleanup == 0 {
			call.Stop = stops.Rule{Method: m.stopper(call.Results[0]), OfResult: true}
		}
	}
}

func (m *Model) startsGoroutines(function *types.Func) bool {
	if function == nil || m.graph.Node(function) == nil {
		return false
	}
	called := reach.Reached([]*reach.Node{m.graph.Node(function)}, isCall)
	return slices.ContainsFunc(called, func(node *reach.Node) bool { return node.Concurrent })
}

// stopper returns the ID of the method that stops a value of a type, or "". It adds the call that a cleanup makes of it.
func (m *Model) stopper(t types.Type) string {
	owner, ok := load.Deref(t).(*types.Named)
	if !ok || !m.Spellable(owner) {
		return ""
	}
	for _, name := range stopNames {
		object, _, _ := types.LookupFieldOrMethod(owner, true, m.own(), name)
		method, _ := object.(*types.Func)
		if method == nil || !m.Visible(method) {
			continue
		}
		call := &Call{Params: []types.Type{t}, Results: typesOf(method.Signature().Results()), function: method}
		switch params := typesOf(method.Signature().Params()); {
		case len(params) == 0:
			call.Template = code.Raw("$0." + name + "()")
		case len(params) == 1 && Is(params[0], "context.Context"):
			call.Template = code.Template("$0." + name + "(@(context).Background())")
		default:
			continue
		}
		// It is no step of a plan, so nothing would guard an effect that it has only on another machine.
		if mayAct(m.graph.Node(method)) {
			return ""
		}
		if !types.IsInterface(owner) {
			call.Params[0] = types.NewPointer(owner)
		}
		id := m.Name(owner) + "." + name
		m.cleanups[id] = &plan.Callable{ID: stops.Prefix + id, Name: name, Form: plan.Method, Detail: call}
		return id
	}
	return ""
}

// Cleanup returns the call that a test makes of a stopping method as it ends.
func (m *Model) Cleanup(method string) *plan.Callable { return m.cleanups[method] }
