package reader

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"strings"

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
	calls := tested.Calls(tested.Read(context.Background(), file), r.model.Targets, func() *tested.Script[ast.Expr] { return r.newSession(header).Script })
	for i := range calls {
		calls[i].Test, calls[i].Repeat = code.RunName(calls[i].Test), repeatOf(file.Text, calls[i])
	}
	return calls
}

// repeatOf finds the value in a message that ends as Go's do, in "want 5", by the line after the comparison.
func repeatOf(text string, call lang.TestedCall) [2]int {
	if call.WantEnd <= call.WantStart {
		return [2]int{}
	}
	lines := strings.SplitAfterN(text[call.WantEnd:], "\n", 3)
	message := regexp.MustCompile("want (" + regexp.QuoteMeta(text[call.WantStart:call.WantEnd]) + ")[\"`]")
	at := message.FindStringSubmatchIndex(strings.Join(lines[:min(len(lines), 2)], ""))
	if at == nil {
		return [2]int{}
	}
	return [2]int{call.WantEnd + at[2], call.WantEnd + at[3]}
}

// statementsOf reports false for text that is no list of statements.
func statementsOf(text string) ([]ast.Stmt, bool) {
	syntax, err := parser.ParseExpr("func() {\n" + text + "\n}")
	literal, ok := syntax.(*ast.FuncLit)
	if err != nil || !ok {
		return nil, false
	}
	return literal.Body.List, true
}

func (s *session) Statement(text string) bool {
	statements, ok := statementsOf(text)
	return ok && len(statements) == 1 && s.statement(statements[0])
}

func (s *session) Expression(text string) ast.Expr {
	e, err := parser.ParseExpr(text)
	if err != nil {
		return nil
	}
	return e
}

func (s *session) Step(e ast.Expr) (int, bool) {
	step := s.evaluate(e, nil)
	return step, step >= 0
}

func (s *session) Result(e ast.Expr, step int) (plan.Value, bool) {
	results := model.CallOf(s.Callable(step)).Results
	if len(results) != 1 {
		return plan.Value{}, false
	}
	v, ok := s.value(e, results[0])
	return v, ok && !v.Has(plan.Make)
}
