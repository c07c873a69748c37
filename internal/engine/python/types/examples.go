package types

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/tests"
	"assay/internal/workspace/resolve"
)

// docExamples reads the doctests of these docstrings and of the unit's functions.
func (m *Module) docExamples(docs []string) []plan.Example {
	for _, scope := range m.Unit.Scopes {
		if !scope.Foreign {
			docs = append(docs, scope.Doc)
		}
	}
	var examples []plan.Example
	for _, doc := range docs {
		if strings.Contains(doc, ">>> ") {
			examples = append(examples, m.Doctest(doc)...)
		}
	}
	return examples
}

// Doctest reads the examples in a docstring.
func (m *Module) Doctest(doc string) []plan.Example {
	r := m.newReader(m.knownNames())
	var examples []plan.Example
	// After a statement that cannot be followed, the stated results may depend on it.
	trusted := true
	for _, written := range tests.Examples(doc) {
		code, output := written.Code, written.Output
		statement, before := statementOf(code), len(r.Steps)
		if statement == nil {
			trusted = false
			continue
		}
		if statement.Is("import_statement", "import_from_statement") {
			maps.Copy(r.bindings, m.allMeanings(m.Src.Path, statement))
			continue
		}
		if printed := statement.Child("call"); printed.Field("function").Text() == "print" && len(printed.Field("arguments").Parts()) == 1 {
			_, _ = r.Step(printed.Field("arguments").Parts()[0])
			output = ""
		} else if !r.statement(statement) {
			trusted, output = trusted && output != "", ""
		}
		if len(r.Steps) == before {
			continue
		}
		last := len(r.Steps) - 1
		example := plan.Example{Plan: r.PlanFor(last, last), Doc: true}
		if first, _, _ := strings.Cut(code, "\n"); strings.Contains(m.Text, first) {
			example.Line = 1 + strings.Count(m.Text[:strings.Index(m.Text, first)], "\n")
		}
		if trusted && output != "" && written.IsLiteral() {
			if want, err := m.parseValue(output, false); err == nil {
				example.Want = &want
			}
		}
		examples = append(examples, example)
	}
	return examples
}

// callSites finds calls with literal arguments, in the file and in those beside it.
func (m *Module) callSites() []plan.Example {
	examples := m.CallsIn(m.Text, m.Src.Path)
	paths, _ := filepath.Glob(filepath.Join(filepath.Dir(m.Src.Path), "*.py"))
	callers, resolver := 0, resolve.New(m.Src.Path)
	for _, path := range paths {
		if path == m.Src.Path || callers == limits.CallerFiles || m.Src.Project.IsTest(path) {
			continue
		}
		text, err := m.Src.Read(path)
		if err == nil && slices.Contains(resolver.Imports(path, string(text), nil), m.Src.Path) {
			examples, callers = append(examples, m.CallsIn(string(text), path)...), callers+1
		}
	}
	return examples
}

// CallsIn finds the calls to targets, with literal arguments, in the text of a file.
func (m *Module) CallsIn(text, path string) []plan.Example {
	s, bindings := m.Survey(text, path), m.knownNames()
	maps.Copy(bindings, m.allMeanings(path, s.Root))
	var examples []plan.Example
	s.Root.Walk(func(n *syntax.Node) bool {
		if !n.Is("call") || len(n.Field("arguments").Parts()) == 0 || path != m.Src.Path && s.Defined[n.Field("function").Text()] {
			return true
		}
		r := m.newReader(bindings)
		if i, ok := r.Step(n); ok && r.CallsTarget(i, m.Unit.Targets) {
			examples = append(examples, plan.Example{Plan: r.PlanFor(i, i)})
		}
		return true
	})
	return examples
}
