package syntax

import (
	"context"
	"go/parser"
	"go/token"
	"path/filepath"
)

// ImportSpans returns the byte ranges of the top-level statements of a file that only import, in order.
func ImportSpans(ctx context.Context, path, text string) (spans [][2]int) {
	if filepath.Ext(path) == ".go" {
		files := token.NewFileSet()
		// Given a []byte, the parser returns a file however broken.
		file, _ := parser.ParseFile(files, path, []byte(text), parser.ImportsOnly)
		for _, decl := range file.Decls {
			spans = append(spans, [2]int{files.Position(decl.Pos()).Offset, min(int(decl.End())-1, len(text))})
		}
		return spans
	}
	root, _ := Parse(ctx, path, []byte(text)) // A file in no known language has none.
	for _, statement := range root.Parts() {
		isRequire := statement.Is("lexical_declaration", "variable_declaration") && Loaded(statement.First().Field("value"), "require") != ""
		if isRequire || statement.Is("import_statement", "import_from_statement") {
			spans = append(spans, [2]int{statement.Start, statement.End})
		}
	}
	return spans
}
