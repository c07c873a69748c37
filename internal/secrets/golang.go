package secrets

import (
	"go/ast"
	"go/parser"
	"go/token"
)

// goLiterals finds the strings and numbers of a Go file, apart from imports, tags and keys.
func goLiterals(text string) (found literals) {
	files := token.NewFileSet()
	// What does not parse does not build either, so the part that does is enough.
	file, _ := parser.ParseFile(files, "", text, parser.SkipObjectResolution)
	names, named := map[ast.Node]bool{}, map[ast.Node]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Ident:
			found.names = append(found.names, n.Name)
		case *ast.ImportSpec:
			names[n.Path] = true
		case *ast.Field:
			names[n.Tag] = true
		case *ast.KeyValueExpr:
			names[n.Key], named[n.Value] = true, true
		case *ast.ValueSpec:
			for _, value := range n.Values {
				named[value] = true
			}
		case *ast.BasicLit:
			if names[n] || n.Kind != token.STRING && !isDataNumber(n.Value, named[n]) {
				break
			}
			value := trimmed(text, span{files.Position(n.Pos()).Offset, files.Position(n.End()).Offset})
			if !symbolic.MatchString(value.in(text)) {
				found.values = append(found.values, value)
			}
		}
		return true
	})
	return found
}
