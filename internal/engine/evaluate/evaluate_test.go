package evaluate_test

import (
	"slices"
	"testing"
	"time"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/execute"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/engine/untried"
	"assay/internal/testkit/toy"
)

var takesNumber = []plan.Param{{Name: "n", Type: toy.Int}}

func TestRerunsAPlanWithWhatItTouchedMocked(t *testing.T) {
	f := toy.Func{Body: func(c *toy.Call, _ []plan.Value) plan.Value {
		c.Used = []string{"env:MODE"}
		return plan.Integer(1)
	}}
	e := f.Evaluator(t.Context()).One(toy.Plan())
	if !e.Usable() || len(e.Plan.Mocks) != 1 || f.Executions != 2 {
		t.Errorf("got %+v in %d executions", e, f.Executions)
	}
}

func TestAvoidsNumbersAsLargeAsOneThatHung(t *testing.T) {
	f := toy.Func{Params: takesNumber, Body: func(c *toy.Call, args []plan.Value) plan.Value {
		if toy.Number(args[0]) > 500 {
			c.Status = plan.Looped
		}
		return args[0]
	}}
	v := f.Evaluator(t.Context())
	v.One(toy.Plan(1000))
	entries := v.All([]plan.Plan{toy.Plan(900), toy.Plan(400)})
	if entries[0] != nil || entries[1] == nil {
		t.Errorf("got %v, want only the second to run", entries)
	}
}

func TestPinsAReadToMakeAResultStableEvenWithNoTimeLeft(t *testing.T) {
	f := toy.Func{Body: func(c *toy.Call, _ []plan.Value) plan.Value {
		if len(c.Mocks) > 0 {
			c.Used = []string{"env:MODE"}
			return c.Mocks[0].Value
		}
		return plan.Integer(int64(c.World))
	}}
	v := f.Evaluator(t.Context())
	e := v.One(toy.Plan())
	unpinnable := *e
	e.Verdict = untried.Verdict{Pins: []string{"env:MODE"}}
	v.Meter = v.Runner.NewMeter()
	if stable := v.Stabilize(e); stable == nil || len(stable.Plan.Mocks) != 1 {
		t.Errorf("with a read to pin, got %+v", stable)
	}
	if stable := v.Stabilize(&unpinnable); stable != nil || unpinnable.Usable() {
		t.Errorf("with none, got %+v", stable)
	}
}

func TestThePaceOfTheMachineChangesNothingThatTheSearchLearns(t *testing.T) {
	var plans []plan.Plan
	for n := range limits.Batch {
		plans = append(plans, toy.Plan(n))
	}
	// Patience is counted from what the meter shows as an entry is passed on.
	spentAtEachEntry := func(pace time.Duration) (spent []int) {
		f := toy.Func{Params: takesNumber, Body: func(c *toy.Call, args []plan.Value) plan.Value {
			if toy.Number(args[0]) == 25 {
				c.Status = plan.Looped
			}
			return args[0]
		}}
		config := f.Config(t.Context())
		config.Runner = execute.NewRunner(t.Context(), &f, func() time.Duration { return time.Duration(f.Executions) * pace })
		v := evaluate.New(config, inputs.NewLibrary(config.Unit).Source(0, "f"))
		v.OnEntry = func(*evaluate.Entry) { spent = append(spent, v.Meter.Spent) }
		v.Meter.Allow(1)
		v.All(plans)
		return spent
	}
	quick, slow := spentAtEachEntry(0), spentAtEachEntry(2*time.Millisecond)
	if len(quick) == 0 || !slices.Equal(quick, slow) {
		t.Errorf("%v on a quick machine, and %v on a slow one", quick, slow)
	}
}

func TestInsistingFindsAResultThatSeldomChanges(t *testing.T) {
	runs := 0
	f := toy.Func{Body: func(*toy.Call, []plan.Value) plan.Value {
		runs++
		return plan.Integer(int64(runs / 30))
	}}
	v := f.Evaluator(t.Context())
	stable := v.Stabilize(v.One(toy.Plan()))
	if stable == nil || v.Insist(stable) != nil {
		t.Errorf("want it to pass for stable at first, and not in the end; got %+v", stable)
	}
}
