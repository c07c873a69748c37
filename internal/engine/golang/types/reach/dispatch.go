package reach

import (
	"go/types"
	"slices"
	"strings"

	"assay/internal/engine/golang/types/load"
)

// A call through an interface is linked where the value is made, and not where
// the call is. So a plan that passes a fake does not answer for what the real
// implementations do, and one that passes a real one does.

// noteContract notes that methods may be called through a type, if it is an interface.
func (g *Graph) noteContract(t types.Type) {
	contract, ok := t.Underlying().(*types.Interface)
	if !ok || contract.NumMethods() == 0 {
		return
	}
	var names []string
	for method := range contract.Methods() {
		names = append(names, method.Name())
	}
	g.contracts[strings.Join(names, " ")] = names
}

// linkTypes links each of a package's types to the methods that an interface may
// call, and to the types that its values hold.
func (g *Graph) linkTypes(pkg *load.Package) {
	scope := pkg.Types.Scope()
	for _, name := range scope.Names() {
		object, isType := scope.Lookup(name).(*types.TypeName)
		if !isType || types.IsInterface(object.Type()) {
			continue
		}
		node := g.Node(object)
		for _, target := range append(g.dispatched(object.Type()), g.held(object.Type())...) {
			if target != nil && target != node {
				node.Links = append(node.Links, Link{To: target})
			}
		}
	}
}

// dispatched returns the methods of a type that belong to an interface which it meets.
func (g *Graph) dispatched(t types.Type) []*Node {
	methods := map[string]*Node{}
	var order []string
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		name := selection.Obj().Name()
		methods[name], order = g.Node(selection.Obj()), append(order, name)
	}
	lacks := func(name string) bool {
		_, has := methods[name]
		return !has
	}
	called := map[string]bool{"String": true, "Error": true}
	for _, names := range g.contracts {
		if !slices.ContainsFunc(names, lacks) {
			for _, name := range names {
				called[name] = true
			}
		}
	}
	var nodes []*Node
	for _, name := range order {
		if called[name] {
			nodes = append(nodes, methods[name])
		}
	}
	return nodes
}

// held returns the types that come into being with a value of a type.
func (g *Graph) held(t types.Type) []*Node {
	parts := []types.Type{types.Unalias(t)}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for f := range fields.Fields() {
			parts = append(parts, types.Unalias(f.Type()))
		}
	}
	var nodes []*Node
	for _, named := range load.Only[*types.Named](parts) {
		nodes = append(nodes, g.Node(named.Obj()))
	}
	return nodes
}

// linkIndirectCalls links each call of a function value to the functions of its
// signature that loading may have put in a table.
func (g *Graph) linkIndirectCalls() {
	for _, node := range g.nodes {
		for _, call := range node.indirect {
			for _, target := range g.stored[call.signature] {
				node.Links = append(node.Links, Link{Pos: call.pos, To: target})
			}
		}
	}
}

// signatureOf writes a function's type without the names of its parameters.
func signatureOf(t types.Type) string {
	signature, ok := t.Underlying().(*types.Signature)
	if !ok {
		return ""
	}
	var text strings.Builder
	for _, list := range []*types.Tuple{signature.Params(), signature.Results()} {
		for v := range list.Variables() {
			text.WriteString(strings.ReplaceAll(types.Unalias(v.Type()).String(), "interface{}", "any") + ",")
		}
		text.WriteString(";")
	}
	return text.String()
}
