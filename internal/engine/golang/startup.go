package golang

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"

	"assay/internal/engine/golang/types/load"
	"assay/internal/workspace/manifest"
)

// StartUp is that of a lang.Starter.
func (m *module) StartUp() (path, remedy string) {
	for _, f := range m.built.testFiles {
		if !slices.ContainsFunc(load.Only[*ast.FuncDecl](f.Syntax.Decls), mayEndTheRun) {
			continue
		}
		if manifest.IsBuiltEverywhere(f.Path, f.Text) {
			return f.Path, "their init or TestMain must work without a service, or skip only the tests that need one"
		}
		path, remedy = f.Path, "put `-tags=...` in test.command to leave out the files that need a service"
	}
	return path, remedy
}

var endsTheRun = regexp.MustCompile(`^(panic|[\w.]+\.(Fatal|Panic|Must)\w*|os\.Exit)$`)

// mayEndTheRun reports whether a function runs before the tests, and has a way out other than with their exit code.
func mayEndTheRun(decl *ast.FuncDecl) bool {
	if decl.Recv != nil || decl.Body == nil || decl.Name.Name != "init" && decl.Name.Name != "TestMain" {
		return false
	}
	for n := range ast.Preorder(decl.Body) {
		call, _ := n.(*ast.CallExpr)
		if call == nil || !endsTheRun.MatchString(types.ExprString(call.Fun)) {
			continue
		}
		if types.ExprString(call.Fun) != "os.Exit" || len(load.Only[*ast.BasicLit](call.Args)) > 0 {
			return true
		}
	}
	return false
}
