//go:build go1.23

package plan

import "strings"

// Suite is the tests to add to one file.
type Suite struct {
	// Groups are in the source's order.
	Groups   []Group
	Fixtures []FixtureDef
	// NoFixtures forbids the fixtures that a printer would make of its own accord.
	NoFixtures bool
}

// Group is one target's tests: the ordinary cases first, the errors last.
type Group struct {
	Target *Target
	Cases  []*Case
	// Lead, if set, is the case without which the others would miss the target's job.
	Lead *Case
}

// Case is one test.
type Case struct {
	Plan Plan
	// Checks are its assertions, in order. There is at least one, and a
	// printer prints them all. An Opaque part of a value matches anything.
	Checks []Check
	// Awaited tells, for each step, whether its result must be awaited.
	Awaited []bool
	// Served says that the test starts a real server on loopback in place of the
	// mocks of its HTTP dependencies. The server gives their replies in order, and
	// their Called checks become checks on the method and path of each request
	// that it received. Every such request goes to ServerURL, and no reply is a Throw.
	Served bool
	// Outcome and Condition name it, as `returns 31` and `when text starts
	// with "0x"`. A Condition begins with "when" if it is a cause, and else with a word such as
	// "for". It may be empty, and is one line that may hold any other character.
	Outcome, Condition string
}

// Title returns the case's name as a sentence.
func (c *Case) Title() string { return strings.TrimSpace(c.Outcome + " " + c.Condition) }

// CheckKind says what a Check asserts.
type CheckKind string

// The kinds of check.
const (
	// Returns: step Step returns Want.
	Returns CheckKind = "returns"
	// Throws: step Step throws Want. An Error with no Text matches any message.
	Throws CheckKind = "throws"
	// Changes: after step Step, its argument for the parameter Name equals Want.
	Changes CheckKind = "changes"
	// Called: the Func labelled Name got exactly Calls, which may be none.
	Called CheckKind = "called"
	// Leaves: the entry Name of the temporary folder is Want, as in Outcome.Files.
	Leaves CheckKind = "leaves"
	// Prints: the focus call writes Want to standard output.
	Prints CheckKind = "prints"
	// Answers: the part Name of the focus's Answer is Want.
	Answers CheckKind = "answers"
	// Stores: after the focus, the entry Name of Outcome.Stored is Want.
	Stores CheckKind = "stores"
	// Runs: the Items of Want are Outcome.Statements.
	Runs CheckKind = "runs"
)

// Check is one assertion.
type Check struct {
	Kind  CheckKind
	Step  int
	Name  string
	Want  Value
	Calls []Call
	// Untouched marks a check of Changes or Stores whose Want is what there was before the call.
	Untouched bool
	// Alone marks a check of a new row that is the only one in its table.
	Alone bool
}

// SameSubject reports whether two checks are of the same thing, whatever they expect of it.
func (c Check) SameSubject(other Check) bool {
	return c.Kind == other.Kind && c.Step == other.Step && c.Name == other.Name
}

// FixtureDef is a value that several tests need. Each gets a fresh one. It
// holds no Var, Path or Func, and no other fixture.
type FixtureDef struct {
	// Name is a parameter's name, unique in the suite. A printer adapts it to
	// the language, and to the names that the file already has.
	Name string
	// Noun is that name without the number that made it unique.
	Noun  string
	Value Value
	// Purpose is a sentence for its comment.
	Purpose string
}
