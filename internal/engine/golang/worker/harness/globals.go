package harness

import (
	"reflect"

	"assay/internal/engine/plan"
)

// Global is a part of a package-level variable. Read returns a pointer to its value.
type Global struct {
	Name string
	Read func() any
}

// readGlobals encodes the variables that show what a callable does.
func (x *execution) readGlobals(id string) []plan.Value {
	values := make([]plan.Value, len(x.Globals[id]))
	for i, global := range x.Globals[id] {
		values[i] = x.readGlobal(global)
	}
	return values
}

func (x *execution) readGlobal(global Global) (value plan.Value) {
	defer func() {
		// A pointer on the way to it is nil.
		if recover() != nil {
			value = opaque
		}
	}()
	return x.encodeWhole(reflect.ValueOf(global.Read()).Elem())
}

// changedGlobals returns those of a callable's variables that no longer hold what they did.
func (x *execution) changedGlobals(id string, before []plan.Value) (changed []plan.Field) {
	for i, after := range x.readGlobals(id) {
		if !reflect.DeepEqual(before[i], after) {
			changed = append(changed, plan.Field{Name: x.Globals[id][i].Name, Value: after})
		}
	}
	return changed
}
