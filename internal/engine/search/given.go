package search

import (
	"errors"
	"fmt"
	"slices"

	"assay/internal/engine/choose"
	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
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
	p, ok := adoptGiven(x.Source, call)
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

// adoptGiven is Adopt for a user's own call. A constant's name says nothing of its
// type, so one that no type lists is taken on the user's word.
func adoptGiven(source *inputs.Source, call plan.Plan) (plan.Plan, bool) {
	if p, ok := source.Adopt(call); ok {
		return p, true
	}
	exempt := func(on bool) func(plan.Value) plan.Value {
		return func(v plan.Value) plan.Value {
			v.OffType = on && v.Kind == plan.Ref
			return v
		}
	}
	p, ok := source.Adopt(call.Rewrite(exempt(true)))
	return p.Rewrite(exempt(false)), ok
}

// Built returns an expected value with each call of a constructor replaced by what it
// builds. A test can then assert that, whether or not the class defines equality.
func (o *Observation) Built(want plan.Value) (built plan.Value, err error) {
	if want.Kind == plan.Make && o.Report.explorer.Unit.Callables[want.Name] != nil {
		return o.build(want)
	}
	want.Items, want.Fields = slices.Clone(want.Items), slices.Clone(want.Fields)
	for i := 0; i < len(want.Items) && err == nil; i++ {
		want.Items[i], err = o.Built(want.Items[i])
	}
	for i := 0; i < len(want.Fields) && err == nil; i++ {
		want.Fields[i].Value, err = o.Built(want.Fields[i].Value)
	}
	return want, err
}

func (o *Observation) build(made plan.Value) (plan.Value, error) {
	x := o.Report.explorer
	maker := x.Unit.Callables[made.Name]
	p, ok := adoptGiven(x.Source, plan.Plan{Steps: []plan.Step{{Call: made.Name, Args: made.Items}}})
	if !ok {
		return made, fmt.Errorf("the arguments do not fit the parameters of %s", maker.Name)
	}
	e := x.AsIs(p)
	if e.Usable() && e.Failure != "" {
		return made, fmt.Errorf("%s refuses these arguments", maker.Name)
	}
	if !e.Usable() {
		return made, fmt.Errorf("%s %s", maker.Name, explain(e))
	}
	stable := x.Stabilize(e)
	if stable == nil {
		return made, fmt.Errorf("%s %s", maker.Name, explain(e))
	}
	i := slices.IndexFunc(stable.Checks, func(c plan.Check) bool { return c.Kind == plan.Returns && oracle.Telling(c) })
	if i < 0 || len(stable.Plan.Mocks) > 0 {
		return made, fmt.Errorf("%s builds nothing that a test could compare; call one of the result's methods instead", maker.Name)
	}
	result := stable.Checks[i].Want
	if maker.Fallible > 1 && len(result.Items) > 0 {
		return result.Items[0], nil
	}
	return result, nil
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
