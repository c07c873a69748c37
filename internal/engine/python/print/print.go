// Package printer writes Python tests.
package printer

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/python/types"
	"assay/internal/engine/suite"
	"assay/internal/tests"
	"assay/internal/workspace/manifest"
)

// Module prints the tests of one source file.
type Module struct {
	*types.Module
	Style manifest.PythonStyle
}

// printer holds what the tests of one file share.
type printer struct {
	*importer
	form     layout
	quotes   quoter
	fixtures []plan.FixtureDef
	// checksTypes says that the project has mypy look into functions without annotations, as tests are.
	checksTypes bool
	// support is the text of the new fixtures and helpers, and shared has the names of those in use.
	support []string
	shared  map[string]string
	mocks   suite.Mocks
	// usualRows holds the rows that fixtures store, by the name of a test's variable for each.
	usualRows map[string]usualRow
	// usualLists holds the number of cases that store each list of rows.
	usualLists map[string]int
	// annotates says that new functions get annotations.
	annotates bool
	// annotations and rowNeeds hold the types of those fixtures, and the fixtures that they ask for.
	annotations map[string]string
	rowNeeds    map[string][]string
	// tests are the names of the new test functions.
	tests map[string]bool
	// tested are the calls that the file already asserts.
	tested []lang.TestedCall
	// cases holds the names of its tests, and of the rows that have one.
	cases map[string]bool
	// tables holds the names of the tests that have rows.
	tables map[string]bool
	// mentions holds the names that each of its tests uses.
	mentions map[string]map[string]bool
	out      lang.Printed
}

// Print adds a suite to a test file.
func (m *Module) Print(file lang.TestFile, planned plan.Suite) (lang.Printed, error) {
	written := m.Written(file)
	existing := m.Survey(file.Text, file.Path)
	if broken := existing.Root.FirstError(); broken != nil {
		return lang.Printed{}, fmt.Errorf("%s:%d: the test file has a syntax error; mend it first", file.Path, broken.Line)
	}
	p := &printer{
		importer: &importer{m: m, file: existing, meant: m.Meanings(file.Path, existing.Bindings), neighbours: m.neighbours(file.Path), added: map[string]types.Binding{}},
		fixtures: planned.Fixtures, shared: map[string]string{}, tests: map[string]bool{},
		tested: m.CallsOf(file, written), cases: tests.CaseNames(written), tables: map[string]bool{}, mentions: mentionsIn(file),
		out: lang.Printed{Names: map[*plan.Case]string{}},
	}
	for _, test := range written {
		p.tables[test.Name] = test.HasRows
	}
	p.checksTypes = m.Style.ChecksUntyped
	p.usualRows, p.annotations, p.rowNeeds = p.findUsualRows(planned), map[string]string{}, map[string][]string{}
	p.usualLists = p.countLists(planned)
	p.mocks = suite.SharedMocks(m.Unit.Callables, planned, func(c *plan.Callable) bool { return types.SpellingOf(c).Pure })
	texts := []string{file.Text}
	for _, other := range p.neighbours {
		texts = append(texts, other.Text)
	}
	p.form, p.quotes = m.habits(append(texts, m.Text))
	p.annotates = m.needsAnnotations(texts)
	// A type checker looks into any function that has annotations.
	p.checksTypes = p.checksTypes || p.annotates

	// Every test is drafted before any is written, so that variables can avoid every imported name.
	var batches []batch
	for _, group := range planned.Groups {
		batches = append(batches, p.arrange(group))
	}
	var blocks []string
	for _, b := range batches {
		for _, block := range b.blocks {
			blocks = append(blocks, p.write(b, block))
		}
	}
	if len(blocks) > 0 {
		blocks = append(p.support, blocks...)
		for i := range blocks {
			if p.annotates {
				blocks[i] = p.annotated(blocks[i])
			}
		}
		p.place(blocks)
	}
	return p.out, nil
}

// place puts the imports among the file's own, and the blocks at its end or before its main guard.
func (p *printer) place(blocks []string) {
	text, body := p.file.Text, strings.Join(blocks, "\n\n")
	inserts, statements := p.inserts(p.form)
	if text != "" && !strings.HasSuffix(text, "\n") {
		inserts = append(inserts, lang.Insert{Offset: len(text), Text: "\n"})
	}
	inserts = append(inserts, statements...)
	blank := min(max(len(text)-len(strings.TrimRight(text, "\n"))-1, 0), 2)
	last := lang.Insert{Offset: len(text), Text: strings.Repeat("\n", 2-blank) + body}
	if parts := p.file.Root.Parts(); len(parts) > 0 && tests.IsMainGuard(parts[len(parts)-1].Field("condition").Text()) {
		last = lang.Insert{Offset: parts[len(parts)-1].Start, Text: body + "\n\n"}
	}
	p.out.Inserts = append(inserts, last)
	slices.SortStableFunc(p.out.Inserts, func(a, b lang.Insert) int { return a.Offset - b.Offset })
}

// definition writes a test function around a body.
func (p *printer) definition(name string, params []string, w *writer) string {
	head, lines := "def "+name, []string{}
	for _, mark := range slices.Compact(w.marks) {
		lines = append(lines, "@"+p.offered(framework.Mark+mark))
	}
	if w.async {
		head = "async " + head
		if mark := framework.AsyncMark(p.m.Src.Project); mark != "" {
			lines = append(lines, "@"+p.offered(framework.Mark+mark))
		}
	}
	signature := call(head)
	signature.comma = true
	for _, param := range slices.Concat(w.needs, params) {
		signature.items = append(signature.items, atom(param))
	}
	return strings.Join(slices.Concat(lines, p.form.lines(0, signature, ":"), w.lines), "\n") + "\n"
}

// oneLine returns a writer for reports, which wraps and imports nothing.
func (m *Module) oneLine(c *plan.Case) *writer {
	p := &printer{importer: &importer{m: m}, form: layout{width: math.MaxInt}, quotes: '"'}
	return p.newWriter(c)
}

// Literal writes a value on one line.
func (m *Module) Literal(v plan.Value) string {
	return m.oneLine(&plan.Case{}).value(v, "value").String()
}

// CallText writes a plan up to its focus.
func (m *Module) CallText(p plan.Plan) string {
	p.Steps = p.Steps[:p.Focus+1]
	// A check on the result lets the receiver be written in place.
	w := m.oneLine(&plan.Case{Plan: p, Checks: []plan.Check{{Kind: plan.Returns, Step: p.Focus}}})
	for _, mock := range p.Mocks {
		w.patch(mock)
	}
	for i := w.stage(); i < p.Focus; i++ {
		if p.Steps[i].Times > 0 {
			w.repeatInLine(i)
			continue
		}
		w.step(i)
	}
	focus, _ := w.invocation(p.Focus)
	return strings.Join(append(w.lines, focus.String()), "; ")
}
