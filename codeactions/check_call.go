package codeactions

import (
	"context"
	"errors"

	"assay/generator"
	"assay/internal/engine/pipeline"
)

// CallCheck is what a prompt for a regression test shows.
type CallCheck struct {
	Symbol string `json:"symbol"`
	// Example is a call that would be taken, or "" if none was found or one was given.
	Example string `json:"example"`
	// Problem says why what was given would be refused, or is "".
	Problem string `json:"problem"`
}

// CheckCall reads a call and its expected result as AddRegressionTest would. With no call, it finds an example.
func (s Session) CheckCall(ctx context.Context, at Place, given Regression) (*CallCheck, error) {
	at, err := s.publicAt(ctx, at)
	if err != nil {
		return nil, err
	}
	if at.Symbol == "" {
		return nil, errors.New("put the cursor in a public function to add a regression test")
	}
	check, request := &CallCheck{Symbol: at.Symbol}, s.requestFor(generator.Target{Path: at.Path, Symbol: at.Symbol})
	request.Dir, request.Overlay, request.Call, request.Expect = s.Dir, s.Overlay, given.Call, given.Expect
	if given.Call == "" {
		check.Example, err = pipeline.ExampleCall(ctx, request)
	} else if err = pipeline.CheckTyped(ctx, request); errors.As(err, new(pipeline.RequestError)) {
		check.Problem, err = err.Error(), nil
	}
	return check, err
}
