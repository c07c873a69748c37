package search

import (
	"errors"
	"fmt"
	"slices"

	"assay/internal/engine/choose"
	"assay/internal/engine/evaluate"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// Observation is what a call from the user's own text does today.
type Observation struct {
	Report *Report
	// Result is nil unless the call returned.
	Result *plan.Value

	entry *evaluate.Entry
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
	x := s.explorers.Explorer(s.unit.Targets[i])
	p, ok := x.Source.Adopt(call)
	if !ok {
		return nil, errors.New("its arguments do not fit the function's parameters")
	}
	x.Meter.Allow(limits.ObserveShare)
	x.ForgetHangs()
	e := x.One(p)
	switch {
	case e == nil:
		return nil, errors.Join(s.Err(), errors.New("it could not be run"))
	case e.Outcome.Status != "" || e.Forbidden():
		return nil, fmt.Errorf("it %s, which a test must not do", explain(e))
	}
	return &Observation{&Report{Target: x.Archive.Target, explorer: x}, e.Focus().Value, e}, nil
}

// Stable reports whether the call returned a whole value, and does so every time.
func (o *Observation) Stable() bool {
	if o.Result == nil || o.Result.Has(plan.Opaque, plan.Object) {
		// No literal says all of it.
		return false
	}
	if !o.entry.Usable() || len(o.entry.Plan.Mocks) > 0 {
		// The result may be that of assay's mocks, and not of the test's own.
		return false
	}
	stable := o.Report.explorer.Stabilize(o.entry)
	if stable == nil || len(stable.Plan.Mocks) > 0 {
		return false
	}
	return !slices.ContainsFunc(stable.Checks, func(c plan.Check) bool { return c.Want.Has(plan.Opaque) })
}

// Gives reports whether the call's result is what a literal from a test says.
func (o *Observation) Gives(want plan.Value) bool {
	return o.Result != nil && oracle.Gives(want, *o.Result)
}

// Demand returns a case that makes the call and asserts check, true today or not.
func (o *Observation) Demand(check plan.Check) *choose.Case {
	demanded := *o.entry
	check.Step = demanded.Plan.Focus
	demanded.Checks = []plan.Check{check}
	c := choose.NewCase(choose.Regression, &demanded)
	if o.Report.Target.Callable.Async {
		c.Awaited[c.Plan.Focus] = true
	}
	return c
}
