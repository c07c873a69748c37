package reader

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/tested"
)

// Tested returns the calls of targets in a file's tests whose results are checked.
func (r *Reader) Tested(file lang.TestFile) []lang.TestedCall {
	header, err := parser.ParseFile(token.NewFileSet(), file.Path, file.Text, parser.ImportsOnly)
	if err != nil {
		return nil
	}
	unit := &plan.Unit{Targets: r.model.Targets, Callables: r.model.Callables}
	calls := tested.Calls(tested.Read(context.Background(), file), unit, func() tested.Planner { return planner{r.newSession(header)} })
	for i := range calls {
		calls[i].Test = code.RunName(calls[i].Test)
	}
	return calls
}

// planner is a tested.Planner.
type planner struct{ *session }

// statementsOf reports false for text that is no list of statements.
func statementsOf(text string) ([]ast.Stmt, bool) {
	syntax, err := parser.ParseExpr("func() {\n" + text + "\n}")
	literal, ok := syntax.(*ast.FuncLit)
	if err != nil || !ok {
		return nil, false
	}
	return literal.Body.List, true
}

func (p planner) Statement(text string) bool {
	statements, ok := statementsOf(text)
	return ok && len(statements) == 1 && p.statement(statements[0])
}

func (p planner) Call(text string) (int, bool) {
	e, err := parser.ParseExpr(text)
	if err != nil {
		return 0, false
	}
	step := p.evaluate(e, nil)
	return step, step >= 0
}

func (p planner) Value(text string, step int) (plan.Value, bool) {
	e, err := parser.ParseExpr(text)
	results := model.CallOf(p.model.Callables[p.plan.Steps[step].Call]).Results
	if err != nil || len(results) != 1 {
		return plan.Value{}, false
	}
	v, ok := p.value(e, results[0])
	return v, ok && !v.Has(plan.Make)
}

func (p planner) Steps() []plan.Step { return p.plan.Steps }
