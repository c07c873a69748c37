package choose

import (
	"slices"
	"strings"

	"assay/internal/engine/door"
	"assay/internal/engine/evaluate"
	"assay/internal/engine/plan"
)

// Role is the reason for which a case was chosen.
type Role int

// The roles.
const (
	Typical    Role = iota // the happy path
	Edge                   // an argument is empty, zero, negative or absent
	Branch                 // it reaches new code, or a new error
	Killer                 // it kills a mutant that the others miss
	Extra                  // it shows that the result follows the input
	Regression             // it shows a change, or the user asked for it
)

// Case is a chosen test, with the evidence for it.
type Case struct {
	plan.Case
	Role  Role
	Entry *evaluate.Entry
	// Contrasts are the ways in which its input differs from the happy path's.
	Contrasts []Contrast
	// Idle are the checks that would hold if the function did nothing.
	Idle []plan.Check
	// Emptied is what its plan would do then.
	Emptied plan.Outcome
	// Tour is set for a case at a door. Refused then says that it leaves undone what the happy path does.
	Tour    *door.Tour
	Refused bool
	goals
}

// goals are those that a case answers for, as it was the first to meet them.
type goals struct {
	probes, mutants []int
	// failure says that its error is one of them.
	failure bool
}

// NewCase returns a case that prints an entry, and answers for no goal.
func NewCase(role Role, e *evaluate.Entry) *Case {
	c := &Case{Role: role, Entry: e}
	c.Publish()
	return c
}

// Publish copies the entry's evidence to the part of the case that is printed.
func (c *Case) Publish() {
	c.Plan, c.Checks = c.Entry.Plan, c.Entry.Checks
	isAimed := c.Plan.Any(func(v plan.Value) bool { return strings.HasPrefix(v.Text, plan.ServerURL) })
	c.Served = c.Served || isAimed && plan.Value{Fields: c.Plan.Mocks}.Has(plan.Func)
	c.Awaited = make([]bool, len(c.Plan.Steps))
	steps := c.Entry.Outcome.Steps
	for i := range min(len(steps), len(c.Awaited)) {
		c.Awaited[i] = steps[i].Awaited
	}
}

// IsIdle reports whether a check would hold if the function did nothing.
func (c *Case) IsIdle(check plan.Check) bool { return slices.ContainsFunc(c.Idle, check.SameSubject) }

// Fails reports whether the focus throws or returns an error.
func (c *Case) Fails() bool { return c.Entry.Failure != "" }

// earlierCalls counts the calls of a case's function ahead of the one that it is about.
func (c *Case) earlierCalls() int {
	p := c.Entry.Plan
	return Calls(p, p.Steps[p.Focus].Call)
}
