// Package syntax parses TypeScript, JavaScript and Python. It is the only
// package that imports tree-sitter, and it hands out plain Go values.
package syntax

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// dialect is a grammar and the repairs for the valid syntax that it lacks.
type dialect struct {
	grammar func() *grammar
	repairs []repair
}

func newDialect(language func() *sitter.Language, repairs ...repair) *dialect {
	return &dialect{sync.OnceValue(func() *grammar { return newGrammar(language()) }), append([]repair{nulBytes}, repairs...)}
}

var (
	typescriptRepairs = []repair{variance, exportTypeStar, importTypes, callSignatures, exportAttributes, deferredImports}

	typescriptDialect = newDialect(typescript.GetLanguage, typescriptRepairs...)
	tsxDialect        = newDialect(tsx.GetLanguage, append([]repair{bareAmpersands}, typescriptRepairs...)...)
	javascriptDialect = newDialect(javascript.GetLanguage, usingDeclarations, bareAmpersands, exportAttributes, deferredImports)
	pythonDialect     = newDialect(python.GetLanguage, templateStrings, typeParameterDefaults)
)

func dialectFor(path string) (*dialect, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".ts", ".mts", ".cts", ".vue", ".svelte":
		return typescriptDialect, nil
	case ".tsx":
		return tsxDialect, nil
	case ".js", ".jsx", ".mjs", ".cjs":
		return javascriptDialect, nil
	case ".py", ".pyi":
		return pythonDialect, nil
	}
	return nil, fmt.Errorf("%s: not a TypeScript, JavaScript or Python file", path)
}

// Parse returns the tree of text, in the grammar that path's extension names.
// Bad syntax is no error: it yields Broken nodes. Of a component, pass its Code.
//
// Valid syntax that the grammar lacks is parsed as a stand-in of the same
// length, so offsets hold and Text still returns the original: `using` is a
// lexical_declaration, and the type `import("x")` is an identifier.
func Parse(ctx context.Context, path string, text []byte) (*Node, error) {
	d, err := dialectFor(path)
	if err != nil {
		return nil, err
	}
	source := string(text)
	root, err := d.parse(ctx, text, source)
	if err == nil && root.faulty {
		root, err = d.repaired(ctx, root, text, source)
	}
	if err != nil {
		return nil, fmt.Errorf("parse %s: %w", path, err)
	}
	return root, nil
}

// Scan runs the bare parser over text and keeps nothing. It is the floor that
// the cost of anything built on Parse is measured against.
func Scan(ctx context.Context, path string, text []byte) error {
	d, err := dialectFor(path)
	if err != nil {
		return err
	}
	return d.withTree(ctx, text, func(*sitter.Node) error { return nil })
}

func (d *dialect) parse(ctx context.Context, text []byte, source string) (root *Node, err error) {
	err = d.withTree(ctx, text, func(top *sitter.Node) (err error) {
		if root, err = d.grammar().copyTree(top, source); err == nil {
			root.faulty = top.HasError()
		}
		return err
	})
	return root, err
}

func (d *dialect) withTree(ctx context.Context, text []byte, use func(*sitter.Node) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// A cancelled context poisons a parser, so none is reused.
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(d.grammar().language)
	tree, err := parser.ParseCtx(ctx, nil, text)
	if err != nil {
		return err
	}
	defer tree.Close()
	return use(tree.RootNode())
}
