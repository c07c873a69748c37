package diagnostics

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"assay/internal/code/index"
	"assay/internal/runner"
	"assay/internal/workspace/project"
)

// databaseName is the file that coverage.py, and so `pytest --cov`, always
// leaves. It lists only the lines that ran. Which others count is for
// coverage.py to say, and that loads the project's plugins.
const databaseName = ".coverage"

// databaseOf returns a project's coverage.py database, or nil.
func databaseOf(p *project.Project) (path string, info os.FileInfo) {
	if p.Language != project.Python {
		return "", nil
	}
	for _, dir := range []string{p.Root, p.Workspace} {
		path = filepath.Join(dir, databaseName)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path, info
		}
	}
	return "", nil
}

// hintAtDatabase says how to export the database, if it would tell more of a
// file than the reports do.
func (w *Workspace) hintAtDatabase(source *index.Source) {
	// The user has said which reports to read.
	if w.options.Reports != nil {
		return
	}
	path, info := databaseOf(source.Project)
	// The export of an old database would pass for a fresh report.
	if info == nil || source.Modified.After(info.ModTime()) {
		return
	}
	supersedes := func(report *loadedReport) bool {
		return report != nil && !report.info.ModTime().Before(info.ModTime()) && report.listsPython()
	}
	for _, at := range w.places(source) {
		if supersedes(w.reports[at.path]) {
			return
		}
	}
	if !supersedes(w.runs[runKey(source.Project)]) {
		w.problem(fmt.Errorf("%s is coverage.py's own database, and was not read; run 'coverage lcov' beside it to export a report", path))
	}
}

func (r *loadedReport) listsPython() bool {
	if r.Report == nil {
		return false
	}
	for path := range r.Files {
		if project.LanguageOf(path) == project.Python {
			return true
		}
	}
	return false
}

// exportDatabase stands in for a run that collected no tests: the project may
// run them another way, such as `coverage run manage.py test`.
func (w *Workspace) exportDatabase(ctx context.Context, request runner.Request, result *RunResult) error {
	path, info := databaseOf(request.Project)
	if info == nil || !request.Coverage {
		return nil
	}
	files, err := runner.ExportCoverage(ctx, request.Project, path, request.Scratch)
	if err != nil {
		result.Notes = append(result.Notes, err.Error())
		return ctx.Err()
	}
	return w.keepCoverage(request.Project, files, info.ModTime(), &loadedReport{info: info, name: databaseName})
}
