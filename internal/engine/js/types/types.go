// Package types reads a file and those that it imports: its targets, the types
// that they take, their dependencies, and the calls that text already makes to them.
package types

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/adapters/libraries"
	"assay/internal/engine/js/doors"
	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types/calls"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/compiler"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/types/typing"
	"assay/internal/engine/js/worker/runtime"
	"assay/internal/engine/lang"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/fault"
)

// Module is a file under test.
type Module struct {
	Options
	Program *source.Program
	File    *source.File
	// Foreign are the files that it imports, nearest first.
	Foreign []*source.File
	// Table is filled as the files are rewritten, which must come before Describe.
	Table    rewrite.Table
	Catalog  *catalog.Catalog
	Calls    *calls.Reader
	resolver *typing.Resolver
	// answers delivers what the compiler said, or nil. It is nil if the compiler was not asked.
	answers chan *compiler.Answers
	// adapters find its entry points, at site.
	adapters []doors.Adapter
	site     *doors.Site
}

// Options are what a Module must be told before it is described.
type Options struct {
	// Root is that of the project. CatalogFile is where the workers read the catalog.
	Root, CatalogFile string
	// CanReplace reports whether a test has a way to replace a dependency.
	CanReplace func(*plan.Dependency) bool
	// ReloadsAll says that a test's fresh copy of the file comes with fresh copies of the others.
	ReloadsAll bool
}

// Read follows the imports of a file.
func Read(ctx context.Context, program *source.Program, file *source.File, imports source.Resolver) *Module {
	m := &Module{Program: program, File: file, Catalog: catalog.New()}
	m.Foreign = m.imports()
	m.resolver = typing.NewResolver(ctx, program, file, m.Catalog)
	m.resolver.Relatives.Loaded = append([]*source.File{file}, m.Foreign...)
	m.Calls = &calls.Reader{Catalog: m.Catalog, Source: file, Resolve: imports}
	return m
}

// Adapt has some adapters find the file's entry points, and returns what they need of its runner.
func (m *Module) Adapt(src lang.Source, hosting framework.Hosting, adapters []doors.Adapter) (needs doors.Needs) {
	m.adapters = adapters
	m.site = &doors.Site{Source: src, Program: m.Program, File: m.File, Foreign: m.Foreign, Types: m.resolver, Catalog: m.Catalog, Hosting: hosting}
	for _, adapter := range adapters {
		if adapter.Prepare != nil {
			more := adapter.Prepare(m.site)
			needs = doors.Needs{Runner: needs.Runner || more.Runner, Directive: needs.Directive + more.Directive, Imports: append(needs.Imports, more.Imports...)}
		}
	}
	return needs
}

// AnswersRequests reports whether the project's set-up answers the requests of its tests.
func (m *Module) AnswersRequests() bool {
	return slices.ContainsFunc(m.site.SetUpTexts(), libraries.AnswersRequests)
}

// imports lists the project files that the file imports or re-exports, breadth first.
func (m *Module) imports() []*source.File {
	files, size := []*source.File{m.File}, 0
	for i := 0; i < len(files); i++ {
		specifiers := syntax.Loads(files[i].Root)
		if i == 0 {
			for _, imported := range m.File.Imports {
				specifiers = append(specifiers, imported.Specifier)
			}
			slices.Sort(specifiers)
		}
		for _, specifier := range slices.Compact(specifiers) {
			if len(files) > limits.ForeignFiles {
				continue
			}
			file := m.Program.Imported(files[i], specifier)
			if file != nil && !slices.Contains(files, file) && size+len(file.Text) <= limits.ForeignBytes && !strings.HasSuffix(file.Path, ".d.ts") {
				files, size = append(files, file), size+len(file.Text)
			}
		}
	}
	return files[1:]
}

// Describe joins what the worker saw exported to what the source declares.
func (m *Module) Describe(ctx context.Context, data json.RawMessage) (*plan.Unit, error) {
	var report runtime.Report
	if err := json.Unmarshal(data, &report); err != nil {
		return nil, fmt.Errorf("read the worker's report: %w", err)
	}
	if m.answers != nil {
		m.resolver.Answers, m.answers = <-m.answers, nil
	}
	m.resolver.Unloadable = report.Unloadable
	unit := &plan.Unit{
		Callables: m.Catalog.Callables, Dependency: m.dependency, Named: m.Catalog.Named,
		AnyTypes: typing.AnyTypes(), Dynamic: true, PathType: &plan.Type{Kind: plan.Path},
	}
	targets := m.targets(report.Exports)
	for _, adapter := range m.adapters {
		// A fault in one leaves its entry points to be called as plain functions.
		if err := fault.Try(func() { targets = adapter.Find(m.site, slices.Clone(targets)) }); err != nil {
			unit.Notes = append(unit.Notes, err.Error())
		}
	}
	m.addScopes(unit, slices.DeleteFunc(targets, func(t doors.Target) bool { return t.IsReplaced }), report.Loaded)
	m.addErrorClasses()
	unit.Constants, unit.Loaded = m.constants(m.File, m.File.Root), m.loadedLines(report.Loaded)
	unit.Examples = m.Calls.Examples(ctx)
	unit.Routines = m.routines(report.Loaded)
	if slices.ContainsFunc(m.site.SetUpTexts(), libraries.CutsOffRequests) {
		for i, routine := range unit.Routines {
			unit.Routines[i].Acts = slices.DeleteFunc(routine.Acts, func(act plan.Act) bool { return libraries.IsRequest(act.Via) })
		}
	}
	return unit, runtime.WriteCatalog(m.CatalogFile, m.Catalog)
}
