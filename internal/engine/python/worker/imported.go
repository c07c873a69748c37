package worker

import (
	"context"
	"regexp"
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/lang"
	"assay/internal/tests"
	"assay/internal/workspace/resolve"
)

var (
	// replacesModules matches code after which an import may load a stand-in, or load with its effects patched out.
	replacesModules = regexp.MustCompile(`(?m)\bsys\.modules\b|^(?:[^\s@#].*\b)?patch(?:\.\w+)?\(`)
	// mayLeave matches a statement after which the rest of a module may not run.
	mayLeave       = regexp.MustCompile(`(?i)skip|\bexit\(|\braise\b`)
	importLine     = regexp.MustCompile(`(?m)^(?:import|from)\s`)
	definitionLine = regexp.MustCompile(`(?m)^(?:@|(?:async|def|class)\s)`)
)

// loadedByTests lists the files that the project's test command loads as it collects the tests among some files.
// The guard lets those do more, so a file is left out when in doubt.
func loadedByTests(ctx context.Context, src lang.Source, resolver *resolve.Resolver, files []string) []string {
	var loaded []string
	seen := map[string]bool{}
	var load func(from, target string)
	load = func(from, target string) {
		for _, path := range resolver.Loaded(from, target, src.Project.Root) {
			if seen[path] {
				continue
			}
			seen[path] = true
			text, err := src.Read(path)
			if err != nil {
				continue
			}
			loaded = append(loaded, path)
			if src.Project.IsTest(path) && replacesModules.Match(text) {
				continue
			}
			for _, module := range certainImports(ctx, path, text) {
				if imported, ok := resolver.Python(path, module, src.Project.ImportRoots...); ok {
					load(path, imported)
				}
			}
		}
	}
	replaces := func(path string) bool {
		text, _ := src.Read(path) // Most folders have no set-up file.
		return replacesModules.Match(text)
	}
	for _, path := range files {
		if !src.Project.Runs(path) {
			continue
		}
		setUp := tests.Conftests(path, src.Project.Root)
		if slices.ContainsFunc(setUp, replaces) {
			continue
		}
		for _, file := range append(setUp, path) {
			load(file, file)
		}
	}
	return loaded
}

// certainImports leaves out an import under a condition, in a function or after a skip, which may never run.
// It takes each name that comes from a module for a module too.
func certainImports(ctx context.Context, path string, text []byte) (modules []string) {
	root, err := syntax.Parse(ctx, path, throughImports(text))
	if err != nil {
		return nil
	}
	defer root.Release()
	for _, statement := range root.Parts() {
		if !statement.Is("import_statement", "import_from_statement") {
			if !statement.Is("function_definition", "class_definition", "decorated_definition") && mayLeave.MatchString(statement.Text()) {
				break
			}
			continue
		}
		for _, binding := range syntax.PythonBindings(statement) {
			modules = append(modules, binding.Loads)
			if binding.Name != syntax.Whole && binding.Name != syntax.Everything {
				modules = append(modules, resolve.Dotted(binding.Loads, binding.Name))
			}
		}
	}
	return modules
}

// throughImports cuts off the definitions after the last import, as to parse a large project would take seconds.
func throughImports(text []byte) []byte {
	imports := importLine.FindAllIndex(text, -1)
	if len(imports) == 0 {
		return nil
	}
	last := imports[len(imports)-1][0]
	if next := definitionLine.FindIndex(text[last:]); next != nil {
		return text[:last+next[0]]
	}
	return text
}
