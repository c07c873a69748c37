package explore_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"assay/internal/engine/execute"
	"assay/internal/engine/explore"
	"assay/internal/engine/limits"
	"assay/internal/engine/mutation"
	"assay/internal/engine/plan"
	"assay/internal/testkit/toy"
)

var takesNumber = []plan.Param{{Name: "n", Type: toy.Int}}

// unreachable has a branch that no input takes.
var unreachable = toy.Func{Params: takesNumber, Decisions: 1, Body: func(c *toy.Call, args []plan.Value) plan.Value {
	return plan.Boolean(c.Greater(0, toy.Number(args[0])%2, 5))
}}

// dying is an executor that fails after some executions.
type dying struct {
	*toy.Func
	after int
}

func (d dying) Run(ctx context.Context, runs []plan.Run) ([]plan.Outcome, error) {
	if d.after > 0 && d.Executions > d.after {
		return nil, errors.New("gone")
	}
	return d.Func.Run(ctx, runs)
}

func TestNamesTheCauseForWhichItStops(t *testing.T) {
	// Each call reaches a new branch, at the price of a restart.
	made := 0
	endless := toy.Func{Params: []plan.Param{{Name: "s", Type: toy.Text}}, Decisions: 400, Body: func(c *toy.Call, _ []plan.Value) plan.Value {
		made++
		c.Restarted = true
		return plan.Boolean(c.Greater(made%400, 1, 0))
	}}
	unbuildable := toy.Func{Params: []plan.Param{{Name: "db", Type: &plan.Type{Kind: plan.Instance, Name: "DB"}}}}
	for want, c := range map[explore.Stop]struct {
		f         toy.Func
		pace      time.Duration
		diesAfter int
		most      int
	}{
		explore.GoalsMet:        {f: toy.Coupon, most: 400},
		explore.Stalled:         {f: unreachable, most: 1200},
		explore.OutOfExecutions: {f: endless, most: 400},
		explore.OutOfTime:       {f: unreachable, pace: 100 * time.Millisecond, most: 60},
		explore.WorkerFailed:    {f: unreachable, diesAfter: 5, most: 80},
		explore.NoStart:         {f: unbuildable},
	} {
		config := c.f.Config(t.Context())
		clock := func() time.Duration { return time.Duration(c.f.Executions) * c.pace }
		config.Runner = execute.NewRunner(t.Context(), dying{&c.f, c.diesAfter}, clock)
		unit := explore.New(config, 0)
		x := unit.Explorer(config.Unit.Targets[0])
		unit.Explore(x)
		if x.Stop != want || c.f.Executions > c.most {
			t.Errorf("stopped after %d executions as %s; want at most %d, as %s", c.f.Executions, x.Stop, c.most, want)
		}
	}
}

func TestReachesEveryBranchAndFindsAKillerForEachMutant(t *testing.T) {
	for seed := range int64(5) {
		f := toy.Coupon
		config := f.Config(t.Context())
		unit, tester := explore.New(config, seed), mutation.New(config.Runner)
		x := unit.Explorer(config.Unit.Targets[0])
		unit.Explore(x)
		for probe := range config.Unit.Probes {
			if x.Archive.Best[probe] == nil {
				t.Errorf("seed %d: nothing reaches probe %d", seed, probe)
			}
		}
		killed := map[int]bool{}
		for _, e := range unit.Hunt(x, tester, []int{1, 2}, limits.HuntRounds) {
			for _, m := range tester.Killed(&e.Test, []int{1, 2}) {
				killed[m] = true
			}
		}
		if len(killed) != 2 || f.Executions > 400 {
			t.Errorf("seed %d: killed %v in %d executions", seed, killed, f.Executions)
		}
	}
}

func TestAHuntPaysForOneRestartHoweverSmallItsBatches(t *testing.T) {
	mutated, restarts := 0, 0
	f := toy.Func{Params: takesNumber, Decisions: 1, Body: func(c *toy.Call, args []plan.Value) plan.Value {
		c.Decide(0, "==", args[0], args[0], true, false)
		mutated += c.Mutant
		if mutated > limits.PlainestTried {
			c.Status, c.Restarted = plan.TimedOut, true
			restarts++
		}
		return args[0]
	}}
	config := f.Config(t.Context())
	config.Runner = execute.NewRunner(t.Context(), &f, func() time.Duration { return time.Duration(f.Executions) * 300 * time.Millisecond })
	config.Runner.Effort.Time = time.Hour
	unit := explore.New(config, 0)
	x := unit.Explorer(config.Unit.Targets[0])
	unit.Explore(x)
	killers := unit.Hunt(x, mutation.New(x.Runner), []int{1}, 0)
	if len(killers) != 1 || restarts != 1 {
		t.Errorf("got %d killers after %d restarts, want one of each", len(killers), restarts)
	}
}
