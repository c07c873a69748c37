package printer

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/golang/code"
	"assay/internal/engine/plan"
)

// widestRow is the length beyond which a row takes a line for each field.
const widestRow = 160

// subtest is a case that is ready to be written.
type subtest struct {
	c     *plan.Case
	title string
	body  body
}

// function writes a target's test: a table for each set of cases that share a
// shape, and a subtest for each of the others.
func (p *Printer) function(name string, subtests []subtest, singles dialect) string {
	var shapes []string
	byShape := map[string][]subtest{}
	for _, s := range subtests {
		shape := s.body.shape()
		if byShape[shape] == nil {
			shapes = append(shapes, shape)
		}
		byShape[shape] = append(byShape[shape], s)
	}
	var parts []string
	tables := p.reservedWith(nil)
	for _, shape := range shapes {
		alike := byShape[shape]
		var separate []string
		for _, s := range alike {
			separate = append(separate, p.run(quote(s.title), p.render(s.body, nil, singles)))
		}
		text := strings.Join(separate, "\n")
		if len(alike) > 1 {
			names := p.reservedWith(tables)
			table := p.table(alike, code.Fresh(tableName(alike, tables), names))
			if lineCount(table) <= lineCount(text)+2 || len(alike) > 2 {
				text, tables = "\n"+table+"\n", names
			}
		}
		parts = append(parts, text)
	}
	return fmt.Sprintf("func %s(%s *%s) {\n%s\n}\n", name, p.t, code.Qualify("testing", "T"), strings.TrimSpace(strings.Join(parts, "\n")))
}

func lineCount(text string) int { return strings.Count(text, "\n") + 1 }

func tableName(alike []subtest, taken map[string]bool) string {
	names := []string{"tests", "moreTests", "otherTests"}
	for _, c := range alike[0].c.Checks {
		if _, fails := plan.ReturnedError(c.Want); taken["tests"] && c.Step == alike[0].c.Plan.Focus && (fails || c.Kind == plan.Throws) {
			names = []string{"failures", "moreFailures", "otherFailures"}
		}
	}
	return names[max(0, slices.IndexFunc(names, func(name string) bool { return !taken[name] }))]
}

func (p *Printer) run(title, body string) string {
	return fmt.Sprintf("%s.Run(%s, func(%[1]s *%[3]s) {\n%s\n})", p.t, title, code.Qualify("testing", "T"), body)
}

// table makes a column of each hole in which the cases differ.
func (p *Printer) table(alike []subtest, name string) string {
	first := alike[0].body
	columns, taken := map[int]string{}, map[string]bool{}
	var indexes []int
	var fields []string
	for i, h := range first.holes {
		if slices.ContainsFunc(alike, func(s subtest) bool { return s.body.holes[i].bare != h.bare }) {
			indexes, fields = append(indexes, i), append(fields, fieldName(h.name, taken))
			columns[i] = p.row + "." + fields[len(fields)-1]
		}
	}
	title := "name"
	if taken[title] {
		title = fieldName("testName", taken)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s := []struct {\n%s string\n", name, title)
	for n, i := range indexes {
		fmt.Fprintf(&text, "%s %s\n", fields[n], code.Type(first.holes[i].t))
	}
	text.WriteString("}{\n")
	for _, s := range alike {
		cells := []string{title + ": " + quote(s.title)}
		for n, i := range indexes {
			cells = append(cells, fields[n]+": "+s.body.holes[i].bare)
		}
		if row := strings.Join(cells, ", "); len(p.model.Plain(row)) <= widestRow {
			text.WriteString("{" + row + "},\n")
		} else {
			text.WriteString("{\n" + strings.Join(cells, ",\n") + ",\n},\n")
		}
	}
	fmt.Fprintf(&text, "}\nfor _, %s := range %s {\n%s\n}", p.row, name, p.run(p.row+"."+title, p.render(first, columns, p.dialect)))
	return text.String()
}

// fieldName is like code.Fresh, but a field hides no predeclared name.
func fieldName(like string, taken map[string]bool) string {
	if !taken[like] && slices.Contains([]string{"min", "max", "len", "cap", "new", "copy", "close", "clear"}, like) {
		taken[like] = true
		return like
	}
	return code.Fresh(like, taken)
}
