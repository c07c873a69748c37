package tests

import (
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/code/tree"
	"assay/internal/disk"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// module is what an import names.
type module struct {
	from, specifier string
}

// exportPrefix starts the names that a JavaScript file's scope has for its exports.
// Alone, it is the value of module.exports.
const exportPrefix = "exports."

// load walks the top level of a file, or of its whole package in Go, once.
func (s *suite) load(file *File) *scope {
	key, own := file.path, []*File{file}
	if project.LanguageOf(file.path) == project.Go {
		key = packageOf(file.path)
		own = s.packages[key]
	}
	if top := s.scopes[key]; top != nil {
		return top
	}
	top := newScope(nil)
	s.scopes[key] = top
	for _, f := range own {
		s.newWalk(f.path).hoist(f.body, top)
	}
	for _, f := range own {
		w := s.newWalk(f.path)
		w.statements(f.body, top)
		if key != filepath.Dir(f.path) {
			w.declareFunctions(f.body, top, group{})
		}
	}
	return top
}

// packageOf is a Go file's folder. Its tests are kept apart from the helpers that other packages import.
func packageOf(path string) string {
	if manifest.IsGoTest(path) {
		return filepath.Join(filepath.Dir(path), "*_test.go")
	}
	return filepath.Dir(path)
}

// open returns the top level of a module, or nil if it is not among the files of the tests.
func (s *suite) open(m module) *scope {
	if len(s.files) < 2 {
		return nil
	}
	path, known := s.resolved[m]
	if !known {
		path, _ = s.resolver.Import(m.from, m.specifier)
		s.resolved[m] = path
	}
	if files := s.packages[path]; len(files) > 0 && path != filepath.Dir(m.from) {
		return s.load(files[0])
	}
	if file := s.files[path]; file != nil {
		return s.load(file)
	}
	return nil
}

// exported returns what a module of the tests offers under a name, or nil.
func (s *suite) exported(m module, name string) *node {
	value := s.offered(s.open(m), name, nil)
	if value == nil || project.LanguageOf(m.from) != project.Go {
		return value
	}
	// Of another Go package, only what is handed the test can fail it. The rest may be under test.
	if signature, _, _ := strings.Cut(value.Source, "{\n"); !strings.Contains(signature, "testing.") {
		return nil
	}
	return value
}

// offered is exported for an open module. Those in seen have been asked already.
func (s *suite) offered(top *scope, name string, seen []*scope) *node {
	if top == nil || slices.Contains(seen, top) {
		return nil
	}
	if value := top.names[exportPrefix+name]; value != nil {
		return value
	}
	stars := top.stars
	switch whole := top.names[exportPrefix]; {
	case whole == nil:
	case name == "default":
		return whole
	case whole.Kind == tree.Record && keyword(whole.Kids, name) != nil:
		return keyword(whole.Kids, name)
	default:
		// As in module.exports = { ...require("./a") }, or the same without braces.
		for _, part := range append([]*node{whole}, whole.Kids...) {
			if part.Is(tree.Operation, "...") {
				part = part.Kids[0]
			}
			if noteOn(part).module != nil {
				stars = append(slices.Clip(stars), *noteOn(part).module)
			}
		}
	}
	if value := top.names[name]; value != nil {
		return value
	}
	for _, star := range stars {
		if value := s.offered(s.open(star), name, append(seen, top)); value != nil {
			return value
		}
	}
	return nil
}

// imported evaluates an import. What is not the tests' own code stays a name.
func (w *walk) imported(n *node, in *scope) *node {
	m := module{w.file, n.Kids[0].Text}
	switch n.Text {
	case syntax.Everything:
		in.stars = append(in.stars, m)
		if w.language == project.Python {
			in.takes = append(in.takes, m)
		}
		return tree.Nothing
	case syntax.Whole:
		return w.moduleValue(m, n.Source)
	}
	if value := w.suite.exported(m, n.Text); value != nil {
		return value
	}
	switch {
	case n.Text == "default":
		// A default import stands for the whole module where that has no default of its own.
		value := w.moduleValue(m, n.Source)
		value.Text, value.Kids = n.Source, []*node{tree.New(tree.Literal, stemOf(m.specifier))}
		return value
	case w.language == project.Python:
		return &node{Kind: tree.Name, Text: n.Text, Source: n.Source, Note: note{module: m.inner(n.Text)}}
	}
	return &node{Kind: tree.Name, Text: n.Text, Source: n.Source}
}

// moduleValue is a module as a whole, under its own name and not the file's name for it.
func (w *walk) moduleValue(m module, local string) *node {
	text := stemOf(strings.TrimSuffix(strings.TrimPrefix(m.specifier, "node:"), "/strict"))
	switch w.language {
	case project.Python:
		text = m.specifier[strings.LastIndexByte(m.specifier, '.')+1:]
	case project.Go:
		text = resolve.GoName(m.specifier)
	}
	return &node{Kind: tree.Name, Text: text, Source: local, Note: note{module: &m}}
}

// inner is the Python module that a package may have under a name.
func (m module) inner(name string) *module {
	m.specifier = resolve.Dotted(m.specifier, name)
	return &m
}

func stemOf(path string) string {
	if name := filepath.Base(path); project.LanguageOf(name) != "" {
		return strings.TrimSuffix(name, filepath.Ext(name))
	}
	return filepath.Base(path)
}

// taken returns a name that a scope has through Python's `from a import *`, or nil.
func (w *walk) taken(name string, in *scope) *node {
	for ; in != nil; in = in.parent {
		for _, m := range in.takes {
			if value := w.suite.exported(m, name); value != nil {
				return value
			}
		}
	}
	return nil
}

// sharedFixture returns a name from the nearest conftest.py above the file that has it, or nil.
func (w *walk) sharedFixture(name string) *node {
	for _, path := range Conftests(w.file, "") {
		if file := w.suite.files[path]; file != nil && path != w.file {
			if value := w.suite.offered(w.suite.load(file), name, nil); value != nil {
				return value
			}
		}
	}
	return nil
}

const conftest = "conftest.py"

// IsConftest reports whether pytest loads a file unasked, for the tests in and below its folder.
func IsConftest(path string) bool { return filepath.Base(path) == conftest }

// Conftests returns where pytest looks for the fixtures of a file, nearest first, whether
// or not a file is there. It goes no higher than the folder root, which may be "".
func Conftests(path, root string) []string {
	var paths []string
	for dir := range disk.Upward(filepath.Dir(path)) {
		if strings.HasPrefix(dir, root) {
			paths = append(paths, filepath.Join(dir, conftest))
		}
	}
	return paths
}

// exportedAs returns the scope's name for the export that assigning to a target sets.
func exportedAs(target *node) (string, bool) {
	names, _ := chainOf(target)
	name, ok := syntax.ExportedBy(strings.Join(names, "."))
	return exportPrefix + name, ok && target.Kind == tree.Member
}

// isFromImport reports whether a value is a module, or a member of one.
func isFromImport(n *node) bool {
	for n.Kind == tree.Member {
		n = n.Kids[0]
	}
	return noteOn(n).module != nil
}
