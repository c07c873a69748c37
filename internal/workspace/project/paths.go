package project

import (
	"os"
	"path/filepath"
	"strings"

	"assay/internal/workspace/manifest"
)

// saved reads files as they are on disk.
var saved manifest.View

// firstPresent returns the first of the names that dir holds, or "".
func firstPresent(dir string, names ...string) string {
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return name
		}
	}
	return ""
}

// readHead returns the start of a file, or "" if it cannot be read.
func readHead(path string, limit int) string {
	text, _ := saved.Head(path, limit)
	return text
}

func readText(path string) string {
	text, _ := saved.Text(path)
	return text
}

// relative returns path from dir with slashes, and whether dir holds it.
func relative(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Within reports whether a path is dir or lies beneath it.
func Within(dir, path string) bool {
	_, ok := relative(dir, path)
	return ok
}

// segments splits a relative path with slashes. "." has none.
func segments(rel string) []string {
	if rel == "." || rel == "" {
		return nil
	}
	return strings.Split(rel, "/")
}

// entriesLike lists the paths in dir whose names match a pattern. Unlike
// filepath.Glob, it takes dir literally.
func entriesLike(dir, pattern string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if ok, _ := filepath.Match(pattern, entry.Name()); ok {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
