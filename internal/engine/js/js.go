// Package js is the TypeScript and JavaScript side of the generator. It ties
// together its sub-packages:
//
//	types     what the source declares, accepts, reads and does
//	rewrite   probes and mutants
//	worker    what runs plans, in the project's runner or from a bundle
//	print     tests, in the project's style
//	adapters  what is known of each test framework and library
package js

import (
	"context"
	"encoding/json"
	"path/filepath"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/adapters"
	"assay/internal/engine/js/adapters/entries"
	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/doors"
	printer "assay/internal/engine/js/print"
	"assay/internal/engine/js/types"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/worker"
	"assay/internal/workspace/resolve"
)

type module struct {
	*types.Module
	ctx context.Context
	src lang.Source
	// unit is set by Describe.
	unit    *plan.Unit
	printer *printer.Printer
	adapter framework.Adapter
	spec    worker.Spec
	// bundled are the files that a bundle's worker can reach.
	bundled []*source.File
	// barrel is a module that passes the file's exports on, and that the file imports in turn.
	barrel string
	needs  doors.Needs
}

// Open prepares a TypeScript or JavaScript file. It is a lang.Open.
func Open(ctx context.Context, src lang.Source) (lang.Module, error) {
	m, err := read(ctx, src)
	if err != nil {
		return nil, err
	}
	if err := m.prepareWorker(); err != nil {
		return nil, err
	}
	m.Consult(ctx, src, m.adapter.Traits())
	return m, nil
}

// read parses a file, and those that it imports.
func read(ctx context.Context, src lang.Source) (*module, error) {
	imports := resolve.Over(src.Overlay)
	resolver := func(from, specifier string) (string, bool) {
		// A component gets a stand-in, as a style sheet does, so it is no code to read.
		path, ok := imports.JavaScriptFor(src.Path, from, specifier)
		return path, ok && !syntax.IsComponent(path)
	}
	program := source.NewProgram(ctx, src.Read, resolver)
	file, err := program.Load(src.Path)
	if err != nil {
		return nil, err
	}
	if err := checkSyntax(file); err != nil {
		return nil, err
	}
	adapter := adapters.For(src.Project, file, src.TestPath)
	m := &module{Module: types.Read(ctx, program, file, resolver), ctx: ctx, src: src, adapter: adapter}
	m.printer = &printer.Printer{Project: src.Project, Framework: adapter, Catalog: m.Catalog, Source: file, Resolver: imports}
	m.Options = types.Options{
		Root: src.Project.Root, CatalogFile: filepath.Join(src.Shared, "catalog.json"),
		CanReplace: m.printer.CanReplace, ReloadsAll: adapter.Traits().ReloadsAll(),
	}
	m.needs = m.Adapt(src, adapter.Hosting(), entries.All)
	m.printer.Directive = m.needs.Directive
	if src.Integration {
		m.Table.IsReal = func(specifier string) bool { return m.Program.Imported(m.File, specifier) != nil }
	}
	return m, nil
}

// Describe joins what the worker saw exported to what the source declares.
func (m *module) Describe(report json.RawMessage) (_ *plan.Unit, err error) {
	// These are the variables that it took from the project's example.
	var loaded struct{ Needed map[string]string }
	if err := json.Unmarshal(report, &loaded); err != nil {
		return nil, err
	}
	m.Catalog.Variables = loaded.Needed
	if m.unit, err = m.Module.Describe(m.ctx, report); err != nil {
		return nil, err
	}
	return m.unit, m.checkBundled()
}
