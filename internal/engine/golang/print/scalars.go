package printer

import (
	"fmt"
	"go/types"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// quote writes a string literal, raw if that saves escapes.
func quote(s string) string {
	if strings.ContainsAny(s, `"\`) && strconv.CanBackquote(s) && !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return "`" + s + "`"
	}
	return strconv.Quote(s)
}

func content(v plan.Value) string {
	if v.Kind == plan.Bytes {
		return string(v.Data())
	}
	return v.Text
}

// scalar writes a bool, a number or a string. It also returns the type that the
// text has when it stands alone, and whether that is only a constant's default.
func (w *writer) scalar(v plan.Value, t types.Type) (text code.Text, has types.Type, untyped bool) {
	for _, c := range w.model.Constants(t) {
		if known, ok := model.ConstantValue(c.Val()); ok && known.Text == v.Text && v.Kind != plan.Path {
			return code.Name(c), t, false
		}
	}
	if c := w.model.NegativeConstant(w.focus(), v, t); c != nil {
		return code.Name(c), types.Default(c.Type()), !types.Identical(c.Type(), t)
	}
	var flags []code.Text
	for _, c := range w.model.Flags(v, t) {
		flags = append(flags, code.Name(c))
	}
	if len(flags) > 0 {
		return code.Join(flags, " | ").As(code.Sum), t, false
	}
	basic, _ := t.Underlying().(*types.Basic)
	switch {
	case v.Kind == plan.Path:
		return w.path(v), types.Typ[types.String], false
	case v.Kind == plan.Bool:
		return boolean(v.Text == "true"), types.Typ[types.Bool], true
	case v.Kind == plan.String, v.Kind == plan.Bytes:
		return w.text(content(v)), types.Typ[types.String], !suite.IsLive(w.c, v.Text)
	case v.Kind == plan.Float:
		if special := specialFloats[v.Text]; special != "" {
			return code.Qualify("math", special), types.Typ[types.Float64], false
		}
		if strings.ContainsAny(v.Text, ".e") {
			return code.Raw(v.Text), types.Typ[types.Float64], true
		}
	case model.Is(t, "time.Duration"):
		if text := duration(v.Text); !text.IsEmpty() {
			return text, t, false
		}
	case basic != nil && (basic.Name() == "rune" || basic.Name() == "byte") && t == basic:
		if n, err := strconv.ParseInt(v.Text, 10, 32); err == nil && isCharacter(rune(n), basic.Name() == "byte") {
			return code.Raw(strconv.QuoteRune(rune(n))), types.Typ[types.Rune], true
		}
	case limits[v.Text] != "":
		return code.Qualify("math", limits[v.Text]), types.Typ[types.Int], true
	}
	return code.Raw(v.Text), types.Typ[types.Int], true
}

// httpPrefixes says how net/http's names begin, for what goes by each of these names.
var httpPrefixes = map[string]string{"status": "Status", "statusCode": "Status", "wantCode": "Status", "wantStatus": "Status", "method": "Method"}

// httpConstant returns net/http's name for a status or a method, in a package that deals in those. It may be nil.
func (w *writer) httpConstant(v plan.Value, t types.Type, name string) *types.Const {
	isPlain := t == types.Typ[types.Int] || t == types.Typ[types.String]
	if !isPlain || httpPrefixes[name] == "" || w.model.Program.Main.Meta.Imports["net/http"] == nil {
		return nil
	}
	return w.model.HTTPConstant(httpPrefixes[name], v)
}

var (
	specialFloats = map[string]string{"NaN": "NaN()", "Infinity": "Inf(1)", "-Infinity": "Inf(-1)", "-0": "Copysign(0, -1)"}
	limits        = map[string]string{
		fmt.Sprint(math.MaxInt32): "MaxInt32", fmt.Sprint(math.MinInt32): "MinInt32", fmt.Sprint(uint32(math.MaxUint32)): "MaxUint32",
		fmt.Sprint(int64(math.MaxInt64)): "MaxInt64", fmt.Sprint(int64(math.MinInt64)): "MinInt64", fmt.Sprint(uint64(math.MaxUint64)): "MaxUint64",
	}
)

func isCharacter(r rune, isByte bool) bool {
	return (unicode.IsPrint(r) || strings.ContainsRune("\t\n\r", r)) && (!isByte || r < unicode.MaxASCII)
}

func duration(nanoseconds string) code.Text {
	n, _ := strconv.ParseInt(nanoseconds, 10, 64)
	units := []time.Duration{time.Hour, time.Minute, time.Second, time.Millisecond, time.Microsecond}
	for i, name := range []string{"Hour", "Minute", "Second", "Millisecond", "Microsecond"} {
		switch count := n / int64(units[i]); {
		case n == 0 || n%int64(units[i]) != 0:
		case count == 1:
			return code.Qualify("time", name)
		default:
			return code.Format("%d * %s", count, code.Qualify("time", name))
		}
	}
	return code.Text{}
}

func (w *writer) text(s string) code.Text {
	if !suite.IsLive(w.c, s) {
		return code.Raw(quote(s))
	}
	mark, variable := plan.TempFolder, w.folder
	if !strings.Contains(s, mark) {
		mark, variable = plan.ServerURL, w.serverURL
	}
	var terms []code.Text
	for i, piece := range strings.Split(s, mark) {
		if i > 0 {
			terms = append(terms, code.Raw(variable()))
		}
		if piece != "" {
			terms = append(terms, w.text(piece))
		}
	}
	if len(terms) == 1 {
		return terms[0]
	}
	return code.Join(terms, " + ").As(code.Sum)
}

func timeLiteral(text string) code.Text {
	t, _ := time.Parse(time.RFC3339Nano, text)
	if t = t.UTC(); t.IsZero() {
		return composite(code.Qualify("time", "Time"), nil)
	}
	return code.Format("%s(%d, %s, %d, %d, %d, %d, %d, %s)", code.Qualify("time", "Date"), t.Year(), code.Qualify("time", t.Month().String()),
		t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), code.Qualify("time", "UTC"))
}

// convert writes a conversion.
func convert(t types.Type, text code.Text) code.Text {
	name := code.Type(t)
	if isAmbiguous(t) {
		name = code.Cat("(", name, ")")
	}
	return code.Cat(name, "(", text, ")")
}

// isAmbiguous reports whether a conversion to a type would parse as something else without parentheses.
func isAmbiguous(t types.Type) bool {
	switch t := t.(type) {
	case *types.Pointer, *types.Signature:
		return true
	case *types.Chan:
		return t.Dir() == types.RecvOnly
	}
	return false
}

func boolean(value bool) code.Text {
	if value {
		return code.Raw("true").As(code.True)
	}
	return code.Raw("false").As(code.False)
}

// zero writes the zero value of a type.
func zero(t types.Type) code.Text {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		switch {
		case u.Info()&types.IsBoolean != 0:
			return boolean(false)
		case u.Info()&types.IsString != 0:
			return code.Raw(`""`)
		}
		return code.Raw("0")
	case *types.Struct, *types.Array:
		return composite(code.Type(t), nil)
	}
	return code.Raw("nil").As(code.Nil)
}

// isZero reports whether a literal may leave out a field with this value.
func isZero(v plan.Value, t types.Type) bool {
	if v.Kind == plan.Omit || v.Kind == plan.Null {
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return v.Kind != plan.Path && v.Kind != plan.Var && v.Kind != plan.Fixture &&
			(zero(t).Is(v.Text) && u.Info()&types.IsString == 0 || v.Text == "")
	case *types.Struct:
		for _, f := range v.Fields {
			if !isZero(f.Value, fieldType(t, f.Name)) {
				return false
			}
		}
		return v.Kind == plan.Record || v.Kind == plan.Time && v.Text == "0001-01-01T00:00:00Z"
	}
	return false
}

// fieldType returns the type of a struct's field, or nil.
func fieldType(t types.Type, name string) types.Type {
	if u, ok := t.Underlying().(*types.Struct); ok {
		for f := range u.Fields() {
			if f.Name() == name {
				return f.Type()
			}
		}
	}
	return types.NewInterfaceType(nil, nil)
}

// verb returns the formatting verb that shows a value of a type best.
func verb(t types.Type) string {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
		if _, isStruct := t.Underlying().(*types.Struct); !isStruct {
			return "%v"
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		switch {
		case u.Info()&types.IsString != 0, t == u && (u.Name() == "rune" || u.Name() == "byte"):
			return "%q"
		case t == u && u.Info()&types.IsInteger != 0:
			return "%d"
		}
	case *types.Slice:
		// A slice may be its own element, so only the first two levels are looked at.
		elem := u.Elem()
		if inner, ok := elem.Underlying().(*types.Slice); ok {
			elem = inner.Elem()
		}
		if _, isDeeper := elem.Underlying().(*types.Slice); isDeeper {
			return "%v"
		}
		if inner := verb(elem); inner == "%q" || inner == "%+v" {
			return inner
		}
	case *types.Struct:
		if !model.Is(t, "time.Time") {
			return "%+v"
		}
	}
	return "%v"
}
