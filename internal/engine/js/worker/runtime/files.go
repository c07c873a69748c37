package runtime

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"assay/internal/engine/lang"
)

// AddFiles tells a worker which files it must not read from disk: those that the
// overlay replaces, whose text goes to scratch space, and those that git ignores.
func (c *Config) AddFiles(src lang.Source) error {
	c.Overlay, c.Withheld = map[string]string{}, src.Withheld
	c.Caches = src.Caches
	for i, path := range slices.Sorted(maps.Keys(src.Overlay)) {
		// The name stays, since a library may choose a parser by it.
		c.Overlay[path] = filepath.Join(src.Scratch, fmt.Sprintf("overlay-%d-%s", i, filepath.Base(path)))
		if err := os.WriteFile(c.Overlay[path], src.Overlay[path], 0o600); err != nil {
			return err
		}
	}
	// Outside a repository the list stays null, and the worker goes by a file's name.
	if src.Repository.Root != "" {
		c.Ignored = append([]string{}, src.Repository.IgnoredFiles...)
	}
	return nil
}
