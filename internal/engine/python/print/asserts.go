package printer

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/plan"
	"assay/internal/engine/python/types"
	"assay/internal/engine/suite"
)

// isLiteral reports whether one comparison can assert a whole value.
func isLiteral(v plan.Value) bool {
	literal := !v.Has(plan.Object, plan.Yields, plan.Error) && !v.Any(plan.Value.IsAbridged)
	v.Walk(func(part plan.Value) {
		// A class may reject a wildcard.
		literal = literal && (part.Kind != plan.Record || !part.Has(plan.Opaque))
	})
	return literal
}

// assertResult asserts what a step returned, draining it first if it yields.
func (w *writer) assertResult(subject expr, hint string, want plan.Value) {
	if want.Kind == plan.Yields && want.Text == "more" {
		subject = call(w.ref("itertools:islice"), subject, atom(strconv.Itoa(len(want.Items))))
	}
	w.assert(subject, hint, want)
}

func (w *writer) drained(subject expr, async bool) expr {
	if async {
		return w.awaited(call(w.helper(collectHelper), subject))
	}
	if subject.iterated != "" {
		return expr{head: "list(" + subject.iterated + ")", isCall: true, calls: true}
	}
	return call("list", subject)
}

// assert writes the assertions that pin an expression to a value.
func (w *writer) assert(subject expr, hint string, want plan.Value) {
	switch {
	case want.Kind == plan.Opaque, isFakeRef(want) && w.stubs[want.Text] == "":
	case want.Kind == plan.Yields:
		w.assert(w.drained(subject, want.Name == "async"), hint, plan.Value{Kind: plan.List, Items: want.Items})
	case want.Kind == plan.Float && want.Text == "NaN":
		w.emitAssertion(after("assert ", call(w.module("math")+".isnan", subject)))
	case isLiteral(want):
		e, operator := w.expected(want, hint), "=="
		// In a table, None may share a column with other values.
		if want.Kind == plan.Bool || e.isNone || isFakeRef(want) {
			operator = "is"
		}
		w.compare(subject, hint, operator, e)
	case want.Kind == plan.List || want.Kind == plan.Tuple || want.Kind == plan.Map:
		w.assertItems(subject, hint, want)
	default:
		w.assertObject(subject, hint, want)
	}
}

func (w *writer) expected(want plan.Value, hint string) expr {
	w.expecting = true
	defer func() { w.expecting = false }()
	if hint == "result" || len(w.c.Checks) == 1 && isLiteral(w.c.Checks[0].Want) {
		return w.input(want, "expected")
	}
	return w.input(want, "expected_"+hint)
}

func (w *writer) compare(subject expr, hint, operator string, want expr) {
	head := func() string {
		if subject.binding == comparing {
			return "assert (" + subject.String() + ") " + operator + " "
		}
		return "assert " + subject.String() + " " + operator + " "
	}
	opening := want.String()
	if len(want.items) > 0 {
		opening = want.head
	}
	if !w.form.fits(w.depth, head()+opening) {
		subject = w.bind(hint, subject)
	}
	if !w.form.fits(w.depth, head()+opening) && !want.breakable() {
		want = w.bind("expected", want)
	}
	w.emitAssertion(after(head(), want))
}

// part returns a name or path for an expression that several assertions read.
func (w *writer) part(subject expr, hint string) string {
	if text := subject.String(); !subject.calls && subject.binding == tight && len(text) <= longestInline {
		return text
	}
	return w.bind(hint, subject).head
}

func (w *writer) assertObject(subject expr, hint string, want plan.Value) {
	isNamed := want.Name == "" || want.IsAbridged() || w.classes[subject.String()] && (want.Text != "" || len(want.Fields) > 0 || len(w.c.Checks) > 1)
	name := subject.String()
	if !isNamed || len(want.Fields) > 0 || !w.form.fits(w.depth, "assert str("+name+") == expected") {
		name = w.part(subject, hint)
	}
	if !isNamed {
		w.emitAssertion(after("assert ", call("isinstance", atom(name), atom(w.ref(want.Name)))))
	}
	if want.Text != "" {
		text := w.expected(plan.Str(want.Text), hint)
		if !w.form.fits(w.depth, "assert str("+name+") == "+text.String()) && name == subject.String() {
			name = w.part(subject, hint)
		}
		w.compare(call("str", atom(name)), "text", "==", text)
	}
	for _, f := range want.Fields {
		if strings.Contains(f.Name, ":") {
			// It is no attribute, but a function that shows the object.
			w.assert(call(w.ref(f.Name), atom(name)), "text", f.Value)
		} else {
			w.assert(atom(name+"."+f.Name), f.Name, f.Value)
		}
	}
}

func (w *writer) assertItems(subject expr, hint string, want plan.Value) {
	name, items := w.part(subject, hint), want.Items
	if want.Kind == plan.Map {
		keys := plan.Value{Kind: plan.Set}
		for pair := range slices.Chunk(items, 2) {
			keys.Items = append(keys.Items, pair[0])
		}
		if !want.Any(plan.Value.IsAbridged) {
			w.compare(atom("set("+name+")"), "keys", "==", w.value(keys, "key"))
		}
		for pair := range slices.Chunk(items, 2) {
			key := w.value(pair[0], "key")
			w.assert(expr{head: name + "[" + key.String() + "]", calls: key.calls}, "item", pair[1])
		}
		return
	}
	if key, column, ok := sharedColumn(items); ok {
		w.compare(atom("[item["+w.value(key, "key").String()+"] for item in "+name+"]"), "column", "==", w.expected(column, hint))
		if !items[0].IsAbridged() {
			w.assert(atom(name+"[0]"), "item", items[0])
		}
		return
	}
	texts := plan.Value{Kind: plan.List}
	for _, item := range items {
		if item.Kind == plan.Object && item.Text != "" && item.Name == items[0].Name {
			texts.Items = append(texts.Items, plan.Str(item.Text))
		}
	}
	if len(texts.Items) == len(items) {
		w.compare(atom("[str(item) for item in "+name+"]"), "texts", "==", w.expected(texts, hint))
		return
	}
	w.compare(atom("len("+name+")"), "count", "==", atom(strconv.Itoa(len(items))))
	for i, item := range items {
		w.assert(atom(name+"["+strconv.Itoa(i)+"]"), "item", item)
	}
}

// sharedColumn returns the one key that a list's abridged objects give, and each object's value for it.
func sharedColumn(items []plan.Value) (key, column plan.Value, ok bool) {
	last := items[len(items)-1]
	for at := 0; last.Kind == plan.Map && last.IsAbridged() && at < len(last.Items); at += 2 {
		column = plan.Value{Kind: plan.List}
		for _, item := range items {
			if item.Kind == plan.Map && len(item.Items) == len(last.Items) && item.Items[at].Text == last.Items[at].Text && !item.Items[at+1].Has(plan.Opaque) {
				column.Items = append(column.Items, item.Items[at+1])
			}
		}
		if len(column.Items) == len(items) {
			return last.Items[at], column, true
		}
	}
	return key, column, false
}

// raises writes a step that must fail. Everything that it needs is built before the block.
func (w *writer) raises(i int, want plan.Value) {
	c := w.m.Unit.Callables[w.c.Plan.Steps[i].Call]
	e, _ := w.invocation(i)
	for _, f := range want.Fields {
		// The worker notes when the error came as the result was drained.
		e = w.drained(e, f.Value.Text == "async")
	}
	args := []expr{w.slot("error", atom(w.ref(want.Name)))}
	if want.Text != "" && !suite.IsLive(w.c, want.Text) {
		args = append(args, after(framework.Message, w.slot("message", w.quotes.pattern(want.Text))))
	}
	w.within(call(w.offered(framework.Raises), args...), "", func() {
		if types.SpellingOf(c).Context {
			w.within(e, "", func() {})
		} else {
			w.emit(discarded(c, e))
		}
	})
}

// assertEffect writes a check on something other than a step's result.
func (w *writer) assertEffect(check plan.Check) {
	switch check.Kind {
	case plan.Called:
		// A fake that a server stands in for has no variable.
		if fake := w.fakes[check.Name]; fake != "" {
			w.assertCalls(fake, check.Calls)
			w.assertObjectsSent(fake, check.Calls)
		}
	case plan.Prints:
		w.compare(atom(w.use(framework.Output)), "output", "==", w.expected(check.Want, "output"))
	case plan.Leaves:
		w.assertFile(check.Name, check.Want)
	}
}

// assertObjectsSent asserts the arguments for which assertCalls wrote a wildcard.
func (w *writer) assertObjectsSent(fake string, calls []plan.Call) {
	for i, c := range calls {
		record := fake + ".call_args"
		if len(calls) > 1 {
			record += "_list[" + strconv.Itoa(i) + "]"
		}
		sent := map[string]plan.Value{}
		for j, arg := range c.Args {
			sent[".args["+strconv.Itoa(j)+"]"] = arg
		}
		for _, f := range c.Keywords {
			sent[".kwargs["+w.quotes.quote("", f.Name)+"]"] = f.Value
		}
		for _, path := range slices.Sorted(maps.Keys(sent)) {
			if v := sent[path]; v.Kind == plan.Object {
				w.assertObject(w.bind("sent", atom(record+path)), "sent", v)
			}
		}
	}
}

func (w *writer) assertCalls(fake string, calls []plan.Call) {
	w.expecting = true
	defer func() { w.expecting = false }()
	arguments := func(c plan.Call) []expr {
		var args []expr
		for _, arg := range c.Args {
			args = append(args, w.input(arg, "sent"))
		}
		return append(args, w.keywords(c.Keywords, func(v plan.Value, name string) expr { return w.input(v, "sent_"+name) })...)
	}
	switch len(calls) {
	case 0:
		w.emit(call(fake + ".assert_not_called"))
	case 1:
		w.emit(call(fake+".assert_called_once_with", arguments(calls[0])...))
	default:
		var list []expr
		for _, c := range calls {
			list = append(list, call(w.ref("unittest.mock:call"), arguments(c)...))
		}
		w.compare(atom(fake+".call_args_list"), "calls", "==", display("[", "]", list))
	}
}
