package printer

import (
	"slices"
	"strings"

	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/plan"
)

// isLent reports whether a value is one of the project's fixtures, which exists only inside a test that asks for it.
func (p *Printer) isLent(v plan.Value) bool {
	maker := p.Catalog.Callables[v.Name]
	return v.Kind == plan.Make && maker != nil && catalog.CallOf(maker).Fixtures != nil
}

// borrow has the test ask for a fixture, and be declared by the function that gives it.
func (t *test) borrow(fixture *plan.Callable) layout.Doc {
	if t.outline {
		return layout.Name(fixture.Name)
	}
	b := catalog.CallOf(fixture).Binding
	if b.Local == t.dialect.Test {
		b.Local += "WithFixtures"
	}
	t.declarer = t.Imported(t.Specifier(b), b.Export, b.Local, false)
	if !slices.Contains(t.borrowed, fixture.Name) {
		t.borrowed = append(t.borrowed, fixture.Name)
	}
	t.context = "{ " + strings.Join(t.borrowed, ", ") + " }"
	return layout.Name(fixture.Name)
}
