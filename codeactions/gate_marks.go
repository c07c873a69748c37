package codeactions

import (
	"context"
	"slices"
	"strings"

	"assay/internal/code/index"
	"assay/internal/diagnostics"
	"assay/internal/workspace/project"
	"assay/tdd"
)

// markVerdict replaces the marks of the folder's last verdict.
func (s Session) markVerdict(ctx context.Context, result *tdd.GateResult) {
	marks := map[diagnostics.Code][]diagnostics.Mark{diagnostics.WeakTest: s.weakMarks(result.Mutants, nil)}
	for _, v := range result.Violations {
		if v.File != "" {
			mark := diagnostics.Mark{Path: s.path(v.File), Line: v.Line, Message: inWords.Replace(v.Message), Detail: string(v.Reason)}
			marks[diagnostics.GateViolation] = append(marks[diagnostics.GateViolation], mark)
		}
	}
	for _, d := range result.Differences {
		mark := diagnostics.Mark{Path: s.path(d.File), Symbol: d.Symbol, Message: sayDifference(d)}
		marks[diagnostics.ChangedResult] = append(marks[diagnostics.ChangedResult], mark)
	}
	// Marks that start at one place are shown in this order.
	for _, code := range []diagnostics.Code{diagnostics.GateViolation, diagnostics.ChangedResult, diagnostics.WeakTest} {
		found := marks[code]
		for i := range found {
			found[i].Origin = s.Dir
		}
		s.Workspace.SetMarks(ctx, code, found, func(old diagnostics.Mark) bool {
			isAgain := func(m diagnostics.Mark) bool { return m.Path == old.Path && m.Line == old.Line }
			return old.Origin == s.Dir || slices.ContainsFunc(found, isAgain)
		})
	}
	if result.FinalTestsPassed {
		s.Workspace.SetMarks(ctx, diagnostics.FailingTest, nil, func(old diagnostics.Mark) bool { return project.Within(s.Dir, old.Path) })
	}
}

// gateOffers lists the fixes of a mark that a verdict left.
func (s Session) gateOffers(source *index.Source, mark *diagnostics.Diagnostic) (offers []Offer) {
	if s.Memory == nil || mark.Code != diagnostics.GateViolation && mark.Code != diagnostics.ChangedResult {
		return nil
	}
	var v verdict
	s.Memory.with(func() { v = s.Memory.verdicts[s.Dir] })
	switch reason := tdd.Reason(mark.Detail); {
	case source.Role != index.OwnCode:
	case reason == tdd.CoverageTooLow:
		offers = append(offers, Offer{Title: coverTitle, Command: CoverGap, Line: mark.Line})
	case mark.Symbol == "" || !isOffered(source, mark.Symbol):
	case reason == tdd.TestsTooWeak:
		offers = append(offers, Offer{Title: "Add tests that check " + mark.Symbol, Command: CheckTests, Symbol: mark.Symbol, Options: Options{Fix: true}})
	case reason != tdd.TestsNotGreen && reason != tdd.TestsWeakened:
		offers = append(offers, Offer{Title: "Pin the new results of " + mark.Symbol, Command: AddRegressionTest, Symbol: mark.Symbol, Options: Options{Base: v.base, Accept: true}})
	}
	for _, offer := range v.offers {
		if strings.Contains(mark.Message, offer.Title) {
			offers = append(offers, offer)
		}
	}
	for i := range offers {
		offers[i].Fixes = mark
	}
	return offers
}
