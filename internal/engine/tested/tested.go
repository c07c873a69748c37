// Package tested turns a project's existing tests into plans. Package tests says
// what they call and claim; a language only says which plan each call is.
package tested

import (
	"context"

	"assay/internal/engine/inputs"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/tests"
)

// Planner turns the text of one case into steps. What it cannot read adds no step.
type Planner interface {
	// Statement reads `name = expression`, or an assignment to a member.
	Statement(text string) bool
	// Call reads an expression as a call, and returns the index of its step.
	Call(text string) (step int, ok bool)
	// Value reads an expression as a result of the call in a step.
	Value(text string, step int) (plan.Value, bool)
	Steps() []plan.Step
}

// Read returns the tests of a file that are not switched off. A file that cannot be parsed has none.
func Read(ctx context.Context, file lang.TestFile) []*tests.Test {
	parse := tests.Parse
	if file.IsSource {
		parse = tests.ParseEmbedded
	}
	parsed, err := parse(ctx, file.Path, []byte(file.Text))
	if err != nil {
		return nil
	}
	return tests.ReadCases(parsed)
}

// Calls returns the calls that tests make to a unit's targets, and make a claim about.
func Calls(written []*tests.Test, unit *plan.Unit, newPlanner func() Planner) []lang.TestedCall {
	r := &reading{callables: unit.Callables, targets: map[string]bool{}, places: map[callKey]int{}}
	for _, t := range unit.Targets {
		if t.Callable != nil {
			r.targets[t.Callable.ID] = true
		}
	}
	for _, test := range written {
		for _, c := range test.Cases {
			r.Planner, r.name = newPlanner(), c.Name
			r.follow(c.Steps)
		}
	}
	protectSharedValues(r.calls)
	return r.calls
}

// protectSharedValues forgets the place of a value that several calls expect, as it cannot change for one alone.
func protectSharedValues(calls []lang.TestedCall) {
	users := map[int]int{}
	for _, call := range calls {
		users[call.WantStart]++
	}
	for i, call := range calls {
		if users[call.WantStart] > 1 {
			calls[i].WantStart, calls[i].WantEnd = 0, 0
		}
	}
}

// reading gathers the calls of one file.
type reading struct {
	// Planner and name belong to the case in hand.
	Planner
	name string

	callables map[string]*plan.Callable
	targets   map[string]bool
	calls     []lang.TestedCall
	// places has the index of each call.
	places map[callKey]int
}

type callKey struct {
	test string
	plan uint64
}

func (r *reading) follow(steps []tests.Step) {
	for _, step := range steps {
		if step.Claim != nil {
			r.claim(step.Claim)
			continue
		}
		// After a statement that cannot be read, such as a mock, nothing is known.
		if !r.Statement(step.Statement) && step.Vital {
			return
		}
	}
}

func (r *reading) claim(c *tests.Claim) {
	for _, subject := range c.Subjects {
		i, ok := r.Call(subject.Text)
		if !ok || !r.targets[r.Steps()[i].Call] && r.Steps()[i].Receiver == nil {
			continue
		}
		r.add(i, i, c.Line, subject)
		if changer, ok := r.lastChange(i); ok {
			r.add(changer, i, c.Line, tests.Subject{Strength: subject.Strength})
			return
		}
		break
	}
	if c.Cause.Text == "" {
		return
	}
	if i, ok := r.Call(c.Cause.Text); ok {
		r.add(i, i, c.Line, c.Cause)
	}
}

// lastChange returns the call that a read of an object vouches for: the last that made or changed it.
func (r *reading) lastChange(read int) (int, bool) {
	steps := r.Steps()
	if steps[read].Receiver == nil || !r.callables[steps[read].Call].Reads {
		return 0, false
	}
	object := steps[read].Receiver.Index()
	for i := read - 1; i > object; i-- {
		if steps[i].Receiver != nil && steps[i].Receiver.Index() == object && !r.callables[steps[i].Call].Reads {
			return i, true
		}
	}
	return object, true
}

var pinnings = map[tests.Strength]plan.Pinning{tests.Exact: plan.PinsAll, tests.Truth: plan.PinsTruth, tests.Vague: plan.PinsLittle}

// add notes a claim about the step focus, which was seen at the step last. A call keeps its strongest.
func (r *reading) add(focus, last, line int, subject tests.Subject) {
	if !r.targets[r.Steps()[focus].Call] {
		return
	}
	call := lang.TestedCall{Test: r.name, Example: plan.Example{Plan: PlanFor(r.callables, r.Steps(), focus, last), Line: line, Pins: pinnings[subject.Strength]}}
	if subject.Want != "" {
		if want, ok := r.Value(subject.Want, focus); ok && !want.Has(plan.Var) {
			call.Want, call.WantStart, call.WantEnd = &want, subject.WantStart, subject.WantEnd
		}
	}
	key := callKey{r.name, inputs.Key(call.Plan)}
	switch at, known := r.places[key]; {
	case !known:
		r.places[key], r.calls = len(r.calls), append(r.calls, call)
	case call.Pins < r.calls[at].Pins, call.Pins == r.calls[at].Pins && r.calls[at].Want == nil:
		r.calls[at] = call
	}
}
