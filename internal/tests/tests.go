// Package tests reads what tests claim, without running them.
//
// Each language is lowered to one small tree. A partial evaluator walks it: it
// substitutes variables, unrolls tables, inlines helpers and follows returns. So
// a test gives the same Facts however it is laid out, and none for an assertion
// that cannot be reached or cannot fail.
package tests

import (
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/workspace/project"
)

// Test is one test as it is written. It may stand for many results.
type Test struct {
	File string
	// Name is spelled as the runner spells it, with … for a part that is computed.
	Name string
	Line int
	// Marker is the text that switches the test off, or may do so.
	Marker     string
	MarkerLine int
	// Off says that it proves nothing whatever the runner reports, as when a
	// failure counts as a pass.
	Off   bool
	Facts []Fact
	// Mentions holds every name that the test, its helpers and its fixtures use.
	Mentions map[string]bool
	// Digest differs when the test, or anything that it draws on, is edited.
	Digest uint64

	pattern *regexp.Regexp
}

// Asserts reports whether the test can fail other than by a crash.
func (t *Test) Asserts() bool {
	return slices.ContainsFunc(t.Facts, func(f Fact) bool { return f.Relation != Runs })
}

// IsComputed reports whether part of the name is only known at run time.
func (t *Test) IsComputed() bool { return t.pattern != nil }

// Yields reports whether a runner's result is of this test, or of a case in it.
func (t *Test) Yields(result string) bool {
	if t.pattern != nil {
		return t.pattern.MatchString(result)
	}
	rest, ok := strings.CutPrefix(result, t.Name)
	separator := map[project.Language]string{project.JavaScript: " > ", project.Python: "[", project.Go: "/"}[project.LanguageOf(t.File)]
	return ok && (rest == "" || strings.HasPrefix(rest, separator))
}

// File is a parsed test file. It is never changed, so it can be shared.
type File struct {
	path string
	body *node
}

// Parse reads a test file or a file that supports tests. Bad syntax is no error.
func Parse(ctx context.Context, path string, text []byte) (*File, error) {
	if project.LanguageOf(path) == project.Go {
		return &File{path, lowerGo(text)}, nil
	}
	root, err := syntax.Parse(ctx, path, text)
	if err != nil {
		return nil, err
	}
	if project.LanguageOf(path) == project.Python {
		return &File{path, lowerPython(root)}, nil
	}
	return &File{path, lowerJavaScript(root)}, nil
}

// Read returns the tests of one project's files, which may use each other's helpers.
func Read(files []*File) []*Test {
	s := &suite{files: files, scopes: map[string]*scope{}}
	for _, file := range files {
		s.load(file)
	}
	var tests []*Test
	for _, d := range s.declared {
		tests = append(tests, s.examine(d))
	}
	return tests
}

// suite is the state of one Read.
type suite struct {
	files []*File
	// scopes has the top level of each file, or of each folder in Go.
	scopes   map[string]*scope
	declared []declaration
}

// declaration is a test that has been found and not yet walked.
type declaration struct {
	Test
	function *node
	// setup is run first. Each row is one set of arguments.
	setup []*node
	rows  [][]*node
	// inTable says that the test is itself one row of a table.
	inTable bool
}

func (s *suite) load(file *File) *scope {
	language, key := project.LanguageOf(file.path), file.path
	if language == project.Go {
		key = filepath.Dir(file.path)
	}
	if top := s.scopes[key]; top != nil {
		return top
	}
	top := newScope(nil)
	s.scopes[key] = top
	own := []*File{file}
	if language == project.Go {
		own = slices.DeleteFunc(slices.Clone(s.files), func(f *File) bool { return filepath.Dir(f.path) != key })
	}
	for _, f := range own {
		s.newWalk(f.path).hoist(f.body, top)
	}
	for _, f := range own {
		w := s.newWalk(f.path)
		w.statements(f.body, top)
		w.declareFunctions(f.body, top, group{})
	}
	return top
}

// lookUp finds a top-level name in the nearest other test file with a given stem.
func (s *suite) lookUp(from, stem, name string) *node {
	var found *node
	nearest := 0
	for _, file := range s.files {
		if file.path == from || stemOf(file.path) != stem {
			continue
		}
		way, _ := filepath.Rel(filepath.Dir(from), file.path)
		if value := s.load(file).names[name]; value != nil && (found == nil || len(way) < nearest) {
			found, nearest = value, len(way)
		}
	}
	return found
}

func stemOf(path string) string {
	if name := filepath.Base(path); project.LanguageOf(name) != "" {
		return strings.TrimSuffix(name, filepath.Ext(name))
	}
	return filepath.Base(path)
}

func (s *suite) examine(d declaration) *Test {
	test := d.Test
	test.Mentions = map[string]bool{}
	var calls []Fact
	rows := d.rows
	if rows == nil {
		rows = [][]*node{nil}
	}
	for _, row := range rows {
		w := s.newWalk(d.File)
		w.overlay, w.site = map[binding]*node{}, d.Line
		for _, hook := range d.setup {
			w.invoke(hook, w.withFixtures(hook, nil))
		}
		w.facts, w.effects, w.guards = nil, nil, nil
		if d.inTable || d.rows != nil {
			w.tables++
		}
		if result := w.invoke(d.function, w.withFixtures(d.function, row)); result.kind == call {
			w.effects = append(w.effects, result)
		}
		if w.skip != nil && test.Marker == "" {
			test.Marker, test.MarkerLine = w.skip.brief(), w.skip.line
		}
		test.Facts, test.Digest = append(test.Facts, w.facts...), test.Digest*31+w.digest
		maps.Copy(test.Mentions, w.mentions)
		if len(test.Facts) == 0 {
			calls = append(calls, w.callsMade()...)
		}
	}
	if len(test.Facts) == 0 {
		test.Facts = calls
	}
	test.Digest += digestOf(test.Marker)
	for _, fact := range test.Facts {
		test.Digest = test.Digest*31 + digestOf(fact.Key())
	}
	return &test
}
