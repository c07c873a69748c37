package codeactions

import (
	"context"

	"assay/internal/behave"
	"assay/internal/english"
)

// Behave has an agent carry out behavioural tests. There is no answer if a test got no verdict.
func (s Session) Behave(ctx context.Context, options behave.Options) (*behave.Report, Outcome, error) {
	options.Dir = s.Dir
	report, err := behave.Run(ctx, options)
	switch {
	case err != nil:
		return nil, Outcome{}, err
	case report.Errors > 0:
		return report, Outcome{Answer: NoAnswer, Message: english.Count(report.Errors, "test") + " got no verdict"}, nil
	}
	return report, Outcome{Answer: answer(report.Failed == 0)}, nil
}
