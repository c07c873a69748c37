package js

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/worker/bundle"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/tested"
)

// Words returns the language's terms for test names.
func (m *module) Words() lang.Words { return lang.Words{Throws: "throws"} }

// Literal writes a value as an expression.
func (m *module) Literal(v plan.Value) string { return m.printer.Literal(m.blank, v) }

// CallText writes a plan up to its focus.
func (m *module) CallText(p plan.Plan) string { return m.printer.CallText(m.blank, p) }

// expression parses what a user typed.
func (m *module) expression(text string) (*source.File, *syntax.Node, error) {
	file, err := source.Parse(m.ctx, m.file.Path, "("+text+"\n)")
	if err != nil {
		return nil, nil, err
	}
	if file.Root.FirstError() != nil || len(file.Root.Parts()) != 1 {
		return nil, nil, fmt.Errorf("%q is not a JavaScript expression", text)
	}
	return file, source.First(source.First(file.Root)), nil
}

// ParseCall reads a call to one of the file's functions or methods.
func (m *module) ParseCall(text string) (plan.Plan, error) {
	file, n, err := m.expression(text)
	if err != nil {
		return plan.Plan{}, err
	}
	p, ok := m.reader.Call(file, n)
	if !ok {
		return p, fmt.Errorf("%q is not a call to an export of %s with literal arguments", text, filepath.Base(m.file.Path))
	}
	return p, nil
}

// ParseValue reads a literal.
func (m *module) ParseValue(text string) (plan.Value, error) {
	file, n, err := m.expression(text)
	if err != nil {
		return plan.Value{}, err
	}
	v, ok := m.reader.Value(file, n)
	if !ok {
		return v, fmt.Errorf("%q is not a literal", text)
	}
	if member := m.catalog.Refs[v.Name].Value; v.Kind == plan.Ref && member != nil {
		return *member, nil
	}
	return v, nil
}

// Tested returns the calls that a test file asserts.
func (m *module) Tested(file lang.TestFile) []lang.TestedCall {
	parsed, err := source.Parse(m.ctx, file.Path, file.Text)
	if err != nil {
		return nil
	}
	return m.reader.Tested(m.ctx, m.unit, parsed, tested.Read(m.ctx, file))
}

// Print adds a suite to a test file.
func (m *module) Print(file lang.TestFile, suite plan.Suite) (lang.Printed, error) {
	parsed, err := source.Parse(m.ctx, file.Path, file.Text)
	if err != nil {
		return lang.Printed{}, err
	}
	if err := bundle.CheckSyntax(file.Path, file.Text); err != nil {
		return lang.Printed{}, fmt.Errorf("%s: %w", filepath.Base(file.Path), err)
	}
	if m.printer.Neighbours == nil {
		m.printer.Neighbours = m.neighbours(file.Path)
	}
	return m.printer.Print(parsed, tested.Read(m.ctx, file), suite), nil
}

// neighbours returns the project's tests that lie nearest to a path.
func (m *module) neighbours(path string) []*source.File {
	const wanted = 3
	distance := func(other string) int {
		relative, _ := filepath.Rel(filepath.Dir(path), filepath.Dir(other)) // Both are absolute.
		return len(relative)
	}
	paths := m.src.Project.TestFiles()
	slices.SortStableFunc(paths, func(a, b string) int { return distance(a) - distance(b) })
	files := []*source.File{}
	for _, other := range paths {
		if len(files) < wanted && other != path && m.src.Project.Collects(other) {
			if file, err := m.program.Load(other); err == nil {
				files = append(files, file)
			}
		}
	}
	return files
}

// Format runs the project's biome, which also sorts the imports, or its oxfmt or prettier.
func (m *module) Format(ctx context.Context, file lang.TestFile) (string, error) {
	p := m.src.Project
	var argv []string
	if biome := p.Bin("biome"); biome != "" && (m.hasSettings("biome.json") || m.hasSettings("biome.jsonc")) {
		argv = []string{biome, "check", "--write", "--linter-enabled=false", "--stdin-file-path", file.Path}
	} else if oxfmt := p.Bin("oxfmt"); oxfmt != "" {
		argv = []string{oxfmt, "--stdin-filepath", file.Path}
	} else if prettier := p.Bin("prettier"); prettier != "" {
		argv = []string{prettier, "--stdin-filepath", file.Path}
	} else {
		return file.Text, nil
	}
	formatted, err := m.src.Tool(ctx, p.Root, argv, []byte(file.Text))
	if err == nil && len(formatted) == 0 {
		return file.Text, nil // The formatter ignores this path.
	}
	return string(formatted), err
}

func (m *module) hasSettings(name string) bool {
	return slices.ContainsFunc([]string{m.src.Project.Root, m.src.Project.Workspace}, func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// unreadable explains a file that is valid, and that the rewrite's parser cannot follow.
func unreadable(file *source.File) error {
	if broken := file.Root.FirstError(); broken != nil {
		return fmt.Errorf("line %d has syntax that assay cannot read yet. Move it to another file", broken.Line)
	}
	return errors.New("assay could not rewrite it, which is a fault of assay's. Please report it with the file")
}
