package host

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/lang"
)

var exampleName = regexp.MustCompile(`(?i)^\.?env[._-](\w+[._-])?(example|sample|template|dist|defaults)\b|^\.?(example|sample)[._-]env$`)

// maySetVariables reports whether the tests can set variables for good.
func maySetVariables(src lang.Source) bool {
	// Tests that are there already may count on the values that their user's shell gives.
	written, _ := src.Read(src.TestPath)
	return len(written) == 0 && src.Project.IsolatesFiles()
}

// example returns the text of the project's example of a .env file, or "".
func example(src lang.Source) string {
	for _, dir := range []string{src.Project.Root, src.Project.Workspace} {
		entries, _ := os.ReadDir(dir) // The project was found there.
		// Of several, one may be named for the variant of the project that the source belongs to.
		slices.SortStableFunc(entries, func(a, b os.DirEntry) int { return rank(a.Name(), src.Path) - rank(b.Name(), src.Path) })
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

func rank(example, source string) int {
	variant := example[strings.LastIndexAny(example, "._-")+1:]
	if slices.Contains(strings.Split(filepath.ToSlash(source), "/"), variant) {
		return 0
	}
	return 1
}
