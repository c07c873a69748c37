package types

import (
	"path/filepath"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// namesake is the binding of an import that is spelled like one of the unit's, but means another file.
var namesake = Binding{Module: "?"}

// Meanings returns the imports of the file at from by what they resolve to: the
// unit goes by its Name however it is spelled, and nothing else does.
func (m *Module) Meanings(from string, spelled map[string]Binding) map[string]Binding {
	return m.meanings(resolve.New(m.Src.Path), from, spelled)
}

func (m *Module) meanings(resolver *resolve.Resolver, from string, spelled map[string]Binding) map[string]Binding {
	meant := map[string]Binding{}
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

// allMeanings is Meanings for the imports anywhere under a node. A name that they give two meanings has none.
func (m *Module) allMeanings(from string, root *syntax.Node) map[string]Binding {
	resolver, all := resolve.New(m.Src.Path), map[string]Binding{}
	root.Walk(func(n *syntax.Node) bool {
		if !n.Is("import_statement", "import_from_statement") {
			return true
		}
		spelled := map[string]Binding{}
		m.bindImports(n, from, spelled)
		for local, b := range m.meanings(resolver, from, spelled) {
			if earlier, isBound := all[local]; isBound && earlier != b {
				b = namesake
			}
			all[local] = b
		}
		return false
	})
	return all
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
