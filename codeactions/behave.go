package codeactions

import (
	"context"
	"errors"
	"fmt"

	"assay/internal/behave"
	"assay/internal/english"
)

// Behave has an agent carry out behavioural tests. There is no answer if a test got no verdict.
func (s Session) Behave(ctx context.Context, options behave.Options) (*behave.Report, Outcome, error) {
	switch {
	case len(options.Files) == 0:
		return nil, Outcome{}, errors.New("name the markdown files to run, such as tests/*-behavioral.md")
	case options.Timeout < 0 || !(options.MaxCostUSD >= 0): // NaN fails too.
		return nil, Outcome{}, errors.New("--timeout and --max-cost cannot be negative; 0 is no limit")
	}
	options.Dir = s.Dir
	report, err := behave.Run(ctx, options)
	if err != nil {
		return nil, Outcome{}, err
	}
	outcome := Outcome{Answer: answer(report.Failed == 0)}
	outcome.Report = fmt.Sprintf("\n%d passed, %d failed, %d without a verdict.\n", report.Passed, report.Failed, report.Errors)
	if report.Errors > 0 {
		outcome.Answer, outcome.Message = NoAnswer, english.Count(report.Errors, "test")+" got no verdict"
	}
	return report, outcome, nil
}
