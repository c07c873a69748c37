package types

import (
	"path/filepath"
	"strings"

	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// namesake is the binding of an import that is spelled like one of the unit's, but means another file.
var namesake = Binding{Module: "?"}

// Meanings returns the imports of the file at from by what they resolve to: the
// unit goes by its Name however it is spelled, and nothing else does.
func (m *Module) Meanings(from string, spelled map[string]Binding) map[string]Binding {
	resolver, meant := resolve.New(m.Src.Path), map[string]Binding{}
	for local, b := range spelled {
		file, _ := resolver.Python(from, b.Module, m.Roots...)
		if file == m.Src.Path {
			b.Module = m.Name
		} else if m.isNamesake(b.Module, file) {
			b = namesake
		}
		meant[local] = b
	}
	return meant
}

// HiddenBy returns the other file that a test at from gets by importing the unit, or "".
func (m *Module) HiddenBy(from string) string {
	file, _ := resolve.New(m.Src.Path).Python(from, m.Name, m.Roots...)
	if !m.isNamesake(m.Name, file) {
		return ""
	}
	return file
}

// isNamesake reports whether a file goes by the name of the unit, or of a package around it, and is neither.
func (m *Module) isNamesake(name, file string) bool {
	if filepath.Ext(file) != ".py" || !strings.HasPrefix(m.Name+".", name+".") {
		return false
	}
	own := m.Src.Path
	for range strings.Count(m.Name[len(name):], ".") {
		own = resolve.Parent(own)
	}
	return project.RealPath(file) != project.RealPath(own)
}
