package model

import (
	"go/types"
	"slices"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
)

const (
	// mostMethods and mostFields bound the readers of one object: more would bury what a test is about.
	mostMethods, mostFields = 3, 6
	// deepestField is how many structs a test looks through to reach a field, as in c.config.retry.limit.
	deepestField = 3
)

// findReaders gives each target the readers of what it changes in its receiver, or puts in its result.
func (m *Model) findReaders() {
	for _, target := range m.Targets {
		c := target.Callable
		if target.Skip != "" {
			continue
		}
		done := m.facts.touchedBy(m.Functions[target])
		if c.Receiver != nil && !c.Reads {
			c.Shows = m.readersOf(c.Receiver, done, true)
		}
		if c.Result == nil || c.Result.Kind != plan.Instance || len(c.Shows) > 0 && c.Result.Name == c.Receiver.Name {
			continue
		}
		// The check of a result has its exported fields already.
		readers := m.readersOf(c.Result, done, false)
		if len(readers) == 0 && c.Form == plan.Method && !slices.ContainsFunc(c.Result.Methods, (*plan.Callable).OnlyReads) {
			// It hands out what something else has filled in.
			readers = m.fieldReaders(c.Result, func(f *types.Var) bool { return !f.Exported() })
		}
		c.Shows = append(c.Shows, readers...)
	}
}

// readersOf returns the readers that show what some code did to an object of the package, best first.
// A method that shows a field comes before the field itself, or stands for it.
func (m *Model) readersOf(object *plan.Type, done *touched, exported bool) []*plan.Callable {
	fields := m.ownStruct(object)
	if fields == nil || object.Kind == plan.Record && fields.NumFields() <= fewFields && hasWholeReader(object) {
		return nil
	}
	var direct, related []*plan.Callable
	for _, method := range object.Methods {
		function := CallOf(method).function
		if !method.Reads || function == nil || mayAct(m.graph.Node(function)) || m.facts.touchedBy(function) == done {
			continue
		}
		switch read := m.facts.touchedBy(function).read; {
		case overlap(read, done.written):
			direct = append(direct, method)
		case overlap(read, done.named), m.facts.bodies[function.Origin()] == nil:
			// A change may be made through another name, or by another package.
			related = append(related, method)
		}
	}
	// The method that reads least besides is the one that is about the change.
	slices.SortStableFunc(direct, func(a, b *plan.Callable) int { return m.breadth(a) - m.breadth(b) })
	direct = direct[:min(len(direct), mostMethods)]
	if object.Kind == plan.Record {
		// Plain data is read as it is.
		direct, related = nil, nil
	}
	readers := slices.Concat(direct, m.fieldReaders(object, func(f *types.Var) bool {
		isShown := slices.ContainsFunc(direct, func(method *plan.Callable) bool {
			return len(method.Params) == 0 && m.facts.touchedBy(CallOf(method).function).shown[f]
		})
		return done.written[f] && !isShown && (exported || !f.Exported())
	}))
	if len(readers) > 0 {
		return readers
	}
	return related[:min(len(related), mostMethods)]
}

func hasWholeReader(object *plan.Type) bool {
	return slices.ContainsFunc(object.Methods, func(c *plan.Callable) bool { return c.Form == plan.Getter })
}

func overlap(a, b map[types.Object]bool) bool {
	for field, has := range a {
		if has && b[field] {
			return true
		}
	}
	return false
}

// breadth counts what a reader's result depends on.
func (m *Model) breadth(reader *plan.Callable) int {
	return len(m.facts.touchedBy(CallOf(reader).function).named) + len(reader.Params)
}

// ownStruct returns the fields of an object's type, if the package declares it as a struct.
func (m *Model) ownStruct(object *plan.Type) *types.Struct {
	named, ok := m.named[object.Name].(*types.Named)
	if !ok || named.Obj().Pkg() != m.own() {
		return nil
	}
	fields, _ := named.Underlying().(*types.Struct)
	return fields
}

// fieldReaders returns a getter for each wanted field that a test can read and compare.
// Of a struct within the object it takes the wanted fields, if there are any, and not the whole.
func (m *Model) fieldReaders(object *plan.Type, wanted func(*types.Var) bool) (readers []*plan.Callable) {
	var visit func(fields *types.Struct, path string, depth int)
	visit = func(fields *types.Struct, path string, depth int) {
		for f := range fields.Fields() {
			if !m.Visible(f) || len(readers) == mostFields {
				continue
			}
			before := len(readers)
			inner, isStruct := load.Deref(f.Type()).Underlying().(*types.Struct)
			mayBeNil := load.IsPointer(f.Type()) && (!wanted(f.Origin()) || m.facts.nils.compared[f.Origin()])
			if isStruct && !mayBeNil && depth < deepestField {
				visit(inner, path+"."+f.Name(), depth+1)
			}
			if len(readers) > before || !wanted(f.Origin()) {
				continue
			}
			if suffix, t := m.reading(f); t != nil {
				readers = append(readers, m.fieldReader(object, f.Name(), path+"."+f.Name()+suffix, t))
			}
		}
	}
	if fields := m.ownStruct(object); fields != nil {
		visit(fields, "", 1)
	}
	return readers
}

// fieldReader returns a getter that is none of the type's Methods: only a test of what changes the field has a use for it.
func (m *Model) fieldReader(object *plan.Type, name, path string, t types.Type) *plan.Callable {
	id := string(plan.Getter) + " " + object.Name + path
	if m.Callables[id] == nil {
		m.expect(t)
		call := &Call{Template: code.Raw("$0" + path), Params: []types.Type{types.NewPointer(m.named[object.Name])}, Results: []types.Type{t}}
		m.Callables[id] = &plan.Callable{ID: id, Name: name, Form: plan.Getter, Receiver: object, Reads: true, Detail: call}
	}
	return m.Callables[id]
}

// reading returns what follows a field's name to give its value, and the type of that. The type is nil if no test should compare it.
func (m *Model) reading(f *types.Var) (suffix string, t types.Type) {
	switch t = f.Type(); {
	case m.facts.aside[f.Origin()]:
		return "", nil
	case Is(t, "strings.Builder"), Is(t, "bytes.Buffer"):
		return ".String()", stringType
	case IsAtomic(t):
		method, _, _ := types.LookupFieldOrMethod(t, true, nil, "Load")
		suffix, t = ".Load()", method.(*types.Func).Signature().Results().At(0).Type()
	}
	if !m.Spellable(t) || !m.isData(t, 0) {
		return "", nil
	}
	return suffix, t
}

// isData reports whether the values of a type can be written out, as those of a collaborator or a handle cannot.
func (m *Model) isData(t types.Type, depth int) bool {
	if Is(t, "time.Time") || IsError(t) {
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return true
	case *types.Interface:
		return u.Empty()
	case *types.Chan:
		return false
	case *types.Struct:
		// A type that leads back to itself ends here.
		return depth > deepestField || !slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool {
			return !f.Exported() && !m.isOpen(t) || !m.isData(f.Type(), depth+1)
		})
	case interface{ Elem() types.Type }:
		return depth > deepestField || m.isData(u.Elem(), depth+1)
	}
	return false
}
