package index

import (
	"path/filepath"
	"regexp"
	"strings"

	"assay/internal/workspace/project"
)

const (
	// importsModule has a slot for the last name in each import specifier.
	importsModule = "<imports>"
	// entryName stands for the files that a folder or a package is imported as.
	entryName = "index"
)

// aliasPrefix matches the start of a specifier that a bundler's settings, which
// cannot be read without running them, map to a folder.
var aliasPrefix = regexp.MustCompile(`^(?:[@~#$][\w-]*|src)/`)

func stem(path string) string {
	name := filepath.Base(path)
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// importNames are the last names in the specifiers that may mean path.
func importNames(path string) []string {
	if name := stem(path); name == "__init__" || project.LanguageOf(path) == project.Go {
		return []string{filepath.Base(filepath.Dir(path)), entryName}
	}
	return []string{stem(path)}
}

// lastNames are the names of the files whose arrival may change what a
// specifier means.
func lastNames(language project.Language, specifier string) [3]string {
	if language == project.Python {
		specifier = strings.ReplaceAll(specifier, ".", "/")
	}
	return [3]string{filepath.Base(specifier), stem(specifier), entryName}
}

// imported returns the module that a file means by specifier, or nil if it is
// not part of the workspace.
func (l *linker) imported(in *file, specifier string) *module {
	key := importKey{in, specifier}
	m, known := l.imports[key]
	if !known {
		for _, name := range lastNames(in.Language, specifier) {
			l.read(l.module(importsModule), name)
		}
		if path := l.resolve(in.Path, in.Source, specifier); path != "" {
			m = l.module(path)
		}
		l.imports[key] = m
	}
	return m
}

type importKey struct {
	in        *file
	specifier string
}

// submodule returns a module of a Python package, or nil.
func (l *linker) submodule(of *module, name string) *module {
	dir := strings.TrimSuffix(of.key, string(filepath.Separator)+"__init__.py")
	if filepath.Ext(dir) == ".py" {
		return nil
	}
	l.read(l.module(importsModule), name)
	if path, ok := l.resolver.Python(filepath.Join(dir, "__init__.py"), "."+name); ok {
		return l.module(path)
	}
	return nil
}

func (x *Index) resolve(from string, source *Source, specifier string) string {
	key := [2]string{filepath.Dir(from), string(source.Language[:1]) + specifier}
	path, known := x.resolved[key]
	if known {
		return path
	}
	var ok bool
	switch source.Language {
	case project.Go:
		path, _ = x.resolver.Go(from, specifier)
	case project.Python:
		if path, ok = x.resolver.Python(from, specifier, source.importRoots()...); !ok && specifier[0] != '.' {
			path = x.endingWith(strings.ReplaceAll(specifier, ".", "/"), source.Language)
		}
	default:
		if path, ok = x.resolver.JavaScript(from, specifier); !ok && aliasPrefix.MatchString(specifier) {
			path = x.aliased(specifier, source)
		}
	}
	x.resolved[key] = path
	return path
}

func (x *Index) aliased(specifier string, from *Source) string {
	name := strings.Join(strings.SplitN(specifier, "/", 3)[:2], "/")
	if from.Project != nil && from.Project.HasPackage(name) {
		return ""
	}
	return x.endingWith(strings.TrimSuffix(aliasPrefix.ReplaceAllString(specifier, ""), ".js"), project.JavaScript)
}

// endingWith returns the one file that name could be from some folder, as when
// a test extends sys.path. It returns "" if there are none or several.
func (x *Index) endingWith(name string, language project.Language) string {
	found := ""
	for _, suffix := range []string{name, name + "/" + entryName, name + "/__init__"} {
		for _, f := range x.byStem[filepath.Base(suffix)] {
			root, ok := strings.CutSuffix(filepath.ToSlash(strings.TrimSuffix(f.Path, filepath.Ext(f.Path))), "/"+suffix)
			// A module inside a package cannot be imported by its last name alone.
			if !ok || f.Language != language || language == project.Python && x.files[filepath.Join(root, "__init__.py")] != nil {
				continue
			}
			if found != "" {
				return ""
			}
			found = f.Path
		}
	}
	return found
}
