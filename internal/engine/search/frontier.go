package search

import "slices"

// perDecision bounds the entries that stand for one open goal.
const perDecision = 4

// frontier returns the entries that got as far as a decision of which an outcome
// is still open. Their neighbours are the likeliest to take it.
func (x *explorer) frontier() []*entry {
	var near []*entry
	for i, probe := range x.unit.Probes {
		open := probe.Scope == x.target.Scope && x.best[i] == nil || !x.reached[i] && x.owns(probe.Scope) && x.failures[i] < 2
		if !open || probe.Condition == "" {
			continue
		}
		other := x.opposite(i)
		if other < 0 || !x.seen[other] {
			continue
		}
		// The plainest, and the latest, which have met the most of a compound condition.
		found := 0
		if e := x.best[other]; e != nil && !e.offType {
			near, found = append(near, e), 1
		}
		for _, e := range slices.Backward(x.parents) {
			if found < perDecision && e.hits(other) {
				near, found = append(near, e), found+1
			}
		}
	}
	return near
}

// opposite returns the probe for the other outcome of a condition, or -1.
func (s *Search) opposite(i int) int {
	if s.opposites == nil {
		type outcome struct {
			scope, line int
			condition   string
			holds       bool
		}
		index := map[outcome]int{}
		for n, p := range s.unit.Probes {
			index[outcome{p.Scope, p.Line, p.Condition, p.Holds}] = n + 1
		}
		for _, p := range s.unit.Probes {
			s.opposites = append(s.opposites, index[outcome{p.Scope, p.Line, p.Condition, !p.Holds}]-1)
		}
	}
	return s.opposites[i]
}
