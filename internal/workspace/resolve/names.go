package resolve

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
)

// entryName stands for the files that a folder or a package is imported as.
const entryName = "index"

func stem(path string) string {
	name := filepath.Base(path)
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// FileKeys and SpecifierKeys say cheaply which imports to resolve again: the
// coming or going of a file changes what a specifier means only if they share a key.
func FileKeys(path string) []string {
	if stem(path) == "__init__" || filepath.Ext(path) == ".go" {
		return []string{filepath.Base(filepath.Dir(path)), entryName}
	}
	return []string{stem(path)}
}

// SpecifierKeys are the keys of what the file from imports. See FileKeys.
func SpecifierKeys(from, specifier string) [3]string {
	if filepath.Ext(from) == ".py" {
		specifier = strings.ReplaceAll(specifier, ".", "/")
	}
	return [3]string{filepath.Base(specifier), stem(specifier), entryName}
}

// Names is a set of files, kept by their stems, for Guess to choose from.
type Names map[string][]string

// Add takes in a file.
func (n Names) Add(path string) { n[stem(path)] = append(n[stem(path)], path) }

// Remove forgets a file.
func (n Names) Remove(path string) {
	key := stem(path)
	n[key] = slices.DeleteFunc(n[key], func(other string) bool { return other == path })
	if len(n[key]) == 0 {
		delete(n, key)
	}
}

// aliasPrefix matches the start of a specifier that is likely to stand for a folder.
var aliasPrefix = regexp.MustCompile(`^(?:[@~#$][\w-]*|src)/`)

// IsNoPackage reports whether a specifier starts as no package's name can, and so with an alias.
func IsNoPackage(specifier string) bool {
	return strings.IndexAny(specifier, "~#$") == 0 || strings.HasPrefix(specifier, "@/")
}

// Guess lists the known files that an import could mean, where Import finds
// none: a config may compute its aliases, and a Python test may extend sys.path.
// It is for callers to whom a wrong file costs less than a missed one.
func (r *Resolver) Guess(from, specifier string, known Names) []string {
	switch filepath.Ext(from) {
	case ".go":
		return nil
	case ".py":
		return r.guessPython(specifier, known)
	}
	return r.guessJavaScript(filepath.Dir(from), specifier, known)
}

// guessJavaScript may also give a file that is not code: an asset, or the
// package.json of a package by that name.
func (r *Resolver) guessJavaScript(dir, specifier string, known Names) (found []string) {
	if asset := filepath.Join(dir, specifier); IsRelative(specifier) && r.isFile(asset) {
		return []string{asset}
	}
	pkg, _ := splitPackage(specifier)
	for _, path := range known["package"] {
		if filepath.Ext(path) == ".json" && r.Package(path).Name == pkg {
			found = append(found, path)
		}
	}
	if !aliasPrefix.MatchString(specifier) || r.isInstalled(dir, specifier) {
		return found
	}
	name := strings.TrimSuffix(aliasPrefix.ReplaceAllString(specifier, ""), ".js")
	if syntax.IsComponent(name) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	for _, ending := range []string{name, name + "/" + entryName} {
		for _, path := range known[filepath.Base(ending)] {
			if _, ok := cutEnding(path, ending); ok && slices.Contains(extensions, filepath.Ext(path)) {
				found = append(found, path)
			}
		}
	}
	return found
}

func (r *Resolver) guessPython(module string, known Names) (found []string) {
	if strings.HasPrefix(module, ".") {
		return nil
	}
	name := strings.ReplaceAll(module, ".", "/")
	for _, ending := range []string{name, name + "/__init__"} {
		for _, path := range known[filepath.Base(ending)] {
			// A module inside a package cannot be imported by its last name alone.
			if root, ok := cutEnding(path, ending); ok && filepath.Ext(path) == ".py" && !r.IsPythonPackage(root) {
				found = append(found, path)
			}
		}
	}
	return found
}

// cutEnding returns the folder from which a file, less its extension, has a given path.
func cutEnding(path, ending string) (string, bool) {
	return strings.CutSuffix(strings.TrimSuffix(path, filepath.Ext(path)), filepath.FromSlash("/"+ending))
}
