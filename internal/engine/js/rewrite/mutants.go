package rewrite

import (
	"assay/internal/code/syntax"
	"assay/internal/engine/plan"
)

func (r *rewriter) mutates() bool { return r.own && !r.inLog }

// mutant adds one that puts other text in the place of a node, and returns its ID. In a foreign
// file it adds none and returns 0.
func (r *rewriter) mutant(n *syntax.Node, change, becomes string) int {
	return r.mutantOfPart(n, n, change, becomes)
}

// mutantOfPart is mutant for a change that counts for the line on which a larger node begins.
func (r *rewriter) mutantOfPart(whole, part *syntax.Node, change, becomes string) int {
	if !r.mutates() {
		return 0
	}
	r.Mutants = append(r.Mutants, plan.Mutant{
		Scope: r.function, Line: whole.Line, Change: change, Becomes: becomes,
		Span: plan.SpanOf(r.file.Text, part.Line, part.Start, part.EndLine, part.End),
	})
	return len(r.Mutants)
}

// swapped adds the mutant that gives an expression another operator, of the same precedence.
func (r *rewriter) swapped(n *syntax.Node, other string) int {
	return r.mutantOfPart(n, n.Field("operator"), operator(n)+" becomes "+other, other)
}

// emptied adds the mutant with which a function returns at once. A body is a result between before and after.
func (r *rewriter) emptied(function *syntax.Node, before, after string) int {
	id := r.mutantOfPart(function, function.Field("body"), plan.Emptied, before+"undefined"+after)
	if id > 0 {
		r.Mutants[id-1].Constants = [][2]string{plan.Returning(before, plan.OddNumbers, after), plan.Returning(before, plan.OddTexts, after)}
	}
	return id
}

// asOperand returns the text of an operand of &&, || or ??, as it can stand beside any of those.
func asOperand(n *syntax.Node) string {
	if isLogical(n) || operator(n) == "??" {
		return "(" + n.Text() + ")"
	}
	return n.Text()
}

// keptTogether returns the text that replaces a logical expression, as it can stand where that does.
func keptTogether(n *syntax.Node, text string) string {
	if n.Parent.Is("binary_expression") {
		return "(" + text + ")"
	}
	return text
}
