package codeactions

// GenerateTests is the command behind both offers to generate tests.
const GenerateTests = "assay.generateTests"

// offerGenerateForSymbol applies inside a public function, class or object. It
// declines in a private one, which a test could not import.
func offerGenerateForSymbol(at Cursor) (Offer, bool) {
	offer := Offer{Title: "Generate tests for " + at.Symbol, Command: GenerateTests, Symbol: at.Symbol}
	if at.Untested {
		offer.Fixes = "untested-api"
	}
	return offer, at.Symbol != "" && at.FileHasAPI
}
