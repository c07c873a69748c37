package tested

import (
	"maps"
	"slices"

	"assay/internal/engine/plan"
)

// Language reads one language's text, whose expressions have the type E, into a Script.
type Language[E any] interface {
	// Expression returns nil for text that is none. Step and Result accept that.
	Expression(text string) E
	// Statement reads `name = expression`, or an assignment to a member.
	Statement(text string) bool
	// Step reads an expression as a call, adds the steps that it takes, and returns the last one's index.
	Step(e E) (int, bool)
	// Result reads an expression as what the call in a step returns.
	Result(e E, step int) (plan.Value, bool)
}

// Script is what a straight list of statements comes to: its steps, and what its variables hold.
type Script[E any] struct {
	Steps []plan.Step
	// A variable is in Results if it holds a step's result, or else in Names, with the expression that it stands for.
	Results map[string]int
	Names   map[string]E

	language  Language[E]
	callables map[string]*plan.Callable
}

// NewScript returns an empty script.
func NewScript[E any](language Language[E], callables map[string]*plan.Callable) *Script[E] {
	return &Script[E]{Results: map[string]int{}, Names: map[string]E{}, language: language, callables: callables}
}

// Checkpoint returns a function that forgets the steps and variables added since.
func (s *Script[E]) Checkpoint() (undo func()) {
	names, results, count := maps.Clone(s.Names), maps.Clone(s.Results), len(s.Steps)
	return func() { s.Names, s.Results, s.Steps = names, results, slices.Clip(s.Steps[:count]) }
}

// Call is the language's Step, but adds nothing if any part of the expression cannot be read.
func (s *Script[E]) Call(e E) (int, bool) {
	undo := s.Checkpoint()
	step, ok := s.language.Step(e)
	if !ok {
		undo()
	}
	return step, ok
}

// Method reads a receiver, and returns it with the first of its methods that is wanted, or nil.
func (s *Script[E]) Method(receiver E, wanted func(*plan.Callable) bool) (*plan.Value, *plan.Callable) {
	step, ok := s.language.Step(receiver)
	if !ok || s.Callable(step).Result == nil {
		return nil, nil
	}
	for _, method := range s.Callable(step).Result.Methods {
		if wanted(method) {
			return new(plan.ResultOf(step)), method
		}
	}
	return nil, nil
}

// Add takes one more step, and returns its index.
func (s *Script[E]) Add(step plan.Step) int {
	s.Steps = append(s.Steps, step)
	return len(s.Steps) - 1
}

// Bind gives a variable to an expression, and reports whether that is a step.
func (s *Script[E]) Bind(name string, e E) bool {
	step, ok := s.Call(e)
	if ok {
		s.Hold(name, step)
	} else {
		s.Define(name, e)
	}
	return ok
}

// Hold gives a variable the result of a step.
func (s *Script[E]) Hold(name string, step int) {
	s.Results[name] = step
	delete(s.Names, name)
}

// Define makes a variable stand for an expression.
func (s *Script[E]) Define(name string, e E) {
	s.Names[name] = e
	delete(s.Results, name)
}

// Callable returns what a step calls, or nil for one that only holds a value.
func (s *Script[E]) Callable(step int) *plan.Callable { return s.callables[s.Steps[step].Call] }

// CallsTarget reports whether a step calls one of some targets.
func (s *Script[E]) CallsTarget(step int, targets []*plan.Target) bool {
	return slices.ContainsFunc(targets, func(t *plan.Target) bool { return t.Callable != nil && t.Callable.ID == s.Steps[step].Call })
}
