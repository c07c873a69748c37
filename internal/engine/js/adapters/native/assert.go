package native

import (
	"cmp"

	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/plan"
	"assay/internal/workspace/resolve"
)

// Assert asserts with node:assert.
type Assert struct{}

// Equal compares a value whole, or part by part.
func (Assert) Equal(t framework.Test, actual, value layout.Doc, want plan.Value) {
	switch {
	case framework.IsPartial(want):
		t.Do(layout.Invoke(t.Helper("assertMatches"), actual, value))
	case framework.IsPrimitive(want):
		t.Do(layout.Invoke(assertion(t, "equal"), actual, value))
	default:
		t.Do(layout.Invoke(assertion(t, "deepEqual"), actual, value))
	}
}

// InstanceOf uses the operator.
func (Assert) InstanceOf(t framework.Test, actual layout.Doc, class string) {
	t.Do(layout.Invoke(assertion(t, "ok"), layout.Join(actual, layout.Text(" instanceof "+class))))
}

// HasFields compares part by part.
func (Assert) HasFields(t framework.Test, actual layout.Doc, want plan.Value) {
	t.Equal(actual, want, nil)
}

// Throws uses throws or rejects.
func (Assert) Throws(t framework.Test, call layout.Doc, rejects bool, want plan.Value) {
	matcher := framework.ErrorMatcher(t, want)
	if rejects {
		t.Do(t.Await(layout.Invoke(assertion(t, "rejects"), call, matcher)))
	} else {
		t.Do(layout.Invoke(assertion(t, "throws"), call, matcher))
	}
}

// Matcher leaves out the parts that cannot be asserted, for assertMatches.
func (Assert) Matcher(t framework.Test, v plan.Value, declared *plan.Type) (layout.Doc, bool) {
	switch {
	case v.Kind == plan.Object, v.Kind == plan.Record:
		return t.FieldsOf(v, declared), true
	case v.Kind == plan.Error && !framework.IsRebuilt(v):
		return t.ErrorShape(v), true
	}
	return layout.Doc{}, false
}

// FitsColumn admits any value.
func (Assert) FitsColumn(framework.Test, plan.Value, []*plan.Type) bool { return true }

var strictNames = map[string]string{"equal": "strictEqual", "deepEqual": "deepStrictEqual"}

// assertion returns a function of node:assert, under its strict name if the file imports the loose module.
func assertion(f framework.File, name string) string {
	have, ok := f.Has("assert")
	if ok && resolve.Canonical(have.Specifier) == "assert" && have.Name != "strict" {
		return "assert." + cmp.Or(strictNames[name], name)
	}
	return f.Default("node:assert/strict", "assert") + "." + name
}

// Import knows node:assert's two modules.
func (Runner) Import(f framework.File, module, name string) string {
	if module == "assert" {
		return assertion(f, name)
	}
	return f.Builtin(module, name)
}
