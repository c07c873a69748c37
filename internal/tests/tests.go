// Package tests is the one model of a test: what counts as one, its name, its
// rows, what it claims, and how strongly. It runs nothing.
//
// A partial evaluator walks the tree that each language is lowered to: it
// substitutes variables, unrolls tables, inlines helpers and follows returns. So
// a test gives the same Facts however it is laid out, and none for an assertion
// that cannot be reached or cannot fail.
package tests

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/code/tree"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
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
	// Blocks are the describe blocks around it that are written out once, outermost first.
	Blocks []Block
	// HasRows says that the runner repeats it for each row of a table.
	HasRows bool
	// Cases is set by ReadCases alone.
	Cases []Case

	pattern *regexp.Regexp
	// reportedAs is the Go test that runs a Ginkgo spec, since go test reports only that.
	reportedAs string
}

// Block is a describe block.
type Block struct {
	// Name is the Title after those of the blocks around it.
	Title, Name string
	// Start is the offset of its body's opening brace.
	Start int
}

// Asserts reports whether the test can fail other than by a crash.
func (t *Test) Asserts() bool {
	return slices.ContainsFunc(t.Facts, func(f Fact) bool { return f.Relation != Runs })
}

// IsComputed reports whether its results cannot be looked up by its name.
func (t *Test) IsComputed() bool { return t.pattern != nil || t.reportedAs != "" }

// Yields reports whether a runner's result is of this test, or of a case in it.
func (t *Test) Yields(result string) bool {
	switch {
	case t.reportedAs != "":
		return result == t.reportedAs || t.reportedAs == Computed
	case t.pattern != nil:
		return t.pattern.MatchString(result)
	}
	return IsUnder(project.LanguageOf(t.File), t.Name, result)
}

// YieldsInSubclass reports whether a result may be of this test, as pytest names it for a class that inherits it.
func (t *Test) YieldsInSubclass(result string) bool {
	method := func(name string) string {
		name, _, _ = strings.Cut(name, separators[project.Python])
		return name[strings.LastIndex(name, InClass)+1:]
	}
	return strings.Contains(t.Name, InClass) && method(t.Name) == method(result)
}

// These follow the name of a describe block and of a Python class, in the names of their tests.
const (
	InBlock = " > "
	InClass = "::"
)

// separators come between the name of a test and that of a case in it.
var separators = map[project.Language]string{project.JavaScript: InBlock, project.Python: "[", project.Go: "/"}

// IsUnder reports whether a name is that of outer, or of a test or a case in it.
func IsUnder(language project.Language, outer, name string) bool {
	rest, ok := strings.CutPrefix(name, outer)
	inClass := language == project.Python && strings.HasPrefix(rest, InClass)
	return ok && (rest == "" || inClass || strings.HasPrefix(rest, separators[language]))
}

// RunOf returns the one of some names of which a result is a run, or "". pytest runs a test once
// for each value of a fixture that has several, and puts that value's id ahead of a row's own.
func RunOf(language project.Language, names []string, result string) string {
	if slices.Contains(names, result) {
		return result
	}
	function, ids, hasIDs := strings.Cut(result, separators[project.Python])
	if language != project.Python || !hasIDs {
		return ""
	}
	found := ""
	for _, name := range names {
		own, row, isRow := strings.Cut(name, separators[project.Python])
		fits := own == function && (!isRow || strings.HasSuffix(ids, "-"+row))
		// One row's id may be the end of another's, as 1 is of -1.
		if fits && len(name) > len(found) {
			found = name
		}
	}
	return found
}

// patternOf matches the results of a test whose name has computed parts. For any other it is nil.
func patternOf(name string, language project.Language) *regexp.Regexp {
	if !strings.Contains(name, Computed) {
		return nil
	}
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(name, Computed))
	return regexp.MustCompile("(?s)^" + strings.ReplaceAll(quoted, Computed, ".*") + "(?:" + regexp.QuoteMeta(separators[language]) + "|$)")
}

// Names reports whether a runner's result in a file goes by the name of a test or a case.
func Names(file, name, result string) bool {
	t := &Test{File: file, Name: name, pattern: patternOf(name, project.LanguageOf(file))}
	return t.Yields(result)
}

// File is a parsed test file. Reading never changes it, so it can be shared.
type File struct {
	// AnyClass says that the project has its own rule for which Python classes hold tests.
	AnyClass bool

	path string
	body *node
}

// Parse reads a test file or a file that supports tests. Bad syntax is no error.
func Parse(ctx context.Context, path string, text []byte) (*File, error) {
	root, err := tree.Parse(ctx, path, text)
	if err != nil {
		return nil, err
	}
	return &File{path: path, body: root}, nil
}

// Read returns the tests of one project's files, which may use each other's
// helpers. The resolver must see the files as they are given.
func Read(files []*File, resolver *resolve.Resolver) []*Test {
	return (&suite{resolver: resolver}).read(files)
}

// ReadCases returns the tests of one file, with their Cases. It leaves out
// those that are switched off, and those that nothing in the file has a runner collect.
func ReadCases(file *File) []*Test {
	return (&suite{traced: true}).read([]*File{file})
}

// Inert is what looks like a test in a Python file, and is not run as one from there.
type Inert struct {
	// Off names the tests and classes that a mark switches off without condition. The module's name is "".
	Off map[string]bool
	// Idle names the classes that only another file could have a runner collect.
	Idle map[string]bool
	// Replaced has the last line of each definition whose name a later one takes.
	Replaced []int
}

// InertAmong reads some or all of a Python file's statements. anyClass is as in File.
func InertAmong(path string, statements []*tree.Node, anyClass bool) Inert {
	s := &suite{}
	s.declare(&File{path: path, body: tree.New(tree.Block, "", statements...), AnyClass: anyClass})
	return s.inert
}

// Lines returns where each test is written that loading a file declares.
func Lines(file *File) (lines []int) {
	s := &suite{}
	s.declare(file)
	for _, d := range s.declared {
		lines = append(lines, d.Line)
	}
	return lines
}

// Declarers counts the tests of a JavaScript file by the function that declares each.
func Declarers(path string, root *syntax.Node) map[string]int {
	s, counts := &suite{}, map[string]int{}
	s.declare(&File{path: path, body: tree.Lower(path, root)})
	for _, d := range s.declared {
		counts[d.declarer]++
	}
	return counts
}

// suite is the state of one reading.
type suite struct {
	resolver *resolve.Resolver
	traced   bool
	// files are by path, and packages has the Go ones by folder.
	files    map[string]*File
	packages map[string][]*File
	resolved map[module]string
	// scopes has the top level of each file, or of each folder in Go.
	scopes   map[string]*scope
	declared []declaration
	inert    Inert
}

// declare finds the files' tests, and walks none of them.
func (s *suite) declare(files ...*File) {
	s.files, s.packages, s.resolved, s.scopes = map[string]*File{}, map[string][]*File{}, map[module]string{}, map[string]*scope{}
	s.inert = Inert{Off: map[string]bool{}, Idle: map[string]bool{}}
	for _, file := range files {
		s.files[file.path] = file
		if dir := packageOf(file.path); project.LanguageOf(file.path) == project.Go {
			s.packages[dir] = append(s.packages[dir], file)
		}
	}
	for _, file := range files {
		s.load(file)
	}
}

func (s *suite) read(files []*File) []*Test {
	s.declare(files...)
	var tests []*Test
	for _, d := range s.declared {
		if !s.traced || !d.off && !d.dormant && !d.idle {
			tests = append(tests, s.examine(d))
		}
	}
	return tests
}

func (s *suite) examine(d declaration) *Test {
	test := d.Test
	test.Mentions, test.HasRows = map[string]bool{}, d.rows != nil
	var calls []Fact
	rows := d.rows
	if rows == nil {
		rows = []row{{}}
	}
	for _, row := range rows {
		w := s.walkRow(d, row)
		if w.skip != nil && test.Marker == "" {
			test.Marker, test.MarkerLine = brief(w.skip), w.skip.Line
		}
		test.Facts, test.Digest = append(test.Facts, w.facts...), test.Digest*31+w.digest
		maps.Copy(test.Mentions, w.mentions)
		if len(test.Facts) == 0 {
			calls = append(calls, w.callsMade()...)
		}
		if w.trace != nil {
			for _, c := range w.trace.result(w.facts) {
				c.RowLine = row.line
				test.Cases = append(test.Cases, c)
			}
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

// walkRow walks a test's hooks and fixtures, and then the test with one row.
func (s *suite) walkRow(d declaration, r row) *walk {
	w := s.newWalk(d.File)
	w.overlay, w.site = map[binding]*node{}, d.Line
	if s.traced {
		w.trace = &trace{language: w.language, name: cmp.Or(d.reportedAs, d.evaluated+r.title), names: map[*node]string{}, settingUp: true}
		w.trace.titles = slices.Concat(d.titles, placesOf(r.cells...))
	}
	for _, hook := range d.setup {
		w.invoke(hook, w.withFixtures(hook, nil))
	}
	w.facts, w.effects, w.guards = nil, nil, nil
	if d.inTable || d.rows != nil {
		w.tables++
	}
	arguments := w.withFixtures(d.function, r.arguments)
	if s.traced {
		w.trace.settingUp = false
	}
	for _, patch := range d.patches {
		w.trace.keep(patch, true)
	}
	if result := w.invoke(d.function, arguments); result.Kind == tree.Call {
		w.effects = append(w.effects, result)
	}
	return w
}
