package pipeline

import (
	"context"
	"fmt"

	"assay/internal/engine/choose"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/search"
	"assay/internal/engine/verify"
)

// givenTest writes the one test that the request spells out, red or green.
func (l loaded) givenTest(ctx context.Context) (Outcome, error) {
	req, file := l.req, l.file
	call, err := file.Module.ParseCall(req.Call)
	if err != nil {
		return Outcome{}, RequestError{fmt.Errorf("cannot read the call: %w", err)}
	}
	observer, _ := file.newSearch(ctx, nil)
	observed, err := observer.Observe(call)
	if err != nil {
		return Outcome{}, RequestError{fmt.Errorf("cannot test %s: %w", req.Call, err)}
	}
	check, err := req.expected(file.Module, observed)
	if err != nil {
		return Outcome{}, RequestError{fmt.Errorf("cannot read the expected value: %w", err)}
	}
	c := observed.Demand(check)
	observed.Report.Pin([]*choose.Case{c})
	found := Found{Search: observer, Reports: []*search.Report{observed.Report}}
	outcome, err := l.write(ctx, candidates{Found: found, expect: map[*plan.Case]verify.Expectation{&c.Case: verify.Either}}, Regression)
	if len(outcome.edits) > 0 && len(outcome.Failing) == 0 {
		outcome.notes = append(outcome.notes, notef("", "%s already does what the new test expects, so the test does not show the bug", req.Call))
	}
	return outcome, err
}

// expected returns what the test of the request's call asserts.
func (req Request) expected(module lang.Module, observed *search.Observation) (plan.Check, error) {
	check := plan.Check{Kind: plan.Throws, Want: plan.Value{Kind: plan.Error, Name: req.Raises}}
	if req.Raises == "" {
		var err error
		check.Kind = plan.Returns
		if check.Want, err = module.ParseValue(req.Expect); err != nil {
			return check, err
		}
		if check.Want, err = observed.Built(check.Want); err != nil {
			return check, err
		}
	}
	if results := observed.Report.Target.Callable.Fallible; results > 0 {
		return req.asResults(module, check, results), nil
	}
	return check, nil
}

// asResults fits a check to a function that returns its error, as Go's do: an
// expected value gains a nil error, and an expected error becomes a result.
func (req Request) asResults(module lang.Module, check plan.Check, count int) plan.Check {
	results := make([]plan.Value, count)
	for i := range results {
		results[i].Kind = plan.Opaque
	}
	switch {
	case req.Raises == "panic":
		return plan.Check{Kind: plan.Throws, Want: plan.Value{Kind: plan.Opaque}}
	case req.Raises != "":
		results[count-1] = plan.Value{Kind: plan.Error, Name: "error"}
		if sentinel, err := module.ParseValue(req.Raises); err == nil && sentinel.Kind == plan.Ref {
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
