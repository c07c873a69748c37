package printer

import (
	"cmp"
	"go/types"
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

func (w *writer) step(i int, referenced bool) {
	step := w.c.Plan.Steps[i]
	if step.Call == "" {
		t := w.typeOf(step.Args[0])
		like := model.NameFor(t)
		value := w.described(step.Args[0], t, suite.Slot{Name: like}, typed)
		if named, ok := t.(*types.Named); ok && load.IsPlain(t) && !slices.ContainsFunc(slices.Collect(named.Methods()), load.HasPointerReceiver) {
			if value.text.Shape() == code.Sum {
				value = w.operand(code.Cat("(", value.text, ")"))
			}
			w.vars[i] = variable{value, t} // nothing can change it, so it needs no variable
			return
		}
		if value.isColumn && suite.Uses(w.c.Plan, i) == 1 {
			// A row's field is as good as a variable.
			w.vars[i] = variable{operand{text: value.text.As(code.Variable), label: w.words(like)}, t}
			return
		}
		w.vars[i] = w.variable(like, t)
		w.line("%s := %s", w.vars[i].text, value.text)
		return
	}
	callable := w.model.Callables[step.Call]
	if !callable.Reads {
		clear(w.asserted)
	}
	if i < w.c.Plan.Focus {
		w.vars[i], w.sinks[i] = w.setUp(callable, step.Receiver, step.Args, referenced, w.sinkOf(i))
		return
	}
	if model.IsRoute(callable) {
		w.response(w.request(callable, step))
		return
	}
	if model.CallOf(callable).Command != nil {
		w.exit(w.command(callable, step))
		return
	}
	var changed map[string]variable
	if i == w.c.Plan.Focus {
		changed = w.bindChanged(callable, step)
	}
	call := w.call(callable, step.Receiver, step.Args, changed)
	if len(step.Args) > 0 {
		// A table's body must have the slots of its draft, in which no two arguments look alike.
		delete(w.asserted, call.text.Full())
	}
	printed, prints := suite.Wanted(w.c, plan.Prints, i)
	stdout := ""
	if prints {
		stdout = w.name("stdout")
		w.line("%s := %s(%s)", stdout, code.Support("captureStdout"), w.t)
	}
	if want, panics := suite.Wanted(w.c, plan.Throws, i); panics {
		w.panics(discard(callable, call.text), call.label, want)
	} else {
		w.returns(i, callable, call.text, call.label, referenced)
	}
	if prints {
		w.result(code.Raw(stdout+"()"), w.words("the output of ").then(call.label), types.Typ[types.String], printed, "wantOutput")
	}
	for _, c := range w.checks(plan.Changes) {
		if held, ok := changed[c.Name]; ok {
			w.compare(held.text, held.label.then(w.words(" after the call")), held.t, c.Want, "want"+suite.Upper(c.Name))
		}
		for _, global := range model.CallOf(callable).Globals {
			if global.Name == c.Name && i == w.c.Plan.Focus {
				w.global(global, c.Want)
			}
		}
	}
}

// global asserts what a variable of the package holds.
func (w *writer) global(global model.Global, want plan.Value) {
	column := "want" + suite.Upper(global.Name[strings.LastIndexByte(global.Name, '.')+1:])
	if w.model.Plain(global.Printed) == global.Name {
		w.compare(global.Printed, w.shown(global.Printed), global.Type, want, column)
	} else {
		w.result(global.Printed, w.shown(global.Printed), global.Type, want, column)
	}
}

// bindChanged puts the arguments that the focus changes in variables, by parameter.
func (w *writer) bindChanged(callable *plan.Callable, step plan.Step) map[string]variable {
	call, bound := model.CallOf(callable), map[string]variable{}
	for j, param := range callable.Params {
		if slices.ContainsFunc(w.checks(plan.Changes), func(c plan.Check) bool { return c.Name == param.Name }) {
			t := call.Params[len(call.Params)-len(callable.Params)+j]
			value := w.described(step.Args[j], t, suite.Slot{Name: param.Name}, typed)
			if value.isColumn {
				bound[param.Name] = variable{operand{text: value.text, label: w.words(param.Name)}, t}
				continue
			}
			bound[param.Name] = w.variable(param.Name, t)
			w.line("%s := %s", bound[param.Name].text, value.text)
		}
	}
	return bound
}

// call writes a call, and a label for it in which long arguments have their
// parameters' names. Arguments that are already in variables are in bound.
func (w *writer) call(callable *plan.Callable, receiver *plan.Value, args []plan.Value, bound map[string]variable) operand {
	call, filled := model.CallOf(callable), w.filled
	var texts, listed []code.Text
	var labels, listedLabels []label
	if receiver != nil {
		o := w.vars[receiver.Index()].operand
		if call.Applies {
			o = w.adapted(w.vars[receiver.Index()], call.Params[0])
		}
		if call.OfResult > 0 {
			o = w.sinks[receiver.Index()]
		}
		texts, labels = []code.Text{o.text}, []label{o.label}
	}
	for j, param := range callable.Params {
		t, arg := call.Params[len(texts)], plan.Value{Kind: plan.Omit}
		if j < len(args) {
			arg = args[j]
		}
		o := bound[param.Name].operand
		switch {
		case !o.text.IsEmpty(), call.After[j] != "", call.Keyed && isZero(arg, t):
		case param.Variadic:
			o = w.spread(arg, t, param.Name)
		case call.Infers:
			o = w.described(arg, t, suite.Slot{Name: param.Name}, typed)
		default:
			o = w.described(arg, t, suite.Slot{Name: suite.Lower(param.Name)}, bare)
		}
		// A fake with behaviour reads better on lines of its own, and so does a function amid other arguments.
		inPlace := arg.Kind == plan.Func && (j == len(callable.Params)-1 || call.Keyed)
		if !inPlace && arg.Has(plan.Func) && o.text.Holds(code.Function) && w.t != "" && !param.Variadic &&
			(callable.Form != plan.Constructor || call.Keyed) {
			held := w.name(suite.Lower(param.Name))
			w.line("%s := %s", held, o.text)
			o = w.operand(code.Raw(held))
		}
		if arg.Kind == plan.Make {
			o = w.setApart(o, t, param.Name)
		}
		if o.text.Lines() > 1 || len(o.label.format) > longestShown {
			o.label = w.words(param.Name)
		}
		texts, labels = append(texts, o.text), append(labels, o.label)
		if call.Keyed && !o.text.IsEmpty() {
			o.text = code.Entry(param.Name, o.text)
		}
		if !o.text.IsEmpty() {
			listed, listedLabels = append(listed, o.text), append(listedLabels, o.label)
		}
	}
	if call.TakesT {
		tester := cmp.Or(w.t, "t")
		listed, listedLabels = slices.Insert(listed, call.TAt, code.Raw(tester)), slices.Insert(listedLabels, call.TAt, w.words(tester))
	}
	rest := code.Join(listed, ", ")
	if call.Keyed {
		rest = elements(listed)
	}
	return operand{text: code.Fill(call.Template, texts, rest), label: w.callLabel(call.Template, labels, listedLabels), varies: w.filled > filled}
}

// setApart puts a request or a handler in a variable, as their expressions would hide the call that takes them.
func (w *writer) setApart(o operand, t types.Type, name string) operand {
	isRequest := model.Is(load.Deref(t), "net/http.Request")
	if !isRequest && !model.IsHandler(t) {
		return o
	}
	if w.t == "" || w.sealed || o.isColumn || o.text.IsEmpty() || o.text.Shape() == code.Variable {
		return o
	}
	if isRequest {
		name = model.NameFor(t)
	}
	held := w.variable(name, t)
	w.line("%s := %s", held.text, o.text)
	return held.operand
}

// spread writes the arguments for a variadic parameter. Static ones fill one slot, as a slice.
func (w *writer) spread(list plan.Value, t types.Type, name string) operand {
	if list.Kind == plan.Fixture {
		list = w.fixtures[list.Name].Value
	}
	if !w.sealed && w.isStatic(list) {
		w.sealed = true
		defer func() { w.sealed = false }()
		text := code.Raw("nil")
		if len(list.Items) > 0 {
			text = w.literal(list, t, name, bare)
		}
		if column, ok := w.slot(suite.Slot{Name: name}, text, t); ok {
			column.text = code.Cat(column.text, "...")
			return column
		}
	}
	elem := t.Underlying().(*types.Slice).Elem()
	var texts []code.Text
	var labels []label
	for _, item := range list.Items {
		o := w.described(item, elem, suite.Slot{Name: name}, bare)
		texts, labels = append(texts, o.text), append(labels, o.label)
	}
	if len(texts) == 1 && texts[0].Shape() == code.Nil {
		return w.operand(convert(elem, code.Raw("nil"))) // A bare nil could pass for the slice.
	}
	return operand{text: code.Join(texts, ", "), label: w.callLabel(code.Raw("$*"), nil, labels)}
}

// needsStatements reports whether a Make is more than one expression.
func (w *writer) needsStatements(v plan.Value) bool {
	call := model.CallOf(w.model.Callables[v.Name])
	for j := range call.After {
		if j < len(v.Items) && v.Items[j].Text != "" {
			return true
		}
	}
	return len(call.Results) > 1 || call.Then != "" || call.Database
}

func (w *writer) made(v plan.Value, t types.Type) operand {
	callable := w.model.Callables[v.Name]
	if model.CallOf(callable).Database {
		return w.database()
	}
	if w.needsStatements(v) && w.t != "" {
		held, _ := w.setUp(callable, nil, v.Items, true, 0)
		w.vars = append(w.vars, held)
		return w.adapted(held, t)
	}
	return w.adapted(variable{w.call(callable, nil, v.Items, nil), w.typeOf(v)}, t)
}

// setUp writes a call that has to succeed, and keeps its first result if asked to.
// It also keeps the one at sinkAt, unless that is 0.
func (w *writer) setUp(callable *plan.Callable, receiver *plan.Value, args []plan.Value, keep bool, sinkAt int) (held variable, sink operand) {
	call := model.CallOf(callable)
	if call.Database {
		return variable{w.database(), call.Results[0]}, sink
	}
	o := w.call(callable, receiver, args, nil)
	keep = keep || call.Then != ""
	names := slices.Repeat([]string{"_"}, len(call.Results))
	if keep {
		names[0] = w.name(model.ResultName(callable))
		held = variable{w.operand(code.Raw(names[0]).As(code.Variable)), call.Results[0]}
	}
	if sinkAt > 0 {
		names[sinkAt], keep = w.name(model.NameFor(call.Results[sinkAt])), true
		sink = w.operand(code.Raw(names[sinkAt]).As(code.Variable))
	}
	if call.Cleanup > 0 {
		names[call.Cleanup], keep = w.name("cleanup"), true
		defer w.line("%s.Cleanup(%s)", w.t, names[call.Cleanup])
	}
	switch last := len(names) - 1; {
	case last >= 0 && model.IsError(call.Results[last]) && names[last] == "_":
		names[last] = w.err()
		w.assert(assertion{how: adapter.NoError, names: call.AsDeclared(names), call: o.text, keep: keep, got: code.Raw(w.err()), label: o.label})
	case keep:
		w.line("%s := %s", strings.Join(call.AsDeclared(names), ", "), o.text)
	default:
		w.line("%s", discard(callable, o.text))
	}
	if call.Then != "" {
		w.line("%s.%s()", held.text, call.Then)
	}
	for _, j := range slices.Sorted(maps.Keys(call.After)) {
		if j < len(args) && args[j].Text != "" {
			w.line("%s", code.Fill(code.Raw(call.After[j]), []code.Text{held.text, w.value(args[j], call.Params[j], callable.Params[j].Name, bare)}, code.Text{}))
		}
	}
	return held, sink
}

func (w *writer) mustSucceed(call code.Text) {
	w.assert(assertion{how: adapter.NoError, names: []string{w.err()}, call: call, got: code.Raw(w.err()), label: w.shown(call)})
}

// discard writes a call whose results do not matter.
func discard(callable *plan.Callable, text code.Text) code.Text {
	results := model.CallOf(callable).Results
	if len(results) == 0 || !callable.Reads && callable.Name != "String" && !slices.ContainsFunc(results, model.IsError) {
		return text
	}
	return code.Cat(strings.Repeat("_, ", len(results)-1), "_ = ", text)
}

func (w *writer) panics(statement code.Text, label label, want plan.Value) {
	call := code.Cat(code.Support("panicOf"), "(func() { ", statement, " })")
	if want.Kind == plan.String || want.Kind == plan.Bytes {
		w.result(call, w.words("the panic of ").then(label), types.Typ[types.String], want, "wantPanic")
		return
	}
	w.line("if %s == \"\" {\n%s.Error(\"the call did not panic\")\n}", call, w.t)
}

// returns writes a call at or after the focus, with the assertions on its results.
func (w *writer) returns(i int, callable *plan.Callable, text code.Text, label label, referenced bool) {
	results := model.CallOf(callable).Results
	want, checked := suite.Wanted(w.c, plan.Returns, i)
	if model.CallOf(callable).Headers {
		w.headers(text, want)
		return
	}
	wants := slices.Repeat([]plan.Value{{Kind: plan.Opaque}}, len(results))
	switch {
	case !checked:
	case len(results) == 1:
		wants[0] = want
	default:
		copy(wants, want.Items)
	}
	if first := wants[:min(1, len(wants))]; referenced && first[0].Kind == plan.Object && first[0].Text == "" && len(first[0].Fields) == 0 &&
		(first[0].Name == "" || !types.IsInterface(results[0])) {
		first[0].Kind = plan.Opaque // the later steps show that it is not nil
	}
	column := "want"
	if i != w.c.Plan.Focus {
		column += suite.Upper(strings.NewReplacer("-", "", plan.Invoke, "Result").Replace(callable.Name))
	}
	if len(results) == 1 && !referenced && checked {
		w.result(text, label, results[0], want, column)
		return
	}
	names := slices.Repeat([]string{"_"}, len(results))
	start, last := len(w.items), len(results)-1
	order := make([]int, 0, len(results))
	if last > 0 && model.IsError(results[last]) {
		order = append(order, last)
	}
	for j := range len(results) - len(order) {
		order = append(order, j)
	}
	for _, j := range order {
		if wants[j].Kind == plan.Opaque && (j > 0 || !referenced) {
			continue
		}
		like, suffix := resultName(callable, j, i == w.c.Plan.Focus && !referenced)
		if names[j] = w.err(); like != "err" || j != last {
			names[j] = w.name(like)
		}
		before := len(w.items)
		subject := label
		if suffix != "" {
			subject = label.then(w.words(" " + like))
		}
		w.compare(code.Raw(names[j]), subject, results[j], wants[j], column+suffix)
		if len(w.items) == before && (j > 0 || !referenced) {
			names[j] = "_"
		}
	}
	if referenced {
		w.vars[i] = variable{w.operand(code.Raw(names[0]).As(code.Variable)), results[0]}
	}
	switch {
	case !slices.ContainsFunc(names, func(name string) bool { return name != "_" }):
		w.line("%s", discard(callable, text))
	case len(w.items) == start+1 && w.items[start].assertion != nil && w.items[start].call.IsEmpty() && !referenced:
		w.items[start].names, w.items[start].call = names, text
	default:
		w.items = slices.Insert(w.items, start, item{assertion: &assertion{how: bindOnly, names: names, call: text}})
	}
}

// resultName returns the variable for a call's j-th result, and what to add to its column's name.
func resultName(callable *plan.Callable, j int, isFocus bool) (name, suffix string) {
	call := model.CallOf(callable)
	t := call.Results[j]
	switch {
	case model.IsError(t):
		return "err", ""
	case j == 0 && !isFocus:
		return model.NameFor(t), ""
	case j == 0:
		return "got", ""
	case j < len(call.ResultNames) && call.ResultNames[j] != "" && call.ResultNames[j] != "_":
		name = call.ResultNames[j]
	case t == types.Typ[types.Bool]:
		name = "ok"
	}
	name = cmp.Or(name, model.NameFor(t))
	if name == "ok" {
		return name, "OK"
	}
	return name, suite.Upper(name)
}
