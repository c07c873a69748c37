//go:build go1.23

package plan

import (
	"maps"
	"slices"
)

// Observation is what a run of the project's own tests showed of a unit.
type Observation struct {
	// Hits are the probes that fired.
	Hits []int `json:"hits"`
	// Killed are the mutants on which a test failed that passes without them, and Survived those
	// that passed every test which they could change. Of any other, nothing is known.
	Killed   []int `json:"killed"`
	Survived []int `json:"survived"`
	// Unnoticed are those that passed the tests which were run, whether or not those are all that could change them.
	Unnoticed []int `json:"unnoticed"`
	// Infected are mutants that would have changed a value on some test's way.
	Infected []int `json:"infected"`
	// Calls are some of those that arrived at the unit's callables, where a plan can repeat them.
	Calls []Plan `json:"calls"`
	// Distinct counts, by a callable's ID, the calls to it that differed in their arguments or their object's history.
	Distinct map[string]int `json:"distinct"`
	// IsPartial says that a test failed or was cut off, which a busy machine may have caused.
	IsPartial bool `json:"-"`
}

// With adds what a run of some further tests showed. Either may be nil. It says of no mutant that it survived
// unless the first run does, as tests that were picked by a guess need not be all.
func (o *Observation) With(more *Observation) *Observation {
	if more == nil {
		return o
	}
	if o == nil {
		o = &Observation{Unnoticed: more.Unnoticed}
	}
	common := func(a, b []int) []int {
		return slices.DeleteFunc(slices.Clone(a), func(m int) bool { return !slices.Contains(b, m) })
	}
	union := func(a, b []int) []int { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	sum := &Observation{
		Hits: union(o.Hits, more.Hits), Killed: union(o.Killed, more.Killed), Calls: slices.Concat(o.Calls, more.Calls),
		Survived: common(o.Survived, more.Survived), Unnoticed: common(o.Unnoticed, more.Unnoticed),
		Distinct:  map[string]int{},
		IsPartial: o.IsPartial || more.IsPartial,
	}
	maps.Copy(sum.Distinct, o.Distinct)
	for id, count := range more.Distinct {
		// The two may have made the same calls.
		sum.Distinct[id] = max(sum.Distinct[id], count)
	}
	return sum
}
