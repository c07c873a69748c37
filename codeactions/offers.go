package codeactions

import (
	"context"
	"slices"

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
	// Path, if set, replaces the file in which it is offered.
	Path string
	Options
	// Fixes is the mark that the operation clears, or nil.
	Fixes *diagnostics.Diagnostic
}

// Options are what a command takes besides its place.
type Options struct {
	// Fix asks CheckTests for tests that kill the live mutants.
	Fix bool `json:"fix,omitempty"`
	// These are as the flags of `assay gen` and `assay gate`.
	Accept        bool   `json:"accept,omitempty"`
	Base          string `json:"base,omitempty"`
	Call          string `json:"call,omitempty"`
	Changed       bool   `json:"changed,omitempty"`
	KnownFailures bool   `json:"knownFailures,omitempty"`
	Refactor      bool   `json:"refactor,omitempty"`
	Strict        bool   `json:"strict,omitempty"`
	Update        bool   `json:"update,omitempty"`
	// Answer and Case are for Review. Case names the case to drop, or the question that is answered.
	Answer string `json:"answer,omitempty"`
	Case   string `json:"case,omitempty"`
}

// cursor describes some lines of a file.
type cursor struct {
	// symbol is the test, or the public function, method, class or object there.
	symbol string
	// fileHasAPI says that the file has a public function somewhere.
	fileHasAPI bool
	// tested says that symbol is a test, or that a named test reaches it.
	tested bool
	// canAsk says that the editor prompts for what a command lacks.
	canAsk bool
	// untested is symbol's untested-api mark. The others are the first of their kind there.
	untested, gap, weak, bug *diagnostics.Diagnostic
}

// menu is in the order that it is shown.
var menu = []func(cursor) (Offer, bool){
	offerCoverGap,
	offerCatch,
	offerFailingTest,
	offerGenerateForSymbol,
	offerGenerateForFile,
	offerAddRegression,
	offerRunTests,
	offerCheckTests,
}

// Offers lists what applies to the lines from first to last, counting from 1.
// marks are those of the file that the user can see.
func (s Session) Offers(ctx context.Context, source *index.Source, marks []diagnostics.Diagnostic, first, last int) (offers []Offer) {
	at := cursorAt(s.Workspace, source, first)
	at.canAsk = s.CanAsk
	for _, offer := range s.ReviewOffers(ctx, source.Path) {
		if offer.Answer != drop || first <= offer.Line && offer.Line <= last {
			offers = append(offers, offer)
		}
	}
	for _, mark := range marks {
		overlaps := mark.Line <= last && first <= mark.EndLine
		switch {
		case mark.Code == diagnostics.UntestedAPI && mark.Symbol == at.symbol:
			at.untested = &mark
		case mark.Code == diagnostics.CoverageGap && overlaps && at.gap == nil:
			at.gap = &mark
		case mark.Code == diagnostics.WeakTest && overlaps && at.weak == nil:
			at.weak = &mark
		case mark.Code == diagnostics.SuspectedBug && overlaps && at.bug == nil:
			at.bug = &mark
		case overlaps:
			offers = withNew(offers, s.gateOffers(source, &mark))
		}
	}
	for _, entry := range menu {
		if offer, applies := entry(at); applies {
			offers = withNew(offers, []Offer{offer})
		}
	}
	if s.Memory == nil {
		return offers
	}
	return slices.Concat(s.questionOffers(source.Path), offers, s.reportOffers(source.Path))
}

func withNew(offers, more []Offer) []Offer {
	for _, offer := range more {
		if !slices.ContainsFunc(offers, func(old Offer) bool { return old.Title == offer.Title }) {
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
	at := cursor{fileHasAPI: len(source.API()) > 0}
	if d != nil && isOffered(source, d.Symbol) {
		at.symbol, at.tested = d.Symbol, len(w.Tests(source.Path, d.Symbol)) > 0
	}
	return at
}
