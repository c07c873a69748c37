package archive

import (
	"math"
	"regexp"
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Reach is how far the targets of a unit have got between them, so that a private
// helper is not searched again for each of its callers.
type Reach struct {
	unit *plan.Unit
	// public marks the scopes that are some target's body.
	public map[int]bool
	// touched marks the probes that any plan fired, and reached those that a usable one did.
	touched, reached []bool
	// failures counts the targets that have given up on each probe.
	failures []int
	// opposite holds the probe for the other outcome of each probe's condition, or -1.
	opposite []int
}

// NewReach returns the reach of a unit on which nothing has run.
func NewReach(unit *plan.Unit) *Reach {
	probes := len(unit.Probes)
	r := &Reach{
		unit: unit, public: map[int]bool{},
		touched: make([]bool, probes), reached: make([]bool, probes), failures: make([]int, probes),
	}
	for _, t := range unit.Targets {
		r.public[t.Scope] = r.public[t.Scope] || !t.Private
	}
	type outcome struct {
		scope, line int
		condition   string
		holds       bool
	}
	index := map[outcome]int{}
	for n, p := range unit.Probes {
		index[outcome{p.Scope, p.Line, p.Condition, p.Holds}] = n + 1
	}
	for _, p := range unit.Probes {
		r.opposite = append(r.opposite, index[outcome{p.Scope, p.Line, p.Condition, !p.Holds}]-1)
	}
	return r
}

// Owns reports whether the target's tests answer for a scope: its own, or a
// private helper that it enters.
func (a *Archive) Owns(scope int) bool {
	if !a.unit.Local(scope) {
		return false
	}
	return scope == a.Target.Scope || !a.reach.public[scope] && a.scopes[scope]
}

// unreached reports whether the target answers for a probe that no target has reached.
func (a *Archive) unreached(probe int) bool {
	return !a.reach.reached[probe] && a.Owns(a.unit.Probes[probe].Scope)
}

// lacks reports whether a probe is in the target's own body, and has no usable entry.
func (a *Archive) lacks(probe int) bool {
	return a.unit.Probes[probe].Scope == a.Target.Scope && a.Best[probe] == nil
}

// OpenGoals weighs what is left. A helper's goal counts less for each target
// that has already failed to reach it.
func (a *Archive) OpenGoals() float64 {
	open, local := 0.0, a.unit.Local(a.Target.Scope)
	for probe := range a.unit.Probes {
		if local && a.lacks(probe) {
			open++
		} else if a.unreached(probe) {
			open += 1 / math.Pow(float64(1+a.reach.failures[probe]), limits.FailureDecay)
		}
	}
	for i, mutant := range a.unit.Mutants {
		if mutant.Scope == a.Target.Scope && !a.Infected[i+1] {
			open += limits.MutantGoal
		}
	}
	// A function that only throws is done once its one path is covered.
	onlyThrows := open == 0 && len(a.scopes) == 1 && local
	if !a.succeeded && !onlyThrows {
		open += limits.SuccessGoal
	}
	return open
}

// GiveUp records that the target has failed at the goals that are open.
func (a *Archive) GiveUp() {
	for probe := range a.unit.Probes {
		if a.unreached(probe) {
			a.reach.failures[probe]++
		}
	}
}

// Frontier returns the entries that got as far as a decision of which an outcome
// is still open. Their neighbours are the likeliest to take it.
func (a *Archive) Frontier() []*evaluate.Entry {
	var near []*evaluate.Entry
	for i, probe := range a.unit.Probes {
		open := a.lacks(i) || a.unreached(i) && a.reach.failures[i] < limits.FrontierTries
		if !open || probe.Condition == "" {
			continue
		}
		other := a.reach.opposite[i]
		if other < 0 || !a.Seen[other] {
			continue
		}
		// The plainest, and the latest, which have met the most of a compound condition.
		found := 0
		if e := a.Best[other]; e != nil && !e.OffType {
			near, found = append(near, e), 1
		}
		for _, e := range slices.Backward(a.Parents) {
			if found < limits.PerDecision && e.Hits(other) {
				near, found = append(near, e), found+1
			}
		}
	}
	return near
}

var typeTest = regexp.MustCompile(`typeof|instanceof|isinstance|[iI]sArray|\btype\(|is (not )?None|null|undefined|callable\(|__class__`)

// Admits reports whether an entry may be added. One with a wrong type needs a cast, so it must be
// the first to reach code that expects one, and not just another way to an error.
func (a *Archive) Admits(e *evaluate.Entry) bool {
	if !e.OffType {
		return true
	}
	isKnownError := slices.ContainsFunc(a.errors, func(old *evaluate.Entry) bool { return old.Failure == e.Failure && !old.OffType })
	if !e.Usable() || isKnownError && e.Focus().Thrown != nil {
		return false
	}
	return slices.ContainsFunc(e.Outcome.Hits, func(i int) bool {
		probe := a.unit.Probes[i]
		if a.Best[i] != nil || !a.Owns(probe.Scope) {
			return false
		}
		// Code that is no outcome of a condition, such as a switch's default, may be a guard too.
		unconditional := a.reach.opposite[i] < 0
		return unconditional || e.Focus().Thrown != nil || typeTest.MatchString(probe.Condition)
	})
}

// TakesOwnPath reports whether the code has a branch for types like those of e.
func (a *Archive) TakesOwnPath(e *evaluate.Entry) bool {
	return slices.ContainsFunc(e.Outcome.Hits, func(probe int) bool {
		usual := a.Typical != nil && a.Typical.Hits(probe)
		return !usual && typeTest.MatchString(a.unit.Probes[probe].Condition)
	})
}
