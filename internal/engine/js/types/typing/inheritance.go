package typing

import (
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// ancestor is a class in a lineage, with its type parameters as its subclass binds them.
type ancestor struct {
	source.Decl
	scope scope
}

// ancestors returns a class, and then those above it.
func (r *Resolver) ancestors(decl source.Decl) (all []ancestor) {
	for i, class := range r.program.Lineage(decl) {
		s := r.bindGenerics(class.Node, scope{file: class.File})
		if i > 0 {
			below := all[i-1]
			var args []ref
			for _, arg := range below.Node.Child("class_heritage").Child("extends_clause").Field("type_arguments").Parts() {
				args = append(args, below.scope.at(arg))
			}
			if len(args) > 0 {
				s = enter(class, args)
			}
		}
		all = append(all, ancestor{class, s})
	}
	return all
}

// inheritedMember returns the body of the method that a class has under a name, its own or not.
func (r *Resolver) inheritedMember(class source.Decl, name string) source.Decl {
	for _, ancestor := range r.program.Lineage(class) {
		if body := classMember(ancestor.Node, name); body != nil {
			return source.Decl{File: ancestor.File, Node: body}
		}
	}
	return source.Decl{File: class.File}
}

// constructorParams describes the parameters of the first constructor in a lineage.
func (r *Resolver) constructorParams(ancestors []ancestor) []plan.Param {
	for i, class := range ancestors {
		body := source.Decl{File: class.File, Node: classMember(class.Node, "constructor")}
		if body.Node != nil {
			params := r.sign(&plan.Callable{Form: plan.Constructor}, body, class.scope, ref{}).Params
			return r.handedOn(params, body.Node, ancestors[i+1:])
		}
	}
	if len(ancestors) > 0 && strings.HasSuffix(source.Superclass(ancestors[len(ancestors)-1].Node).Text(), "Error") {
		return []plan.Param{{Name: "message", Type: kind(plan.String)}}
	}
	return nil
}

// handedOn gives the untyped parameters that a constructor passes to its base the base's types.
func (r *Resolver) handedOn(params []plan.Param, constructor *syntax.Node, above []ancestor) []plan.Param {
	own := source.Parameters(constructor)
	isUntyped := func(i int) bool {
		written := own[i].Type.Text()
		return written == "any" || written == "" && params[i].Type.Guessed
	}
	if len(above) == 0 || len(own) != len(params) {
		return params
	}
	var args []*syntax.Node
	for n := range constructor.All() {
		if n.Is("call_expression") && n.Field("function").Is("super") {
			args = n.Field("arguments").Parts()
		}
	}
	inherited := r.constructorParams(above)
	for i, arg := range args[:min(len(args), len(inherited))] {
		name := source.Bare(arg).Text()
		if arg.Is("spread_element") {
			name = source.Bare(arg.First()).Text()
		}
		at := slices.IndexFunc(own, func(p source.Parameter) bool { return p.Pattern.Text() == name })
		switch {
		case arg.Text() == "...arguments" && len(own) == 0:
			return inherited[i:]
		case at < 0:
		case arg.Is("spread_element") && own[at].Rest:
			return slices.Concat(params[:at], inherited[i:])
		case !own[at].Rest && !inherited[i].Variadic && isUntyped(at) && !inherited[i].Type.Guessed:
			params[at].Type = inherited[i].Type
		}
	}
	return params
}

// addHookCallers makes a target of each inherited method through which a test reaches a hook that the class overrides.
func (r *Resolver) addHookCallers(c *class, decl source.Decl) {
	for _, n := range decl.Node.Field("body").Parts() {
		hook := source.Held(n)
		if !syntax.IsFunction(hook) || source.IsPublic(n) || n.Child("static") != nil {
			continue
		}
		var nearest *plan.Callable
		least := maxHops + 1
		for _, method := range c.instance.Methods {
			body := r.Bodies[method.ID].Node
			if body == nil || source.Enclosing(body, syntax.IsClass) == decl.Node {
				continue
			}
			if hops := r.hopsTo(hook, body, decl); hops < least {
				nearest, least = method, hops
			}
		}
		isTarget := slices.ContainsFunc(c.members, func(m Member) bool { return m.Callable == nearest })
		if nearest != nil && !isTarget {
			c.members = append(c.members, Member{nearest, hook})
		}
	}
}

// hopsTo counts the calls on this that lead from a method to another, in a class. It is over maxHops if none do.
func (r *Resolver) hopsTo(wanted, from *syntax.Node, class source.Decl) int {
	level, hops := []*syntax.Node{from}, 0
	for ; hops <= maxHops && !slices.Contains(level, wanted); hops++ {
		var next []*syntax.Node
		for _, method := range level {
			for n := range method.All() {
				if !n.Is("member_expression") || !n.Field("object").Is("this") {
					continue
				}
				if body := r.inheritedMember(class, n.Field("property").Text()).Node; body != nil && !slices.Contains(next, body) {
					next = append(next, body)
				}
			}
		}
		level = next
	}
	return hops
}
