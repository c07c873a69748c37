package mirror

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/disk"
)

const nodeModules = "node_modules"

// relink copies a link. One that leads into the project now leads into the
// copy, so that a workspace package is imported from there.
func (m *Mirror) relink(from, to string) error {
	target, err := filepath.EvalSymlinks(from)
	if err != nil { // Dangling, perhaps until a build creates its target.
		if target, err = os.Readlink(from); err != nil {
			return unlessUnreadable(err)
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(from), target)
		}
	}
	if rel, ok := within(m.real, target); ok && isCopied(rel) {
		target = filepath.Join(m.root, rel)
	}
	return m.link(target, to)
}

func isCopied(rel string) bool {
	return !slices.ContainsFunc(strings.Split(rel, string(filepath.Separator)), func(name string) bool {
		return name == nodeModules || leftOut[name]
	})
}

// linkPackages makes a real node_modules whose packages are links, because
// runners create their caches in that folder.
func (m *Mirror) linkPackages(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return unlessUnreadable(err)
	}
	if err := os.Mkdir(to, 0o750); err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		src, dst := filepath.Join(from, name), filepath.Join(to, name)
		switch {
		case leftOut[name] || name == ".tmp" || name == ".vitest":
		case (name == ".bin" || strings.HasPrefix(name, "@")) && disk.IsFolder(src):
			err = m.linkPackages(src, dst)
		case entry.Type()&fs.ModeSymlink != 0:
			err = m.relink(src, dst)
		default:
			err = m.link(src, dst)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// outermost is the folder that dest stands for: the highest of root's parent,
// its repository, and any folder above it with a node_modules or a go.work.
func outermost(root string) string {
	top, inRepository := filepath.Dir(root), false
	for dir := range disk.Upward(root) {
		repository := !inRepository && disk.Exists(filepath.Join(dir, ".git"))
		inRepository = inRepository || repository
		if dir != root && (repository || disk.IsFolder(filepath.Join(dir, nodeModules)) || disk.Exists(filepath.Join(dir, "go.work"))) {
			top = dir
		}
	}
	return top
}

// linkAncestors rebuilds the folders from top down to the root, so that hoisted
// packages resolve. Inside a workspace or repository their other entries are
// linked too, for paths such as ../../tsconfig.base.json and Go's replace.
func (m *Mirror) linkAncestors(top string) error {
	for from, to := m.real, m.root; from != top; {
		from, to = filepath.Dir(from), filepath.Dir(to)
		if src, dst := filepath.Join(from, nodeModules), filepath.Join(to, nodeModules); disk.IsFolder(src) && !disk.Exists(dst) {
			if err := m.linkPackages(src, dst); err != nil {
				return err
			}
		}
		if inWorkspace(from, top) {
			if err := linkMissing(from, to); err != nil {
				return err
			}
		}
	}
	return nil
}

func inWorkspace(dir, top string) bool {
	for _, marker := range []string{"package.json", "go.work", ".git"} {
		if disk.Exists(filepath.Join(dir, marker)) {
			return true
		}
	}
	return dir != top && inWorkspace(filepath.Dir(dir), top)
}

func linkMissing(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return unlessUnreadable(err)
	}
	for _, entry := range entries {
		if dst := filepath.Join(to, entry.Name()); !leftOut[entry.Name()] && !disk.Exists(dst) {
			if err := os.Symlink(filepath.Join(from, entry.Name()), dst); err != nil {
				return err
			}
		}
	}
	return nil
}
