package js

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"assay/internal/code/syntax"
	printer "assay/internal/engine/js/print"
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
	file, err := source.Parse(m.ctx, m.File.Path, "("+text+"\n)")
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
	p, ok := m.Calls.Call(file, n)
	if !ok {
		return p, fmt.Errorf("%q is not a call to an export of %s with literal arguments", text, filepath.Base(m.File.Path))
	}
	return p, nil
}

// ParseValue reads a literal.
func (m *module) ParseValue(text string) (plan.Value, error) {
	file, n, err := m.expression(text)
	if err != nil {
		return plan.Value{}, err
	}
	v, ok := m.Calls.Value(file, n)
	if !ok {
		return v, fmt.Errorf("%q is not a literal", text)
	}
	if member := m.Catalog.Refs[v.Name].Value; v.Kind == plan.Ref && member != nil {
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
	return m.Calls.Tested(m.ctx, m.unit, parsed, tested.Read(m.ctx, file))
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
		m.printer.Neighbours = printer.Neighbours(m.src.Project, m.Program, file.Path)
	}
	return m.printer.Print(parsed, tested.Read(m.ctx, file), suite), nil
}

// Format runs the project's formatter.
func (m *module) Format(ctx context.Context, file lang.TestFile) (string, error) {
	return printer.Format(ctx, m.src, file)
}

// unreadable explains a file that is valid, and that the rewrite's parser cannot follow.
func unreadable(file *source.File) error {
	if broken := file.Root.FirstError(); broken != nil {
		return fmt.Errorf("line %d has syntax that assay cannot read yet. Move it to another file", broken.Line)
	}
	return errors.New("assay could not rewrite it, which is a fault of assay's. Please report it with the file")
}
