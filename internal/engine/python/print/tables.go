package printer

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/plan"
	"assay/internal/engine/python/adapters/adapter"
	"assay/internal/engine/suite"
)

// quotesValue matches a condition that only says which value an input has, as its row does.
var quotesValue = regexp.MustCompile(`^(?:when|with) [\w.]+ (?:is|set to) (?:b?["'(\[{]|-?\d|True|False|None)`)

// write returns the text of a single test or a table.
func (p *printer) write(b batch, block suite.Block) string {
	c := block.Rows[0].Case
	if len(block.Columns) > 0 {
		return p.table(b, block)
	}
	w := p.newWriter(c)
	w.body()
	p.out.Names[c] = b.names[c]
	return p.definition(b.names[c], nil, w)
}

func (p *printer) table(b batch, block suite.Block) string {
	w := p.newWriter(block.Rows[0].Case)
	params, fill := block.Name("", w.local)
	w.looseness, w.fill = loosenesses[block.Looseness], fill
	w.body()

	name := p.tableName(b.prefix, block)
	isTaken := func(name string) bool { return p.tests[name] || p.file.Defined[name] }
	if isTaken(name) {
		name = withContrast(name, b.prefix, p.contrast(block.Rows[0].Case, b.blocks[0].Rows[0].Case))
	}
	name = suite.Numbered(name, "_", isTaken)
	p.tests[name] = true
	rows, ids := p.rows(b, block, params)
	for i, c := range block.Cases() {
		p.out.Names[c] = framework.RowName(name, ids[i])
	}
	var header []expr
	for _, param := range params {
		header = append(header, p.quotes.text("", param))
	}
	names := header[0]
	if len(header) > 1 {
		names = tuple(header)
	}
	lines := append([]string{"@" + p.offered(framework.Table) + "("}, p.form.lines(1, names, ",")...)
	lines = append(lines, p.form.indent+"[")
	for _, row := range rows {
		lines = append(lines, p.form.lines(2, row, ",")...)
	}
	return strings.Join(append(lines, p.form.indent+"],", ")", p.definition(name, params, w)), "\n")
}

// rows returns a table's rows and their ids. All rows are bare tuples if each one's name
// would only repeat its values, and each can be found again by its call.
func (p *printer) rows(b batch, block suite.Block, params []string) (rows []expr, ids []string) {
	var table [][]expr
	areBare := true
	for n, c := range block.Cases() {
		values := p.draft(c, block.Looseness).values
		var cells []expr
		for _, slot := range block.Columns {
			cells = append(cells, values[slot])
		}
		id, known := framework.AutomaticID(described(cells, params), n)
		needless := c.Condition == "" || strings.HasPrefix(c.Condition, "for ") || quotesValue.MatchString(c.Condition)
		areBare = areBare && known && needless && !slices.Contains(ids, id) && p.isKnownByCall(c)
		table, ids = append(table, cells), append(ids, id)
	}
	for n, cells := range table {
		switch {
		case !areBare:
			ids[n] = b.ids[block.Rows[n].Case]
			rows = append(rows, call(p.offered(framework.Row), append(cells, atom(framework.RowID+p.quotes.quote("", ids[n])))...))
		case len(cells) > 1:
			rows = append(rows, tuple(cells))
		default:
			rows = append(rows, cells[0])
		}
	}
	return rows, ids
}

// described tells the framework of a row's cells.
func described(cells []expr, params []string) []adapter.Cell {
	var all []adapter.Cell
	for i, cell := range cells {
		all = append(all, adapter.Cell{Column: params[i], Shown: cell.shown, IsObject: cell.close != "" && !cell.isPattern})
	}
	return all
}

// tableName names a table for its target, and for what sets it apart from the target's other tests.
func (p *printer) tableName(name string, block suite.Block) string {
	c := block.Rows[0].Case
	if slices.ContainsFunc(c.Checks, func(check plan.Check) bool { return check.Kind == plan.Throws }) {
		name += "_raises"
	}
	step := c.Plan.Steps[c.Plan.Focus]
	var options []string
	for i, param := range p.m.Unit.Callables[step.Call].Params {
		if param.Optional && i < len(step.Args) && step.Args[i].Kind != plan.Omit {
			options = append(options, param.Name)
		}
	}
	if loosenesses[block.Looseness].options {
		options = nil
		if p.tests[name] || p.file.Defined[name] {
			options = []string{"options"}
		}
	}
	if len(options) > 0 {
		name = testName(name, "with", strings.Join(options, " and "))
	}
	if !p.tests[name] && !p.file.Defined[name] {
		return name
	}
	if !slices.ContainsFunc(block.Cases(), func(other *plan.Case) bool { return other.Outcome != c.Outcome }) {
		if told := testName(name, c.Outcome, ""); told != name {
			return told
		}
	}
	for i := c.Plan.Focus - 1; i > 0; i-- {
		if before := p.m.Unit.Callables[c.Plan.Steps[i].Call]; before != nil && before.Form != plan.Setter {
			return testName(name, "after", before.Name)
		}
	}
	return name + "_edge_cases"
}
