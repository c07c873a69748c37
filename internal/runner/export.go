package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"assay/internal/proc"
	"assay/internal/workspace/project"
)

// ExportCoverage has the project's coverage.py turn its database into reports
// in scratch, like Report.CoverageFiles. That may run the project's plugins.
func ExportCoverage(ctx context.Context, p *project.Project, database, scratch string) ([]string, error) {
	r := &run{Request: Request{Project: p, Scratch: scratch}, report: &Report{}, output: proc.NewTail(maxOutput)}
	if err := r.prepare(ctx); err != nil {
		return nil, err
	}
	// It gets a copy, because it opens the database for writing.
	copied, lcov := filepath.Join(r.work, "database"), filepath.Join(r.work, "report.lcov")
	if err := os.WriteFile(copied, readReport(database), 0o600); err != nil {
		return nil, err
	}
	code, err := r.exec(ctx, proc.Cmd{
		Argv: []string{p.Runtime, "-B", "-m", "coverage", "lcov", "--ignore-errors", "--fail-under=0", "--data-file=" + copied, "-o", lcov},
	})
	if err != nil {
		return nil, err
	}
	if code != 0 {
		return nil, fmt.Errorf("coverage.py could not export %s: %s", database, tidy(r.output.String()))
	}
	err = r.addLcov(lcov)
	return r.report.CoverageFiles, err
}
