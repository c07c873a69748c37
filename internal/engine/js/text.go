package js

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	printer "assay/internal/engine/js/print"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/worker/bundle"
	"assay/internal/engine/lang"
	"assay/internal/engine/lint"
	"assay/internal/engine/plan"
	"assay/internal/engine/tested"
)

// Words returns the language's terms for test names.
func (m *module) Words() lang.Words { return lang.Words{Throws: "throws"} }

// Literal writes a value as an expression.
func (m *module) Literal(v plan.Value) string { return m.printer.Literal(v) }

// CallText writes a plan up to its focus.
func (m *module) CallText(p plan.Plan) string { return m.printer.CallText(p) }

// ParseCall reads a call to one of the file's functions or methods.
func (m *module) ParseCall(text string) (plan.Plan, error) { return m.Calls.ParseCall(m.ctx, text) }

// ParseValue reads a literal.
func (m *module) ParseValue(text string) (plan.Value, error) { return m.Calls.ParseValue(m.ctx, text) }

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
	if err := checkSyntax(parsed); err != nil {
		return lang.Printed{}, fmt.Errorf("%s: %w", filepath.Base(file.Path), err)
	}
	if m.printer.Neighbours == nil {
		m.printer.Neighbours, m.printer.Kin = printer.Neighbours(m.src.Project, m.Program, file.Path)
	}
	return m.printer.PrintTitled(parsed, tested.Read(m.ctx, file), suite), nil
}

// Format runs the project's formatter.
func (m *module) Format(ctx context.Context, file lang.TestFile) (string, error) {
	return printer.Format(ctx, m.src, file)
}

// Checkers returns the project's linters and its compiler.
func (m *module) Checkers() []lint.Checker { return printer.Checkers(m.src) }

// checkSyntax lets JavaScript pass that either parser reads, as a project's compiler may know more than the bundler.
func checkSyntax(file *source.File) error {
	if !source.IsTypeScript(file.Path) && !file.Root.HasError() {
		return nil
	}
	return bundle.CheckSyntax(file.Path, file.Text)
}

// unreadable explains a file that is valid, and that the rewrite's parser cannot follow.
func unreadable(file *source.File) error {
	if broken := file.Root.FirstError(); broken != nil {
		return fmt.Errorf("line %d has syntax that assay cannot read yet. Move it to another file", broken.Line)
	}
	return errors.New("assay could not rewrite it, which is a fault of assay's. Please report it with the file")
}
