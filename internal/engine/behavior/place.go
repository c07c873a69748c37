package behavior

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/disk"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

const suffix = "-behavioral.md"

var (
	wordBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	separator = regexp.MustCompile(`[^\pL\d]+`)
)

// stem names a document after its source, and after the source's folder where
// the file's own name is one that many folders have.
func stem(source string) string {
	kebab := func(name string) string {
		return strings.Trim(separator.ReplaceAllString(strings.ToLower(wordBreak.ReplaceAllString(name, "$1-$2")), "-"), "-")
	}
	base, _, _ := strings.Cut(strings.TrimLeft(path.Base(source), "."), ".")
	name, folder := kebab(base), kebab(path.Base(path.Dir(source)))
	switch {
	case folder == "" || resolve.IsSourceFolder(folder) || folder == name:
		return name
	case slices.Contains([]string{"", "index", "init", "main", "skill"}, name):
		return folder
	case slices.Contains([]string{"tool", "tools", "prompt", "prompts", "server", "handler", "operations"}, name):
		return folder + "-" + name
	}
	return name
}

// FilesIn lists the files under dir that keep accepts, without those in foreign
// folders and folders that git ignores.
func FilesIn(dir string, keep func(path string) bool) (files []string) {
	_, folders, _ := project.CodeFiles(dir)
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if file := filepath.Join(folder, entry.Name()); entry.Type().IsRegular() && keep(file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// Shelf is the behavioural tests that a project has.
type Shelf struct {
	root      string
	documents []string
}

// NewShelf finds the *-behavioral.md files under a project's root.
func NewShelf(root string) *Shelf {
	return &Shelf{root, FilesIn(root, func(file string) bool { return strings.HasSuffix(file, suffix) })}
}

// Place returns the document for a source file's tests, and another whose style
// a new one should have, or "".
func (s *Shelf) Place(source string) (document, model string) {
	rel, _ := filepath.Rel(s.root, source)
	name := stem(filepath.ToSlash(rel)) + suffix
	count := map[string]int{}
	for _, existing := range s.documents {
		dir := filepath.Dir(existing)
		if count[dir]++; count[dir] > count[filepath.Dir(model)] || model == "" {
			model = existing
		}
	}
	dir := filepath.Dir(model)
	switch {
	case model == "":
		if dir = filepath.Join(s.root, "tests"); !disk.IsFolder(dir) && disk.IsFolder(filepath.Join(s.root, "test")) {
			dir = filepath.Join(s.root, "test")
		}
	case besideSource(model):
		dir = filepath.Dir(source)
	}
	if document = filepath.Join(dir, name); !disk.IsFile(document) {
		// Someone may have moved it.
		if i := slices.IndexFunc(s.documents, func(d string) bool { return filepath.Base(d) == name && !besideSource(d) }); i >= 0 {
			document = s.documents[i]
		}
	}
	return document, model
}

// besideSource reports whether a document lies next to the file that it is named after.
func besideSource(document string) bool {
	entries, _ := os.ReadDir(filepath.Dir(document))
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		file := filepath.Join(filepath.Dir(document), entry.Name())
		return (project.LanguageOf(file) != "" || IsDocument(file)) && stem(filepath.ToSlash(file))+suffix == filepath.Base(document) &&
			!manifest.HasTestName(file) && !project.HoldsTestCode(filepath.Base(filepath.Dir(file)))
	})
}
