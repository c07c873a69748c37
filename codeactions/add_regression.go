package codeactions

// AddRegressionTest is the command that pins what a function does now and did not at the base.
const AddRegressionTest = "assay.addRegressionTest"

// offerAddRegression applies wherever tests can be generated for a declaration.
// Taking it says that any change to the declaration is meant.
func offerAddRegression(at Cursor) (Offer, bool) {
	_, applies := offerGenerateForSymbol(at)
	return Offer{Title: "Add regression test for " + at.Symbol, Command: AddRegressionTest, Symbol: at.Symbol}, applies
}
