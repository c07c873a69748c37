package printer

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/js/catalog"
	"assay/internal/engine/js/layout"
	"assay/internal/engine/js/source"
	"assay/internal/engine/plan"
)

// test is one case that is being written.
type test struct {
	*file
	*plan.Case
	body   []layout.Doc
	locals map[string]bool
	// results holds the expression for each step's result.
	results map[int]layout.Doc
	// fakes holds the variable of each fake whose calls are asserted, by label.
	fakes  map[string]string
	folder string
	// address is the expression for a served case's URL, and served the label of
	// the fake that its server stands for.
	address, served string
	// casting counts the casts around the value in hand, which need no more inside.
	casting int
	async   bool
	// context says that the test uses node:test's own argument.
	context bool
	// fresh says that the test loads its own copy of the module, as loads lists.
	fresh bool
	loads []wanted
	// untypedSubject keeps Bun's matchers from demanding the type of the value in hand.
	untypedSubject bool
	// outline asks for one expression, for a report.
	outline bool
}

func (f *file) newTest(c *plan.Case) *test {
	return &test{file: f, Case: c, locals: map[string]bool{}, results: map[int]layout.Doc{}, fakes: map[string]string{}}
}

// variable returns a name for a local that hides nothing which the test may use.
func (t *test) variable(name string) string {
	name = unique(source.NameFor(name), func(n string) bool {
		_, exported := t.Source.Exports[n]
		_, imported := t.Source.Imports[n]
		return t.locals[n] || t.names[n] || exported || imported || t.Source.ExportedAs(n) != "" || helperSources[n] != "" ||
			slices.Contains([]string{"t", "join", "expect", "assert", "mock", "test", "it", "jest", "vi", source.NameFor(t.Source.Path)}, n) && t.isRootName(n)
	})
	t.locals[name] = true
	return name
}

// isRootName reports whether a name could be one that the test imports. The
// file's own name is so only if the module is imported whole or by default.
func (t *test) isRootName(name string) bool {
	if name != source.NameFor(t.Source.Path) {
		return true
	}
	for _, c := range t.Catalog.Callables {
		if catalog.CallOf(c).Binding.Local == name {
			return true
		}
	}
	return !t.Source.ESM && t.esm
}

func (t *test) do(parts ...layout.Doc) { t.body = append(t.body, t.statement(parts...)) }

func (t *test) constant(name string, value layout.Doc) { t.do(layout.Text("const "+name+" = "), value) }

func (t *test) await(promise layout.Doc) layout.Doc {
	t.async = true
	return layout.Join(layout.Text("await "), promise)
}

func (t *test) head(parameters ...string) string {
	if t.context {
		parameters = append(parameters, "t")
	}
	head := "(" + strings.Join(parameters, ", ") + ")"
	if t.async {
		return "async " + head
	}
	return head
}

func (f *file) single(c *plan.Case) layout.Doc {
	t := f.newTest(c)
	t.write()
	return f.titled(f.api(f.test), c.Title(), t.head(), t.body)
}

// write fills the body: the set-up, then each step with its assertions.
func (t *test) write() {
	late := t.needsLateLoad()
	pins := t.variables(catalog.LoadPrefix)
	t.fresh = late || len(pins) > 0 || t.mock(catalog.ModuleState) != nil
	t.makeFolder()
	t.startServer()
	t.setVariables(pins)
	pinned := 0
	if len(pins) > 0 {
		pinned = len(t.body)
	}
	t.preserveState()
	t.replaceDependencies()
	mocked := len(t.body)
	t.applySettings()
	for i := range t.Plan.Steps {
		t.step(i)
	}
	last := len(t.Plan.Steps) - 1
	if t.mock(catalog.Timers) != nil && !t.awaited(last) && t.check(plan.Throws, last) == nil && t.hasLateChecks() {
		t.runPendingTimers()
	}
	t.awaitPending()
	for _, check := range t.Checks {
		switch {
		case check.Kind == plan.Called && t.address != "" && check.Name == t.served:
			t.assertRequests(check.Calls)
		case check.Kind == plan.Called:
			t.assertCalls(t.fakes[check.Name], check.Calls)
		case check.Kind == plan.Leaves:
			t.assertFile(check.Name, check.Want)
		}
	}
	if t.fresh {
		t.insertLoads(pinned, mocked, late)
	}
}

func (t *test) hasLateChecks() bool {
	return slices.ContainsFunc(t.Checks, func(c plan.Check) bool { return c.Kind == plan.Called || c.Kind == plan.Leaves })
}

func (t *test) check(kind plan.CheckKind, step int) *plan.Check {
	if i := slices.IndexFunc(t.Checks, func(c plan.Check) bool { return c.Kind == kind && c.Step == step }); i >= 0 {
		return &t.Checks[i]
	}
	return nil
}

func (t *test) awaited(step int) bool { return step < len(t.Awaited) && t.Awaited[step] }

// uses counts the references to a step's result.
func (t *test) uses(step int) int {
	count := 0
	t.Plan.Walk(func(v plan.Value) {
		if v.Kind == plan.Var && v.Index() == step {
			count++
		}
	})
	return count
}

// inlined reports whether a step is written where its result is used: a plain
// constructor, on which the next step makes the test's only call.
func (t *test) inlined(step int) bool {
	steps := t.Plan.Steps
	if step != 0 || len(steps) != 2 || t.Plan.Focus != 1 || t.uses(0) != 1 || steps[1].Receiver == nil || t.awaited(0) {
		return false
	}
	simple := !slices.ContainsFunc(steps[0].Args, func(v plan.Value) bool { return v.Has(plan.Func, plan.Make, plan.Stub) })
	return simple && len(t.Checks) == 1 && t.check(plan.Returns, 1) != nil && t.Catalog.Callables[steps[1].Call].Form != plan.Setter
}

var verb = regexp.MustCompile(`^(create|make|build|new|get|use|open|gen)([A-Z].*)`)

func resultName(c *plan.Callable) string {
	switch match := verb.FindStringSubmatch(c.Name); {
	case c.Form == plan.Constructor:
		return lowerFirst(c.Name)
	case c.Result != nil && c.Result.Kind == plan.Instance && source.IsIdentifier(c.Result.Name):
		return lowerFirst(c.Result.Name)
	case match != nil:
		return lowerFirst(match[2])
	}
	return "result"
}

var leadingCapitals = regexp.MustCompile(`^[A-Z]+$|^[A-Z]*?([A-Z][a-z])|^[A-Z]`)

// lowerFirst turns "LRUCache" into "lruCache".
func lowerFirst(name string) string {
	end := 0
	if at := leadingCapitals.FindStringSubmatchIndex(name); at != nil {
		if end = at[1]; at[2] >= 0 {
			end = max(at[2], 1)
		}
	}
	return strings.ToLower(name[:end]) + name[end:]
}

func (t *test) step(i int) {
	step := t.Plan.Steps[i]
	c := t.Catalog.Callables[step.Call]
	if c == nil {
		t.bind(i, "value", t.input(step.Args[0], step.Args[0].Type))
		return
	}
	var receiver layout.Doc
	if step.Receiver != nil {
		receiver = t.results[step.Receiver.Index()]
	}
	changed := t.changedArguments(i, c, receiver)
	expression := t.invocation(c, receiver, t.arguments(c, step.Args, changed))
	if t.awaited(i) && t.mock(catalog.Timers) != nil {
		expression = call(t.helper("settle"), expression)
	}
	if throws := t.check(plan.Throws, i); throws != nil {
		t.assertThrows(c, expression, t.awaited(i), throws.Want)
		return
	}
	if t.awaited(i) {
		expression = t.await(expression)
	}
	returns := t.check(plan.Returns, i)
	switch {
	case t.inlined(i) || t.outline:
		t.results[i] = expression
	case t.uses(i) > 0:
		t.bind(i, resultName(c), expression)
		expression = t.results[i]
	case returns == nil && catalog.CallOf(c).Generator && i >= t.Plan.Focus:
		t.do(t.drained(expression, catalog.CallOf(c).AsyncGenerator, true))
	case returns == nil && c.Form != plan.Getter:
		t.do(expression)
	}
	if returns != nil && c.Form == plan.Setter {
		t.do(expression)
	} else if returns != nil {
		t.assertValue(expression, returns.Want, c)
	}
	for _, check := range t.Checks {
		if variable, ok := changed[check.Name]; ok && check.Kind == plan.Changes {
			t.assertValue(variable, check.Want, nil)
		}
	}
}

func (t *test) bind(step int, name string, value layout.Doc) {
	if t.results[step] = value; t.outline {
		return
	}
	name = t.variable(name)
	t.constant(name, value)
	t.results[step] = layout.Text(name)
}

// changedArguments gives a variable to each argument that is asserted afterwards.
func (t *test) changedArguments(step int, c *plan.Callable, receiver layout.Doc) map[string]layout.Doc {
	changed := map[string]layout.Doc{}
	for _, check := range t.Checks {
		at := slices.IndexFunc(c.Params, func(p plan.Param) bool { return p.Name == check.Name })
		if check.Kind != plan.Changes || check.Step != step || at < 0 {
			continue
		}
		v, declared := t.Plan.Steps[step].Args[at], c.Params[at].Type
		name := t.variable(check.Name)
		changed[check.Name] = layout.Text(name)
		if t.needsCast(v, declared) {
			// A variable of type never would not be usable, so the cast goes on the argument.
			t.casting++
			t.constant(name, t.uncast(v, declared))
			t.casting--
			changed[check.Name] = layout.Text(name + " as never")
			continue
		}
		t.constant(name+t.annotation(c, at, v, layout.Flat(receiver)), t.input(v, declared))
	}
	return changed
}

// CallText writes a plan up to its focus as one expression.
func (p *Printer) CallText(empty *source.File, steps plan.Plan) string {
	t := p.outliner(empty, steps)
	var calls []string
	for i := range steps.Steps[:steps.Focus+1] {
		if t.step(i); t.uses(i) == 0 || i == steps.Focus {
			calls = append(calls, layout.Flat(t.results[i]))
		}
	}
	return strings.Join(calls, "; ")
}

// Literal writes a value as one expression.
func (p *Printer) Literal(empty *source.File, v plan.Value) string {
	t := p.outliner(empty, plan.Plan{})
	var describe part
	describe = func(v plan.Value, _ *plan.Type) layout.Doc {
		switch {
		case v.Kind == plan.Opaque:
			return layout.Text("...")
		case v.Kind == plan.Object && v.Text != "":
			return t.text(v.Text)
		case v.Kind == plan.Throw:
			return layout.Join(layout.Text("throw "), describe(v.Items[0], nil))
		case v.Kind == plan.Make || v.Kind == plan.Func || v.Kind == plan.Path:
			return t.input(v, nil)
		case v.Kind == plan.Var || v.Kind == plan.Fixture || v.Kind == plan.Echo:
			return layout.Text(orElse(v.Name, "value"))
		}
		return t.data(v, nil, describe)
	}
	return layout.Flat(describe(v, nil))
}

func (p *Printer) outliner(empty *source.File, steps plan.Plan) *test {
	if p.plain == nil {
		p.plain = p.open(empty)
		p.plain.typed, p.plain.quote = false, `"`
	}
	t := p.plain.newTest(&plan.Case{Plan: steps})
	t.outline, t.folder = true, "folder"
	return t
}
