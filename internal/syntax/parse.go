// Package syntax parses TypeScript, JavaScript and Python. It is the only
// package that imports tree-sitter, and it hands out plain Go values.
package syntax

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// Parse returns the tree of text, in the grammar that path's extension names.
// Bad syntax is no error: it yields Broken nodes.
func Parse(ctx context.Context, path string, text []byte) (*Node, error) {
	grammar := grammarFor(path)
	if grammar == nil {
		return nil, fmt.Errorf("%s: not a TypeScript, JavaScript or Python file", path)
	}
	// A cancelled context poisons a parser, so none is reused.
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(grammar)
	tree, err := parser.ParseCtx(ctx, nil, text)
	if err != nil {
		return nil, fmt.Errorf("parse %s: %w", path, err)
	}
	defer tree.Close()
	cursor := sitter.NewTreeCursor(tree.RootNode())
	defer cursor.Close()
	return copyNode(cursor, nil, string(text)), nil
}

func grammarFor(path string) *sitter.Language {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".ts", ".mts", ".cts":
		return typescript.GetLanguage()
	case ".tsx":
		return tsx.GetLanguage()
	case ".js", ".jsx", ".mjs", ".cjs":
		return javascript.GetLanguage()
	case ".py", ".pyi":
		return python.GetLanguage()
	}
	return nil
}

func copyNode(cursor *sitter.TreeCursor, parent *Node, source string) *Node {
	from := cursor.CurrentNode()
	n := &Node{
		Type:    from.Type(),
		Role:    cursor.CurrentFieldName(),
		Start:   int(from.StartByte()),
		End:     int(from.EndByte()),
		Line:    int(from.StartPoint().Row) + 1,
		EndLine: int(from.EndPoint().Row) + 1,
		Named:   from.IsNamed(),
		Broken:  from.IsError() || from.IsMissing(),
		Parent:  parent,
		source:  source,
	}
	for more := cursor.GoToFirstChild(); more; more = cursor.GoToNextSibling() {
		n.Children = append(n.Children, copyNode(cursor, n, source))
	}
	if len(n.Children) > 0 {
		cursor.GoToParent()
	}
	return n
}
