package search

import (
	"errors"
	"fmt"
	"slices"

	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// Observation is what a call from the user's own text does today.
type Observation struct {
	Report *Report
	// Result is nil unless the call returned.
	Result *plan.Value

	entry *entry
}

// Observe runs a call to one of the unit's targets, with plain mocks for
// whatever it touches. It refuses a call that a test could not safely make.
func (s *Search) Observe(call plan.Plan) (*Observation, error) {
	i := slices.IndexFunc(s.unit.Targets, func(t *plan.Target) bool {
		return t.Callable != nil && call.Focus < len(call.Steps) && t.Callable.ID == call.Steps[call.Focus].Call
	})
	if i < 0 {
		return nil, errors.New("it calls no public function of the file")
	}
	x := s.explorerFor(s.unit.Targets[i])
	p, ok := x.source.Adopt(call)
	if !ok {
		return nil, errors.New("its arguments do not fit the function's parameters")
	}
	x.allow(0.5)
	x.hazards = hazards{}
	e := x.evaluate([]plan.Plan{p}, false)[0]
	switch {
	case e == nil:
		return nil, errors.Join(s.err, errors.New("it could not be run"))
	case e.outcome.Status != "" || e.forbidden():
		return nil, fmt.Errorf("it %s, which a test must not do", x.explain(e))
	}
	return &Observation{&Report{Target: x.target, explorer: x}, e.focus().Value, e}, nil
}

// Stable reports whether the call returned a whole value, and does so every time.
func (o *Observation) Stable() bool {
	if o.Result == nil || o.Result.Has(plan.Opaque, plan.Object) || !o.entry.usable() || len(o.entry.plan.Mocks) > 0 {
		return false
	}
	settled := o.Report.explorer.settle(o.entry)
	return settled != nil && len(settled.plan.Mocks) == 0 && !slices.ContainsFunc(settled.checks, func(c plan.Check) bool { return c.Want.Has(plan.Opaque) })
}

// Gives reports whether the call's result is what a literal from a test says.
func (o *Observation) Gives(want plan.Value) bool {
	return o.Result != nil && oracle.Matches(anonymous(want), anonymous(*o.Result))
}

// Demand returns a case that makes the call and asserts check, true today or not.
func (o *Observation) Demand(check plan.Check) *Case {
	demanded := *o.entry
	check.Step = demanded.plan.Focus
	demanded.checks = []plan.Check{check}
	c := &Case{Role: Regression, entry: &demanded}
	c.publish()
	if callable := o.Report.Target.Callable; callable.Async {
		c.Awaited[c.Plan.Focus] = true
	}
	return c
}
