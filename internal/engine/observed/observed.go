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
	// Seconds, if it is not 0, replaces all bounds on the trials. The run is then for their verdicts alone.
	Seconds float64 `json:"seconds"`
}

// Key says what the numbers in a record stand for.
type Key struct {
	// Probes is how many there are.
	Probes int
	// Callables has each under the number by which the record names it, such as that of its entry probe.
	Callables map[int]*plan.Callable
	// IsForVerdicts asks for a sum even if no probe fired, since a test may have run the source unseen.
	IsForVerdicts bool
	// Arguments turns what a call was given into one value for each parameter. It is nil if the record has them so.
	Arguments func(c *plan.Callable, given []plan.Value) []plan.Value
}

// Line is one of a record's.
type Line struct {
	Hit                                   *int
	Infected, Killed, Survived, Undecided []int
	// Settled are mutants that have survived a run of their own from a clean start, whatever was undecided before.
	Settled []int
	// Trials is 1 as some trials begin, and -1 as they end.
	Trials int
	// Failed says that a test failed with no mutant.
	Failed bool
	Calls  []Call
	// Digest stands for a call to the callable numbered Entry, whether or not a plan can repeat it.
	Digest string
	Entry  int
}

// Call names its callable by number, as do the Make values among its arguments.
type Call struct {
	Entry int
	Args  []plan.Value
	// Receiver, if set, is the object as a literal. Otherwise the first of a line's calls has made it.
	Receiver *plan.Value
}

// Read returns the lines of JSON in a record, which a run may never have begun.
func Read[L any](record string) (lines []L, err error) {
	text, err := os.ReadFile(record)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for data := range bytes.Lines(text) {
		var line L
		// Its process may have ended as it wrote.
		if json.Unmarshal(data, &line) == nil {
			lines = append(lines, line)
		}
	}
	return lines, err
}

// Sum says what some lines show, of the mutants that were to be tried too. It returns nil if no probe fired.
func (key Key) Sum(lines []Line, mutants []int) *plan.Observation {
	seen := &plan.Observation{Distinct: map[string]int{}}
	var all Line
	hits, digests := map[int]bool{}, map[string]bool{}
	for _, l := range lines {
		if l.Hit != nil && *l.Hit >= 0 && *l.Hit < key.Probes {
			hits[*l.Hit] = true
		}
		all.Infected, all.Killed = append(all.Infected, l.Infected...), append(all.Killed, l.Killed...)
		all.Survived, all.Undecided = append(all.Survived, l.Survived...), append(all.Undecided, l.Undecided...)
		all.Settled = append(all.Settled, l.Settled...)
		all.Trials, all.Failed = all.Trials+l.Trials, all.Failed || l.Failed
		if c := key.Callables[l.Entry]; l.Digest != "" && c != nil && !digests[c.ID+l.Digest] {
			digests[c.ID+l.Digest] = true
			seen.Distinct[c.ID]++
		}
		if p, ok := key.planOf(l.Calls); ok {
			seen.Calls = append(seen.Calls, p)
		}
	}
	if len(hits) == 0 && !key.IsForVerdicts {
		return nil
	}
	seen.Hits, seen.IsPartial = slices.Sorted(maps.Keys(hits)), all.isPartial()
	seen.Killed, seen.Survived = all.verdicts(mutants)
	seen.Unnoticed, seen.Infected = seen.Survived, slices.Compact(slices.Sorted(slices.Values(all.Infected)))
	// Tests may have run side by side.
	slices.SortFunc(seen.Calls, func(a, b plan.Plan) int { return bytes.Compare(spelled(a), spelled(b)) })
	return seen
}

func (all Line) isPartial() bool { return all.Failed || all.Trials != 0 }

func spelled(p plan.Plan) []byte {
	text, _ := json.Marshal(p) // It came from JSON.
	return text
}

// verdicts sorts mutants by the sum of all lines.
func (all Line) verdicts(mutants []int) (killed, survived []int) {
	for _, m := range mutants {
		switch {
		case slices.Contains(all.Killed, m):
			killed = append(killed, m)
		case all.isPartial(): // A test that would kill it may never have run.
		case slices.Contains(all.Settled, m):
			survived = append(survived, m)
		case slices.Contains(all.Undecided, m):
		case slices.Contains(all.Survived, m) || !slices.Contains(all.Infected, m):
			survived = append(survived, m)
		}
	}
	return killed, survived
}

// planOf returns the plan of one call, or of the calls that one object got from its making on.
func (key Key) planOf(calls []Call) (p plan.Plan, ok bool) {
	for _, c := range calls {
		if c.Receiver != nil {
			p.Steps = []plan.Step{{Args: []plan.Value{*c.Receiver}}}
		}
		callable, hasObject := key.Callables[c.Entry], len(p.Steps) > 0
		if callable == nil || (callable.Receiver != nil) != hasObject {
			return p, false
		}
		step := plan.Step{Call: callable.ID, Args: key.arguments(callable, c.Args)}
		if hasObject {
			step.Receiver = new(plan.ResultOf(0))
		}
		p.Steps, p.Focus = append(p.Steps, step), len(p.Steps)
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
