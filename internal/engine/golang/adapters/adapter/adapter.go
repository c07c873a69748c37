// Package adapter is the contract between the Go printer and a test framework.
package adapter

import "go/types"

// Framework is what a package of assertions offers to printed tests. It is
// used where the project's own tests import one of its Paths.
type Framework struct {
	Paths []string
	// Strict, if set, is the one of those that has every assertion and ends the test at a failure. Tests that import no other get only its assertions.
	Strict string
	// Assertions are those that it has. The rest are written as if statements.
	Assertions map[Check]Assertion
	// Comparer, if set, stands in for reflect.DeepEqual in an if statement.
	Comparer *Comparer
}

// Check is a kind of assertion.
type Check int

// The checks. Those from NoError on are of an error.
const (
	Equal Check = iota + 1
	// True and False are what Equal comes to for a constant, in a framework that has them.
	True
	False
	DeepEqual
	SameTime
	NotANumber
	Nil
	NotNil
	Length
	HasType
	NoError
	AnyError
	ErrorIs
	ErrorText
)

// Assertion is a function that takes a *testing.T, what was got, and what is wanted if anything is.
type Assertion struct {
	Path, Name string
	// WantFirst says that what is wanted comes before what was got.
	WantFirst bool
}

// Comparer is a package that compares two values deeply.
type Comparer struct {
	// Equal is a function of got and want, and Diff one of want and got that describes the difference.
	Path, Equal, Diff string
	// Message is the end of a failure's format, with a verb for the difference.
	Message string
	// Accepts reports whether they can compare values of a type.
	Accepts func(types.Type) bool
}
