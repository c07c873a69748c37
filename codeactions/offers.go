package codeactions

import (
	"slices"
	"strings"

	"assay/internal/code/index"
	"assay/internal/code/outline"
	"assay/internal/diagnostics"
)

// Offer is an operation that applies at a place in a file.
type Offer struct {
	Title   string
	Command string
	// Symbol and Line, where set, narrow the command from the whole file.
	Symbol string
	Line   int
	// Fix asks CheckTests for tests that kill the live mutants.
	Fix bool
	// Fixes is the mark that the operation clears, or nil.
	Fixes *diagnostics.Diagnostic
}

// cursor describes some lines of a file.
type cursor struct {
	// symbol is the test, or the public function, method, class or object there.
	symbol string
	// fileHasAPI says that the file has a public function somewhere.
	fileHasAPI bool
	// tested says that symbol is a test, or that a named test reaches it.
	tested bool
	// untested is symbol's untested-api mark, gap the first coverage gap there, and weak the first live mutant.
	untested, gap, weak *diagnostics.Diagnostic
}

// menu is in the order that it is shown.
var menu = []func(cursor) (Offer, bool){
	offerCoverGap,
	offerCatch,
	offerGenerateForSymbol,
	offerGenerateForFile,
	offerAddRegression,
	offerRunTests,
	offerCheckTests,
}

// Offers lists what applies to the lines from first to last, counting from 1.
// marks are those of the file that the user can see.
func Offers(w *diagnostics.Workspace, source *index.Source, marks []diagnostics.Diagnostic, first, last int) []Offer {
	at := cursorAt(w, source, first)
	for _, mark := range marks {
		overlaps := mark.Line <= last && first <= mark.EndLine
		switch {
		case mark.Code == diagnostics.UntestedAPI && mark.Symbol == at.symbol:
			at.untested = &mark
		case mark.Code == diagnostics.CoverageGap && overlaps && at.gap == nil:
			at.gap = &mark
		case mark.Code == diagnostics.WeakTest && overlaps && at.weak == nil:
			at.weak = &mark
		}
	}
	var offers []Offer
	for _, entry := range menu {
		if offer, applies := entry(at); applies {
			offers = append(offers, offer)
		}
	}
	return offers
}

func cursorAt(w *diagnostics.Workspace, source *index.Source, line int) cursor {
	d := source.At(line)
	if source.Role == index.TestCode {
		if d != nil && d.Kind == outline.Test {
			return cursor{symbol: d.Symbol, tested: true}
		}
		return cursor{}
	}
	api := source.API()
	at := cursor{fileHasAPI: len(api) > 0}
	// A class is offered only if it has a method to test.
	isOrHolds := func(f *outline.Decl) bool { return strings.HasPrefix(f.Symbol+".", d.Symbol+".") }
	if d != nil && slices.ContainsFunc(api, isOrHolds) {
		at.symbol, at.tested = d.Symbol, len(w.Tests(source.Path, d.Symbol)) > 0
	}
	return at
}
