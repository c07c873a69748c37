package bundle

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"assay/internal/engine/lang"
)

// ReadImported returns the text of a file for the bundle. One that is in neither
// the project nor a package may be the user's own, and must not reach a test.
func ReadImported(src lang.Source, path string) ([]byte, error) {
	relative, err := filepath.Rel(cmp.Or(src.Repository.Root, src.Project.Workspace), path)
	if err != nil || !filepath.IsLocal(relative) && !isInPackage(path) {
		return nil, fmt.Errorf("%s lies outside the project, so no test may depend on it", filepath.Base(path))
	}
	if src.Withholds(path) {
		return nil, fmt.Errorf("git ignores %s, so no test may depend on it", filepath.Base(path))
	}
	return src.Read(path)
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
