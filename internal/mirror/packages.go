package mirror

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"assay/internal/disk"
)

// CopyPackage replaces the link to an installed npm package with its files, for a
// runner that refuses to load from outside the project. What it imports stays linked.
func (m *Mirror) CopyPackage(ctx context.Context, original string) error {
	base, rel, ok := m.locate(original)
	to := filepath.Join(base, rel)
	info, err := os.Lstat(to)
	if !ok || err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return nil //nolint:nilerr // There is no link to replace.
	}
	from, err := filepath.EvalSymlinks(to)
	if err != nil {
		return err
	}
	if _, isOwn := within(m.dest, from); isOwn {
		return nil
	}
	if _, err := m.own(original); err != nil {
		return err
	}
	if err := os.Remove(to); err != nil {
		return err
	}
	if err := m.copyFolder(ctx, from, to, rules{largestFile: largestFile}); err != nil {
		return err
	}
	// Under pnpm, a package's dependencies lie beside its real place, and not beside its link.
	if real, _ := filepath.EvalSymlinks(filepath.Dir(original)); real == filepath.Dir(from) {
		return nil
	}
	for dir := range disk.Upward(from) {
		if filepath.Base(dir) == nodeModules {
			if err := os.MkdirAll(filepath.Join(to, nodeModules), 0o750); err != nil {
				return err
			}
			return linkMissing(dir, filepath.Join(to, nodeModules))
		}
	}
	return nil
}
