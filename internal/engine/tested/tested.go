// Package tested turns the calls in a project's text into plans. Package tests says what
// its tests call and claim; a language only says which step each expression is.
package tested

import (
	"context"

	"assay/internal/engine/inputs"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/tests"
)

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
	parsed.AnyClass = file.AnyClass
	return tests.ReadCases(parsed)
}

// Calls returns the calls that tests make to some targets, and make a claim about.
func Calls[E any](written []*tests.Test, targets []*plan.Target, newScript func() *Script[E]) []lang.TestedCall {
	r := &reading[E]{targets: targets, places: map[callKey]int{}}
	for _, test := range written {
		for _, c := range test.Cases {
			r.Script, r.current = newScript(), c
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
type reading[E any] struct {
	// Script belongs to the current case.
	*Script[E]
	current tests.Case

	targets []*plan.Target
	calls   []lang.TestedCall
	// places has the index of each call.
	places map[callKey]int
}

type callKey struct {
	test string
	plan uint64
}

func (r *reading[E]) follow(steps []tests.Step) {
	for _, step := range steps {
		if step.Claim != nil {
			r.claim(step.Claim)
			continue
		}
		// After a statement that cannot be read, such as a mock, nothing is known.
		if !r.language.Statement(step.Statement) && step.Vital {
			return
		}
	}
}

func (r *reading[E]) claim(c *tests.Claim) {
	for _, subject := range c.Subjects {
		i, ok := r.Call(r.language.Expression(subject.Text))
		if !ok || !r.CallsTarget(i, r.targets) && r.Steps[i].Receiver == nil {
			continue
		}
		r.add(i, i, c.Line, subject, pinnings[subject.Strength])
		if changer, ok := r.lastChange(i); ok {
			pins := plan.PinsLittle
			if subject.Strength == tests.Exact {
				pins = plan.PinsEffect
			}
			r.add(changer, i, c.Line, tests.Subject{}, pins)
			return
		}
		break
	}
	if c.Cause.Text == "" {
		return
	}
	if i, ok := r.Call(r.language.Expression(c.Cause.Text)); ok {
		r.add(i, i, c.Line, c.Cause, pinnings[c.Cause.Strength])
	}
}

// lastChange returns the call that a read of an object vouches for: the last that made or changed it.
func (r *reading[E]) lastChange(read int) (int, bool) {
	if r.Steps[read].Receiver == nil || !r.Callable(read).Reads {
		return 0, false
	}
	object := r.Steps[read].Receiver.Index()
	for i := read - 1; i > object; i-- {
		if r.Steps[i].Receiver != nil && r.Steps[i].Receiver.Index() == object && !r.Callable(i).Reads {
			return i, true
		}
	}
	return object, true
}

var pinnings = map[tests.Strength]plan.Pinning{tests.Exact: plan.PinsAll, tests.Truth: plan.PinsTruth, tests.Vague: plan.PinsLittle}

// add notes a claim about the step focus, which was seen at the step last. A call keeps its strongest.
func (r *reading[E]) add(focus, last, line int, subject tests.Subject, pins plan.Pinning) {
	if !r.CallsTarget(focus, r.targets) {
		return
	}
	call := lang.TestedCall{Test: r.current.Name, Titles: r.current.Titles, Example: plan.Example{Plan: r.PlanFor(focus, last), Line: line, Pins: pins}}
	if subject.Want != "" {
		if want, ok := r.language.Result(r.language.Expression(subject.Want), focus); ok && !want.Has(plan.Var) {
			call.Want, call.WantStart, call.WantEnd = &want, subject.WantStart, subject.WantEnd
		}
	}
	key := callKey{r.current.Name, inputs.Key(call.Plan)}
	switch at, known := r.places[key]; {
	case !known:
		r.places[key], r.calls = len(r.calls), append(r.calls, call)
	case call.Pins < r.calls[at].Pins, call.Pins == r.calls[at].Pins && r.calls[at].Want == nil:
		r.calls[at] = call
	}
}
