package printer

import (
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/workspace/project"
)

// holderOf splits the binding of a property into the expression for its object, and its name.
func (t *test) holderOf(b catalog.Binding) (holder, key layout.Doc) {
	last := len(b.Path) - 1
	key, b.Path = t.text(b.Path[last]), b.Path[:last]
	return layout.Text(t.reach(b)), key
}

// preserveState arranges to undo what the call changes in other modules and in the runtime.
// It comes before the mocks, or it would put those back too.
func (t *test) preserveState() {
	for _, m := range t.Plan.Mocks {
		kept, ok := t.Catalog.Dependencies[m.Name].Detail.(catalog.Kept)
		switch b := kept.Binding; {
		case !ok || t.reloads(b):
		case b.File == "" && b.Package == "":
			holder, key := t.holderOf(b)
			t.do(call(t.helper("preserveProperty"), holder, key))
		default:
			t.do(call(t.helper("preserve"), layout.Text(t.reach(b))))
		}
	}
}

// applySettings sets the properties of other modules' objects that the call reads.
func (t *test) applySettings() {
	for _, m := range t.Plan.Mocks {
		if setting, ok := t.Catalog.Dependencies[m.Name].Detail.(catalog.Setting); ok {
			holder, key := t.holderOf(setting.Binding)
			t.do(call(t.helper("replace"), holder, key, t.uncast(m.Value, nil)))
		}
	}
}

// awaitPending lets the promises that the call did not await go on while the mocks are in place.
func (t *test) awaitPending() {
	if t.mock(catalog.Pending) == nil {
		return
	}
	// These fake setImmediate along with the timers, and jest does so with the clock too.
	fakesTurns := t.mock(catalog.Timers) != nil && t.is(project.Vitest, project.Jest) || t.mock(catalog.Clock) != nil && t.is(project.Jest)
	if fakesTurns {
		t.do(t.await(layout.Text(t.fill("nextTurn"))))
	} else {
		t.do(t.await(layout.Text("new Promise((resolve) => setImmediate(resolve))")))
	}
}
