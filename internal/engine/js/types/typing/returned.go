package typing

import (
	"cmp"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// literalReturnedBy returns the shape of the object that an untyped function spells out as its result, or has another do. It may be nil.
func (r *Resolver) literalReturnedBy(function source.Decl, hops int) *plan.Type {
	returned := source.Returned(function.Node)
	if len(returned) != 1 || hops > maxHops {
		return nil
	}
	return r.literalIn(source.Decl{File: function.File, Node: returned[0]}, hops)
}

func (r *Resolver) literalIn(d source.Decl, hops int) *plan.Type {
	n := source.Bare(d.Node)
	at := func(other *syntax.Node) source.Decl { return source.Decl{File: d.File, Node: other} }
	switch {
	case n.Is("await_expression"):
		return r.literalIn(at(n.First()), hops)
	case n.Is("identifier", "shorthand_property_identifier") && hops <= maxHops:
		return r.literalIn(at(source.Held(source.Binder(n, n.Text()))), hops+1)
	case n.Is("call_expression"):
		if callee := r.program.Follow(at(n.Field("function"))); syntax.IsFunction(callee.Node) {
			return r.literalReturnedBy(callee, hops+1)
		}
	case n.Is("object") && len(n.Parts()) > 0:
		shape := &plan.Type{Kind: plan.Record, Guessed: true}
		for _, part := range n.Parts() {
			name, value := source.ObjectMember(part)
			if name == "" || syntax.IsFunction(value) {
				return nil
			}
			leaf := &plan.Type{Kind: plan.Any, Guessed: true}
			if _, method, _ := source.MethodCall(value); method == "toDate" || method == "toISOString" || value.Field("constructor").Text() == "Date" {
				leaf = kind(plan.Time)
			}
			shape.Fields = append(shape.Fields, plan.Param{Name: name, Type: cmp.Or(r.literalIn(at(value), hops), leaf)})
		}
		return shape
	}
	return nil
}
