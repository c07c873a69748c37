package diagnostics

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"assay/internal/code/index"
	"assay/internal/coverage"
	"assay/internal/workspace/project"
)

// place is where a report may be, and the folder that its tests ran from.
type place struct{ path, root string }

// loadedReport is a report as last read. Report is nil if it was unreadable.
type loadedReport struct {
	*coverage.Report
	info os.FileInfo
	// name is how messages call it.
	name string
	// overlay is the unsaved text that the tests ran on.
	overlay map[string][]byte
	// measures are kept for open files, so that they outlast edits and saves.
	measures map[string]*measure
}

// ReportError is a coverage report that cannot be used.
type ReportError struct{ error }

func (e ReportError) Unwrap() error { return e.error }

func (w *Workspace) places(source *index.Source) []place {
	p := source.Project
	var places []place
	for _, path := range slices.Concat(w.options.Reports, w.extra) {
		places = append(places, place{path, w.rootFor(path, p)})
	}
	if w.options.Reports != nil {
		return places
	}
	roots := []string{p.Root, p.Workspace}
	if source.Language == project.Go {
		roots = append(roots, filepath.Dir(source.Path))
	}
	for _, dir := range w.folders {
		if project.Within(dir, source.Path) {
			roots = append(roots, dir)
		}
	}
	for i, root := range roots {
		if !slices.Contains(roots[:i], root) {
			for _, path := range coverage.Places(root) {
				places = append(places, place{path, root})
			}
		}
	}
	return places
}

// rootFor guesses where the tests behind a named report ran.
func (w *Workspace) rootFor(report string, p *project.Project) string {
	for _, dir := range w.folders {
		if project.Within(dir, report) {
			return dir
		}
	}
	return p.Workspace
}

// load returns the report at a place, reading it only if it has changed.
func (w *Workspace) load(at place) *loadedReport {
	info, err := os.Stat(at.path)
	if err != nil {
		delete(w.reports, at.path)
		return nil
	}
	if old := w.reports[at.path]; old != nil && old.info.ModTime().Equal(info.ModTime()) && old.info.Size() == info.Size() {
		return old
	}
	loaded := &loadedReport{info: info, name: at.path, measures: map[string]*measure{}}
	if rel, err := filepath.Rel(at.root, at.path); err == nil && filepath.IsLocal(rel) {
		loaded.name = filepath.ToSlash(rel)
	}
	w.reports[at.path] = loaded
	switch loaded.Report, err = coverage.Read(at.path, coverage.Options{Root: at.root}); {
	case err != nil:
		w.problem(ReportError{err})
	case len(loaded.Ambiguous) > 0:
		w.problem(errors.New(loaded.Ambiguous[0]))
	case len(loaded.Files) == 0 && len(loaded.Unmapped) > 0:
		w.problem(ReportError{fmt.Errorf("%s: it lists no file that is here, only ones such as %s; run the tests with coverage again", at.path, loaded.Unmapped[0])})
	}
	return loaded
}

// reportsFor returns the reports to believe about a file: all that were named,
// or else the newest that lists it.
func (w *Workspace) reportsFor(source *index.Source) []*loadedReport {
	places := w.places(source)
	w.watcher.expect(places)
	var named []*loadedReport
	var newest *loadedReport
	for i, at := range places {
		switch loaded := w.load(at); {
		case loaded == nil || loaded.Report == nil || loaded.Files[source.Path] == nil:
		case i < len(w.options.Reports)+len(w.extra):
			named = append(named, loaded)
		// One run may write several formats, and the places list the best first.
		case newest == nil || loaded.Modified.Sub(newest.Modified) > time.Second:
			newest = loaded
		}
	}
	own := w.runs[runKey(source.Project)]
	if own != nil && own.Files[source.Path] != nil && (newest == nil || !newest.Modified.After(own.info.ModTime())) {
		newest = own
	}
	if newest != nil && !slices.Contains(named, newest) {
		return append(named, newest)
	}
	return named
}

// measured returns the current coverage of a file, or nil. If there is none
// because the file is newer than a report, it names that report.
func (w *Workspace) measured(ctx context.Context, source *index.Source, text []byte) (m *measure, stale string) {
	reports := w.reportsFor(source)
	w.hintAtDatabase(source)
	if len(reports) == 0 {
		return nil, ""
	}
	newest := slices.MaxFunc(reports, func(a, b *loadedReport) int { return a.Modified.Compare(b.Modified) })
	if kept := newest.measures[source.Path]; kept != nil {
		return kept, ""
	}
	saved, modified, err := index.ReadFile(source.Path)
	if unsaved, ok := newest.overlay[source.Path]; ok {
		saved, modified, err, reports = unsaved, time.Time{}, nil, []*loadedReport{newest}
	}
	var files []*coverage.File
	for _, report := range reports {
		if err == nil && !modified.After(report.Modified) {
			files = append(files, report.Files[source.Path])
		}
	}
	if SameText(saved, text) {
		saved = text
	}
	if len(files) > 0 {
		m = measureFile(ctx, source.Path, saved, coverage.Merge(files...))
	}
	if m == nil {
		return nil, newest.name
	}
	m.name, m.since = newest.name, newest.Modified
	if w.buffers[source.Path] != nil {
		newest.measures[source.Path] = m
	}
	return m, ""
}

func (w *Workspace) forgetMeasures(path string) {
	for _, reports := range []map[string]*loadedReport{w.reports, w.runs} {
		for _, report := range reports {
			delete(report.measures, path)
		}
	}
}
