package diagnostics

import (
	"context"
	"slices"

	"assay/internal/code/index"
)

// TestEdit is a test file before and after it got tests for one mark. Before is nil for a new file.
type TestEdit struct {
	Path          string
	Before, After []byte
}

// version is one text of a file.
type version struct {
	path string
	hash uint64
}

// closing has the texts that some test files had before they got the tests that closed a mark.
type closing []version

// closingOf lets the other marks stay, though their tests are now newer than they are.
func (w *Workspace) closingOf(edits []TestEdit) (c closing) {
	for _, edit := range edits {
		before := version{edit.Path, index.Hash(edit.Before)}
		w.excused[before], w.excused[version{edit.Path, index.Hash(edit.After)}] = true, true
		c = append(c, before)
	}
	return c
}

// stands reports whether a mark was closed, and that has not been undone.
func (w *Workspace) stands(c closing) bool {
	return slices.ContainsFunc(c, func(before version) bool {
		now := w.index.Source(before.path)
		return now != nil && now.Hash != before.hash
	})
}

// CloseGap notes that a test was written, and passed, for the gap on a line of path.
func (w *Workspace) CloseGap(ctx context.Context, path string, line int, edits []TestEdit) {
	w.mu.Lock()
	defer w.changed()
	defer w.mu.Unlock()
	closedBy, text := w.closingOf(edits), w.text(path)
	source, _ := w.sourceOf(ctx, path, text)
	if source == nil || source.Project == nil {
		return
	}
	measured, _ := w.measured(ctx, source, text)
	for i := range source.Decls {
		if d := &source.Decls[i]; measured.of(d, text) != nil {
			gaps := measured.of(d, text).gaps
			for j, g := range gaps {
				if g.Line <= line-d.Line && line-d.Line <= g.EndLine {
					gaps[j].closedBy = closedBy
				}
			}
		}
	}
}
