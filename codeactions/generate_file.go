package codeactions

// offerGenerateForFile applies anywhere in a source file that has a public
// function. It declines in a test file, and in one of types and constants.
func offerGenerateForFile(at Cursor) (Offer, bool) {
	return Offer{Title: "Generate tests for this file", Command: GenerateTests}, at.FileHasAPI
}
