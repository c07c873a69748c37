package printer

import (
	"slices"

	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/suite"
)

// reloads reports whether a test takes a binding from a copy of its module that
// it loads itself.
func (t *test) reloads(b catalog.Binding) bool {
	return t.fresh && (b.File == t.Source.Path || b.File != "" && t.traits().ForgetsAll)
}

func (t *test) reloaded(specifier string, b catalog.Binding) string {
	at := slices.IndexFunc(t.loads, func(w wanted) bool { return w.specifier == specifier && w.export == b.Export })
	if at >= 0 {
		return t.loads[at].local
	}
	local := t.locals.Shadow(b.Local)
	if slices.Contains(reserved, local) {
		local = t.Variable(local)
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
	// The mock of a whole module forgets the others itself.
	if !late || !t.traits().MocksModules {
		if forget, needed := t.Framework.ForgetModules(t, own); needed {
			first = append(first, t.Statement(forget))
		}
	}
	for _, module := range suite.GroupBy(t.loads, wanted.from) {
		specifier := module[0].specifier
		statements := t.loading(module, t.load(specifier))
		if late && (specifier == own || t.traits().MocksModules) {
			last = append(last, statements...)
		} else {
			first = append(first, statements...)
		}
	}
	t.body = slices.Concat(t.body[:pinned], first, t.body[pinned:mocked], last, t.body[mocked:])
}

func (t *test) load(specifier string) layout.Doc {
	if !t.esm {
		return layout.Text("require(" + t.Quoted(specifier) + ")")
	}
	return t.Framework.Load(t, specifier)
}
