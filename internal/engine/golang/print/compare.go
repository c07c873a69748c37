package printer

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

func (w *writer) assert(a assertion) { w.items = append(w.items, item{assertion: &a}) }

// result asserts the one result of a call.
func (w *writer) result(call code.Text, label label, t types.Type, want plan.Value, column string) {
	if w.asserted[call.Full()] {
		return
	}
	w.asserted[call.Full()] = true
	name := w.err()
	if !model.IsError(t) {
		name = "got"
		if w.locals.Has(name) {
			name += strings.TrimPrefix(column, "want")
		}
		name = w.name(name)
	}
	start := len(w.items)
	w.compare(code.Raw(name), label, t, want, column)
	switch added := w.items[start:]; {
	case len(added) == 0:
		w.line("_ = %s", call)
	case len(added) == 1 && added[0].assertion != nil && added[0].got.Is(name) && added[0].call.IsEmpty() &&
		(model.IsError(t) || call.Lines() == 1):
		added[0].names, added[0].call = []string{name}, call
		if name != w.errName {
			// The variable lives only as long as its if statement.
			w.locals.Release(name)
			delete(w.asserted, name)
		}
	default:
		w.items = slices.Insert(w.items, start, item{assertion: &assertion{how: bindOnly, names: []string{name}, call: call}})
	}
}

// compare asserts that an expression of type t is want: at one go if that can be
// written as a literal, and else part by part.
func (w *writer) compare(got code.Text, label label, t types.Type, want plan.Value, column string) {
	a := assertion{got: got, label: label, t: t}
	switch {
	case want.Kind == plan.Opaque:
		return
	case model.IsError(t):
		w.compareError(a, want, column)
		return
	case want.Kind == plan.Ref:
		// A library's assertion would take a copy for it.
		a.how, a.want, a.plain = adapter.Equal, w.wanted(want, t, column, bare), true
	case want.Kind == plan.Yields:
		w.compareYields(a, want, column)
		return
	case want.Kind == plan.Null && (model.Yields(t) != nil || !w.model.Spellable(t) || load.IsFunction(t)):
		a.how = adapter.Nil
	case want.Kind == plan.Time && model.Is(t, "time.Time"):
		a.how, a.want = adapter.SameTime, w.wanted(want, t, column, bare)
	case want.Text == "NaN" && want.Kind == plan.Float && load.IsPlain(t):
		a.how = adapter.NotANumber
	case load.IsPlain(t):
		a.how, a.want, a.plain = adapter.Equal, w.wanted(want, t, column, bare), !w.model.Spellable(t)
	case w.isLiteral(want, t):
		a.how, a.want = adapter.DeepEqual, w.wanted(want, t, column, typed)
	default:
		w.compareParts(a, want, column)
		return
	}
	w.assert(a)
}

// isLiteral reports whether reflect.DeepEqual holds between a value and its literal.
func (w *writer) isLiteral(v plan.Value, t types.Type) bool {
	if v.Kind == plan.Null {
		return true
	}
	if types.IsInterface(t) {
		t = w.typeOf(v)
	}
	switch v.Kind {
	case plan.Opaque, plan.Object, plan.Error, plan.Ref, plan.Yields:
		return false
	}
	if !w.model.Spellable(t) || v.Kind == plan.Time && v.Name == "local" || v.Kind == plan.Float && v.Text == "NaN" {
		return false
	}
	t = load.Deref(t)
	for _, f := range v.Fields {
		if !w.isLiteral(f.Value, fieldType(t, f.Name)) {
			return false
		}
	}
	for i, item := range v.Items {
		if !w.isLiteral(item, itemType(t, i)) {
			return false
		}
	}
	return true
}

// itemType returns the type of the i-th of a collection's Items.
func itemType(t types.Type, i int) types.Type {
	if m, ok := t.Underlying().(*types.Map); ok && i%2 == 0 {
		return m.Key()
	}
	if collection, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
		return collection.Elem()
	}
	return types.NewInterfaceType(nil, nil)
}

func (w *writer) compareError(a assertion, want plan.Value, column string) {
	if !strings.HasSuffix(column, "Err") {
		column += "Err"
	}
	switch {
	case want.Kind == plan.Null:
		a.how = adapter.NoError
	case want.Kind == plan.Ref:
		a.how, a.want = adapter.ErrorIs, w.wanted(want, errorType, column, bare)
	case want.Text == "" && len(want.Items) > 0:
		w.compareError(a, want.Items[0], column)
		return
	case want.Text == "":
		a.how = adapter.AnyError
	default:
		a.how, a.want = adapter.ErrorText, w.wanted(plan.Str(want.Text), types.Typ[types.String], column, bare)
	}
	w.assert(a)
	if len(want.Items) > 0 && want.Items[0].Kind == plan.Ref {
		w.compareError(a, want.Items[0], "wantCauseErr")
	}
}

func (w *writer) compareParts(a assertion, want plan.Value, column string) {
	part := func(suffix code.Text, t types.Type, v plan.Value, name string) {
		if key := code.Cat(a.got, suffix); !w.asserted[key.Full()] {
			w.asserted[key.Full()] = true
			w.compare(key, a.label.then(w.shown(suffix)), t, v, column+name)
		}
	}
	if types.IsInterface(a.t) {
		held := w.typeOf(want)
		if types.IsInterface(held) {
			a.how = adapter.NotNil
			w.assert(a)
			return
		}
		w.compareHeld(a, held, want, column)
		return
	}
	if pointer, ok := a.t.Underlying().(*types.Pointer); ok {
		a.how = adapter.NotNil
		w.assert(a)
		guard, start := w.items[len(w.items)-1].assertion, len(w.items)
		defer func() { guard.guards = len(w.items) > start }()
		if a.t = pointer.Elem(); want.Kind != plan.Record && want.Kind != plan.Object {
			w.compare(code.Cat("(*", a.got, ")"), a.label, a.t, want, column)
			return
		}
	}
	if want.Kind == plan.Object && want.Text != "" {
		part(code.Raw(".String()"), types.Typ[types.String], plan.Str(want.Text), "")
	}
	if len(want.Fields) > 1 && len(a.label.args) == 0 {
		// The whole call in each message would bury the field's name.
		a.label = w.shown(a.got)
	}
	for _, f := range want.Fields {
		part(code.Raw("."+f.Name), fieldType(a.t, f.Name), f.Value, suite.Upper(f.Name))
	}
	switch want.Kind {
	case plan.List:
		w.assert(assertion{how: adapter.Length, got: a.got, label: a.label, want: w.operand(code.Cat(len(want.Items)))})
		for i, item := range want.Items {
			part(code.Format("[%d]", i), itemType(a.t, i), item, "")
		}
	case plan.Map:
		w.assert(assertion{how: adapter.Length, got: a.got, label: a.label, want: w.operand(code.Cat(len(want.Items) / 2))})
		for i := 0; i < len(want.Items); i += 2 {
			if w.isLiteral(want.Items[i], itemType(a.t, 0)) {
				part(code.Cat("[", w.literal(want.Items[i], itemType(a.t, 0), "key", bare), "]"), itemType(a.t, 1), want.Items[i+1], "")
			}
		}
	}
}

// headers asserts each of the headers that a response is to have.
func (w *writer) headers(all code.Text, want plan.Value) {
	for _, f := range want.Fields {
		method, t := "Get", types.Type(types.Typ[types.String])
		if f.Value.Kind == plan.List {
			method, t = "Values", types.NewSlice(t)
		}
		if f.Value.Kind != plan.Opaque {
			w.result(code.Format("%s.%s(%s)", all, method, quote(f.Name)), w.words(f.Name), t, f.Value, "want"+suite.Upper(camel(f.Name)))
		}
	}
}

// compareHeld asserts the type of what an interface holds, and then its value.
func (w *writer) compareHeld(a assertion, held types.Type, want plan.Value, column string) {
	name, start := w.name(model.NameFor(held)), len(w.items)
	if want.Kind != plan.Object || want.Text != "" || len(want.Fields) > 0 {
		w.compare(code.Raw(name), a.label, held, want, column)
	}
	a.how, a.want, a.plain = adapter.HasType, w.operand(code.Type(held)), true
	a.names, a.keep = []string{name, w.name("ok")}, len(w.items) > start
	a.call = code.Cat(a.got, ".(", a.want.text, ")")
	if !a.keep {
		a.names[0] = "_"
	}
	w.items = slices.Insert(w.items, start, item{assertion: &a})
}

// compareYields collects what a channel or an iterator produces.
func (w *writer) compareYields(a assertion, want plan.Value, column string) {
	columns := model.Yields(a.t)
	if !w.model.AllSpellable(columns) {
		a.how = adapter.NotNil
		w.assert(a)
		return
	}
	list, t := w.name("items"), types.Type(types.NewSlice(columns[0]))
	names := w.name("item")
	element := code.Raw(names)
	if len(columns) == 2 {
		names = w.name("key") + ", " + names
		t, element = types.NewSlice(types.NewSlice(w.model.Any())), code.Cat("[]", code.Type(w.model.Any()), "{", names, "}")
	}
	var rows [][]plan.Value
	for _, item := range want.Items {
		switch {
		case len(columns) == 1:
			rows = append(rows, []plan.Value{item})
		case item.Kind == plan.Tuple:
			rows = append(rows, item.Items)
		default:
			rows = append(rows, []plan.Value{item, item})
		}
	}
	stop := ""
	if want.Text == "more" {
		stop = fmt.Sprintf("\nif len(%s) == %d {\nbreak\n}", list, len(rows))
	}
	w.line("var %s %s\nfor %s := range %s {\n%[1]s = append(%[1]s, %[5]s)%[6]s\n}", list, code.Type(t), names, a.got, element, stop)
	w.compare(code.Raw(list), a.label, t, w.collected(rows, columns), column)
}
