package project

import (
	"os"
	"path/filepath"
	"slices"

	"assay/internal/disk"
)

// Cache locates the projects of many files, reading each project's settings
// once. The zero value is ready. It is not safe for concurrent use, and must be
// dropped when a file for which IsManifest holds changes.
type Cache struct {
	Options Options

	anchors  map[string]string
	projects map[[2]string]located
}

type located struct {
	project *Project
	err     error
}

// Locate is the package's Locate for the real path of a file. The project is
// shared, so its ImportRoots are the declared ones: ask ModuleName about a file.
func (c *Cache) Locate(file string) (*Project, error) {
	language, dir := LanguageOf(file), filepath.Dir(file)
	anchor := c.anchor(dir)
	// With no manifest the root depends on the folder.
	loose := [2]string{dir, string(language)}
	shared := [2]string{anchor, string(language)}
	for _, key := range [][2]string{loose, shared} {
		if found, ok := c.projects[key]; ok && (key == loose || found.err != nil || Within(found.project.Root, anchor)) {
			return found.project, found.err
		}
	}
	if language == "" {
		return Locate(file, c.Options)
	}
	opts := c.Options
	opts.Language = language
	if !disk.IsFolder(dir) {
		dir = file
	}
	p, err := Locate(dir, opts)
	c.projects[loose] = located{p, err}
	if anchor != "" && (err != nil || Within(p.Root, anchor)) {
		c.projects[shared] = located{p, err}
	}
	return p, err
}

// anchor returns the nearest folder, from dir up, that holds a manifest, or "".
func (c *Cache) anchor(dir string) string {
	if c.anchors == nil {
		c.anchors, c.projects = map[string]string{}, map[[2]string]located{}
	}
	anchor, ok := c.anchors[dir]
	if ok {
		return anchor
	}
	entries, _ := os.ReadDir(dir)
	if slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return IsManifest(entry.Name()) }) {
		anchor = dir
	} else if parent := filepath.Dir(dir); parent != dir {
		anchor = c.anchor(parent)
	}
	c.anchors[dir] = anchor
	return anchor
}
