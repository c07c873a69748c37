package printer

import (
	"strings"

	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/plan"
)

// itemOf takes apart the name of an item in a browser's storage, and reports whether it is one.
func itemOf(name string) (store, key string, ok bool) {
	store, key, _ = strings.Cut(name, ".")
	return store, key, store == "localStorage" || store == "sessionStorage"
}

// fillStorage sets the items that the case's call reads.
func (t *test) fillStorage() {
	for _, m := range t.Plan.Mocks {
		name, isItem := strings.CutPrefix(m.Name, catalog.StoragePrefix)
		if store, key, _ := itemOf(name); isItem && m.Value.Kind == plan.String {
			t.CleanUp(store + ".clear()")
			t.Do(call(store+".setItem", t.Text(key), t.Text(m.Value.Text)))
		}
	}
}

// assertItem asserts what the call leaves there, and reports whether a check is of that.
func (t *test) assertItem(check plan.Check) bool {
	store, key, isItem := itemOf(check.Name)
	if isItem {
		t.CleanUp(store + ".clear()")
		t.Equal(layout.Invoke(store+".getItem", t.Text(key)), check.Want, nil)
	}
	return isItem
}
