package harness

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/internal/engine/plan"
)

var (
	anyType    = reflect.TypeFor[any]()
	errorType  = reflect.TypeFor[error]()
	stringType = reflect.TypeFor[string]()
	timeType   = reflect.TypeFor[time.Time]()
)

// variadicPrefix begins the name of a list that is spread.
const variadicPrefix = "..."

// plainTypes are the types of values that name none.
var plainTypes = map[plan.Kind]reflect.Type{
	plan.Bool: reflect.TypeFor[bool](), plan.Int: reflect.TypeFor[int](), plan.Float: reflect.TypeFor[float64](),
	plan.String: stringType, plan.Path: stringType, plan.Bytes: reflect.TypeFor[[]byte](), plan.Time: timeType,
	plan.List: reflect.TypeFor[[]any](), plan.Map: reflect.TypeFor[map[string]any](),
}

func addressable(v reflect.Value) reflect.Value {
	held := reflect.New(v.Type()).Elem()
	held.Set(v)
	return held
}

// build makes a value that can be assigned to t.
func (x *execution) build(v plan.Value, t reflect.Type) reflect.Value {
	if t == valueType {
		return reflect.ValueOf(v)
	}
	switch v.Kind {
	case plan.Null, plan.Omit:
		return reflect.Zero(t)
	case plan.Var:
		return adapt(x.vars[v.Index()], t)
	case plan.Make:
		function, args := x.prepare(v.Name, v.Items)
		return adapt(first(x.setUp(v.Name, function, args)), t)
	case plan.Error:
		return adapt(reflect.ValueOf(errors.New(v.Text)), t)
	case plan.Ref:
		for _, e := range slices.Concat(x.Errors, x.Markers) {
			if e.Name == v.Name {
				return adapt(reflect.ValueOf(e.Pointer).Elem(), t)
			}
		}
		invalid("there is no sentinel %s", v.Name)
	case plan.Stub:
		return adapt(x.stub(v), t)
	}
	switch t.Kind() {
	case reflect.Interface:
		concrete := x.types[v.Name]
		if concrete == nil || concrete.Kind() == reflect.Interface {
			concrete = plainTypes[v.Kind]
		}
		return adapt(addressable(x.build(v, concrete)), t)
	case reflect.Pointer:
		return addressable(x.build(v, t.Elem())).Addr().Convert(t)
	case reflect.Func:
		return x.fake(v, t)
	}
	built := reflect.New(t).Elem()
	x.fill(built, v)
	return built
}

func isAbsent(v reflect.Value) bool {
	return !v.IsValid() || (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface || v.Kind() == reflect.Func) && v.IsNil()
}

// adapt takes a value's address, or follows it, as a test would.
func adapt(v reflect.Value, t reflect.Type) reflect.Value {
	switch {
	case isAbsent(v):
		invalid("an earlier call gave nothing to work with")
	case v.Type().AssignableTo(t):
		return v
	case v.CanAddr() && v.Addr().Type().AssignableTo(t):
		return v.Addr()
	case v.Kind() == reflect.Pointer && v.Type().Elem().AssignableTo(t):
		return v.Elem()
	}
	invalid("%s is not %s", v.Type(), t)
	return v
}

func (x *execution) fill(target reflect.Value, v plan.Value) {
	t := target.Type()
	var err error
	switch v.Kind {
	case plan.Bool:
		target.SetBool(v.Text == "true")
	case plan.Int, plan.Float:
		err = fillNumber(target, v.Text)
	case plan.Path:
		target.SetString(x.makePath(v))
	case plan.String, plan.Bytes:
		if t.Kind() == reflect.String {
			target.SetString(dataOf(v))
		} else {
			target.SetBytes([]byte(dataOf(v)))
		}
	case plan.Time:
		target.Set(reflect.ValueOf(parseTime(v.Text)))
	case plan.List:
		if t.Kind() == reflect.Slice && (len(v.Items) > 0 || !strings.HasPrefix(v.Name, variadicPrefix)) {
			target.Set(reflect.MakeSlice(t, len(v.Items), len(v.Items)))
		}
		for i, item := range v.Items {
			target.Index(i).Set(x.build(item, t.Elem()))
		}
	case plan.Map:
		target.Set(reflect.MakeMap(t))
		for i := 0; i+1 < len(v.Items); i += 2 {
			target.SetMapIndex(x.build(v.Items[i], t.Key()), x.build(v.Items[i+1], t.Elem()))
		}
		if target.Len()*2 != len(v.Items) {
			invalid("a map literal cannot repeat a key")
		}
	case plan.Record:
		for _, f := range v.Fields {
			member := unlocked(target.FieldByName(f.Name))
			member.Set(x.build(f.Value, member.Type()))
		}
	default:
		invalid("a %s cannot be a %s", v.Kind, t)
	}
	if err != nil {
		invalid("%s does not fit %s", v.Text, t)
	}
}

// dataOf returns the content of a string or bytes value.
func dataOf(v plan.Value) string {
	if v.Kind == plan.Bytes {
		return string(v.Data())
	}
	return v.Text
}

func fillNumber(target reflect.Value, text string) error {
	bits := target.Type().Bits()
	switch {
	case target.CanInt():
		n, err := strconv.ParseInt(text, 10, bits)
		target.SetInt(n)
		return err
	case target.CanUint():
		n, err := strconv.ParseUint(text, 10, bits)
		target.SetUint(n)
		return err
	case target.CanComplex():
		f, err := strconv.ParseFloat(text, bits/2)
		target.SetComplex(complex(f, 0))
		return err
	}
	f, err := strconv.ParseFloat(strings.TrimSuffix(text, "inity"), bits)
	target.SetFloat(f)
	return err
}

func parseTime(text string) time.Time {
	t, err := time.Parse(time.RFC3339Nano, text)
	if err != nil {
		invalid("%s is not a time", text)
	}
	return t.UTC()
}
