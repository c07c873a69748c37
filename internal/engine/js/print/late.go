package printer

import (
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/suite"
	"assay/internal/workspace/resolve"
)

// lastSetUp returns the last top-level statement, past the opening imports, that
// mocks a module or loads one. A module that was loaded any earlier would miss
// what the file has set up by then. It is nil if the order does not matter.
func (f *file) lastSetUp() (last *syntax.Node) {
	if f.esm && f.traits().CompilesToCommonJS {
		return nil // Such a file is compiled to CommonJS, and cannot await an import.
	}
	opening := f.endOfImports()
	for _, statement := range f.existing.Root.Parts() {
		if statement.Start < opening {
			continue
		}
		if f.isUnhoistedMock(statement) || slices.ContainsFunc(statement.Parts(), f.loadsCode) {
			last = statement
		}
	}
	return last
}

// isUnhoistedMock reports whether a statement mocks a module only for what is loaded after it.
func (f *file) isUnhoistedMock(statement *syntax.Node) bool {
	// The call may be awaited, or start a chain.
	for n := statement.First(); n != nil; n = n.First() {
		if slices.Contains(f.traits().UnhoistedMocks, n.Field("function").Text()) {
			return true
		}
	}
	return false
}

func (f *file) loadsCode(declarator *syntax.Node) bool {
	load := source.Awaited(declarator)
	if load == nil && !f.esm {
		load = declarator.Field("value")
	}
	return f.runsCode(syntax.Loaded(load, "require", "import"))
}

// runsCode reports whether loading a module may run the project's code, or a package's.
func (f *file) runsCode(specifier string) bool {
	return specifier != "" && !resolve.IsBuiltin(specifier) && specifier != f.traits().Module
}

// isFirstLoad reports whether importing w would load a module that the file does not yet open with.
func (f *file) isFirstLoad(w wanted) bool {
	for _, have := range f.existing.Imports {
		if have.Specifier == w.specifier && !have.TypeOnly {
			return false
		}
	}
	return !w.typeOnly && f.runsCode(w.specifier)
}

// takeLateLoads removes the first loads from the wanted imports, and returns statements that make them in place.
func (f *file) takeLateLoads() (statements []layout.Doc) {
	late := slices.DeleteFunc(slices.Clone(f.wanted), func(w wanted) bool { return !f.isFirstLoad(w) })
	f.wanted = slices.DeleteFunc(f.wanted, f.isFirstLoad)
	function := "require"
	if f.esm && !f.traits().CompilesToCommonJS {
		function = "await import"
	}
	for _, module := range suite.GroupBy(late, wanted.from) {
		statements = append(statements, f.loading(module, layout.Text(function+"("+f.Quoted(module[0].specifier)+")"))...)
	}
	return statements
}

// loading returns the statements that take names from one module, which an expression loads.
func (f *file) loading(module []wanted, load layout.Doc) (statements []layout.Doc) {
	var names []layout.Doc
	for _, w := range module {
		if w.export == source.Whole {
			statements = append(statements, f.Statement(layout.Text("const "+w.local+" = "), load))
		} else {
			names = append(names, f.Property(w.export, layout.Text(w.local)))
		}
	}
	if len(names) > 0 {
		statements = append(statements, f.Statement(layout.Text("const "), layout.Object(names...), layout.Text(" = "), load))
	}
	return statements
}
