package typing

import (
	"assay/internal/code/syntax"
	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
	"assay/internal/workspace/resolve"
)

// addModelReceivers serves an untyped class whose base, in a package, gives its instances their data, as a store's models do.
// Each method that reads such data gets an instance with just that assigned, made without the base's constructor, which wants the store.
func (r *Resolver) addModelReceivers(c *class, ancestors []ancestor, name string, b catalog.Binding) {
	eldest := ancestors[len(ancestors)-1]
	if source.IsTypeScript(r.file.Path) || c.constructor == nil || assigns(r.Bodies[c.constructor.ID].Node) || !r.isPackages(eldest) {
		return
	}
	prototype := name + ".prototype"
	r.catalog.Refs[prototype] = catalog.Ref{Binding: b.Member("prototype"), Value: &plan.Value{Kind: plan.Opaque}}
	bare := &plan.Type{Kind: plan.Instance, Name: c.instance.Name + " as created"}
	creator := &plan.Callable{
		ID: "create " + c.instance.Name, Name: "create", Form: plan.Function, Result: bare,
		Params: []plan.Param{{Name: "prototype", Type: literal(plan.Value{Kind: plan.Ref, Name: prototype})}},
		Detail: catalog.Call{Binding: catalog.Binding{Local: "Object", Path: []string{"create"}}},
	}
	bare.Makers, r.catalog.Callables[creator.ID] = []*plan.Callable{creator}, creator
	for _, member := range c.members {
		var e evidence
		r.readData(ancestors[0].Decl, member.Body, &e, map[*syntax.Node]bool{})
		if member.Callable.Receiver == nil || len(e.names) == 0 {
			continue
		}
		receiver := &plan.Type{Kind: plan.Instance, Name: c.instance.Name}
		fields := e.typeOfKind(plan.Record, name, 0)
		for i := range fields.Fields {
			fields.Fields[i].Optional = len(fields.Fields) > fewColumns || fields.Fields[i].Optional
		}
		fields.Kind = plan.Record
		receiver.Makers = []*plan.Callable{r.filler("fill "+member.Callable.ID, receiver, plan.Param{Name: "new " + name, Type: bare}, plan.Param{Name: suite.Lower(name), Type: fields})}
		member.Callable.Receiver = receiver
	}
}

// assigns reports whether a constructor, which may be missing, gives its instance anything that its base does not.
func assigns(constructor *syntax.Node) (found bool) {
	constructor.Walk(func(n *syntax.Node) bool {
		found = found || n.Is("assignment_expression") || n.Is("call_expression") && !n.Field("function").Is("super")
		return !found
	})
	return found
}

// fewColumns are all given to a model. Of more, a test gives those that it is about.
const fewColumns = 6

// isPackages reports whether a class extends one that a package exports.
func (r *Resolver) isPackages(class ancestor) bool {
	imported, isImported := class.File.Imports[source.Superclass(class.Node).Text()]
	return isImported && r.program.Imported(class.File, imported.Specifier) == nil && !resolve.IsBuiltin(imported.Specifier)
}

// readData notes the properties of "this" that a method reads, itself or through the others of its class.
func (r *Resolver) readData(class source.Decl, method *syntax.Node, e *evidence, seen map[*syntax.Node]bool) {
	seen[method] = true
	for n := range method.All() {
		if !n.Is("member_expression") || !n.Field("object").Is("this") {
			continue
		}
		key := n.Field("property").Text()
		other := r.inheritedMember(class, key).Node
		switch {
		case other != nil && !seen[other]:
			r.readData(class, other, e, seen)
		case other == nil && n.Role != "function" && rewrite.Changed(n.Parent) != n && n.Field("property").Is("property_identifier"):
			r.follow(r.file).use(n, e.field(key))
		}
	}
}
