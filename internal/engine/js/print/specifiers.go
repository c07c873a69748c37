package printer

import (
	"maps"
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
	spelled := f.Resolver.Spell(target, spelling)
	if folder, isIndex := strings.CutSuffix(spelled, "/index"); isIndex && !f.esm {
		if meant, _ := f.Resolver.JavaScript(f.existing.Path, folder); meant == target {
			return folder
		}
	}
	return spelled
}

func importer(file *source.File) resolve.Importer {
	found := resolve.Importer{Path: file.Path}
	for _, imports := range []map[string]source.Import{file.Imports, file.Late} {
		for _, name := range slices.Sorted(maps.Keys(imports)) {
			found.Specifiers = append(found.Specifiers, imports[name].Specifier)
		}
	}
	return found
}

// ending returns the one that the file's loader needs in a path to a target.
func (f *file) ending(target string) resolve.Ending {
	path, traits := f.existing.Path, f.traits()
	bundled := traits.CompilesToCommonJS || !f.esm || !f.Resolver.IsModule(path)
	switch {
	case traits.StripsTypes && f.esm && !f.Project.CompilesTypeScript(path):
		return resolve.OwnEnding
	case bundled && (source.IsTypeScript(target) || !f.esm || !traits.NativeLoader):
		return resolve.NoEnding
	}
	return resolve.CompiledEnding
}
