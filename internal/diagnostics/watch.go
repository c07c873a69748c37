package diagnostics

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"assay/internal/disk"
	"assay/internal/workspace/project"
)

// settleTime is how long the disk must be quiet before changes are read, so
// that a report is not read half written.
const settleTime = 100 * time.Millisecond

// watcher follows folders. A nil watcher follows nothing.
type watcher struct {
	events  *fsnotify.Watcher
	problem func(error)

	mu      sync.Mutex
	folders map[string]bool
	// reports holds each path where a report may appear, and its folder.
	reports map[string]bool
}

// mostFolders is low where the system needs an open file for each watched one.
func mostFolders() int {
	if runtime.GOOS == "linux" || runtime.GOOS == "windows" {
		return math.MaxInt
	}
	return 200
}

func (w *Workspace) watch() *watcher {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		w.problem(fmt.Errorf("changes made outside the editor will be missed: %w", err))
		return nil
	}
	self := &watcher{events: events, problem: w.problem, folders: map[string]bool{}, reports: map[string]bool{}}
	w.work.Go(func() {
		defer events.Close()
		var settled <-chan time.Time
		pending := map[string]bool{}
		for {
			select {
			case <-w.life.Done():
				return
			case event := <-events.Events:
				w.guarded(func() {
					if self.matters(event) {
						pending[event.Name], settled = true, time.After(settleTime)
					}
				})
			case <-events.Errors:
				// Events were lost. A manifest's name asks for everything again.
				pending["go.mod"], settled = true, time.After(settleTime)
			case <-settled:
				for path := range pending {
					w.Touch(path)
				}
				clear(pending)
				w.changed()
			}
		}
	})
	return self
}

func (w *watcher) matters(event fsnotify.Event) bool {
	path := event.Name
	w.mu.Lock()
	isReport, isFolder := w.reports[path], w.folders[path]
	w.mu.Unlock()
	if event.Has(fsnotify.Remove | fsnotify.Rename) {
		defer w.forget(path)
	}
	if isReport || isFolder || project.LanguageOf(path) != "" {
		return true
	}
	return event.Op != fsnotify.Chmod && project.IsWatched(path) || event.Has(fsnotify.Create) && disk.IsFolder(path)
}

// add follows folders, and reports whether any was new.
func (w *watcher) add(folders ...string) (added bool) {
	if w == nil {
		return false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, dir := range folders {
		if !w.folders[dir] && len(w.folders) < mostFolders() {
			added = w.follow(dir) || added
		}
	}
	return added
}

func (w *watcher) follow(dir string) bool {
	err := w.events.Add(dir)
	if err == nil {
		w.folders[dir] = true
	} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fsnotify.ErrClosed) {
		w.problem(fmt.Errorf("some changes made outside the editor will be missed (%w); raise the system's limit on watched folders", err))
	}
	return err == nil
}

// expect follows the places where reports may appear, which git often ignores.
func (w *watcher) expect(places []place) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	tried := ""
	for _, p := range places {
		dir := filepath.Dir(p.path)
		w.reports[p.path], w.reports[dir] = true, true
		if !w.folders[dir] && dir != tried {
			tried = dir
			w.follow(dir)
		}
	}
}

// forget stops following a folder that has gone, with those under it.
func (w *watcher) forget(dir string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.folders[dir] {
		return
	}
	for folder := range w.folders {
		if project.Within(dir, folder) {
			delete(w.folders, folder)
			_ = w.events.Remove(folder)
		}
	}
}
