package model

import (
	"go/token"
	"go/types"
	"maps"
	"slices"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
)

const (
	// mostFields bounds the fields that are read of one object, and mostSummaries the methods that
	// tell only something about those. More would bury what a test is about.
	mostFields, mostSummaries = 6, 2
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
		c.Shows = map[string][]*plan.Callable{}
		if c.Receiver != nil && m.ownStruct(c.Receiver) != nil {
			c.Shows[c.Receiver.Name] = nil
			if !c.Reads {
				c.Shows[c.Receiver.Name] = m.readersOf(c.Receiver, done, true)
			}
			m.offerFields(c.Receiver)
		}
		if c.Result != nil && c.Result.Kind == plan.Instance && m.ownStruct(c.Result) != nil {
			m.findResultReaders(c, done)
			m.offerFields(c.Result)
		}
	}
}

func (m *Model) findResultReaders(c *plan.Callable, done *touched) {
	if len(c.Shows[c.Result.Name]) > 0 {
		return
	}
	// The check of a result has its exported fields already.
	readers := m.readersOf(c.Result, done, false)
	if len(readers) == 0 && c.Form == plan.Method && !slices.ContainsFunc(c.Result.Methods, (*plan.Callable).OnlyReads) {
		// It hands out what something else has filled in.
		readers = m.fieldReaders(c.Result, func(f *types.Var) bool { return !f.Exported() })
	}
	delete(c.Shows, c.Result.Name)
	if len(readers) > 0 {
		c.Shows[c.Result.Name] = readers
	}
}

// offerFields adds a getter for each of an object's own fields. Another version of the code may write one that this one does not.
func (m *Model) offerFields(object *plan.Type) {
	for f := range m.ownStruct(object).Fields() {
		if read, t := m.reading(f); t != nil && m.Visible(f) {
			m.fieldReader(object, f.Name(), "."+f.Name(), read, t)
		}
	}
}

// readersOf returns the readers that show what some code did to an object of the package, best first.
// A method that shows a field stands for it.
func (m *Model) readersOf(object *plan.Type, done *touched, exported bool) []*plan.Callable {
	if object.Kind == plan.Record {
		return m.dataReaders(object, done)
	}
	var readers, summaries []*plan.Callable
	unshown := maps.Clone(done.written)
	methods := m.plainReaders(object, done)
	for _, method := range methods {
		shown := m.touchedByCall(method).shown
		if len(method.Params) == 0 && len(readers) < mostFields && overlap(shown, unshown) {
			readers = append(readers, method)
			maps.DeleteFunc(unshown, func(f types.Object, _ bool) bool { return shown[f] })
		}
	}
	for _, method := range methods {
		// What a collection holds, Len or Get tells better than a look at one item.
		uses := m.touchedByCall(method)
		isSummary := len(method.Params) > 0 || !overlap(uses.shown, done.written)
		if isSummary && (overlap(uses.read, unshown) || overlap(uses.read, shared(done.written))) {
			summaries = append(summaries, method)
		}
	}
	fields := m.fieldReaders(object, func(f *types.Var) bool { return unshown[f] && (exported || !f.Exported()) })
	readers = slices.Concat(readers, summaries[:min(len(summaries), mostSummaries)], fields)
	if len(readers) > 0 {
		return readers
	}
	// A change may be made through another name for a field, or by another package.
	related := slices.DeleteFunc(methods, func(method *plan.Callable) bool {
		return m.facts.bodies[CallOf(method).function.Origin()] != nil && !overlap(m.touchedByCall(method).read, shared(done.named))
	})
	return related[:min(len(related), mostFields)]
}

// dataReaders reads a small struct of plain data whole, and of a large one the fields that change.
func (m *Model) dataReaders(object *plan.Type, done *touched) []*plan.Callable {
	fields := m.fieldReaders(object, func(f *types.Var) bool { return done.written[f] })
	mayChange := len(fields) > 0 || m.holds(m.named[object.Name], done.written) || m.holds(m.named[object.Name], shared(done.named))
	whole := slices.IndexFunc(object.Methods, func(c *plan.Callable) bool { return c.Form == plan.Getter })
	if mayChange && whole >= 0 && m.ownStruct(object).NumFields() <= fewFields {
		return []*plan.Callable{object.Methods[whole]}
	}
	return fields
}

// plainReaders returns an object's harmless methods that give data. The one that depends on least comes first.
func (m *Model) plainReaders(object *plan.Type, done *touched) []*plan.Callable {
	methods := slices.DeleteFunc(slices.Clone(object.Methods), func(method *plan.Callable) bool {
		call := CallOf(method)
		if !method.Reads || call.function == nil || mayAct(m.graph.Node(call.function)) {
			return true
		}
		return m.touchedByCall(method) == done || !m.isData(call.Results[0], 0)
	})
	breadth := func(method *plan.Callable) int { return len(m.touchedByCall(method).named) + len(method.Params) }
	slices.SortStableFunc(methods, func(a, b *plan.Callable) int { return breadth(a) - breadth(b) })
	return methods
}

func (m *Model) touchedByCall(c *plan.Callable) *touched {
	return m.facts.touchedBy(CallOf(c).function)
}

// shared returns those of some fields that hold more than one plain value, and so can change in part.
func shared(fields map[types.Object]bool) map[types.Object]bool {
	kept := maps.Clone(fields)
	maps.DeleteFunc(kept, func(f types.Object, _ bool) bool { return load.IsPlain(f.Type()) || holdsLock(f.Type()) })
	return kept
}

func overlap(a, b map[types.Object]bool) bool {
	for field, has := range a {
		if has && b[field] {
			return true
		}
	}
	return false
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
			if read, t := m.reading(f); t != nil {
				readers = append(readers, m.fieldReader(object, f.Name(), path+"."+f.Name(), read, t))
			}
		}
	}
	if fields := m.ownStruct(object); fields != nil {
		visit(fields, "", 1)
	}
	return readers
}

// fieldReader returns a getter that is none of the type's Methods: only a test of what changes the field has a use for it.
func (m *Model) fieldReader(object *plan.Type, name, path string, read code.Text, t types.Type) *plan.Callable {
	id := string(plan.Getter) + " " + object.Name + path
	if m.Callables[id] == nil {
		m.expect(t)
		template := code.Fill(read, []code.Text{code.Raw("$0" + path)}, code.Text{})
		call := &Call{Template: template, Params: []types.Type{types.NewPointer(m.named[object.Name])}, Results: []types.Type{t}}
		m.Callables[id] = &plan.Callable{ID: id, Name: name, Form: plan.Getter, Receiver: object, Reads: true, Private: !token.IsExported(name), Detail: call}
	}
	return m.Callables[id]
}

// reading returns the template that gives the value of a field or a variable, and the type of that. The type is nil if no test should compare it.
func (m *Model) reading(f *types.Var) (read code.Text, t types.Type) {
	read = code.Raw("$0")
	switch t = f.Type(); {
	case m.facts.aside[f.Origin()]:
		return read, nil
	case Is(t, "strings.Builder"), Is(t, "bytes.Buffer"):
		return code.Raw("$0.String()"), stringType
	case IsAtomic(t):
		method, _, _ := types.LookupFieldOrMethod(t, true, nil, "Load")
		read, t = code.Raw("$0.Load()"), method.(*types.Func).Signature().Results().At(0).Type()
	case !m.isData(t, 0):
		return m.outline(t)
	}
	if !m.Spellable(t) || !m.isData(t, 0) {
		return read, nil
	}
	return read, t
}

// outline is reading for a collection of collaborators or handles: a map shows its keys, and a list its length.
func (m *Model) outline(t types.Type) (code.Text, types.Type) {
	switch u := t.Underlying().(type) {
	case *types.Map:
		key, isBasic := u.Key().Underlying().(*types.Basic)
		if isBasic && key.Info()&types.IsOrdered != 0 && m.Spellable(u.Key()) && m.Program.Allows("go1.23") {
			return code.Template("@(slices).Sorted(@(maps).Keys($0))"), types.NewSlice(u.Key())
		}
		return code.Raw("len($0)"), intType
	case *types.Slice:
		return code.Raw("len($0)"), intType
	}
	return code.Text{}, nil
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
