package oracle

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/engine/plan"
)

func values(depth int) *rapid.Generator[plan.Value] {
	return rapid.Custom(func(t *rapid.T) plan.Value {
		kind := rapid.SampledFrom([]plan.Kind{plan.Int, plan.String, plan.Null, plan.List, plan.Record, plan.Set}[:3+3*min(depth, 1)]).Draw(t, "kind")
		v := plan.Value{Kind: kind}
		switch kind {
		case plan.Int, plan.String:
			v.Text = rapid.SampledFrom([]string{"1", "2"}).Draw(t, "text")
		case plan.List, plan.Set:
			v.Items = rapid.SliceOfN(values(depth-1), 0, 2).Draw(t, "items")
		case plan.Record:
			v.Fields = []plan.Field{{Name: "a", Value: values(depth-1).Draw(t, "a")}, {Name: "b", Value: values(depth-1).Draw(t, "b")}}
		}
		return v
	})
}

func returning(v plan.Value) plan.Outcome { return plan.Outcome{Steps: []plan.StepResult{{Value: &v}}} }

func TestTheStablePartPassesOnBothRuns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := values(2).Draw(t, "a"), values(2).Draw(t, "b")
		stable := Stable([]plan.Check{{Kind: plan.Returns, Want: a}}, returning(b))
		if !Pass(stable, returning(a)) || !Pass(stable, returning(b)) {
			t.Fatalf("%+v fails on one of its runs", stable)
		}
		if Matches(a, b) && len(stable) == 0 {
			t.Fatal("a check that held was dropped")
		}
	})
}

func TestAToleranceIsRelativeToTheValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := math.Pow(10, rapid.Float64Range(-200, 200).Draw(t, "exponent"))
		if !Matches(plan.Number(want), plan.Number(want*(1+1e-9))) || Matches(plan.Number(want), plan.Number(want*1.001)) {
			t.Fatalf("the tolerance at %g is not in proportion", want)
		}
	})
}

func TestMatches(t *testing.T) {
	failure := func(name, text string) plan.Value { return plan.Value{Kind: plan.Error, Name: name, Text: text} }
	for name, c := range map[string]struct {
		want, got plan.Value
		match     bool
	}{
		"an int and a float of one number": {plan.Integer(2), plan.Number(2), true},
		"floats within the tolerance":      {plan.Number(0.3), plan.Number(0.3000000001), true},
		"floats beyond it":                 {plan.Number(0.3), plan.Number(0.3001), false},
		"large ints that differ by one":    {plan.Integer(1 << 60), plan.Integer(1<<60 + 1), false},
		"a number and its text":            {plan.Number(2), plan.Str("2"), false},
		"an error with no pinned message":  {failure("E", ""), failure("E", "anything"), true},
		"another message":                  {failure("E", "a"), failure("E", "b"), false},
		"another error":                    {failure("E", ""), failure("F", ""), false},
	} {
		if got := Matches(c.want, c.got); got != c.match {
			t.Errorf("%s: Matches = %v", name, got)
		}
	}
}

func TestOnlyTheProjectsOwnMessagesArePinned(t *testing.T) {
	for cause, want := range map[plan.Cause]string{plan.Explicit: "bad", plan.Library: ""} {
		thrown := &plan.Thrown{Value: plan.Value{Kind: plan.Error, Name: "E", Text: "bad"}, Cause: cause}
		checks := Checks(&plan.Unit{}, plan.Plan{Steps: []plan.Step{{}}}, plan.Outcome{Steps: []plan.StepResult{{Thrown: thrown}}})
		if len(checks) != 1 || checks[0].Want.Text != want {
			t.Errorf("%s: checks = %+v", cause, checks)
		}
	}
}
