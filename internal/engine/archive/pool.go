package archive

import (
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/limits"
)

// pool holds usable entries to choose from, beyond those that were the first at a goal.
type pool struct {
	// entries has a few with distinct results for each path, and onPath their indexes.
	entries []*evaluate.Entry
	onPath  map[uint64][]int
	// spares have distinct calls, whatever their results.
	spares []*evaluate.Entry
}

func (p *pool) add(e *evaluate.Entry) {
	if e.OffType {
		return
	}
	if len(p.spares) < limits.Spares {
		call := e.CallKey()
		if !slices.ContainsFunc(p.spares, func(old *evaluate.Entry) bool { return old.CallKey() == call }) {
			p.spares = append(p.spares, e)
		}
	}
	path := pathKey(e)
	rival := p.rival(p.onPath[path], e.ResultKey())
	switch {
	case rival >= 0 && e.Cost < p.entries[rival].Cost:
		p.entries[rival] = e
	case rival < 0 && len(p.entries) < limits.Pool:
		p.onPath[path] = append(p.onPath[path], len(p.entries))
		p.entries = append(p.entries, e)
	}
}

// rival returns the entry on a path that a new one must beat: the one with its
// result, or the costliest if the path is full. It returns -1 if there is none.
func (p *pool) rival(onPath []int, result uint64) int {
	costliest := -1
	for _, i := range onPath {
		if p.entries[i].ResultKey() == result {
			return i
		}
		if costliest < 0 || p.entries[i].Cost > p.entries[costliest].Cost {
			costliest = i
		}
	}
	if len(onPath) < limits.PoolPerPath {
		return -1
	}
	return costliest
}

// pathKey identifies the way that a plan took through the code.
func pathKey(e *evaluate.Entry) uint64 {
	const fnvPrime = 1099511628211
	key := uint64(len(e.Outcome.Hits))
	for _, n := range slices.Concat(e.Outcome.Hits, e.Outcome.Infected) {
		key = (key ^ uint64(n)) * fnvPrime
	}
	return key
}
