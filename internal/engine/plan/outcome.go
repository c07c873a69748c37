//go:build go1.23

package plan

import "slices"

// Status says why a plan did not run to an end. It is empty for one that did.
type Status string

// The statuses. A worker reports the first four, and its supervisor the rest.
const (
	// Invalid: an argument could not be built, or a step before the focus
	// threw or returned a Go error.
	Invalid Status = "invalid"
	// Looped: the loop-step limit was passed, or a promise can never settle.
	Looped Status = "looped"
	// Exited: the code asked to end the process.
	Exited Status = "exited"
	// Flooded: the code printed more than a worker accepts.
	Flooded Status = "flooded"
	// OutOfMemory: the code passed the memory limit.
	OutOfMemory Status = "memory"
	// OutOfSpace: the code wrote more than scratch space takes.
	OutOfSpace Status = "space"
	// TimedOut: the worker gave no answer in time.
	TimedOut Status = "timeout"
	// Crashed: the worker died.
	Crashed Status = "crashed"
)

// Outcome is what running a plan showed.
//
// A worker encodes exactly what the language's printer asserts. The search
// counts a mutant as killed when an encoded value differs, so a detail that is
// encoded and not asserted would make that count a lie.
type Outcome struct {
	Status Status `json:"status,omitempty"`
	// Detail explains a Status to the user.
	Detail string `json:"detail,omitempty"`
	// Restarted says that the plan cost the worker its process.
	Restarted bool `json:"-"`
	// Learned says that the plan taught the worker something that changes how it runs later ones.
	Learned bool `json:"learned,omitempty"`
	// Steps has an entry for each step that began. The entries before the
	// focus may be empty.
	Steps []StepResult `json:"steps,omitempty"`

	// Hits are the probes that fired in the focus call, each once; building
	// its arguments is not part of it. Around are those that fired elsewhere.
	Hits   []int `json:"hits,omitempty"`
	Around []int `json:"around,omitempty"`
	// Infected are the mutants that any step reached and that would, or for
	// all the worker knows might, have changed a value there. A run with a
	// mutant on may leave out this and the probes.
	Infected []int `json:"infected,omitempty"`
	// Compares are in order of first occurrence: at most four distinct ones a
	// site, and 256 in all.
	Compares []Compare `json:"compares,omitempty"`

	// Getters are the labels of the fakes' methods that only hand out a value. How often code asks for one is no part of its job.
	Getters []string `json:"getters,omitempty"`
	// Calls are those made to fakes and mocks, in order.
	Calls []Call `json:"calls,omitempty"`
	// Used are the IDs of the dependencies that the plan touched, whether or
	// not it mocked them. An unmocked one must have no real effect.
	Used []string `json:"used,omitempty"`
	// Offered are the IDs of harmless dependencies that ran for real, and whose
	// answers come from state that no argument controls. A plan may mock them.
	Offered []string `json:"offered,omitempty"`
	// Effects are those that the code tried and that no dependency stands for,
	// even if it swallowed the error. Such a plan is never printed.
	Effects []Effect `json:"effects,omitempty"`
	// Files are those under the temporary folder that the plan wrote (a String
	// or Bytes), made as a folder (a Record) or removed (Null), by relative path.
	Files []Field `json:"files,omitempty"`
	// Printed is what the focus call wrote to standard output, if it is short
	// and the printer can assert it.
	Printed string `json:"printed,omitempty"`

	// Held and Stored are the store before and after the call at a door. Each row is an Object
	// of its columns, under a name that SplitStored reads. Held also has those parts of the Answer that outlast it.
	Held   []Field `json:"held,omitempty"`
	Stored []Field `json:"stored,omitempty"`
	// Filters are what that call's queries asked of the tables.
	Filters []Filter `json:"filters,omitempty"`
	// Controls are what a user could do next to a view or a hook, in the form of InActions.
	Controls []Value `json:"controls,omitempty"`
	// Statements are those that a scripted database got, in order. Each is a Tuple of its
	// arguments, with its dependency's ID as its Name.
	Statements []Value `json:"statements,omitempty"`
}

// Rewrite applies Value.Rewrite to the results, the changes, the calls, the files and what was printed.
func (o Outcome) Rewrite(change func(Value) Value) Outcome {
	o.Steps, o.Calls = slices.Clone(o.Steps), slices.Clone(o.Calls)
	for i, step := range o.Steps {
		if step.Value != nil {
			value := step.Value.Rewrite(change)
			o.Steps[i].Value = &value
		}
		if step.Thrown != nil {
			thrown := *step.Thrown
			thrown.Value = thrown.Value.Rewrite(change)
			o.Steps[i].Thrown = &thrown
		}
		o.Steps[i].Changed = Value{Fields: step.Changed}.Rewrite(change).Fields
	}
	for i, call := range o.Calls {
		arguments := call.Arguments().Rewrite(change)
		o.Calls[i].Args, o.Calls[i].Keywords = arguments.Items, arguments.Fields
	}
	o.Files, o.Printed = Value{Fields: o.Files}.Rewrite(change).Fields, change(Str(o.Printed)).Text
	return o
}

// Fatal reports whether the outcome was as costly as a restart.
func (o Outcome) Fatal() bool { return o.Restarted || o.Status == OutOfMemory }

// Hung reports whether the outcome was Fatal, or the worker had to stop a loop or a flood of output.
func (o Outcome) Hung() bool { return o.Fatal() || o.Status == Looped || o.Status == Flooded }

// StepResult is what one step returned or threw.
type StepResult struct {
	// Value is nil if the step threw, or if its language lets it return nothing.
	Value  *Value  `json:"value,omitempty"`
	Thrown *Thrown `json:"thrown,omitempty"`
	// Awaited says that the call returned a promise or coroutine, which gave the result.
	Awaited bool `json:"awaited,omitempty"`
	// Changed holds the arguments that the focus call changed in place, under
	// their parameters' names.
	Changed []Field `json:"changed,omitempty"`
}

// Cause says how an error came about, which decides whether a test pins it.
type Cause string

// The causes.
const (
	// Explicit: the project's own throw, raise or panic, or a fake's reply.
	// A test asserts the type and the message.
	Explicit Cause = "explicit"
	// Library: the runtime or a library refused a value, as int("x") does, or
	// I/O failed. A test asserts the type alone, as such messages vary.
	Library Cause = "library"
	// Fault: a bad index or key, a nil pointer, division by zero, a stack
	// overflow. It is a finding.
	Fault Cause = "fault"
	// TypeFault: an operation on a value of the wrong type. It is a finding
	// only if no input's type was guessed.
	TypeFault Cause = "type"
)

// Thrown is an exception or a panic.
type Thrown struct {
	// Value is an Error, or whatever else was thrown.
	Value Value `json:"value"`
	Cause Cause `json:"cause"`
	// Line is the last line of the unit's file on the stack, or 0.
	Line int `json:"line,omitempty"`
	// Site identifies the throwing statement among the project's files, as "file:line".
	// For a fault inside an installed package, it is just that package's file.
	Site string `json:"site,omitempty"`
}

// Compare is a comparison as it was evaluated. The search steers by it.
// Operands are scalars or short collections, and Opaque otherwise.
type Compare struct {
	// Site is any number that is unique to the place in the source.
	Site int `json:"site"`
	// Op is "==", "!=", "<", "<=", ">" or ">="; "in" (Left is a member, key or
	// substring of Right, look-ups included); "prefix" or "suffix" (Left starts
	// or ends with Right); or "match" (Right is a Regex).
	Op    string `json:"op"`
	Left  Value  `json:"l"`
	Right Value  `json:"r"`
}

// Call is a call to a Func value.
type Call struct {
	Label string  `json:"label"`
	Args  []Value `json:"args,omitempty"`
	// Keywords are Python's keyword arguments.
	Keywords []Field `json:"keywords,omitempty"`
}

// Arguments returns all that the call passed, as one Tuple.
func (c Call) Arguments() Value { return Value{Kind: Tuple, Items: c.Args, Fields: c.Keywords} }

// Effect is an attempt to touch the world outside the worker.
type Effect struct {
	// Kind is "read", "write", "network", "process" or "environment"; or "state"
	// for a change to a module or to the runtime that the test would not undo.
	Kind string `json:"kind"`
	// Via is the API that was called, such as "os.makedirs".
	Via string `json:"via"`
	// On is the path, address, command or name, as the code gave it. When a
	// path stems from a String input, the search retries with a Path there.
	On string `json:"on,omitempty"`
	// Through, if set, is the ID of a dependency whose mock would avoid the effect.
	Through string `json:"through,omitempty"`
}
