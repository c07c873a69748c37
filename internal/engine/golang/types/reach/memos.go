package reach

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"assay/internal/engine/golang/types/effects"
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
	if v := node.Variable; v != nil && v != memo && (v.Written || v.Senses&^effects.Zone != 0) {
		return true
	}
	// The zone is that of the whole process.
	readsMore := func(read Read) bool { return read.Senses != effects.Zone }
	return node.Concurrent || len(node.Acts)+len(node.indirect) > 0 || slices.ContainsFunc(node.Reads, readsMore)
}

// memoOf returns the table of a function that returns table[key] if that is there, and else
// stores what it goes on to return. It also counts the uses of the table that have these forms.
func memoOf(pkg *load.Package, decl *ast.FuncDecl, function *types.Func) (table *types.Var, uses int) {
	signature, statements := function.Signature(), decl.Body.List
	if signature.Recv() != nil || signature.Params().Len() != 1 || !load.IsPlain(signature.Params().At(0).Type()) || len(statements) == 0 {
		return nil, 0
	}
	isEntry := func(e ast.Expr) bool {
		owner, key := entryOf(pkg, e)
		if owner == nil || pkg.Object(key) != signature.Params().At(0) {
			return false
		}
		v, _ := pkg.Object(owner).(*types.Var)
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
		} else if call, ok := statement.(*ast.ExprStmt); ok && answersEarly && isEntry(call.X) {
			if stored := call.X.(*ast.CallExpr).Args[1:]; len(stored) == 1 && returns(statements, stored[0]) {
				uses++
			}
		}
		if isBranch && looked != nil && types.ExprString(branch.Cond) == types.ExprString(looked.Lhs[1]) {
			answersEarly = len(branch.Body.List) == 1 && returns(branch.Body.List, looked.Lhs[0])
		}
	}
	return table, uses
}

// entryOf takes apart table[key], or a sync.Map's Load or Store.
func entryOf(pkg *load.Package, e ast.Expr) (table, key ast.Expr) {
	switch e := e.(type) {
	case *ast.IndexExpr:
		return e.X, e.Index
	case *ast.CallExpr:
		method, isMethod := e.Fun.(*ast.SelectorExpr)
		if callee := pkg.Callee(e.Fun); isMethod && callee != nil && slices.Contains([]string{"sync.Map.Load", "sync.Map.Store"}, load.Qualified(callee)) {
			return method.X, e.Args[0]
		}
	}
	return nil, nil
}

// returns reports whether the last of some statements returns a variable first.
func returns(statements []ast.Stmt, variable ast.Expr) bool {
	last, ok := statements[len(statements)-1].(*ast.ReturnStmt)
	name, isName := variable.(*ast.Ident)
	if !ok || !isName || len(last.Results) == 0 {
		return false
	}
	if asserted, isAsserted := last.Results[0].(*ast.TypeAssertExpr); isAsserted {
		return types.ExprString(asserted.X) == name.Name
	}
	return types.ExprString(last.Results[0]) == name.Name
}
