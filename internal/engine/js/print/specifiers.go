package printer

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/js/types/source"
	"assay/internal/workspace/project"
)

var compiledExtensions = map[string]string{".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}

// ownImport is an import of one of the project's files.
type ownImport struct{ specifier, file string }

// namesPackage reports whether an import is neither a path nor an alias for a folder.
func (h ownImport) namesPackage() bool {
	scope, rest, nested := strings.Cut(h.specifier, "/")
	return !strings.HasPrefix(scope, ".") && (!nested || len(scope) > 1 && scope[0] == '@' && !strings.Contains(rest, "/") &&
		!strings.HasPrefix(filepath.Base(h.file), rest+"."))
}

func (p *Printer) ownImports(files ...*source.File) []ownImport {
	var found []ownImport
	for _, file := range files {
		for _, name := range slices.Sorted(maps.Keys(file.Imports)) {
			specifier := file.Imports[name].Specifier
			if target, ok := p.Resolve(file.Path, specifier); ok && project.LanguageOf(target) == project.JavaScript {
				found = append(found, ownImport{specifier, target})
			}
		}
	}
	return found
}

// specifier spells the import of a project file as the project would.
func (f *file) specifier(target string) string {
	habits := f.ownImports(f.existing)
	if i := slices.IndexFunc(habits, func(h ownImport) bool { return h.file == target }); i >= 0 {
		return habits[i].specifier
	}
	// Another package of the workspace goes by its name, which may lead to its build and not its source.
	for _, h := range f.ownImports(append([]*source.File{f.Source}, f.Neighbours...)...) {
		if found, _ := f.Resolve(f.existing.Path, h.specifier); h.namesPackage() && found == target {
			return h.specifier
		}
	}
	if name := manifestOf(target).Name; name != "" && name != manifestOf(f.existing.Path).Name {
		if found, _ := f.Resolve(f.existing.Path, name); found == target {
			return name
		}
	}
	if habits = slices.DeleteFunc(append(habits, f.ownImports(f.Neighbours...)...), ownImport.namesPackage); len(habits) == 0 {
		habits = slices.DeleteFunc(f.ownImports(f.Source), ownImport.namesPackage)
	}
	stem := strings.TrimSuffix(target, filepath.Ext(target))
	suffix := f.suffix(target, habits)
	relatives := slices.DeleteFunc(slices.Clone(habits), func(h ownImport) bool { return !strings.HasPrefix(h.specifier, ".") })
	if len(relatives)*2 < len(habits) {
		for _, habit := range habits {
			if aliased, ok := throughAlias(habit, stem); ok {
				if found, _ := f.Resolve(f.existing.Path, aliased+suffix); found == target {
					return aliased + suffix
				}
			}
		}
	}
	relative, _ := filepath.Rel(filepath.Dir(f.existing.Path), stem) // Both are absolute.
	if relative = filepath.ToSlash(relative); !strings.HasPrefix(relative, "../") {
		relative = "./" + relative
	}
	return relative + suffix
}

// throughAlias spells a path with the alias that an import uses, such as "@/".
func throughAlias(habit ownImport, stem string) (string, bool) {
	prefix, rest, ok := strings.Cut(habit.specifier, "/")
	if !ok || strings.HasPrefix(prefix, ".") {
		return "", false
	}
	at := strings.LastIndex(filepath.ToSlash(habit.file), "/"+strings.TrimSuffix(rest, path.Ext(rest)))
	if at < 0 {
		return "", false
	}
	inside, ok := strings.CutPrefix(filepath.ToSlash(stem), filepath.ToSlash(habit.file)[:at])
	return prefix + inside, ok
}

func (f *file) suffix(target string, habits []ownImport) string {
	own := filepath.Ext(target)
	compiled := compiledExtensions[own]
	if compiled == "" {
		compiled = own
	}
	for _, habit := range habits {
		switch written := path.Ext(habit.specifier); {
		case compiledExtensions[written] != "":
			return own
		case project.LanguageOf(habit.specifier) == project.JavaScript:
			return compiled
		case compiled == ".js" || compiled == ".jsx":
			return ""
		}
	}
	bundled := f.traits().CompilesToCommonJS || !f.esm || !isModulePackage(f.existing.Path) && filepath.Ext(f.existing.Path) != ".mjs"
	command := f.Project.Commands[f.Project.CommandFor(f.existing.Path)]
	loaders := command.Launcher + strings.Join(slices.Concat(command.NodeFlags, command.Env, command.Values("--import", "--loader", "--require", "-r")), " ")
	switch {
	case compiled != ".js" && compiled != ".jsx":
		return compiled
	case f.traits().StripsTypes && f.esm && !strings.Contains(loaders, "ts") && !strings.Contains(loaders, "register"):
		return own // Node strips the types itself, and maps no names.
	case bundled && (own != compiled || !f.esm || !f.traits().NativeLoader):
		return ""
	}
	return compiled
}
