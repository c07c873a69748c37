package printer

import (
	"slices"

	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/suite"
	"assay/internal/workspace/project"
)

// ReloadsAll reports whether a fresh copy of the file comes with fresh copies of the project's other modules.
func (p *Printer) ReloadsAll() bool {
	// Under vitest, a CommonJS file's require is Node's own.
	return p.is(project.Jest) || p.is(project.Vitest) && p.Source.ESM
}

// reloads reports whether a test takes a binding from a copy of its module that
// it loads itself. Vitest and jest can only forget all of the project's modules.
func (t *test) reloads(b catalog.Binding) bool {
	return t.fresh && (b.File == t.Source.Path || b.File != "" && t.is(project.Vitest, project.Jest))
}

func (t *test) reloaded(specifier string, b catalog.Binding) string {
	at := slices.IndexFunc(t.loads, func(w wanted) bool { return w.specifier == specifier && w.export == b.Export })
	if at >= 0 {
		return t.loads[at].local
	}
	local := t.locals.Shadow(b.Local)
	if slices.Contains(reserved, local) {
		local = t.variable(local)
	}
	t.loads = append(t.loads, wanted{specifier: specifier, export: b.Export, local: local})
	return local
}

// insertLoads puts the loading of fresh modules after the variables that they read,
// which end at the index pinned. With late, the file under test is loaded after the
// mocks, which end at the index mocked.
func (t *test) insertLoads(pinned, mocked int, late bool) {
	own := t.specifier(t.Source.Path)
	var first, last []layout.Doc
	switch {
	case late && t.mocksModules():
	case t.is(project.Vitest, project.Jest):
		first = append(first, t.statement(call(t.mocker()+".resetModules")))
	case !t.esm:
		first = append(first, t.statement(call(t.helper("forgetModule"), call("require.resolve", t.text(own)))))
	}
	for _, module := range suite.GroupBy(t.loads, wanted.from) {
		specifier := module[0].specifier
		statements := t.loading(module, t.load(specifier))
		if late && (specifier == own || t.mocksModules()) {
			last = append(last, statements...)
		} else {
			first = append(first, statements...)
		}
	}
	t.body = slices.Concat(t.body[:pinned], first, t.body[pinned:mocked], last, t.body[mocked:])
}

func (t *test) load(specifier string) layout.Doc {
	quoted := t.quoted(specifier)
	switch {
	case !t.esm:
		return layout.Text("require(" + quoted + ")")
	case t.is(project.Jest) && !t.isNativeESM():
		return call(t.mocker()+".requireActual"+map[bool]string{true: "<typeof import(" + quoted + ")>"}[t.typed], layout.Text(quoted))
	case t.is(project.Vitest, project.Jest):
		return t.await(layout.Text("import(" + quoted + ")"))
	}
	return t.await(call(t.helper("importFresh")))
}
