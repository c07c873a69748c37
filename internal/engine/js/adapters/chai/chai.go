// Package chai is the adapter of chai's expect.
package chai

import (
	"slices"

	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/adapters/native"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/plan"
)

// Expect asserts with chai, and with node:assert where chai would compare too loosely.
type Expect struct{ native.Assert }

func that(t framework.Test, actual layout.Doc, matcher string, args ...layout.Doc) {
	t.Do(layout.Invoke(t.Imported("chai", "expect", "expect", false), actual), layout.Invoke("."+matcher, args...))
}

// defeatsEqual reports whether ===, which is chai's equal, cannot tell a value.
func defeatsEqual(v plan.Value) bool { return v.Text == "NaN" || v.Text == "-0" }

// Equal uses equal or deep.equal.
func (e Expect) Equal(t framework.Test, actual, value layout.Doc, want plan.Value) {
	switch {
	case framework.IsPartial(want), want.Has(plan.Error):
		e.Assert.Equal(t, actual, value, want)
	case framework.IsPrimitive(want) && !defeatsEqual(want):
		that(t, actual, "to.equal", value)
	default:
		that(t, actual, "to.deep.equal", value)
	}
}

// Throws uses throw, which takes a class and a message, and no promise.
func (e Expect) Throws(t framework.Test, call layout.Doc, rejects bool, want plan.Value) {
	if rejects || !framework.IsRebuilt(want) {
		e.Assert.Throws(t, call, rejects, want)
		return
	}
	t.Expected(want, nil) // This imports the error's class.
	message := append(slices.Clone(want.Items), plan.Str(want.Text))[0]
	that(t, call, "to.throw", layout.Text(want.Name), t.Expected(message, nil))
}

// FitsColumn refuses what needs another matcher than the other rows.
func (Expect) FitsColumn(_ framework.Test, want plan.Value, _ []*plan.Type) bool {
	return !defeatsEqual(want)
}
