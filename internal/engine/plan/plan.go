//go:build go1.23

package plan

import "slices"

// Plan is one test's worth of calls.
type Plan struct {
	// Steps run in order, and the first that throws ends the plan. Those
	// before Focus set things up, and those after it read the state.
	Steps []Step `json:"steps"`
	// Focus is the index of the step that calls the target.
	Focus int `json:"focus"`
	// Mocks replace dependencies, by ID, for the length of the plan.
	Mocks []Field `json:"mocks,omitempty"`
}

// Step is one call. A result that is a promise or coroutine is awaited.
type Step struct {
	// Call is the ID of a Callable. If it is empty, the step only binds
	// Args[0], so that later steps can refer to it.
	Call string `json:"call"`
	// Receiver is a Var, for a Method, Getter or Setter.
	Receiver *Value `json:"recv,omitempty"`
	// Args has one value for each of the callable's Params.
	Args []Value `json:"args"`
	// Times, if set, makes the step the body of a loop with that many turns. It is then
	// a method's call before the focus, whose result nothing needs. Workers get it unrolled.
	Times int `json:"-"`
}

// Needs returns the indexes of the steps whose results the step takes.
func (s Step) Needs() (earlier []int) {
	Plan{Steps: []Step{s}}.Walk(func(v Value) {
		if v.Kind == Var {
			earlier = append(earlier, v.Index())
		}
	})
	return earlier
}

// Renumbered returns the step as it reads once the steps that it needs have moved.
func (s Step) Renumbered(newIndex func(old int) int) Step {
	renumber := func(v Value) Value {
		if v.Kind == Var {
			v.Text = ResultOf(newIndex(v.Index())).Text
		}
		return v
	}
	if s.Receiver != nil {
		receiver := renumber(*s.Receiver)
		s.Receiver = &receiver
	}
	s.Args = Value{Items: s.Args}.Rewrite(renumber).Items
	return s
}

// Run asks a worker to run a plan.
type Run struct {
	Plan
	// Mutant is the ID of the mutant to switch on, or 0.
	Mutant int `json:"mutant,omitempty"`
	// Trace asks for Outcome.Compares.
	Trace bool `json:"trace,omitempty"`
	// Machine, if set, is the one to imitate from this plan on. Only a worker that says it can is asked to.
	Machine *Machine `json:"machine,omitempty"`
}

// Machine is what a plan can tell of where and when it runs.
type Machine struct {
	Zone   string `json:"zone"`
	Locale string `json:"locale"`
	// ClockShift is in seconds.
	ClockShift int `json:"clockShift"`
}

// Walk visits every value in the plan, and everything in those.
func (p Plan) Walk(visit func(Value)) {
	for _, m := range p.Mocks {
		m.Value.Walk(visit)
	}
	for _, s := range p.Steps {
		if s.Receiver != nil {
			visit(*s.Receiver)
		}
		for _, a := range s.Args {
			a.Walk(visit)
		}
	}
}

// Any reports whether any value in the plan satisfies match.
func (p Plan) Any(match func(Value) bool) (found bool) {
	p.Walk(func(v Value) { found = found || match(v) })
	return found
}

// Has reports whether any value in the plan is of one of the given kinds.
func (p Plan) Has(kinds ...Kind) bool {
	return p.Any(func(v Value) bool { return slices.Contains(kinds, v.Kind) })
}

// Rewrite applies Value.Rewrite to every argument and mock.
func (p Plan) Rewrite(change func(Value) Value) Plan {
	p.Steps = slices.Clone(p.Steps)
	for i, step := range p.Steps {
		p.Steps[i].Args = Value{Items: step.Args}.Rewrite(change).Items
	}
	p.Mocks = Value{Fields: p.Mocks}.Rewrite(change).Fields
	return p
}

// Unmocked returns those of the dependencies that the plan does not mock.
func (p Plan) Unmocked(ids []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		return slices.ContainsFunc(p.Mocks, func(m Field) bool { return m.Name == id })
	})
}

// MocksAmong returns the plan's mocks of some dependencies.
func (p Plan) MocksAmong(ids []string) []Field {
	return slices.DeleteFunc(slices.Clone(p.Mocks), func(m Field) bool { return !slices.Contains(ids, m.Name) })
}
