package printer

import (
	"slices"
	"testing"

	"assay/internal/engine/plan"
)

func TestAParenthesisInAKeyIsNoCall(t *testing.T) {
	w := (&Module{}).oneLine(&plan.Case{})
	object := plan.Value{Kind: plan.Object, Fields: []plan.Field{{Name: "x", Value: plan.Str("b")}}}
	w.assert(named("d"), "result", plan.Value{Kind: plan.Map, Items: []plan.Value{plan.Str("a("), object}})
	if want := []string{`assert set(d) == {"a("}`, `assert d["a("].x == "b"`}; !slices.Equal(w.lines, want) {
		t.Errorf("got %q, want %q", w.lines, want)
	}
}
