package rewrite

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"assay/internal/engine/plan"
)

// block rewrites a braced list of statements. A counted one is the body of a
// loop or of a function.
func (r *rewriter) block(b *ast.BlockStmt, counted bool) {
	if counted && r.level < Guards {
		r.insert(b.Lbrace+1, alias+".Tick();")
	}
	r.statements(b.Lbrace+1, b.List, plan.Probe{})
}

// statements gives a probe to each run of statements that go test -cover counts
// as a block. The first probe starts from the one given.
func (r *rewriter) statements(start token.Pos, list []ast.Stmt, first plan.Probe) {
	if len(list) == 0 && first.Branch {
		r.hit(start, first)
	}
	for len(list) > 0 {
		n := 1
		for n < len(list) && !endsBlock(list[n-1]) && !isGotoTarget(list[n]) {
			n++
		}
		rest := list[:n]
		if labeled, ok := list[0].(*ast.LabeledStmt); ok && isGotoTarget(labeled) {
			start, rest = labeled.Stmt.Pos(), append([]ast.Stmt{labeled.Stmt}, list[1:n]...)
		}
		for _, s := range rest {
			first.Lines = append(first.Lines, r.lines(s)...)
		}
		first.Lines = slices.Compact(first.Lines)
		r.cover(start, list[n-1].End(), first)
		for _, s := range rest {
			r.listed(s)
		}
		if list, first = list[n:], (plan.Probe{}); len(list) > 0 {
			start = list[0].Pos()
		}
	}
}

func (r *rewriter) hit(pos token.Pos, p plan.Probe) {
	if r.scope < 0 || r.level == Guards {
		return
	}
	id := r.probe(pos, p)
	if len(p.Lines) > 0 && !p.Branch {
		r.Probes[id].Line = p.Lines[0]
	}
	r.insert(pos, fmt.Sprintf("%s.Hit(%d);", alias, id))
}

// lines returns the lines of a statement's code, up to any block inside it.
func (r *rewriter) lines(s ast.Stmt) []int {
	end := s.End()
	if body := bodyOf(s); body != nil {
		end = body.Lbrace
	}
	if inner := firstFunction(s); inner.IsValid() {
		end = min(end, inner)
	}
	var lines []int
	for i, text := range bytes.Split(r.file.Text[r.offset(s.Pos()):r.offset(end)], []byte("\n")) {
		if text = bytes.Trim(text, " \t\r(){},"); len(text) > 0 && !bytes.HasPrefix(text, []byte("//")) {
			lines = append(lines, r.program.Line(s.Pos())+i)
		}
	}
	return lines
}

func bodyOf(s ast.Stmt) *ast.BlockStmt {
	switch s := s.(type) {
	case *ast.BlockStmt:
		return s
	case *ast.IfStmt:
		return s.Body
	case *ast.ForStmt:
		return s.Body
	case *ast.RangeStmt:
		return s.Body
	case *ast.SwitchStmt:
		return s.Body
	case *ast.TypeSwitchStmt:
		return s.Body
	case *ast.SelectStmt:
		return s.Body
	case *ast.LabeledStmt:
		return bodyOf(s.Stmt)
	}
	return nil
}

// firstFunction returns where the body of the first function literal begins.
func firstFunction(n ast.Node) token.Pos {
	for inner := range ast.Preorder(n) {
		if literal, ok := inner.(*ast.FuncLit); ok {
			return literal.Body.Lbrace
		}
	}
	return token.NoPos
}

func endsBlock(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.BranchStmt:
		return true
	case *ast.LabeledStmt:
		return endsBlock(s.Stmt)
	case *ast.ExprStmt:
		if call, ok := s.X.(*ast.CallExpr); ok {
			if name, ok := call.Fun.(*ast.Ident); ok && name.Name == "panic" {
				return true
			}
		}
	}
	return bodyOf(s) != nil || holdsFunction(s)
}

// isGotoTarget reports whether a probe can go between a label and its statement.
// It cannot if break or continue may name the label.
func isGotoTarget(s ast.Stmt) bool {
	labeled, ok := s.(*ast.LabeledStmt)
	if !ok {
		return false
	}
	switch labeled.Stmt.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return false
	}
	return true
}
