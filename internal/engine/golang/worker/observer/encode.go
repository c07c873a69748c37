package observer

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"assay/internal/engine/plan"
)

// A larger value would make no readable test. The bound on parts also ends a cycle.
const (
	mostParts = 200
	mostBytes = 1_000
)

// encoder reads an argument. Unlike the harness's, it needs no registry and calls no method of the user's.
type encoder struct{ room int }

func encode(arg any) plan.Value {
	e := encoder{mostParts}
	return e.value(reflect.ValueOf(arg))
}

// opaque returns a value that no plan can repeat, and that differs as its mark does.
func opaque(mark any) plan.Value {
	return plan.Value{Kind: plan.Opaque, Text: strconv.FormatUint(digestOf(mark), 16)}
}

func (e *encoder) value(v reflect.Value) plan.Value {
	e.room--
	switch kind := v.Kind(); {
	case e.room < 0:
		return opaque(nil)
	case kind == reflect.Invalid, kind == reflect.Func && v.IsNil():
		return plan.Value{Kind: plan.Null}
	case kind == reflect.Pointer, kind == reflect.Interface:
		return e.value(v.Elem())
	}
	encoded := e.content(v)
	encoded.Name = v.Type().Name()
	return encoded
}

func (e *encoder) content(v reflect.Value) plan.Value {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return plan.Boolean(v.Bool())
	case v.CanInt():
		return plan.Integer(v.Int())
	case v.CanUint():
		return plan.Value{Kind: plan.Int, Text: strconv.FormatUint(v.Uint(), 10)}
	case v.CanFloat():
		// A float32 gets only the digits that it needs.
		shortest, _ := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits()), 64)
		return plan.Number(shortest)
	case kind == reflect.String:
		if v.Len() > mostBytes || !utf8.ValidString(v.String()) {
			return opaque([]byte(v.String()))
		}
		return plan.Str(v.String())
	case kind == reflect.Slice && v.Type().Elem() == reflect.TypeFor[byte]():
		if v.Len() > mostBytes {
			return opaque(v.Bytes())
		}
		return plan.Binary(v.Bytes())
	case kind == reflect.Slice, kind == reflect.Array:
		list := plan.Value{Kind: plan.List}
		for i := 0; i < v.Len() && e.room >= 0; i++ {
			list.Items = append(list.Items, e.value(v.Index(i)))
		}
		return list
	case kind == reflect.Map:
		return e.table(v)
	case kind == reflect.Struct:
		return e.structure(v)
	}
	return opaque(nil)
}

func (e *encoder) table(v reflect.Value) plan.Value {
	var pairs [][]plan.Value
	for entry := v.MapRange(); entry.Next(); {
		pairs = append(pairs, []plan.Value{e.value(entry.Key()), e.value(entry.Value())})
		if e.room < 0 {
			return opaque(v.Len()) // Which entries were read is left to chance.
		}
	}
	slices.SortFunc(pairs, func(a, b []plan.Value) int {
		return cmp.Or(strings.Compare(a[0].Text, b[0].Text), cmp.Compare(digestOf(a), digestOf(b)))
	})
	return plan.Value{Kind: plan.Map, Items: slices.Concat(pairs...)}
}

func (e *encoder) structure(v reflect.Value) plan.Value {
	t := v.Type()
	if t == reflect.TypeFor[time.Time]() && v.CanInterface() {
		when, _ := v.Interface().(time.Time)
		return plan.Value{Kind: plan.Time, Text: when.UTC().Format(time.RFC3339Nano)}
	}
	if holdsLock(t) {
		return opaque(nil) // Another goroutine may be changing it.
	}
	encoded := plan.Value{Kind: plan.Record}
	for i := range t.NumField() {
		// As in a literal, what is nil is left out.
		if field := v.Field(i); t.Field(i).Name != "_" && !isNil(field) {
			encoded.Fields = append(encoded.Fields, plan.Field{Name: t.Field(i).Name, Value: e.value(field)})
		}
	}
	return encoded
}

func isNil(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map, reflect.Func, reflect.Chan:
		return v.IsNil()
	}
	return false
}

func holdsLock(t reflect.Type) bool {
	for i := range t.NumField() {
		field := t.Field(i).Type
		if field.Kind() == reflect.Pointer {
			field = field.Elem()
		}
		if field.PkgPath() == "sync" || field.PkgPath() == "sync/atomic" {
			return true
		}
	}
	return false
}
