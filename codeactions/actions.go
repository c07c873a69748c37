// Package codeactions holds what assay offers at a place in a file, and what
// taking each offer does. It knows no editor protocol. Listing offers runs
// nothing, and no action writes a file: it returns edits.
package codeactions

import "assay/generator"

// Cursor describes a place in a source file. Lines count from 1.
type Cursor struct {
	// Symbol is the public function, method, class or object there, or "".
	Symbol string
	// FileHasAPI says that the file has a public function somewhere.
	FileHasAPI bool
	// Untested says that Symbol is marked untested-api.
	Untested bool
	// Tested says that Symbol is a test, or that a named test reaches it.
	Tested bool
	// GapLine is the first line of the coverage gap there, or 0.
	GapLine int
}

// Offer is an action that applies at a Cursor.
type Offer struct {
	Title   string
	Command string
	// Symbol and Line, where set, narrow the command from the whole file.
	Symbol string
	Line   int
	// Fixes is the code of the diagnostic that the action clears, or "".
	Fixes string
}

// actions are in the order that a menu shows them.
var actions = []func(Cursor) (Offer, bool){
	offerCoverGap,
	offerGenerateForSymbol,
	offerGenerateForFile,
	offerAddRegression,
	offerRunTests,
}

// List returns the offers at a place.
func List(at Cursor) []Offer {
	var offers []Offer
	for _, action := range actions {
		if offer, ok := action(at); ok {
			offers = append(offers, offer)
		}
	}
	return offers
}

// Edit is the new text of one file.
type Edit struct {
	// Path is absolute.
	Path string
	// Before is the text that After was made from, or nil for a new file.
	Before []byte
	After  []byte
}

// Outcome is what an action that writes tests has to show.
type Outcome struct {
	// Edits come with the test file to show first.
	Edits []Edit
	// Message is one plain account of what was written and what was not.
	Message string
	// Incomplete says that something was skipped or a suspected bug was found.
	Incomplete bool
	Result     *generator.Result
}
