package mutation_test

import (
	"slices"
	"testing"

	"assay/internal/engine/execute"
	"assay/internal/engine/mutation"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
	"assay/internal/testkit/toy"
)

// written returns a test as a person would write it: a call, and the result that they expect.
func written(runner *execute.Runner, want int64, args ...any) *oracle.Test {
	p := toy.Plan(args...)
	return &oracle.Test{Plan: p, Outcome: runner.One(p), Checks: []plan.Check{{Kind: plan.Returns, Want: plan.Integer(want)}}}
}

func TestKillsWhatAnAssertionNoticesAndRunsOnlyWhatIsInfected(t *testing.T) {
	for _, c := range []struct {
		code      string
		n, result int64
		killed    []int
		runs      int
	}{
		{"other", 12, 0, nil, 1},
		{"SAVE20", 9000, 20, []int{1}, 1},
		{"SAVE20", 4999, 0, []int{2}, 2},
	} {
		f := toy.Coupon
		runner := execute.NewRunner(t.Context(), &f, nil)
		test := written(runner, c.result, c.code, c.n)
		f.Executions = 0
		killed := mutation.New(runner).Killed(test, []int{1, 2})
		if !slices.Equal(killed, c.killed) || f.Executions != c.runs {
			t.Errorf("%s kills %v in %d runs, want %v in %d", toy.Args(test.Plan), killed, f.Executions, c.killed, c.runs)
		}
	}
}

func TestClaimsNoKillThatItDidNotSee(t *testing.T) {
	f := toy.Coupon
	runner := execute.NewRunner(t.Context(), &f, nil)
	tester, test := mutation.New(runner), written(runner, 20, "SAVE20", 9000)
	weak := *test
	weak.Weak = true
	if killed := tester.Killed(&weak, []int{1}); killed != nil {
		t.Errorf("a weak test kills %v", killed)
	}
	tester.Overdue = func() bool { return true }
	if killed := tester.Killed(test, []int{1}); killed != nil {
		t.Errorf("with no time left, a test kills %v", killed)
	}
}

func TestAMutantCostsOneRestartAtMost(t *testing.T) {
	f, restarts := toy.Coupon, 0
	f.Body = func(c *toy.Call, args []plan.Value) plan.Value {
		if c.Mutant == 1 {
			c.Status, c.Restarted = plan.TimedOut, true
			restarts++
		}
		return toy.Coupon.Body(c, args)
	}
	runner := execute.NewRunner(t.Context(), &f, nil)
	tester, first, second := mutation.New(runner), written(runner, 0, "a", 1), written(runner, 0, "SAVE20", 4999)
	tester.Run([]mutation.Trial{{Test: first, Mutant: 1}, {Test: second, Mutant: 1}})
	byFirst, bySecond := tester.Killed(first, []int{1, 2}), tester.Killed(second, []int{1, 2})
	if !slices.Equal(byFirst, []int{1}) || !slices.Equal(bySecond, []int{2}) || restarts != 1 {
		t.Errorf("the tests kill %v and %v after %d restarts, want [1] and [2] after one", byFirst, bySecond, restarts)
	}
}
