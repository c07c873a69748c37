package search_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/engine/plan"
	"assay/internal/engine/search"
	"assay/internal/testkit/toy"
)

type executorFunc func(context.Context, []plan.Run) ([]plan.Outcome, error)

func (f executorFunc) Run(ctx context.Context, runs []plan.Run) ([]plan.Outcome, error) {
	return f(ctx, runs)
}

func TestWaitingForACoreChangesNoResult(t *testing.T) {
	const budget = 100 * time.Millisecond
	y, waits := toy.Coupon, 0
	queued := executorFunc(func(ctx context.Context, runs []plan.Run) ([]plan.Outcome, error) {
		if waits++; waits <= 3 {
			time.Sleep(budget)
		}
		return y.Run(ctx, runs)
	})
	idle, busy := searchToy(t, toy.Coupon, search.Options{Budget: budget}), searchToy(t, toy.Coupon, search.Options{Budget: budget, Worker: queued})
	if len(idle.Cases) == 0 || !slices.Equal(idle.calls(), busy.calls()) {
		t.Errorf("%q on an idle machine, and %q on a busy one", idle.calls(), busy.calls())
	}
}

func TestTheExecutorsOwnTimeEndsTheSearch(t *testing.T) {
	y, executions := toy.Coupon, 0
	slow := executorFunc(func(ctx context.Context, runs []plan.Run) ([]plan.Outcome, error) {
		executions += len(runs)
		return y.Run(ctx, runs)
	})
	searchToy(t, toy.Coupon, search.Options{Worker: slow, Clock: func() time.Duration { return time.Duration(executions) * time.Second }})
	if executions > 40 {
		t.Errorf("%d calls of a second each", executions)
	}
}

func TestAFaultInOneTargetLeavesTheOthersTheirCases(t *testing.T) {
	unit := &plan.Unit{Callables: map[string]*plan.Callable{}}
	for _, name := range []string{"first", "faulty", "last"} {
		unit.Callables[name] = &plan.Callable{ID: name, Name: name, Form: plan.Function, Params: []plan.Param{{Name: "n", Type: toy.Int}}}
		unit.Targets = append(unit.Targets, &plan.Target{Symbol: name, Callable: unit.Callables[name], Scope: -1})
	}
	worker := executorFunc(func(_ context.Context, runs []plan.Run) ([]plan.Outcome, error) {
		step := runs[0].Steps[0]
		if step.Call == "faulty" {
			panic("out of range")
		}
		return []plan.Outcome{{Steps: []plan.StepResult{{Value: &step.Args[0]}}}}, nil
	})
	reports := search.New(t.Context(), unit, search.Options{Worker: worker}).Run(unit.Targets)
	if len(reports[0].Cases) == 0 || len(reports[2].Cases) == 0 || !strings.Contains(reports[1].Obstacle, "a bug in assay: out of range") {
		t.Errorf("got %+v, %+v and %+v", reports[0], reports[1], reports[2])
	}
}

func TestNoCaseHoldsADecoy(t *testing.T) {
	const decoy = "qzvxkwpd"
	login := toy.Func{Params: []plan.Param{{Name: "password", Type: toy.Text}}, Decisions: 1, Body: func(c *toy.Call, args []plan.Value) plan.Value {
		return plan.Boolean(c.Equal(0, args[0], plan.Str(decoy)))
	}}
	hasDecoy := func(text string) bool { return strings.Contains(text, decoy[:6]) }
	if f := searchToy(t, login, search.Options{}); !slices.ContainsFunc(f.calls(), hasDecoy) {
		t.Fatalf("the search does not find the value even when it may: %q", f.calls())
	}
	if f := searchToy(t, login, search.Options{HasDecoy: hasDecoy}); len(f.Cases) == 0 || slices.ContainsFunc(f.calls(), hasDecoy) {
		t.Errorf("calls = %q", f.calls())
	}
}

func TestSlowCodeIsStillSeenToDoItsWork(t *testing.T) {
	y, executions := toy.Coupon, 0
	unit := y.Unit()
	unit.Mutants[0].Change = plan.Emptied
	slow := executorFunc(func(ctx context.Context, runs []plan.Run) ([]plan.Outcome, error) {
		executions += len(runs)
		outcomes, err := y.Run(ctx, runs)
		for i, run := range runs {
			if run.Mutant == 1 {
				outcomes[i].Steps = []plan.StepResult{{Value: &plan.Value{Kind: plan.Null}}}
			}
		}
		return outcomes, err
	})
	// Each call takes longer than the time that is left for trimming.
	clock := func() time.Duration { return time.Duration(executions) * 3 * time.Second }
	cases := search.New(t.Context(), unit, search.Options{Worker: slow, Clock: clock}).Run(unit.Targets)[0].Cases
	if len(cases) == 0 || len(cases[0].Idle) > 0 {
		t.Errorf("the first of %d cases is taken to pass with the body emptied", len(cases))
	}
}
