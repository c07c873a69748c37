package harness

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"assay/internal/engine/golang/worker/probe"
)

func (x *execution) encodeResults(results []reflect.Value) *value {
	if len(results) == 0 {
		return nil
	}
	failed := failure(results) != nil
	items := make([]value, len(results))
	for i, r := range results {
		switch {
		case failed && i < len(results)-1:
			items[i] = opaque
		case r.Kind() == reflect.Chan, r.Kind() == reflect.Func:
			items[i] = x.drain(r)
		default:
			items[i] = x.encodeWhole(r)
		}
	}
	if len(items) == 1 {
		return &items[0]
	}
	return &value{Kind: kindTuple, Items: items}
}

func (x *execution) encodeWhole(v reflect.Value) value {
	x.room = x.Limits.Parts
	encoded := x.encode(v, 0)
	if x.room < 0 {
		return opaque
	}
	return encoded
}

func (x *execution) encode(v reflect.Value, depth int) value {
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
	encoded := x.encodeContent(v, depth)
	if t := v.Type(); encoded.Kind != kindOpaque && encoded.Kind != kindTime && (t.PkgPath() != "" || t.Name() == "") {
		encoded.Name = x.names[t].Name
	}
	return encoded
}

// encodeDynamic encodes what an interface holds, under a type that a test can name.
func (x *execution) encodeDynamic(v reflect.Value, depth int) value {
	if !v.CanInterface() {
		return opaque
	}
	if err, isError := v.Interface().(error); isError && v.Type() == errorType {
		return x.encodeError(err)
	}
	held := v.Elem()
	known, nameable := x.names[held.Type()]
	if !nameable {
		return value{Kind: kindObject}
	}
	encoded := x.encode(held, depth+1)
	if encoded.Kind == kindNull || encoded.Kind == kindOpaque || encoded.Kind == kindTime && held.Type() != timeType {
		return value{Kind: kindObject}
	}
	if encoded.Kind != kindTime {
		encoded.Name = known.Name
	}
	return encoded
}

func (x *execution) encodeContent(v reflect.Value, depth int) value {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer:
		if v.Elem().Kind() == reflect.Struct && v.Type().Elem() != timeType {
			return x.encodeStruct(v.Elem(), v, depth)
		}
		if inner := x.encode(v.Elem(), depth+1); inner.Kind != kindNull && v.Elem().Kind() != reflect.Interface {
			return inner
		}
	case v.Type() == timeType:
		return encodeTime(v)
	case kind == reflect.Struct:
		return x.encodeStruct(v, v, depth)
	case kind == reflect.String:
		return x.encodeString(v.String())
	case kind == reflect.Slice && v.Type().Elem() == reflect.TypeFor[byte]():
		if text := x.encodeString(string(v.Bytes())); text.Kind != kindOpaque && !strings.Contains(text.Text, tempFolder) {
			return binary(string(v.Bytes()))
		}
	case kind == reflect.Slice, kind == reflect.Array:
		list := value{Kind: kindList}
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

func encodeScalar(v reflect.Value) value {
	switch {
	case v.Kind() == reflect.Bool:
		return value{Kind: kindBool, Text: strconv.FormatBool(v.Bool())}
	case v.CanInt():
		return value{Kind: kindInt, Text: strconv.FormatInt(v.Int(), 10)}
	case v.CanUint() && v.Kind() != reflect.Uintptr:
		return value{Kind: kindInt, Text: strconv.FormatUint(v.Uint(), 10)}
	case v.CanFloat():
		return encodeFloat(v.Float(), v.Type().Bits())
	case v.CanComplex() && imag(v.Complex()) == 0:
		return encodeFloat(real(v.Complex()), v.Type().Bits()/2)
	}
	return opaque
}

func encodeFloat(f float64, bits int) value {
	text := strconv.FormatFloat(f, 'g', -1, bits)
	switch size := math.Abs(f); {
	case f == 0:
		text = "0" // == cannot tell the two zeros apart
	case math.IsInf(f, 0):
		text = strings.TrimPrefix(text, "+") + "inity"
	case size >= 1e-4 && size < 1e16:
		text = strconv.FormatFloat(f, 'f', -1, bits)
	}
	return value{Kind: kindFloat, Text: text}
}

func (x *execution) encodeString(s string) value {
	if x.probe.Folder != "" {
		s = strings.ReplaceAll(s, x.probe.Folder, tempFolder)
	}
	switch {
	case len(s) > x.Limits.Text, strings.Contains(s, x.Root), strings.Contains(s, probe.Settings["PWD"]):
		return opaque
	case !utf8.ValidString(s):
		encoded := binary(s)
		encoded.Name = "string"
		return encoded
	}
	return value{Kind: kindString, Text: s}
}

// encodeTime names a time "local" unless it is identical to one written in UTC.
func encodeTime(v reflect.Value) value {
	if !v.CanInterface() {
		return opaque
	}
	t, _ := v.Interface().(time.Time)
	if year := t.UTC().Year(); year < 1 || year > 9999 {
		return opaque
	}
	encoded := value{Kind: kindTime, Text: t.UTC().Format(time.RFC3339Nano)}
	if !reflect.DeepEqual(t, t.UTC().Round(0)) {
		encoded.Name = "local"
	}
	return encoded
}

func (x *execution) encodeMap(v reflect.Value, depth int) value {
	var pairs [][2]value
	for entry := v.MapRange(); entry.Next() && x.room >= 0; {
		key := x.encode(entry.Key(), depth+1)
		if key.Kind == kindOpaque || key.Kind == kindObject || key.Text == "NaN" || entry.Key().Kind() == reflect.Pointer {
			return opaque
		}
		pairs = append(pairs, [2]value{key, x.encode(entry.Value(), depth+1)})
	}
	slices.SortFunc(pairs, func(a, b [2]value) int { return order(a[0], b[0]) })
	encoded := value{Kind: kindMap}
	for _, pair := range pairs {
		encoded.Items = append(encoded.Items, pair[0], pair[1])
	}
	return encoded
}

func order(a, b value) int {
	if a.Kind == kindInt && b.Kind == kindInt && len(a.Text) != len(b.Text) {
		return len(a.Text) - len(b.Text)
	}
	if a.Text != b.Text {
		return strings.Compare(a.Text, b.Text)
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}

// encodeStruct gives a record if a test can write the struct whole, and else
// an object with what its API shows. The holder is the struct or its pointer.
func (x *execution) encodeStruct(v, holder reflect.Value, depth int) value {
	t := v.Type()
	known, nameable := x.names[t]
	whole := nameable || t.Name() == ""
	encoded := value{Kind: kindRecord}
	for i := range t.NumField() {
		whole = whole && (known.Open || t.Field(i).IsExported())
	}
	if !whole {
		encoded.Kind = kindObject
		if !holder.CanInterface() {
			return opaque
		}
		if stringer, ok := holder.Interface().(fmt.Stringer); ok {
			if text := x.encodeString(x.peek(stringer)); text.Kind == kindString && text.Text != "" {
				encoded.Text = text.Text
				return encoded
			}
		}
	}
	for i := range t.NumField() {
		f := t.Field(i)
		// What an object leaves at zero would fill a test with noise.
		if whole && f.Name != "_" || f.IsExported() && depth < 3 && !v.Field(i).IsZero() {
			encoded.Fields = append(encoded.Fields, field{f.Name, x.encode(v.Field(i), depth+1)})
		}
	}
	if !whole && len(encoded.Fields) == 0 && holder.Kind() == reflect.Struct {
		return opaque
	}
	return encoded
}

// encodeError gives a sentinel by name, and any other error by its message,
// with the sentinel that it wraps as its one item.
func (x *execution) encodeError(err error) value {
	if errors.Is(err, syscall.EACCES) || errors.Is(err, syscall.EPERM) {
		probe.Note(probe.Effect{Kind: "write", Via: "a library", On: err.Error()})
	}
	message := x.encodeString(err.Error())
	encoded := value{Kind: kindError, Name: "error"}
	// The system's own wording varies between platforms.
	var systemError *fs.PathError
	if message.Kind == kindString && !errors.As(err, &systemError) {
		encoded.Text = message.Text
	}
	for _, named := range x.Errors {
		sentinel, _ := reflect.ValueOf(named.Pointer).Elem().Interface().(error)
		if sentinel == nil || !errors.Is(err, sentinel) {
			continue
		}
		ref := value{Kind: kindRef, Name: named.Name, Text: "error"}
		if encoded.Text == "" || encoded.Text == sentinel.Error() {
			return ref
		}
		encoded.Items = []value{ref}
		break
	}
	return encoded
}

// operand encodes one side of a comparison.
func (x *execution) operand(side any) value {
	switch side := side.(type) {
	case probe.Pattern:
		return value{Kind: kindRegex, Text: string(side)}
	case probe.Members:
		list := value{Kind: kindList}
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
