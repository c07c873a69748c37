package js

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"assay/generator/internal/js/runtime"
	"assay/internal/git"
)

// addFiles tells a worker which files it must not read from disk: those that the
// overlay replaces, whose text goes to scratch space, and those that git ignores.
func (m *module) addFiles(config *runtime.Config) error {
	config.Overlay = map[string]string{}
	for i, path := range slices.Sorted(maps.Keys(m.src.Overlay)) {
		// The name stays, since a library may choose a parser by it.
		config.Overlay[path] = m.scratch(fmt.Sprintf("overlay-%d-%s", i, filepath.Base(path)))
		if err := os.WriteFile(config.Overlay[path], m.src.Overlay[path], 0o600); err != nil {
			return err
		}
	}
	repo, err := git.Open(m.ctx, m.src.Project.Root)
	if err != nil {
		return m.ctx.Err() // A project needs no repository.
	}
	ignored, err := repo.Ignored(m.ctx)
	config.Ignored = append([]string{}, ignored...)
	return err
}
