package secrets

import (
	"go/ast"
	"go/parser"
	"go/token"
)

// goLiterals finds the strings of a Go file, apart from imports, tags and keys.
func goLiterals(text string) (spans []span) {
	files := token.NewFileSet()
	// What does not parse does not build either, so the part that does is enough.
	file, _ := parser.ParseFile(files, "", text, parser.SkipObjectResolution)
	names := map[ast.Node]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ImportSpec:
			names[n.Path] = true
		case *ast.Field:
			names[n.Tag] = true
		case *ast.KeyValueExpr:
			names[n.Key] = true
		case *ast.BasicLit:
			if n.Kind != token.STRING || names[n] {
				break
			}
			value := trimmed(text, span{files.Position(n.Pos()).Offset, files.Position(n.End()).Offset})
			if !symbolic.MatchString(text[value.start:value.end]) {
				spans = append(spans, value)
			}
		}
		return true
	})
	return spans
}
