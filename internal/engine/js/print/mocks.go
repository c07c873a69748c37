package printer

import (
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// mocker returns the object that holds the framework's mocking functions.
func (f *file) mocker() string {
	switch {
	case f.is(project.Vitest):
		return f.api("vi")
	case f.is(project.Node):
		return f.api("mock")
	}
	return f.api("jest")
}

func (p *Printer) majorVersion(name string) int {
	major, _, _ := strings.Cut(p.Project.PackageVersion(name), ".")
	n, _ := strconv.Atoi(major) // An unknown version counts as old.
	return n
}

func (t *test) mock(id string) *plan.Value {
	if i := slices.IndexFunc(t.Plan.Mocks, func(m plan.Field) bool { return m.Name == id }); i >= 0 {
		return &t.Plan.Mocks[i].Value
	}
	return nil
}

func (f *file) cleanUp(statement string) {
	if !slices.Contains(f.cleanups, statement) {
		f.cleanups = append(f.cleanups, statement)
	}
}

// isExport reports whether a function is reached through a module's own binding,
// and not as a property of an object that a test can change.
func isExport(b catalog.Binding) bool {
	return len(b.Path) == 0 || len(b.Path) == 1 && b.Export == source.Whole && !b.CommonJS
}

// CanReplace reports whether the framework has a way to replace a dependency.
func (p *Printer) CanReplace(d *plan.Dependency) bool {
	replaced, _ := d.Detail.(catalog.Replaced)
	b := replaced.Binding
	switch {
	case b.File == "" && b.Package == "":
		return true
	case !p.Source.ESM && p.is(project.Vitest) && b.File != "":
		return false // Its require is Node's, which has its own copy of the project's files.
	case !isExport(b):
		return true
	case b.Export == source.Whole && len(b.Path) == 0:
		return false
	case !p.Source.ESM && replaced.Elsewhere:
		return p.ReloadsAll() // The caller keeps the function that it took as it loaded.
	case !p.Source.ESM:
		return !p.is(project.Vitest)
	case p.mocksModules():
		return p.majorVersion("jest") >= 30 // Earlier ones cannot put the real module back.
	case p.is(project.Node, project.Mocha):
		return resolve.IsBuiltin(b.Package)
	}
	return true
}

// mocksModules reports whether an export can be replaced only with its whole module.
func (p *Printer) mocksModules() bool { return p.Source.ESM && p.is(project.Jest) && p.isNativeESM() }

// needsLateLoad reports whether the source takes a function out of its module as
// it loads, so that it must be loaded after the function is replaced.
func (t *test) needsLateLoad() bool {
	return slices.ContainsFunc(t.Plan.Mocks, func(m plan.Field) bool {
		replaced, _ := t.Catalog.Dependencies[m.Name].Detail.(catalog.Replaced)
		if replaced.Specifier == "" || !isExport(replaced.Binding) {
			return false
		}
		// Babel gives a namespace import its own copy of a CommonJS module.
		isCopied := t.is(project.Jest) && replaced.Binding.Export == source.Whole && replaced.Binding.Package != ""
		return !t.Source.ESM || t.mocksModules() || isCopied
	})
}

// variables returns the environment variables that the plan sets under a prefix.
func (t *test) variables(prefix string) (variables []plan.Field) {
	for _, m := range t.Plan.Mocks {
		if name, ok := strings.CutPrefix(m.Name, prefix); ok {
			variables = append(variables, plan.Field{Name: name, Value: m.Value})
		}
	}
	return variables
}

func (t *test) replaceDependencies() {
	for _, m := range t.Plan.Mocks {
		d := t.Catalog.Dependencies[m.Name]
		switch replaced, isFunction := d.Detail.(catalog.Replaced); {
		case d.HTTP && t.Served:
		case isFunction:
			t.replaceFunction(replaced.Binding, m.Value)
		case m.Name == catalog.Random:
			t.spyOn("Math", "random", plan.Value{Kind: plan.Func, Items: []plan.Value{m.Value}})
		}
	}
	t.setVariables(t.variables(catalog.EnvPrefix))
	t.fakeTime(t.mock(catalog.Clock), t.mock(catalog.Timers) != nil)
}

func (t *test) replaceFunction(b catalog.Binding, fake plan.Value) {
	if b.File == "" && b.Package == "" && len(b.Path) == 0 {
		t.spyOn("globalThis", b.Local, fake)
		return
	}
	if !isExport(b) || b.File == "" && b.Package == "" {
		key := b.Path[len(b.Path)-1]
		b.Path = b.Path[:len(b.Path)-1]
		t.spyOn(t.reach(b), key, fake)
		return
	}
	name := append(slices.Clone(b.Path), b.Export)[0]
	module := catalog.Binding{File: b.File, Package: b.Package, Export: source.Whole, Local: source.NameFor(b.File + b.Package), CommonJS: b.CommonJS}
	builtin := resolve.IsBuiltin(b.Package)
	switch {
	case t.mocksModules():
		specifier, _ := t.moduleOf(b)
		t.casting++
		replacement := t.fake(fake)
		t.casting--
		t.do(t.await(call(t.helper("mockExport"), t.text(specifier), t.text(name), replacement)))
	case t.is(project.Vitest) && b.Package != "":
		// A package's namespace is sealed, so vitest must wrap the package.
		wrap := t.mocker() + ".mock(" + t.quoted(b.Package) + ", { spy: true })"
		if !strings.Contains(t.existing.Text, wrap) && t.helpers[wrap] == "" {
			t.helpers[wrap] = wrap
			t.preamble = slices.Insert(t.preamble, 0, t.statement(layout.Text(wrap)))
		}
		t.cleanUp(t.mocker() + ".resetAllMocks()")
		t.keep(name, fake, t.spyChain(layout.Link{Method: "mocked", Args: []layout.Doc{layout.Text(t.reach(b))}}, fake))
	case t.is(project.Jest) && b.Package != "" && !builtin && t.esm:
		t.spyOn(t.mocker()+".requireActual("+t.quoted(b.Package)+")", name, fake)
	default:
		module.CommonJS = module.CommonJS || builtin && !t.is(project.Bun)
		t.spyOn(t.reach(module), name, fake)
	}
	if builtin && t.Source.ESM && t.is(project.Node, project.Mocha) {
		// Named imports of a built-in follow its object only when told to.
		sync := t.builtin("module", "syncBuiltinESMExports")
		t.do(call(sync))
		if t.is(project.Node) {
			t.do(call("t.after", layout.Arrow("()", layout.Block(t.statement(call("t.mock.restoreAll")), t.statement(call(sync))))))
		} else {
			t.do(call(t.helper("cleanups")+".unshift", layout.Text(sync)))
		}
	}
}

// spyOn replaces a method with a fake, until the end of the test.
func (t *test) spyOn(holder, key string, fake plan.Value) {
	args := []layout.Doc{layout.Text(holder), t.text(key)}
	var spy layout.Doc
	switch {
	case t.is(project.Bun):
		t.cleanUp(t.api("mock") + ".restore()")
		spy = layout.Chain(call(t.api("spyOn"), args...), t.replies(fake, true)...)
	case t.UsesExpect():
		t.cleanUp(t.mocker() + ".restoreAllMocks()")
		spy = t.spyChain(layout.Link{Method: "spyOn", Args: args}, fake)
	default:
		t.casting++
		function := t.implementation(fake)
		t.casting--
		if t.context = t.is(project.Node); t.context {
			spy = call("t.mock.method", append(args, function)...)
		} else {
			spy = call(t.helper("replace"), append(args, call(t.helper("spy"), function))...)
		}
	}
	if holder == "console" {
		key = "console" + suite.Upper(key)
	}
	t.keep(key, fake, spy)
}

// spyChain returns a call on vi or jest, with a fake's replies. Prettier leaves the
// first call beside so short a name only at the start of a statement.
func (t *test) spyChain(first layout.Link, fake plan.Value) layout.Doc {
	if suite.CallsTo(t.Case, fake.Text) == nil && len(t.mocker()) <= len(t.page.Indent) {
		return layout.Chain(call(t.mocker()+"."+first.Method, first.Args...), t.replies(fake, true)...)
	}
	return layout.Chain(layout.Text(t.mocker()), append([]layout.Link{first}, t.replies(fake, true)...)...)
}

// keep writes the statement that makes a spy, and names the spy if its calls are asserted.
func (t *test) keep(name string, fake plan.Value, spy layout.Doc) {
	if fake.Text == "" || suite.CallsTo(t.Case, fake.Text) == nil {
		t.do(spy)
		return
	}
	if !strings.HasPrefix(name, "console") {
		name += "Mock"
	}
	t.fakes[fake.Text] = t.variable(name)
	t.constant(t.fakes[fake.Text], spy)
}

func (t *test) setVariables(variables []plan.Field) {
	members := []layout.Doc{layout.Text("...process.env")}
	for _, variable := range variables {
		name, value := t.text(variable.Name), t.uncast(variable.Value, nil)
		switch {
		case t.is(project.Vitest):
			t.cleanUp(t.mocker() + ".unstubAllEnvs()")
			t.do(call(t.mocker()+".stubEnv", name, value))
		case t.is(project.Jest):
			members = append(members, t.property(variable.Name, value))
		default:
			t.do(call(t.helper("setEnv"), name, value))
		}
	}
	if len(members) > 1 {
		t.cleanUp(t.mocker() + ".restoreAllMocks()")
		t.do(call(t.mocker()+".replaceProperty", layout.Text("process"), t.text("env"), object(members)))
	}
}

// fakeTime stops the clock at now, if that is set, and fakes the timers if asked to.
func (t *test) fakeTime(now *plan.Value, timers bool) {
	if now == nil && !timers {
		return
	}
	var date, settings, apis []layout.Doc
	if now != nil {
		date, apis = []layout.Doc{t.input(*now, nil)}, []layout.Doc{t.text("Date")}
		settings = []layout.Doc{t.property("now", date[0])}
	}
	switch {
	case t.is(project.Mocha):
		if timers {
			t.do(call(t.helper("useFakeTimers")))
		}
		if now != nil {
			t.do(call(t.helper("setSystemTime"), date...))
		}
	case t.is(project.Node):
		if timers {
			apis = append(apis, t.text("setTimeout"), t.text("setInterval"))
		}
		t.cleanUp(t.mocker() + ".timers.reset()")
		t.do(call(t.mocker()+".timers.enable", object(append([]layout.Doc{t.property("apis", layout.Array(apis...))}, settings...))))
	case !timers && t.is(project.Bun):
		t.cleanUp(t.api("setSystemTime") + "()")
		t.do(call(t.api("setSystemTime"), date...))
	case !timers && t.is(project.Vitest):
		t.cleanUp(t.mocker() + ".useRealTimers()")
		t.do(call(t.mocker()+".setSystemTime", date...))
	default:
		if now != nil {
			settings = []layout.Doc{object(settings)}
		}
		t.cleanUp(t.mocker() + ".useRealTimers()")
		t.do(call(t.mocker()+".useFakeTimers", settings...))
	}
}

func (t *test) runPendingTimers() {
	switch {
	case t.is(project.Mocha):
		t.do(call(t.helper("runPendingTimers")))
	case t.is(project.Node):
		t.do(call(t.mocker() + ".timers.runAll"))
	default:
		t.do(call(t.mocker() + ".runOnlyPendingTimers"))
	}
}
