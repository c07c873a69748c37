package codeactions

import (
	"context"

	"assay/internal/diagnostics"
)

// RefreshCoverage runs the whole suite of each project at or under the paths,
// and renews the marks of its gaps and failures.
func (s Session) RefreshCoverage(ctx context.Context, paths []string) (*diagnostics.RunResult, Outcome, error) {
	result, err := s.Workspace.RunCoverage(ctx, paths, s.runOptions())
	if err != nil {
		return nil, Outcome{}, err
	}
	return result, s.ran(result), nil
}
