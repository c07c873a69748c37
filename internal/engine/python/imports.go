package python

import (
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/suite"
)

// importer gives the text by which a test file refers to a name, and collects
// the imports that this takes.
type importer struct {
	m          *module
	file       *survey
	neighbours []*survey
	// added are the new imports, by local name.
	added map[string]binding
}

// ref returns the expression for a name in the worker's notation.
func (im *importer) ref(name string) string {
	from, dotted := splitName(name)
	root, rest, _ := strings.Cut(dotted, ".")
	if from == "builtins" || from == "" && !slices.Contains(im.m.facts.Globals, root) || im.file == nil {
		return dotted
	}
	if rest != "" {
		rest = "." + rest
	}
	homes := im.homes(from, root)
	for _, bindings := range []map[string]binding{im.file.bindings, im.added} {
		if local, b := find(bindings, homes, root); local != "" {
			return reach(local, b, root) + rest
		}
	}
	for _, other := range im.neighbours {
		if local, b := find(other.bindings, homes, root); local != "" && im.free(local) {
			im.added[local] = b
			return reach(local, b, root) + rest
		}
	}
	// pytest would collect an imported name that looks like a test's.
	if im.free(root) && !strings.HasPrefix(strings.ToLower(root), "test") {
		im.added[root] = binding{module: im.preferred(homes), member: root}
		return dotted
	}
	return im.module(homes[0]) + "." + dotted
}

// homes returns the modules from which a name can be imported, best first.
func (im *importer) homes(from, root string) []string {
	if from != "" {
		return []string{from}
	}
	parent := im.m.facts.Homes[root]
	switch {
	case parent == "":
		return []string{im.m.name}
	case strings.Contains("."+im.m.name, "._"):
		return []string{parent, im.m.name}
	}
	return []string{im.m.name, parent}
}

// preferred returns the home that other tests import from, or else the best.
func (im *importer) preferred(homes []string) string {
	for _, home := range homes {
		for _, other := range append([]*survey{im.file}, im.neighbours...) {
			for _, b := range other.bindings {
				if b.module == home && b.member != "" {
					return home
				}
			}
		}
	}
	return homes[0]
}

// find returns a binding of the name itself, or else of a module that holds it.
func find(bindings map[string]binding, homes []string, root string) (string, binding) {
	locals := slices.Sorted(maps.Keys(bindings))
	for _, local := range locals {
		if b := bindings[local]; b.member == root && slices.Contains(homes, b.module) {
			return local, b
		}
	}
	for _, local := range locals {
		if b := bindings[local]; b.member != root && slices.Contains(homes, b.path()) {
			return local, b
		}
	}
	return "", binding{}
}

func (b binding) path() string { return strings.TrimSuffix(b.module+"."+b.member, ".") }

func reach(local string, b binding, root string) string {
	if b.member == root {
		return local
	}
	return local + "." + root
}

// module returns the expression for a whole module.
func (im *importer) module(name string) string {
	if im.file == nil {
		return name
	}
	for _, bindings := range []map[string]binding{im.file.bindings, im.added} {
		if local, _ := find(bindings, []string{name}, "."); local != "" {
			return local
		}
	}
	local, b := name, binding{module: name}
	if dot := strings.LastIndex(name, "."); dot >= 0 {
		local, b = name[dot+1:], binding{module: name[:dot], member: name[dot+1:]}
	}
	if !im.free(local) && local != "pytest" {
		local = suite.Numbered(local+"_module", "_", func(name string) bool { return !im.free(name) })
	}
	im.added[local] = b
	return local
}

// pytestNames are those that pytest gives a meaning in a test's signature or body.
var pytestNames = []string{"pytest", "request", "monkeypatch", "tmp_path", "capsys"}

// free reports whether a top-level name can be bound without hiding anything.
func (im *importer) free(name string) bool {
	return !im.bound(name) && !slices.Contains(im.m.facts.Builtins, name) && !slices.Contains(pytestNames, name)
}

func (im *importer) bound(name string) bool {
	if im.file == nil {
		return false
	}
	for _, bindings := range []map[string]binding{im.file.bindings, im.added} {
		for local := range bindings {
			if local == name || strings.HasPrefix(local, name+".") {
				return true
			}
		}
	}
	return im.file.defined[name]
}
