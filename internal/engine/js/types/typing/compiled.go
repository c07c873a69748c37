package typing

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/js/adapters/libraries"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/compiler"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

func (r *Resolver) isRead(id compiler.ID) bool {
	return id != 0 && r.Answers.Shape(id).Kind != "unread"
}

// compiled returns the values that one of the compiler's types allows. The scope binds its type parameters.
func (r *Resolver) compiled(id compiler.ID, s scope) *plan.Type {
	defer r.descend()()
	if r.isTooDeep() {
		return unknown()
	}
	shape := r.Answers.Shape(id)
	switch shape.Kind {
	case compiler.Builtin:
		return r.builtin(shape.Name, r.compiledAll(shape.Parts, s))
	case compiler.Literal:
		return literal(shape.Value)
	case compiler.Constant:
		return r.constant(r.home(shape, source.Values))
	case compiler.Template:
		return r.compiledTemplate(shape, s)
	case compiler.Union:
		return r.compiledUnion(shape, s)
	case compiler.Tuple:
		return &plan.Type{Kind: plan.Tuple, Options: r.compiledAll(shape.Parts, s)}
	case compiler.List:
		return atLeast(len(shape.Parts), r.compiled(append(shape.Parts, 0)[0], s))
	case compiler.Enum:
		return r.compiledEnum(shape)
	case compiler.EnumMember:
		return r.compiledEnumMember(shape)
	case compiler.Function:
		return r.remembered(id, s, func() *plan.Type { return r.compiledFunction(shape, s) })
	case compiler.Object, compiler.Generic:
		return r.compiledObject(id, s)
	case compiler.TypeParameter:
		return r.compiledParameter(shape, s)
	case compiler.Narrowed:
		return r.asNamed(narrowed(r.compiled(shape.Of, s)), shape)
	}
	return unknown()
}

func (r *Resolver) compiledAll(ids []compiler.ID, s scope) []*plan.Type {
	types := make([]*plan.Type, len(ids))
	for i, id := range ids {
		types[i] = r.compiled(id, s)
	}
	return types
}

// remembered builds a type once. It is entered before it is filled in, so that it can refer to itself.
func (r *Resolver) remembered(id compiler.ID, s scope, build func() *plan.Type) *plan.Type {
	key := fmt.Sprintf("compiled %d %p %t", id, s.generics, r.isResult)
	if r.named[key] == nil {
		result := kind(plan.Any)
		r.named[key] = result
		*result = *build()
		return result
	}
	return r.named[key]
}

// home returns the project's declaration of a shape's name, or the zero Decl.
func (r *Resolver) home(shape compiler.Shape, space source.Space) source.Decl {
	if shape.File == "" {
		return source.Decl{}
	}
	file, err := r.program.Load(shape.File)
	if err != nil {
		return source.Decl{}
	}
	return r.program.Lookup(file, shape.Name, space)
}

// binding returns the way to a shape's name, or nil.
func (r *Resolver) binding(shape compiler.Shape) *catalog.Binding {
	if via := shape.Import; via != nil {
		return &catalog.Binding{Package: via.Package, Export: via.Export, Local: via.Local, Path: via.Path}
	}
	if decl := r.home(shape, source.Types); decl.Node != nil {
		return catalog.Exported(decl.File, decl.Name())
	}
	return nil
}

func (r *Resolver) asNamed(t *plan.Type, shape compiler.Shape) *plan.Type {
	return withName(t, r.binding(shape))
}

func (r *Resolver) compiledTemplate(shape compiler.Shape, s scope) *plan.Type {
	var pieces []*plan.Type
	for i, text := range shape.Texts {
		pieces = append(pieces, literal(plan.Str(text)))
		if i < len(shape.Parts) {
			pieces = append(pieces, r.compiled(shape.Parts[i], s))
		}
	}
	return joined(pieces)
}

func (r *Resolver) compiledUnion(shape compiler.Shape, s scope) *plan.Type {
	if libraries.AcceptsText(shape.Name) {
		return kind(plan.String)
	}
	options := catalog.Alternatives(union(r.compiledAll(shape.Parts, s)...))
	// The compiler's order is its own. What a test can write without a cast is the likelier, and nothing is the least.
	rank := func(t *plan.Type) int {
		switch {
		case isNothing(t):
			return 2
		case catalog.DetailOf(t).Loose:
			return 1
		}
		return 0
	}
	options = slices.SortedStableFunc(slices.Values(options), func(a, b *plan.Type) int { return rank(a) - rank(b) })
	if len(options) == 1 {
		return options[0]
	}
	return r.asNamed(&plan.Type{Kind: plan.Union, Options: options}, shape)
}

// compiledParameter prefers what the scope binds a type parameter to, which a subclass may have chosen.
func (r *Resolver) compiledParameter(shape compiler.Shape, s scope) *plan.Type {
	gaps := r.doubts.gaps
	t := &plan.Type{Kind: plan.Any, Guessed: true}
	bound, isBound := s.generics[shape.Name]
	if isBound {
		t = r.resolve(bound)
	}
	if shape.Of != 0 && (!isBound || r.doubts.gaps > gaps) {
		return r.compiled(shape.Of, s)
	}
	return t
}

func (r *Resolver) compiledFunction(shape compiler.Shape, s scope) *plan.Type {
	// What a fake returns may be passed on whole.
	defer func(faked int) { r.faked = faked }(r.faked)
	r.faked = 0
	t := &plan.Type{
		Kind: plan.Func, Throws: []*plan.Type{{Kind: plan.Error, Name: "Error"}},
		Options: r.compiledAll(shape.Parts, s), Detail: catalog.TypeDetail{Loose: shape.Loose},
	}
	r.setReply(t, shape.Of, s)
	return t
}

func (r *Resolver) setReply(function *plan.Type, result compiler.ID, s scope) {
	result, isAsync := r.awaitedShape(result)
	if isAsync {
		function.Name = "async"
	}
	function.Elem = r.compiled(result, s)
	if function.Elem.Kind == plan.Undefined {
		function.Elem = nil
	}
}

// awaitedShape unwraps Promise<T>.
func (r *Resolver) awaitedShape(id compiler.ID) (compiler.ID, bool) {
	shape := r.Answers.Shape(id)
	if shape.Kind == compiler.Builtin && strings.HasPrefix(shape.Name, "Promise") && len(shape.Parts) == 1 {
		return shape.Parts[0], true
	}
	return id, false
}
