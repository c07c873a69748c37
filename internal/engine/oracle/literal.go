package oracle

import "assay/internal/engine/plan"

// Gives reports whether a result is what a literal in a doc or a test says.
func Gives(literal, got plan.Value) bool {
	return Matches(literal.Rewrite(anonymous), got.Rewrite(anonymous))
}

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

// anonymous strips a type's name, which a literal does not state.
func anonymous(v plan.Value) plan.Value {
	v.Name = ""
	return v
}
