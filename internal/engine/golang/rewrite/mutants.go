package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"assay/internal/engine/plan"
)

func (r *rewriter) mutating() bool {
	return r.level == Full && r.muted == 0 && r.file == r.program.File
}

// mutant returns the ID of a new mutant that puts other text in the place of a node, or 0 where there are none.
func (r *rewriter) mutant(n ast.Node, change, becomes string) int {
	return r.mutantAt(n.Pos(), r.span(n.Pos(), n.End()), change, becomes)
}

// mutantAt is mutant for any span. It counts for the line of pos.
func (r *rewriter) mutantAt(pos token.Pos, span plan.Span, change, becomes string) int {
	if !r.mutating() {
		return 0
	}
	r.Mutants = append(r.Mutants, plan.Mutant{Scope: r.scope, Line: r.program.Line(pos), Change: change, Span: span, Becomes: becomes})
	return len(r.Mutants)
}

// swapped is mutant for an operator that gives way to another of the same precedence.
func (r *rewriter) swapped(pos token.Pos, operator token.Token, other string) int {
	return r.mutantAt(pos, r.span(pos, pos+token.Pos(len(operator.String()))), operator.String()+" becomes "+other, other)
}

func (r *rewriter) span(from, to token.Pos) plan.Span {
	start, end := r.offset(from), r.offset(to)
	first := max(0, start-r.program.Fset.PositionFor(from, false).Column+1)
	return plan.SpanOf(string(r.file.Text[first:end]), r.program.Line(from), start-first, r.program.Line(to), end-first)
}

// written returns a node's text as it stands.
func (r *rewriter) written(n ast.Node) string {
	return string(r.file.Text[r.offset(n.Pos()):r.offset(n.End())])
}

// emptiable adds the mutant under which a function returns zero values at once.
// It touches no expression, so a function that is rewritten by blocks has it too.
func (r *rewriter) emptiable(decl *ast.FuncDecl) {
	if r.file != r.program.File || r.level == Guards {
		return
	}
	// A bare return needs named results. Spelling their types would not do, as a parameter may hide one.
	if results := decl.Type.Results; results.NumFields() > 0 && results.List[0].Names == nil {
		if !results.Opening.IsValid() {
			r.insert(results.Pos(), "(")
			r.insert(results.End(), ")")
		}
		for _, result := range results.List {
			r.insert(result.Pos(), "_ ")
		}
	}
	r.Mutants = append(r.Mutants, r.emptied(decl))
	r.insert(decl.Body.Lbrace+1, fmt.Sprintf("if !%s.Keep(%d) { return };", alias, len(r.Mutants)))
}

// emptied keeps the body behind the new return, or else what only that uses would be unused.
func (r *rewriter) emptied(decl *ast.FuncDecl) plan.Mutant {
	var zeros []string
	var first types.Type
	if results := decl.Type.Results; results.NumFields() > 0 {
		first = r.pkg.Info.TypeOf(results.List[0].Type)
		for _, result := range results.List {
			for range max(1, len(result.Names)) {
				zeros = append(zeros, "*new("+r.written(result.Type)+")")
			}
		}
	}
	m := plan.Mutant{
		Scope: r.scope, Line: r.program.Line(decl.Pos()), Change: plan.Emptied,
		Span: r.span(decl.Body.Lbrace, decl.Body.Lbrace+1), Becomes: "{ return " + strings.Join(zeros, ", ") + ";",
	}
	for kind, constants := range map[types.BasicInfo][2]string{types.IsNumeric: plan.OddNumbers, types.IsString: plan.OddTexts} {
		if first != nil && hasInfo(first, kind) {
			m.Constants = append(m.Constants, plan.Returning("{ return ", constants, strings.Join(append([]string{""}, zeros[1:]...), ", ")+";"))
		}
	}
	return m
}
