package types

import (
	"context"

	"assay/internal/code/syntax"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/tested"
	"assay/internal/tests"
)

// Tested returns the calls that a test file asserts.
func (m *Module) Tested(file lang.TestFile) []lang.TestedCall {
	return m.CallsOf(file, m.Written(file))
}

// Written returns the tests that the project's runner takes from a file.
func (m *Module) Written(file lang.TestFile) []*tests.Test {
	file.AnyClass = m.Src.Project.NamesItsSuites()
	return tested.Read(context.Background(), file)
}

// CallsOf is Tested for a file whose tests have been read.
func (m *Module) CallsOf(file lang.TestFile, written []*tests.Test) []lang.TestedCall {
	bindings := m.allMeanings(file.Path, parse(file.Text))
	return tested.Calls(written, m.Unit.Targets, func() *tested.Script[*syntax.Node] { return m.newReader(bindings).Script })
}

// statementOf returns nil for text that is not one statement.
func statementOf(text string) *syntax.Node {
	root := parse(text)
	if root == nil || root.HasError() || len(root.Parts()) != 1 {
		return nil
	}
	return root.Parts()[0]
}

// Expression puts the text in brackets, where it may have line breaks.
func (r *reader) Expression(text string) *syntax.Node {
	if parts := statementOf("(" + text + "\n)").Parts(); len(parts) == 1 {
		return parts[0]
	}
	return nil
}

func (r *reader) Statement(text string) bool { return r.statement(statementOf(text)) }

func (r *reader) Result(n *syntax.Node, _ int) (plan.Value, bool) { return r.value(n) }
