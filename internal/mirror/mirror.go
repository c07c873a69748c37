// Package mirror makes a writable scratch copy of a project, in which its test
// runner can work without touching the original.
//
// Sources and configuration are copied. Dependencies and bulky data are
// symbolic links to the original, which only package confine protects from writes.
package mirror

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"assay/internal/disk"
)

// Mirror is a copy of a project. Its owner removes it by removing the folder given to New.
type Mirror struct {
	given string // the original root as the caller spelled it
	real  string // the same with links resolved
	root  string // its counterpart in the copy
	top   string // the outermost folder around the root that the copy links to
	dest  string // its counterpart in the copy

	mu     sync.Mutex
	linked []string
}

// New copies root to a folder beneath dest, and then writes the overlay, whose
// keys are original paths. Overlay files that the copy does not lead to are ignored.
//
// The copy keeps root's name and lies as deep as the workspace around root
// requires, so find it with Root or Path.
func New(ctx context.Context, root, dest string, overlay map[string][]byte) (*Mirror, error) {
	return create(ctx, root, dest, overlay, false)
}

// NewRenamed is New, but gives the copy another name where that is the choice of
// whoever checked the project out.
func NewRenamed(ctx context.Context, root, dest string, overlay map[string][]byte) (*Mirror, error) {
	return create(ctx, root, dest, overlay, true)
}

func create(ctx context.Context, root, dest string, overlay map[string][]byte, rename bool) (*Mirror, error) {
	m, err := build(ctx, root, dest, rename)
	if err != nil {
		return nil, fmt.Errorf("cannot copy %s to scratch space: %w", root, err)
	}
	for path, text := range overlay {
		if _, inside := m.relative(path); !inside && !m.Has(path) {
			continue
		}
		if err := m.Place(path, text); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func build(ctx context.Context, root, dest string, rename bool) (m *Mirror, err error) {
	m = &Mirror{}
	if m.given, err = filepath.Abs(root); err != nil {
		return nil, err
	}
	if m.real, err = filepath.EvalSymlinks(m.given); err != nil {
		return nil, err
	}
	if dest, err = filepath.Abs(dest); err != nil {
		return nil, err
	}
	if err = os.MkdirAll(dest, 0o700); err != nil {
		return nil, err
	}
	if dest, err = filepath.EvalSymlinks(dest); err != nil {
		return nil, err
	}
	top := outermost(m.real)
	depth, _ := within(top, m.real)
	// A folder inside a workspace is found by its name, and so is a Python package.
	if rename && !inWorkspace(filepath.Dir(m.real), top) && !disk.Exists(filepath.Join(m.real, "__init__.py")) {
		depth = filepath.Join(filepath.Dir(depth), "other_checkout")
	}
	m.root, m.top, m.dest = filepath.Join(dest, depth), top, dest
	if _, err := os.Lstat(m.root); err == nil && m.root != dest {
		return nil, fmt.Errorf("%s already exists", m.root)
	}
	if err = m.copyFolder(ctx, m.real, m.root, newRules(ctx, m.real)); err != nil {
		return nil, err
	}
	return m, m.linkAncestors(top)
}

// Root is the copy of the project's root.
func (m *Mirror) Root() string { return m.root }

// Path returns the copy's counterpart of an original path, which is absolute or
// relative to the root. A path outside the root is returned as it is.
func (m *Mirror) Path(original string) string {
	if rel, ok := m.relative(original); ok {
		return filepath.Join(m.root, rel)
	}
	return original
}

// Original undoes Path, spelling the root as it was given to New.
func (m *Mirror) Original(path string) string {
	if rel, ok := within(m.root, path); ok {
		return filepath.Join(m.given, rel)
	}
	return path
}

// Has reports whether the copy leads to a file or folder, in the root or in the workspace around it.
func (m *Mirror) Has(original string) bool {
	base, rel, ok := m.locate(original)
	if !ok {
		return false
	}
	_, err := os.Lstat(filepath.Join(base, rel))
	return err == nil
}

// locate returns a real folder of the copy, and the way from there to the counterpart of a path.
func (m *Mirror) locate(original string) (base, rel string, ok bool) {
	if rel, ok = m.relative(original); ok {
		return m.root, rel, rel != "."
	}
	_, holdsRoot := within(original, m.real)
	rel, ok = within(m.top, original)
	return m.dest, rel, ok && !holdsRoot
}

// Write creates or replaces a file in the copy. It never writes through a link.
func (m *Mirror) Write(original string, text []byte) error {
	path, err := m.own(original)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm() | 0o600
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.WriteFile(path, text, mode)
}

// Place is Write, but removes the file if there is no text, as a view hides it.
func (m *Mirror) Place(original string, text []byte) error {
	if text == nil {
		return m.Remove(original)
	}
	return m.Write(original, text)
}

// Remove takes a file or folder out of the copy. It need not exist.
func (m *Mirror) Remove(original string) error {
	if base, _, ok := m.locate(original); ok && base == m.root && !m.Has(original) {
		return nil
	}
	path, err := m.own(original)
	if err != nil {
		return err
	}
	return removeAll(path)
}

// own returns the counterpart of a path, after making each folder above it a real one.
func (m *Mirror) own(original string) (string, error) {
	base, rel, ok := m.locate(original)
	if !ok || base != m.root && !m.Has(original) {
		return "", fmt.Errorf("%s is not inside the project %s", original, m.given)
	}
	dir := base
	for name := range strings.SplitSeq(filepath.Dir(rel), string(filepath.Separator)) {
		dir = filepath.Join(dir, name)
		if err := makeReal(dir); err != nil {
			return "", fmt.Errorf("cannot change the scratch copy of %s: %w", original, err)
		}
	}
	return filepath.Join(base, rel), nil
}

// makeReal creates dir, or turns a link to a folder into a folder of links.
func makeReal(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return os.Mkdir(dir, 0o750)
	}
	if info.Mode()&fs.ModeSymlink == 0 {
		return nil
	}
	// A dangling link has no entries, and becomes an empty folder.
	target, _ := filepath.EvalSymlinks(dir)
	entries, _ := os.ReadDir(target)
	if err := errors.Join(os.Remove(dir), os.Mkdir(dir, 0o750)); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := os.Symlink(filepath.Join(target, entry.Name()), filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (m *Mirror) relative(original string) (string, bool) {
	if !filepath.IsAbs(original) {
		return filepath.Clean(original), filepath.IsLocal(original)
	}
	if rel, ok := within(m.given, original); ok {
		return rel, true
	}
	if rel, ok := within(m.real, original); ok {
		return rel, true
	}
	// The path may reach the root through a link of its own.
	for dir := filepath.Clean(original); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved == m.real {
			return within(dir, original)
		}
	}
	return "", false
}

func within(dir, path string) (rel string, ok bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}
