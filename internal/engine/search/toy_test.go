package search_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"assay/internal/engine/plan"
	"assay/internal/engine/search"
)

// toy is a language whose functions are Go closures with hand-placed probes.
// Decision n has the probes 2n+1 (true) and 2n+2 (false); probe 0 is the entry.
// Its mutant, n+1, moves the boundary of an ordering or negates an equality.
type toy struct {
	params    []plan.Param
	decisions int
	constants []plan.Value
	body      func(c *call, args []plan.Value) plan.Value
	world     int
}

type call struct {
	plan.Run
	plan.Outcome
	world int
}

var (
	intType  = &plan.Type{Kind: plan.Int}
	textType = &plan.Type{Kind: plan.String}
)

func number(v plan.Value) int {
	n, _ := strconv.Atoi(v.Text)
	return n
}

func (c *call) decide(n int, op string, left, right plan.Value, holds, mutated bool) bool {
	if c.Trace {
		c.Compares = append(c.Compares, plan.Compare{Site: n, Op: op, Left: left, Right: right})
	}
	if holds != mutated && !slices.Contains(c.Infected, n+1) {
		c.Infected = append(c.Infected, n+1)
	}
	if c.Mutant == n+1 {
		holds = mutated
	}
	if probe := 2*n + map[bool]int{true: 1, false: 2}[holds]; !slices.Contains(c.Hits, probe) {
		c.Hits = append(c.Hits, probe)
	}
	return holds
}

func (c *call) greater(n, a, b int) bool {
	return c.decide(n, ">", plan.Integer(int64(a)), plan.Integer(int64(b)), a > b, a >= b)
}

func (c *call) equal(n int, a, b plan.Value) bool {
	return c.decide(n, "==", a, b, a.Text == b.Text, a.Text != b.Text)
}

func (y *toy) Run(_ context.Context, runs []plan.Run) ([]plan.Outcome, error) {
	outcomes := make([]plan.Outcome, len(runs))
	for i, run := range runs {
		c := &call{Run: run, Outcome: plan.Outcome{Hits: []int{0}}, world: y.world}
		func() {
			defer func() {
				if thrown := recover(); thrown != nil {
					c.Steps = []plan.StepResult{{Thrown: thrown.(*plan.Thrown)}}
				}
			}()
			result := y.body(c, run.Steps[0].Args)
			c.Steps = []plan.StepResult{{Value: &result}}
		}()
		outcomes[i] = c.Outcome
	}
	return outcomes, nil
}

func throw(cause plan.Cause, name string) plan.Value {
	panic(&plan.Thrown{Value: plan.Value{Kind: plan.Error, Name: name, Text: "no"}, Cause: cause, Line: 1, Site: name})
}

type found struct {
	*search.Report
	search  *search.Search
	figures search.Figures
}

func (y toy) search(t *testing.T, options search.Options) found {
	t.Helper()
	f := &plan.Callable{ID: "f", Name: "f", Form: plan.Function, Params: y.params}
	unit := &plan.Unit{
		Targets: []*plan.Target{{Symbol: "f", Callable: f}}, Callables: map[string]*plan.Callable{"f": f},
		Scopes: []plan.Scope{{Name: "f", Line: 1, Constants: y.constants}}, Probes: []plan.Probe{{Lines: []int{1}}},
		PathType: &plan.Type{Kind: plan.Path},
		Dependency: func(id string) *plan.Dependency {
			return map[string]*plan.Dependency{"env:MODE": {ID: id, Name: "MODE", Type: textType}}[id]
		},
	}
	for n := range y.decisions {
		condition := fmt.Sprint("decision", n)
		unit.Probes = append(unit.Probes, plan.Probe{Line: n + 2, Branch: true, Condition: condition, Holds: true}, plan.Probe{Line: n + 2, Branch: true, Condition: condition})
		unit.Mutants = append(unit.Mutants, plan.Mutant{})
	}
	witness := y
	witness.world = 1
	options.Worker, options.Witnesses = cmp.Or[search.Executor](options.Worker, &y), []search.Executor{&witness}
	s := search.New(t.Context(), unit, options)
	report := s.Run(unit.Targets)[0]
	if err := s.Err(); err != nil {
		t.Fatal(err)
	}
	return found{report, s, s.Measure(report.Cases).Of(report)}
}

func argsText(p plan.Plan) string {
	var parts []string
	plan.Value{Items: p.Steps[0].Args}.Walk(func(v plan.Value) {
		if v.Text != "" || v.Kind == plan.String {
			parts = append(parts, v.Text)
		}
	})
	return strings.Join(parts, "|")
}

func (f found) calls() []string {
	var calls []string
	for _, c := range f.Cases {
		calls = append(calls, argsText(c.Plan))
	}
	return calls
}
