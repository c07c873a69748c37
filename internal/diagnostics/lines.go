package diagnostics

import (
	"context"
	"maps"

	"assay/internal/code/index"
	"assay/internal/code/outline"
)

// Covered says, by the lines of a text of the file at path, what ran. It leaves out the lines of an edited
// function, and those that a newer test may run. It is nil without current coverage.
func (w *Workspace) Covered(ctx context.Context, path string, text []byte) (map[int]bool, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.catchUp(ctx); err != nil {
		return nil, err
	}
	source, err := w.sourceOf(ctx, path, text)
	if source == nil || source.Role != index.OwnCode || w.index.Source(path) == nil {
		return nil, err
	}
	m, stale := w.measured(ctx, source, text)
	if m == nil && stale == "" && w.wasLeftOut(source) {
		return unrun(ctx, path, text), nil
	}
	if m == nil {
		return nil, nil
	}
	lines := map[int]bool{}
	if m.hash == source.Hash {
		maps.Copy(lines, m.whole)
	}
	for i := range source.Decls {
		d := &source.Decls[i]
		f := m.of(d, text)
		if f == nil {
			continue
		}
		hasNewer := w.hasNewerTests(path, d.Symbol, m.since, true)
		for line, hit := range f.lines {
			if lines[d.Line+line] = hit; !hit && hasNewer {
				delete(lines, d.Line+line)
			}
		}
		for _, g := range f.gaps {
			for line := g.Line; line <= g.EndLine && w.stands(g.closedBy); line++ {
				delete(lines, d.Line+line)
			}
		}
	}
	return lines, nil
}

// wasLeftOut reports whether a project was measured, and no test so much as loads one of its files.
func (w *Workspace) wasLeftOut(source *index.Source) bool {
	return w.runs[runKey(source.Project)] != nil && len(w.index.Loading(source.Path)) == 0
}

// unrun counts each statement of a file's functions as missed. It is nil for a file with none.
func unrun(ctx context.Context, path string, text []byte) map[int]bool {
	parsed, err := outline.Parse(ctx, path, text, outline.Options{Bodies: true})
	if err != nil {
		return nil
	}
	lines := map[int]bool{}
	var count func([]outline.Statement)
	count = func(statements []outline.Statement) {
		for _, s := range statements {
			lines[s.Line] = false
			for _, block := range s.Blocks {
				count(block.Statements)
			}
		}
	}
	for _, d := range parsed.Decls {
		if d.IsCallable() {
			count(d.Body)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return lines
}
