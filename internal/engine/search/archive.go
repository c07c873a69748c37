package search

import (
	"slices"

	"assay/internal/engine/plan"
)

const (
	maxPool    = 1200
	perPath    = 6
	maxSpare   = 12
	maxParents = 400
)

// archive is what a target's search has kept.
type archive struct {
	// seen marks the probes that fired in the focus, and near those that fired
	// around it.
	seen, near []bool
	infected   map[int]bool
	// best holds the cheapest usable entry for each probe, and blocked an
	// unusable one.
	best, blocked map[int]*entry
	// errors holds the cheapest entry for each error, in order of discovery.
	errors []*entry
	// parents are the entries that were new in some way. Random search varies them.
	parents []*entry
	// pool holds usable entries, a few with distinct results for each path.
	pool   []*entry
	onPath map[uint64][]int
	// spare holds usable entries with distinct calls, whatever their results.
	spare []*entry
	// succeeded says that some usable plan ended without an error.
	succeeded bool
	// troubles holds one entry for each way in which a plan went wrong.
	troubles []*entry
	offers   []offer
	// called marks the fakes that some plan called.
	called map[string]bool
}

func newArchive(probes int) archive {
	return archive{
		seen: make([]bool, probes), near: make([]bool, probes), infected: map[int]bool{},
		best: map[int]*entry{}, blocked: map[int]*entry{}, onPath: map[uint64][]int{}, called: map[string]bool{},
	}
}

// learn files an entry, and notes progress if it is new in any way.
func (x *explorer) learn(e *entry) {
	if status := e.outcome.Status; status == plan.Looped || status == plan.Flooded || fatal(e.outcome) {
		x.hazards.note(x.source, e)
	}
	if e.offType && !x.reachesGuard(e) {
		return
	}
	for _, call := range e.outcome.Calls {
		x.called[call.Label] = true
	}
	x.noteOffers(e)
	novel := x.noteComparisons(e)
	fresh, progress := x.noteProbes(e)
	for _, m := range e.outcome.Infected {
		if m >= 1 && m <= len(x.unit.Mutants) && !x.infected[m] && e.usable() {
			x.infected[m], fresh = true, true
			novel = novel || x.unit.Mutants[m-1].Scope == x.target.Scope
		}
	}
	if e.usable() {
		isNew := x.noteFailure(e)
		fresh, novel = fresh || isNew, novel || isNew
		// The first call that works is progress, wherever it leads.
		progress = progress || !x.succeeded && e.failure == ""
		x.succeeded = x.succeeded || e.failure == ""
		x.addToPool(e)
	} else {
		x.noteTrouble(e)
	}
	if progress {
		x.progressAt = x.spent
	}
	if e.offType || e.outcome.Status != "" || !fresh && !novel && !progress {
		return
	}
	if len(x.parents) < maxParents || progress {
		x.parents = append(x.parents, e)
		if novel || progress || len(x.parents) < 4 {
			x.untraced = append(x.untraced, e)
		}
	}
	if e.usable() && e.failure == "" && (progress || fresh) {
		x.library.LearnSuccess(e.plan, e.focus().Value, false)
	}
}

// noteProbes reports whether an entry is fresh, in that it fires a probe that is
// new to this target, and whether it makes progress: the probe is the target's
// own, or new to every target.
func (x *explorer) noteProbes(e *entry) (fresh, progress bool) {
	for _, probe := range e.outcome.Hits {
		scope := x.unit.Probes[probe].Scope
		first := !x.seen[probe] || e.usable() && x.best[probe] == nil
		if first {
			fresh, progress = true, progress || scope == x.target.Scope || !x.reached[probe] && (e.usable() || !x.touched[probe])
			x.seen[probe], x.touched[probe], x.scopes[scope] = true, true, true
			x.source.Reach(scope)
		}
		if !e.usable() {
			if x.blocked[probe] == nil {
				x.blocked[probe] = e
			}
		} else if old := x.best[probe]; old == nil || e.cost < old.cost {
			x.best[probe], x.reached[probe] = e, true
		}
	}
	for _, probe := range e.outcome.Around {
		// Other state may open the way, but the target's own goals matter more.
		if !x.near[probe] && e.usable() && len(x.parents) < maxParents {
			x.near[probe] = true
			x.source.Reach(x.unit.Probes[probe].Scope)
			if n := len(x.parents); n == 0 || x.parents[n-1] != e {
				x.parents = append(x.parents, e)
			}
		}
	}
	return fresh, progress
}

func (x *explorer) noteFailure(e *entry) (isNew bool) {
	if e.failure == "" {
		return false
	}
	i := slices.IndexFunc(x.errors, func(old *entry) bool { return old.failure == e.failure })
	if i < 0 {
		x.errors = append(x.errors, e)
	} else if e.cost < x.errors[i].cost {
		x.errors[i] = e
	}
	return i < 0
}

func (x *explorer) addToPool(e *entry) {
	if e.offType {
		return
	}
	if call := e.callKey(); len(x.spare) < maxSpare && !slices.ContainsFunc(x.spare, func(old *entry) bool { return old.callKey() == call }) {
		x.spare = append(x.spare, e)
	}
	path, result := e.pathKey(), e.resultKey()
	rival := -1
	for _, i := range x.onPath[path] {
		if x.pool[i].resultKey() == result {
			rival = i
			break
		}
		if len(x.onPath[path]) >= perPath && (rival < 0 || x.pool[i].cost > x.pool[rival].cost) {
			rival = i
		}
	}
	switch {
	case rival >= 0 && e.cost < x.pool[rival].cost:
		x.pool[rival] = e
	case rival < 0 && len(x.pool) < maxPool:
		x.onPath[path] = append(x.onPath[path], len(x.pool))
		x.pool = append(x.pool, e)
	}
}

// candidates returns every usable entry that was kept, cheapest first.
func (x *explorer) candidates() []*entry {
	all := slices.Concat(x.pool, x.errors, x.parents, x.spare)
	for probe := range x.seen {
		if e := x.best[probe]; e != nil {
			all = append(all, e)
		}
	}
	listed := map[*entry]bool{}
	all = slices.DeleteFunc(all, func(e *entry) bool {
		drop := listed[e] || !e.usable()
		listed[e] = true
		return drop
	})
	slices.SortStableFunc(all, byCost)
	return all
}
