// Package toy is a language for testing the search without a worker. Its
// functions are Go closures with hand-placed probes.
package toy

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/execute"
	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
	"assay/internal/engine/untried"
)

// Func is a function named f, and an executor of plans that call it.
// Decision n has the probes 2n+1 (true) and 2n+2 (false); probe 0 is the entry.
// Its mutant, n+1, moves the boundary of an ordering or negates an equality.
type Func struct {
	Params    []plan.Param
	Decisions int
	Body      func(c *Call, args []plan.Value) plan.Value
	// World stands for the machine that it runs on.
	World int
	// Executions counts the plans that it has run.
	Executions int
}

// Call is one execution, whose outcome the body may add to.
type Call struct {
	plan.Run
	plan.Outcome
	World int
}

// The commonest types.
var (
	Int  = &plan.Type{Kind: plan.Int}
	Text = &plan.Type{Kind: plan.String}
)

// Coupon gives 20 for the code "SAVE20" on a number over 4999, and otherwise 0.
var Coupon = Func{
	Params: []plan.Param{{Name: "coupon", Type: Text}, {Name: "n", Type: Int}}, Decisions: 2,
	Body: func(c *Call, args []plan.Value) plan.Value {
		if c.Equal(0, args[0], plan.Str("SAVE20")) && c.Greater(1, Number(args[1]), 4999) {
			return plan.Integer(20)
		}
		return plan.Integer(0)
	},
}

// Number returns the integer that a value spells, or 0.
func Number(v plan.Value) int {
	n, _ := strconv.Atoi(v.Text)
	return n
}

// Decide makes decision n, which holds or not, and comes out as mutated under its mutant.
func (c *Call) Decide(n int, op string, left, right plan.Value, holds, mutated bool) bool {
	if c.Trace {
		c.Compares = append(c.Compares, plan.Compare{Site: n, Op: op, Left: left, Right: right})
	}
	if holds != mutated && !slices.Contains(c.Infected, n+1) {
		c.Infected = append(c.Infected, n+1)
	}
	if c.Mutant == n+1 {
		holds = mutated
	}
	probe := 2*n + 2
	if holds {
		probe--
	}
	if !slices.Contains(c.Hits, probe) {
		c.Hits = append(c.Hits, probe)
	}
	return holds
}

// Greater makes decision n on a > b.
func (c *Call) Greater(n, a, b int) bool {
	return c.Decide(n, ">", plan.Integer(int64(a)), plan.Integer(int64(b)), a > b, a >= b)
}

// Equal makes decision n on a == b.
func (c *Call) Equal(n int, a, b plan.Value) bool {
	return c.Decide(n, "==", a, b, a.Text == b.Text, a.Text != b.Text)
}

// Throw ends a body with an error.
func Throw(cause plan.Cause, name string) plan.Value {
	panic(&plan.Thrown{Value: plan.Value{Kind: plan.Error, Name: name, Text: "no"}, Cause: cause, Line: 1, Site: name + ":1"})
}

// Run runs plans as a worker does, which stops after one that costs it a restart.
func (f *Func) Run(_ context.Context, runs []plan.Run) ([]plan.Outcome, error) {
	var outcomes []plan.Outcome
	for _, run := range runs {
		c := &Call{Run: run, Outcome: plan.Outcome{Hits: []int{0}}, World: f.World}
		f.call(c)
		outcomes = append(outcomes, c.Outcome)
		if c.Restarted {
			break
		}
	}
	return outcomes, nil
}

func (f *Func) call(c *Call) {
	f.Executions++
	defer func() {
		if thrown := recover(); thrown != nil {
			c.Steps = []plan.StepResult{{Thrown: thrown.(*plan.Thrown)}}
		}
	}()
	result := f.Body(c, c.Plan.Steps[0].Args)
	c.Steps = []plan.StepResult{{Value: &result}}
}

// Unit describes a file that holds just the function. Of its dependencies, only
// "env:MODE" can be mocked.
func (f *Func) Unit() *plan.Unit {
	callable := &plan.Callable{ID: "f", Name: "f", Form: plan.Function, Params: f.Params}
	dependencies := map[string]*plan.Dependency{"env:MODE": {ID: "env:MODE", Name: "MODE", Type: Text}}
	unit := &plan.Unit{
		Targets: []*plan.Target{{Symbol: "f", Callable: callable}}, Callables: map[string]*plan.Callable{"f": callable},
		Scopes: []plan.Scope{{Name: "f", Line: 1}}, Probes: []plan.Probe{{Lines: []int{1}}},
		PathType:   &plan.Type{Kind: plan.Path},
		Dependency: func(id string) *plan.Dependency { return dependencies[id] },
	}
	for n := range f.Decisions {
		for _, holds := range []bool{true, false} {
			unit.Probes = append(unit.Probes, plan.Probe{Line: n + 2, Branch: true, Condition: fmt.Sprint("decision", n), Holds: holds})
		}
		unit.Mutants = append(unit.Mutants, plan.Mutant{Change: "> becomes >="})
	}
	return unit
}

// Witness returns the function on another machine.
func (f *Func) Witness() *Func {
	witness := *f
	witness.World++
	return &witness
}

// Config sets up the evaluation of the function, at the default effort.
func (f *Func) Config(ctx context.Context) evaluate.Config {
	unit := f.Unit()
	return evaluate.Config{
		Unit: unit, Untried: untried.New(unit), Witnesses: []execute.Executor{f.Witness()},
		Runner: execute.NewRunner(ctx, f, nil),
	}
}

// Evaluator returns an evaluator of the function that has all of its time.
func (f *Func) Evaluator(ctx context.Context) *evaluate.Evaluator {
	config := f.Config(ctx)
	v := evaluate.New(config, inputs.NewLibrary(config.Unit).Source(0, "f"))
	v.Meter.Allow(1)
	return v
}

// Plan returns a call of a function with some strings and integers.
func Plan(args ...any) plan.Plan {
	step := plan.Step{Call: "f"}
	for _, arg := range args {
		v := plan.Value{Kind: plan.Int, Text: fmt.Sprint(arg), Type: Int}
		if _, isText := arg.(string); isText {
			v.Kind, v.Type = plan.String, Text
		}
		step.Args = append(step.Args, v)
	}
	return plan.Plan{Steps: []plan.Step{step}}
}

// Args returns the arguments of a plan's call, as "SAVE20|5000".
func Args(p plan.Plan) string {
	var parts []string
	plan.Value{Items: p.Steps[0].Args}.Walk(func(v plan.Value) {
		if v.Text != "" || v.Kind == plan.String {
			parts = append(parts, v.Text)
		}
	})
	return strings.Join(parts, "|")
}
