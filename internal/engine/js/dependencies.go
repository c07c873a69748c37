package js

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
)

// dependency describes an ID that a worker reported, if the framework can replace it.
func (m *module) dependency(id string) *plan.Dependency {
	d, known := m.catalog.Dependencies[id]
	if known {
		return d
	}
	makers := len(m.catalog.Callables) + len(m.catalog.Refs)
	if callee := m.table.Callees[id]; callee != nil {
		d = m.types.ImportedFunction(id, callee.File, callee.Path, callee.Calls)
	} else if place, ok := strings.CutPrefix(id, catalog.KeptPrefix); ok {
		d = m.kept(id, place)
	} else {
		d = m.types.Dependency(id)
	}
	if d != nil && !m.printer.CanReplace(d) {
		d = nil
	}
	// Its type may have brought new makers, which running workers must learn.
	if len(m.catalog.Callables)+len(m.catalog.Refs) > makers && runtime.WriteCatalog(m.catalogFile(), m.catalog) != nil {
		d = nil
	}
	m.catalog.Dependencies[id] = d
	return d
}

// irreplaceable lists the imported functions that the framework cannot mock.
func (m *module) irreplaceable() (ids []string) {
	for _, id := range slices.Sorted(maps.Keys(m.table.Callees)) {
		callee := m.table.Callees[id]
		if !m.printer.CanReplace(&plan.Dependency{Detail: m.types.Imported(callee.File, callee.Path)}) {
			ids = append(ids, id)
		}
	}
	return ids
}

// nameOf returns the name of a file in the IDs of dependencies, which is the same in a copy of the project.
func (m *module) nameOf(file *source.File) string {
	relative, _ := filepath.Rel(m.src.Project.Root, file.Path) // Both are absolute.
	return filepath.ToSlash(relative)
}

// variable returns the way for a test to reach a path from a variable that a worker watches.
func (m *module) variable(file *source.File, name string, path []string) (catalog.Binding, bool) {
	if _, imported := file.Imports[name]; imported {
		b := m.types.Imported(file, append([]string{name}, path...)).Binding
		// A test may lie in another folder, and data needs other syntax under each runner.
		return b, !strings.HasPrefix(b.Package, ".")
	}
	b := catalog.Binding{File: file.Path, Export: file.ExportedAs(name), Local: name, Path: path, CommonJS: !file.ESM}
	if name == source.Whole {
		b.Export, b.Local = source.Whole, source.NameFor(file.Path)
	}
	// A CommonJS file's require may have its own copy of the others, which a test cannot reach.
	return b, b.Export != "" && m.printer.CanReplace(&plan.Dependency{Detail: catalog.Replaced{Binding: b.Member("property")}})
}

// kept describes an object that a test must restore, from the place in its ID.
func (m *module) kept(id, encoded string) *plan.Dependency {
	var place []string
	if json.Unmarshal([]byte(encoded), &place) != nil || len(place) < 2 {
		return nil
	}
	b, ok := catalog.Binding{Local: place[1], Path: place[2:]}, place[0] == ""
	for _, file := range m.rewritten() {
		if m.nameOf(file) == place[0] {
			b, ok = m.variable(file, place[1], place[2:])
		}
	}
	if !ok {
		return nil
	}
	restored := plan.Boolean(true)
	return &plan.Dependency{ID: id, Name: b.Local, Type: &plan.Type{Kind: plan.Literal, Value: &restored}, Detail: catalog.Kept{Binding: b}}
}

// setting enters the dependency that sets a property of a file's variable, and returns its ID, or "".
func (m *module) setting(file *source.File, name string, path []string, kind plan.Kind) string {
	b, ok := m.variable(file, name, path)
	if !ok || !slices.Contains(m.rewritten(), file) {
		return ""
	}
	place, _ := json.Marshal(append([]string{m.nameOf(file), name}, path...)) // Strings always marshal.
	id := catalog.SettingPrefix + string(place)
	if m.catalog.Dependencies[id] == nil {
		title := b.Local + "." + strings.Join(path, ".")
		m.catalog.Dependencies[id] = &plan.Dependency{ID: id, Name: title, Type: &plan.Type{Kind: kind}, Detail: catalog.Setting{Binding: b}}
	}
	return id
}

// rewritten lists the files that have probes.
func (m *module) rewritten() []*source.File {
	return slices.DeleteFunc(append([]*source.File{m.file}, m.foreign...), func(f *source.File) bool { return f != m.file && f.Root.HasError() })
}

// routines lists what the callables could do on another machine. loaded are the probes that fired as the file loaded.
func (m *module) routines(loaded []int) []plan.Routine {
	exports := map[string]source.Decl{}
	for id, callable := range m.catalog.Callables {
		b := catalog.CallOf(callable).Binding
		if b.File == "" {
			continue
		}
		if file, err := m.program.Load(b.File); err == nil {
			exports[id] = m.program.Export(file, b.Export, source.Values)
		}
	}
	return routines.List(routines.Project{
		Program: m.program, File: m.file, Table: &m.table, Loaded: loaded, Bodies: m.types.Bodies, Exports: exports,
		ReloadsAll: m.traits.ReloadsAll(), Setting: m.setting,
	})
}
