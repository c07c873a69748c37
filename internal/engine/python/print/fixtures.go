package printer

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/code/tree"
	"assay/internal/engine/plan"
	"assay/internal/engine/python/types"
	"assay/internal/engine/suite"
	"assay/internal/tests"
)

// fixture returns the argument for one of the suite's fixtures. A test that
// needs two such values gets the second as a literal, as the runner would share one.
func (w *writer) fixture(key string) expr {
	def := w.fixtures[slices.IndexFunc(w.fixtures, func(f plan.FixtureDef) bool { return f.Name == key })]
	if w.file == nil || !w.isData(def.Value) {
		return w.value(def.Value, key)
	}
	if w.shared[key] == "" {
		w.shared[key] = w.defineFixture(def.Name, def.Purpose, nil, w.newWriter(&plan.Case{}).value(def.Value, def.Name))
	}
	if slices.Contains(w.needs, w.shared[key]) {
		return w.value(def.Value, key)
	}
	return named(w.need(w.shared[key]))
}

// defineFixture returns the name of a fixture for a value, which it adds unless the file has one just like it.
func (p *printer) defineFixture(hint, purpose string, needs []string, value expr) string {
	return p.defineFixtureAs(hint, purpose, needs, p.form.lines(1, after("return ", value), ""))
}

func (p *printer) defineFixtureAs(hint, purpose string, needs, lines []string) string {
	body := strings.Join(lines, "\n")
	isSame := func(name string) bool {
		existing := p.file.Functions[name]
		return strings.HasSuffix(existing.Text(), body) && tests.IsFixture(tree.Lower(p.m.Src.TestPath, existing))
	}
	base := Snake(hint)
	if !isSame(base) && (!p.free(base) || slices.Contains(p.m.Facts.Fixtures, base) || !types.IsIdentifier(base)) {
		base = "sample_" + base
	}
	name := suite.Numbered(base, "_", func(name string) bool {
		return !isSame(name) && p.isTaken(name)
	})
	if p.file.Functions[name] == nil {
		docstring := p.form.indent + `"""` + strings.NewReplacer(`\`, `\\`, `"`, "'").Replace(purpose) + `"""`
		text := p.definition(name, nil, &writer{needs: needs, lines: []string{docstring, body}})
		p.support = append(p.support, "@"+p.offered(framework.Fixture)+"\n"+text)
	}
	p.file.Defined[name] = true
	return name
}

// isTaken reports whether a new function of this name would hide something, such as a fixture from another file.
func (p *printer) isTaken(name string) bool {
	return !p.free(name) || p.file.Words[name] || slices.Contains(p.m.Facts.Fixtures, name)
}

// sharedMock returns the fixture for a stub, or "" if the test must make its own.
func (w *writer) sharedMock(v plan.Value, name string) string {
	return w.sharedStub(w.mocks.Mock(v, name), v, name, func() expr { return call(w.ref("unittest.mock:Mock"), atom("spec="+w.ref(v.Name))) })
}

func (w *writer) sharedStub(key string, v plan.Value, name string, value func() expr) string {
	if key == "" || slices.Contains(w.needs, w.shared[key]) {
		return ""
	}
	if w.shared[key] == "" {
		purpose := fmt.Sprintf("A fresh stand-in for %s in each test.", types.LastPart(v.Name))
		w.shared[key] = w.defineFixture(name, purpose, nil, value())
	}
	return w.need(w.shared[key])
}

// sharedReceiver sets up the mocks that a receiver holds, and returns its fixture.
func (w *writer) sharedReceiver(key string, maker *plan.Callable, args []plan.Value) expr {
	var mocks []string
	value := w.function(maker, args, func(v plan.Value, name string) expr {
		written := len(w.lines)
		e := w.value(v, name)
		if v.Kind == plan.Stub {
			mocks = append(mocks, e.head)
		}
		if v.Kind == plan.Stub && len(w.lines) == written && !w.isAsserted(v) {
			w.implied = append(w.implied, e.head)
		}
		return e
	})
	if w.shared[key] == "" {
		purpose := fmt.Sprintf("A fresh %s on top of the test's own mocks.", maker.Name)
		w.shared[key] = w.defineFixture(maker.Name, purpose, mocks, value)
	}
	return named(w.need(w.shared[key]))
}

// isAsserted reports whether a check names a stub: for its calls, or as part of what is expected.
func (w *writer) isAsserted(stub plan.Value) (found bool) {
	isMethod := func(label string) bool {
		return slices.ContainsFunc(stub.Fields, func(f plan.Field) bool { return f.Value.Text == label })
	}
	visit := func(v plan.Value) { found = found || isFakeRef(v) && isMethod(v.Text) }
	for _, check := range w.c.Checks {
		found = found || check.Kind == plan.Called && isMethod(check.Name)
		check.Want.Walk(visit)
		for _, c := range check.Calls {
			c.Arguments().Walk(visit)
		}
	}
	return found
}
