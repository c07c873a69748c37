package printer

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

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
}

// function writes a target's test, with the assertions outside its tables in the dialect singles.
func (p *Printer) function(t test, singles dialect) string {
	draft := func(c *plan.Case, _ int) suite.Draft {
		b := p.write(c, suite.Blank)
		return suite.Draft{Shape: p.render(b, plain), Slots: b.slots, Lines: lineCount(p.render(b, singles))}
	}
	var parts []string
	tables := p.scope()
	for _, block := range suite.Arrange(t.cases, 0, draft) {
		c := block.Rows[0].Case
		if len(block.Columns) == 0 {
			parts = append(parts, p.run(quote(t.titles[c]), p.render(p.write(c, suite.Closed), singles)))
		} else {
			parts = append(parts, "\n"+p.table(tables.Take(tableName(c, tables)), block, t.titles)+"\n")
		}
	}
	return fmt.Sprintf("func %s(%s *%s) {\n%s\n}\n", t.name, p.t, code.Qualify("testing", "T"), strings.TrimSpace(strings.Join(parts, "\n")))
}

func lineCount(text string) int { return strings.Count(text, "\n") + 1 }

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

func (p *Printer) run(title, body string) string {
	return fmt.Sprintf("%s.Run(%s, func(%[1]s *%[3]s) {\n%s\n})", p.t, title, code.Qualify("testing", "T"), body)
}

// fieldSpelling is that of a table's fields, which hide nothing.
var fieldSpelling = suite.Spelling{Reserved: token.IsKeyword, Instead: func(name string) string { return name + "Value" }}

func (p *Printer) table(name string, block suite.Block, titles map[*plan.Case]string) string {
	scope := suite.NewScope(fieldSpelling)
	fields, fill := block.Name(p.row+".", scope.Take)
	title := "name"
	if scope.Has(title) {
		title = scope.Take("testName")
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s := []struct {\n%s string\n", name, title)
	for i, slot := range block.Columns {
		fmt.Fprintf(&text, "%s %s\n", fields[i], block.Rows[0].Slots[slot].Type)
	}
	text.WriteString("}{\n")
	for _, row := range block.Rows {
		cells := []string{title + ": " + quote(titles[row.Case])}
		for i, slot := range block.Columns {
			cells = append(cells, fields[i]+": "+row.Slots[slot].Text)
		}
		line := strings.Join(cells, ", ")
		if len(p.model.Plain(line)) > widestRow {
			line = "\n" + strings.Join(cells, ",\n") + ",\n"
		}
		text.WriteString("{" + line + "},\n")
	}
	b := p.write(block.Rows[0].Case, fill)
	fmt.Fprintf(&text, "}\nfor _, %s := range %s {\n%s\n}", p.row, name, p.run(p.row+"."+title, p.render(b, p.dialect)))
	return text.String()
}
