package typing

import (
	"maps"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// Sentinels returns the names of the exported constants that matter to the file by their identity.
func (r *Resolver) Sentinels() []string {
	return append([]string{}, slices.Sorted(maps.Values(r.sentinels))...)
}

func (r *Resolver) findSentinels() {
	r.sentinels = map[*syntax.Node]string{}
	for n := range r.file.Root.All() {
		if !n.Is("identifier") || source.Enclosing(n, syntax.IsFunction) == nil {
			continue
		}
		decl := r.program.Lookup(r.file, n.Text(), source.Values)
		if decl.Node.Is("variable_declarator") && isSentinel(decl, n) && source.Binder(n, n.Text()) == nil && !isUnknown(r.constant(decl)) {
			r.sentinels[decl.Node] = decl.Name()
		}
	}
}

// isSentinel reports whether a use of a variable shows it to be a sentinel.
func isSentinel(decl source.Decl, use *syntax.Node) bool {
	value := source.Held(decl.Node)
	isFrozen := value.Field("function").Text() == "Object.freeze"
	switch {
	case decl.Node.Parent.Child("const") == nil:
		return false
	case isSymbol(value):
		return true
	case !isFrozen && !value.Is("object", "array", "new_expression"):
		return false
	case isEquated(use):
		return true
	}
	// An object that may change is better asserted by what it holds.
	isConstant := isFrozen || decl.Name() == strings.ToUpper(decl.Name()) || decl.Node.Field("value").Child("const") != nil
	return isConstant && isReturned(use)
}

func isSymbol(value *syntax.Node) bool {
	maker := value.Field("function").Text()
	return maker == "Symbol" || maker == "Symbol.for"
}

func isEquated(n *syntax.Node) bool {
	return n.Parent.Is("switch_case") || slices.Contains([]string{"===", "!==", "==", "!="}, n.Parent.Field("operator").Text())
}

func isReturned(n *syntax.Node) bool {
	isFallback := slices.Contains([]string{"??", "||"}, n.Parent.Field("operator").Text())
	if isFallback || n.Parent.Is("parenthesized_expression", "as_expression") || n.Role == "consequence" || n.Role == "alternative" {
		return isReturned(n.Parent)
	}
	return n.Parent.Is("return_statement") || n.Role == "body" && n.Parent.Is("arrow_function")
}

// constant returns the type whose one value is a variable's, which a test names.
func (r *Resolver) constant(decl source.Decl) *plan.Type {
	if decl.Node == nil || catalog.Exported(decl.File, decl.Name()) == nil {
		return unknown()
	}
	r.catalog.Refs[decl.Name()] = catalog.Ref{Binding: *catalog.Exported(decl.File, decl.Name()), Value: &plan.Value{Kind: plan.Opaque}}
	return literal(plan.Value{Kind: plan.Ref, Name: decl.Name()})
}

// equated notes that a value is tested for being another.
func (f follower) equated(other *syntax.Node, e *evidence) {
	f.compared(other, e)
	if decl := f.program.Lookup(f.in, other.Text(), source.Values); f.sentinels[decl.Node] != "" && !slices.Contains(e.sentinels, decl) {
		e.sentinels = append(e.sentinels, decl)
	}
}

// withSentinels adds some sentinels to the values of a type.
func (r *Resolver) withSentinels(t *plan.Type, sentinels []source.Decl) *plan.Type {
	for _, decl := range sentinels {
		isListed := func(option *plan.Type) bool { return catalog.IsEnumMember(option) && option.Value.Name == decl.Name() }
		if slices.ContainsFunc(catalog.Alternatives(t), isListed) {
			continue
		}
		options := []*plan.Type{t}
		if !catalog.DetailOf(t).Loose {
			options = slices.Clone(catalog.Alternatives(t))
		}
		t = &plan.Type{Kind: plan.Union, Guessed: t.Guessed, Options: append(options, r.constant(decl))}
	}
	return t
}
