// Package stops says what a plan starts and leaves running, for the printer and the worker alike.
package stops

import (
	"slices"

	"assay/internal/engine/plan"
)

// Prefix, before the ID of a stopping method, names the call that a test's cleanup makes of it.
const Prefix = "stop "

// Rule says how to stop what a call starts. It is empty for a call that starts nothing.
type Rule struct {
	// Method is the ID of the method that does it.
	Method string
	// OfResult says that it is a method of the call's result, and not of its receiver.
	OfResult bool
}

// Stop is a call of Method that is due on the result of the step Object, because of the step After.
type Stop struct {
	Method        string
	Object, After int
}

// Due returns the stops that some steps make necessary, and do not make themselves.
func Due(steps []plan.Step, ruleOf func(callable string) Rule) (due []Stop) {
	for i, step := range steps {
		rule, object := ruleOf(step.Call), i
		if step.Receiver != nil {
			due = slices.DeleteFunc(due, func(s Stop) bool { return s.Method == step.Call && s.Object == step.Receiver.Index() })
		}
		if rule.Method == "" || rule.Method == step.Call {
			continue
		}
		if !rule.OfResult {
			object = step.Receiver.Index()
		}
		if !slices.ContainsFunc(due, func(s Stop) bool { return s.Object == object }) {
			due = append(due, Stop{rule.Method, object, i})
		}
	}
	return due
}
