package model

import (
	"go/types"
	"slices"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/plan"
)

// structure describes plain data as a record, and a struct with hidden state as
// an instance that its constructors build.
func (m *Model) structure(t types.Type, u *types.Struct, into *plan.Type) *plan.Type {
	named, _ := t.(*types.Named)
	hidden := slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return !f.Exported() || holdsLock(f.Type()) })
	isDouble := named != nil && m.isHelper(named.Obj()) && named.NumMethods() > 0
	if named == nil || !hidden && !isDouble && !m.isObject(named) || m.isOpen(t) {
		into.Kind = plan.Record
		into.Fields, _ = m.fields(u, true, false)
		return m.withMethods(t, into)
	}
	into.Kind = plan.Instance
	m.building[into] = true
	if m.constructors(named, into); len(into.Makers) == 0 {
		m.initializer(named, into)
	}
	pkg, helpers := named.Obj().Pkg(), m.helperMakers(named)
	switch {
	case isDouble && len(helpers) > 0:
	case strings.Contains(strings.ToLower(m.facts.docs[named.Obj()]), "zero value"), slices.Contains(usableWhenZero, pkg.Path()):
		m.literalMaker(named, u, into, false)
	case len(into.Makers) == 0 && m.Program.Owns(named.Obj()):
		m.literalMaker(named, u, into, true)
		m.trackHiddenFields(named, len(helpers) > 0)
	case m.isDeclaredByLiteral(named, u):
		m.literalMaker(named, u, into, false)
	}
	into.Makers = append(helpers, into.Makers...)
	delete(m.building, into)
	return m.withMethods(t, into)
}

// trackHiddenFields has a crash blamed on the literal, and not on the code, where the
// literal cannot set a field that its own package or a helper would.
func (m *Model) trackHiddenFields(t *types.Named, hasHelper bool) {
	at := slices.IndexFunc(m.Program.Local, func(pkg *load.Package) bool { return pkg.Meta.PkgPath == t.Obj().Pkg().Path() })
	if at < 0 || at == 0 && !hasHelper {
		return
	}
	// The rewrite knows a field as its own package's source has it.
	fields, _ := m.Program.Local[at].Types.Scope().Lookup(t.Obj().Name()).Type().Underlying().(*types.Struct)
	for f := range fields.Fields() {
		isUnset := m.TrackedFields[f] != "" || !m.Visible(f) && (load.IsPointer(f.Type()) || types.IsInterface(f.Type()))
		if isUnset {
			m.TrackedFields[f] = ids.LackingPrefix + "the " + m.Plain(code.Type(f.Type())) + " in the field " + f.Name()
		}
	}
}

var usableWhenZero = []string{"sync", "sync/atomic", "strings", "bytes", "math/big", "container/list"}

// isDeclaredByLiteral reports whether a dependency means its users to write a
// struct out, as a command or an option set: it has fields for them, and no constructor.
func (m *Model) isDeclaredByLiteral(t *types.Named, u *types.Struct) bool {
	meta := m.Program.All[t.Obj().Pkg().Path()]
	return meta != nil && meta.Module != nil && len(m.returning(t)) == 0 && slices.ContainsFunc(slices.Collect(u.Fields()), (*types.Var).Exported)
}

// isObject reports whether a struct has invariants although its fields are
// exported: it has a constructor, and methods that change it.
func (m *Model) isObject(t *types.Named) bool {
	changes := func(method *types.Func) bool {
		return method.Exported() && !m.facts.onlyReads(method) && m.holds(t, m.facts.touchedBy(method).written)
	}
	return t.Obj().Pkg() == m.own() && slices.ContainsFunc(slices.Collect(t.Methods()), changes) &&
		slices.ContainsFunc(m.returning(t), func(maker *types.Func) bool { return m.makerRank(maker) == 0 })
}

// isOpen reports whether a struct is data although its fields are unexported:
// it is the package's own, and has no methods to guard an invariant.
func (m *Model) isOpen(t types.Type) bool {
	named, ok := t.(*types.Named)
	return ok && !m.External && named.Obj().Pkg() == m.own() && named.NumMethods() == 0 && !holdsLock(t) &&
		(!named.Obj().Exported() || len(m.returning(named)) == 0)
}

func holdsLock(t types.Type) bool {
	if name := qualifiedName(t); strings.HasPrefix(name, "sync.") || strings.HasPrefix(name, "sync/atomic.") {
		return true
	}
	u, ok := t.Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return holdsLock(f.Type()) })
}

// fields returns the fields that a literal may set, with their Go types. In a
// guarded struct, the state that its methods keep is left to them.
func (m *Model) fields(u *types.Struct, unexported, guarded bool) (params []plan.Param, goTypes []types.Type) {
	for f := range u.Fields() {
		if !m.Visible(f) || !f.Exported() && !unexported || holdsLock(f.Type()) {
			continue
		}
		// If the package still names a deprecated field, a test may have no other way to that code.
		if !m.facts.isUsed[f.Origin()] && m.Program.IsDeprecated(f) {
			continue
		}
		needed, isCollaborator := false, false
		switch inner := f.Type().Underlying().(type) {
		case *types.Interface:
			isCollaborator = !inner.Empty() && !IsError(f.Type())
			needed = isCollaborator || IsError(f.Type()) && m.facts.followed[f.Origin()]
		case *types.Signature:
			needed = true
		case *types.Pointer, *types.Map:
			needed = !f.Exported() || m.facts.followed[f.Origin()]
		case *types.Struct:
			// A store may keep its handles in a part that it shares with others.
			needed = f.Embedded() && holdsHandle(f.Type(), foreignDepth)
		}
		// Only the package's own code shows which of its fields may be nil. Elsewhere, a stream may not.
		needed = needed && (f.Pkg() == m.Program.Home().Types || f.Pkg() == m.own() || Is(f.Type(), "io.Writer") && load.Local(m.Program.All[f.Pkg().Path()])) && !m.facts.nils.compared[f.Origin()]
		needed = needed || m.isPreset(f)
		t := m.withPreset(f, m.describe(f.Type()))
		switch {
		case guarded && !needed && !isCollaborator && !f.Exported() && m.facts.kept[f.Origin()]:
		case m.buildable(t):
			// A field of the struct's own type has to end somewhere.
			recursive := types.Identical(load.Deref(f.Type()).Underlying(), u)
			// The few numbers and strings of a small struct are what it is about.
			needed = needed || !guarded && u.NumFields() <= fewFields && isNumberOrText(f.Type())
			params, goTypes = append(params, plan.Param{Name: f.Name(), Type: t, Optional: !needed || recursive}), append(goTypes, f.Type())
		case needed || load.IsPointer(f.Type()) && !m.facts.nils.compared[f.Origin()]:
			m.TrackedFields[f.Origin()] = ids.MissingPrefix + "the " + m.Plain(code.Type(f.Type())) + " in the field " + f.Name()
		}
	}
	return params, goTypes
}

// fewFields is the size up to which a struct's plain literal sets each of its numbers and strings.
const fewFields = 4

func isNumberOrText(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsBoolean == 0
}

func (m *Model) literalMaker(t *types.Named, u *types.Struct, into *plan.Type, unexported bool) {
	params, goTypes := m.fields(u, unexported, true)
	for i := range params {
		// What a test's own stand-in answers is the point of it.
		if m.isHelper(t.Obj()) && len(params) <= fewFields && isNumberOrText(goTypes[i]) {
			params[i].Optional = false
		}
	}
	c := &plan.Callable{ID: into.Name + "{}", Name: t.Obj().Name(), Form: plan.Constructor, Params: params, Result: into}
	c.Detail = &Call{Template: code.Address(code.Cat(code.Type(t), "{$*}").As(code.Composite)), Params: goTypes, Results: []types.Type{types.NewPointer(t)}, Keyed: true}
	m.Callables[c.ID] = c
	into.Makers = append(into.Makers, c)
}

// withMethods gives a named type its methods, once the types in hand are done.
func (m *Model) withMethods(t types.Type, described *plan.Type) *plan.Type {
	if named, ok := t.(*types.Named); ok && described != nil && named.Obj().Pkg() != nil {
		m.later = append(m.later, func() { m.addMethods(named, described) })
	}
	return described
}

func (m *Model) addMethods(t *types.Named, into *plan.Type) {
	own := t.Obj().Pkg() == m.own()
	var receiver types.Type = types.NewPointer(t)
	if types.IsInterface(t) {
		receiver = t
	}
	var readers, others []*plan.Callable
	for selection := range types.NewMethodSet(receiver).Methods() {
		method, _ := selection.Obj().(*types.Func)
		// Unexported methods may break invariants, unless they are all that a type has.
		public := method.Exported() || m.Visible(method) && !t.Obj().Exported()
		if !public || method.Pkg() != m.own() && !isPlainReader(method) || !own && into.Kind != plan.Instance {
			continue
		}
		if c := m.method(t, method); c.Reads {
			readers = append(readers, c)
		} else {
			others = append(others, c)
		}
	}
	into.Methods = slices.Concat(into.Methods, current(others, m.isDeprecated), current(readers, m.isDeprecated))
	switch u, isStruct := t.Underlying().(*types.Struct); {
	case !own:
	case into.Kind == plan.Instance && isStruct:
		m.addFields(t, u, into)
		m.addSleep(t, into)
	case into.Kind != plan.Instance && len(others) > 0:
		self := m.accessor(into, t, "value", plan.Getter, code.Raw("$0"), t)
		self.Detail.(*Call).Params[0] = t
	}
}

func isPlainReader(method *types.Func) bool {
	return method.Signature().Params().Len() == 0 && slices.Contains([]string{"String", "Len", "Size"}, method.Name())
}

// addFields lets a plan set an instance's exported fields, and read those that methods change.
func (m *Model) addFields(t *types.Named, u *types.Struct, into *plan.Type) {
	for f := range u.Fields() {
		if !f.Exported() || holdsLock(f.Type()) || !m.Spellable(f.Type()) || m.Program.IsDeprecated(f) {
			continue
		}
		if m.facts.written[f.Origin()] {
			m.accessor(into, t, f.Name(), plan.Getter, code.Raw("$0."+f.Name()), f.Type())
		}
		if value := m.describe(f.Type()); m.buildable(value) && m.facts.isUsed[f.Origin()] {
			setter := m.accessor(into, t, f.Name(), plan.Setter, code.Raw("$0."+f.Name()+" = $1"), f.Type())
			setter.Params = []plan.Param{{Name: f.Name(), Type: value}}
		}
	}
}

// addSleep lets time pass between the calls of a plan, where that costs a test nothing.
func (m *Model) addSleep(t *types.Named, into *plan.Type) {
	if m.Bubble() && m.facts.hints.clock {
		duration := m.LibraryType("time", "Duration")
		sleep := m.accessor(into, t, "Sleep", plan.Setter, code.Template("@(time).Sleep($1)"), duration)
		sleep.Params = []plan.Param{{Name: "elapsed", Type: m.describe(duration)}}
		sleep.Detail.(*Call).Sleeps = true
	}
}

// accessor adds a getter or a setter of a value of the given type.
func (m *Model) accessor(into *plan.Type, owner types.Type, name string, form plan.Form, template code.Text, value types.Type) *plan.Callable {
	call := &Call{Template: template, Params: []types.Type{types.NewPointer(owner)}}
	c := &plan.Callable{ID: string(form) + " " + into.Name + "." + name, Name: name, Form: form, Receiver: into, Detail: call}
	if form == plan.Getter {
		call.Results, c.Reads = []types.Type{value}, true
		m.expect(value)
	} else {
		call.Params, c.Void = append(call.Params, value), true
	}
	m.Callables[c.ID] = c
	into.Methods = append(into.Methods, c)
	return c
}
