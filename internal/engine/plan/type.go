//go:build go1.23

package plan

import "strings"

// Type describes the values that a parameter accepts. Types may form cycles.
//
// A language describes its library types with the kinds that are here: a date
// is an Instance whose maker takes bounded integers, an enum is a Union of
// Literal Refs, and an optional is a Union with Null.
type Type struct {
	Kind Kind
	// Name is the language's own name for the type. Instance types with one
	// Name are one type.
	Name string
	// Guessed marks a type that was inferred and not declared. A type error
	// that such an input provokes is dropped, and is no finding.
	Guessed bool

	// Elem is the element of a List or Set, the value of a Map, or what a Func
	// returns (nil for nothing).
	Elem *Type
	// Key is the key of a Map.
	Key *Type
	// Options are the members of a Union, likeliest first, the positions of a
	// Tuple, or the parameters of a Func.
	Options []*Type
	// Fields are those of a Record or Stub. A Stub needs only the members that
	// the code in reach uses. A Record Value lists every field, in this order,
	// with Omit for those that it leaves out.
	Fields []Param
	// Value is the one value of a Literal.
	Value *Value
	// Throws lists the types of error that a Func may reply with.
	Throws []*Type

	// Range bounds an Int or Float, or the length of a String, Bytes or List.
	Range *Range
	// Samples are values known to suit the type, best first. With Closed set
	// no other value is used, as for the name of an encoding.
	Samples []Value
	Closed  bool
	// Formal marks Samples that are only examples of a form, such as an email address.
	Formal bool
	// Char marks an Int that holds a character, such as Go's rune.
	Char bool

	// Makers build an Instance: constructors, factories and the project's own
	// fixtures, best first.
	Makers []*Callable
	// Methods can be called on an Instance or Record, to set it up before a
	// call or to read it afterwards.
	Methods []*Callable
	// Dispensable marks an Instance that takes much to set up, and for which Null does where the code never uses it.
	Dispensable bool
	// Sink marks an Instance that collects output, such as a buffer. An
	// argument of this type gets a step of its own, and is read at the end.
	Sink bool

	// Detail belongs to the language.
	Detail any
}

// Range is a closed interval.
type Range struct{ Min, Max float64 }

// Param is a parameter, or a field of a Record or Stub.
type Param struct {
	Name string
	Type *Type
	// Optional allows Omit. A worker passes the arguments after an omitted one
	// by keyword, or puts undefined in its place.
	Optional bool
	// Default is the default value, if it is a literal.
	Default *Value
	// Variadic marks a parameter whose List, Map or Record is spread.
	Variadic bool
}

// Form is the way in which a Callable is called.
type Form string

// The forms. A static method, or a method of an exported object, is a Function.
const (
	Function    Form = "function"
	Constructor Form = "constructor"
	Method      Form = "method"
	Getter      Form = "getter" // reads a property or field
	Setter      Form = "setter" // assigns its one argument to a property or field
)

// Invoke is the Name of the method that calls its receiver, which is a function.
const Invoke = "()"

// Callable is anything that a step can call.
type Callable struct {
	// ID names it to the worker. It is unique in the Unit, and the same in
	// every version of the source that has the callable.
	ID string
	// Name is its own short name, such as "parse". The method that calls a
	// returned function is named Invoke.
	Name string
	Form Form
	// Receiver is the Instance or Record type of a Method, Getter or Setter.
	Receiver *Type
	Params   []Param
	// Result is the type returned, once awaited; in Go, the first result. It
	// is nil if unknown. If it has Methods, later steps may call them.
	Result *Type
	// Void says that the callable is known to return nothing.
	Void  bool
	Async bool
	// Fallible is the number of results, if the last of them is an error.
	Fallible int
	// Reads marks a method that reports the receiver's state and changes nothing.
	Reads bool
	// Private marks a getter of a field that no caller outside the package can see.
	Private bool
	// Shows holds, by the name of its receiver's or its result's type, the readers of what the call does
	// to that object, best first. They stand in for the type's own, even if there are none.
	Shows map[string][]*Callable
	// Helper marks a maker that the project's tests have. The other makers of its type then cost more.
	Helper bool
	// Door is set for an entry point, and Table for a call that stores a row.
	Door  *Door
	Table *Table

	// Detail belongs to the language.
	Detail any
}

// OnlyReads reports whether a call leaves its receiver as it was.
func (c *Callable) OnlyReads() bool { return c.Reads || c.Form == Getter }

// ReadsSink reports whether a call is one on an object that collects output.
func (c *Callable) ReadsSink() bool { return c.Receiver != nil && c.Receiver.Sink }

// ShortName returns a type's or a constant's name without the module that a
// language put before it, up to a colon or a hash sign.
func ShortName(name string) string { return name[strings.LastIndexAny(name, ":#")+1:] }
