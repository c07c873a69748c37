package printer

import (
	"cmp"
	"fmt"
	"go/types"
	"path"
	"strconv"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// form is what an expression may leave unsaid about its type.
type form int

const (
	// bare stands where the type is known, as an argument does.
	bare form = iota
	// typed has the type by itself.
	typed
	// elided stands in a composite literal of that type.
	elided
)

var plainTypes = map[plan.Kind]types.Type{
	plan.Bool: types.Typ[types.Bool], plan.Int: types.Typ[types.Int], plan.Float: types.Typ[types.Float64],
	plan.String: types.Typ[types.String], plan.Path: types.Typ[types.String],
	plan.Bytes: types.NewSlice(types.Universe.Lookup("byte").Type()),
}

var errorType = types.Universe.Lookup("error").Type()

// typeOf returns the type that a value has when nothing around it gives it one.
func (w *writer) typeOf(v plan.Value) types.Type {
	switch v.Kind {
	case plan.Var:
		return w.vars[v.Index()].t
	case plan.Make:
		return model.CallOf(w.model.Callables[v.Name]).Results[0]
	case plan.Fixture:
		return w.typeOf(w.fixtures[v.Name].Value)
	case plan.Error:
		return errorType
	case plan.Ref:
		sentinel, _ := w.model.Sentinel(v.Name)
		return cmp.Or(sentinel.Type, errorType)
	case plan.Time:
		if t := w.model.Named(v.Name); t != nil {
			return t
		}
		return w.model.LibraryType("time", "Time")
	}
	if t := w.model.Named(strings.TrimPrefix(v.Name, "...")); t != nil && strings.HasPrefix(v.Name, "...") {
		return types.NewSlice(t)
	}
	if t := w.model.Named(v.Name); t != nil && (!types.IsInterface(t) || v.Kind == plan.Stub) {
		return t
	}
	switch t := plainTypes[v.Kind]; {
	case t != nil:
		return t
	case v.Kind == plan.List:
		return types.NewSlice(w.model.Any())
	case v.Kind == plan.Map:
		return types.NewMap(types.Typ[types.String], w.model.Any())
	}
	return w.model.Any()
}

// isStatic reports whether a value can stand in a row of a table: it needs no
// statement before it, and nothing that a subtest declares.
func (w *writer) isStatic(v plan.Value) bool {
	return suite.IsStatic(w.c, v) && !v.Any(func(part plan.Value) bool {
		if part.Kind == plan.Fixture {
			return !w.isStatic(w.fixtures[part.Name].Value)
		}
		return part.Kind == plan.Make && (w.needsStatements(part) || model.CallOf(w.model.Callables[part.Name]).TakesT)
	})
}

func (w *writer) value(v plan.Value, t types.Type, name string, f form) code.Text {
	return w.described(v, t, suite.Slot{Name: name}, f).text
}

// wanted writes a value that is asserted.
func (w *writer) wanted(v plan.Value, t types.Type, name string, f form) operand {
	return w.described(v, t, suite.Slot{Name: name, Expected: true}, f)
}

// described writes a value of type t. A static one fills the slot s, unless it
// is a call whose own arguments make better slots.
func (w *writer) described(v plan.Value, t types.Type, s suite.Slot, f form) (o operand) {
	v = w.folded(v)
	opens := v.Kind == plan.Make && len(v.Items) > 0 && !model.CallOf(w.model.Callables[v.Name]).Keyed
	filled := w.filled
	switch {
	case v.Kind == plan.Var:
		o = w.adapted(w.vars[v.Index()], t)
	case opens:
		o = w.made(v, t)
	case w.sealed || !w.isStatic(v) || !w.model.Spellable(t):
		o = w.operand(w.literal(v, t, s.Name, f))
		if w.filled > filled {
			o.label = w.words(s.Name)
		}
	default:
		o = w.static(v, t, s, f)
	}
	o.varies = o.varies || w.filled > filled
	return o
}

func (w *writer) static(v plan.Value, t types.Type, s suite.Slot, f form) operand {
	w.sealed = true
	defer func() { w.sealed = false }()
	text := w.literal(v, t, s.Name, bare)
	if column, ok := w.slot(s, text, t); ok {
		return column
	}
	o, withType := w.operand(text), w.literal(v, t, s.Name, typed)
	if f != bare {
		o = w.operand(withType)
	}
	o.typed, o.name, o.isNil = withType, s.Name, text.Shape() == code.Nil
	return o
}

// adapted returns a value in the form that fits a type.
func (w *writer) adapted(v variable, want types.Type) operand {
	text := w.adapt(v.text, v.t, want)
	if v.varies {
		return operand{text: text, label: v.label, varies: true}
	}
	return w.operand(text)
}

// folded turns a document whose parts are all known into its text.
func (w *writer) folded(v plan.Value) plan.Value {
	if v.Kind == plan.Make && w.isStatic(v) {
		if text, ok := model.CallOf(w.model.Callables[v.Name]).Fold(v.Items); ok {
			return plan.Str(text)
		}
	}
	return v
}

func (w *writer) literal(v plan.Value, t types.Type, name string, f form) code.Text {
	switch v = w.folded(v); v.Kind {
	case plan.Null, plan.Omit:
		if types.IsInterface(t) && w.model.Named(v.Name) != nil {
			t, f = w.typeOf(v), typed
		}
		if f == typed && !types.IsInterface(t) && zero(t).Shape() != code.Composite {
			return convert(t, zero(t))
		}
		return zero(t)
	case plan.Var:
		return w.adapted(w.vars[v.Index()], t).text
	case plan.Make:
		return w.made(v, t).text
	case plan.Fixture:
		if !w.isStatic(v) {
			return w.literal(w.fixtures[v.Name].Value, t, name, f)
		}
		return w.adapt(code.Cat(code.Support(w.fixtureName(v.Name)), "()"), w.typeOf(v), t)
	case plan.Ref:
		sentinel, _ := w.model.Sentinel(v.Name)
		return sentinel.Expression
	case plan.Error:
		return code.Cat(code.Qualify("errors", "New("), w.text(v.Text), ")")
	case plan.Stub:
		return w.stub(v)
	case plan.Opaque, plan.Object, plan.Yields, plan.Tuple, plan.Regex:
		return w.summary(v)
	}
	switch u := t.Underlying().(type) {
	case *types.Interface:
		if held := w.typeOf(v); !types.IsInterface(held) {
			return w.adapt(w.literal(v, held, name, typed), held, t)
		}
		return w.summary(v)
	case *types.Signature:
		if f == typed && t != u {
			return convert(t, w.fake(v, u, name))
		}
		return w.fake(v, u, name)
	case *types.Pointer:
		if f == elided && v.Kind == plan.Record {
			return w.literal(v, u.Elem(), name, elided)
		}
		return w.address(w.literal(v, u.Elem(), name, typed), u.Elem())
	}
	return w.data(v, t, name, f)
}

func (w *writer) data(v plan.Value, t types.Type, name string, f form) code.Text {
	var items []code.Text
	switch u := t.Underlying().(type) {
	case *types.Basic:
		if v.Counts {
			return w.counted(v, t)
		}
		if c := w.httpConstant(v, t, name); c != nil {
			return code.Name(c)
		}
		text, has, untyped := w.scalar(v, t)
		if !types.Identical(has, t) && (f == typed || !untyped) {
			return convert(t, text)
		}
		return text
	case *types.Struct:
		if v.Kind == plan.Time {
			return timeLiteral(v.Text)
		}
		for _, field := range v.Fields {
			if ft := fieldType(t, field.Name); !isZero(field.Value, ft) {
				items = append(items, code.Entry(field.Name, w.value(field.Value, ft, suite.Lower(field.Name), bare)))
			}
		}
	case *types.Map:
		for i := 0; i+1 < len(v.Items); i += 2 {
			items = append(items, code.Entry(w.value(v.Items[i], u.Key(), "key", elided), w.value(v.Items[i+1], u.Elem(), name, elided)))
		}
	case interface{ Elem() types.Type }:
		if v.Kind == plan.Bytes || v.Kind == plan.String {
			return w.bytes(content(v), t)
		}
		for _, item := range v.Items {
			items = append(items, w.value(item, u.Elem(), name, elided))
		}
	}
	if f == elided {
		return composite(code.Text{}, items)
	}
	return composite(code.Type(t), items)
}

// composite writes a composite literal. Its type is empty where it is elided.
func composite(t code.Text, items []code.Text) code.Text {
	return code.Cat(t, "{", elements(items), "}").As(code.Composite)
}

// widestLiteral is the length beyond which the items of a literal no longer share a line.
const widestLiteral = 110

// elements puts each item on a line of its own if one of them takes several or names a function, or if together they are too wide.
func elements(items []code.Text) code.Text {
	flat := code.Join(items, ", ")
	fits := len(code.Plain(flat, "", path.Base)) <= widestLiteral
	if flat.Lines() == 1 && (len(items) == 1 || fits && !flat.Holds(code.FunctionEntry)) {
		return flat
	}
	return code.Cat(code.Break("", ""), code.Join(items, code.Break(",", ", ")), code.Break(",", ""))
}

func (w *writer) bytes(data string, t types.Type) code.Text {
	if data != "" && strings.Count(strconv.Quote(data), `\x`)*2 <= len(data) {
		return convert(t, w.text(data))
	}
	var items []code.Text
	for _, b := range []byte(data) {
		items = append(items, code.Raw(fmt.Sprintf("0x%02x", b)))
	}
	return composite(code.Type(t), items)
}

// adapt takes the address of an expression, or follows it, so that it fits a type.
func (w *writer) adapt(text code.Text, has, want types.Type) code.Text {
	pointer, isPointer := types.Unalias(has).(*types.Pointer)
	switch {
	case isPointer && types.Identical(pointer.Elem(), want):
		return code.Indirect(text)
	case !isPointer && !types.AssignableTo(has, want) && types.AssignableTo(types.NewPointer(has), want):
		return w.address(text, has)
	}
	return text
}

func (w *writer) address(text code.Text, t types.Type) code.Text {
	switch {
	case text.Shape() == code.Variable, text.Shape() == code.Composite:
		return code.Address(text)
	case w.model.Program.Allows("go1.26"):
		return code.Cat("new(", text, ")")
	case w.model.Program.Allows("go1.18"):
		return code.Cat(code.Support("pointerTo"), "(", text, ")")
	}
	return code.Address(code.Cat("[]", code.Type(t), "{", text, "}[0]"))
}

// summary describes, for a title or a report, a value that is no expression.
func (w *writer) summary(v plan.Value) code.Text {
	var items []code.Text
	for _, item := range v.Items {
		items = append(items, w.literal(item, w.typeOf(item), "", bare))
	}
	switch {
	case v.Kind == plan.Tuple:
		return code.Join(items, ", ")
	case v.Kind == plan.Yields:
		return code.Cat("[", code.Join(items, ", "), "]")
	case v.Text != "":
		return code.Raw(quote(v.Text))
	case v.Name != "":
		return code.Raw(v.Name)
	}
	return code.Raw("_")
}
