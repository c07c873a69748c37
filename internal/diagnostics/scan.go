package diagnostics

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"assay/internal/code/index"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// batchSize is how many files are read between looks at what is open.
const batchSize = 256

// chooseRoots starts and stops scans to match the folders and the open files.
// A project may reach above its folder, and its tests may be up there.
func (w *Workspace) chooseRoots() {
	wanted := slices.Clone(w.folders)
	home, _ := os.UserHomeDir()
	for path := range w.buffers {
		if project.LanguageOf(path) == "" || len(w.folders) > 0 && !withinAny(w.folders, path) {
			continue
		}
		p := w.reader.Project(path)
		if p != nil && p.Workspace != home && p.Workspace != filepath.Dir(p.Workspace) && !withinAny(wanted, p.Workspace) {
			wanted = append(wanted, p.Workspace)
		}
	}
	for _, root := range wanted {
		if w.roots[root] == nil {
			w.scanRoot(root, false)
		}
	}
	for root, stop := range w.roots {
		// A root above a folder stays when its last file closes.
		if !slices.Contains(wanted, root) && !slices.ContainsFunc(w.folders, func(dir string) bool { return project.Within(root, dir) }) {
			stop()
			delete(w.roots, root)
			w.dropRoot(root)
		}
	}
}

func (w *Workspace) dropRoot(root string) {
	others := slices.Collect(maps.Keys(w.roots))
	for _, path := range w.index.Paths() {
		if project.Within(root, path) && !withinAny(others, path) {
			w.index.Remove(path)
		}
	}
}

func (w *Workspace) scanRoot(root string, again bool) {
	if stop := w.roots[root]; stop != nil {
		stop()
	}
	ctx, stop := context.WithCancel(w.life)
	w.roots[root] = stop
	w.scan(ctx, root, again)
}

// rescan reads everything again, since settings decide what each file is.
func (w *Workspace) rescan() {
	w.reader = &index.Reader{Problem: w.problem}
	w.index.Relink()
	for root := range w.roots {
		w.scanRoot(root, true)
	}
}

// scan indexes dir in the background. With again it replaces what is there.
func (w *Workspace) scan(ctx context.Context, dir string, again bool) {
	w.scans++
	clear(w.early)
	reader := w.reader
	w.work.Go(func() {
		defer w.progress(func() {
			if w.scans--; w.scans == 0 && ctx.Err() == nil {
				w.index.Link()
			}
		})
		w.guarded(func() {
			paths, err := w.list(dir)
			if err != nil {
				w.problem(fmt.Errorf("%s: %w", dir, err))
			}
			w.readAll(ctx, reader, paths, w.takeStock(dir, paths, again))
		})
	})
}

// takeStock brings the index into line with the listing of dir, and says for
// each listed path whether it must be read.
func (w *Workspace) takeStock(dir string, paths []string, again bool) (unread map[string]bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	unread = map[string]bool{}
	for _, path := range paths {
		unread[path] = again || w.index.Source(path) == nil
	}
	if again {
		w.drop(func(path string) bool { return project.Within(dir, path) && !unread[path] && !w.isListed(path, false) })
	}
	for path := range w.buffers {
		if project.Within(dir, path) && (again || w.index.Source(path) == nil) {
			w.refresh(path)
		}
	}
	return unread
}

// list walks again if a folder changed before its watch began.
func (w *Workspace) list(dir string) ([]string, error) {
	for {
		// The margin is for file systems with coarse clocks.
		started := time.Now().Add(-2 * time.Second)
		paths, folders, err := project.CodeFiles(dir)
		if !w.watcher.add(folders...) || !slices.ContainsFunc(folders, func(folder string) bool {
			info, err := os.Stat(folder)
			return err != nil || info.ModTime().After(started)
		}) {
			return paths, err
		}
	}
}

func (w *Workspace) readAll(ctx context.Context, reader *index.Reader, paths []string, unread map[string]bool) {
	read := func(batch []string) {
		batch = slices.DeleteFunc(slices.Clone(batch), func(path string) bool { return !unread[path] })
		for _, path := range batch {
			unread[path] = false
		}
		_ = reader.ReadAll(ctx, batch, func(source *index.Source) {
			w.mu.Lock()
			defer w.mu.Unlock()
			old := w.index.Source(source.Path)
			if ctx.Err() == nil && w.buffers[source.Path] == nil && (old == nil || !old.Modified.After(source.Modified)) {
				w.set(source)
			}
		})
	}
	for batch := range slices.Chunk(paths, batchSize) {
		if open := w.waiting(unread); len(open) > 0 && len(paths) > 2*batchSize && ctx.Err() == nil {
			read(resolve.FindImporters(ctx, besideAny(reader, paths, open)).Of(open))
			w.progress(func() {
				for _, path := range open {
					w.early[path] = true
				}
			})
		}
		read(batch)
	}
}

// besideAny returns the paths that share a language and a workspace with an open file.
func besideAny(reader *index.Reader, paths, open []string) []string {
	var beside []string
	for _, file := range open {
		p := reader.Project(file)
		for _, path := range paths {
			if project.LanguageOf(path) == project.LanguageOf(file) && (p == nil || project.Within(p.Workspace, path)) {
				beside = append(beside, path)
			}
		}
	}
	slices.Sort(beside)
	return slices.Compact(beside)
}

// waiting lists the open files of a scan that have had no early answer.
func (w *Workspace) waiting(listed map[string]bool) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var open []string
	for path := range w.buffers {
		if _, ok := listed[path]; ok && !w.early[path] {
			open = append(open, path)
		}
	}
	return open
}

// progress records a scan's news and wakes whoever waits for it.
func (w *Workspace) progress(record func()) {
	w.mu.Lock()
	w.guarded(record)
	close(w.progressed)
	w.progressed = make(chan struct{})
	w.mu.Unlock()
	w.changed()
}
