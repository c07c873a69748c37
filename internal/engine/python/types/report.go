package types

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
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
		plan.Target
		Callable string
		Doors    []string
	}
	Dependencies []struct {
		plan.Dependency
		Type int
	}
	Scopes    []plan.Scope
	Probes    []plan.Probe
	Mutants   []plan.Mutant
	Constants []plan.Value
	Loaded    []int
	Routines  []plan.Routine
	// Docs are the docstrings of the module and its classes.
	Docs  []string
	Notes []string
	// Findings are for the workers that start later.
	Findings json.RawMessage
	Facts
}

// Facts are what the printer needs to know about the interpreter and the module.
type Facts struct {
	Globals, Builtins, Standard []string
	// Homes maps each name that a parent package exports to that package.
	Homes       map[string]string
	AsyncPlugin bool
	// Hidden are the modules to which no dotted name leads, each after those that hold it.
	Hidden []string
	// Sentinels name the objects that mean nothing but themselves, and Flags the enums whose members combine.
	Sentinels, Flags []string
	// Fixtures are all that the test file sees. ActiveFixtures are the project's own, and those that every test gets.
	Fixtures, ActiveFixtures []string
	// Definitions describes the fixtures and helpers that the adapters' templates name.
	Definitions map[string]Definition
	// NotTests are imported names that look like those of tests, and that the runner knows to be none.
	NotTests []string
	// Mentions has, for a callable of the project, the members of fake objects that a call of it could come to use.
	Mentions map[string][]string
	// Rewritten are the files that have scopes, in the order in which the worker imported them.
	Rewritten []File
}

// File is a rewritten file, with the numbers of its first scope and its first probe.
type File struct {
	Path    string `json:"path"`
	Scope   int    `json:"scope"`
	Probe   int    `json:"probe"`
	Foreign bool   `json:"foreign"`
}

// Each wire type hides the pointers of what it embeds behind the numbers and IDs that stand for them.
type wireType struct {
	plan.Type
	Elem, Key       int
	Options, Throws []int
	Fields          []wireParam
	Makers, Methods []string
}

type wireParam struct {
	plan.Param
	Type int
}

type wireCallable struct {
	plan.Callable
	Receiver, Result int
	Params           []wireParam
	Spelling
}

// Spelling says how a call is written. It is the Detail of each Callable.
type Spelling struct {
	// Positional is the number of leading parameters that are passed by position.
	Positional int
	// Operator is a template in which {0} is the receiver, {class} its class and {1} the first argument.
	Operator string
	// Part follows the call, to get at the part of its result that is wanted.
	Part string
	// Context marks a result that the test enters, Fixture one of the project's
	// fixtures, and Constant a name that is not called.
	Context, Fixture, Constant bool
	// Factory marks a fixture whose value is called.
	Factory bool
	// Assigned is the number of trailing parameters that are attributes, which the test sets after the call.
	Assigned int
	// Pure marks a method that leaves its receiver as it was, or a constructor that only stores its arguments.
	Pure bool
	// ResultName is the name that the code gives to a function that it returns.
	ResultName string
	// DeclaresNone marks a function that is annotated as returning None.
	DeclaresNone bool
	Staging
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
	if len(r.Findings) > 0 {
		if err := os.WriteFile(m.FindingsPath(), r.Findings, 0o600); err != nil {
			return nil, err
		}
	}
	// Each file's scopes follow those of the one before.
	for _, file := range r.Rewritten {
		for i := file.Scope; i < len(r.Scopes); i++ {
			r.Scopes[i].IsBorrowed = !file.Foreign && file.Path != m.Src.Path
		}
	}
	l := link(r)
	m.Facts = r.Facts
	m.Unit = &plan.Unit{
		Callables: l.callables, Scopes: r.Scopes, Probes: r.Probes, Mutants: r.Mutants, Constants: r.Constants,
		Loaded: r.Loaded, Routines: r.Routines, Dependency: dependencies(r, l), AnyTypes: anyTypes(), Dynamic: true,
		PathType: &plan.Type{Kind: plan.Path}, Notes: r.Notes,
	}
	for _, t := range r.Targets {
		t.Target.Callable = cmp.Or(l.callables[t.Callable], &plan.Callable{ID: t.Symbol, Name: t.Symbol, Form: plan.Function})
		t.Target.Doors = l.callableList(t.Doors)
		m.Unit.Targets = append(m.Unit.Targets, &t.Target)
	}
	m.Unit.Examples = append(m.docExamples(r.Docs), m.callSites()...)
	return m.Unit, nil
}

// FindingsPath is where later workers read what the first one learned of the fixtures.
func (m *Module) FindingsPath() string { return filepath.Join(m.Src.Shared, "fixtures.json") }

func link(r report) linker {
	l := linker{types: make([]*plan.Type, len(r.Types)+1), callables: map[string]*plan.Callable{}}
	for i := range r.Types {
		l.types[i+1] = &r.Types[i].Type
	}
	for _, wire := range r.Callables {
		c := &wire.Callable
		c.Receiver, c.Result = l.types[wire.Receiver], l.types[wire.Result]
		c.Params, c.Detail = l.params(wire.Params), wire.Spelling
		l.callables[c.ID] = c
	}
	for i, wire := range r.Types {
		t := l.types[i+1]
		t.Elem, t.Key, t.Fields = l.types[wire.Elem], l.types[wire.Key], l.params(wire.Fields)
		t.Options, t.Throws = l.typeList(wire.Options), l.typeList(wire.Throws)
		t.Makers, t.Methods = l.callableList(wire.Makers), l.callableList(wire.Methods)
	}
	return l
}

func (l linker) params(wire []wireParam) []plan.Param {
	var params []plan.Param
	for _, p := range wire {
		p.Param.Type = l.types[p.Type]
		params = append(params, p.Param)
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
		d.Dependency.Type = l.types[d.Type]
		known[d.ID] = &d.Dependency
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
		case "use", "keep", "added", "fields", "cache", "restore":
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
