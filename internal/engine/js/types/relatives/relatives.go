// Package relatives finds, anywhere in a project, what can stand for a type: its
// subclasses, its implementations, and the test helpers that make one. It offers
// only those that a test can load and use without touching the world outside.
package relatives

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/limits"
)

// Candidate is a file of the project that has not been parsed.
type Candidate struct{ Path, Text string }

// Project is what a Finder knows beyond the files that the source imports. The zero Project knows nothing.
type Project struct {
	// Files lists the code that a test may import, nearest first.
	Files func() []Candidate
	// IsHelper reports whether a file serves tests.
	IsHelper func(Candidate) bool
	// TestModule and TestGlobals are the framework's, which a helper may use.
	TestModule  string
	TestGlobals []string
	// Extender is the method that gives the framework's test function fixtures, if it has one.
	Extender string
}

// Finder searches on behalf of one file.
type Finder struct {
	Project
	Program *source.Program
	// Loaded are the file and those that it imports.
	Loaded []*source.File

	subclasses, factories map[*syntax.Node][]source.Decl
	// extended is the result of extendedTest, once that is known.
	extended *source.Decl
}

// Helps reports whether a declaration is in a file that serves tests.
func (f *Finder) Helps(decl source.Decl) bool {
	return f.IsHelper != nil && f.IsHelper(Candidate{decl.File.Path, decl.File.Text})
}

// matching parses the files that a test accepts.
func (f *Finder) matching(accepts func(Candidate) bool) []*source.File {
	files := slices.DeleteFunc(slices.Clone(f.Loaded), func(file *source.File) bool { return !accepts(Candidate{file.Path, file.Text}) })
	if f.Files == nil {
		return files
	}
	for _, candidate := range f.Files() {
		if len(files) >= limits.RelativeFiles || !accepts(candidate) {
			continue
		}
		file, err := f.Program.Load(candidate.Path)
		if err == nil && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

// exported lists the values that a file declares and exports, in order.
func exported(file *source.File) []source.Decl {
	var decls []source.Decl
	for _, name := range slices.Sorted(maps.Keys(file.ExportedNames())) {
		if node := file.Values[name]; node != nil {
			decls = append(decls, source.Decl{File: file, Node: node})
		}
	}
	slices.SortFunc(decls, func(a, b source.Decl) int { return cmp.Compare(a.Node.Start, b.Node.Start) })
	return decls
}

// Subclasses returns the exported concrete classes that extend or implement a type, directly or not.
func (f *Finder) Subclasses(base source.Decl) []source.Decl {
	if known, ok := f.subclasses[base.Node]; ok {
		return known
	}
	family := []source.Decl{base}
	for i := 0; i < len(family) && len(family) < limits.Subclasses; i++ {
		for _, child := range f.children(family[i]) {
			if !slices.Contains(family, child) {
				family = append(family, child)
			}
		}
	}
	found := slices.DeleteFunc(family[1:], func(decl source.Decl) bool {
		isExported := decl.File.ExportedAs(decl.Name()) != ""
		return !isExported || decl.Node.Is("abstract_class_declaration") || !f.isUsable(decl, base)
	})
	if f.subclasses == nil {
		f.subclasses = map[*syntax.Node][]source.Decl{}
	}
	f.subclasses[base.Node] = found
	return found
}

func (f *Finder) children(parent source.Decl) (found []source.Decl) {
	name := parent.Name()
	heritage := regexp.MustCompile(`(?:extends|implements)\s[^{;]*\b` + regexp.QuoteMeta(name) + `\b`)
	mayHaveOne := func(c Candidate) bool {
		return name != "" && strings.Contains(c.Text, name) && strings.Contains(c.Text, "class ") && heritage.MatchString(c.Text)
	}
	for _, file := range f.matching(mayHaveOne) {
		for _, statement := range file.Root.Parts() {
			class := cmp.Or(statement.Field("declaration"), statement)
			isParent := func(n *syntax.Node) bool { return f.Program.Lookup(file, n.Text(), source.Types) == parent }
			if syntax.IsClass(class) && slices.ContainsFunc(source.Heritage(class), isParent) {
				found = append(found, source.Decl{File: file, Node: class})
			}
		}
	}
	return found
}

// Factories returns the exported functions of test helpers whose declared result is a type.
func (f *Finder) Factories(wanted source.Decl) (found []source.Decl) {
	if known, ok := f.factories[wanted.Node]; ok {
		return known
	}
	result := "): " + wanted.Name()
	mayHaveOne := func(c Candidate) bool { return f.IsHelper != nil && strings.Contains(c.Text, result) && f.IsHelper(c) }
	for _, file := range f.matching(mayHaveOne) {
		for _, decl := range exported(file) {
			function := source.Held(decl.Node)
			declared := function.Field("return_type").First()
			if !syntax.IsFunction(function) || !declared.Is("type_identifier") {
				continue
			}
			if f.Program.Lookup(file, declared.Text(), source.Types) == wanted && f.isUsable(decl, wanted) {
				found = append(found, decl)
			}
		}
	}
	if f.factories == nil {
		f.factories = map[*syntax.Node][]source.Decl{}
	}
	f.factories[wanted.Node] = found
	return found
}
