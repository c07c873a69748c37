// Package archive keeps the entries of a target that are worth keeping, and knows
// which of its goals are still open. It runs nothing.
package archive

import (
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Archive is what the search for one target has kept.
type Archive struct {
	Target *plan.Target
	// Typical is the happy path, once one is picked.
	Typical *evaluate.Entry
	// Parents are the entries that were new in some way. Random search varies them.
	Parents []*evaluate.Entry
	// Troubles holds one entry for each way in which a plan went wrong.
	Troubles []*evaluate.Entry
	// Seen marks the probes that fired in the focus of any entry.
	Seen []bool
	// Best holds the cheapest usable entry for each probe, and Blocked an unusable one.
	Best, Blocked map[int]*evaluate.Entry
	// Infected marks the mutants that a usable entry infects, and Called the fakes that any called.
	Infected map[int]bool
	Called   map[string]bool

	unit   *plan.Unit
	reach  *Reach
	source *inputs.Source
	// near marks the probes that fired around the focus.
	near []bool
	// scopes holds those that the focus has entered.
	scopes map[int]bool
	// errors holds the cheapest entry for each error, in order of discovery.
	errors []*evaluate.Entry
	pool   pool
	// succeeded says that some usable plan ended without an error.
	succeeded bool
}

// New returns an empty archive. It tells the source of what its entries reach.
func New(reach *Reach, target *plan.Target, source *inputs.Source) *Archive {
	probes := len(reach.unit.Probes)
	return &Archive{
		Target: target, unit: reach.unit, reach: reach, source: source,
		Seen: make([]bool, probes), near: make([]bool, probes),
		scopes: map[int]bool{target.Scope: true}, Infected: map[int]bool{}, Called: map[string]bool{},
		Best: map[int]*evaluate.Entry{}, Blocked: map[int]*evaluate.Entry{}, pool: pool{onPath: map[uint64][]int{}},
	}
}

// HasUsable reports whether any well-typed entry would make a test.
func (a *Archive) HasUsable() bool { return len(a.pool.entries) > 0 }

// Add files an entry that the archive admits. A novel one is kept as a parent
// even if it reaches nothing new. It is progress if it met a goal, so that the search
// is worth going on with, and promising if its comparisons are worth steering by.
func (a *Archive) Add(e *evaluate.Entry, novel bool) (progress, promising bool) {
	for _, call := range e.Outcome.Calls {
		a.Called[call.Label] = true
	}
	fresh, progress := a.noteProbes(e)
	if e.Usable() {
		a.noteSurroundings(e)
		anyMutant, ownMutant := a.noteMutants(e)
		newError := a.noteError(e)
		fresh, novel = fresh || anyMutant || newError, novel || ownMutant || newError
		if e.Succeeds() && !a.succeeded {
			// The first call that works is progress, wherever it leads.
			a.succeeded, progress = true, true
		}
		a.pool.add(e)
	} else {
		a.AddTrouble(e)
	}
	if e.OffType || e.Outcome.Status != "" {
		// Its neighbours would go wrong in the same way.
		return progress, false
	}
	hasRoom := len(a.Parents) < limits.Parents
	if progress || hasRoom && (fresh || novel) {
		a.Parents = append(a.Parents, e)
		promising = novel || progress || len(a.Parents) < limits.FirstParents
	}
	if e.Succeeds() && (progress || fresh) {
		a.source.LearnSuccess(e.Plan, e.Focus().Value, false)
	}
	return progress, promising
}

// noteProbes reports whether an entry is fresh, in that it fires a probe that is
// new to this target, and whether it makes progress: the probe is the target's
// own, or new to every target.
func (a *Archive) noteProbes(e *evaluate.Entry) (fresh, progress bool) {
	for _, probe := range e.Outcome.Hits {
		best := a.Best[probe]
		firstUsable := e.Usable() && best == nil
		if firstUsable || !a.Seen[probe] {
			scope := a.unit.Probes[probe].Scope
			newToAll := !a.reach.reached[probe] && (e.Usable() || !a.reach.touched[probe])
			fresh, progress = true, progress || newToAll || scope == a.Target.Scope
			a.Seen[probe], a.reach.touched[probe], a.scopes[scope] = true, true, true
			a.source.Reach(scope)
		}
		if e.Usable() && (best == nil || e.Cost < best.Cost) {
			a.Best[probe], a.reach.reached[probe] = e, true
		}
		if !e.Usable() && a.Blocked[probe] == nil {
			a.Blocked[probe] = e
		}
	}
	return fresh, progress
}

// noteSurroundings keeps an entry whose other steps ran new code. Other state may
// open the way, but the target's own goals matter more, so it is no progress.
func (a *Archive) noteSurroundings(e *evaluate.Entry) {
	kept := false
	for _, probe := range e.Outcome.Around {
		if a.near[probe] || len(a.Parents) >= limits.Parents {
			continue
		}
		a.near[probe] = true
		a.source.Reach(a.unit.Probes[probe].Scope)
		if !kept {
			a.Parents, kept = append(a.Parents, e), true
		}
	}
}

// noteMutants reports whether an entry is the first to infect any mutant, and
// one of the target's own.
func (a *Archive) noteMutants(e *evaluate.Entry) (anyMutant, own bool) {
	for _, m := range e.Outcome.Infected {
		known := m >= 1 && m <= len(a.unit.Mutants)
		if known && !a.Infected[m] {
			a.Infected[m], anyMutant = true, true
			own = own || a.unit.Mutants[m-1].Scope == a.Target.Scope
		}
	}
	return anyMutant, own
}

func (a *Archive) noteError(e *evaluate.Entry) (isNew bool) {
	if e.Failure == "" {
		return false
	}
	i := slices.IndexFunc(a.errors, func(old *evaluate.Entry) bool { return old.Failure == e.Failure })
	if i < 0 {
		a.errors = append(a.errors, e)
	} else if e.Cost < a.errors[i].Cost {
		a.errors[i] = e
	}
	return i < 0
}

// Candidates returns every usable entry that was kept, cheapest first.
func (a *Archive) Candidates() []*evaluate.Entry {
	all := slices.Concat(a.pool.entries, a.errors, a.Parents, a.pool.spares)
	for probe := range a.Seen {
		if e := a.Best[probe]; e != nil {
			all = append(all, e)
		}
	}
	listed := map[*evaluate.Entry]bool{}
	all = slices.DeleteFunc(all, func(e *evaluate.Entry) bool {
		drop := listed[e] || !e.Usable()
		listed[e] = true
		return drop
	})
	slices.SortStableFunc(all, evaluate.ByCost)
	return all
}

// Deepest returns the parent that ran the most code, preferring a success.
func (a *Archive) Deepest() *evaluate.Entry {
	depth := func(e *evaluate.Entry) int {
		if e.Succeeds() {
			return len(e.Outcome.Hits) + limits.SuccessDepth
		}
		return len(e.Outcome.Hits)
	}
	return slices.MaxFunc(a.Parents, func(x, y *evaluate.Entry) int { return depth(x) - depth(y) })
}
