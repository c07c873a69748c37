package shrink_test

import (
	"testing"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/limits"
	"assay/internal/engine/shrink"
	"assay/internal/testkit/toy"
)

func TestShrinksToRealisticValuesThatStillDoTheJob(t *testing.T) {
	const otherCode, overThreshold = 2, 3
	for probe, c := range map[int]struct{ code, want string }{
		otherCode:     {"x9\x00Qz~", "test-coupon|2"},
		overThreshold: {"SAVE20", "SAVE20|5000"},
	} {
		f := toy.Coupon
		v := f.Evaluator(t.Context())
		got := shrink.Entry(v, v.One(toy.Plan(c.code, 4713829)), nil, func(e *evaluate.Entry) bool { return e.Hits(probe) })
		if toy.Args(got.Plan) != c.want || f.Executions > limits.ShrinkExecutions {
			t.Errorf("got %s in %d executions, want %s", toy.Args(got.Plan), f.Executions, c.want)
		}
	}
}
