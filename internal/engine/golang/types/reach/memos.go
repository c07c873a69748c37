package reach

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"assay/internal/engine/golang/types/load"
)

// forgetMemos takes for constant each unexported map in which one function remembers its own
// answers, if those depend on its one argument alone. No test can tell a full one from an empty one.
// Those of the main package are left, as its own tests may look into them.
func (g *Graph) forgetMemos() {
	mentions := map[*Node]int{}
	for _, node := range g.nodes {
		for _, link := range node.Links {
			mentions[link.To]++
		}
	}
	for _, pkg := range g.program.Local[1:] {
		pkg.Functions(func(_ *load.File, decl *ast.FuncDecl, function *types.Func) {
			table, uses := memoOf(pkg, decl, function)
			if table == nil || table.Exported() || g.Node(table) == nil || mentions[g.Node(table)] != uses {
				return
			}
			v := g.Node(table).Variable
			if v.Senses == 0 && !slices.ContainsFunc(Reached([]*Node{g.Node(function)}, runs), func(node *Node) bool { return isImpure(node, v) }) {
				v.Written, v.Escapes = false, false
			}
		})
	}
}

func isImpure(node *Node, memo *Variable) bool {
	if v := node.Variable; v != nil && v != memo && (v.Written || v.Senses != 0) {
		return true
	}
	return node.Concurrent || len(node.Acts)+len(node.Reads)+len(node.indirect) > 0
}

// memoOf returns the table of a function that returns table[key] if that is there, and else
// stores what it goes on to return. It also counts the uses of the table that have these forms.
func memoOf(pkg *load.Package, decl *ast.FuncDecl, function *types.Func) (table *types.Var, uses int) {
	signature, statements := function.Signature(), decl.Body.List
	if signature.Recv() != nil || signature.Params().Len() != 1 || !load.IsPlain(signature.Params().At(0).Type()) || len(statements) == 0 {
		return nil, 0
	}
	isEntry := func(e ast.Expr) bool {
		entry, ok := e.(*ast.IndexExpr)
		if !ok || pkg.Object(entry.Index) != signature.Params().At(0) {
			return false
		}
		v, _ := pkg.Object(entry.X).(*types.Var)
		if table == nil && v != nil && v.Kind() == types.PackageVar {
			table = v
		}
		return v != nil && v == table
	}
	var looked *ast.AssignStmt
	answersEarly := false
	for _, statement := range statements {
		branch, isBranch := statement.(*ast.IfStmt)
		if isBranch {
			statement = branch.Init
		}
		if assign, ok := statement.(*ast.AssignStmt); ok && len(assign.Lhs) == 2 && isEntry(assign.Rhs[0]) {
			looked, uses = assign, uses+1
		} else if ok && assign.Tok == token.ASSIGN && answersEarly && isEntry(assign.Lhs[0]) && returns(statements, assign.Rhs[0]) {
			uses++
		}
		if isBranch && looked != nil && types.ExprString(branch.Cond) == types.ExprString(looked.Lhs[1]) {
			answersEarly = len(branch.Body.List) == 1 && returns(branch.Body.List, looked.Lhs[0])
		}
	}
	return table, uses
}

// returns reports whether the last of some statements returns a variable first.
func returns(statements []ast.Stmt, variable ast.Expr) bool {
	last, ok := statements[len(statements)-1].(*ast.ReturnStmt)
	name, isName := variable.(*ast.Ident)
	return ok && isName && len(last.Results) > 0 && types.ExprString(last.Results[0]) == name.Name
}
