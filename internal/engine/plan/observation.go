//go:build go1.23

package plan

// Observation is what a run of the project's own tests showed of a unit.
type Observation struct {
	// Hits are the probes that fired.
	Hits []int `json:"hits"`
	// Killed are the mutants on which a test failed that passes without them, and Survived those
	// that passed every test which they could change. Of any other, nothing is known.
	Killed   []int `json:"killed"`
	Survived []int `json:"survived"`
	// Calls are some of those that arrived at the unit's callables, where a plan can repeat them.
	Calls []Plan `json:"calls"`
	// Distinct counts, by a callable's ID, the calls to it that differed in their arguments or their object's history.
	Distinct map[string]int `json:"distinct"`
	// IsPartial says that a test failed or was cut off, which a busy machine may have caused.
	IsPartial bool `json:"-"`
}
