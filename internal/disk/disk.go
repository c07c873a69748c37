// Package disk says what is at a path, for callers to whom an error means that nothing is.
package disk

import (
	"iter"
	"os"
	"path/filepath"
)

// IsFile reports whether a path is a regular file, or a link to one.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// IsFolder reports whether a path is a folder, or a link to one.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Exists reports whether anything is at a path, even a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Upward yields dir and each folder above it.
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && filepath.Dir(at) != at; {
			at = filepath.Dir(at)
		}
	}
}

// IsOutermost reports whether no settings above a folder can bear on it. The home and temporary folders hold strays.
func IsOutermost(dir string) bool {
	parent := filepath.Dir(dir)
	home, _ := os.UserHomeDir()
	if parent == dir || parent == home || parent == os.TempDir() {
		return true
	}
	temp, _ := filepath.EvalSymlinks(os.TempDir())
	return parent == temp
}
