//go:build go1.23

// Package plan is the vocabulary that the search, the workers and the printers
// share: types, values, plans of calls, and what running a plan showed.
// It decides nothing. The JSON form of each struct is the workers' wire format.
package plan

import (
	"math"
	"slices"
	"strconv"
)

// Kind tags a Value or a Type.
type Kind string

// Kinds of data, which serve as inputs and as results.
const (
	Null      Kind = "null"      // None, null or nil
	Undefined Kind = "undefined" // JavaScript's
	Bool      Kind = "bool"      // Text is "true" or "false"
	Int       Kind = "int"       // Text is decimal, of any size; Name "bigint" marks JavaScript's
	Float     Kind = "float"     // Text is decimal, "-0", "NaN", "Infinity" or "-Infinity"
	String    Kind = "str"
	Bytes     Kind = "bytes"  // each code point of Text is one byte
	List      Kind = "list"   // Items
	Tuple     Kind = "tuple"  // Items; also the results of a Go function that has several
	Set       Kind = "set"    // Items, which a worker sorts
	Map       Kind = "map"    // Items alternate key and value; a worker sorts them where order is not asserted
	Record    Kind = "record" // Fields: an object literal, TypedDict, dataclass or struct, compared whole
	Ref       Kind = "ref"    // Name is a named constant: an enum member, a class, or with Text "error" a sentinel error
	Make      Kind = "make"   // Name is a Callable's ID and Items are its arguments: Decimal("1.5")
	Time      Kind = "time"   // Text is RFC 3339 in UTC
	Regex     Kind = "regex"  // Text is the pattern and Name its flags, of "imsx"
	Error     Kind = "error"  // an error as a value: Name is its type and Text its message
)

// Kinds that only inputs have.
const (
	// Omit is an optional argument or field that is left out.
	Omit Kind = "omit"
	// Var is the result of the step whose index is Text; in Go, its first result. With a Name, it is that
	// column of a stored row. A result holds one where it has a row that the plan stored.
	Var Kind = "var"
	// Func is a fake function. Text is its label, unique in the plan, under
	// which its calls are recorded. Items are its replies, call by call, and
	// the last repeats; with none it returns nothing. Name is "async" if it
	// returns a promise or coroutine.
	Func Kind = "func"
	// Throw is a reply that raises or rejects with Items[0].
	Throw Kind = "throw"
	// Echo is a reply that returns the fake's argument whose index is Text.
	Echo Kind = "echo"
	// Self is a reply that returns the Stub whose method the fake is.
	Self Kind = "self"
	// Stub is a fake object. Its Fields are Func methods and plain attributes.
	Stub Kind = "stub"
	// Path is the path of an entry named Text in the plan's own temporary
	// folder. Items[0] is what is there before the call: a String is a file, a
	// Record is a folder whose Fields are more of the same, and with no Items
	// nothing is there.
	Path Kind = "path"
	// Fixture stands for the Suite's fixture called Name. Only printers see it.
	Fixture Kind = "fixture"
)

// Kinds that only results have.
const (
	// Object is an instance that a test cannot write as a literal. Name is its
	// class. A test asserts the class, and Text (its own string form) if that
	// is set, and each of Fields.
	Object Kind = "object"
	// Yields is a generator or iterator, drained into Items. Text is "more" if
	// it was cut short, and Name is "async" if it must be awaited.
	Yields Kind = "yields"
	// Opaque is a value, or a part of one, that no test may assert: a
	// function, a handle, or something that differs from run to run.
	Opaque Kind = "opaque"
	// Answer is the response to a request, or the end of a command. Its Fields are its parts, each asserted alone.
	Answer Kind = "answer"
	// Page is a text that is too long to assert whole. Its Items are the lines that a reader sees in it, its
	// heading first. As an expected value it has no Text: each Item must be in the page, and no Field's name.
	// An Item that is a List has two texts, which must come in that order.
	Page Kind = "page"
)

// Kinds that only types have.
const (
	Any      Kind = "any"
	Union    Kind = "union"    // one of Options
	Literal  Kind = "literal"  // exactly Value
	Instance Kind = "instance" // built by one of Makers
)

// AsUsual is the Name of an Opaque that stands for an entry of a large result which an earlier test asserts.
// A printer asserts the other entries one by one.
const AsUsual = "usual"

// Opening is the Name of a String that is only the start of a long text.
const Opening = "opening"

// IsAbridged reports whether some entries of a Record or a Map are AsUsual.
func (v Value) IsAbridged() bool {
	return slices.ContainsFunc(v.Parts(), func(part Value) bool { return part.Kind == Opaque && part.Name == AsUsual })
}

// TempFolder stands for the plan's temporary folder in the text of a result.
const TempFolder = "\uE000tmp\uE000"

// ServerURL is the address of an integration test's own HTTP server. To a worker
// it is one more reserved host, answered by the mock of an HTTP dependency. In a
// case that is Served, a printer writes the live server's address in its place,
// in inputs, mocks and expected values alike.
const ServerURL = "http://server.example.test"

// Value is a tree of data. Values are immutable: copy a slice before changing it.
type Value struct {
	Kind Kind   `json:"k"`
	Text string `json:"t,omitempty"`
	// Name is the language's own name for the value's type, where the kind
	// leaves a choice, such as "frozenset". An input takes it from its Type.
	Name   string  `json:"n,omitempty"`
	Items  []Value `json:"i,omitempty"`
	Fields []Field `json:"f,omitempty"`

	// Type is the type that an input was made as. It is never a Union or Any,
	// and it is nil in results and in values that a language parsed.
	Type *Type `json:"-"`
	// OffType marks an input that the declared type forbids, which is there to
	// reach a guard. A printer must cast it.
	OffType bool `json:"-"`
	// Idle marks a Func that was never called when its plan last ran. A printer
	// may leave out its replies.
	Idle bool `json:"-"`
	// Counts marks a scalar in a step that has Times. A number is then the turn,
	// from 0, and a String is Text with the turn after it.
	Counts bool `json:"-"`
}

// Field is a named value.
type Field struct {
	Name  string `json:"n"`
	Value Value  `json:"v"`
}

// Lookup returns the value of the first field that has a name.
func Lookup(fields []Field, name string) (Value, bool) {
	for _, f := range fields {
		if f.Name == name {
			return f.Value, true
		}
	}
	return Value{}, false
}

// ResultOf returns the Var that stands for a step's result.
func ResultOf(step int) Value { return Value{Kind: Var, Text: strconv.Itoa(step)} }

// Str returns a String value.
func Str(s string) Value { return Value{Kind: String, Text: s} }

// Integer returns an Int value.
func Integer(n int64) Value { return Value{Kind: Int, Text: strconv.FormatInt(n, 10)} }

// Boolean returns a Bool value.
func Boolean(b bool) Value { return Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// Number returns a Float value.
func Number(f float64) Value {
	text := strconv.FormatFloat(f, 'g', -1, 64)
	switch size := math.Abs(f); {
	case math.IsInf(f, 1):
		text = "Infinity"
	case math.IsInf(f, -1):
		text = "-Infinity"
	case size >= 1e-4 && size < 1e16:
		text = strconv.FormatFloat(f, 'f', -1, 64)
	}
	return Value{Kind: Float, Text: text}
}

// Binary returns a Bytes value.
func Binary(data []byte) Value {
	runes := make([]rune, len(data))
	for i, b := range data {
		runes[i] = rune(b)
	}
	return Value{Kind: Bytes, Text: string(runes)}
}

// Data returns the content of a Bytes value.
func (v Value) Data() []byte {
	data := make([]byte, 0, len(v.Text))
	for _, r := range v.Text {
		data = append(data, byte(r))
	}
	return data
}

// Numeric returns the value of an Int or a Float.
func (v Value) Numeric() (float64, bool) {
	if v.Kind != Int && v.Kind != Float {
		return 0, false
	}
	f, err := strconv.ParseFloat(v.Text, 64)
	return f, err == nil || math.IsInf(f, 0)
}

// Index returns the index that a Var or an Echo holds.
func (v Value) Index() int {
	i, _ := strconv.Atoi(v.Text)
	return i
}

// Walk visits the value and everything in it, parents first.
func (v Value) Walk(visit func(Value)) {
	visit(v)
	for _, item := range v.Items {
		item.Walk(visit)
	}
	for _, f := range v.Fields {
		f.Value.Walk(visit)
	}
}

// Any reports whether the value, or anything in it, satisfies match.
func (v Value) Any(match func(Value) bool) (found bool) {
	v.Walk(func(part Value) { found = found || match(part) })
	return found
}

// Has reports whether the value is, or holds, one of the given kinds.
func (v Value) Has(kinds ...Kind) bool {
	return v.Any(func(part Value) bool { return slices.Contains(kinds, part.Kind) })
}

// Parts returns the value's own items, and then the values of its fields.
func (v Value) Parts() []Value {
	parts := slices.Clone(v.Items)
	for _, f := range v.Fields {
		parts = append(parts, f.Value)
	}
	return parts
}

// Rewrite applies change to the value and then to the parts of what it returns.
func (v Value) Rewrite(change func(Value) Value) Value {
	v = change(v)
	v.Items, v.Fields = slices.Clone(v.Items), slices.Clone(v.Fields)
	for i, item := range v.Items {
		v.Items[i] = item.Rewrite(change)
	}
	for i, f := range v.Fields {
		v.Fields[i].Value = f.Value.Rewrite(change)
	}
	return v
}

// ReturnedError returns the error in a result: the result itself or, as in Go,
// the last of several.
func ReturnedError(result Value) (Value, bool) {
	if result.Kind == Tuple && len(result.Items) > 0 {
		result = result.Items[len(result.Items)-1]
	}
	return result, result.Kind == Error || result.Kind == Ref && result.Text == "error"
}
