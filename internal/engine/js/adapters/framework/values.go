package framework

import (
	"slices"

	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/plan"
)

// Column is the kind of a value that a table supplies. Text is its name, and
// Items[0] is its value in the first row.
const Column plan.Kind = "column"

// IsPrimitive reports whether a value, or the one that a column stands for, is compared by identity.
func IsPrimitive(v plan.Value) bool {
	if v.Kind == Column {
		v = v.Items[0]
	}
	return slices.Contains([]plan.Kind{plan.String, plan.Int, plan.Float, plan.Bool, plan.Null, plan.Undefined, plan.Ref}, v.Kind)
}

// IsOpening reports whether a value is only the start of a long text.
func IsOpening(v plan.Value) bool { return v.Kind == plan.String && v.Name == plan.Opening }

// IsPartial reports whether only parts of a value can be asserted.
func IsPartial(v plan.Value) bool {
	return v.Any(func(part plan.Value) bool {
		return part.Kind == plan.Opaque || part.Kind == plan.Object || part.Name == "partial" || IsOpening(part) ||
			part.Kind == plan.Error && !IsRebuilt(part)
	})
}

// IsRebuilt reports whether an error equals one that a test makes from its class and message.
func IsRebuilt(v plan.Value) bool { return len(v.Fields) == 0 && (v.Text != "" || len(v.Items) > 0) }

// ErrorMatcher writes what a thrown error must match: its class alone, if no more of it is known.
func ErrorMatcher(t Test, want plan.Value) layout.Doc {
	matcher := t.Expected(want, nil)
	if len(want.Fields) == 0 && !IsRebuilt(want) {
		return layout.Text(want.Name)
	}
	return matcher
}

// ResultType returns the declared result of a fake, or nil.
func ResultType(fake plan.Value) *plan.Type {
	if fake.Type == nil {
		return nil
	}
	return fake.Type.Elem
}
