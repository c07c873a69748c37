package harness

import (
	"reflect"
	"runtime"

	"assay/internal/engine/plan"
)

// drain reads a result that is a channel or an iterator, as a test's loop would.
func (x *execution) drain(v reflect.Value) plan.Value {
	if v.IsNil() {
		return null
	}
	yields := plan.Value{Kind: plan.Yields}
	t := v.Type()
	if t.Kind() == reflect.Chan {
		if t.ChanDir()&reflect.RecvDir == 0 {
			return opaque
		}
		for waits := 0; len(yields.Items) < x.Limits.Yields; {
			item, open := v.TryRecv()
			switch {
			case open:
				yields.Items = append(yields.Items, x.encodeWhole(item))
			case item.IsValid():
				return yields
			case waits > 200:
				return opaque
			default:
				waits++
				runtime.Gosched()
			}
		}
		yields.Text = "more"
		return yields
	}
	if !x.Sequences || !isSequence(t) {
		return opaque
	}
	v.Call([]reflect.Value{reflect.MakeFunc(t.In(0), func(args []reflect.Value) []reflect.Value {
		item := x.encodeWhole(args[0])
		if len(args) == 2 {
			item = plan.Value{Kind: plan.Tuple, Items: []plan.Value{item, x.encodeWhole(args[1])}}
		}
		if yields.Items = append(yields.Items, item); len(yields.Items) == x.Limits.Yields {
			yields.Text = "more"
		}
		return []reflect.Value{reflect.ValueOf(yields.Text == "")}
	})})
	return yields
}

func isSequence(t reflect.Type) bool {
	if t.NumIn() != 1 || t.NumOut() != 0 || t.In(0).Kind() != reflect.Func {
		return false
	}
	yield := t.In(0)
	return (yield.NumIn() == 1 || yield.NumIn() == 2) && yield.NumOut() == 1 && yield.Out(0) == reflect.TypeFor[bool]()
}
