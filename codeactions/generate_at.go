package codeactions

import (
	"context"

	"assay/generator"
)

// GenerateTests is the command behind both offers to generate tests.
const GenerateTests = "assay.generateTests"

// offerGenerateForSymbol applies inside a public function, class or object. It
// declines in a private one, which a test could not import.
func offerGenerateForSymbol(at cursor) (Offer, bool) {
	offer := Offer{Title: "Generate tests for " + at.symbol, Command: GenerateTests, Symbol: at.symbol, Fixes: at.untested}
	return offer, at.symbol != "" && at.fileHasAPI
}

// offerGenerateForFile applies anywhere in a source file that has a public
// function. It declines in a test file, and in one of types and constants.
func offerGenerateForFile(at cursor) (Offer, bool) {
	return Offer{Title: "Generate tests for this file", Command: GenerateTests}, at.fileHasAPI
}

// GenerateAt writes tests for one declaration, or for whole files and folders. In an editor it asks
// before it pins a result that has changed, unless the options accept that.
func (s Session) GenerateAt(ctx context.Context, at Place, given Options, others ...string) (*generator.Result, Outcome, error) {
	at, err := s.publicAt(ctx, at)
	if err != nil {
		return nil, Outcome{}, err
	}
	request := s.requestFor(generator.Target{Path: at.Path, Symbol: at.Symbol})
	for _, path := range others {
		request.Targets = append(request.Targets, generator.Target{Path: path})
	}
	request.Changed, request.Base, request.Update = given.Changed, given.Base, given.Update
	request.ListsBroken = s.Memory != nil && !given.Accept
	return s.Generate(ctx, request)
}
