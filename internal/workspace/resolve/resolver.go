// Package resolve finds the file that an import names, by reading files and
// manifests. It runs nothing.
package resolve

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"sync"

	"github.com/tailscale/hujson"
)

// Resolver remembers what it has read, so make a new one once files or
// manifests have come or gone. It is safe for concurrent use. All paths are
// absolute.
type Resolver struct {
	unsaved    map[string]bool
	listings   memo[map[string]bool]
	configs    memo[*tsconfig]
	manifests  memo[*manifest]
	workspaces memo[map[string]*manifest]
	modules    memo[[]goModule]
	roots      memo[[]string]
}

// New returns a Resolver. The given files count as present even if they are
// not on disk.
func New(unsaved ...string) *Resolver {
	r := &Resolver{unsaved: map[string]bool{}}
	for _, path := range unsaved {
		r.unsaved[path] = true
	}
	return r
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

// stat answers from one listing of the folder, since resolving an import asks
// about a dozen names in it.
func (r *Resolver) stat(path string) (isDir, exists bool) {
	dir := filepath.Dir(path)
	isDir, exists = r.listings.get(dir, func() map[string]bool {
		entries, _ := os.ReadDir(dir)
		listing := make(map[string]bool, len(entries))
		for _, entry := range entries {
			listing[entry.Name()] = entry.IsDir()
			if entry.Type()&os.ModeSymlink != 0 {
				info, err := os.Stat(filepath.Join(dir, entry.Name()))
				listing[entry.Name()] = err == nil && info.IsDir()
			}
		}
		return listing
	})[filepath.Base(path)]
	return isDir, exists
}

func (r *Resolver) isFile(path string) bool {
	isDir, exists := r.stat(path)
	return exists && !isDir || r.unsaved[path]
}

func (r *Resolver) isDir(path string) bool {
	isDir, _ := r.stat(path)
	return isDir
}

// upward yields dir and each folder above it.
func upward(dir string) func(func(string) bool) {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && filepath.Dir(at) != at; {
			at = filepath.Dir(at)
		}
	}
}

// readJSON reads JSON that may have comments, trailing commas and a byte-order
// mark. A field of an unexpected type is left empty; the others are kept.
func readJSON(path string, into any) bool {
	text, err := os.ReadFile(path)
	if err != nil {
		return false
	}
	text, err = hujson.Standardize(append(bytes.TrimPrefix(text, []byte("\ufeff")), '\n'))
	if err != nil {
		return false
	}
	_ = json.Unmarshal(text, into)
	return true
}
