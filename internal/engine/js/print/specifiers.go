package printer

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/js/types/source"
	"assay/internal/workspace/resolve"
)

// specifier spells the import of a project file as the project would.
func (f *file) specifier(target string) string {
	spelling := resolve.Spelling{Test: importer(f.existing), Source: importer(f.Source), Ending: f.ending(target)}
	for _, neighbour := range f.Neighbours {
		spelling.Neighbours = append(spelling.Neighbours, importer(neighbour))
	}
	return f.Resolver.Spell(target, spelling)
}

func importer(file *source.File) resolve.Importer {
	found := resolve.Importer{Path: file.Path}
	for _, name := range slices.Sorted(maps.Keys(file.Imports)) {
		found.Specifiers = append(found.Specifiers, file.Imports[name].Specifier)
	}
	return found
}

// ending returns the one that the file's loader needs in a path to a target.
func (f *file) ending(target string) resolve.Ending {
	path, traits := f.existing.Path, f.traits()
	bundled := traits.CompilesToCommonJS || !f.esm || !f.isModulePackage(path) && filepath.Ext(path) != ".mjs"
	command := f.Project.Commands[f.Project.CommandFor(path)]
	loaders := command.Launcher + strings.Join(slices.Concat(command.NodeFlags, command.Env, command.Values("--import", "--loader", "--require", "-r")), " ")
	switch {
	case traits.StripsTypes && f.esm && !strings.Contains(loaders, "ts") && !strings.Contains(loaders, "register"):
		return resolve.OwnEnding // Node strips the types itself, and maps no names.
	case bundled && (source.IsTypeScript(target) || !f.esm || !traits.NativeLoader):
		return resolve.NoEnding
	}
	return resolve.CompiledEnding
}
