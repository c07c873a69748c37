package js

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"assay/internal/engine/js/worker/runtime"
	"assay/internal/workspace/project"
)

// addFiles tells a worker which files it must not read from disk: those that the
// overlay replaces, whose text goes to scratch space, and those that git ignores.
func (m *module) addFiles(config *runtime.Config) error {
	config.Overlay, config.Withheld = map[string]string{}, m.src.Withheld
	for i, path := range slices.Sorted(maps.Keys(m.src.Overlay)) {
		// The name stays, since a library may choose a parser by it.
		config.Overlay[path] = m.scratch(fmt.Sprintf("overlay-%d-%s", i, filepath.Base(path)))
		if err := os.WriteFile(config.Overlay[path], m.src.Overlay[path], 0o600); err != nil {
			return err
		}
	}
	// Outside a repository the list stays null, and the worker goes by a file's name.
	if m.src.Repository.Root != "" {
		config.Ignored = append([]string{}, m.src.Repository.IgnoredFiles...)
	}
	return nil
}

// readImported returns the text of a file for the bundle. One that is in neither
// the project nor a package may be the user's own, and must not reach a test.
func (m *module) readImported(path string) ([]byte, error) {
	relative, err := filepath.Rel(cmp.Or(m.src.Repository.Root, m.src.Project.Workspace), path)
	if err != nil || !filepath.IsLocal(relative) && !isInPackage(path) {
		return nil, fmt.Errorf("%s lies outside the project, so no test may depend on it", filepath.Base(path))
	}
	if m.src.Withholds(path) && project.LanguageOf(path) == "" && filepath.Ext(path) != ".json" {
		return nil, fmt.Errorf("git ignores %s, so no test may depend on it", filepath.Base(path))
	}
	return m.src.Read(path)
}

// isInPackage reports whether a file belongs to an installed or a linked package.
func isInPackage(path string) bool {
	home, _ := os.UserHomeDir() // With none, the search ends at the root.
	for dir := filepath.Dir(path); dir != home && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "package.json")); err == nil {
			return true
		}
	}
	return false
}
