package model

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/effects"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/reach"
	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/plan"
)

// Variable is a package-level variable, or a field of one, that a test can set or keep.
type Variable struct {
	ID         string
	Expression code.Text
	// Name is the last name in Expression.
	Name string
	Type types.Type

	dependency *plan.Dependency
	// key and field say what a kept variable is, to the worker.
	key, field string
	// onlyAsPath is as in harness.Variable.
	onlyAsPath bool
}

// Variable returns the variable with a dependency's ID, or nil.
func (m *Model) Variable(id string) *Variable {
	for _, v := range m.variables {
		if v.ID == id {
			return v
		}
	}
	return nil
}

func variableID(key string) string { return "var:" + key }

// findVariables takes the package's variables that hold state, or a way out of
// the process. Every test that uses one sets it.
func (m *Model) findVariables() {
	for _, v := range load.Only[*types.Var](declared(m.own())) {
		if v.Name() == "_" || holdsLock(v.Type()) || !m.facts.written[v] && !m.isSeam(v) || m.isTable(v) {
			continue
		}
		if t := m.describe(v.Type()); m.Visible(v) && m.buildable(t) {
			m.track(v, m.offer(v, t).ID)
		} else if m.facts.values[v] == nil && load.IsPointer(v.Type()) {
			m.track(v, ids.MissingPrefix+"the "+m.Plain(code.Type(v.Type()))+" in the variable "+v.Name())
		}
	}
	if m.Program.All["net/http"] != nil {
		t := m.LibraryType("net/http", "RoundTripper")
		m.variables = append(m.variables, &Variable{
			ID: ids.Transport, Name: "DefaultTransport", Expression: code.Qualify("net/http", "DefaultTransport"), Type: t,
			dependency: &plan.Dependency{ID: ids.Transport, Name: "HTTP", Type: m.describe(t), HTTP: true},
		})
		m.live = m.shared("server", func(into *plan.Type) {
			// A real server cannot make a request fail.
			answer := m.server()
			answer.described.Throws = nil
			m.recipe(into, t, "fakeTransport", code.Template("#(fakeTransport)($0)"), answer)
		})
	}
}

// track has the worker report an ID whenever the code uses a variable.
func (m *Model) track(v *types.Var, id string) {
	key := reach.Key(v)
	m.TrackedVariables[key] = append(m.TrackedVariables[key], id)
}

// offer lets plans set a variable to values of a type.
func (m *Model) offer(v *types.Var, t *plan.Type) *Variable {
	id := variableID(reach.Key(v))
	variable := &Variable{ID: id, Name: v.Name(), Expression: code.Name(v), Type: v.Type()}
	variable.dependency = &plan.Dependency{ID: id, Name: m.Plain(code.Name(v)), Type: t, Quiet: strings.Contains(strings.ToLower(v.Name()), "log")}
	m.variables = append(m.variables, variable)
	return variable
}

// nameable returns a variable as the package under test sees it, or nil if no test can name it.
func (m *Model) nameable(v *reach.Variable) *types.Var {
	object := v.Object
	if !m.Visible(object) {
		return nil
	}
	if v.Package == nil || v.Package == m.Program.Main {
		return object
	}
	imported := m.Program.Import(object.Pkg().Path())
	if imported == nil {
		return nil
	}
	object, _ = imported.Scope().Lookup(object.Name()).(*types.Var)
	return object
}

// isSetting reports whether a variable may hold another value on another machine, or in another test.
func (m *Model) isSetting(v *reach.Variable) bool {
	t := v.Object.Type()
	if v.Senses != 0 || v.Written {
		return true
	}
	if load.IsPlain(t) {
		// Another package, a test's init function or the linker may set it.
		return v.Object.Exported() || v.Package == m.Program.Main && !m.External
	}
	owner, isNamed := load.Deref(t).(*types.Named)
	_, isStruct := load.Deref(t).Underlying().(*types.Struct)
	isOurs := !isNamed || owner.Obj().Pkg() != nil && load.Local(m.Program.All[owner.Obj().Pkg().Path()])
	return v.Package != nil && isStruct && isOurs && (v.Escapes || v.Object.Exported())
}

// offerPins lets plans fix the settings in reach of any callable, and replace the
// variables that lead to effects. Their types may bring in more callables.
func (m *Model) offerPins() {
	seen := map[*reach.Node]bool{}
	isDone := func(node *reach.Node) bool { return node.Variable == nil || seen[node] }
	for {
		pending := slices.DeleteFunc(slices.Clone(m.inReach()), isDone)
		if len(pending) == 0 {
			return
		}
		for _, node := range pending {
			seen[node] = true
			m.offerPin(node)
		}
		m.finishTypes()
	}
}

func (m *Model) offerPin(node *reach.Node) {
	v := node.Variable
	if v.Senses&effects.Settings != 0 {
		m.track(v.Object, ids.LoadedPrefix+variableID(v.Key))
	}
	object := m.nameable(v)
	if object == nil || v.Lazy || holdsLock(object.Type()) || m.Variable(variableID(v.Key)) != nil {
		return
	}
	isSeam := v.Package != nil && mayAct(node)
	if !m.isSetting(v) && !isSeam {
		return
	}
	t := cmp.Or(m.describe(object.Type()), m.constructedOnly(object.Type()))
	if !m.buildable(t) {
		return
	}
	switch {
	case isMadeElsewhere(v), m.startsAsNil(v):
		m.track(object, m.offer(object, t).ID)
	case types.Identical(object.Type(), stringType):
		variable := m.offer(object, union(m.initialValue(v), t))
		variable.onlyAsPath = true
		m.track(object, variable.ID)
	default:
		m.offer(object, union(m.initialValue(v), t))
	}
}

// constructedOnly describes a pointer to an unexported type, which a test can get from a constructor without naming it.
func (m *Model) constructedOnly(t types.Type) *plan.Type {
	named, ok := load.Deref(t).(*types.Named)
	if !ok || !load.IsPointer(t) || m.Spellable(t) || !m.Program.Owns(named.Obj()) {
		return nil
	}
	return m.shared(m.Name(named), func(into *plan.Type) { m.constructors(named, into) })
}

// startsAsNil reports whether another package leaves a pointer, such as its settings, for a program to set.
func (m *Model) startsAsNil(v *reach.Variable) bool {
	return v.Package != nil && v.Package != m.Program.Main && !v.Computed && load.IsPointer(v.Object.Type())
}

// isMadeElsewhere reports whether loading gives a variable a simple value that
// differs from one machine or day to the next, and may be a secret.
func isMadeElsewhere(v *reach.Variable) bool {
	t := v.Object.Type()
	isSimple := load.IsPlain(t) || types.Identical(t, byteSlice) || Is(t, "time.Time")
	return isSimple && v.Senses&(effects.Settings|effects.Clock|effects.Chance) != 0
}

// initialValue returns the value that a plain variable of the project starts with, or nil.
// It is the pin that changes least.
func (m *Model) initialValue(v *reach.Variable) *plan.Type {
	basic, ok := v.Object.Type().Underlying().(*types.Basic)
	switch {
	case !ok, v.Computed, v.Package == nil:
		return nil
	case v.Initial != nil:
		if value, ok := ConstantValue(v.Initial); ok {
			return literal(value)
		}
		return nil
	case basic.Info()&types.IsBoolean != 0:
		return literal(plan.Boolean(false))
	case basic.Info()&types.IsString != 0:
		return literal(plan.Str(""))
	}
	return literal(plan.Integer(0))
}

// findUnset takes the environment variables behind the plain variables that no test
// can set. If an effect is in reach, a test that uses one runs only where they are unset.
func (m *Model) findUnset() {
	nodes := m.inReach()
	if !slices.ContainsFunc(nodes, acts) {
		return
	}
	for _, node := range nodes {
		if v := node.Variable; v != nil && m.isFixedByUnset(v) {
			for _, name := range v.Env {
				m.track(v.Object, ids.UnsetPrefix+name)
			}
			m.Unset = append(m.Unset, v.Env...)
		}
	}
}

func (m *Model) isFixedByUnset(v *reach.Variable) bool {
	if m.Variable(variableID(v.Key)) != nil || v.Written || !load.IsPlain(v.Object.Type()) {
		return false
	}
	// No machine is without a home, so that test would never run.
	return v.Senses == effects.Settings && len(v.Env) > 0 && !slices.Contains(v.Env, "HOME")
}

// isTable reports whether loading fills a variable, so that a test must leave it be.
func (m *Model) isTable(v *types.Var) bool {
	if literal, ok := m.facts.values[v].(*ast.CompositeLit); ok && len(literal.Elts) > 3 {
		return true
	}
	filled := false
	m.Program.Main.Functions(func(_ *load.File, decl *ast.FuncDecl, function *types.Func) {
		if load.Symbol(function) == "init" {
			m.facts.changes(decl.Body, func(e ast.Expr) {
				for ; e != nil; e = holder(e) {
					filled = filled || m.Program.Main.Object(e) == v
				}
			})
		}
	})
	return filled
}

// isSeam reports whether a variable holds a function, an interface or a client
// that is either unset or stands for an effect or the clock.
func (m *Model) isSeam(v *types.Var) bool {
	switch v.Type().Underlying().(type) {
	case *types.Signature, *types.Interface:
	default:
		return Is(load.Deref(v.Type()), "net/http.Client") && !m.Integration
	}
	if m.facts.values[v] == nil {
		return !IsError(v.Type()) && m.facts.isUsed[v]
	}
	for n := range ast.Preorder(m.facts.values[v]) {
		name, _ := n.(*ast.Ident)
		switch object := m.Program.Main.Info.Uses[name].(type) {
		case *types.Func:
			_, hasEffect := m.effects.Of(object)
			if qualified := load.Qualified(object); hasEffect || qualified == "time.Now" || qualified == "time.Sleep" || strings.Contains(qualified, "/rand") {
				return true
			}
		case *types.Var:
			if object.Pkg() != nil && object.Pkg().Path() == "os" && strings.HasPrefix(object.Name(), "Std") {
				return true
			}
		}
	}
	return false
}
