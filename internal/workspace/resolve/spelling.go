package resolve

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Importer is a JavaScript file, with the specifiers that it imports.
type Importer struct {
	Path       string
	Specifiers []string
}

// Ending says how a path to a script ends.
type Ending int

// The endings, as for a.ts: "a.js", "a.ts" and "a".
const (
	CompiledEnding Ending = iota
	OwnEnding
	NoEnding
)

// Spelling is what a new import in a test takes its form from.
type Spelling struct {
	// Source is the file under test, and Neighbours are other tests, nearest first.
	Test, Source Importer
	Neighbours   []Importer
	// Ending is the one that the test's loader needs, for a project that shows no habit.
	Ending Ending
}

// habit is an import of one of the project's scripts.
type habit struct{ specifier, file string }

// Spell returns the specifier by which a test imports a file of the project, as the project would write it.
func (r *Resolver) Spell(target string, s Spelling) string {
	leadsThere := func(specifier string) bool {
		found, _ := r.JavaScriptFor(s.Source.Path, s.Test.Path, specifier)
		return found == target
	}
	own := r.habits(s.Source.Path, s.Test)
	if at := slices.IndexFunc(own, func(h habit) bool { return h.file == target }); at >= 0 {
		return own[at].specifier
	}

	// Another package of the workspace goes by its name, which may lead to its build and not its source.
	ofSource, ofNeighbours := r.habits(s.Source.Path, s.Source), r.habits(s.Source.Path, s.Neighbours...)
	for _, h := range slices.Concat(ofSource, ofNeighbours) {
		if h.namesPackage() && leadsThere(h.specifier) {
			return h.specifier
		}
	}
	if name := r.Package(target).Name; name != "" && name != r.Package(s.Test.Path).Name && leadsThere(name) {
		return name
	}

	habits := slices.DeleteFunc(append(own, ofNeighbours...), habit.namesPackage)
	if len(habits) == 0 {
		habits = slices.DeleteFunc(ofSource, habit.namesPackage)
	}
	spelled := strings.TrimSuffix(target, filepath.Ext(target)) + extensionFor(target, habits, s.Ending)
	aliases := slices.DeleteFunc(slices.Clone(habits), func(h habit) bool { return IsRelative(h.specifier) })
	if len(aliases)*2 > len(habits) {
		for _, alias := range aliases {
			if specifier, ok := alias.respell(spelled); ok && leadsThere(specifier) {
				return specifier
			}
		}
	}
	relative, _ := filepath.Rel(filepath.Dir(s.Test.Path), spelled) // Both are absolute.
	if relative = filepath.ToSlash(relative); !strings.HasPrefix(relative, "../") {
		return "./" + relative
	}
	return relative
}

func (r *Resolver) habits(entry string, importers ...Importer) (found []habit) {
	for _, importer := range importers {
		for _, specifier := range importer.Specifiers {
			if file, _ := r.JavaScriptFor(entry, importer.Path, specifier); sourcesOf[compiled(filepath.Ext(file))] != nil {
				found = append(found, habit{specifier, file})
			}
		}
	}
	return found
}

// namesPackage reports whether an import is neither a path nor an alias, such as "@/cart" or "@lib/cart".
func (h habit) namesPackage() bool {
	scope, last, isScoped := strings.Cut(h.specifier, "/")
	isAlias := isScoped && (scope == "@" || strings.HasPrefix(filepath.Base(h.file), last+"."))
	return !IsRelative(h.specifier) && PackageName(h.specifier) == h.specifier && !isAlias
}

// respell spells a path with the alias that the import uses, such as "@/".
func (h habit) respell(target string) (string, bool) {
	prefix, rest, ok := strings.Cut(h.specifier, "/")
	file := filepath.ToSlash(h.file)
	at := strings.LastIndex(file, "/"+strings.TrimSuffix(rest, path.Ext(rest)))
	if !ok || at < 0 {
		return "", false
	}
	inside, ok := strings.CutPrefix(filepath.ToSlash(target), file[:at])
	return prefix + inside, ok
}

// compiled returns the extension that a file of some extension is built to.
func compiled(extension string) string {
	for _, built := range slices.Sorted(maps.Keys(sourcesOf)) {
		if slices.Contains(sourcesOf[built], extension) {
			return built
		}
	}
	return extension
}

// extensionFor follows the first habit that can apply to a target, and else a given ending.
func extensionFor(target string, habits []habit, otherwise Ending) string {
	own := filepath.Ext(target)
	built := compiled(own)
	// No loader tries .mjs or .cjs by itself.
	isOptional := built == ".js" || built == ".jsx"
	for _, h := range habits {
		switch written := path.Ext(h.specifier); {
		case compiled(written) != written:
			return own
		case sourcesOf[written] != nil:
			return built
		case isOptional:
			return ""
		}
	}
	switch {
	case isOptional && otherwise == OwnEnding:
		return own
	case isOptional && otherwise == NoEnding:
		return ""
	}
	return built
}
