package evaluate

import (
	"slices"

	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// Stabilize returns e with only the checks that hold every time and under every
// witness, or nil if too little is left. Where fixing what the plan reads from
// its surroundings saves a check, the entry that it returns does that.
func (v *Evaluator) Stabilize(e *Entry) *Entry {
	stable := v.agreed(e)
	// Most answers hold a time or a new key, which their readers do not expect to be fixed.
	if stable == nil || assertedParts(stable) < assertedParts(e) && v.door(e.Plan) == nil {
		pinned := v.pinned(e)
		if assertedParts(pinned) > assertedParts(stable) {
			stable = pinned
		}
	}
	if stable == nil {
		e.Unstable = true
		v.OnUnstable(e)
	}
	return stable
}

// agreed returns e with the checks on which all runs agree, or nil.
func (v *Evaluator) agreed(e *Entry) *Entry {
	once := []plan.Run{{Plan: e.Plan}}
	repeats := max(min(limits.Repeats, v.Meter.BatchSize()/limits.RepeatsDivisor), 1)
	outcomes := v.Runner.All(slices.Repeat(once, repeats))
	for _, witness := range v.Witnesses {
		outcomes = append(outcomes, v.Runner.AllOn(witness, once)...)
	}
	stable := *e
	if later, differs := v.later(e); differs {
		outcomes = append(outcomes, later)
	}
	for _, o := range outcomes {
		stable.Checks = stable.ChecksThatSurvive(o)
	}
	showsDecoy := slices.ContainsFunc(stable.Checks, func(c plan.Check) bool { return oracle.Expected(c).Any(v.isDecoy) })
	if stable.Checks == nil || showsDecoy {
		return nil
	}
	return &stable
}

// Insist runs a stable entry many times more, and returns it with the checks that still hold, or nil.
// It is for one that was picked from thousands for being odd, as chance then often gets past Stabilize.
func (v *Evaluator) Insist(e *Entry) *Entry {
	if e == nil {
		return nil
	}
	stable := *e
	for _, o := range v.Runner.All(slices.Repeat([]plan.Run{{Plan: e.Plan}}, min(limits.InsistentRepeats, 2*v.Meter.BatchSize()))) {
		if stable.Checks = stable.ChecksThatSurvive(o); stable.Checks == nil {
			return nil
		}
	}
	return &stable
}

// later returns an entry's outcome as it would be in another folder, and once the project's version has changed, if either shows in it.
func (v *Evaluator) later(e *Entry) (o plan.Outcome, differs bool) {
	shows := func(value plan.Value) bool {
		return value.Kind == plan.String && v.Unit.Lexicon != nil && v.Unit.Lexicon.ShowsRelease(value.Text) || v.ShowsPlace != nil && v.ShowsPlace(value.Text)
	}
	if e.Plan.Any(shows) {
		return o, false
	}
	o = e.Outcome.Rewrite(func(value plan.Value) plan.Value {
		if shows(value) {
			value.Text, differs = "", true
		}
		return value
	})
	return o, differs
}

// pinned returns the stable entry of e's plan with all its reads fixed, or nil.
func (v *Evaluator) pinned(e *Entry) *Entry {
	p, added := v.WithMocks(e.Plan, e.Pins...)
	if !added {
		return nil
	}
	pinned := v.Confirm(p)
	if !pinned.Usable() || pinned.Failure != e.Failure {
		return nil
	}
	return v.agreed(pinned)
}

// assertedParts measures how much an entry's test would assert. It is 0 only for nil.
func assertedParts(e *Entry) int {
	if e == nil {
		return 0
	}
	parts := 1
	for _, c := range e.Checks {
		oracle.Expected(c).Walk(func(v plan.Value) {
			if v.Kind != plan.Opaque {
				parts++
			}
			if v.Text != "" {
				parts++
			}
		})
	}
	return parts
}

// ChecksThatSurvive returns what is left of e's checks after another run of its
// plan, or nil if that is not worth a test.
func (e *Entry) ChecksThatSurvive(o plan.Outcome) []plan.Check {
	if len(o.Effects) > 0 || len(e.Plan.Unmocked(o.Used)) > 0 {
		// This time it was not harmless.
		return nil
	}
	checks := oracle.Stable(e.Checks, o)
	lostItsPoint := e.Telling() && !slices.ContainsFunc(checks, oracle.Telling)
	if lostItsPoint || !oracle.Assertable(checks) {
		return nil
	}
	return checks
}
