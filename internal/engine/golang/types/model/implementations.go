package model

import (
	"go/types"
	"slices"
	"strings"

	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/reach"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// implementations offers for an interface what the project's tests use, then real implementations, then a fake, and last what only wraps one of those.
func (m *Model) implementations(t types.Type, u *types.Interface, into *plan.Type) *plan.Type {
	if u.Empty() {
		into.Kind = plan.Any
		m.later = append(m.later, m.describeAny)
		return into
	}
	into.Kind = plan.Union
	var doubles, genuine, wrappers []*plan.Type
	named, isNamed := t.(*types.Named)
	if isNamed && named.Obj().Pkg() == m.own() {
		if made := m.returned(t); m.buildable(made) {
			genuine = append(genuine, made)
		}
	}
	var fake *plan.Type
	if IsError(t) {
		genuine = m.errors()
	} else {
		fake, doubles = m.stub(t, u), m.doubles(t, u)
	}
	// A collaborator can fail. A fake is what reaches those paths, and a real one may need a service.
	isCollaborator := slices.ContainsFunc(slices.Collect(u.Methods()), func(f *types.Func) bool { return failable(f.Signature()) })
	searched := m.Program.Local[1:]
	switch {
	case isCollaborator && fake != nil && !m.Integration:
		genuine, searched = nil, m.Program.Local
	case m.onlyWraps(t, u):
		wrappers = m.implementers(u, m.ownTypes())
	default:
		genuine = append(genuine, m.implementers(u, m.ownTypes())...)
	}
	if len(genuine) > 1 {
		fake = nil
	}
	if !isNamed || m.Program.Owns(named.Obj()) {
		genuine = append(genuine, m.selfContained(t, u, searched)...)
	}
	offered := union(slices.Concat(doubles, genuine, []*plan.Type{fake}, wrappers)...)
	if offered == nil {
		return nil
	}
	if into.Options = []*plan.Type{offered}; offered.Kind == plan.Union {
		into.Options = offered.Options
	}
	return into
}

// onlyWraps reports whether each of the package's implementations of an interface holds another, which does the work.
func (m *Model) onlyWraps(t types.Type, u *types.Interface) bool {
	return !slices.ContainsFunc(m.ownTypes(), func(named *types.Named) bool {
		return implementing(named, u) != nil && !hasField(named, func(field types.Type) bool { return types.Identical(field, t) })
	})
}

// implementers returns those of some types that implement an interface, those
// that do not contain one first.
func (m *Model) implementers(u *types.Interface, candidates []*types.Named) []*plan.Type {
	var simple, nested []*plan.Type
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(named *types.Named) bool { return implementing(named, u) == nil })
	for _, named := range current(candidates, func(named *types.Named) bool { return m.Program.IsDeprecated(named.Obj()) }) {
		switch described := m.describe(implementing(named, u)); {
		case !m.buildable(described), described.Kind == plan.Func:
		case hasField(named, types.IsInterface):
			nested = append(nested, described)
		default:
			simple = append(simple, described)
		}
	}
	return append(simple, nested...)
}

// implementing returns a concrete type, or else the pointer to it, if that implements an interface.
func implementing(named *types.Named, u *types.Interface) types.Type {
	for _, t := range []types.Type{named, types.NewPointer(named)} {
		if !types.IsInterface(named) && types.Implements(t, u) {
			return t
		}
	}
	return nil
}

func hasField(t types.Type, match func(types.Type) bool) bool {
	fields, ok := t.Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return match(f.Type()) })
}

// selfContained returns the implementations in some packages that need nothing but memory.
func (m *Model) selfContained(t types.Type, u *types.Interface, packages []*load.Package) (found []*plan.Type) {
	for _, pkg := range packages {
		seen := m.own()
		if pkg != m.Program.Main {
			seen = m.Program.Import(pkg.Meta.PkgPath)
		}
		if seen == nil || !isMeantFor(seen, t, u) {
			continue
		}
		objects := slices.DeleteFunc(declared(seen), func(object types.Object) bool { return m.isHelper(object) || !m.Visible(object) })
		standAlone := slices.DeleteFunc(m.namedTypes(objects), func(named *types.Named) bool {
			return implementing(named, u) == nil || hasField(named, m.isCollaboratorType) || !m.keepsToItself(named.Obj())
		})
		found = append(found, m.implementers(u, standAlone)...)
		if made := m.constructedIn(objects, t); made != nil {
			found = append(found, made)
		}
	}
	return found[:min(len(found), limits.Implementations)]
}

// isMeantFor guards against a type that has a method such as Close or Name by chance.
func isMeantFor(pkg *types.Package, t types.Type, u *types.Interface) bool {
	if named, ok := t.(*types.Named); ok && (named.Obj().Pkg() == pkg || slices.Contains(pkg.Imports(), named.Obj().Pkg())) {
		return true
	}
	only := u.Method(0).Signature()
	return u.NumMethods() > 1 || only.Params().Len()+only.Results().Len() > 1
}

// isCollaboratorType reports whether a field leaves the work to something else: an interface, a function or a dependency's type.
func (m *Model) isCollaboratorType(t types.Type) bool {
	if contract, ok := t.Underlying().(*types.Interface); ok {
		return !contract.Empty() && !IsError(t)
	}
	named, ok := load.Deref(t).(*types.Named)
	isLibrary := ok && named.Obj().Pkg() != nil && !m.Program.Owns(named.Obj()) && !m.Program.IsStandard(named.Obj().Pkg().Path())
	return isLibrary || load.IsFunction(t)
}

// keepsToItself reports whether all that a type or a function leads to has no
// effect, reads nothing from its surroundings, and shares no state.
func (m *Model) keepsToItself(object types.Object) bool {
	return !slices.ContainsFunc(reach.Reached([]*reach.Node{m.graph.Node(object)}, leadsOn), func(node *reach.Node) bool {
		shares := node.Variable != nil && (node.Variable.Written || node.Variable.Senses != 0)
		return shares || node.Concurrent || len(node.Acts)+len(node.Reads) > 0
	})
}

// constructedIn describes what the harmless constructors among some objects return as an interface, or returns nil.
func (m *Model) constructedIn(objects []types.Object, t types.Type) *plan.Type {
	named, ok := t.(*types.Named)
	if !ok {
		return nil
	}
	made := &plan.Type{Kind: plan.Instance, Name: m.Name(t)}
	for _, function := range load.Only[*types.Func](objects) {
		signature := function.Signature()
		if !strings.HasPrefix(function.Name(), "New") || signature.Results().Len() == 0 || !types.Identical(signature.Results().At(0).Type(), t) {
			continue
		}
		if slices.ContainsFunc(typesOf(signature.Params()), m.isCollaboratorType) || !m.keepsToItself(function) {
			continue
		}
		if c := m.makerOf(function, named); c != nil && m.refused[c.ID] == "" {
			made.Makers = append(made.Makers, c)
		}
	}
	if len(made.Makers) == 0 {
		return nil
	}
	made.Makers = current(made.Makers, m.isDeprecated)
	m.described["made by "+made.Makers[0].ID] = made
	return made
}
