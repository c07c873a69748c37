package printer

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// test is one case that is being written.
type test struct {
	*file
	*plan.Case
	body   []layout.Doc
	locals *suite.Scope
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
	// context names the argument that its framework passes, if the test uses that.
	context string
	// borrowed are the project's fixtures that it asks for, and declarer the test function that gives them.
	borrowed []string
	declarer string
	// fresh says that the test loads its own copy of the module, as loads lists.
	fresh bool
	loads []wanted
	// untypedSubject keeps matchers from demanding the type of the value in hand.
	untypedSubject bool
	// inFull says that no record is written as a variation of another.
	inFull bool
	// outline asks for one expression, for a report.
	outline bool
	// sequence lets an outline name its results, as it takes several statements.
	sequence bool
	// turn is the variable of the loop that is being written.
	turn   string
	echoes []*echo
}

func (f *file) newTest(c *plan.Case) *test {
	spelling := suite.Spelling{Reserved: f.isReserved, Instead: func(name string) string { return name + "Value" }}
	return &test{file: f, Case: c, locals: suite.NewScope(spelling), results: map[int]layout.Doc{}, fakes: map[string]string{}}
}

func (t *test) Variable(name string) string { return t.locals.Take(source.NameFor(name)) }

// isReserved reports whether a local of some name could hide something that a test uses.
func (f *file) isReserved(name string) bool {
	_, exported := f.Source.Exports[name]
	_, imported := f.Source.Imports[name]
	switch {
	case exported, imported, f.Source.ExportedAs(name) != "":
		return true
	case f.isTaken(name), f.support[name] != "", f.reachable[name]:
		return true
	case name == "join", slices.Contains(framework.LocalNames, name): // The test may yet come to use these.
		return true
	case name != source.NameFor(f.Source.Path):
		return false
	}
	// The source's own name is in use only if the module is imported whole or by default.
	for _, c := range f.Catalog.Callables {
		if catalog.CallOf(c).Binding.Local == name {
			return true
		}
	}
	return !f.Source.ESM && f.esm
}

func (t *test) Do(parts ...layout.Doc) {
	statement := t.Statement(parts...)
	if t.outline {
		statement = layout.Join(parts...) // CallText puts the semicolons between them.
	}
	t.body = append(t.body, statement)
}

func (t *test) constant(name string, value layout.Doc) { t.Do(layout.Text("const "+name+" = "), value) }

func (t *test) Await(promise layout.Doc) layout.Doc {
	t.async = true
	return layout.Join(layout.Text("await "), promise)
}

func (t *test) Context(name string) string {
	t.context = name
	return name
}

func (t *test) Function(parameters ...string) layout.Doc {
	return layout.Arrow(t.head(parameters...), layout.Block(t.body...))
}

func (t *test) head(parameters ...string) string {
	if t.context != "" {
		parameters = append(parameters, t.context)
	}
	head := "(" + strings.Join(parameters, ", ") + ")"
	if t.async {
		return "async " + head
	}
	return head
}

func (f *file) single(c *plan.Case) layout.Doc {
	t := f.written(c)
	if t.declarer == "" {
		t.declarer = f.API(f.dialect.Test)
	}
	return f.titled(t.declarer, c.Title(), t.head(), t.body...)
}

// flat returns a written test on one line, to compare with others.
func (t *test) flat() string { return t.head() + layout.Flat(layout.Lines(t.body...)) }

func (f *file) written(c *plan.Case) *test {
	t := f.newTest(c)
	t.write()
	return t
}

// write fills the body: the set-up, then each step with its assertions.
func (t *test) write() {
	late := t.needsLateLoad()
	pins := slices.ContainsFunc(t.Plan.Mocks, func(m plan.Field) bool { return strings.HasPrefix(m.Name, catalog.LoadPrefix) })
	t.fresh = late || pins || t.mock(catalog.ModuleState) != nil
	t.echoes = t.findEchoes()
	t.makeFolder()
	t.startServer()
	pinned := 0
	if pins {
		t.setVariables(catalog.LoadPrefix)
		pinned = len(t.body)
	}
	t.preserveState()
	t.replaceDependencies()
	mocked := len(t.body)
	t.applySettings()
	t.fillStorage()
	for i := range t.Plan.Steps {
		t.repeated(i, t.step)
	}
	last := len(t.Plan.Steps) - 1
	_, throws := suite.Wanted(t.Case, plan.Throws, last)
	if t.mock(catalog.Timers) != nil && !t.awaited(last) && !throws && t.hasLateChecks() {
		t.Framework.RunTimers(t)
	}
	t.awaitPending()
	for _, check := range t.Checks {
		switch {
		case check.Kind == plan.Called && t.address != "" && check.Name == t.served:
			t.assertRequests(check.Calls)
		case check.Kind == plan.Called:
			t.lately(func() { t.assertCalls(check.Name, check.Calls) })
		case check.Kind == plan.Leaves && !t.assertItem(check):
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

func (t *test) awaited(step int) bool { return step < len(t.Awaited) && t.Awaited[step] }

// inlined reports whether a step is written where its result is used: a plain
// constructor, on which the next step makes the test's only call.
func (t *test) inlined(step int) bool {
	steps := t.Plan.Steps
	if step != 0 || len(steps) != 2 || t.Plan.Focus != 1 || suite.Uses(t.Plan, 0) != 1 || steps[1].Receiver == nil || t.awaited(0) {
		return false
	}
	simple := !slices.ContainsFunc(steps[0].Args, func(v plan.Value) bool { return v.Has(plan.Func, plan.Make, plan.Stub) })
	_, returns := suite.Wanted(t.Case, plan.Returns, 1)
	return simple && len(t.Checks) == 1 && returns && t.Catalog.Callables[steps[1].Call].Form != plan.Setter
}

func (t *test) step(i int) {
	step := t.Plan.Steps[i]
	c := t.Catalog.Callables[step.Call]
	if c == nil {
		name := "value"
		if v := step.Args[0]; v.Kind == plan.Make && t.Catalog.Callables[v.Name].Form == plan.Constructor {
			name = suite.Lower(suite.ResultName(t.Catalog.Callables[v.Name]))
		}
		v := step.Args[0]
		if injected, ok := t.injected(t.Catalog.Callables[v.Name], v.Items); ok && v.Kind == plan.Make {
			t.bind(i, name, injected)
		} else {
			t.bind(i, name, t.Input(v, v.Type))
		}
		return
	}
	if i < t.Plan.Focus {
		if injected, ok := t.injected(c, step.Args); ok {
			t.bind(i, suite.Lower(suite.ResultName(c)), injected)
			return
		}
	}
	if c.Door != nil && c.Door.IsRendered() {
		t.render(i, c)
		return
	}
	if catalog.CallOf(c).Entry != nil {
		t.visit(i, c)
		return
	}
	var receiver layout.Doc
	if step.Receiver != nil {
		receiver = t.results[step.Receiver.Index()]
	}
	changed, passed := t.changedArguments(i, c, receiver)
	expression := t.invocation(c, receiver, t.arguments(c, step.Args, passed))
	if t.awaited(i) && t.mock(catalog.Timers) != nil {
		expression = call(t.Helper("settle"), expression)
	}
	if thrown, throws := suite.Wanted(t.Case, plan.Throws, i); throws {
		t.assertThrows(c, expression, t.awaited(i), thrown)
		return
	}
	if t.awaited(i) {
		expression = t.Await(expression)
	}
	want, returns := suite.Wanted(t.Case, plan.Returns, i)
	switch {
	case t.inlined(i) || t.outline && suite.Uses(t.Plan, i) == 0:
		t.results[i] = expression
	case suite.Uses(t.Plan, i) > 0:
		t.bind(i, suite.Lower(suite.ResultName(c)), expression)
		expression = t.results[i]
	case !returns && catalog.CallOf(c).Generator && i >= t.Plan.Focus:
		t.Do(t.drained(expression, catalog.CallOf(c).AsyncGenerator, true))
	case !returns && c.Form != plan.Getter:
		t.Do(expression)
	}
	if returns && c.Form == plan.Setter {
		t.Do(expression)
	} else if returns {
		t.AssertValue(expression, t.orEcho(want), c)
	}
	for _, check := range t.Checks {
		if variable, ok := changed[check.Name]; ok && check.Kind == plan.Changes {
			at := slices.IndexFunc(c.Params, func(p plan.Param) bool { return p.Name == check.Name })
			t.AssertValue(variable, t.Catalog.Named(check.Want, c.Params[at].Type), nil)
		}
	}
}

func (t *test) bind(step int, name string, value layout.Doc) {
	if t.results[step] = value; t.outline && !t.sequence {
		return
	}
	name = t.Variable(name)
	t.constant(name, value)
	t.results[step] = layout.Name(name)
}

// changedArguments gives a variable to each argument that is asserted afterwards.
// It returns the variables, and how each is passed, by parameter.
func (t *test) changedArguments(step int, c *plan.Callable, receiver layout.Doc) (changed, passed map[string]layout.Doc) {
	changed, passed = map[string]layout.Doc{}, map[string]layout.Doc{}
	for _, check := range t.Checks {
		at := slices.IndexFunc(c.Params, func(p plan.Param) bool { return p.Name == check.Name })
		if check.Kind != plan.Changes || check.Step != step || at < 0 {
			continue
		}
		v, declared := t.Plan.Steps[step].Args[at], c.Params[at].Type
		name := t.Variable(check.Name)
		changed[check.Name], passed[check.Name] = layout.Name(name), layout.Name(name)
		if t.needsCast(v, declared) && (v.OffType || t.typeName(v.Type, declared) == "") {
			// A variable of type never would not be usable, so the cast goes on the argument.
			t.casting++
			t.constant(name, t.uncast(v, declared))
			t.casting--
			passed[check.Name] = layout.Text(name + " as never")
			continue
		}
		t.constant(name+t.annotation(c, at, v, layout.Flat(receiver)), t.Input(v, declared))
	}
	return changed, passed
}

// CallText writes a plan up to its focus on one line: as one expression, if each step only feeds one other.
func (p *Printer) CallText(steps plan.Plan) string {
	steps.Steps = steps.Steps[:steps.Focus+1]
	t := p.outliner(steps)
	for i := range steps.Focus {
		t.sequence = t.sequence || suite.Uses(steps, i) != 1
	}
	for i := range steps.Steps {
		t.repeated(i, func(i int) {
			t.step(i)
			if result, isLeft := t.results[i]; isLeft && suite.Uses(steps, i) == 0 {
				t.Do(result)
			}
		})
	}
	var statements []string
	for _, statement := range t.body {
		statements = append(statements, layout.Flat(statement))
	}
	return strings.Join(statements, "; ")
}

// Literal writes a value as one expression.
func (p *Printer) Literal(v plan.Value) string {
	t := p.outliner(plan.Plan{})
	var describe part
	describe = func(v plan.Value, _ *plan.Type) layout.Doc {
		switch {
		case v.Kind == plan.Opaque:
			return layout.Text("...")
		case v.Kind == plan.Object && v.Text != "":
			return t.Text(v.Text)
		case v.Kind == plan.Throw:
			return layout.Join(layout.Text("throw "), describe(v.Items[0], nil))
		case v.Kind == plan.Make || v.Kind == plan.Func || v.Kind == plan.Path:
			return t.Input(v, nil)
		case v.Kind == plan.Var || v.Kind == plan.Fixture || v.Kind == plan.Echo:
			return layout.Text(cmp.Or(v.Name, "value"))
		}
		return t.data(v, nil, describe)
	}
	return layout.Flat(describe(v, nil))
}

func (p *Printer) outliner(steps plan.Plan) *test {
	if p.plain == nil {
		p.plain = p.open(&source.File{Path: p.Source.Path, Root: &syntax.Node{}})
		p.plain.typed, p.plain.quote = false, `"`
	}
	t := p.plain.newTest(&plan.Case{Plan: steps})
	t.outline, t.folder = true, "folder"
	return t
}
