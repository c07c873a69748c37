// Package untried works out what a plan could do on another machine. There a
// variable is set, a file exists or the date has moved on, so the same call may
// reach an effect that it never tried here.
//
// A plan that reads nothing from its surroundings does the same everywhere. Any
// other must either fix all that it reads, or mock every effect in its reach.
package untried

import (
	"slices"

	"assay/internal/engine/plan"
)

// Verdict says what makes a plan harmless on every machine.
type Verdict struct {
	// Guards are the dependencies that its test must mock, though it may never touch them.
	Guards []string
	// Pins are those whose mocks fix what it reads, whether or not it needs them.
	Pins []string
	// Hazard is set if no mocks can make it harmless.
	Hazard *Hazard
}

// Hazard is an effect that lies behind a value which no test can fix.
type Hazard struct {
	Effect plan.Effect
	// Read names the value.
	Read string
}

// Analysis judges the plans of one unit.
type Analysis struct {
	unit *plan.Unit
	// byCallable and byProbe give the routines that a call begins with, and that a probe lies in.
	byCallable map[string][]int
	byProbe    map[int][]int
	verdicts   map[string]Verdict
}

// New prepares an analysis. The unit must have a Dependency function.
func New(unit *plan.Unit) *Analysis {
	a := &Analysis{unit: unit, byCallable: map[string][]int{}, byProbe: map[int][]int{}, verdicts: map[string]Verdict{}}
	for i, routine := range unit.Routines {
		for _, id := range routine.Callables {
			a.byCallable[id] = append(a.byCallable[id], i)
		}
		for _, probe := range probesOf(routine) {
			a.byProbe[probe] = append(a.byProbe[probe], i)
		}
	}
	return a
}

func probesOf(routine plan.Routine) []int {
	var probes []int
	for _, read := range routine.Reads {
		probes = append(probes, read.At...)
	}
	for _, act := range routine.Acts {
		probes = append(probes, act.Tried...)
	}
	for _, link := range routine.Links {
		probes = append(probes, link.At...)
	}
	slices.Sort(probes)
	return slices.Compact(probes)
}

// Judge returns the verdict on a plan that has run. The caller must not change it.
func (a *Analysis) Judge(p plan.Plan, o plan.Outcome) Verdict {
	if len(a.unit.Routines) == 0 {
		return Verdict{}
	}
	r := a.runOf(p, o)
	key := r.key()
	verdict, known := a.verdicts[key]
	if !known {
		verdict = r.judge()
		a.verdicts[key] = verdict
	}
	return verdict
}

func (r run) judge() Verdict {
	roots, entered := r.entered()
	pins, loose := r.reads(entered)
	verdict := Verdict{Pins: pins}
	reach := r.closure(roots, func(plan.Link) bool { return true })
	if !slices.ContainsFunc(reach, r.acts) {
		return verdict
	}
	if loose == nil {
		verdict.Guards = pins
		return verdict
	}
	exposed := r.exposed(reach)
	for _, root := range roots {
		if effect, ok := exposed[root]; ok {
			verdict.Hazard = &Hazard{Effect: effect, Read: loose.Name}
			return verdict
		}
	}
	verdict.Guards = r.cuts(roots, exposed)
	return verdict
}

// reads returns the pins of what the routines read, and a read that has none.
func (r run) reads(routines []int) (pins []string, loose *plan.Read) {
	for _, i := range routines {
		for _, read := range r.unit.Routines[i].Reads {
			switch {
			case !r.passed(read.At):
			case r.canPin(read):
				pins = append(pins, read.Pins...)
			case loose == nil:
				loose = &read
			}
		}
	}
	slices.Sort(pins)
	return slices.Compact(pins), loose
}

func (r run) canPin(read plan.Read) bool {
	return len(read.Pins) > 0 && !slices.ContainsFunc(read.Pins, func(id string) bool { return !r.canMock(id) })
}

// acts reports whether a routine has an effect that the run did not try. One that
// a mock has replaced counts, as the mock's calls are asserted.
func (r run) acts(routine int) bool {
	return slices.ContainsFunc(r.unit.Routines[routine].Acts, func(act plan.Act) bool { return !slices.ContainsFunc(act.Tried, r.fired) })
}

// isOpen reports whether an act was neither seen to be harmless nor replaced.
func (r run) isOpen(act plan.Act) bool {
	return !slices.ContainsFunc(act.Tried, r.fired) && !r.replaced(act.Through)
}

// exposed maps each routine that leads to an effect, with nothing on the way that
// a test could mock, to that effect.
func (r run) exposed(reach []int) map[int]plan.Effect {
	exposed, callers := map[int]plan.Effect{}, map[int][]int{}
	var pending []int
	for _, i := range reach {
		routine := r.unit.Routines[i]
		at := slices.IndexFunc(routine.Acts, func(act plan.Act) bool { return r.isOpen(act) && !r.canMock(act.Through) })
		if at >= 0 {
			exposed[i], pending = routine.Acts[at].Effect, append(pending, i)
		}
		for _, link := range routine.Links {
			if !r.canMock(link.Through) {
				callers[link.To] = append(callers[link.To], i)
			}
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		for _, caller := range callers[pending[0]] {
			if _, known := exposed[caller]; !known {
				exposed[caller], pending = exposed[pending[0]], append(pending, caller)
			}
		}
	}
	return exposed
}

// cuts returns mocks that stand between the roots and every open effect. Each is
// as near to its effect as can be, so that most of the project's code stays real.
func (r run) cuts(roots []int, exposed map[int]plan.Effect) []string {
	isSafe := func(link plan.Link) bool {
		_, unsafe := exposed[link.To]
		return !unsafe && !slices.Contains(r.offered, link.Through)
	}
	var ids []string
	for _, i := range r.closure(roots, isSafe) {
		for _, act := range r.unit.Routines[i].Acts {
			if r.isOpen(act) {
				ids = append(ids, act.Through)
			}
		}
		for _, link := range r.unit.Routines[i].Links {
			if !isSafe(link) {
				ids = append(ids, link.Through)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
