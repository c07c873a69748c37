package printer

import (
	"go/token"
	"slices"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// widestRow is the length beyond which a row takes a line for each field.
const widestRow = 160

// test is a function that is ready to be written: the new cases of one target.
type test struct {
	name   string
	cases  []*plan.Case
	titles map[*plan.Case]string
	// parallel says that it and its subtests run beside others.
	parallel bool
	// sender is nil unless its cases send their requests through one function.
	sender *sender
}

// function writes a target's test, with the assertions outside its tables in the dialect singles.
func (p *Printer) function(t test, singles dialect) code.Text {
	p, parts := p.withHeldPieces(t.cases)
	drafts := map[*plan.Case]body{}
	draft := func(c *plan.Case, _ int) suite.Draft {
		b := p.write(c, suite.Blank)
		drafts[c] = b
		return suite.Draft{Shape: p.render(b, plain).Full(), Slots: b.slots, Lines: p.render(b, singles).Lines()}
	}
	blocks := suite.Arrange(t.cases, 0, draft)
	if t.sender = p.senderFor(blocks, drafts); t.sender != nil {
		parts = append(parts, t.sender.declaration)
	}
	if len(parts) > 0 {
		parts = append(parts, code.Text{})
	}
	tables := p.scope()
	for i, block := range blocks {
		if i > 0 && len(blocks[i-1].Columns)+len(block.Columns) > 0 {
			parts = append(parts, code.Text{}) // An empty line sets a table apart.
		}
		c := block.Rows[0].Case
		if len(block.Columns) == 0 {
			parts = append(parts, p.run(t, quote(t.titles[c]), p.render(t.sender.use(p, c, suite.Closed), singles)))
		} else {
			parts = append(parts, p.table(tables.Take(tableName(c, tables)), block, t, drafts))
		}
	}
	return code.Format("func %s(%s *%s) {\n%s\n}\n", t.name, p.t, code.Qualify("testing", "T"), p.opened(t, code.Join(parts, "\n")))
}

func tableName(first *plan.Case, tables *suite.Scope) string {
	names := []string{"tests", "moreTests", "otherTests"}
	for _, c := range first.Checks {
		_, fails := plan.ReturnedError(c.Want)
		if tables.Has("tests") && c.Step == first.Plan.Focus && (fails || c.Kind == plan.Throws) {
			names = []string{"failures", "moreFailures", "otherFailures"}
		}
	}
	return names[max(0, slices.IndexFunc(names, func(name string) bool { return !tables.Has(name) }))]
}

// opened returns the body of a test or of one of its subtests, with what each begins with.
func (p *Printer) opened(t test, body code.Text) code.Text {
	if !t.parallel {
		return body
	}
	return code.Format("%s.Parallel()\n\n%s", p.t, body)
}

func (p *Printer) run(t test, title string, body code.Text) code.Text {
	return code.Format("%s.Run(%s, func(%[1]s *%[3]s) {\n%s\n})", p.t, title, code.Qualify("testing", "T"), p.opened(t, body))
}

// fieldSpelling is that of a table's fields, which hide nothing.
var fieldSpelling = suite.Spelling{Reserved: token.IsKeyword, Instead: func(name string) string { return name + "Value" }}

func (p *Printer) table(name string, block suite.Block, t test, drafted map[*plan.Case]body) code.Text {
	scope := suite.NewScope(fieldSpelling)
	fields, fill := block.Name(p.row+".", scope.Take)
	title := "name"
	if scope.Has(title) {
		title = scope.Take("testName")
	}
	var text code.Text
	text.Add("%s := []struct {\n%s string\n", name, title)
	for i, slot := range block.Columns {
		text.Add("%s %s\n", fields[i], drafted[block.Rows[0].Case].cells[slot].t)
	}
	text.Add("}{\n")
	for _, row := range block.Rows {
		cells := []code.Text{code.Raw(title + ": " + quote(t.titles[row.Case]))}
		for i, slot := range block.Columns {
			if text := drafted[row.Case].cells[slot].text; !text.Is("nil") || row.Slots[slot].Name != "statements" {
				cells = append(cells, code.Cat(fields[i], ": ", text))
			}
		}
		line := code.Join(cells, ", ")
		if len(p.model.Plain(line)) > widestRow || line.Lines() > 1 && slices.ContainsFunc(row.Slots, func(s suite.Slot) bool { return s.Name == "statements" }) {
			line = code.Cat("\n", code.Join(cells, ",\n"), ",\n")
		}
		text.Add("{%s},\n", line)
	}
	b := t.sender.use(p, block.Rows[0].Case, fill)
	text.Add("}\nfor _, %s := range %s {\n%s\n}", p.row, name, p.run(t, p.row+"."+title, p.render(b, p.dialect)))
	return text
}
