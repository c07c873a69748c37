// Package project finds the project that a file belongs to: its root, runtime,
// test framework and test layout. It reads files and never runs the user's code.
package project

import (
	"path/filepath"
	"strings"
)

// Language is one of the three language families that assay serves.
type Language string

// The languages. JavaScript includes TypeScript, JSX and TSX.
const (
	JavaScript Language = "javascript"
	Python     Language = "python"
	Go         Language = "go"
)

// Framework is a test framework, spelled as --framework takes it.
type Framework string

// The frameworks.
const (
	Bun    Framework = "bun"
	Vitest Framework = "vitest"
	Jest   Framework = "jest"
	Mocha  Framework = "mocha"
	Node   Framework = "node"
	Pytest Framework = "pytest"
	GoTest Framework = "go"
)

// Project is the nearest package, distribution or module around a file.
// Paths are absolute and free of symbolic links.
type Project struct {
	// Root holds the manifest; tests run from here.
	Root string
	// Workspace is the outermost folder that Root depends on: a monorepo's
	// root, the folder of go.work, or Root itself.
	Workspace string
	Language  Language
	Framework Framework
	// Runtime is the node, bun, python or go program that the project uses.
	Runtime string
	// ImportRoots are the folders that Python imports resolve from.
	ImportRoots []string
}

// LanguageOf returns the language of a source file, or "" if assay serves none.
func LanguageOf(path string) Language {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs":
		return JavaScript
	case ".py":
		return Python
	case ".go":
		return Go
	}
	return ""
}
