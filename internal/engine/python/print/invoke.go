package printer

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/plan"
	"assay/internal/engine/python/types"
)

func isStatement(c *plan.Callable) bool {
	return c.Form == plan.Setter || c.Name == "__setitem__" || c.Name == "__delitem__"
}

// discarded returns an expression as a statement that linters accept.
func discarded(c *plan.Callable, e expr) expr {
	if isStatement(c) || e.isCall {
		return e
	}
	return after("_ = ", e)
}

// invocation returns a step's call, and the variables of the arguments whose change is asserted.
func (w *writer) invocation(i int) (expr, map[string]expr) {
	step := w.c.Plan.Steps[i]
	c, changed := w.m.Unit.Callables[step.Call], map[string]expr{}
	write := func(v plan.Value, name string) expr {
		if !slices.ContainsFunc(w.checks(i, plan.Changes), func(c plan.Check) bool { return c.Name == name }) {
			return w.input(v, name)
		}
		// A table's value would stay changed for a rerun.
		changed[name] = w.bindMutable(name, v)
		return changed[name]
	}
	if w.options && i == w.c.Plan.Focus && len(w.checks(i, plan.Changes)) == 0 {
		w.spreading = c
	}
	var e expr
	switch {
	case types.SpellingOf(c).Knock != nil:
		e = w.knock(c, step.Args)
	case step.Receiver == nil:
		e = w.function(c, step.Args, write)
	case types.SpellingOf(c).Operator != "":
		e = w.operation(c, step, write)
	case c.Form == plan.Getter:
		receiver := w.results[step.Receiver.Index()]
		e = expr{head: receiver.String() + "." + c.Name, calls: receiver.calls}
	case c.Form == plan.Setter:
		e = after(w.results[step.Receiver.Index()].String()+"."+c.Name+" = ", write(step.Args[0], c.Name))
	default:
		method := w.results[step.Receiver.Index()].String()
		if !types.IsInvocation(c) {
			method += "." + c.Name
		}
		e = call(method, w.arguments(c, step.Args, write)...)
	}
	w.spreading = nil
	if i < len(w.c.Awaited) && w.c.Awaited[i] {
		e = w.awaited(e)
	}
	return e, changed
}

var annotations = map[plan.Kind]string{plan.List: "list[%s]", plan.Map: "dict[%[1]s, %[1]s]", plan.Record: "dict[str, %s]"}

// bindMutable binds an argument that the call changes. mypy would hold it to the type of its first content.
func (w *writer) bindMutable(name string, v plan.Value) expr {
	e := w.value(v, name)
	annotation := annotations[v.Kind]
	if !w.checksTypes || annotation == "" || v.Name != "" {
		return w.bind(name, e)
	}
	name = w.local(name)
	w.emit(after(name+": "+fmt.Sprintf(annotation, w.ref("typing:Any"))+" = ", e))
	return named(name)
}

var comparison = regexp.MustCompile(` ([<>=!]=|[<>]|in) `)

func (w *writer) operation(c *plan.Callable, step plan.Step, write func(plan.Value, string) expr) expr {
	template, receiver := types.SpellingOf(c).Operator, w.results[step.Receiver.Index()]
	if template == "{0}" {
		return receiver
	}
	replacements := []string{"{0}", receiver.String()}
	calls := receiver.calls || strings.Contains(template, "(")
	if strings.Contains(template, "{class}") {
		replacements = append(replacements, "{class}", w.ref(c.Receiver.Name))
	}
	if function, _, _ := strings.Cut(template, "("); strings.HasSuffix(function, "copy") {
		replacements = append(replacements, function, w.ref("copy:"+function))
	}
	for i, arg := range step.Args {
		operand := w.short(c.Params[i].Name, write(arg, c.Params[i].Name))
		replacements, calls = append(replacements, "{"+strconv.Itoa(i+1)+"}", operand.String()), calls || operand.calls
	}
	e := atom(strings.NewReplacer(replacements...).Replace(template))
	switch {
	case template == "iter({0})":
		e.iterated = receiver.String()
	case comparison.MatchString(template):
		e.binding = comparing
	case strings.Contains(template, " ") && !strings.Contains(template, ","), strings.ContainsAny(template[:1], "-~"):
		e.binding = operating
	}
	e.calls, e.isCall = calls, e.binding == tight && strings.HasSuffix(template, ")")
	return e
}

func (w *writer) awaited(e expr) expr {
	if w.m.Facts.AsyncPlugin {
		w.async = true
		e.binding, e.iterated = max(e.binding, awaiting), ""
		return after("await ", e)
	}
	return call(w.module("asyncio")+".run", e)
}
