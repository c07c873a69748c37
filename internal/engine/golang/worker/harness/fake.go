package harness

import (
	"fmt"
	"reflect"
	"slices"

	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/golang/worker/probe"
	"assay/internal/engine/plan"
)

const mostCalls = 200

// madeCall keeps its arguments as they are, since a test looks at them last.
type madeCall struct {
	label string
	args  []reflect.Value
}

// fake makes a function that records its calls and gives the planned replies.
func (x *execution) fake(v plan.Value, t reflect.Type) reflect.Value {
	if v.Kind != plan.Func {
		invalid("a %s cannot be a function", v.Kind)
	}
	count, dependency := 0, x.mocking
	return reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
		if dependency != "" {
			probe.Use(dependency)
		}
		if dependency == ids.Server {
			probe.Sends(args[1].String())
		}
		results := make([]reflect.Value, t.NumOut())
		for i := range results {
			results[i] = reflect.New(t.Out(i)).Elem()
		}
		if x.peeking {
			x.peeked = true
			return results
		}
		if !x.calledAside && x.hasOthers() {
			x.calledAside = goroutineName() != x.goroutine
		}
		if x.calls = append(x.calls, madeCall{v.Text, args}); len(x.calls) > mostCalls {
			invalid("it calls a fake more often than a test can list")
		}
		if len(v.Items) > 0 && len(results) > 0 {
			x.reply(v.Items[min(count, len(v.Items)-1)], args, results)
		}
		count++
		return results
	})
}

// peek returns an object's own string form, unless that calls a fake: a test
// would then count calls that the plan did not make.
func (x *execution) peek(stringer fmt.Stringer) string {
	x.peeking, x.peeked = true, false
	defer func() {
		x.peeking = false
		_ = recover() // a String method that panics gives nothing to assert
	}()
	if text := stringer.String(); !x.peeked {
		return text
	}
	return ""
}

func (x *execution) reply(v plan.Value, args, results []reflect.Value) {
	defer func() {
		if r := recover(); r != nil {
			invalid("a reply could not be built: %v", r)
		}
	}()
	last := results[len(results)-1]
	switch v.Kind {
	case plan.Throw:
		if last.Type() != errorType {
			invalid("the fake cannot return an error")
		}
		last.Set(x.build(v.Items[0], errorType))
	case plan.Echo:
		i := v.Index()
		if i >= len(args) || !args[i].Type().AssignableTo(results[0].Type()) {
			invalid("the fake cannot return its argument")
		}
		results[0].Set(args[i])
	case plan.Tuple:
		for i, item := range v.Items {
			results[i].Set(x.build(item, results[i].Type()))
		}
	default:
		results[0].Set(x.build(v, results[0].Type()))
	}
}

func (x *execution) stub(v plan.Value) reflect.Value {
	stub := reflect.New(reflect.TypeOf(x.Fakes[v.Name]).Elem())
	for _, f := range v.Fields {
		if f.Value.Kind != plan.Omit {
			method := stub.Elem().FieldByName("F" + f.Name)
			method.Set(x.build(f.Value, method.Type()))
			if isGetter(method.Type()) {
				x.out.Getters = append(x.out.Getters, f.Value.Text)
			}
		}
	}
	return stub
}

// isGetter reports whether a method takes nothing and gives a value. One that can fail does some work.
func isGetter(method reflect.Type) bool {
	return method.NumIn() == 0 && method.NumOut() > 0 && method.Out(method.NumOut()-1) != errorType
}

// askedGetter reports whether the code has got a value from a fake's getter.
func (x *execution) askedGetter() bool {
	return slices.ContainsFunc(x.calls, func(c madeCall) bool { return slices.Contains(x.out.Getters, c.label) })
}

// Missing ends a plan whose fake lacks a method that the code calls.
func Missing(method string) { invalid("the fake has no %s", method) }

func (x *execution) encodeCalls() {
	for _, c := range x.calls {
		call := plan.Call{Label: c.label}
		for _, arg := range c.args {
			switch t := arg.Type(); {
			case t.Kind() == reflect.Func, t.Kind() == reflect.Chan, t.Kind() == reflect.Interface && t.NumMethod() > 0, x.names[t].Handle:
				call.Args = append(call.Args, opaque)
			default:
				call.Args = append(call.Args, x.encodeWhole(arg))
			}
		}
		x.out.Calls = append(x.out.Calls, call)
	}
}
