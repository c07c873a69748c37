package types

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/routines"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/worker/runtime"
	"assay/internal/engine/plan"
	"assay/internal/workspace/resolve"
)

// dependency describes an ID that a worker reported, if the framework can replace it.
func (m *Module) dependency(id string) *plan.Dependency {
	d, known := m.Catalog.Dependencies[id]
	if known {
		return d
	}
	makers := len(m.Catalog.Callables) + len(m.Catalog.Refs)
	if callee := m.Table.Callees[id]; callee != nil {
		d = m.resolver.ImportedFunction(id, callee.File, callee.Path, callee.Calls)
	} else if place, ok := strings.CutPrefix(id, catalog.KeptPrefix); ok {
		d = m.kept(id, place)
	} else {
		d = m.resolver.Dependency(id)
	}
	if d != nil && !m.CanReplace(d) {
		d = nil
	}
	// Its type may have brought new makers, which running workers must learn.
	if len(m.Catalog.Callables)+len(m.Catalog.Refs) > makers && runtime.WriteCatalog(m.CatalogFile, m.Catalog) != nil {
		d = nil
	}
	m.Catalog.Dependencies[id] = d
	return d
}

// Irreplaceable lists the imported functions that the framework cannot mock.
func (m *Module) Irreplaceable() (ids []string) {
	for _, id := range slices.Sorted(maps.Keys(m.Table.Callees)) {
		callee := m.Table.Callees[id]
		if !m.CanReplace(&plan.Dependency{Detail: m.resolver.Imported(callee.File, callee.Path)}) {
			ids = append(ids, id)
		}
	}
	return ids
}

// NameOf returns the name of a file in the IDs of dependencies, which is the same in a copy of the project.
func (m *Module) NameOf(file *source.File) string {
	relative, _ := filepath.Rel(m.Root, file.Path) // Both are absolute.
	return filepath.ToSlash(relative)
}

// variable returns the way for a test to reach a path from a variable that a worker watches.
func (m *Module) variable(file *source.File, name string, path []string) (catalog.Binding, bool) {
	if _, imported := file.Imports[name]; imported {
		b := m.resolver.Imported(file, append([]string{name}, path...)).Binding
		// A test may lie in another folder, and data needs other syntax under each runner.
		return b, !resolve.IsRelative(b.Package) && !resolve.IsNoPackage(b.Package)
	}
	b := catalog.Binding{File: file.Path, Export: file.ExportedAs(name), Local: name, Path: path, CommonJS: file.IsCommonJS()}
	if name == source.Whole {
		b.Export, b.Local = source.Whole, source.NameFor(file.Path)
	}
	// A CommonJS file's require may have its own copy of the others, which a test cannot reach.
	return b, b.Export != "" && m.CanReplace(&plan.Dependency{Detail: catalog.Replaced{Binding: b.Member("property")}})
}

// kept describes an object that a test must restore, from the place in its ID.
func (m *Module) kept(id, encoded string) *plan.Dependency {
	var place []string
	if json.Unmarshal([]byte(encoded), &place) != nil || len(place) < 2 {
		return nil
	}
	b, ok := catalog.Binding{Local: place[1], Path: place[2:]}, place[0] == ""
	for _, file := range m.Rewritten() {
		if m.NameOf(file) == place[0] {
			b, ok = m.variable(file, place[1], place[2:])
		}
	}
	if !ok {
		return nil
	}
	return &plan.Dependency{ID: id, Name: b.Local, Type: &plan.Type{Kind: plan.Literal, Value: new(plan.Boolean(true))}, Detail: catalog.Kept{Binding: b}}
}

// setting enters the dependency that sets a property of a file's variable, and returns its ID, or "".
func (m *Module) setting(file *source.File, name string, path []string, kind plan.Kind) string {
	b, ok := m.variable(file, name, path)
	if !ok || !slices.Contains(m.Rewritten(), file) {
		return ""
	}
	place, _ := json.Marshal(append([]string{m.NameOf(file), name}, path...)) // Strings always marshal.
	id := catalog.SettingPrefix + string(place)
	if m.Catalog.Dependencies[id] == nil {
		title := b.Local + "." + strings.Join(path, ".")
		m.Catalog.Dependencies[id] = &plan.Dependency{ID: id, Name: title, Type: &plan.Type{Kind: kind}, Detail: catalog.Setting{Binding: b}}
	}
	return id
}

// Rewritten lists the files that have probes.
func (m *Module) Rewritten() []*source.File {
	return slices.DeleteFunc(append([]*source.File{m.File}, m.Foreign...), func(f *source.File) bool { return f != m.File && f.Root.HasError() })
}

// routines lists what the callables could do on another machine. loaded are the probes that fired as the file loaded.
func (m *Module) routines(loaded []int) []plan.Routine {
	exports := map[string]source.Decl{}
	for id, callable := range m.Catalog.Callables {
		b := catalog.CallOf(callable).Binding
		if b.File == "" {
			continue
		}
		if file, err := m.Program.Load(b.File); err == nil {
			exports[id] = m.Program.Export(file, b.Export, source.Values)
		}
	}
	return routines.List(routines.Project{
		Program: m.Program, File: m.File, Table: &m.Table, Loaded: loaded, Bodies: m.resolver.Bodies, Exports: exports,
		ReloadsAll: m.ReloadsAll, Setting: m.setting,
	})
}
