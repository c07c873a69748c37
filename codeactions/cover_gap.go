package codeactions

import (
	"context"
	"errors"

	"assay/generator"
)

// CoverGap is the command that writes one test for a line that never ran.
const CoverGap = "assay.coverGap"

const coverTitle = "Generate a test that covers this"

// offerCoverGap applies on a coverage-gap mark, and declines elsewhere.
func offerCoverGap(at cursor) (Offer, bool) {
	if at.gap == nil {
		return Offer{}, false
	}
	return Offer{Title: coverTitle, Command: CoverGap, Line: at.gap.Line, Fixes: at.gap}, true
}

// CoverGap writes one test that runs a line, and clears the mark of its gap.
func (s Session) CoverGap(ctx context.Context, at Place) (*generator.Result, Outcome, error) {
	if at.Line < 1 {
		return nil, Outcome{}, errors.New(CoverGap + " needs the line to cover, counting from 1")
	}
	result, outcome, err := s.Generate(ctx, s.requestFor(generator.Target{Path: at.Path, Line: at.Line}))
	if err != nil {
		return nil, Outcome{}, err
	}
	wroteTest := result.Summary.TestsGenerated > 0 && s.Apply != nil
	if wroteTest && s.Workspace != nil {
		s.Workspace.CloseGap(ctx, at.Path, at.Line, closers(outcome.Edits))
	}
	return result, outcome, nil
}
