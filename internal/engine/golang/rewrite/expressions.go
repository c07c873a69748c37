package rewrite

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"

	"assay/internal/engine/plan"
)

func (r *rewriter) visit(n ast.Node) {
	if s, ok := n.(ast.Stmt); n == nil || ok && r.statement(s) {
		return
	}
	if e, ok := n.(ast.Expr); ok && (r.isConstant(e) || r.pkg.Info.Types[e].IsType()) {
		return
	}
	switch n := n.(type) {
	case *ast.GenDecl:
		if n.Tok == token.VAR {
			r.children(n)
		}
	case *ast.FuncLit:
		r.literal(n)
	case *ast.BinaryExpr:
		r.binary(n)
	case *ast.UnaryExpr:
		r.unary(n)
	case *ast.CallExpr:
		r.call(n)
	case *ast.IndexExpr:
		r.index(n)
	case *ast.CompositeLit:
		r.table(n)
	case *ast.Ident, *ast.SelectorExpr:
		r.reference(n.(ast.Expr))
	default:
		r.children(n)
	}
}

func (r *rewriter) children(parent ast.Node) {
	ast.Inspect(parent, func(n ast.Node) bool {
		if n != parent {
			r.visit(n)
		}
		return n == parent
	})
}

// decision rewrites the condition of an if, a for or a case.
func (r *rewriter) decision(e ast.Expr) {
	if e != nil {
		r.condition(e, true)
	}
}

func (r *rewriter) condition(e ast.Expr, branch bool) {
	inner, _ := ast.Unparen(e).(*ast.BinaryExpr)
	if r.level != Full || r.isConstant(e) || !r.isPlainBool(e) || !branch && inner != nil && isLogical(inner.Op) {
		r.visit(e)
		return
	}
	text := r.source(ast.Unparen(e))
	id := r.probe(e.Pos(), plan.Probe{Branch: branch, Condition: text, Holds: true})
	r.probe(e.Pos(), plan.Probe{Branch: branch, Condition: text})
	r.wrap(e, func() {
		if inner != nil || !r.mutating() {
			r.visit(e)
			return
		}
		r.wrap(e, func() { r.visit(e) }, "Flip(%d, ", r.mutant(e, "the condition is negated", "!("+r.written(e)+")"))
	}, "Cond(%d, ", id)
}

func isLogical(op token.Token) bool { return op == token.LAND || op == token.LOR }

var (
	negations  = map[token.Token]string{token.EQL: "!=", token.NEQ: "==", token.LSS: ">=", token.LEQ: ">", token.GTR: "<=", token.GEQ: "<"}
	boundaries = map[token.Token]string{token.LSS: "<=", token.LEQ: "<", token.GTR: ">=", token.GEQ: ">"}
	arithmetic = map[token.Token]struct{ function, becomes string }{
		token.ADD: {"Add", "-"}, token.SUB: {"Sub", "+"}, token.MUL: {"Mul", "/"}, token.QUO: {"Div", "*"}, token.REM: {"Rem", "*"},
	}
)

func (r *rewriter) binary(e *ast.BinaryExpr) {
	// An operand with a type of its own is what lets the compiler infer the
	// type argument, and what gives an untyped operand the type that it had.
	typed := r.anchored(e.X) || r.anchored(e.Y)
	becomes := func(op string) int { return r.swapped(e.OpPos, e.Op, op) }
	operands := func() {
		r.operand(e.X)
		r.replace(e.OpPos, e.OpPos+token.Pos(len(e.Op.String())), ",")
		r.operand(e.Y)
	}
	change, isArithmetic := arithmetic[e.Op]
	switch comparison := negations[e.Op] != "" && r.isPlainBool(e); {
	case r.level != Full:
		r.children(e)
	case isLogical(e.Op) && r.isPlainBool(e):
		r.logical(e)
	case comparison && typed && r.is(e.X, types.IsOrdered) && r.is(e.Y, types.IsOrdered):
		mutant := becomes(negations[e.Op])
		if boundaries[e.Op] != "" {
			becomes(boundaries[e.Op])
		}
		r.wrap(e, operands, "Cmp(%d, %q, %d, ", r.site(1), e.Op.String(), mutant)
	case comparison && r.mutating():
		r.wrap(e, func() { r.children(e) }, "Flip(%d, ", becomes(negations[e.Op]))
	case isArithmetic && typed && r.mutating() && r.isNumber(e):
		r.wrap(e, operands, "%s(%d, ", change.function, becomes(change.becomes))
	default:
		r.children(e)
	}
}

// logical swaps && and || by De Morgan's law, which keeps the short circuit.
func (r *rewriter) logical(e *ast.BinaryExpr) {
	if !r.mutating() {
		r.condition(e.X, false)
		r.condition(e.Y, false)
		return
	}
	other := map[token.Token]string{token.LAND: "||", token.LOR: "&&"}[e.Op]
	becomes := fmt.Sprintf("((%s) %s (%s))", r.written(e.X), other, r.written(e.Y))
	mutant := r.mutantAt(e.OpPos, r.span(e.Pos(), e.End()), e.Op.String()+" becomes "+other, becomes)
	r.wrap(e, func() {
		r.wrap(e.X, func() { r.condition(e.X, false) }, "Flip(%d, ", mutant)
		r.wrap(e.Y, func() { r.condition(e.Y, false) }, "Flip(%d, ", mutant)
	}, "Flip(%d, ", mutant)
}

func (r *rewriter) unary(e *ast.UnaryExpr) {
	if e.Op == token.SUB && r.mutating() && r.anchored(e.X) && r.isNumber(e) {
		r.wrap(e.X, func() { r.visit(e.X) }, "Negate(%d, ", r.mutant(e, "the minus sign is dropped", r.written(e.X)))
		return
	}
	r.children(e)
}

// operand rewrites an expression in a place where a constant may be mutated.
func (r *rewriter) operand(e ast.Expr) {
	given := r.pkg.Info.Types[e]
	if given.Value == nil || !r.mutating() || !isLiteral(e) {
		r.visit(e)
		return
	}
	name, text, nothing := r.spell(types.Default(given.Type), e.Pos()), r.source(e), func() {}
	switch kind := given.Value.Kind(); {
	case name == "":
	case kind == constant.Bool && name == "bool":
		other := fmt.Sprint(!constant.BoolVal(given.Value))
		r.wrap(e, nothing, "Flip(%d, ", r.mutant(e, text+" becomes "+other, other))
	case kind == constant.String && constant.StringVal(given.Value) != "":
		r.wrap(e, nothing, "Blank[%s](%d, ", name, r.mutant(e, `a string becomes ""`, `""`))
	case r.isNumber(e):
		if size, _ := constant.Float64Val(constant.ToFloat(given.Value)); math.Abs(size) < 1<<24 {
			r.wrap(e, nothing, "Bump[%s](%d, ", name, r.mutant(e, text+" becomes "+text+" + 1", "("+text+" + 1)"))
		}
	}
}

// mutatedEntries is how many values of one literal get mutants. A test for each row of a long table would only restate it.
const mutatedEntries = 12

// table rewrites a composite literal, whose values may be changed.
func (r *rewriter) table(literal *ast.CompositeLit) {
	for i, e := range literal.Elts {
		if entry, isKeyed := e.(*ast.KeyValueExpr); isKeyed {
			r.visit(entry.Key)
			e = entry.Value
		}
		name := r.spell(types.Default(r.pkg.Info.TypeOf(e)), e.Pos())
		switch {
		case i >= mutatedEntries:
			r.visit(e)
		case isLiteral(e) || name == "" || !r.mutating() || !r.is(e, types.IsString):
			r.operand(e)
		default:
			r.wrap(e, func() { r.visit(e) }, "Blank[%s](%d, ", name, r.mutant(e, `a string becomes ""`, "("+r.written(e)+")[:0]"))
		}
	}
}

func isLiteral(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.BasicLit:
		return true
	case *ast.Ident:
		return e.Name == "true" || e.Name == "false"
	case *ast.UnaryExpr:
		return e.Op == token.SUB && isLiteral(e.X)
	}
	return false
}

func (r *rewriter) index(e *ast.IndexExpr) {
	table, isMap := underlying(r.pkg.Info.TypeOf(e.X)).(*types.Map)
	r.visit(e.X)
	if isMap && r.level == Full && isName(e.X) && hasInfo(table.Key(), types.IsOrdered) {
		r.wrap(e.Index, func() { r.visit(e.Index) }, "Key(%d, %s, ", r.site(1), r.source(e.X))
		return
	}
	r.visit(e.Index)
}

// isName reports whether evaluating an expression twice is harmless.
func isName(e ast.Expr) bool {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return isName(selector.X)
	}
	_, ok := e.(*ast.Ident)
	return ok
}
