package codeactions

// RunTests is the command that runs a test, or the tests that reach a function.
const RunTests = "assay.runTests"

// offerRunTests applies in a test, and in a function that a test reaches. It
// declines where there would be nothing to run.
func offerRunTests(at Cursor) (Offer, bool) {
	return Offer{Title: "Run tests for " + at.Symbol, Command: RunTests, Symbol: at.Symbol}, at.Tested
}
