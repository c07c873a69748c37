package harness

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"assay/internal/engine/golang/worker/probe"
	"assay/internal/engine/plan"
)

var (
	null   = plan.Value{Kind: plan.Null}
	opaque = plan.Value{Kind: plan.Opaque}
)

func (x *execution) encodeResults(results []reflect.Value) *plan.Value {
	if len(results) == 0 {
		return nil
	}
	failed := failure(results) != nil
	items := make([]plan.Value, len(results))
	for i, r := range results {
		switch {
		case failed && i < len(results)-1:
			items[i] = opaque
		case r.Type() == headersType:
			items[i] = x.encodeHeaders(r.Interface().(Headers))
		case r.Type() == exitType:
			items[i] = x.encodeExit(r.Interface().(Exit))
		case r.Type() == responseType:
			items[i] = x.encodeResponse(r.Interface().(Response))
		case r.Kind() == reflect.Chan, r.Kind() == reflect.Func:
			items[i] = x.drain(r)
		default:
			items[i] = x.encodeWhole(r)
		}
	}
	if len(items) == 1 {
		return &items[0]
	}
	return &plan.Value{Kind: plan.Tuple, Items: items}
}

func (x *execution) encodeWhole(v reflect.Value) plan.Value {
	x.room = x.Limits.Parts
	encoded := x.encode(v, 0)
	if x.room < 0 {
		return opaque
	}
	return encoded
}

func (x *execution) encode(v reflect.Value, depth int) plan.Value {
	if x.room--; x.room < 0 || depth > x.Limits.Depth {
		x.room = -1
		return opaque
	}
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer, reflect.Slice, reflect.Map, reflect.Func, reflect.Chan:
		if v.IsNil() {
			return null
		}
	}
	if v.Kind() == reflect.Interface {
		return x.encodeDynamic(v, depth)
	}
	if name := x.markerAt(v); name != "" {
		return plan.Value{Kind: plan.Ref, Name: name}
	}
	encoded := x.encodeContent(v, depth)
	if t := v.Type(); encoded.Kind != plan.Opaque && encoded.Kind != plan.Time && (t.PkgPath() != "" || t.Name() == "") {
		encoded.Name = x.names[t].Name
	}
	return encoded
}

// markerAt returns the name of the marker that is the same pointer as v, or "".
func (x *execution) markerAt(v reflect.Value) string {
	if v.Kind() != reflect.Pointer {
		return ""
	}
	for _, marker := range x.Markers {
		held := reflect.ValueOf(marker.Pointer).Elem()
		if held.Type() == v.Type() && held.Pointer() == v.Pointer() {
			return marker.Name
		}
	}
	return ""
}

// encodeDynamic encodes what an interface holds, under a type that a test can name.
func (x *execution) encodeDynamic(v reflect.Value, depth int) plan.Value {
	if !v.CanInterface() {
		return opaque
	}
	if err, isError := v.Interface().(error); isError && v.Type() == errorType {
		return x.encodeError(err)
	}
	held := v.Elem()
	known, nameable := x.names[held.Type()]
	if !nameable {
		return opaque
	}
	encoded := x.encode(held, depth+1)
	if encoded.Kind == plan.Null || encoded.Kind == plan.Opaque || encoded.Kind == plan.Time && held.Type() != timeType {
		return plan.Value{Kind: plan.Object, Name: known.Name}
	}
	if encoded.Kind != plan.Time && encoded.Kind != plan.Ref {
		encoded.Name = known.Name
	}
	return encoded
}

func (x *execution) encodeContent(v reflect.Value, depth int) plan.Value {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer:
		if v.Elem().Kind() == reflect.Struct && v.Type().Elem() != timeType {
			return x.encodeStruct(v.Elem(), v, depth)
		}
		if inner := x.encode(v.Elem(), depth+1); inner.Kind != plan.Null && v.Elem().Kind() != reflect.Interface {
			return inner
		}
	case v.Type() == timeType:
		return encodeTime(v)
	case kind == reflect.Struct:
		return x.encodeStruct(v, v, depth)
	case kind == reflect.String:
		return x.encodeString(v.String())
	case kind == reflect.Slice && v.Type().Elem() == reflect.TypeFor[byte]():
		if text := x.encodeString(string(v.Bytes())); text.Kind != plan.Opaque && !strings.Contains(text.Text, plan.TempFolder) {
			return plan.Binary(v.Bytes())
		}
	case kind == reflect.Slice, kind == reflect.Array:
		list := plan.Value{Kind: plan.List}
		for i := 0; i < v.Len() && x.room >= 0; i++ {
			list.Items = append(list.Items, x.encode(v.Index(i), depth+1))
		}
		return list
	case kind == reflect.Map:
		return x.encodeMap(v, depth)
	default:
		return encodeScalar(v)
	}
	return opaque
}

func encodeScalar(v reflect.Value) plan.Value {
	switch {
	case v.Kind() == reflect.Bool:
		return plan.Boolean(v.Bool())
	case v.CanInt():
		return plan.Integer(v.Int())
	case v.CanUint() && v.Kind() != reflect.Uintptr:
		return plan.Value{Kind: plan.Int, Text: strconv.FormatUint(v.Uint(), 10)}
	case v.CanFloat():
		return encodeFloat(v.Float(), v.Type().Bits())
	case v.CanComplex() && imag(v.Complex()) == 0:
		return encodeFloat(real(v.Complex()), v.Type().Bits()/2)
	}
	return opaque
}

func encodeFloat(f float64, bits int) plan.Value {
	if f == 0 {
		return plan.Number(0) // == cannot tell the two zeros apart
	}
	// A float32 gets only the digits that it needs.
	shortest, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'g', -1, bits), 64)
	return plan.Number(shortest)
}

func (x *execution) encodeString(s string) plan.Value {
	if x.probe.Folder != "" {
		s = strings.ReplaceAll(s, x.probe.Folder, plan.TempFolder)
	}
	switch {
	case x.probe.Test.Folder != "" && strings.Contains(s, x.probe.Test.Folder):
		return opaque // No variable of the test holds that path.
	case len(s) > x.Limits.Text, strings.Contains(s, x.Root), strings.Contains(s, probe.Settings["PWD"]):
		return opaque
	case !utf8.ValidString(s):
		encoded := plan.Binary([]byte(s))
		encoded.Name = "string"
		return encoded
	}
	return plan.Str(s)
}

// encodeTime names a time "local" unless it is identical to one written in UTC.
func encodeTime(v reflect.Value) plan.Value {
	if !v.CanInterface() {
		return opaque
	}
	t, _ := v.Interface().(time.Time)
	if year := t.UTC().Year(); year < 1 || year > 9999 {
		return opaque
	}
	encoded := plan.Value{Kind: plan.Time, Text: t.UTC().Format(time.RFC3339Nano)}
	if !reflect.DeepEqual(t, t.UTC().Round(0)) {
		encoded.Name = "local"
	}
	return encoded
}

func (x *execution) encodeMap(v reflect.Value, depth int) plan.Value {
	var pairs [][2]plan.Value
	for entry := v.MapRange(); entry.Next() && x.room >= 0; {
		key := x.encode(entry.Key(), depth+1)
		if key.Kind == plan.Opaque || key.Kind == plan.Object || key.Text == "NaN" || entry.Key().Kind() == reflect.Pointer {
			return opaque
		}
		pairs = append(pairs, [2]plan.Value{key, x.encode(entry.Value(), depth+1)})
	}
	slices.SortFunc(pairs, func(a, b [2]plan.Value) int { return order(a[0], b[0]) })
	encoded := plan.Value{Kind: plan.Map}
	for _, pair := range pairs {
		encoded.Items = append(encoded.Items, pair[0], pair[1])
	}
	return encoded
}

func order(a, b plan.Value) int {
	if a.Kind == plan.Int && b.Kind == plan.Int && len(a.Text) != len(b.Text) {
		return len(a.Text) - len(b.Text)
	}
	if a.Text != b.Text {
		return strings.Compare(a.Text, b.Text)
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}

// encodeStruct gives a record if a test can write the struct whole, and else
// an object with what its API shows. The holder is the struct or its pointer.
func (x *execution) encodeStruct(v, holder reflect.Value, depth int) plan.Value {
	t := v.Type()
	known, nameable := x.names[t]
	if known.Artificial {
		return opaque
	}
	whole := nameable || t.Name() == ""
	encoded := plan.Value{Kind: plan.Record}
	for i := range t.NumField() {
		whole = whole && (known.Open || t.Field(i).IsExported())
	}
	if !whole {
		encoded.Kind = plan.Object
		if !holder.CanInterface() {
			return opaque
		}
		if stringer, ok := holder.Interface().(fmt.Stringer); ok {
			if text := x.encodeString(x.peek(stringer)); text.Kind == plan.String && text.Text != "" {
				encoded.Text = text.Text
				return encoded
			}
		}
	}
	for i := range t.NumField() {
		f := t.Field(i)
		// What an object leaves at zero would fill a test with noise.
		if whole && f.Name != "_" || f.IsExported() && depth < 3 && !v.Field(i).IsZero() {
			encoded.Fields = append(encoded.Fields, plan.Field{Name: f.Name, Value: x.encode(v.Field(i), depth+1)})
		}
	}
	// That a pointer is not nil is not worth a test.
	if !whole && len(encoded.Fields) == 0 {
		return opaque
	}
	return encoded
}

// encodeError gives a sentinel by name, and any other error by its message,
// with the sentinel that it wraps as its one item.
func (x *execution) encodeError(err error) plan.Value {
	if errors.Is(err, syscall.EACCES) || errors.Is(err, syscall.EPERM) {
		probe.Note(plan.Effect{Kind: "write", Via: "a library", On: err.Error()})
	}
	message := x.encodeString(err.Error())
	encoded := plan.Value{Kind: plan.Error, Name: "error"}
	// The system's own wording varies between platforms.
	var systemError *fs.PathError
	if message.Kind == plan.String && !errors.As(err, &systemError) {
		encoded.Text = message.Text
	}
	for _, named := range x.Errors {
		sentinel, _ := reflect.ValueOf(named.Pointer).Elem().Interface().(error)
		if sentinel == nil || !errors.Is(err, sentinel) {
			continue
		}
		ref := plan.Value{Kind: plan.Ref, Name: named.Name, Text: "error"}
		if encoded.Text == "" || encoded.Text == sentinel.Error() {
			return ref
		}
		encoded.Items = []plan.Value{ref}
		break
	}
	return encoded
}

// operand encodes one side of a comparison.
func (x *execution) operand(side any) plan.Value {
	switch side := side.(type) {
	case probe.Pattern:
		return plan.Value{Kind: plan.Regex, Text: string(side)}
	case probe.Members:
		list := plan.Value{Kind: plan.List}
		for _, item := range *side.Items {
			list.Items = append(list.Items, x.operand(item))
		}
		slices.SortFunc(list.Items, order)
		list.Items = list.Items[:min(len(list.Items), 32)]
		return list
	}
	v := reflect.ValueOf(side)
	if v.Kind() != reflect.String {
		return encodeScalar(v)
	}
	if v.Len() > 256 {
		return opaque
	}
	return x.encodeString(v.String())
}
