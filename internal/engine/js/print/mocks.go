package printer

import (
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

func (t *test) mock(id string) *plan.Value {
	if i := slices.IndexFunc(t.Plan.Mocks, func(m plan.Field) bool { return m.Name == id }); i >= 0 {
		return &t.Plan.Mocks[i].Value
	}
	return nil
}

func (f *file) CleanUp(statement string) {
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
	case b.IsGlobal():
		return true
	case p.traits().SeparateRequire && b.File != "":
		return false
	case !isExport(b):
		return true
	case b.Export == source.Whole && len(b.Path) == 0:
		return false
	case !p.Source.ESM && replaced.Elsewhere:
		return p.traits().ReloadsAll() // The caller keeps the function that it took as it loaded.
	case !p.Source.ESM:
		return !p.traits().SeparateRequire
	}
	return p.Framework.CanReplaceExport(b)
}

// needsLateLoad reports whether the source takes a function out of its module as
// it loads, so that it must be loaded after the function is replaced.
func (t *test) needsLateLoad() bool {
	return slices.ContainsFunc(t.Plan.Mocks, func(m plan.Field) bool {
		replaced, _ := t.Catalog.Dependencies[m.Name].Detail.(catalog.Replaced)
		if replaced.Specifier == "" || !isExport(replaced.Binding) {
			return false
		}
		isCopied := t.traits().CopiesNamespaces && replaced.Binding.Export == source.Whole && replaced.Binding.Package != ""
		return !t.Source.ESM || t.traits().MocksModules || isCopied
	})
}

func (t *test) replaceDependencies() {
	for _, m := range t.Plan.Mocks {
		d := t.Catalog.Dependencies[m.Name]
		request, isRequest := d.Detail.(catalog.Request)
		switch replaced, isFunction := d.Detail.(catalog.Replaced); {
		case isRequest:
			t.answer(request, m.Value)
		case d.HTTP && t.Served:
		case isFunction:
			t.replaceFunction(replaced.Binding, m.Value)
		case m.Name == catalog.Random:
			t.ReplaceMethod("Math", "random", plan.Value{Kind: plan.Func, Items: []plan.Value{m.Value}})
		}
	}
	t.setVariables(catalog.EnvPrefix)
	t.fakeTime(t.mock(catalog.Clock), t.mock(catalog.Timers) != nil)
}

func (t *test) replaceFunction(b catalog.Binding, fake plan.Value) {
	if b.IsGlobal() && len(b.Path) == 0 {
		t.ReplaceMethod("globalThis", b.Local, fake)
		return
	}
	if !isExport(b) || b.IsGlobal() {
		key := b.Path[len(b.Path)-1]
		b.Path = b.Path[:len(b.Path)-1]
		t.ReplaceMethod(t.Reach(b), key, fake)
		return
	}
	name := append(slices.Clone(b.Path), b.Export)[0]
	module := catalog.Binding{File: b.File, Package: b.Package, Export: source.Whole, Local: source.NameFor(b.File + b.Package), CommonJS: b.CommonJS}
	t.Framework.ReplaceExport(t, framework.Export{Function: b, Module: module, Name: name, Fake: fake})
}

func (f *file) Hoist(statement string) {
	isThere := slices.ContainsFunc(f.existing.Root.Parts(), func(n *syntax.Node) bool { return framework.IsSameCall(n.First().Text(), statement) })
	if !isThere && f.helpers[statement] == "" {
		f.helpers[statement] = statement
		f.preamble = slices.Insert(f.preamble, 0, f.Statement(layout.Text(statement)))
	}
}

// ReplaceMethod replaces a method with a fake, until the end of the test.
func (t *test) ReplaceMethod(holder, key string, fake plan.Value) {
	spy := t.Framework.SpyOn(t, layout.Text(holder), t.Text(key), fake)
	if holder == "console" {
		t.keepAs("console"+suite.Upper(key), fake, spy)
	} else {
		t.Keep(key, fake, spy)
	}
}

// Keep writes the statement that makes a spy, and names the spy if its calls are asserted.
func (t *test) Keep(name string, fake plan.Value, spy layout.Doc) { t.keepAs(name+"Mock", fake, spy) }

func (t *test) keepAs(name string, fake plan.Value, spy layout.Doc) {
	if fake.Text == "" || t.CallsTo(fake) == nil {
		t.Do(spy)
		return
	}
	t.fakes[fake.Text] = t.Variable(name)
	t.constant(t.fakes[fake.Text], spy)
}

// setVariables sets the environment variables that the plan has under a prefix.
func (t *test) setVariables(prefix string) {
	var variables []framework.Variable
	for _, m := range t.Plan.Mocks {
		if name, ok := strings.CutPrefix(m.Name, prefix); ok {
			variables = append(variables, framework.Variable{Name: name, Value: t.uncast(m.Value, nil)})
		}
	}
	if len(variables) > 0 {
		t.Framework.SetVariables(t, variables)
	}
}

// fakeTime stops the clock at now, if that is set, and fakes the timers if asked to.
func (t *test) fakeTime(now *plan.Value, timers bool) {
	if now != nil {
		t.Framework.FakeTime(t, new(t.Input(*now, nil)), timers)
	} else if timers {
		t.Framework.FakeTime(t, nil, timers)
	}
}
