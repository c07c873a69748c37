package resolve

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/workspace/manifest"
)

// Importers guesses, from the last names in imports alone, which files may lead
// to a file. That is far cheaper than resolving them, and lets an open file be
// marked before a large workspace is indexed.
type Importers struct {
	byName   map[string][]string
	byFolder map[string][]string
}

// ownFolder is the last name in an import such as ".." or "./".
const ownFolder = "."

// FindImporters reads the imports of files on disk.
func FindImporters(ctx context.Context, paths []string) *Importers {
	found := &Importers{map[string][]string{}, map[string][]string{}}
	for _, path := range paths {
		if ctx.Err() != nil {
			break
		}
		found.byFolder[filepath.Dir(path)] = append(found.byFolder[filepath.Dir(path)], path)
		text, _ := manifest.View{}.Text(path)
		for _, specifier := range Specifiers(path, text) {
			if filepath.Ext(path) == ".py" {
				specifier = specifier[strings.LastIndexByte(specifier, '.')+1:]
			}
			name := cmp.Or(firstName(strings.TrimLeft(filepath.Base(specifier), "@#~$")), ownFolder)
			found.byName[name] = append(found.byName[name], path)
		}
	}
	return found
}

func firstName(path string) string {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	return name
}

// Of returns the files, and those that may import them directly or not.
func (found *Importers) Of(paths []string) []string {
	queue, seen, seenName := slices.Clone(paths), map[string]bool{}, map[string]bool{}
	for i := 0; i < len(queue); i++ {
		dir, name := filepath.Dir(queue[i]), firstName(queue[i])
		names, next := []string{name}, []string(nil)
		switch {
		case filepath.Ext(queue[i]) == ".go" || name == "conftest":
			names, next = []string{firstName(dir)}, found.byFolder[dir]
		case name == "__init__" || name == entryName || name == "main":
			names = append(names, ownFolder, firstName(dir))
			if IsSourceFolder(filepath.Base(dir)) {
				names = append(names, firstName(filepath.Dir(dir)))
			}
		}
		for _, name := range names {
			if !seenName[name] {
				seenName[name], next = true, slices.Concat(next, found.byName[name])
			}
		}
		for _, path := range next {
			if !seen[path] {
				seen[path], queue = true, append(queue, path)
			}
		}
	}
	return queue
}
