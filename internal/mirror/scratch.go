package mirror

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
)

var (
	scratchName = regexp.MustCompile(`^assay-.*-pid(\d+)-\d+$`)
	scratchPath = regexp.MustCompile(`[/\\]assay-\w+-pid\d+-\d+`)
	sweepOnce   sync.Once
)

// Scratch makes a private temporary folder and returns its real path. remove
// deletes it, read-only content included, and may be called more than once.
// The first call in a process deletes the folders that dead processes left.
//
// Keep prefix short: the path of a Unix socket inside may have about 100 bytes.
func Scratch(prefix string) (dir string, remove func(), err error) {
	temp, err := filepath.Abs(os.TempDir())
	if err == nil {
		temp, err = filepath.EvalSymlinks(temp)
	}
	if err == nil {
		sweepOnce.Do(func() { sweep(temp) })
		dir, err = os.MkdirTemp(temp, fmt.Sprintf("assay-%s-pid%d-", prefix, os.Getpid()))
	}
	if err != nil {
		return "", nil, fmt.Errorf("cannot make a scratch folder: %w; set TMPDIR to a writable folder", err)
	}
	release := hold(dir)
	return dir, sync.OnceFunc(func() {
		_ = removeAll(dir) // A later sweep takes what is left.
		release()
	}), nil
}

// NamesScratch reports whether a text holds the path of a folder that Scratch made.
func NamesScratch(text string) bool { return scratchPath.MatchString(text) }

func sweep(temp string) {
	entries, _ := os.ReadDir(temp)
	for _, entry := range entries {
		match := scratchName.FindStringSubmatch(entry.Name())
		if match == nil || !entry.IsDir() {
			continue
		}
		dir := filepath.Join(temp, entry.Name())
		if pid, err := strconv.Atoi(match[1]); err == nil && abandoned(dir, pid) {
			_ = removeAll(dir)
		}
	}
}

// removeAll is os.RemoveAll for a tree that may hold locked folders. It follows no link.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(dir string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(dir, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}
