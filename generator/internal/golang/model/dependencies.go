package model

import (
	"go/ast"
	"go/types"
	"strings"
	"time"

	"assay/generator/internal/golang/code"
	"assay/generator/internal/golang/load"
	"assay/generator/internal/plan"
)

const (
	// EnvPrefix begins the ID of an environment variable.
	EnvPrefix = "env:"
	// KeptPrefix begins the ID of a variable that a test only saves and restores.
	KeptPrefix = "kept:"
	// ClockID is the ID of the clock.
	ClockID = "clock"
	// TransportID is the ID of the network, as net/http reaches it.
	TransportID = "http.DefaultTransport"
)

// bubbleStart is the time at which every synctest bubble begins.
var bubbleStart = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// Bubble reports whether tests can use testing/synctest.
func (m *Model) Bubble() bool { return m.Program.Allows("go1.25") }

func aroundBubbleStart() []plan.Value {
	var samples []plan.Value
	for _, d := range []time.Duration{-time.Hour, time.Hour, 0, -time.Minute, -time.Second, -48 * time.Hour, 48 * time.Hour, -400 * 24 * time.Hour} {
		samples = append(samples, plan.Value{Kind: plan.Time, Text: bubbleStart.Add(d).Format(time.RFC3339)})
	}
	return samples
}

// Variable is a package-level variable that the worker restores after each plan.
type Variable struct {
	ID, Expression string
	Type           types.Type
	// dependency is nil if no test can set the variable.
	dependency *plan.Dependency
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

// findVariables takes the variables that hold state, or a way out of the process.
func (m *Model) findVariables() {
	for _, object := range declared(m.own()) {
		v, ok := object.(*types.Var)
		if !ok || v.Name() == "_" || holdsLock(v.Type()) || !m.facts.written[v] && !m.isSeam(v) {
			continue
		}
		variable := &Variable{ID: "var:" + v.Name(), Expression: code.Name(v), Type: v.Type()}
		if t := m.describe(v.Type()); m.Visible(v) && m.buildable(t) && !m.isTable(v) {
			variable.dependency = &plan.Dependency{ID: variable.ID, Name: v.Name(), Type: t, Quiet: strings.Contains(strings.ToLower(v.Name()), "log")}
			m.Tracked[v] = variable.ID
		} else if m.facts.values[v] == nil && isPointer(v.Type()) && !m.isTable(v) {
			m.Tracked[v] = "missing:the " + m.Plain(code.Type(v.Type())) + " in the variable " + v.Name()
		} else if m.Visible(v) && !isPointer(v.Type()) {
			// No test chooses its value, but one that changes it must leave it as it was.
			variable.ID = KeptPrefix + v.Name()
			variable.dependency = &plan.Dependency{ID: variable.ID, Name: v.Name(), Type: &plan.Type{Kind: plan.Literal, Value: &plan.Value{Kind: plan.Null}}}
			for _, at := range m.facts.writes[v] {
				m.TrackedAt[at] = variable.ID
			}
		}
		m.variables = append(m.variables, variable)
	}
	if m.Program.All["net/http"] != nil {
		t := m.LibraryType("net/http", "RoundTripper")
		m.variables = append(m.variables, &Variable{
			ID: TransportID, Expression: code.Qualify("net/http", "DefaultTransport"), Type: t,
			dependency: &plan.Dependency{ID: TransportID, Name: "HTTP", Type: m.describe(t), HTTP: true},
		})
	}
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

// Dependencies returns the function for plan.Unit.Dependency.
func (m *Model) Dependencies() func(id string) *plan.Dependency {
	known := map[string]*plan.Dependency{}
	for _, v := range m.variables {
		known[v.ID] = v.dependency
	}
	start := plan.Value{Kind: plan.Time, Text: bubbleStart.Format(time.RFC3339)}
	known[ClockID] = &plan.Dependency{ID: ClockID, Name: "the clock", Type: &plan.Type{Kind: plan.Literal, Value: &start}}
	return func(id string) *plan.Dependency {
		if name, isEnv := strings.CutPrefix(id, EnvPrefix); isEnv && known[id] == nil && name != "" {
			t := m.text(name).described
			if m.facts.hints.looksUpEnv {
				t = union(t, nullType)
			}
			known[id] = &plan.Dependency{ID: id, Name: name, Type: t}
		}
		return known[id]
	}
}
