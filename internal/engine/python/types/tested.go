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
	return m.CallsOf(file, tested.Read(context.Background(), file))
}

// CallsOf is Tested for a file whose tests have been read.
func (m *Module) CallsOf(file lang.TestFile, written []*tests.Test) []lang.TestedCall {
	bindings := m.Survey(file.Text, file.Path).Bindings
	return tested.Calls(written, m.Unit, func() tested.Planner { return planner{m.newReader(bindings)} })
}

// planner is a tested.Planner.
type planner struct{ *reader }

// statementOf returns nil for text that is not one statement.
func statementOf(text string) *syntax.Node {
	root := parse(text)
	if root == nil || root.HasError() || len(root.Parts()) != 1 {
		return nil
	}
	return root.Parts()[0]
}

// expressionOf returns nil for text that is none. In brackets it may have line breaks.
func expressionOf(text string) *syntax.Node {
	if parts := statementOf("(" + text + "\n)").Parts(); len(parts) == 1 {
		return parts[0]
	}
	return nil
}

func (p planner) Statement(text string) bool { return p.statement(statementOf(text)) }

func (p planner) Call(text string) (int, bool) {
	before := len(p.steps)
	i, ok := p.step(expressionOf(text))
	if !ok {
		p.rewind(before)
	}
	return i, ok
}

func (p planner) Value(text string, _ int) (plan.Value, bool) { return p.value(expressionOf(text)) }

func (p planner) Steps() []plan.Step { return p.steps }
