package search

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
	"assay/internal/engine/untried"
)

// maxExpected bounds the text of a test's expected values.
const maxExpected = 3000

// entry is a plan with what running it showed.
type entry struct {
	plan    plan.Plan
	outcome plan.Outcome
	// checks is empty unless a test may be made of the plan.
	checks []plan.Check
	cost   float64
	// failure identifies the error that the focus threw or returned.
	failure string
	offType bool
	// documented marks a call that the docs make.
	documented bool
	// unstable marks a plan on which the witnesses disagreed.
	unstable bool
	// hazard, if set, is an effect that the plan could have on another machine.
	hazard *untried.Hazard
	// unguarded lists the dependencies that it must mock, and does not.
	unguarded []string
	// pins are the dependencies whose mocks would fix what it reads.
	pins []string
	// secretive marks a plan whose inputs were copied from a secret's decoy.
	secretive bool
	// weak marks an existing test that would pass on many results. It gives
	// coverage, and kills no mutant.
	weak bool
}

// forbidden reports whether no test may make the entry's call, whatever its result.
func (e *entry) forbidden() bool {
	return len(e.outcome.Effects) > 0 || len(e.unguarded) > 0 || e.hazard != nil || e.secretive
}

func (e *entry) usable() bool { return len(e.checks) > 0 && !e.unstable }

func (e *entry) hits(probe int) bool {
	_, found := slices.BinarySearch(e.outcome.Hits, probe)
	return found
}

func (e *entry) infects(mutant int) bool {
	_, found := slices.BinarySearch(e.outcome.Infected, mutant)
	return found
}

// focus returns the result of the focus step, which is empty if it never ran.
func (e *entry) focus() plan.StepResult {
	if e.plan.Focus >= len(e.outcome.Steps) {
		return plan.StepResult{}
	}
	return e.outcome.Steps[e.plan.Focus]
}

func (e *entry) telling() bool { return slices.ContainsFunc(e.checks, oracle.Telling) }

// callKey identifies the plan without the steps that only read.
func (e *entry) callKey() uint64 {
	p := e.plan
	p.Steps = p.Steps[:p.Focus+1]
	return inputs.Key(p)
}

// resultKey identifies what the entry's test would assert.
func (e *entry) resultKey() uint64 {
	all := plan.Value{}
	for _, c := range e.checks {
		all.Items = append(all.Items, c.Want)
		for _, call := range c.Calls {
			all.Items = append(all.Items, plan.Value{Text: call.Label, Items: call.Args})
		}
	}
	return inputs.ValueKey(all)
}

// pathKey identifies the way that the plan took through the code.
func (e *entry) pathKey() uint64 {
	key := uint64(len(e.outcome.Hits))
	for _, n := range slices.Concat(e.outcome.Hits, e.outcome.Infected) {
		key = (key ^ uint64(n)) * 1099511628211
	}
	return key
}

// newEntry judges an outcome. It trims the plan to what ran and was used.
func (s *Search) newEntry(source *inputs.Source, p plan.Plan, o plan.Outcome) *entry {
	o.Hits = slices.DeleteFunc(o.Hits, func(probe int) bool { return probe < 0 || probe >= len(s.unit.Probes) })
	o.Around = slices.DeleteFunc(o.Around, func(probe int) bool { return probe < 0 || probe >= len(s.unit.Probes) })
	slices.Sort(o.Hits)
	slices.Sort(o.Around)
	slices.Sort(o.Infected)
	p = markIdle(p, o)
	verdict := s.untried.Judge(p, o)
	e := &entry{plan: p, outcome: o, hazard: verdict.Hazard, pins: verdict.Pins, unguarded: lacking(p, slices.Concat(o.Used, verdict.Guards))}
	if s.HasDecoy != nil {
		p.Walk(func(v plan.Value) { e.secretive = e.secretive || s.HasDecoy(v.Text) })
	}
	if o.Status != "" || len(o.Steps) <= p.Focus || e.forbidden() {
		return e
	}
	e.plan.Mocks = mocksAmong(p, slices.Concat(o.Used, verdict.Guards, verdict.Pins))
	e.plan.Walk(func(v plan.Value) { e.offType = e.offType || v.OffType })
	e.failure = failureOf(e.focus())
	if thrown := e.focus().Thrown; thrown != nil {
		e.plan.Steps = p.Steps[:p.Focus+1]
		if thrown.Cause == plan.Fault || thrown.Cause == plan.TypeFault || e.offType && thrown.Cause != plan.Explicit {
			return e
		}
	} else if last := len(o.Steps) - 1; o.Steps[last].Thrown != nil {
		return e
	}
	// A mock that only stands guard may well be called on another machine.
	touched := plan.Plan{Steps: e.plan.Steps, Focus: p.Focus, Mocks: mocksAmong(p, o.Used)}
	checks := oracle.Checks(s.unit, touched, o)
	if size := expectedSize(checks); oracle.Assertable(checks) && size <= maxExpected {
		e.checks = checks
		e.cost = source.Cost(e.plan) + float64(size)/80 + e.awkwardness()
	}
	return e
}

func hasFake(p plan.Plan) (found bool) {
	p.Walk(func(v plan.Value) { found = found || v.Kind == plan.Func })
	return found
}

// markIdle notes which fakes were not called, so that no effort goes into their replies.
func markIdle(p plan.Plan, o plan.Outcome) plan.Plan {
	if !hasFake(p) {
		return p
	}
	return inputs.RewritePlan(p, func(v plan.Value) plan.Value {
		v.Idle = v.Kind == plan.Func && !slices.ContainsFunc(o.Calls, func(call plan.Call) bool { return call.Label == v.Text })
		return v
	})
}

// awkwardness is the price of a result that makes a poor test.
func (e *entry) awkwardness() float64 {
	cost := 0.0
	if !e.telling() {
		cost += 3
	}
	if thrown := e.focus().Thrown; thrown != nil && thrown.Cause == plan.Library {
		cost += 4
	}
	for _, c := range e.checks {
		c.Want.Walk(func(v plan.Value) {
			switch {
			case v.Kind == plan.Float && v.Text == "NaN", v.Kind == plan.String && (strings.Contains(v.Text, "NaN") || strings.Contains(v.Text, "undefined")):
				cost += 3
			case v.Kind == plan.Float && len(v.Text) > 12:
				cost++
			}
		})
	}
	return cost
}

func expectedSize(checks []plan.Check) int {
	size := 0
	for _, c := range checks {
		all := plan.Value{Items: []plan.Value{c.Want}}
		for _, call := range c.Calls {
			all.Items = append(all.Items, plan.Value{Items: call.Args, Fields: call.Keywords})
		}
		all.Walk(func(v plan.Value) { size += len(v.Text) + 2 + 6*len(v.Fields) })
	}
	return size
}

func failureOf(r plan.StepResult) string {
	if t := r.Thrown; t != nil {
		return fmt.Sprintf("%s %s %s:%d", t.Cause, t.Value.Name, t.Site, t.Line*boolInt(t.Site == "" || t.Cause != plan.Explicit))
	}
	if r.Value == nil {
		return ""
	}
	if err, ok := plan.ReturnedError(*r.Value); ok {
		return "returns " + err.Name
	}
	return ""
}

func unmocked(p plan.Plan, o plan.Outcome) []string { return lacking(p, o.Used) }

// lacking returns those of the dependencies that a plan does not mock.
func lacking(p plan.Plan, ids []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		return slices.ContainsFunc(p.Mocks, func(m plan.Field) bool { return m.Name == id })
	})
}

func mocksAmong(p plan.Plan, ids []string) []plan.Field {
	return slices.DeleteFunc(slices.Clone(p.Mocks), func(m plan.Field) bool { return !slices.Contains(ids, m.Name) })
}

func boolInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

func byCost(a, b *entry) int {
	switch {
	case a.cost < b.cost:
		return -1
	case a.cost > b.cost:
		return 1
	}
	return 0
}
