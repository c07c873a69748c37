package types

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"assay/internal/engine/plan"
)

// report is a worker's account of the module that it loaded. Types are
// numbered from 1, and 0 stands for none.
type report struct {
	Types     []wireType
	Callables []wireCallable
	Targets   []struct {
		Symbol, Callable, Skip, Home string
		Scope                        int
	}
	Dependencies []struct {
		ID, Name, Ref string
		Type          int
		Quiet, HTTP   bool
	}
	Scopes    []plan.Scope
	Probes    []plan.Probe
	Mutants   []plan.Mutant
	Constants []plan.Value
	Loaded    []int
	Routines  []plan.Routine
	// Docs are the docstrings of the module and its classes.
	Docs []string
	Facts
}

// Facts are what the printer needs to know about the interpreter and the module.
type Facts struct {
	Globals, Builtins, Standard []string
	// Homes maps each name that a parent package exports to that package.
	Homes       map[string]string
	AsyncPlugin bool
}

type wireType struct {
	Kind                  plan.Kind
	Name                  string
	Guessed, Closed, Sink bool
	Elem, Key             int
	Options, Throws       []int
	Fields                []wireParam
	Value                 *plan.Value
	Range                 *plan.Range
	Samples               []plan.Value
	Makers, Methods       []string
}

type wireParam struct {
	Name                        string
	Type                        int
	Optional, Variadic, Keyword bool
	Default                     *plan.Value
}

type wireCallable struct {
	ID, Name           string
	Form               plan.Form
	Receiver, Result   int
	Params             []wireParam
	Void, Async, Reads bool
	Spelling
}

// Spelling says how a call is written. It is the Detail of each Callable.
type Spelling struct {
	// Positional is the number of leading parameters that are passed by position.
	Positional int
	// Operator is a template in which {0} is the receiver, {class} its class and {1} the first argument.
	Operator string
	// Context marks a result that the test enters, Fixture one of the project's
	// fixtures, and Constant a name that is not called.
	Context, Fixture, Constant bool
	// Pure marks a method that leaves its receiver as it was, or a constructor that only stores its arguments.
	Pure bool
	// DeclaresNone marks a function that is annotated as returning None.
	DeclaresNone bool
}

// SpellingOf returns how a call is written.
func SpellingOf(c *plan.Callable) Spelling {
	s, _ := c.Detail.(Spelling)
	return s
}

// linker turns the report's numbers and IDs into pointers.
type linker struct {
	types     []*plan.Type
	callables map[string]*plan.Callable
}

// Describe reads the worker's report.
func (m *Module) Describe(data json.RawMessage) (*plan.Unit, error) {
	var r report
	if err := json.Unmarshal(data, &r); err != nil {
		return nil, fmt.Errorf("read the Python worker's report: %w", err)
	}
	l := link(r)
	m.Facts = r.Facts
	m.Unit = &plan.Unit{
		Callables: l.callables, Scopes: r.Scopes, Probes: r.Probes, Mutants: r.Mutants, Constants: r.Constants,
		Loaded: r.Loaded, Routines: r.Routines, Dependency: dependencies(r, l), AnyTypes: anyTypes(), Dynamic: true,
		PathType: &plan.Type{Kind: plan.Path},
	}
	for _, t := range r.Targets {
		callable := l.callables[t.Callable]
		if callable == nil {
			callable = &plan.Callable{ID: t.Symbol, Name: t.Symbol, Form: plan.Function}
		}
		m.Unit.Targets = append(m.Unit.Targets, &plan.Target{Symbol: t.Symbol, Callable: callable, Scope: t.Scope, Skip: t.Skip, Home: t.Home})
	}
	m.Unit.Examples = append(m.docExamples(r.Docs), m.callSites()...)
	return m.Unit, nil
}

func link(r report) linker {
	l := linker{types: make([]*plan.Type, len(r.Types)+1), callables: map[string]*plan.Callable{}}
	for i := range r.Types {
		l.types[i+1] = &plan.Type{}
	}
	for _, c := range r.Callables {
		l.callables[c.ID] = &plan.Callable{
			ID: c.ID, Name: c.Name, Form: c.Form, Receiver: l.types[c.Receiver], Params: l.params(c.Params),
			Result: l.types[c.Result], Void: c.Void, Async: c.Async, Reads: c.Reads, Detail: c.Spelling,
		}
	}
	for i, t := range r.Types {
		*l.types[i+1] = plan.Type{
			Kind: t.Kind, Name: t.Name, Guessed: t.Guessed, Elem: l.types[t.Elem], Key: l.types[t.Key],
			Options: l.typeList(t.Options), Fields: l.params(t.Fields), Value: t.Value, Throws: l.typeList(t.Throws),
			Range: t.Range, Samples: t.Samples, Closed: t.Closed, Sink: t.Sink,
			Makers: l.callableList(t.Makers), Methods: l.callableList(t.Methods),
		}
	}
	return l
}

func (l linker) params(wire []wireParam) []plan.Param {
	var params []plan.Param
	for _, p := range wire {
		params = append(params, plan.Param{
			Name: p.Name, Type: l.types[p.Type], Optional: p.Optional, Default: p.Default, Variadic: p.Variadic, Keyword: p.Keyword,
		})
	}
	return params
}

func (l linker) typeList(numbers []int) []*plan.Type {
	var types []*plan.Type
	for _, n := range numbers {
		types = append(types, l.types[n])
	}
	return types
}

func (l linker) callableList(ids []string) []*plan.Callable {
	var callables []*plan.Callable
	for _, id := range ids {
		if c := l.callables[id]; c != nil {
			callables = append(callables, c)
		}
	}
	return callables
}

// dependencies returns the look-up for Unit.Dependency. Variables, clocks and
// changes of state may be first seen at run time. The Detail of module state is its importable name.
func dependencies(r report, l linker) func(string) *plan.Dependency {
	var mu sync.Mutex
	known := map[string]*plan.Dependency{}
	for _, d := range r.Dependencies {
		known[d.ID] = &plan.Dependency{ID: d.ID, Name: d.Name, Type: l.types[d.Type], Quiet: d.Quiet, HTTP: d.HTTP, Detail: d.Ref}
	}
	return func(id string) *plan.Dependency {
		mu.Lock()
		defer mu.Unlock()
		if known[id] != nil {
			return known[id]
		}
		switch kind, place, _ := strings.Cut(id, ":"); kind {
		case "env":
			text := &plan.Type{Kind: plan.Union, Options: []*plan.Type{{Kind: plan.String}, {Kind: plan.Null}}}
			known[id] = &plan.Dependency{ID: id, Name: place, Type: text}
		case "mark":
			known[id] = switchedOn(id, "the database")
		case "keep", "fields", "cache", "restore":
			known[id] = switchedOn(id, plan.ShortName(place))
		case "clock":
			noon := plan.Value{Kind: plan.Time, Text: "2024-01-15T12:00:00Z"}
			known[id] = &plan.Dependency{ID: id, Name: "the clock", Type: &plan.Type{Kind: plan.Time, Samples: []plan.Value{noon}}}
		}
		return known[id]
	}
}

// switchedOn returns a dependency that a test sets up in only one way.
func switchedOn(id, name string) *plan.Dependency {
	yes := plan.Boolean(true)
	return &plan.Dependency{ID: id, Name: name, Type: &plan.Type{Kind: plan.Literal, Value: &yes}, Quiet: true}
}

func anyTypes() []*plan.Type {
	text, number := &plan.Type{Kind: plan.String, Guessed: true}, &plan.Type{Kind: plan.Int, Guessed: true}
	return []*plan.Type{
		text, number, {Kind: plan.Float, Guessed: true}, {Kind: plan.Bool, Guessed: true},
		{Kind: plan.List, Elem: number, Guessed: true}, {Kind: plan.Map, Key: text, Elem: number, Guessed: true},
		{Kind: plan.List, Name: "tuple", Elem: number, Guessed: true}, {Kind: plan.Null, Guessed: true},
	}
}

// IsInvocation reports whether a method stands for calling its receiver.
func IsInvocation(c *plan.Callable) bool { return c.Name == plan.Invoke || c.Name == "__call__" }
