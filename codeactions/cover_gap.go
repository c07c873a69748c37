package codeactions

// CoverGap is the command that writes one test for a line that never ran.
const CoverGap = "assay.coverGap"

// offerCoverGap applies on a coverage-gap mark, and declines elsewhere.
func offerCoverGap(at Cursor) (Offer, bool) {
	return Offer{Title: "Generate a test that covers this", Command: CoverGap, Line: at.GapLine, Fixes: "coverage-gap"}, at.GapLine > 0
}
