package oracle

import (
	"slices"

	"assay/internal/engine/plan"
)

// Gives reports whether a result is what a literal in a doc or a test says.
func Gives(literal, got plan.Value) bool { return Matches(anonymous(literal), anonymous(got)) }

// Contradicts reports whether a result is surely not what a literal says.
// Either may be nil, which says nothing.
func Contradicts(literal, got *plan.Value) bool {
	return literal != nil && got != nil && likeForLike(*literal, *got) && !Gives(*literal, *got)
}

// likeForLike reports whether a literal and a result are plain data of one kind.
func likeForLike(literal, got plan.Value) bool {
	if literal.Kind == plan.Float {
		// Docs round their floats.
		return false
	}
	if got.Has(plan.Object, plan.Opaque, plan.Yields, plan.Make, plan.Set, plan.Map, plan.Ref) {
		// A literal can only sketch these.
		return false
	}
	_, wantsNumber := literal.Numeric()
	_, gotNumber := got.Numeric()
	return literal.Kind == got.Kind || wantsNumber && gotNumber
}

// anonymous strips the type names, which a literal does not state.
func anonymous(v plan.Value) plan.Value {
	v.Name, v.Items, v.Fields = "", slices.Clone(v.Items), slices.Clone(v.Fields)
	for i := range v.Items {
		v.Items[i] = anonymous(v.Items[i])
	}
	for i := range v.Fields {
		v.Fields[i].Value = anonymous(v.Fields[i].Value)
	}
	return v
}
