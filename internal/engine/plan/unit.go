//go:build go1.23

package plan

// Unit is one source file, as the search sees it.
type Unit struct {
	// Targets are the file's public API, in source order.
	Targets []*Target
	// Callables holds every callable that a plan may name, by ID.
	Callables map[string]*Callable
	// Scopes are the rewritten functions. Probes and mutants refer to them by index.
	Scopes []Scope
	// Probes is indexed by the numbers in Outcome.Hits.
	Probes []Probe
	// Mutants is indexed by ID less one.
	Mutants []Mutant
	// Loaded are the lines that ran as the file loaded, such as imports and
	// definitions, where the runner's coverage tool counts those.
	Loaded []int

	// Constants are the file's top-level literals, Regex values among them.
	Constants []Value
	// Examples are calls that the project already makes, in docs or in source.
	Examples []Example
	// Lexicon, if set, holds the values that the rest of the project uses.
	Lexicon Lexicon
	// Dependency describes an ID from Outcome.Used. It returns nil for one that
	// cannot be mocked, and must return one pointer for one ID. It may be nil.
	Dependency func(id string) *Dependency
	// Routines describe what the targets could do on another machine.
	Routines []Routine
	// Notes tell the user what the search must do without, and why, such as a fixture that fails.
	Notes []string

	// Named puts Refs for the constants that a result of a type holds as plain values. It may be nil.
	Named func(v Value, declared *Type) Value

	// ScriptNames are those by which a test file is known to script a database.
	ScriptNames []string
	// AnyTypes are the types to try for Any, plainest first.
	AnyTypes []*Type
	// Dynamic says that a caller can pass what a declared type forbids.
	Dynamic bool
	// PathType is the type of a Path that replaces a String which the code
	// used as a path. It is nil if the language cannot print one.
	PathType *Type
}

// Lexicon knows the values that a project gives to each name.
type Lexicon interface {
	// Values returns the commonest for a name: in the unit's file and its tests, and elsewhere.
	Values(name string) (near, far []Value)
	// InTests reports whether the tests that were last committed spell a text out.
	InTests(text string) bool
	// ShowsRelease reports whether a text holds the project's own version, which its next release changes.
	ShowsRelease(text string) bool
}

// Local reports whether a scope is in the unit's own file.
func (u *Unit) Local(scope int) bool {
	return scope >= 0 && scope < len(u.Scopes) && !u.Scopes[scope].Foreign
}

// InFile reports whether a scope's lines are those of the unit's file.
func (u *Unit) InFile(scope int) bool { return u.Local(scope) && !u.Scopes[scope].IsBorrowed }

// Target is a public function, method or property.
type Target struct {
	// Symbol is "name", "Class.method" or "object.method". A constructor's is "Class".
	Symbol   string
	Callable *Callable
	// Doors, if there are any, are the entry points by which its tests reach it, in place of a plain call.
	Doors []*Callable
	// Scope is the index of its body in Unit.Scopes, or -1. Targets that a
	// factory builds may share one.
	Scope int
	// Home, if set, is the other file that defines a re-exported target, and to
	// which its lines refer.
	Home string
	// Private marks a function that a test can call though it is no API, as in
	// Go. It is a target only when it is named.
	Private bool
	// Skip, if set, says why the target cannot be tested and what to do about it.
	Skip string
}

// Scope is a function body. Closures belong to the function around them,
// unless they are targets' bodies.
type Scope struct {
	Name          string
	Line, EndLine int
	// Foreign marks a scope in another file of the project, which is rewritten
	// only to guide the search. It has no mutants and counts for no figure.
	Foreign bool
	// IsBorrowed marks one that is not Foreign, though its lines are another file's: the file only exports it.
	IsBorrowed bool
	// Doc is its doc comment, from which the search takes sample values.
	Doc string
	// Constants are the literals in its body, and those of the top-level
	// constants that it names, Regex values among them.
	Constants []Value
}

// Probe marks a place that a plan can reach.
type Probe struct {
	Scope int
	Line  int
	// Lines are the lines that count as run once the probe fires, by the
	// reckoning of the runner's own coverage tool. A condition has none.
	Lines []int
	// Branch marks an outcome of a decision, which counts for branch coverage.
	Branch bool
	// Condition is the source text of a decision, or of one operand of its
	// "and" or "or"; Holds is the outcome that fires the probe. A case of a
	// switch is written as "subject == value". Both serve test names and reports.
	Condition string
	Holds     bool
}

// Unnamed is the Name of a parameter that the source takes apart without naming it.
const Unnamed = "input"

// Dependency is something outside the target that a test can replace: an
// imported client, fetch, an environment variable, the clock, module state.
type Dependency struct {
	ID string
	// Name is how a test's title refers to it, such as "fetch" or "API_KEY".
	Name string
	// Type is that of the replacement: a Func or Stub for a client, a String
	// or Null for a variable, a Time for the clock, a Float for randomness.
	Type *Type
	// Quiet says that calls to it are not worth asserting, as for a logger.
	Quiet bool
	// HTTP marks the standard means of making requests, such as fetch. A real
	// server can give the replies of its mock.
	HTTP bool
	// Early says that it is read before a plan's temporary folder exists, and so cannot be a Path.
	Early bool
	// Live says that a test cannot replace it, and so gives its replies from a real server at ServerURL.
	Live bool
	// Statement is set for a statement of a scripted database.
	Statement *Statement
	// Request is set for a handler of a mock server, as in "GET /teas".
	Request string

	// Detail belongs to the language.
	Detail any
}

// Example is a call that was found in the project's text.
type Example struct {
	// Plan may leave out trailing optional arguments.
	Plan Plan
	// Want is the result that the text claims, if it states one as a literal.
	// In a doc example, a result that differs from it is a finding.
	Want *Value
	// Doc marks an example from a doc comment.
	Doc  bool
	Line int
	// Pins says how much of the result a test's assertion holds in place.
	Pins Pinning
}

// Pinning is how much of a call's result an assertion holds in place.
type Pinning uint8

// The degrees, from most to least.
const (
	// PinsAll fails on any other result.
	PinsAll Pinning = iota
	// PinsEffect holds what later steps read of its object, and not its result.
	PinsEffect
	// PinsTruth is the whole of a boolean, and little of anything else.
	PinsTruth
	// PinsLittle passes on many results, as a test for "not null" does.
	PinsLittle
)

// RequestOf returns the request whose handler a check is about, or "".
func (u *Unit) RequestOf(p Plan, check Check) string {
	for _, mock := range p.Mocks {
		if check.Kind == Called && mock.Value.Kind == Func && mock.Value.Text == check.Name {
			return u.Dependency(mock.Name).Request
		}
	}
	return ""
}
