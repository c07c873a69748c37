package search_test

import (
	"context"
	"slices"
	"testing"

	"assay/internal/engine/plan"
	"assay/internal/engine/search"
	"assay/internal/testkit/toy"
)

// keeper is a class whose add(key) says whether it holds more keys than its limit, and an executor of plans.
type keeper struct {
	// limit is 0 if the constructor takes it. With distinct set, a key counts only once.
	limit    int
	distinct bool
	// executions counts plans, and calls the steps in them.
	executions, calls int
}

func (k *keeper) unit() *plan.Unit {
	unit := (&toy.Func{Params: []plan.Param{{Name: "key", Type: toy.Text}}, Decisions: 1}).Unit()
	add, class := unit.Callables["f"], &plan.Type{Kind: plan.Instance, Name: "Keeper"}
	maker := &plan.Callable{ID: "Keeper", Name: "Keeper", Form: plan.Constructor, Result: class}
	if k.limit == 0 {
		maker.Params = []plan.Param{{Name: "limit", Type: &plan.Type{Kind: plan.Int, Samples: []plan.Value{plan.Integer(100)}}}}
	}
	add.Form, add.Receiver = plan.Method, class
	class.Makers, class.Methods, unit.Callables[maker.ID] = []*plan.Callable{maker}, []*plan.Callable{add}, maker
	return unit
}

func (k *keeper) Run(_ context.Context, runs []plan.Run) (outcomes []plan.Outcome, _ error) {
	for _, run := range runs {
		k.executions, k.calls = k.executions+1, k.calls+len(run.Steps)
		outcomes = append(outcomes, k.run(run))
	}
	return outcomes, nil
}

func (k *keeper) run(run plan.Run) plan.Outcome {
	c := &toy.Call{Run: run}
	var keys []string
	var hits []int
	limit := k.limit
	for i, step := range run.Steps {
		c.Steps = append(c.Steps, plan.StepResult{})
		if step.Receiver == nil {
			if len(step.Args) > 0 {
				limit = toy.Number(step.Args[0])
			}
			continue
		}
		if !k.distinct || !slices.Contains(keys, step.Args[0].Text) {
			keys = append(keys, step.Args[0].Text)
		}
		// Like a worker, it records only the first comparisons of a site.
		c.Hits, c.Trace = []int{0}, run.Trace && len(c.Compares) < 4
		c.Steps[i].Value = new(plan.Boolean(c.Greater(0, len(keys), limit)))
		if i == run.Focus {
			hits = c.Hits
		}
	}
	c.Hits = hits
	return c.Outcome
}

func TestStateIsBuiltUpToItsLimitInAFewSteps(t *testing.T) {
	const overLimit = 1
	for name, c := range map[string]struct {
		keeper
		// turns is that of the loop which passes the limit.
		turns  int
		counts bool
	}{
		"a counter":               {keeper{limit: 5}, 5, false},
		"a list":                  {keeper{limit: 100}, 100, false},
		"a cache":                 {keeper{limit: 1000, distinct: true}, 1000, true},
		"a constructor's own one": {keeper{distinct: true}, 0, false},
	} {
		for seed := range int64(5) {
			k := c.keeper
			unit := k.unit()
			s := search.New(t.Context(), unit, search.Options{Worker: &k, Seed: seed})
			report := s.Run(unit.Targets)[0]
			if k.executions > 1500 || k.calls > 5000+150*c.turns {
				t.Errorf("%s, seed %d: %d executions made %d calls", name, seed, k.executions, k.calls)
			}
			if figures := s.Measure(report.Cases).Of(report); figures.BranchesCovered != 2 || figures.MutantsKilled != 1 {
				t.Fatalf("%s, seed %d: %s", name, seed, figures)
			}
			for _, chosen := range report.Cases {
				if !chosen.Entry.Hits(overLimit) {
					continue
				}
				last := chosen.Plan.Steps[chosen.Plan.Focus-1]
				if chosen.Plan.Focus > 3 || last.Times != c.turns || last.Counts() != c.counts {
					t.Errorf("%s, seed %d: the limit is passed by %+v", name, seed, chosen.Plan)
				}
				break
			}
		}
	}
}
