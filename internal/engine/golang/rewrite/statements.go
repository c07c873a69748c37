package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/reach"
	"assay/internal/engine/plan"
)

// listed rewrites a statement that stands in a list, where others can go before it.
func (r *rewriter) listed(s ast.Stmt) {
	r.reportUses(s)
	if jump, ok := s.(*ast.BranchStmt); ok && jump.Tok == token.GOTO && r.level < Guards {
		r.insert(s.Pos(), alias+".Tick();")
	}
	if _, ok := s.(*ast.GoStmt); ok {
		r.insert(s.Pos(), alias+".Go();")
	}
	if !r.mutating() || !r.droppable(s) {
		r.visit(s)
		return
	}
	r.insert(s.Pos(), fmt.Sprintf("if %s.Keep(%d) {", alias, r.mutant(s, "the statement is dropped", "if false { "+r.written(s)+" }")))
	r.visit(s)
	r.insert(s.End(), "}")
}

// reportUses notes the tracked variables that a statement names outside its blocks.
func (r *rewriter) reportUses(s ast.Stmt) {
	if len(r.Fields)+len(r.Variables) == 0 {
		return
	}
	ast.Inspect(s, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			return len(n.List) > 0 && isClause(n.List[0])
		case *ast.Ident:
			for _, id := range r.dependencies(n) {
				r.insert(s.Pos(), fmt.Sprintf("%s.Use(%q);", alias, id))
			}
		}
		return true
	})
}

func (r *rewriter) dependencies(name *ast.Ident) []string {
	v, ok := r.pkg.Info.Uses[name].(*types.Var)
	if !ok {
		return nil
	}
	if id := r.Fields[v]; id != "" {
		return []string{id}
	}
	return r.Variables[reach.Key(v)]
}

func isClause(s ast.Stmt) bool {
	switch s.(type) {
	case *ast.CaseClause, *ast.CommClause:
		return true
	}
	return false
}

// droppable reports whether leaving a statement out is a fault that a test
// could notice without hanging.
func (r *rewriter) droppable(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.AssignStmt:
		return s.Tok == token.ASSIGN && slices.ContainsFunc(s.Lhs, func(e ast.Expr) bool { return r.source(e) != "_" })
	case *ast.ExprStmt:
		call, ok := ast.Unparen(s.X).(*ast.CallExpr)
		if !ok {
			return false
		}
		if builtin, ok := r.pkg.Object(call.Fun).(*types.Builtin); ok {
			return slices.Contains([]string{"copy", "delete", "clear"}, builtin.Name())
		}
		return !r.unobservable(call)
	}
	return false
}

// unobservable reports whether a call only logs, locks, waits or tidies up.
func (r *rewriter) unobservable(call *ast.CallExpr) bool {
	callee := r.pkg.Object(call.Fun)
	if callee == nil || callee.Pkg() == nil {
		return false
	}
	return slices.Contains([]string{"log", "log/slog", "sync", "runtime"}, callee.Pkg().Path()) ||
		slices.Contains([]string{"Close", "Grow", "Sleep", "Stop", "cancel"}, callee.Name())
}

// statement rewrites the kinds of statement that need more than their parts
// rewritten, and reports whether s was one.
func (r *rewriter) statement(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.BlockStmt:
		r.block(s, false)
	case *ast.IfStmt:
		r.ifStatement(s)
	case *ast.ForStmt:
		r.visit(s.Init)
		r.decision(s.Cond)
		r.visit(s.Post)
		r.block(s.Body, true)
	case *ast.RangeStmt:
		r.visit(s.X)
		r.block(s.Body, true)
	case *ast.SwitchStmt:
		r.switchStatement(s)
	case *ast.TypeSwitchStmt:
		r.typeSwitch(s)
	case *ast.CommClause:
		r.visit(s.Comm)
		condition := "no channel is ready"
		if s.Comm != nil {
			condition = strings.Join(strings.Fields(r.source(s.Comm)), " ")
		}
		r.statements(s.Colon+1, s.Body, plan.Probe{Branch: true, Condition: condition, Holds: true})
	case *ast.SelectStmt:
		r.children(s.Body)
	case *ast.IncDecStmt:
		r.increment(s)
	case *ast.AssignStmt:
		r.assignment(s)
	case *ast.ReturnStmt:
		for _, e := range s.Results {
			r.operand(e)
		}
	default:
		return false
	}
	return true
}

func (r *rewriter) ifStatement(s *ast.IfStmt) {
	r.visit(s.Init)
	r.decision(s.Cond)
	r.block(s.Body, false)
	chained, ok := s.Else.(*ast.IfStmt)
	if !ok {
		r.visit(s.Else)
		return
	}
	r.insert(chained.Pos(), "{")
	r.statements(chained.Pos(), []ast.Stmt{chained}, plan.Probe{})
	r.insert(chained.End(), "}")
}

func (r *rewriter) switchStatement(s *ast.SwitchStmt) {
	r.visit(s.Init)
	if s.Tag == nil {
		for _, clause := range clauses(s.Body) {
			for _, e := range clause.List {
				r.decision(e)
			}
			r.statements(clause.Colon+1, clause.Body, plan.Probe{})
		}
		return
	}
	var constants []string
	for _, clause := range clauses(s.Body) {
		for _, e := range clause.List {
			if r.isConstant(e) && r.program.Line(e.Pos()) == r.program.Line(e.End()) {
				constants = append(constants, r.source(e))
			}
		}
	}
	if r.level == Full && len(constants) > 0 && r.anchored(s.Tag) && r.is(s.Tag, types.IsOrdered) {
		r.wrap(s.Tag, func() {
			r.visit(s.Tag)
			r.insert(s.Tag.End(), ", "+strings.Join(constants, ", "))
		}, "Tag(%d, ", r.site(len(constants)))
	} else {
		r.visit(s.Tag)
	}
	r.cases(s.Body, r.source(s.Tag), " == ")
}

func (r *rewriter) typeSwitch(s *ast.TypeSwitchStmt) {
	r.visit(s.Init)
	r.children(s.Assign)
	for n := range ast.Preorder(s.Assign) {
		if assertion, ok := n.(*ast.TypeAssertExpr); ok {
			r.cases(s.Body, r.source(assertion.X), " is ")
			return
		}
	}
}

func clauses(body *ast.BlockStmt) []*ast.CaseClause { return load.Only[*ast.CaseClause](body.List) }

// cases makes each clause a branch, and also the default, written or not.
func (r *rewriter) cases(body *ast.BlockStmt, subject, relation string) {
	other := plan.Probe{Branch: true, Condition: subject + " matches a case"}
	written := slices.ContainsFunc(clauses(body), func(c *ast.CaseClause) bool { return c.List == nil })
	if !written && r.scope >= 0 && r.level == Full {
		r.insert(body.Lbrace+1, "default:")
		r.hit(body.Lbrace+1, other)
	}
	for _, clause := range clauses(body) {
		var conditions []string
		for _, e := range clause.List {
			r.visit(e)
			conditions = append(conditions, subject+relation+r.source(e))
		}
		branch := other
		if clause.List != nil {
			branch.Condition, branch.Holds = strings.Join(conditions, " || "), true
		}
		r.statements(clause.Colon+1, clause.Body, branch)
	}
}

func (r *rewriter) increment(s *ast.IncDecStmt) {
	r.visit(s.X)
	name := r.spell(r.pkg.Info.TypeOf(s.X), s.Pos())
	if !r.mutating() || name == "" || !r.isNumber(s.X) {
		return
	}
	operator, other := "+=", "--"
	if s.Tok == token.DEC {
		operator, other = "-=", "++"
	}
	r.replace(s.TokPos, s.End(), fmt.Sprintf("%s %s.Negate[%s](%d, 1)", operator, alias, name, r.swapped(s.TokPos, s.Tok, other)))
}

func (r *rewriter) assignment(s *ast.AssignStmt) {
	for _, e := range s.Lhs {
		r.visit(e)
	}
	other := map[token.Token]string{token.ADD_ASSIGN: "-=", token.SUB_ASSIGN: "+="}[s.Tok]
	if other != "" && r.mutating() && r.isNumber(s.Lhs[0]) {
		if name := r.spell(r.pkg.Info.TypeOf(s.Lhs[0]), s.Pos()); name != "" {
			r.wrap(s.Rhs[0], func() { r.operand(s.Rhs[0]) }, "Negate[%s](%d, ", name, r.swapped(s.TokPos, s.Tok, other))
			return
		}
	}
	for _, e := range s.Rhs {
		r.operand(e)
	}
}
