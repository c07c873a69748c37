package mirror

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Linked lists the user's own files and folders that a write in the copy would
// reach. It leaves out the workspace around the root, apart from its packages.
func (m *Mirror) Linked() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	paths := slices.Clone(m.linked)
	slices.Sort(paths)
	return slices.Compact(paths)
}

// link makes a link, and notes where it leads if that is outside the copy.
func (m *Mirror) link(target, to string) error {
	if _, inCopy := within(m.root, target); !inCopy {
		m.mu.Lock()
		m.linked = append(m.linked, packageStore(target))
		m.mu.Unlock()
	}
	return os.Symlink(target, to)
}

// packageStore widens a package's path to the node_modules that holds it, and
// so to what the package imports.
func packageStore(path string) string {
	const folder = string(filepath.Separator) + nodeModules
	if before, _, found := strings.Cut(path, folder+string(filepath.Separator)); found {
		return before + folder
	}
	return path
}

// Installed lists the folders of packages that code under a real root can load:
// every node_modules in or above it, Python environments, and Go's vendor.
func Installed(ctx context.Context, root string) []string {
	var found []string
	for dir := root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		found = append(found, withLinkedPackages(root, filepath.Join(filepath.Dir(dir), nodeModules))...)
	}
	rules := newRules(ctx, root)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case ctx.Err() != nil:
			return fs.SkipAll
		case err != nil || path == root || entry.Type().IsRegular():
			return nil
		case entry.Name() == nodeModules:
			found = append(found, withLinkedPackages(root, path)...)
		case holdsPackages(path):
			found = append(found, path)
		case !leftOut[entry.Name()] && !rules.ignored[path]:
			return nil
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return found
}

// withLinkedPackages lists a node_modules, and the places outside root where its packages really are.
func withLinkedPackages(root, dir string) []string {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil
	}
	found := []string{dir}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if strings.HasPrefix(entry.Name(), "@") {
			found = append(found, withLinkedPackages(root, path)...)
		}
		if entry.Type()&fs.ModeSymlink == 0 {
			continue
		}
		target, err := filepath.EvalSymlinks(path)
		_, isInRoot := within(root, target)
		_, holdsRoot := within(target, root)
		if err == nil && !isInRoot && !holdsRoot {
			found = append(found, packageStore(target))
		}
	}
	return found
}
