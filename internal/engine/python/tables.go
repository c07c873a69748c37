package python

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/plan"
)

// write returns the text of a batch: one table, or a function for each test.
func (p *printer) write(b batch) []string {
	var columns []int
	for i, s := range b.drafts[0].slots {
		if slices.ContainsFunc(b.drafts, func(d draft) bool { return d.slots[i].value.String() != s.value.String() }) {
			columns = append(columns, i)
		}
	}
	if len(b.drafts) >= fewestRows && len(columns) > 0 {
		return []string{p.table(b, columns)}
	}
	var blocks []string
	for _, d := range b.drafts {
		w := p.newWriter(d.c)
		w.body()
		blocks, p.out.Names[d.c] = append(blocks, p.definition(d.name, nil, w)), d.name
	}
	return blocks
}

func (p *printer) table(b batch, varying []int) string {
	first := b.drafts[0]
	w := p.newWriter(first.c)
	w.looseness = b.looseness
	// Slots that agree in every row share a column.
	var columns []int
	var params []string
	paramOf := map[int]string{}
	for _, i := range varying {
		at := slices.IndexFunc(columns, func(j int) bool {
			return !slices.ContainsFunc(b.drafts, func(d draft) bool { return !canShare(d.slots[i].value, d.slots[j].value) })
		})
		if at < 0 {
			at, columns, params = len(columns), append(columns, i), append(params, w.local(first.slots[i].name))
		}
		paramOf[i] = params[at]
	}
	w.fill = func(i int, s slot) expr {
		if param := paramOf[i]; param != "" {
			return atom(param)
		}
		return s.value
	}
	w.body()

	name := numbered(p.tableName(b), "_", func(name string) bool { return p.tests[name] || p.file.defined[name] })
	p.tests[name] = true
	rows, ids := p.rows(b, columns, params)
	for i, d := range b.drafts {
		p.out.Names[d.c] = name + "[" + ids[i] + "]"
	}
	var header []expr
	for _, param := range params {
		header = append(header, p.quotes.text("", param))
	}
	names := header[0]
	if len(header) > 1 {
		names = tuple(header)
	}
	lines := append([]string{"@" + p.module("pytest") + ".mark.parametrize("}, p.form.lines(1, names, ",")...)
	lines = append(lines, p.form.indent+"[")
	for _, row := range rows {
		lines = append(lines, p.form.lines(2, row, ",")...)
	}
	return strings.Join(append(lines, p.form.indent+"],", ")", p.definition(name, params, w)), "\n")
}

// rows returns a table's rows and their ids. A row is a bare tuple if its name
// would only repeat its values or make it wrap, and the reader can tell that it is there.
func (p *printer) rows(b batch, columns []int, params []string) ([]expr, []string) {
	var rows []expr
	var ids []string
	for n, d := range b.drafts {
		var cells []expr
		for _, i := range columns {
			cells = append(cells, d.slots[i].value)
		}
		row, id := call(p.module("pytest")+".param", append(cells, atom("id="+p.quotes.quote("", d.id)))...), d.id
		if own, ok := automaticID(cells, params, n); ok && (strings.HasPrefix(d.c.Condition, "for ") || !p.form.fits(2, row.String()+",")) {
			isTaken := slices.Contains(ids, own) || slices.ContainsFunc(b.drafts, func(d draft) bool { return d.id == own })
			if (!isTaken || own == d.id && !slices.Contains(ids, own)) && p.callRead(d.c) != "" {
				if row, id = cells[0], own; len(cells) > 1 {
					row = tuple(cells)
				}
			}
		}
		rows, ids = append(rows, row), append(ids, id)
	}
	return rows, ids
}

var (
	plainWord   = regexp.MustCompile(`^(-?[1-9][\d_]*|0|-?\d+\.\d+|None|True|False|-?math\.inf|math\.nan)$`)
	plainString = regexp.MustCompile(`^[ -\[\]-~]{0,40}$`)
)

// automaticID returns the id that pytest gives a row, where every version agrees on it.
func automaticID(cells []expr, params []string, index int) (string, bool) {
	var parts []string
	for i, cell := range cells {
		text, isString := unquote(cell.head)
		switch {
		case cell.close == "" && plainWord.MatchString(cell.head):
			parts = append(parts, strings.NewReplacer("_", "", "math.", "").Replace(cell.head))
		case cell.close == "" && isString && strings.ContainsAny(cell.head[:1], `"'r`) && plainString.MatchString(text.Text):
			parts = append(parts, text.Text)
		case cell.close != "" && !strings.HasSuffix(cell.head, "compile("):
			parts = append(parts, params[i]+strconv.Itoa(index))
		default:
			return "", false
		}
	}
	id := strings.Join(parts, "-")
	return id, id != "" && id == strings.TrimSpace(id)
}

// callRead returns the call that Tested will find once a case is printed, by
// which it can be known without a name. It returns "" if Tested will find none.
func (p *printer) callRead(c *plan.Case) string {
	isPlain := !slices.ContainsFunc(c.Checks, func(check plan.Check) bool {
		return check.Kind != plan.Returns && check.Kind != plan.Throws || check.Want.Has(plan.Opaque, plan.Error) && check.Kind == plan.Returns
	})
	if !isPlain || len(c.Plan.Mocks) > 0 || spellingOf(p.m.unit.Callables[c.Plan.Steps[c.Plan.Focus].Call]).Context {
		return ""
	}
	read, err := p.m.ParseCall(p.m.CallText(c.Plan))
	if err != nil || len(read.Steps) != len(c.Plan.Steps) || read.Steps[read.Focus].Call != c.Plan.Steps[c.Plan.Focus].Call {
		return ""
	}
	return p.m.CallText(read)
}

// canShare reports whether two slots can be one variable. A mutable value must
// not be, or a test would compare an argument with itself.
func canShare(a, b expr) bool { return a.close == "" && a.String() == b.String() }

// tableName names a table for its target, and for what sets it apart from the target's other tests.
func (p *printer) tableName(b batch) string {
	c := b.drafts[0].c
	name := b.prefix
	if slices.ContainsFunc(c.Checks, func(check plan.Check) bool { return check.Kind == plan.Throws }) {
		name += "_raises"
	}
	step := c.Plan.Steps[c.Plan.Focus]
	var options []string
	for i, param := range p.m.unit.Callables[step.Call].Params {
		if param.Optional && i < len(step.Args) && step.Args[i].Kind != plan.Omit {
			options = append(options, param.Name)
		}
	}
	if b.options {
		options = nil
		if p.tests[name] || p.file.defined[name] {
			options = []string{"options"}
		}
	}
	if len(options) > 0 {
		name = testName(name, "with", strings.Join(options, " and "))
	}
	if !p.tests[name] && !p.file.defined[name] {
		return name
	}
	if !slices.ContainsFunc(b.drafts, func(d draft) bool { return d.c.Outcome != c.Outcome }) {
		return testName(name, c.Outcome, "")
	}
	for i := c.Plan.Focus - 1; i > 0; i-- {
		if before := p.m.unit.Callables[c.Plan.Steps[i].Call]; before != nil {
			return testName(name, "after", before.Name)
		}
	}
	return name
}
