// Package model describes a Go file to the search: its targets, the types of
// their parameters, and the ways to build, fake and read values of those types.
package model

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/effects"
	"assay/internal/engine/golang/types/entry"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/reach"
	"assay/internal/engine/plan"
	"assay/internal/fault"
)

// Model is what is known about one file.
type Model struct {
	Program *load.Program
	Options

	Targets   []*plan.Target
	Callables map[string]*plan.Callable
	// Functions gives the function that each target calls.
	Functions map[*plan.Target]*types.Func
	// Literals gives the body of a target that has no name, and Scans the row that each call of Scan fills in.
	Literals map[*plan.Target]*ast.FuncLit
	Scans    map[*ast.CallExpr][]*entry.Row
	// TrackedFields gives the ID under which the use of a field is reported, and
	// TrackedVariables the IDs for a package-level variable, by its reach.Key.
	TrackedFields    map[types.Object]string
	TrackedVariables map[string][]string
	// Unset names the environment variables without which alone some tests run.
	Unset []string
	// Faults holds assay's own faults that no one target has paid for.
	Faults error

	graph *reach.Graph
	// reached keeps the answer of inReach until the callables change.
	reached []*reach.Node
	effects *effects.Analysis
	facts   *facts
	presets presets
	// named holds each type that was given a name, and names lists them in order.
	named     map[string]types.Type
	names     []string
	described map[string]*plan.Type
	// copies are the types that were fitted to one target.
	copies   []*plan.Type
	expected map[types.Type]bool
	// building holds the instances whose makers are not all known yet.
	building map[*plan.Type]bool
	// later holds work that is put off so that cycles of types end.
	later []func()
	// refused gives the reason for each callable that cannot be called.
	refused   map[string]string
	depth     int
	sentinels []Sentinel
	// helpers is what the test files and the helper packages declare.
	helpers []types.Object
	fakes   map[string]*Fake
	// cleanups holds the calls that stop what a plan has started, by the ID of their method.
	cleanups  map[string]*plan.Callable
	variables []*Variable
	watched   []*reach.Variable
	anyTypes  []*plan.Type
	// live describes the mock of ids.Server.
	live *plan.Type
	// rows holds the rows of Scans by name, and guiding the functions that Guides accepts.
	rows    map[string]*entry.Row
	guiding map[*reach.Node]bool
}

// Options say what the tests are like.
type Options struct {
	// External says that they are outside the package.
	External bool
	// Integration says that they use real clients and real implementations.
	Integration bool
	// Tests are the package's test files, but for the one that new tests join: what one run writes must not change the next.
	Tests []*load.File
}

// New describes the file that a program was loaded for.
func New(program *load.Program, analysis *effects.Analysis, options Options) *Model {
	m := &Model{
		Program: program, Options: options, effects: analysis, graph: reach.New(program, analysis),
		Callables: map[string]*plan.Callable{}, Functions: map[*plan.Target]*types.Func{},
		TrackedFields: map[types.Object]string{}, TrackedVariables: map[string][]string{},
		named: map[string]types.Type{}, described: map[string]*plan.Type{}, building: map[*plan.Type]bool{},
		refused: map[string]string{}, expected: map[types.Type]bool{}, fakes: map[string]*Fake{},
		cleanups: map[string]*plan.Callable{}, Literals: map[*plan.Target]*ast.FuncLit{}, rows: map[string]*entry.Row{}, guiding: map[*reach.Node]bool{},
	}
	m.facts = gather(program)
	m.findHelpers()
	m.findPresets()
	m.nameCommonTypes()
	m.findSentinels()
	m.findTargets()
	m.Faults = errors.Join(fault.Try(m.findRoutes), fault.Try(m.findCommands), fault.Try(m.findQueries))
	m.findVariables()
	m.finishTypes()
	for _, refine := range []func(){m.findReaders, m.findGlobals, m.fillWhatIsRead, m.findStops} {
		m.Faults = errors.Join(m.Faults, fault.Try(refine))
	}
	m.offerPins()
	m.findUnset()
	m.findState()
	return m
}

// finishTypes does the work that was put off. A fault in a piece of it leaves a type with fewer methods.
func (m *Model) finishTypes() {
	for ; len(m.later) > 0; m.later = m.later[1:] {
		m.Faults = errors.Join(m.Faults, fault.Try(m.later[0]))
	}
	m.dropRefused()
}

func (m *Model) own() *types.Package { return m.Program.Main.Types }

// findTargets takes the file's functions that a test can name. An unexported
// one is private if another leads to it.
func (m *Model) findTargets() {
	var functions, public []*types.Func
	m.Program.Main.Functions(func(f *load.File, decl *ast.FuncDecl, function *types.Func) {
		isEntry := function.Signature().Recv() == nil && (function.Name() == "init" || function.Name() == "main")
		isIdle := len(decl.Body.List) == 0 || function.Signature().Recv() != nil && !m.facts.isUsed[function]
		if f != m.Program.File || function.Name() == "_" || isEntry || isIdle && !function.Exported() {
			return
		}
		functions = append(functions, function)
		if owner := load.Receiver(function); function.Exported() && (owner == nil || owner.Obj().Exported()) {
			public = append(public, function)
		}
	})
	reached := m.facts.reachedFrom(public)
	for _, function := range functions {
		if !reached[function] {
			inner := m.facts.reachedFrom([]*types.Func{function})
			delete(inner, function)
			maps.Copy(reached, inner)
		}
	}
	for _, function := range functions {
		isPublic := slices.Contains(public, function)
		if m.External && !isPublic {
			continue
		}
		target := &plan.Target{Symbol: load.Symbol(function), Scope: -1}
		// A command has no API, so any of its functions may be what matters.
		target.Private = !isPublic && m.own().Name() != "main" && reached[function]
		if err := fault.Try(func() { target.Callable, target.Skip = m.target(function) }); err != nil {
			target.Callable, target.Skip = unusable(function), err.Error()
		}
		m.Targets, m.Functions[target] = append(m.Targets, target), function
	}
}

// unusable stands for a function that no plan can call.
func unusable(function *types.Func) *plan.Callable {
	return &plan.Callable{ID: load.Symbol(function), Name: function.Name(), Form: plan.Function}
}

func (m *Model) target(function *types.Func) (*plan.Callable, string) {
	c := m.defaultInstance(function)
	switch {
	case c == nil:
		return unusable(function), "no type in reach meets its type constraints; add a type that does, or call it from a function that is not generic"
	case m.refused[c.ID] != "":
		return unusable(function), m.refused[c.ID]
	case c.Form == plan.Method && !m.buildable(c.Receiver):
		return unusable(function), fmt.Sprintf("there is no way to make a %s; add a constructor whose parameters are data or interfaces", load.Receiver(function).Obj().Name())
	}
	c = cmp.Or(m.inUse(function, c), c)
	m.fitRequests(c, function)
	return c, ""
}

// Refuse withdraws a callable, and reports whether there was one with the ID.
func (m *Model) Refuse(id, reason string) bool {
	if m.Callables[id] == nil {
		return false
	}
	m.refused[id] = reason
	for _, target := range m.Targets {
		if target.Callable.ID == id {
			target.Skip = reason
		}
	}
	m.dropRefused()
	return true
}

// dropRefused ends each change to the callables.
func (m *Model) dropRefused() {
	m.reached = nil
	isRefused := func(c *plan.Callable) bool { return m.refused[c.ID] != "" }
	for _, target := range m.Targets {
		for name, readers := range target.Callable.Shows {
			target.Callable.Shows[name] = slices.DeleteFunc(readers, isRefused)
		}
	}
	for _, t := range slices.AppendSeq(slices.Clone(m.copies), maps.Values(m.described)) {
		if t != nil {
			t.Makers = slices.DeleteFunc(slices.Clone(t.Makers), isRefused)
			t.Methods = slices.DeleteFunc(slices.Clone(t.Methods), isRefused)
		}
	}
	for id := range m.refused {
		delete(m.Callables, id)
	}
}

// Plain spells a text for a reader inside the package.
func (m *Model) Plain(text code.Text) string {
	return code.Plain(text, m.own().Path(), m.Program.PackageName)
}

// Any is the empty interface, as the module's version of Go writes it.
func (m *Model) Any() types.Type {
	if m.Program.Allows("go1.18") {
		return types.Universe.Lookup("any").Type()
	}
	return types.NewInterfaceType(nil, nil)
}

// Name returns the name by which plans and the worker know a type.
func (m *Model) Name(t types.Type) string {
	t = types.Unalias(t)
	name := m.Plain(code.Type(t))
	for m.named[name] != nil && !types.Identical(m.named[name], t) {
		name += "'"
	}
	if m.named[name] == nil {
		m.named[name], m.names = t, append(m.names, name)
	}
	return name
}

// expect names a type that a result may have, and the types within it, so that
// the worker knows which structs a test can write.
func (m *Model) expect(t types.Type) {
	t = types.Unalias(t)
	if m.expected[t] || len(m.expected) > 400 {
		return
	}
	m.expected[t] = true
	m.Name(t)
	inner := Yields(t)
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for f := range u.Fields() {
			if m.Visible(f) {
				inner = append(inner, f.Type())
			}
		}
	case *types.Map:
		inner = append(inner, u.Key(), u.Elem())
	case interface{ Elem() types.Type }:
		inner = append(inner, u.Elem())
	}
	for _, t := range inner {
		m.expect(t)
	}
}

// Named returns the type that a value's Name stands for, or nil.
func (m *Model) Named(name string) types.Type { return m.named[name] }

// nameCommonTypes names what an interface in a result is likely to hold.
func (m *Model) nameCommonTypes() {
	for kind := types.Bool; kind <= types.String; kind++ {
		m.Name(types.Typ[kind])
	}
	for _, t := range []types.Type{byteSlice, types.NewSlice(m.Any()), types.NewMap(stringType, m.Any()), types.NewSlice(stringType)} {
		m.Name(t)
	}
	for _, t := range m.ownTypes() {
		m.Name(t)
		m.Name(types.NewPointer(t))
	}
}

// ownTypes returns the package's types that a test can name, in source order.
func (m *Model) ownTypes() []*types.Named {
	return m.namedTypes(slices.DeleteFunc(declared(m.own()), m.isHelper))
}

// namedTypes returns the types among some objects that a test can name.
func (m *Model) namedTypes(objects []types.Object) []*types.Named {
	var found []*types.Named
	for _, object := range load.Only[*types.TypeName](objects) {
		if t, ok := object.Type().(*types.Named); ok && t.TypeParams() == nil && m.Spellable(t) {
			found = append(found, t)
		}
	}
	return found
}

// declared returns a package's objects in source order.
func declared(pkg *types.Package) []types.Object {
	var objects []types.Object
	for _, name := range pkg.Scope().Names() {
		objects = append(objects, pkg.Scope().Lookup(name))
	}
	slices.SortStableFunc(objects, func(a, b types.Object) int { return int(a.Pos() - b.Pos()) })
	return objects
}

// Visible reports whether a test can name an object.
func (m *Model) Visible(object types.Object) bool {
	switch pkg := object.Pkg(); {
	case pkg == nil, m.Program.Outside != nil && pkg == m.Program.Outside.Types:
		return true
	case pkg == m.own():
		return object.Exported() || !m.External && object.Name() != "_"
	default:
		parent, _, isInternal := strings.Cut("/"+pkg.Path()+"/", "/internal/")
		return object.Exported() && !strings.HasPrefix(pkg.Path(), "vendor/") &&
			(!isInternal || parent != "" && strings.HasPrefix("/"+m.own().Path()+"/", parent+"/"))
	}
}

// Spellable reports whether a test can write a type.
func (m *Model) Spellable(t types.Type) bool {
	switch t := t.(type) {
	case *types.Basic:
		return t.Kind() != types.UnsafePointer && t.Kind() != types.Invalid
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		// A constraint such as ~int | ~uint has a name, and is no type of any value.
		if contract, ok := t.Obj().Type().Underlying().(*types.Interface); ok && !contract.IsMethodSet() {
			return false
		}
		return m.Visible(t.Obj()) && m.AllSpellable(slices.Collect(t.TypeArgs().Types()))
	case *types.Map:
		return m.Spellable(t.Key()) && m.Spellable(t.Elem())
	case interface{ Elem() types.Type }:
		return m.Spellable(t.Elem())
	case *types.Signature:
		return m.AllSpellable(typesOf(t.Params(), t.Results()))
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !m.Visible(f) || !m.Spellable(f.Type()) })
	case *types.Interface:
		return t.IsMethodSet() && !slices.ContainsFunc(slices.Collect(t.Methods()), func(f *types.Func) bool { return !m.Visible(f) })
	}
	return false
}

// AllSpellable reports whether a test can write each of some types.
func (m *Model) AllSpellable(list []types.Type) bool {
	return !slices.ContainsFunc(list, func(t types.Type) bool { return !m.Spellable(t) })
}

func typesOf(lists ...*types.Tuple) []types.Type {
	var found []types.Type
	for _, list := range lists {
		for v := range list.Variables() {
			found = append(found, v.Type())
		}
	}
	return found
}
