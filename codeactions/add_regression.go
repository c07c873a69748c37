package codeactions

import (
	"context"

	"assay/generator"
)

// AddRegressionTest is the command that pins what a function does now and did not at the base.
const AddRegressionTest = "assay.addRegressionTest"

// offerAddRegression applies wherever tests can be generated for a declaration.
// Taking it says that any change to the declaration is meant.
func offerAddRegression(at cursor) (Offer, bool) {
	_, applies := offerGenerateForSymbol(at)
	return Offer{Title: "Add regression test for " + at.symbol, Command: AddRegressionTest, Symbol: at.symbol}, applies
}

// offerFailingTest applies on a suspected-bug mark, in an editor that can ask what the call should do.
func offerFailingTest(at cursor) (Offer, bool) {
	if at.bug == nil || !at.canAsk {
		return Offer{}, false
	}
	return Offer{Title: "Add a failing test for this", Command: AddRegressionTest, Symbol: at.bug.Symbol, Options: Options{Call: at.bug.Detail}, Fixes: at.bug}, true
}

// Regression says what to pin. Each field is optional, and as in generator.Request.
type Regression struct{ Base, Call, Expect, Raises string }

// AddRegressionTest pins a result that differs from the base's, or the contract
// of an unchanged function, or the one call that is given. A changed function
// in which no difference is found gets no test, and the answer is No.
func (s Session) AddRegressionTest(ctx context.Context, at Place, given Regression) (*generator.Result, Outcome, error) {
	at, err := s.publicAt(ctx, at)
	if err != nil {
		return nil, Outcome{}, err
	}
	request := s.requestFor(generator.Target{Path: at.Path, Symbol: at.Symbol})
	request.Kinds = []string{generator.Regression}
	request.Base, request.Call, request.Expect, request.Raises = given.Base, given.Call, given.Expect, given.Raises
	return s.Generate(ctx, request)
}
