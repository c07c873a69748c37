package choose_test

import (
	"slices"
	"testing"

	"assay/internal/engine/archive"
	"assay/internal/engine/choose"
	"assay/internal/engine/evaluate"
	"assay/internal/engine/mutation"
	"assay/internal/engine/plan"
	"assay/internal/testkit/toy"
)

// chooserOf returns a chooser whose archive holds just some given plans, and their entries.
func chooserOf(t *testing.T, f *toy.Func, plans ...plan.Plan) (*choose.Chooser, *choose.Ledger, []*evaluate.Entry) {
	v := f.Evaluator(t.Context())
	kept := archive.New(archive.NewReach(v.Unit), v.Unit.Targets[0], v.Source)
	entries := v.All(plans)
	for _, e := range entries {
		kept.Add(e, false)
	}
	ledger := choose.NewLedger(mutation.New(v.Runner))
	return choose.New(ledger, v, kept), ledger, entries
}

func everywhere(int) bool { return true }

func calls(cases []*choose.Case) []string {
	var calls []string
	for _, c := range cases {
		calls = append(calls, toy.Args(c.Plan))
	}
	slices.Sort(calls)
	return calls
}

func TestChoosesOnePlainCaseForEachGoal(t *testing.T) {
	f := toy.Coupon
	chooser, ledger, entries := chooserOf(t, &f,
		toy.Plan("zq#", 7731), toy.Plan("SAVE20", 12), toy.Plan("SAVE20", 13), toy.Plan("SAVE20", 9000), toy.Plan("SAVE20", 4999))
	chooser.Cover(everywhere)
	if live := chooser.Live(everywhere); chooser.Count() != 3 || !slices.Equal(live, []int{2}) {
		t.Fatalf("%d cases leave %v alive, want 3 that leave the boundary's mutant", chooser.Count(), live)
	}
	chooser.AddKillers(entries, everywhere)
	chooser.DropRedundant()
	cases := chooser.Finish()
	// The boundary's case also takes the branch of a small number, which then needs none.
	want := []string{"SAVE20|4999", "SAVE20|9000", "test-coupon|9000"}
	if !slices.Equal(calls(cases), want) || f.Executions > 200 {
		t.Errorf("got %q in %d executions, want %q", calls(cases), f.Executions, want)
	}
	if killed := ledger.Kills(cases); len(killed) != 2 {
		t.Errorf("they kill %v, want both mutants", killed)
	}
}

func TestChoosesNothingThatAnotherMachineDisagreesWith(t *testing.T) {
	f := toy.Coupon
	f.Body = func(c *toy.Call, args []plan.Value) plan.Value {
		return plan.Integer(int64(c.World * toy.Number(toy.Coupon.Body(c, args))))
	}
	chooser, _, _ := chooserOf(t, &f, toy.Plan("hello", 2), toy.Plan("SAVE20", 9000))
	chooser.Cover(everywhere)
	if got := calls(chooser.Finish()); !slices.Equal(got, []string{"test-coupon|2"}) {
		t.Errorf("got %q, want only the stable call", got)
	}
}
