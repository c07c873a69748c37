package source

import (
	"assay/internal/code/syntax"
)

// maxAncestors ends a circle of classes that extend each other.
const maxAncestors = 14

// Superclass returns the expression that a class extends, or nil.
func Superclass(class *syntax.Node) *syntax.Node {
	heritage := class.Child("class_heritage")
	if clause := heritage.Child("extends_clause"); clause != nil {
		return clause.Field("value")
	}
	if base := heritage.First(); !base.Is("implements_clause") {
		return base
	}
	return nil
}

// Heritage returns the names of what a class extends and implements.
func Heritage(class *syntax.Node) (names []*syntax.Node) {
	if base := Superclass(class); base != nil {
		names = append(names, base)
	}
	for _, implemented := range class.Child("class_heritage").Child("implements_clause").Parts() {
		if implemented.Is("generic_type") {
			implemented = implemented.Field("name")
		}
		names = append(names, implemented)
	}
	return names
}

// Lineage returns a class and those of its ancestors that the project defines.
func (p *Program) Lineage(decl Decl) []Decl {
	var all []Decl
	for syntax.IsClass(decl.Node) && len(all) < maxAncestors {
		all = append(all, decl)
		decl = p.Lookup(decl.File, Superclass(decl.Node).Text(), Values)
	}
	return all
}

// Name returns the name that a declaration gives.
func (d Decl) Name() string { return d.Node.Field("name").Text() }
