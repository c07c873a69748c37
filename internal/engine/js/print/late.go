package printer

import (
	"regexp"
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/suite"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

var (
	// unhoistedMock matches a module mock that affects only what is loaded after it.
	unhoistedMock = regexp.MustCompile(`^(await )?(jest\.unstable_mockModule|(jest|vi)\.doMock|mock\.module)\(`)
)

// lastSetUp returns the last top-level statement, past the opening imports, that
// mocks a module or loads one. A module that was loaded any earlier would miss
// what the file has set up by then. It is nil if the order does not matter.
func (f *file) lastSetUp() (last *syntax.Node) {
	if f.esm && f.is(project.Jest) && !f.isNativeESM() {
		return nil // Such a file is compiled to CommonJS, and cannot await an import.
	}
	opening := f.endOfImports()
	for _, statement := range f.existing.Root.Parts() {
		if statement.Start < opening {
			continue
		}
		// Bun's mocks also replace what is already loaded.
		if unhoistedMock.MatchString(statement.Text()) && !f.is(project.Bun) || slices.ContainsFunc(statement.Parts(), f.loadsCode) {
			last = statement
		}
	}
	return last
}

func (f *file) loadsCode(declarator *syntax.Node) bool {
	load := declarator.Field("value")
	if load.Is("await_expression") {
		load = source.First(load)
	} else if f.esm {
		return false
	}
	function := load.Field("function").Text()
	return (function == "import" || function == "require") && f.runsCode(source.Key(source.First(load.Field("arguments"))))
}

// runsCode reports whether loading a module may run the project's code, or a package's.
func (f *file) runsCode(specifier string) bool {
	return specifier != "" && !resolve.IsBuiltin(specifier) && specifier != testModule(f.Project.Framework)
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
	if f.esm {
		function = "await import"
	}
	for _, module := range suite.GroupBy(late, wanted.from) {
		statements = append(statements, f.loading(module, layout.Text(function+"("+f.quoted(module[0].specifier)+")"))...)
	}
	return statements
}

// loading returns the statements that take names from one module, which an expression loads.
func (f *file) loading(module []wanted, load layout.Doc) (statements []layout.Doc) {
	var names []layout.Doc
	for _, w := range module {
		if w.export == source.Whole {
			statements = append(statements, f.statement(layout.Text("const "+w.local+" = "), load))
		} else {
			names = append(names, f.property(w.export, layout.Text(w.local)))
		}
	}
	if len(names) > 0 {
		statements = append(statements, f.statement(layout.Text("const "), layout.Object(names...), layout.Text(" = "), load))
	}
	return statements
}
