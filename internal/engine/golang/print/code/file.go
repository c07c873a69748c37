package code

import (
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"assay/internal/engine/suite"
)

// File names what is referred to in the text of one file.
type File struct {
	// Own is the import path of the file's package, or "" for an external test.
	Own string
	// PackageName returns the name that a package declares.
	PackageName func(path string) string
	// Declaration returns the text of a support declaration.
	Declaration func(name string) Text
	// Existing, if set, reports whether the package already has exactly this
	// declaration.
	Existing func(declaration string) bool
	// Taken holds the names that the package and the file already use.
	Taken map[string]bool
	// Imported holds the local names of the file's imports, by path.
	Imported map[string]string

	// Added holds the import specs that the text needs and the file lacks, by path.
	Added map[string]string
	// Declarations are the support declarations that the text needs.
	Declarations []string
	supports     map[string]string
}

// Fresh returns a name like the one given that is not taken, and takes it.
func Fresh(name string, taken map[string]bool) string {
	found := suite.Numbered(name, "", func(name string) bool { return taken[name] || IsPredeclared(name) })
	taken[found] = true
	return found
}

// IsPredeclared reports whether the language itself gives a name a meaning.
func IsPredeclared(name string) bool {
	return token.IsKeyword(name) || types.Universe.Lookup(name) != nil
}

// Resolve spells a text, and notes what the file then needs.
func (f *File) Resolve(text Text) string {
	// Declarations choose their names first, and imports give way to them.
	for _, p := range text.parts {
		if p.kind == support {
			f.support(p.text)
		}
	}
	return text.spell(f.qualifier, f.support)
}

func (f *File) support(key string) string {
	if name, known := f.supports[key]; known {
		return name
	}
	if f.supports == nil {
		f.supports = map[string]string{}
	}
	template := f.Declaration(key)
	isDeclaredAs := func(name string) bool {
		renamed := func(other string) string {
			if other == key {
				return name
			}
			return other
		}
		return f.Existing != nil && f.Existing(template.spell(seenFrom(f.Own, f.PackageName), renamed))
	}
	name := suite.Numbered(key, "", func(name string) bool { return f.Taken[name] && !isDeclaredAs(name) })
	f.supports[key] = name
	if !f.Taken[name] {
		f.Taken[name] = true
		declaration := f.Resolve(template)
		f.Declarations = append(f.Declarations, declaration)
	}
	return name
}

func (f *File) qualifier(path string) string {
	name, known := f.Imported[path]
	if path == f.Own || name == "." {
		return ""
	}
	if known {
		return name
	}
	name = f.PackageName(path)
	spec := strconv.Quote(path)
	if f.Taken[name] || types.Universe.Lookup(name) != nil {
		name = Fresh(name+"pkg", f.Taken)
		spec = name + " " + spec
	}
	if f.Added == nil {
		f.Added = map[string]string{}
	}
	f.Taken[name], f.Imported[path], f.Added[path] = true, name, spec
	return name
}

// ImportBlock returns a declaration of the added imports, with those that
// isStandard accepts in a group of their own.
func (f *File) ImportBlock(isStandard func(path string) bool) string {
	paths := slices.Sorted(maps.Keys(f.Added))
	if len(paths) == 1 {
		return "import " + f.Added[paths[0]] + "\n"
	}
	var standard, others string
	for _, path := range paths {
		if isStandard(path) {
			standard += "\t" + f.Added[path] + "\n"
		} else {
			others += "\t" + f.Added[path] + "\n"
		}
	}
	if standard != "" && others != "" {
		standard += "\n"
	}
	return "import (\n" + standard + others + ")\n"
}
