package host

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"assay/internal/engine/lang"
)

var exampleName = regexp.MustCompile(`(?i)^\.?env[._-](\w+[._-])?(example|sample|template|dist|defaults)\b|^\.?(example|sample)[._-]env$`)

// example returns the text of the project's example of a .env file, if its tests can set variables for good.
func example(src lang.Source) string {
	// Tests that are there already may count on the values that their user's shell gives.
	if written, _ := src.Read(src.TestPath); len(written) > 0 || !src.Project.IsolatesFiles() {
		return ""
	}
	for _, dir := range []string{src.Project.Root, src.Project.Workspace} {
		entries, _ := os.ReadDir(dir) // The project was found there.
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			// What git ignores, or a link leads to, may be the user's own.
			_, hasDecoy := src.Overlay[path]
			if !exampleName.MatchString(entry.Name()) || !entry.Type().IsRegular() || hasDecoy || slices.Contains(src.Repository.IgnoredFiles, path) {
				continue
			}
			if text, err := os.ReadFile(path); err == nil {
				return string(text)
			}
		}
	}
	return ""
}
