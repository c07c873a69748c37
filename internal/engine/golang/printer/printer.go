// Package printer writes Go tests: a table where cases share a shape, and a
// subtest for each of the rest.
package printer

import (
	"bytes"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/golang/code"
	"assay/internal/engine/golang/load"
	"assay/internal/engine/golang/model"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
)

// Printer writes the tests of one source file.
type Printer struct {
	model *model.Model
	tests load.Tests
	// dialect is that of the project, and comparer says that it uses go-cmp.
	dialect  dialect
	comparer bool
	// canRequire says that testify's package require is there to be imported.
	canRequire bool

	fixtures map[string]plan.FixtureDef
	// reserved holds the names that no variable of a test may have.
	reserved map[string]bool
	// t and row are the names of the *testing.T and of a table's current row.
	t, row string
}

// New returns a printer that follows the package's existing tests.
func New(m *model.Model, tests load.Tests) *Printer {
	p := &Printer{model: m, tests: tests, reserved: map[string]bool{}, comparer: tests.Imports[cmpPath]}
	if tests.Imports[assertPath] || tests.Imports[requirePath] {
		p.dialect, p.canRequire = testify, m.Program.CanImport(requirePath)
	}
	return p
}

// detached returns a writer for a value that stands outside any test.
func (p *Printer) detached() *writer {
	outside := *p
	outside.t = ""
	w := outside.newWriter(&plan.Case{})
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
	return p.oneLineText(w.literal(v, w.typeOf(v), "fn", bare))
}

// CallText writes a plan up to its focus.
func (p *Printer) CallText(given plan.Plan) string {
	w := p.detached()
	w.c.Plan, w.vars = given, make([]variable, len(given.Steps))
	var parts []string
	for i, step := range given.Steps[:given.Focus+1] {
		var text string
		if callable := p.model.Callables[step.Call]; callable == nil {
			w.vars[i].t = w.typeOf(step.Args[0])
			text = w.literal(step.Args[0], w.vars[i].t, "v", typed)
		} else {
			text, _ = w.call(callable, step.Receiver, step.Args, nil)
			if results := model.CallOf(callable).Results; len(results) > 0 {
				w.vars[i].t = results[0]
			}
		}
		if isReferenced(given.Steps[:given.Focus+1], i) {
			w.vars[i].name = w.name(model.NameFor(w.vars[i].t))
			text = w.vars[i].name + " := " + text
		}
		parts = append(parts, text)
	}
	return p.oneLineText(strings.Join(parts, "; "))
}

func isReferenced(steps []plan.Step, i int) bool {
	found := false
	plan.Plan{Steps: steps}.Walk(func(v plan.Value) { found = found || v.Kind == plan.Var && v.Index() == i })
	return found
}

func (p *Printer) oneLineText(text string) string {
	return strings.NewReplacer("{\n", "{", ",\n}", "}", ",\n", ", ", "\n}", "}", "\n", "; ").Replace(p.model.Plain(text))
}

// Print adds a suite to a test file.
func (p *Printer) Print(file lang.TestFile, suite plan.Suite) (lang.Printed, error) {
	target, err := p.open(file)
	if err != nil {
		return lang.Printed{}, err
	}
	job := *p
	job.prepare(target, suite)
	printed := lang.Printed{Names: map[*plan.Case]string{}}
	var names []string
	var groups [][]subtest
	for _, group := range suite.Groups {
		base := testName(group.Target.Symbol)
		subtests := job.subtests(group, target.titles(base), &printed)
		if len(subtests) == 0 {
			continue
		}
		name := base
		if target.testNames[name] {
			name += "More"
		}
		name = code.Fresh(name, target.testNames)
		for _, s := range subtests {
			printed.Names[s.c] = name + "/" + code.RunName(s.title)
			printed.Concurrent = printed.Concurrent || p.isConcurrent(s.c.Plan)
		}
		names, groups = append(names, name), append(groups, subtests)
	}
	if len(groups) == 0 {
		return printed, nil
	}
	write := func(singles dialect) string {
		var functions []string
		for i, subtests := range groups {
			functions = append(functions, job.function(names[i], subtests, singles))
		}
		return strings.Join(functions, "\n")
	}
	text := write(p.dialect)
	// A file that would dwarf its source takes the compact form, if that pays for its own declarations.
	if limit := bytes.Count(p.model.Program.File.Text, []byte("\n")) * 5 / 4; p.dialect == plain && lineCount(text) > limit {
		if shorter := write(compact); lineCount(shorter)+40 < lineCount(text) {
			text = shorter
		}
	}
	printed.Inserts, err = target.add(text, &job)
	return printed, err
}

// isConcurrent reports whether any call of a plan may start goroutines.
func (p *Printer) isConcurrent(given plan.Plan) bool {
	found := slices.ContainsFunc(given.Steps, func(step plan.Step) bool { return p.model.IsConcurrent(step.Call) })
	given.Walk(func(v plan.Value) { found = found || v.Kind == plan.Make && p.model.IsConcurrent(v.Name) })
	return found
}

func (p *Printer) prepare(target *testFile, suite plan.Suite) {
	p.fixtures = map[string]plan.FixtureDef{}
	for _, fixture := range suite.Fixtures {
		p.fixtures[fixture.Name] = fixture
	}
	p.reserved = maps.Clone(target.taken)
	p.t, p.row = code.Fresh("t", p.reserved), code.Fresh("tt", p.reserved)
}

func (p *Printer) reservedWith(more map[string]bool) map[string]bool {
	all := maps.Clone(p.reserved)
	maps.Copy(all, more)
	return all
}

// subtests writes the cases of a group that the file does not have yet.
func (p *Printer) subtests(group plan.Group, present map[string]bool, printed *lang.Printed) []subtest {
	var subtests []subtest
	spelled, written := map[string]bool{}, map[string]bool{}
	for _, c := range group.Cases {
		title := c.Title()
		for n := 2; spelled[code.RunName(title)]; n++ {
			title = fmt.Sprintf("%s (%d)", c.Title(), n)
		}
		// Plans that differ only in what is not printed make the same test.
		b := p.write(c)
		text := p.render(b, nil, plain)
		if present[title] || written[text] {
			printed.Present = append(printed.Present, c)
		} else {
			subtests = append(subtests, subtest{c, title, b})
		}
		spelled[code.RunName(title)], written[text] = true, true
	}
	return subtests
}

// testName keeps Parse, parse and A.Parse apart, as gopls does.
func testName(symbol string) string {
	name := strings.ReplaceAll(symbol, ".", "_")
	if !token.IsExported(name) {
		return "Test_" + name
	}
	return "Test" + name
}
