package jestlike

import (
	"slices"

	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/plan"
)

// Expect asserts with jest's matchers.
type Expect struct {
	// ExactTypes says that a matcher demands the type of the value that it is compared with.
	ExactTypes bool
	// Sandboxed says that the runtime's own errors come from other classes than those that a test sees.
	Sandboxed bool
}

// That returns expect(actual).matcher(args).
func (e Expect) That(t framework.Test, actual layout.Doc, matcher string, args ...layout.Doc) layout.Doc {
	expect := t.API("expect")
	if e.ExactTypes && t.Typed() && t.SubjectIsUntyped() {
		expect += "<unknown>"
	}
	return layout.Join(layout.Invoke(expect, actual), layout.Invoke("."+matcher, args...))
}

// Equal picks the matcher that says most.
func (e Expect) Equal(t framework.Test, actual, value layout.Doc, want plan.Value) {
	switch {
	case want.Kind == plan.Null:
		t.Do(e.That(t, actual, "toBeNull"))
	case want.Kind == plan.Undefined:
		t.Do(e.That(t, actual, "toBeUndefined"))
	case want.Text == "NaN" && want.Kind == plan.Float:
		t.Do(e.That(t, actual, "toBeNaN"))
	case framework.IsOpening(want):
		t.Do(e.That(t, actual, "toContain", t.Text(want.Text)))
	case framework.IsPrimitive(want):
		t.Do(e.That(t, actual, "toBe", value))
	case want.Kind == plan.Error && !framework.IsRebuilt(want):
		t.Do(e.That(t, actual, "toMatchObject", t.ErrorShape(want)))
	case want.Name == "partial":
		t.Do(e.That(t, actual, "toMatchObject", value))
	default:
		t.Do(e.That(t, actual, "toEqual", value))
	}
}

// InstanceOf uses toBeInstanceOf.
func (e Expect) InstanceOf(t framework.Test, actual layout.Doc, class string) {
	t.Do(e.That(t, actual, "toBeInstanceOf", layout.Text(class)))
}

// HasFields uses toMatchObject.
func (e Expect) HasFields(t framework.Test, actual layout.Doc, want plan.Value) {
	t.Do(e.That(t, actual, "toMatchObject", t.FieldsOf(want, nil)))
}

// Throws uses toThrow.
func (e Expect) Throws(t framework.Test, call layout.Doc, rejects bool, want plan.Value) {
	var matcher layout.Doc
	if e.Sandboxed {
		matcher = t.Expected(want, nil)
	} else {
		matcher = framework.ErrorMatcher(t, want)
	}
	if rejects {
		t.Do(t.Await(e.That(t, call, "rejects.toThrow", matcher)))
	} else {
		t.Do(e.That(t, call, "toThrow", matcher))
	}
}

// Matcher uses an asymmetric matcher for what is known only in part.
func (Expect) Matcher(t framework.Test, v plan.Value, declared *plan.Type) (layout.Doc, bool) {
	matcher := func(name string, args ...layout.Doc) (layout.Doc, bool) {
		return layout.Invoke(t.API("expect")+"."+name, args...), true
	}
	switch {
	case v.Kind == plan.Opaque && v.Name == "function":
		return matcher("any", layout.Text("Function"))
	case v.Kind == plan.Opaque:
		return matcher("anything")
	case framework.IsOpening(v):
		return matcher("stringContaining", t.Text(v.Text))
	case v.Kind == plan.Object:
		return matcher("objectContaining", t.FieldsOf(v, declared))
	case v.Kind == plan.Error && !framework.IsRebuilt(v):
		return matcher("objectContaining", t.ErrorShape(v))
	}
	return layout.Doc{}, false
}

// FitsColumn refuses, with ExactTypes, a result whose type a column would not be inferred to have.
func (e Expect) FitsColumn(t framework.Test, _ plan.Value, results []*plan.Type) bool {
	if !e.ExactTypes || !t.Typed() {
		return true
	}
	return len(results) > 0 && !slices.ContainsFunc(results, func(o *plan.Type) bool { return !framework.IsPrimitive(plan.Value{Kind: o.Kind}) })
}
