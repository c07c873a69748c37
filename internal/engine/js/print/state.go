package printer

import (
	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
)

// holderOf splits the binding of a property into the expression for its object, and its name.
func (t *test) holderOf(b catalog.Binding) (holder, key layout.Doc) {
	last := len(b.Path) - 1
	key, b.Path = t.Text(b.Path[last]), b.Path[:last]
	return layout.Text(t.Reach(b)), key
}

// preserveState arranges to undo what the call changes in other modules and in the runtime.
// It comes before the mocks, or it would put those back too.
func (t *test) preserveState() {
	for _, m := range t.Plan.Mocks {
		kept, ok := t.Catalog.Dependencies[m.Name].Detail.(catalog.Kept)
		switch b := kept.Binding; {
		case !ok || t.reloads(b):
		case b.IsGlobal():
			holder, key := t.holderOf(b)
			t.Do(call(t.Helper("preserveProperty"), holder, key))
		default:
			t.Do(call(t.Helper("preserve"), layout.Text(t.Reach(b))))
		}
	}
}

// applySettings sets the properties of other modules' objects that the call reads.
func (t *test) applySettings() {
	for _, m := range t.Plan.Mocks {
		if setting, ok := t.Catalog.Dependencies[m.Name].Detail.(catalog.Setting); ok {
			holder, key := t.holderOf(setting.Binding)
			t.Do(call(t.Helper("replace"), holder, key, t.uncast(m.Value, nil)))
		}
	}
}

// awaitPending lets the promises that the call did not await go on while the mocks are in place.
func (t *test) awaitPending() {
	if t.mock(catalog.Pending) == nil {
		return
	}
	fakesTurns := t.mock(catalog.Timers) != nil && t.traits().TimersStopTurns || t.mock(catalog.Clock) != nil && t.traits().ClockStopsTurns
	if fakesTurns {
		t.Do(t.Await(layout.Text(t.Framework.NextTurn(t))))
	} else {
		t.Do(t.Await(layout.Text(framework.RealTurn)))
	}
}
