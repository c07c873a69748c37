// Package printer writes Go tests: a table where cases share a shape, and a
// subtest for each of the rest.
package printer

import (
	"bytes"
	"go/token"
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/golang/adapters"
	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/inputs"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// Printer writes the tests of one source file.
type Printer struct {
	model *model.Model
	tests load.Tests
	// dialect and framework are those of the project.
	dialect   dialect
	framework adapter.Framework
	// scripter is the library with which its tests script a database, or nil.
	scripter *adapter.Scripter

	fixtures map[string]plan.FixtureDef
	// faked holds each fake and method that a test has given a function.
	faked map[[2]string]bool
	// reserved holds the names that no variable of a test may have.
	reserved map[string]bool
	// t and row are the names of the *testing.T and of a table's current row.
	t, row string
	// held has the variable for each piece that the cases of the test in hand share, by the piece's text.
	held map[string]string
}

// New returns a printer that follows the package's existing tests.
func New(m *model.Model, tests load.Tests) *Printer {
	p := &Printer{faked: map[[2]string]bool{}, model: m, tests: tests, framework: adapters.Used(tests.Imports, m.Program.CanImport)}
	for _, library := range adapters.Scripters {
		if tests.Imports[library.Path] && m.Program.CanImport(library.Path) {
			p.scripter = library
		}
	}
	if len(p.framework.Assertions) > 0 {
		p.dialect = adapted
	}
	return p
}

// detached returns a writer for a value that stands outside any test.
func (p *Printer) detached() *writer {
	outside := *p
	outside.t = ""
	w := outside.newWriter(&plan.Case{}, suite.Closed)
	w.sealed, w.dir = true, "dir"
	return w
}

// Literal writes a value on one line.
func (p *Printer) Literal(v plan.Value) string {
	if v.Has(plan.Var) {
		return "an earlier result"
	}
	if v.Kind == plan.Path {
		return quote(v.Text)
	}
	w := p.detached()
	return p.model.Plain(w.literal(v, w.typeOf(v), "fn", bare).OneLine())
}

// compactLines is about what the functions of the compact dialect take.
const compactLines = 40

// Print adds a suite to a test file.
func (p *Printer) Print(file lang.TestFile, planned plan.Suite) (lang.Printed, error) {
	target, err := p.open(file)
	if err != nil {
		return lang.Printed{}, err
	}
	job := *p
	job.prepare(target, planned)
	printed := lang.Printed{Names: map[*plan.Case]string{}}
	var tests []test
	for _, group := range planned.Groups {
		name := testName(group.Target.Symbol)
		cases, titles := job.newCases(group, target.titles(name, group.Target), &printed)
		if len(cases) == 0 {
			continue
		}
		if target.testNames[name] {
			name += "_" + suffixFor(cases)
		}
		name = code.Fresh(name, target.testNames)
		for _, c := range cases {
			printed.Names[c] = name + "/" + code.RunName(titles[c])
			printed.Concurrent = printed.Concurrent || callsAny(c.Plan, p.model.IsConcurrent)
		}
		tests = append(tests, test{name: name, cases: cases, titles: titles, parallel: p.mayBeParallel(cases)})
	}
	if len(tests) == 0 {
		return printed, nil
	}
	write := func(singles dialect) code.Text {
		var functions []code.Text
		for _, t := range tests {
			functions = append(functions, job.function(t, singles))
		}
		return code.Join(functions, "\n")
	}
	text := write(p.dialect)
	// A file that would dwarf its source takes the compact form, if that pays for its own declarations.
	limit := bytes.Count(p.model.Program.File.Text, []byte("\n")) * 5 / 4
	if p.dialect == plain && text.Lines() > limit {
		shorter := write(compact)
		if shorter.Lines()+compactLines < text.Lines() {
			text = shorter
		}
	}
	printed.Inserts, err = target.add(text, &job)
	return printed, err
}

// callsAny reports whether a plan calls anything of some kind, as a step or to make a value.
func callsAny(given plan.Plan, isOfKind func(id string) bool) bool {
	found := slices.ContainsFunc(given.Steps, func(step plan.Step) bool { return isOfKind(step.Call) })
	return found || given.Any(func(v plan.Value) bool { return v.Kind == plan.Make && isOfKind(v.Name) })
}

// mayBeParallel reports whether the project's tests run side by side, and some cases could too. Every mock is
// of something that the whole process shares, and before Go 1.22 the rows of a table would share their variable.
func (p *Printer) mayBeParallel(cases []*plan.Case) bool {
	return p.tests.Parallel && p.model.Program.Allows("go1.22") &&
		!slices.ContainsFunc(cases, func(c *plan.Case) bool { return len(c.Plan.Mocks) > 0 || callsAny(c.Plan, p.model.WritesShared) })
}

func (p *Printer) prepare(target *testFile, planned plan.Suite) {
	p.fixtures, p.faked = map[string]plan.FixtureDef{}, map[[2]string]bool{}
	for _, fixture := range planned.Fixtures {
		p.fixtures[fixture.Name] = fixture
	}
	p.reserved = maps.Clone(target.taken)
	p.t, p.row = code.Fresh("t", p.reserved), code.Fresh("tt", p.reserved)
}

// newCases returns the cases of a group that the file does not have yet, and a title for each.
func (p *Printer) newCases(group plan.Group, present map[string]bool, printed *lang.Printed) (cases []*plan.Case, titles map[*plan.Case]string) {
	distinct, repeats := suite.Distinct(group.Cases, func(c *plan.Case) string { return p.render(p.write(c, suite.Closed), plain).Full() })
	printed.Present = append(printed.Present, repeats...)
	titles = map[*plan.Case]string{}
	spelled := map[string]bool{}
	for _, c := range distinct {
		title := suite.NumberedTitle(c.Title(), func(title string) bool { return spelled[code.RunName(title)] })
		titles[c], spelled[code.RunName(title)] = title, true
		if present[code.RunName(title)] {
			printed.Present = append(printed.Present, c)
		} else {
			cases = append(cases, c)
		}
	}
	return cases, titles
}

// testName keeps Parse, parse and A.Parse apart, as gopls does.
func testName(symbol string) string {
	if strings.Contains(symbol, "/") {
		// It is a route, such as GET /books/{id}.
		name := "Test"
		for _, word := range inputs.Words(strings.ReplaceAll(symbol, "{", "by ")) {
			name += suite.Upper(word)
		}
		return strings.ReplaceAll(name, "Id", "ID")
	}
	name := strings.ReplaceAll(symbol, ".", "_")
	if !token.IsExported(name) {
		return "Test_" + name
	}
	return "Test" + name
}

// mostSuffixWords keeps the name of a test short.
const mostSuffixWords = 5

// suffixFor says what sets some cases apart from the test that a function has already.
func suffixFor(cases []*plan.Case) string {
	fails := func(c *plan.Case) bool {
		return slices.ContainsFunc(c.Checks, func(check plan.Check) bool {
			_, failed := plan.ReturnedError(check.Want)
			return failed || check.Kind == plan.Throws
		})
	}
	_, cause, _ := strings.Cut(cases[0].Condition, " ")
	switch words := inputs.Words(strings.TrimPrefix(cause, "a ")); {
	case len(cases) == 1 && len(words) > 1 && len(words) <= mostSuffixWords && !strings.ContainsAny(cause, "\"`0123456789"):
		return suite.Upper(camel(strings.Join(words, " ")))
	case !slices.ContainsFunc(cases, func(c *plan.Case) bool { return !fails(c) }):
		return "Errors"
	}
	return "EdgeCases"
}
