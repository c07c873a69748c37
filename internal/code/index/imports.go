package index

import (
	"path/filepath"

	"assay/internal/workspace/resolve"
)

// importsModule has a slot for each key of each import specifier.
const importsModule = "<imports>"

// imported returns the module that a file means by specifier, or nil if it is
// not part of the workspace.
func (l *linker) imported(in *file, specifier string) *module {
	key := importKey{in, specifier}
	m, known := l.imports[key]
	if !known {
		for _, name := range resolve.SpecifierKeys(in.Path, specifier) {
			l.read(l.module(importsModule), name)
		}
		if path := l.resolve(in.Path, specifier); path != "" {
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
	l.read(l.module(importsModule), name)
	if path, ok := l.resolver.Submodule(of.key, name); ok {
		return l.module(path)
	}
	return nil
}

func (x *Index) resolve(from, specifier string) string {
	key := [3]string{filepath.Dir(from), filepath.Ext(from), specifier}
	path, known := x.resolved[key]
	if known {
		return path
	}
	path, ok := x.resolver.Import(from, specifier)
	if !ok {
		// A false mark is worse than a missed one, so a guess with no rival is taken.
		guesses := x.resolver.Guess(from, specifier, x.names)
		if len(guesses) == 1 && x.files[guesses[0]] != nil {
			path = guesses[0]
		}
	}
	x.resolved[key] = path
	return path
}
