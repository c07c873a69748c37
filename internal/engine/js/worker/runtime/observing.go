package runtime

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

// Observing is the part of a Config that only a run of the project's own tests has.
type Observing struct {
	// Record is a file to which each realm of the run adds lines.
	Record  string `json:"record"`
	Mutants []int  `json:"mutants"`
}

// line is one of a record's. See src/observer.ts.
type line struct {
	Hit                                   *int
	Infected, Killed, Survived, Undecided []int
	// Trials is 1 as a test's trials begin, and -1 as they end.
	Trials int
	Calls  []call
	// Digest stands for a call to the function of the probe Entry, whether or not a plan can repeat it.
	Digest string
	Entry  int
}

// call names its function by the entry probe, as do the Make values among its arguments.
type call struct {
	Entry int
	Args  []plan.Value
}

// Read sums the record up. It returns nil if no probe fired. allRan says that no test failed or was cut off.
func (o *Observing) Read(probes int, callables map[int]*plan.Callable, allRan bool) (*plan.Observation, error) {
	text, err := os.ReadFile(o.Record)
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
		if l.Hit != nil && *l.Hit >= 0 && *l.Hit < probes {
			hits[*l.Hit] = true
		}
		all.Infected, all.Killed = append(all.Infected, l.Infected...), append(all.Killed, l.Killed...)
		all.Survived, all.Undecided = append(all.Survived, l.Survived...), append(all.Undecided, l.Undecided...)
		all.Trials += l.Trials
		if c := callables[l.Entry]; l.Digest != "" && c != nil && !digests[c.ID+l.Digest] {
			digests[c.ID+l.Digest] = true
			seen.Distinct[c.ID]++
		}
		if p, ok := planOf(l.Calls, callables); ok {
			seen.Calls = append(seen.Calls, p)
		}
	}
	if len(hits) == 0 {
		return nil, nil
	}
	seen.Hits = slices.Sorted(maps.Keys(hits))
	seen.Killed, seen.Survived = all.verdicts(o.Mutants, allRan)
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
func planOf(calls []call, callables map[int]*plan.Callable) (p plan.Plan, ok bool) {
	for i, c := range calls {
		callable := callables[c.Entry]
		if callable == nil || (callable.Receiver != nil) != (i > 0) {
			return p, false
		}
		step := plan.Step{Call: callable.ID, Args: argumentsOf(callable, c.Args)}
		if i > 0 {
			step.Receiver = new(plan.ResultOf(0))
		}
		p.Steps, p.Focus = append(p.Steps, step), i
	}
	return p.Rewrite(func(v plan.Value) plan.Value {
		entry, _ := strconv.Atoi(v.Name)
		if maker := callables[entry]; v.Kind == plan.Make && maker != nil {
			v.Name, v.Items = maker.ID, argumentsOf(maker, v.Items)
		}
		return v
	}), len(calls) > 0
}

// argumentsOf gives each parameter one value, as a plan does.
func argumentsOf(c *plan.Callable, given []plan.Value) (args []plan.Value) {
	for i, param := range c.Params[:min(len(c.Params), len(given))] {
		switch {
		case param.Variadic:
			args = append(args, plan.Value{Kind: plan.List, Items: given[i:]})
		case param.Optional && given[i].Kind == plan.Undefined:
			args = append(args, plan.Value{Kind: plan.Omit})
		default:
			args = append(args, given[i])
		}
	}
	return args
}
