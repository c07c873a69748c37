package execute

import (
	"context"
	"math"
	"slices"

	"assay/internal/engine/plan"
)

// runUnrolled gives an executor a step for each turn of a loop, so that no worker
// need know of loops. In an outcome, the last turn that began stands for them all.
func runUnrolled(ctx context.Context, on Executor, runs []plan.Run) ([]plan.Outcome, error) {
	if !slices.ContainsFunc(runs, plan.Run.HasLoop) {
		return on.Run(ctx, runs)
	}
	runs = slices.Clone(runs)
	lasts := make([][]int, len(runs))
	for i, run := range runs {
		if run.HasLoop() {
			runs[i].Plan, lasts[i] = run.Unrolled(math.MaxInt)
		}
	}
	outcomes, err := on.Run(ctx, runs)
	for i, o := range outcomes {
		if lasts[i] != nil {
			outcomes[i].Steps = rolledUp(o.Steps, lasts[i])
		}
	}
	return outcomes, err
}

func rolledUp(results []plan.StepResult, lasts []int) (rolled []plan.StepResult) {
	first := 0
	for _, last := range lasts {
		if first >= len(results) {
			break
		}
		rolled, first = append(rolled, results[min(last, len(results)-1)]), last+1
	}
	return rolled
}
