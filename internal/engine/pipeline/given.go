package pipeline

import (
	"context"
	"fmt"

	"assay/internal/engine/plan"
	"assay/internal/engine/search"
	"assay/internal/engine/verify"
)

// writeGivenCall writes the one test that the request spells out, red or green.
func (f *fileRun) writeGivenCall(ctx context.Context) error {
	call, err := f.session.Module.ParseCall(f.Call)
	if err != nil {
		return requestError{fmt.Errorf("cannot read the call: %w", err)}
	}
	f.search = search.New(ctx, f.session.Unit, search.Options{Worker: f.session.Worker, Clock: f.session.Spent})
	observed, err := f.search.Observe(call)
	if err != nil {
		return requestError{fmt.Errorf("cannot test %s: %w", f.Call, err)}
	}
	check, err := f.demandedCheck(observed.Report.Target.Callable)
	if err != nil {
		return requestError{fmt.Errorf("cannot read the expected value: %w", err)}
	}
	c := observed.Demand(check)
	observed.Report.Pin([]*search.Case{c})
	f.reports = []*search.Report{observed.Report}
	f.writer.Expect[&c.Case] = verify.Either
	if err := f.write(ctx, Regression); err != nil {
		return err
	}
	if len(f.files) > 0 && len(f.failing) == 0 {
		f.recommendations = append(f.recommendations, fmt.Sprintf("%s already does what the new test expects, so the test does not show the bug", f.Call))
	}
	return nil
}

func (f *fileRun) demandedCheck(callable *plan.Callable) (plan.Check, error) {
	check := plan.Check{Kind: plan.Throws, Want: plan.Value{Kind: plan.Error, Name: f.Raises}}
	if f.Raises == "" {
		var err error
		check.Kind = plan.Returns
		if check.Want, err = f.session.Module.ParseValue(f.Expect); err != nil {
			return check, err
		}
	}
	if results := callable.Fallible; results > 0 {
		return f.asResults(check, results), nil
	}
	return check, nil
}

// asResults fits a check to a function that returns its error, as Go's do: an
// expected value gains a nil error, and an expected error becomes a result.
func (f *fileRun) asResults(check plan.Check, count int) plan.Check {
	results := make([]plan.Value, count)
	for i := range results {
		results[i].Kind = plan.Opaque
	}
	switch {
	case f.Raises == "panic":
		return plan.Check{Kind: plan.Throws, Want: plan.Value{Kind: plan.Opaque}}
	case f.Raises != "":
		results[count-1] = plan.Value{Kind: plan.Error, Name: "error"}
		if sentinel, err := f.session.Module.ParseValue(f.Raises); err == nil && sentinel.Kind == plan.Ref {
			results[count-1] = sentinel
		}
	case count == 2 && check.Want.Kind != plan.Tuple:
		results = []plan.Value{check.Want, {Kind: plan.Null}}
	default:
		return check
	}
	if count == 1 {
		return plan.Check{Kind: plan.Returns, Want: results[0]}
	}
	return plan.Check{Kind: plan.Returns, Want: plan.Value{Kind: plan.Tuple, Items: results}}
}
