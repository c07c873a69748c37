package printer

import (
	"cmp"
	"go/types"
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/golang/code"
	"assay/internal/engine/golang/model"
	"assay/internal/engine/plan"
)

func (w *writer) step(i int, referenced bool) {
	step := w.c.Plan.Steps[i]
	if step.Call == "" {
		t := w.typeOf(step.Args[0])
		like := model.NameFor(t)
		text := w.value(step.Args[0], t, like, typed)
		if named, ok := t.(*types.Named); ok && isBasic(t) && !slices.ContainsFunc(slices.Collect(named.Methods()), hasPointerReceiver) {
			w.vars[i] = variable{text, t} // nothing can change it, so it needs no variable
			return
		}
		w.vars[i] = variable{w.name(like), t}
		w.line("%s := %s", w.vars[i].name, text)
		return
	}
	callable := w.model.Callables[step.Call]
	if !callable.Reads {
		clear(w.asserted)
	}
	if i < w.c.Plan.Focus {
		w.vars[i] = w.setUp(callable, step.Receiver, step.Args, referenced)
		return
	}
	var changed map[string]variable
	if i == w.c.Plan.Focus {
		changed = w.bindChanged(callable, step)
	}
	text, label := w.call(callable, step.Receiver, step.Args, changed)
	printed, prints := w.check(plan.Prints, i)
	stdout := ""
	if prints {
		stdout = w.name("stdout")
		w.line("%s := %s(%s)", stdout, code.Support("captureStdout"), w.t)
	}
	if want, panics := w.check(plan.Throws, i); panics {
		w.panics(discard(callable, text), label, want)
	} else {
		w.returns(i, callable, text, label, referenced)
	}
	if prints {
		w.result(stdout+"()", "the output of "+label, types.Typ[types.String], printed, "wantOutput")
	}
	for _, c := range w.checks(plan.Changes) {
		if held, ok := changed[c.Name]; ok {
			w.compare(held.name, held.name+" after the call", held.t, c.Want, "want"+code.Upper(c.Name))
		}
	}
}

func hasPointerReceiver(method *types.Func) bool {
	_, isPointer := method.Signature().Recv().Type().(*types.Pointer)
	return isPointer
}

// bindChanged puts the arguments that the focus changes in variables, by parameter.
func (w *writer) bindChanged(callable *plan.Callable, step plan.Step) map[string]variable {
	call, bound := model.CallOf(callable), map[string]variable{}
	for j, param := range callable.Params {
		if slices.ContainsFunc(w.checks(plan.Changes), func(c plan.Check) bool { return c.Name == param.Name }) {
			t := call.Params[len(call.Params)-len(callable.Params)+j]
			text := w.value(step.Args[j], t, param.Name, typed)
			bound[param.Name] = variable{w.name(param.Name), t}
			w.line("%s := %s", bound[param.Name].name, text)
		}
	}
	return bound
}

// call writes a call, and a label for it in which long arguments have their
// parameters' names. Arguments that are already in variables are in bound.
func (w *writer) call(callable *plan.Callable, receiver *plan.Value, args []plan.Value, bound map[string]variable) (text, label string) {
	call := model.CallOf(callable)
	var texts, labels, listed, listedLabels []string
	if receiver != nil {
		texts = append(texts, w.vars[receiver.Index()].name)
		labels = append(labels, texts[0])
	}
	for j, param := range callable.Params {
		t, arg := call.Params[len(texts)], plan.Value{Kind: plan.Omit}
		if j < len(args) {
			arg = args[j]
		}
		text := bound[param.Name].name
		switch {
		case text != "", call.After[j] != "", call.Keyed && isZero(arg, t):
		case param.Variadic:
			text = w.spread(arg, t, param.Name)
		case call.Infers:
			text = w.value(arg, t, param.Name, typed)
		default:
			text = w.value(arg, t, code.Lower(param.Name), bare)
		}
		// A fake with behaviour reads better on lines of its own.
		if arg.Kind != plan.Func && arg.Has(plan.Func) && strings.Contains(text, "func(") && w.t != "" && !param.Variadic &&
			(callable.Form != plan.Constructor || call.Keyed) {
			held := w.name(code.Lower(param.Name))
			w.line("%s := %s", held, text)
			text = held
		}
		short := text
		if strings.Contains(text, "\n") || len(w.model.Plain(text)) > 40 {
			short = param.Name
		}
		texts, labels = append(texts, text), append(labels, short)
		if call.Keyed && text != "" {
			text = param.Name + ": " + text
		}
		if text != "" {
			listed, listedLabels = append(listed, text), append(listedLabels, short)
		}
	}
	rest := strings.Join(listed, ", ")
	if call.Keyed {
		rest = strings.TrimSuffix(strings.TrimPrefix(braces(listed), "{"), "}")
	}
	return code.Fill(call.Template, texts, rest), code.Fill(call.Template, labels, strings.Join(listedLabels, ", "))
}

func (w *writer) spread(list plan.Value, t types.Type, name string) string {
	if list.Kind == plan.Fixture {
		list = w.fixtures[list.Name].Value
	}
	wasSealed := w.sealed
	static := !w.sealed && w.isStatic(list)
	w.sealed = w.sealed || static
	defer func() { w.sealed = wasSealed }()
	var items []string
	for _, item := range list.Items {
		items = append(items, w.value(item, t.Underlying().(*types.Slice).Elem(), name, bare))
	}
	text := strings.Join(items, ", ")
	if len(items) == 1 && text == "nil" {
		text = convert(t.Underlying().(*types.Slice).Elem(), "nil")
	}
	if !static {
		return text
	}
	h := hole{name: name, t: t, bare: "nil", inline: text, spread: true}
	if len(items) > 0 {
		h.bare = w.literal(list, t, name, bare)
	}
	return w.hole(h)
}

// needsStatements reports whether a Make is more than one expression.
func (w *writer) needsStatements(v plan.Value) bool {
	call := model.CallOf(w.model.Callables[v.Name])
	for j := range call.After {
		if j < len(v.Items) && v.Items[j].Text != "" {
			return true
		}
	}
	return len(call.Results) > 1
}

func (w *writer) made(v plan.Value, t types.Type) string {
	callable := w.model.Callables[v.Name]
	if w.needsStatements(v) && w.t != "" {
		held := w.setUp(callable, nil, v.Items, true)
		w.vars = append(w.vars, held)
		return w.adapt(held.name, held.t, t)
	}
	text, _ := w.call(callable, nil, v.Items, nil)
	return w.adapt(text, w.typeOf(v), t)
}

// setUp writes a call that has to succeed, and keeps its first result if asked to.
func (w *writer) setUp(callable *plan.Callable, receiver *plan.Value, args []plan.Value, keep bool) variable {
	call := model.CallOf(callable)
	text, label := w.call(callable, receiver, args, nil)
	names := slices.Repeat([]string{"_"}, len(call.Results))
	var held variable
	if keep {
		held = variable{w.name(model.NameFor(call.Results[0])), call.Results[0]}
		names[0] = held.name
	}
	switch last := len(names) - 1; {
	case last >= 0 && model.IsError(call.Results[last]) && names[last] == "_":
		names[last] = w.err()
		w.assert(assertion{how: noError, names: names, call: text, keep: keep, got: w.err(), label: label})
	case keep:
		w.line("%s := %s", strings.Join(names, ", "), text)
	default:
		w.line("%s", discard(callable, text))
	}
	for _, j := range slices.Sorted(maps.Keys(call.After)) {
		if j < len(args) && args[j].Text != "" {
			w.line("%s", code.Fill(call.After[j], []string{held.name, w.value(args[j], call.Params[j], callable.Params[j].Name, bare)}, ""))
		}
	}
	return held
}

func (w *writer) mustSucceed(call string) {
	w.assert(assertion{how: noError, names: []string{w.err()}, call: call, got: w.err(), label: call})
}

// discard writes a call whose results do not matter.
func discard(callable *plan.Callable, text string) string {
	results := model.CallOf(callable).Results
	if len(results) == 0 || !callable.Reads && callable.Name != "String" && !slices.ContainsFunc(results, model.IsError) {
		return text
	}
	return strings.Repeat("_, ", len(results)-1) + "_ = " + text
}

func (w *writer) panics(statement, label string, want plan.Value) {
	call := code.Support("panicOf") + "(func() { " + statement + " })"
	if want.Kind == plan.String || want.Kind == plan.Bytes {
		w.result(call, "the panic of "+label, types.Typ[types.String], want, "wantPanic")
		return
	}
	w.line("if %s == \"\" {\n%s.Error(\"the call did not panic\")\n}", call, w.t)
}

// returns writes a call at or after the focus, with the assertions on its results.
func (w *writer) returns(i int, callable *plan.Callable, text, label string, referenced bool) {
	results := model.CallOf(callable).Results
	want, checked := w.check(plan.Returns, i)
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
		column += code.Upper(camelKey(callable.Name))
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
			subject += " " + like
		}
		w.compare(names[j], subject, results[j], wants[j], column+suffix)
		if len(w.items) == before && (j > 0 || !referenced) {
			names[j] = "_"
		}
	}
	if referenced {
		w.vars[i] = variable{names[0], results[0]}
	}
	switch {
	case !slices.ContainsFunc(names, func(name string) bool { return name != "_" }):
		w.line("%s", discard(callable, text))
	case len(w.items) == start+1 && w.items[start].assertion != nil && w.items[start].call == "" && !referenced:
		w.items[start].names, w.items[start].call = names, text
	default:
		w.items = slices.Insert(w.items, start, item{assertion: &assertion{how: bindOnly, names: names, call: text}})
	}
}

func camelKey(name string) string {
	return strings.NewReplacer("-", "", plan.Invoke, "Result").Replace(name)
}

// resultName returns the variable for a call's j-th result, and what to add to its column's name.
func resultName(callable *plan.Callable, j int, isFocus bool) (name, suffix string) {
	call := model.CallOf(callable)
	t := call.Results[j]
	switch basic, _ := t.(*types.Basic); {
	case model.IsError(t):
		return "err", ""
	case j == 0 && !isFocus:
		return model.NameFor(t), ""
	case j == 0:
		return "got", ""
	case j < len(call.ResultNames) && call.ResultNames[j] != "" && call.ResultNames[j] != "_":
		name = call.ResultNames[j]
	case basic != nil && basic.Kind() == types.Bool:
		name = "ok"
	}
	name = cmp.Or(name, model.NameFor(t))
	if name == "ok" {
		return name, "OK"
	}
	return name, code.Upper(name)
}
