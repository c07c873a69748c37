// Package resolve finds the file that an import names, by reading files and
// manifests. It is the only package that decides this, and it runs nothing.
package resolve

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"assay/internal/disk"
	"assay/internal/workspace/manifest"
)

// Resolver remembers what it has read, so make a new one once files or
// manifests have come or gone. It is safe for concurrent use. All paths are
// absolute.
type Resolver struct {
	view       manifest.View
	takesData  bool
	listings   memo[map[string]bool]
	configs    memo[*tsconfig]
	runners    memo[[]runnerConfig]
	packages   memo[*manifest.Package]
	workspaces memo[map[string]*manifest.Package]
	modules    memo[[]goModule]
	roots      memo[[]string]
	sources    memo[[]string]
	runs       memo[pytestRun]
}

// New returns a Resolver for the files on disk. The given files count as present
// even if they are not there.
func New(unsaved ...string) *Resolver {
	view := manifest.View{}
	for _, path := range unsaved {
		if _, onDisk := view.Head(path, 0); !onDisk {
			view[path] = []byte{}
		}
	}
	return Over(view)
}

// Over returns a Resolver for a view of the files, which must not change afterwards.
func Over(view manifest.View) *Resolver { return &Resolver{view: view} }

// WithData is Over for a caller that also wants the files which are no code, such as style sheets and texts.
func WithData(view manifest.View) *Resolver { return &Resolver{view: view, takesData: true} }

// Import returns what the file from means by specifier, in its own language: a
// file, or the folder of a Go package or a Python namespace package. It reports
// false for whatever is not the project's own. sysPath is as for Python.
func (r *Resolver) Import(from, specifier string, sysPath ...string) (string, bool) {
	switch filepath.Ext(from) {
	case ".go":
		return r.Go(from, specifier)
	case ".py":
		return r.Python(from, specifier, sysPath...)
	}
	return r.JavaScript(from, specifier)
}

// Loaded lists the files that run when the file from imports a target, or is the target: a whole
// Go package, or a Python module and the packages around it, short of those above a project's root.
func (r *Resolver) Loaded(from, target, root string) (files []string) {
	dir := target
	if !r.isDir(target) {
		files, dir = []string{target}, filepath.Dir(target)
	}
	switch filepath.Ext(from) {
	case ".go":
		for _, name := range slices.Sorted(maps.Keys(r.list(dir))) {
			if strings.HasSuffix(name, ".go") && !manifest.IsGoTest(name) {
				files = append(files, filepath.Join(dir, name))
			}
		}
	case ".py":
		for at := range disk.Upward(dir) {
			isAbove := strings.HasPrefix(root, at+string(filepath.Separator))
			if !isAbove && r.IsPythonPackage(at) {
				files = append(files, filepath.Join(at, packageFile))
			}
		}
	}
	return files
}

type memo[T any] struct{ values sync.Map }

func (m *memo[T]) get(key string, compute func() T) T {
	value, ok := m.values.Load(key)
	if !ok {
		value, _ = m.values.LoadOrStore(key, compute())
	}
	typed, _ := value.(T)
	return typed
}

// list says of each name in a folder whether it is a folder itself. It is kept,
// since resolving one import asks about a dozen names.
func (r *Resolver) list(dir string) map[string]bool {
	return r.listings.get(dir, func() map[string]bool {
		entries, _ := os.ReadDir(dir)
		listing := make(map[string]bool, len(entries))
		for _, entry := range entries {
			listing[entry.Name()] = entry.IsDir()
			if entry.Type()&os.ModeSymlink != 0 {
				listing[entry.Name()] = disk.IsFolder(filepath.Join(dir, entry.Name()))
			}
		}
		const separator = string(filepath.Separator)
		prefix := strings.TrimSuffix(dir, separator) + separator
		for path, text := range r.view {
			rest, isBelow := strings.CutPrefix(path, prefix)
			name, _, isDeeper := strings.Cut(rest, separator)
			if isBelow && text != nil {
				listing[name] = isDeeper
			} else if isBelow && !isDeeper {
				delete(listing, name)
			}
		}
		return listing
	})
}

func (r *Resolver) stat(path string) (isDir, exists bool) {
	isDir, exists = r.list(filepath.Dir(path))[filepath.Base(path)]
	return isDir, exists
}

func (r *Resolver) isFile(path string) bool {
	isDir, exists := r.stat(path)
	return exists && !isDir
}

func (r *Resolver) isDir(path string) bool {
	isDir, _ := r.stat(path)
	return isDir
}

func (r *Resolver) isRepository(dir string) bool {
	_, exists := r.stat(filepath.Join(dir, ".git"))
	return exists
}
