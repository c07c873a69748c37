package oracle

import (
	"math"
	"slices"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Matches reports whether an assertion of want passes on got. An Opaque part
// of want matches anything.
func Matches(want, got plan.Value) bool {
	if want.Kind == plan.Opaque {
		return (want.Name != plan.Present || !Nothing(got)) && (want.Name != plan.Expired || got.Name == plan.Expired)
	}
	if want.Kind == plan.Page {
		return len(heldBy(want, got).Parts()) == len(want.Parts())
	}
	if want.Kind == plan.Float || got.Kind == plan.Float {
		return closeEnough(want, got)
	}
	if !sameShape(want, got) {
		return false
	}
	for i, item := range want.Items {
		if !Matches(item, got.Items[i]) {
			return false
		}
	}
	for _, f := range want.Fields {
		other, ok := plan.Lookup(got.Fields, f.Name)
		if !ok || !Matches(f.Value, other) {
			return false
		}
	}
	return true
}

func closeEnough(want, got plan.Value) bool {
	a, aOK := want.Numeric()
	b, bOK := got.Numeric()
	if !aOK || !bOK {
		return false
	}
	if math.IsNaN(a) || math.IsInf(a, 0) {
		return want.Text == got.Text
	}
	return math.Abs(a-b) <= limits.RelativeTolerance*math.Abs(a)
}

func sameShape(want, got plan.Value) bool {
	// A test asserts only the text and fields that it has for these two.
	partial := want.Kind == plan.Error || want.Kind == plan.Object
	return want.Kind == got.Kind && want.Name == got.Name &&
		(want.Text == got.Text || partial && want.Text == "") &&
		len(want.Items) == len(got.Items) &&
		(partial || len(want.Fields) == len(got.Fields))
}

// common returns a, with Opaque for each part in which b differs.
func common(a, b plan.Value) plan.Value {
	unstable := plan.Value{Kind: plan.Opaque}
	if a.Kind == plan.Opaque && (a.Name != plan.Expired || b.Name == plan.Expired) {
		return a
	}
	if a.Kind == plan.Page {
		return heldBy(a, b)
	}
	if a.Kind == b.Kind && (a.Kind == plan.Error || a.Kind == plan.Object) && a.Text != b.Text {
		a.Text = ""
	}
	if !sameShape(a, b) {
		return unstable
	}
	a.Items, a.Fields = slices.Clone(a.Items), slices.Clone(a.Fields)
	for i := range a.Items {
		a.Items[i] = common(a.Items[i], b.Items[i])
		// A wildcard cannot stand in a set or as a key.
		isKey := a.Kind == plan.Set || a.Kind == plan.Make || a.Kind == plan.Map && i%2 == 0
		if isKey && a.Items[i].Has(plan.Opaque) {
			return unstable
		}
	}
	for i, f := range a.Fields {
		other, ok := plan.Lookup(b.Fields, f.Name)
		if !ok {
			return unstable
		}
		a.Fields[i].Value = common(f.Value, other)
	}
	return a
}

// specific reports whether asserting v says anything about a value.
func specific(v plan.Value) bool {
	if v.Kind == plan.Opaque {
		return v.Name == plan.Present || v.Name == plan.Expired
	}
	if v.Kind == plan.Object && v.Text != "" || v.Kind == plan.Error {
		return true
	}
	if len(v.Items)+len(v.Fields) == 0 {
		return v.Kind != plan.Object && v.Kind != plan.Page
	}
	if v.Kind == plan.Map && len(v.Items) == 2 {
		// Its one key says too little alone.
		return specific(v.Items[1])
	}
	return slices.ContainsFunc(v.Parts(), specific)
}
