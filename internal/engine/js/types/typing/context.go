package typing

import (
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/compiler"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// bindContext has a plain function that reads "this" called as f.call(context, ...), which is how its callers give it one.
func (r *Resolver) bindContext(c *plan.Callable, body source.Decl) {
	call, uses := catalog.CallOf(c), usesOfThis(body.Node)
	if len(call.Binding.Path) > 0 || len(uses) == 0 {
		return
	}
	const name = "context"
	t, s := &plan.Type{Kind: plan.Any, Guessed: true}, scope{file: body.File}
	if first := body.Node.Field("parameters").First(); first.Field("pattern").Is("this") && first.Field("type") != nil {
		asked := source.Decl{File: body.File, Node: first.Field("pattern")}
		t = r.readOrAsk(compiler.Parameter, asked, s, func() *plan.Type { return r.resolve(s.at(first.Field("type").First())) })
	}
	var e evidence
	follower := r.follow(body.File)
	for _, use := range uses {
		follower.use(use, &e)
	}
	param := plan.Param{Name: name, Type: settled(filled(t, &e, name, 0))}
	if slices.ContainsFunc(c.Params, func(other plan.Param) bool { return other.Name == name }) {
		param.Name = "self"
	}
	call.Binding, call.TakesThis = call.Binding.Member("call"), true
	c.Params, c.Detail = slices.Insert(c.Params, 0, param), call
}

// usesOfThis lists the places where a function reads a member of its own "this". One that only hands it on needs none.
func usesOfThis(function *syntax.Node) (uses []*syntax.Node) {
	if !syntax.IsFunction(function) || function.Is("arrow_function", "method_definition") {
		return nil
	}
	function.Field("body").Walk(func(n *syntax.Node) bool {
		if n.Is("this") && (n.Parent.Is("member_expression") || n.Parent.Field("name").Is("object_pattern")) {
			uses = append(uses, n)
		}
		return !syntax.IsClass(n) && (!syntax.IsFunction(n) || n.Is("arrow_function"))
	})
	return uses
}
