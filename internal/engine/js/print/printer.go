// Package printer writes suites as tests for the framework that an adapter
// stands for, in the style that the project already has.
package printer

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
	"assay/internal/tests"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// Printer prints the tests of one source file.
type Printer struct {
	Project   *project.Project
	Framework framework.Adapter
	Catalog   *catalog.Catalog
	Source    *source.File
	// Neighbours are some of the project's other tests, nearest first.
	Neighbours []*source.File
	// Kin are those of another runner, such as end-to-end tests, in a project that has no others. They show only how tests are worded.
	Kin      []*source.File
	Resolver *resolve.Resolver
	// First is a module that must load before the source, or "".
	First string

	// Directive is a comment that a new file with views begins with, or "".
	Directive string

	// plain stands in for a file when values are written for reports.
	plain *file
}

// file is a test file that is being added to.
type file struct {
	*Printer
	style
	existing *source.File
	// names holds the top-level names that are in use, besides those that existing lists.
	names  map[string]bool
	wanted []wanted
	// reachable holds the names that plans may import from other files, which no generated name may take.
	reachable map[string]bool
	// setUp is the result of lastSetUp.
	setUp *syntax.Node
	shared
	// scratch takes the drafts, so that what they would import or define leaves no trace here.
	scratch *file
	// support holds the source of each support function, and helpers the local names of those in use.
	support, helpers map[string]string
	// preamble holds what goes between the imports and the tests.
	preamble []layout.Doc
	// cleanups are the statements that undo the mocks of the group in hand.
	cleanups []string
}

func (p *Printer) open(existing *source.File) *file {
	f := &file{
		Printer: p, style: p.readStyle(existing), existing: existing,
		names: map[string]bool{}, helpers: map[string]string{}, support: p.supportSources(),
	}
	f.reachable = p.reachableNames()
	f.readDestructuring()
	f.setUp = f.lastSetUp()
	// An export of one of these names is imported under another.
	for _, name := range strings.Fields("Array Buffer Date Error Map Math Number Object Promise Set String console fetch process") {
		f.names[name] = true
	}
	if f.dialect.Globals {
		f.names[f.dialect.Test] = true
		for _, name := range framework.GlobalNames {
			f.names[name] = f.names[name] || !slices.Contains(f.traits().NeverGlobal, name)
		}
	}
	return f
}

func (p *Printer) reachableNames() map[string]bool {
	names := map[string]bool{}
	add := func(b catalog.Binding) {
		if !b.IsGlobal() && b.File != p.Source.Path {
			names[b.Local] = true
		}
	}
	for _, c := range p.Catalog.Callables {
		add(catalog.CallOf(c).Binding)
		for _, fixture := range catalog.CallOf(c).Fixtures {
			names[fixture] = true
		}
	}
	for _, ref := range p.Catalog.Refs {
		add(ref.Binding)
	}
	return names
}

func (p *Printer) traits() framework.Traits { return p.Framework.Traits() }

func (f *file) Statement(parts ...layout.Doc) layout.Doc {
	if f.semicolon == "" && layout.Continues(layout.Join(parts...)) {
		parts = slices.Insert(parts, 0, layout.Text(";"))
	}
	return layout.Join(append(parts, layout.Text(f.semicolon))...)
}

// titled returns a call such as describe("title", () => { ... }).
func (f *file) titled(function, title, head string, body ...layout.Doc) layout.Doc {
	return f.Statement(layout.Text(function+"("+f.Quoted(title)+", "), layout.Arrow(head, layout.Block(body...)), layout.Text(")"))
}

// Print returns the text that adds a suite to a test file, given the tests that it has.
func (p *Printer) Print(existing *source.File, written []*tests.Test, planned plan.Suite) lang.Printed {
	// What it has imported was spelled for another test file.
	defer func() { p.plain = nil }()
	f := p.open(existing)
	f.scratch = p.open(existing)
	f.shared, f.scratch.shared = p.share(planned), p.share(planned)
	printed := lang.Printed{Names: map[*plan.Case]string{}}
	taken := tests.CaseNames(written)
	isNew := len(existing.Root.Parts()) == 0
	var describes []layout.Doc
	for _, group := range planned.Groups {
		home, title := homeOf(existing, written, group.Target.Symbol)
		var cases []*plan.Case
		distinct, repeats := suite.Distinct(group.Cases, func(c *plan.Case) string { return f.scratch.written(c).flat() })
		printed.Present = append(printed.Present, repeats...)
		for _, c := range distinct {
			name := title + tests.InBlock + c.Title()
			if taken[name] {
				printed.Present = append(printed.Present, c)
			} else {
				cases, printed.Names[c] = append(cases, c), name
				printed.Listens = printed.Listens || f.listens(c)
			}
		}
		if len(cases) == 0 {
			continue
		}
		if !isNew {
			f.cleanups = nil
		}
		blocks := f.group(cases)
		if hook, ok := f.cleanupHook(home); ok && !isNew {
			blocks = slices.Insert(blocks, 0, hook)
		}
		if home != nil {
			printed.Inserts = append(printed.Inserts, f.insertInto(home, blocks))
			continue
		}
		describes = append(describes, f.titled(f.API(f.dialect.Describe), title, "()", layout.Paragraphs(blocks...)))
	}
	if hook, ok := f.cleanupHook(nil); ok && isNew {
		f.preamble = append(f.preamble, hook)
	}
	printed.Inserts = f.assemble(printed.Inserts, describes)
	return printed
}

// homeOf returns the body of the describe block that a symbol already has, if
// any, and the full title that its tests go under.
func homeOf(file *source.File, written []*tests.Test, symbol string) (*syntax.Node, string) {
	for _, test := range written {
		for _, block := range test.Blocks {
			if block.Title != symbol {
				continue
			}
			if body := blockAt(file.Root, block.Start); body != nil && body.EndLine > body.Line {
				return body, block.Name
			}
		}
	}
	return nil, symbol
}

func blockAt(root *syntax.Node, start int) (found *syntax.Node) {
	root.Walk(func(n *syntax.Node) bool {
		if n.Start == start && n.Is("statement_block") {
			found = n
		}
		return n.Start <= start && start < n.End
	})
	return found
}

func (f *file) insertInto(body *syntax.Node, blocks []layout.Doc) lang.Insert {
	last := body.Children[len(body.Children)-2]
	lineStart := strings.LastIndexByte(f.existing.Text[:body.End], '\n') + 1
	closing := f.existing.Text[lineStart : body.End-1]
	level := strings.Count(closing[:len(closing)-len(strings.TrimLeft(closing, " \t"))], f.page.Indent) + 1
	return lang.Insert{Offset: last.End, Text: "\n\n" + f.page.Render(layout.Paragraphs(blocks...), level)}
}

// cleanupHook returns a hook for the cleanups that the tests in home do not yet get.
func (f *file) cleanupHook(home *syntax.Node) (layout.Doc, bool) {
	have := map[string]bool{}
	for _, statement := range append(f.existing.Root.Parts(), home.Parts()...) {
		isBefore, isHook := tests.EachHook(statement.First().Field("function").Text())
		if !isHook || isBefore {
			continue
		}
		for n := range statement.All() {
			have[n.Text()] = true
		}
	}
	var statements []layout.Doc
	for _, cleanup := range f.cleanups {
		if !have[cleanup] {
			statements = append(statements, f.Statement(layout.Text(cleanup)))
		}
	}
	if len(statements) == 0 {
		return layout.Doc{}, false
	}
	return f.Statement(layout.Call(layout.Text(f.API(f.dialect.AfterEach)), layout.Arrow("()", layout.Block(statements...)))), true
}

// assemble adds the imports, the preamble and the new describe blocks to inserts.
func (f *file) assemble(inserts []lang.Insert, describes []layout.Doc) []lang.Insert {
	render := func(blocks ...layout.Doc) string { return f.page.Render(layout.Paragraphs(blocks...), 0) }
	opening := f.setVariablesFirst()
	if f.Directive != "" && len(describes) > 0 {
		opening = slices.Insert(opening, 0, layout.Text(f.Directive))
	}
	if f.setUp != nil {
		loads := f.takeLateLoads()
		if len(loads) > 0 {
			// The preamble may use what they load.
			f.preamble = slices.Insert(f.preamble, 0, layout.Lines(loads...))
		}
		if len(loads)+len(f.Catalog.Variables) > 0 {
			inserts, f.preamble = append(inserts, lang.Insert{Offset: f.endOfLine(f.setUp.End), Text: "\n" + render(f.preamble...)}), nil
		}
	}
	names, imports := f.importInserts()
	inserts = append(inserts, names...)
	text, at := f.existing.Text, f.endOfImports()

	header, lead := "", ""
	if len(imports) > 0 {
		header = render(slices.Concat(opening, []layout.Doc{layout.Lines(imports...)}, f.preamble)...) + "\n"
	} else if len(f.preamble) > 0 {
		header, lead = render(f.preamble...)+"\n", "\n"
	}
	switch {
	case header == "":
	case at > 0 && text[at-1] != '\n':
		lead += "\n"
	case len(f.existing.Imports) == 0 && at < len(text):
		header, lead = header+"\n", ""
	}
	if header != "" {
		inserts = append(inserts, lang.Insert{Offset: at, Text: lead + header})
	}
	if len(describes) > 0 {
		gap := "\n"
		if text != "" && !strings.HasSuffix(text, "\n") && (at < len(text) || header == "") {
			gap = "\n\n"
		}
		inserts = append(inserts, lang.Insert{Offset: len(text), Text: gap + render(describes...) + "\n"})
	}
	slices.SortStableFunc(inserts, func(a, b lang.Insert) int { return cmp.Compare(a.Offset, b.Offset) })
	return inserts
}

// endOfLine returns the end of the line that an offset is on.
func (f *file) endOfLine(offset int) int {
	line, _, _ := strings.Cut(f.existing.Text[offset:], "\n")
	return offset + len(line)
}

// endOfImports returns the start of the line after the imports that open the
// file, or else after its licence and directives.
func (f *file) endOfImports() int {
	text, end := f.existing.Text, 0
	children := f.existing.Root.Children
	for i, n := range children {
		isImport := n.Is("import_statement", "hash_bang_line") || n.First().Is("string") || syntax.Named(n.First()) != ""
		for _, have := range f.existing.Imports {
			isImport = isImport || have.Statement == n
		}
		// A comment that touches the code below it belongs to that code.
		isHeader := n.Is("comment") && len(f.existing.Imports) == 0 && (i+1 == len(children) || children[i+1].Line > n.EndLine+1)
		if isImport || isHeader {
			end = n.End
		} else if !n.Is("comment") {
			break
		}
	}
	if end == 0 {
		return 0
	}
	if rest := strings.IndexByte(text[end:], '\n'); rest >= 0 {
		end += rest + 1
		if len(f.existing.Imports) == 0 && strings.HasPrefix(text[end:], "\n") {
			end++
		}
		return end
	}
	return len(text)
}
