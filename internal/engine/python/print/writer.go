package printer

import (
	"cmp"
	"slices"

	"assay/internal/engine/plan"
	"assay/internal/engine/python/adapters/httpclient"
	"assay/internal/engine/python/types"
	"assay/internal/engine/suite"
)

// longestInline bounds an expression that is written inside another one and cannot be wrapped there.
const longestInline = 34

// writer writes the body of one test.
type writer struct {
	*printer
	c     *plan.Case
	lines []string
	depth int
	// asserted are the one-line assertions since the last statement of another kind.
	asserted []string
	// needs are the fixtures that the test asks for, and marks the marks that it bears.
	needs, marks []string
	async        bool
	// implied are the needs that only another fixture uses.
	implied []string
	locals  *suite.Scope
	// results are the expressions for the steps' results, and fakes those for the fakes, by label.
	results []expr
	fakes   map[string]string
	// stubs are the variables of the fake objects, by the labels of their methods.
	stubs map[string]string
	// paths are the variables for entries of the temporary folder, by name.
	paths map[string]string
	// expecting is set while an expected value is written.
	expecting bool
	// turn is the variable of the loop that is being written.
	turn string

	// signedIn has the client and the headers that a request takes from the way in which the test has signed in.
	signedIn struct{ client, headers string }

	looseness
	// spreading is the callable whose keyword arguments are about to become one slot.
	spreading *plan.Callable
	// classes are the variables whose class is plain to see.
	classes map[string]bool

	// slots are the test's plain values, in order, and values their expressions.
	slots  []suite.Slot
	values []expr
	fill   suite.Fill
}

func (p *printer) newWriter(c *plan.Case) *writer {
	return &writer{
		printer: p, c: c, depth: 1, locals: suite.NewScope(p.spelling()), fakes: map[string]string{}, paths: map[string]string{},
		classes: map[string]bool{}, stubs: map[string]string{},
		results: make([]expr, len(c.Plan.Steps)), fill: suite.Closed,
	}
}

func (w *writer) slot(name string, value expr) expr {
	variable := w.fill(len(w.slots))
	w.slots = append(w.slots, suite.Slot{Name: name, Text: value.String(), Mutable: value.close != "", Expected: w.expecting})
	w.values = append(w.values, value)
	if variable != "" {
		return named(variable)
	}
	return value
}

func (w *writer) emit(e expr) {
	w.lines, w.asserted = append(w.lines, w.form.lines(w.depth, e, "")...), nil
}

// emitAssertion writes an assert statement.
func (w *writer) emitAssertion(statement expr) {
	before, count := w.asserted, len(w.lines)
	w.emit(statement)
	if len(w.lines) == count+1 {
		w.asserted = append(before, statement.String())
	}
}

// within writes a with statement, and what body writes inside it.
func (w *writer) within(manager expr, suffix string, body func()) {
	w.lines = append(w.lines, w.form.lines(w.depth, after("with ", manager), suffix+":")...)
	w.depth, w.asserted = w.depth+1, nil
	count := len(w.lines)
	body()
	if len(w.lines) == count {
		w.emit(atom("pass"))
	}
	w.depth, w.asserted = w.depth-1, nil
}

func (w *writer) need(fixture string) string {
	if !slices.Contains(w.needs, fixture) {
		w.needs = append(w.needs, fixture)
	}
	return fixture
}

// local returns a new variable's name, which hides nothing.
func (w *writer) local(hint string) string {
	name := Snake(hint)
	if name == "" || name[0] <= '9' || name == "l" {
		name = "value"
	}
	return w.locals.Take(name)
}

// bind puts an expression in a variable, unless it is one.
func (w *writer) bind(hint string, e expr) expr {
	if e.isName {
		return e
	}
	name := w.local(hint)
	w.emit(after(name+" = ", e))
	return named(name)
}

// short returns an expression, by way of a variable if it is long.
func (w *writer) short(hint string, e expr) expr {
	if columns(e.String()) <= longestInline && e.binding == tight {
		return e
	}
	return w.bind(hint, e)
}

func (w *writer) checks(step int, kinds ...plan.CheckKind) []plan.Check {
	return slices.DeleteFunc(slices.Clone(w.c.Checks), func(c plan.Check) bool {
		return c.Step != step || !slices.Contains(kinds, c.Kind)
	})
}

// body writes the whole test.
func (w *writer) body() {
	p := w.c.Plan
	var requests []httpclient.Endpoint
	for _, mock := range p.Mocks {
		own := httpclient.Endpoints(types.LastPart(mock.Name), mock.Value)
		// A mock that the call never touches is a guard, which no server can stand in for.
		isCalled := slices.ContainsFunc(own, func(e httpclient.Endpoint) bool { return !e.Fake.Idle })
		if w.c.Served && w.m.Unit.Dependency(mock.Name).HTTP && isCalled {
			requests = append(requests, own...)
		} else {
			w.patch(mock)
		}
	}
	w.serve(requests)
	for i := w.stage(); i < len(p.Steps); i++ {
		if thrown, ok := suite.Wanted(w.c, plan.Throws, i); ok {
			w.raises(i, thrown)
			break
		}
		if p.Steps[i].Times > 0 {
			w.repeat(i)
			continue
		}
		w.step(i)
	}
	w.assertStored()
	for _, check := range w.c.Checks {
		w.assertEffect(check)
	}
	w.assertRequests(requests)
	w.askForTheRest()
	w.needs = slices.DeleteFunc(w.needs, func(need string) bool { return slices.Contains(w.implied, need) })
}

func (w *writer) step(i int) {
	step, c := w.c.Plan.Steps[i], w.m.Unit.Callables[w.c.Plan.Steps[i].Call]
	if c == nil {
		name, write := types.LastPart(step.Args[0].Name), w.value
		if w.isSoleReceiver(i) {
			write = w.input
		}
		w.keep(i, name, write(step.Args[0], name))
		return
	}
	if types.SpellingOf(c).Knock != nil {
		w.assertAnswer(c, w.knock(c, step.Args))
		return
	}
	returns := w.checks(i, plan.Returns)
	hint := "result"
	if i < w.c.Plan.Focus || c.Form == plan.Constructor {
		hint = suite.ResultName(c)
	}
	hint = cmp.Or(types.SpellingOf(c).ResultName, hint)
	if w.isIdle(i) {
		return
	}
	if key := w.mocks.Receiver(w.c); i == 0 && key != "" {
		w.results[i] = w.sharedReceiver(key, c, step.Args)
		return
	}
	made := plan.Value{Kind: plan.Make, Name: c.ID, Items: step.Args}
	if w.receiver && w.isSoleReceiver(i) && w.isData(made) {
		w.keep(i, hint, w.input(made, hint))
		return
	}
	if from, _ := types.SplitName(c.ID); i < w.c.Plan.Focus && w.uses(i) == 1 && c.Form == plan.Constructor &&
		slices.Contains(w.m.Facts.Standard, from) && w.isData(made) && !w.isReceiver(i) {
		w.results[i] = w.input(made, "value")
		return
	}
	e, changed := w.invocation(i)
	switch {
	case types.SpellingOf(c).Context && i >= w.c.Plan.Focus:
		w.enter(i, e, returns)
	case len(returns) > 0 && !isStatement(c):
		if w.uses(i) > 0 {
			e = w.bind(hint, e)
			w.results[i] = e
		}
		want := returns[0].Want
		if want.Kind == plan.Object && c.Result != nil && c.Result.Name == want.Name {
			// The call's own signature says what class its result has.
			w.classes[e.String()] = true
		}
		count := len(w.lines)
		w.assertResult(e, hint, want)
		if c.Form == plan.Getter && len(w.lines) == count+1 && w.repeatsAssertion() {
			w.lines = w.lines[:count]
		}
		if w.checksTypes && types.SpellingOf(c).DeclaresNone && len(w.lines) > count {
			w.lines[count] += "  # type: ignore[func-returns-value]"
		}
	case w.uses(i) == 1 && c.Form == plan.Getter && i+1 == w.c.Plan.Focus:
		w.results[i] = e
	case w.uses(i) > 0:
		w.keep(i, hint, e)
	default:
		w.emit(discarded(c, e))
	}
	for _, check := range w.checks(i, plan.Changes) {
		// The test has made the argument itself, and so knows its class.
		w.classes[changed[check.Name].String()] = true
		w.assert(changed[check.Name], check.Name, check.Want)
	}
}

// repeatsAssertion reports whether the last statement is among the assertions just before it.
func (w *writer) repeatsAssertion() bool {
	last := len(w.asserted) - 1
	return last > 0 && slices.Contains(w.asserted[:last], w.asserted[last])
}

func (w *writer) isReceiver(i int) bool {
	return slices.ContainsFunc(w.c.Plan.Steps, func(s plan.Step) bool { return s.Receiver != nil && s.Receiver.Index() == i })
}

// isSoleReceiver reports whether a first step only builds the receiver of a focus that leaves it unchanged.
func (w *writer) isSoleReceiver(i int) bool {
	p := w.c.Plan
	return i == 0 && p.Focus == 1 && p.Steps[1].Receiver != nil && types.SpellingOf(w.m.Unit.Callables[p.Steps[1].Call]).Pure &&
		!slices.Contains(w.c.Awaited, true)
}

func (w *writer) enter(i int, manager expr, returns []plan.Check) {
	suffix := ""
	if len(returns) > 0 || w.uses(i) > 0 {
		w.results[i] = named(w.local("entered"))
		suffix = " as " + w.results[i].head
	}
	w.within(manager, suffix, func() {
		for _, check := range returns {
			w.assert(w.results[i], "entered", check.Want)
		}
	})
}

// keep makes a step's result available to later steps. One that only the next
// step needs is written there, unless that step is meant to fail.
func (w *writer) keep(i int, hint string, e expr) {
	steps := w.c.Plan.Steps
	if w.uses(i) == 0 {
		return
	}
	soleUse := w.uses(i) == 1 && i+1 == w.c.Plan.Focus && steps[i+1].Receiver != nil && steps[i+1].Receiver.Index() == i
	if soleUse && len(w.checks(i+1, plan.Returns)) > 0 && len(w.checks(i+1, plan.Changes)) == 0 &&
		columns(e.String()) <= longestInline && e.binding == tight {
		w.results[i] = e
		return
	}
	w.results[i] = w.bind(hint, e)
}

// isIdle reports whether a step only reads something that the test has no use for.
func (w *writer) isIdle(i int) bool {
	c, focus := w.m.Unit.Callables[w.c.Plan.Steps[i].Call], w.c.Plan.Focus
	if c != nil && types.IsInvocation(c) && slices.ContainsFunc(w.c.Checks, func(check plan.Check) bool { return check.Kind == plan.Called }) {
		// A function that was returned makes the calls that are asserted.
		return false
	}
	return c != nil && (i > focus && c.Reads || i < focus && c.Form == plan.Getter) && len(w.checks(i, plan.Returns, plan.Throws)) == 0 && w.uses(i) == 0
}

// uses counts the mentions of a step's result in what is written.
func (w *writer) uses(step int) int {
	written := plan.Plan{Mocks: w.c.Plan.Mocks}
	for i := step + 1; i < len(w.c.Plan.Steps); i++ {
		if !w.isIdle(i) {
			written.Steps = append(written.Steps, w.c.Plan.Steps[i])
		}
		if len(w.checks(i, plan.Throws)) > 0 {
			break
		}
	}
	return suite.Uses(written, step)
}
