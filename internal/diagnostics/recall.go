package diagnostics

import (
	"context"
	"strings"
	"time"

	"assay/internal/code/index"
	"assay/internal/code/outline"
	"assay/internal/tests"
	"assay/internal/workspace/project"
)

// This file answers what an operation asks of the files as the user now sees them.

// current runs work once all that the editor has said is applied.
func (w *Workspace) current(ctx context.Context, work func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	_ = w.catchUp(ctx) // It fails only when no one waits for the answer.
	work()
}

// Text returns a file, saved or not, or nil.
func (w *Workspace) Text(ctx context.Context, path string) (text []byte) {
	w.current(ctx, func() { text = w.text(path) })
	return text
}

// Source returns the outline of Text, or nil.
func (w *Workspace) Source(ctx context.Context, path string) (source *index.Source) {
	w.current(ctx, func() { source, _ = w.sourceOf(ctx, path, w.text(path)) })
	return source
}

// LineOf returns where a declaration is named, or 0.
func (w *Workspace) LineOf(ctx context.Context, path, symbol string) (line int) {
	w.current(ctx, func() { line = w.lineOf(ctx, path, symbol) })
	return line
}

func (w *Workspace) lineOf(ctx context.Context, path, symbol string) int {
	if source, _ := w.sourceOf(ctx, path, w.text(path)); source != nil {
		for i := range source.Decls {
			if d := &source.Decls[i]; goesBy(d, symbol) {
				return d.Name.Line
			}
		}
	}
	return 0
}

// goesBy reports whether a declaration is what the engine calls symbol.
func goesBy(d *outline.Decl, symbol string) bool {
	return d.Symbol == strings.TrimSuffix(symbol, ".setter") || outline.IsSameRoute(d.Symbol, symbol)
}

type skip struct {
	reason string
	since  time.Time
}

// SetSkip keeps why a declaration got no test, or with no symbol why a whole file did. An empty reason forgets that.
func (w *Workspace) SetSkip(ctx context.Context, path, symbol, reason string) {
	defer w.changed()
	w.current(ctx, func() {
		text := w.text(path)
		source, _ := w.sourceOf(ctx, path, text)
		if source == nil {
			return
		}
		if w.skips[path] == nil {
			w.skips[path] = map[functionKey]skip{}
		}
		for _, d := range source.API() {
			if symbol == "" || goesBy(d, symbol) {
				w.skips[path][keyOf(d, text)] = skip{reason, time.Now()}
			}
		}
	})
}

// Failed counts the failures of some tests in their last runs. One that has been edited since has none.
func (w *Workspace) Failed(ctx context.Context, refs []index.Ref) (count int) {
	w.current(ctx, func() {
		for _, test := range refs {
			for _, m := range w.marks[test.Path] {
				isIts := m.Symbol == "" || m.in.symbol == test.Symbol || tests.IsUnder(project.LanguageOf(test.Path), test.Symbol, m.Symbol)
				if m.code == FailingTest && isIts && w.placed(ctx, m).Line > 0 {
					count++
				}
			}
		}
	})
	return count
}

// EditedSince counts the sources and tests under a folder, and reports whether one is unsaved, or was saved after a time.
func (w *Workspace) EditedSince(ctx context.Context, dir string, since time.Time) (files int, edited bool) {
	w.current(ctx, func() {
		now := time.Now()
		for _, path := range w.index.Paths() {
			if source := w.index.Source(path); project.Within(dir, path) {
				files++
				edited = edited || source.Unsaved || source.Modified.After(since) && source.Modified.Before(now)
			}
		}
	})
	return files, edited
}
