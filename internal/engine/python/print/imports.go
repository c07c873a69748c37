package printer

import (
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/python/types"
	"assay/internal/engine/suite"
	"assay/internal/tests"
)

// importer gives the text by which a test file refers to a name, and collects
// the imports that this takes.
type importer struct {
	m          *Module
	file       *types.Survey
	neighbours []*types.Survey
	// meant has the file's imports by what they resolve to, however they are spelled.
	meant map[string]types.Binding
	// added are the new imports, by local name.
	added map[string]types.Binding
}

// ref returns the expression for a name in the worker's notation.
func (im *importer) ref(name string) string {
	from, dotted := types.SplitName(name)
	root, rest, _ := strings.Cut(dotted, ".")
	if from == "builtins" || from == "" && !slices.Contains(im.m.Facts.Globals, root) || im.file == nil {
		return dotted
	}
	if rest != "" {
		rest = "." + rest
	}
	homes := im.homes(from, root)
	for _, bindings := range []map[string]types.Binding{im.meant, im.added} {
		if local, b := find(bindings, homes, root); local != "" {
			return reach(local, b, root) + rest
		}
	}
	for _, other := range im.neighbours {
		if local, b := find(other.Bindings, homes, root); local != "" && im.free(local) {
			im.added[local] = b
			return reach(local, b, root) + rest
		}
	}
	// The runner would collect an imported name that looks like a test's.
	if im.free(root) && (!tests.IsCollected(root) || slices.Contains(im.m.Facts.NotTests, root)) {
		im.added[root] = types.Binding{Module: im.preferred(homes), Member: root}
		return dotted
	}
	if types.LastPart(homes[0]) == root {
		// A package often hides such a module behind its one class.
		local := suite.Numbered(root+"_", "", func(name string) bool { return !im.free(name) })
		im.added[local] = types.Binding{Module: homes[0], Member: root}
		return local + rest
	}
	return im.module(homes[0]) + "." + dotted
}

// homes returns the modules from which a name can be imported, best first.
func (im *importer) homes(from, root string) []string {
	if from != "" {
		return []string{from}
	}
	parent := im.m.Facts.Homes[root]
	switch {
	case parent == "":
		return []string{im.m.Name}
	case strings.Contains("."+im.m.Name, "._"):
		return []string{parent, im.m.Name}
	}
	return []string{im.m.Name, parent}
}

// preferred returns the home that other tests import from, or else the best.
func (im *importer) preferred(homes []string) string {
	for _, home := range homes {
		for _, other := range append([]*types.Survey{im.file}, im.neighbours...) {
			for _, b := range other.Bindings {
				if b.Module == home && b.Member != "" {
					return home
				}
			}
		}
	}
	return homes[0]
}

// find returns a binding of the name itself, or else of a module that holds it.
func find(bindings map[string]types.Binding, homes []string, root string) (string, types.Binding) {
	locals := slices.Sorted(maps.Keys(bindings))
	for _, local := range locals {
		if b := bindings[local]; b.Member == root && slices.Contains(homes, b.Module) {
			return local, b
		}
	}
	for _, local := range locals {
		if b := bindings[local]; b.Member != root && slices.Contains(homes, b.Path()) {
			return local, b
		}
	}
	return "", types.Binding{}
}

func reach(local string, b types.Binding, root string) string {
	if b.Member == root {
		return local
	}
	return local + "." + root
}

// module returns the expression for a whole module.
func (im *importer) module(name string) string {
	if im.file == nil {
		return name
	}
	for _, bindings := range []map[string]types.Binding{im.meant, im.added} {
		if local, _ := find(bindings, []string{name}, "."); local != "" {
			return local
		}
	}
	local, b := name, types.Binding{Module: name}
	if dot := strings.LastIndex(name, "."); dot >= 0 {
		local, b = name[dot+1:], types.Binding{Module: name[:dot], Member: name[dot+1:]}
	}
	if !im.free(local) && local != framework.Module {
		local = suite.Numbered(local+"_module", "_", func(name string) bool { return !im.free(name) })
	}
	im.added[local] = b
	return local
}

var reserved = framework.Reserved()

// free reports whether a top-level name can be bound without hiding anything.
func (im *importer) free(name string) bool {
	if _, isDefined := im.m.Facts.Definitions[name]; isDefined || im.m.Unit.Callables[types.FixtureID+name] != nil {
		// Inside a test that asks for the fixture, the name would mean that.
		return false
	}
	return !im.bound(name) && !slices.Contains(im.m.Facts.Builtins, name) && !slices.Contains(reserved, name)
}

func (im *importer) bound(name string) bool {
	if im.file == nil {
		return false
	}
	for _, bindings := range []map[string]types.Binding{im.meant, im.added} {
		for local := range bindings {
			if local == name || strings.HasPrefix(local, name+".") {
				return true
			}
		}
	}
	return im.file.Defined[name]
}
