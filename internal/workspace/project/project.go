// Package project finds the project that a file belongs to: its root, runtime,
// test framework and test layout. It reads files and never runs the user's code.
package project

import (
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/workspace/config"
	"assay/internal/workspace/manifest"
)

// Language is one of the three language families that assay serves.
type Language string

// The languages. JavaScript includes TypeScript, JSX, TSX and the scripts of components.
const (
	JavaScript Language = "javascript"
	Python     Language = "python"
	Go         Language = "go"
)

// Framework is a test framework, spelled as --framework takes it.
type Framework string

// The frameworks.
const (
	Bun    Framework = manifest.Bun
	Vitest Framework = manifest.Vitest
	Jest   Framework = manifest.Jest
	Mocha  Framework = manifest.Mocha
	Node   Framework = manifest.Node
	Pytest Framework = manifest.Pytest
	GoTest Framework = manifest.GoTest
)

// Language returns the language that a framework tests, or "" for an unknown one.
func (f Framework) Language() Language {
	switch f {
	case Bun, Vitest, Jest, Mocha, Node:
		return JavaScript
	case Pytest:
		return Python
	case GoTest:
		return Go
	}
	return ""
}

// Project is the nearest package, distribution or module around a file.
// Folders are absolute and free of symbolic links.
type Project struct {
	// Root holds the manifest or the framework's config; tests run from here.
	Root string
	// Workspace is the outermost folder that Root depends on: a monorepo's
	// root, the folder of go.work, or Root itself.
	Workspace string
	Language  Language
	Framework Framework
	// Runtime is the node, bun, python or go program that the project uses. It
	// may be a link, which is how a virtual environment works. Locate leaves it empty.
	Runtime string
	// GoWork is the go.work that is in force, or "".
	GoWork string
	// ImportRoots are the folders that Python imports resolve from.
	ImportRoots []string
	// Config is never nil.
	Config *config.Config
	// Commands are the calls of the framework that the project's test command
	// makes. There is always one, which is bare if the project has no such command.
	Commands []manifest.Command
	// FrameworkConfig is the framework's own settings file, or "".
	FrameworkConfig string
	// Settings are the literal values in FrameworkConfig.
	Settings manifest.Settings
	// Reasons says why each Topic was decided as it was.
	Reasons map[Topic]string

	// origin is the path that the project was found from.
	origin string
	// home is the folder of the nearest manifest. It lies below Root when a
	// monorepo runs all of its tests from the top.
	home string
	// doctests picks the files whose doctests pytest runs. It is nil if there are none.
	doctests   *selector
	collection collection
	// setUp has the files that the runner loads before the tests.
	setUp []string
	// extendsTests says that the project is a plugin or the like for a test library.
	extendsTests bool
	sitePackages []string
	env          []string
}

// Topic is something that detection decides.
type Topic string

// The topics.
const (
	TopicRoot      Topic = "root"
	TopicFramework Topic = "framework"
	TopicRuntime   Topic = "runtime"
)

// IsCritical reports whether the settings demand full coverage of a file.
func (p *Project) IsCritical(path string) bool { return p.Config.IsCritical(path) }

// LanguageOf returns the language of a source file, or "" if assay serves none.
func LanguageOf(path string) Language {
	extension := strings.ToLower(filepath.Ext(path))
	switch {
	case extension == ".py":
		return Python
	case extension == ".go":
		return Go
	case slices.Contains(manifest.SourceExtensions, extension):
		return JavaScript
	}
	return ""
}
