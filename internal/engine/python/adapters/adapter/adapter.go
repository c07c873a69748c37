// Package adapter is the contract between the Python engine and a test framework or a library.
package adapter

import (
	"assay/internal/workspace/project"
)

// Framework is how tests are spelled for a runner that calls functions, and gives them fixtures by name.
type Framework struct {
	// Module is what a test file imports, and what Python is told to run. The fields up to the next blank line name its members.
	Module string
	// Fixture decorates a fixture, Table a test with rows, and Mark, with a name after it, a marked test.
	Fixture, Table, Mark string
	// Row makes a row with an id, and Raises a context that expects an error.
	Row, Raises string
	// Approx makes a number that equals those near it.
	Approx string

	// RowID, Message and NaN are the arguments by which Row takes its id, Raises a pattern and Approx a NaN.
	// The first two end where the value begins.
	RowID, Message, NaN string
	// Tolerance returns the arguments with which Approx keeps seven digits of a number.
	Tolerance func(float64) []string
	// AsyncMark returns the mark of an asynchronous test, or "" if the project needs none.
	AsyncMark func(*project.Project) string

	// TempFolder is the fixture that is a Path to an empty folder.
	TempFolder string
	// Output is what the test has printed. Defer takes a function to call as the test ends.
	Output, Defer Member
	// These change an attribute or a variable until the test ends.
	SetAttribute, UnsetAttribute, SetVariable, UnsetVariable Member
	// MayLack is the argument that lets them change what is not there.
	MayLack string

	// FixtureTypes are the annotations of those fixtures, with {module:name} or {module:} for what they import.
	FixtureTypes map[string]string

	// Uses is the mark that gives a test a fixture whose value it does not need.
	Uses string

	// TestPrefix starts the name of a test.
	TestPrefix string
	// RowName returns what it reports for a row of a test, and KeepsInID whether it leaves a character of the id as it is.
	RowName   func(test, id string) string
	KeepsInID func(rune) bool
	// AutomaticID returns the id of the row at an index if it is given none, where that is certain.
	AutomaticID func(cells []Cell, index int) (string, bool)
}

// Reserved returns the names that have a meaning in a test's signature or body.
func (f *Framework) Reserved() []string {
	names := []string{f.Module, f.TempFolder}
	for _, m := range []Member{f.Output, f.Defer, f.SetAttribute, f.UnsetAttribute, f.SetVariable, f.UnsetVariable} {
		names = append(names, m.Fixture)
	}
	return names
}

// Member is reached through a fixture that the test must ask for.
type Member struct{ Fixture, Path string }

// Cell is a value in a row of a table.
type Cell struct {
	Column string
	// Shown is how Python's str shows a scalar, if that is known.
	Shown *string
	// IsObject marks a collection, or the result of a call other than a pattern.
	IsObject bool
}

// Library is what must be known, outside the worker, of a library that has to be set up.
type Library struct {
	// Advice returns the remedy for a source text that does not load because the
	// project's tests do not set the library up, or "" if that cannot be the cause.
	Advice func(p *project.Project, text string) string
	// Helpers are the functions that a test file defines for its makers, by name.
	// Each has {name} for its name, and {module:name} for what it imports.
	Helpers map[string]string
}
