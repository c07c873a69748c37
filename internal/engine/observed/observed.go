// Package observed reads the record that a run of the project's own tests leaves, in any language.
package observed

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"

	"assay/internal/engine/plan"
)

// Request is what the run is told.
type Request struct {
	// Record is a file to which each process of the run adds lines of JSON.
	Record  string `json:"record"`
	Mutants []int  `json:"mutants"`
}

// Key says what the numbers in a record stand for.
type Key struct {
	// Probes is how many there are.
	Probes int
	// Callables has each under the number by which the record names it, such as that of its entry probe.
	Callables map[int]*plan.Callable
	// Arguments turns what a call was given into one value for each parameter. It is nil if the record has them so.
	Arguments func(c *plan.Callable, given []plan.Value) []plan.Value
}

// line is one of a record's.
type line struct {
	Hit                                   *int
	Infected, Killed, Survived, Undecided []int
	// Trials is 1 as some trials begin, and -1 as they end.
	Trials int
	Calls  []call
	// Digest stands for a call to the callable numbered Entry, whether or not a plan can repeat it.
	Digest string
	Entry  int
}

// call names its callable by number, as do the Make values among its arguments.
type call struct {
	Entry int
	Args  []plan.Value
}

// Read sums the record up. It returns nil if no probe fired. allRan says that no test failed or was cut off.
func (r *Request) Read(key Key, allRan bool) (*plan.Observation, error) {
	text, err := os.ReadFile(r.Record)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	seen := &plan.Observation{Distinct: map[string]int{}}
	var all line
	hits, digests := map[int]bool{}, map[string]bool{}
	for data := range bytes.Lines(text) {
		var l line
		if json.Unmarshal(data, &l) != nil {
			continue // Its process ended as it wrote.
		}
		if l.Hit != nil && *l.Hit >= 0 && *l.Hit < key.Probes {
			hits[*l.Hit] = true
		}
		all.Infected, all.Killed = append(all.Infected, l.Infected...), append(all.Killed, l.Killed...)
		all.Survived, all.Undecided = append(all.Survived, l.Survived...), append(all.Undecided, l.Undecided...)
		all.Trials += l.Trials
		if c := key.Callables[l.Entry]; l.Digest != "" && c != nil && !digests[c.ID+l.Digest] {
			digests[c.ID+l.Digest] = true
			seen.Distinct[c.ID]++
		}
		if p, ok := key.planOf(l.Calls); ok {
			seen.Calls = append(seen.Calls, p)
		}
	}
	if len(hits) == 0 {
		return nil, nil
	}
	seen.Hits = slices.Sorted(maps.Keys(hits))
	seen.Killed, seen.Survived = all.verdicts(r.Mutants, allRan)
	// Files may have run side by side.
	slices.SortFunc(seen.Calls, func(a, b plan.Plan) int { return bytes.Compare(spelled(a), spelled(b)) })
	return seen, nil
}

func spelled(p plan.Plan) []byte {
	text, _ := json.Marshal(p) // It came from JSON.
	return text
}

// verdicts sorts mutants by the sum of all lines.
func (all line) verdicts(mutants []int, allRan bool) (killed, survived []int) {
	for _, m := range mutants {
		switch {
		case slices.Contains(all.Killed, m):
			killed = append(killed, m)
		case !allRan || all.Trials != 0: // A test that would kill it may never have run.
		case slices.Contains(all.Undecided, m):
		case slices.Contains(all.Survived, m) || !slices.Contains(all.Infected, m):
			survived = append(survived, m)
		}
	}
	return killed, survived
}

// planOf returns the plan of one call, or of the calls that one object got from its making on.
func (key Key) planOf(calls []call) (p plan.Plan, ok bool) {
	for i, c := range calls {
		callable := key.Callables[c.Entry]
		if callable == nil || (callable.Receiver != nil) != (i > 0) {
			return p, false
		}
		step := plan.Step{Call: callable.ID, Args: key.arguments(callable, c.Args)}
		if i > 0 {
			step.Receiver = new(plan.ResultOf(0))
		}
		p.Steps, p.Focus = append(p.Steps, step), i
	}
	return p.Rewrite(func(v plan.Value) plan.Value {
		entry, err := strconv.Atoi(v.Name)
		if maker := key.Callables[entry]; v.Kind == plan.Make && err == nil && maker != nil {
			v.Name, v.Items = maker.ID, key.arguments(maker, v.Items)
		}
		return v
	}), len(calls) > 0
}

func (key Key) arguments(c *plan.Callable, given []plan.Value) []plan.Value {
	if key.Arguments == nil {
		return given
	}
	return key.Arguments(c, given)
}
