package python

import (
	"slices"
	"strings"

	"assay/generator/internal/plan"
)

// fewestRows is the number of like tests at which a table gets shorter than functions.
const fewestRows = 3

// draft is a test that has been written once, with its plain values left open.
type draft struct {
	c *plan.Case
	// name is its name as a function, and id its name as a row.
	name, id string
	slots    []slot
}

// batch is the tests of one target that differ only in their plain values.
type batch struct {
	prefix, shape string
	drafts        []draft
}

// draft sorts a target's cases into batches, leaving out those that the file has.
func (p *printer) draft(group plan.Group) []batch {
	prefix := "test_" + snake(group.Target.Symbol)
	if prefix == "test_" {
		prefix = "test_function"
	}
	var batches []batch
	ids := map[string]bool{}
	for _, c := range group.Cases {
		d := draft{c: c, id: numbered(rowID(c.Condition), " #", func(id string) bool { return ids[id] })}
		d.name = numbered(testName(prefix, c.Outcome, c.Condition), "_", func(name string) bool {
			return p.tests[name] || p.file.defined[name] && !p.isTestOf(name, group.Target)
		})
		ids[d.id], p.tests[d.name] = true, true
		if p.file.defined[d.name] || p.hasRow(prefix, d.id, group.Target) {
			p.out.Present = append(p.out.Present, c)
			continue
		}
		w := p.newWriter(c)
		w.fill = func(int, slot) expr { return atom("?") }
		w.body()
		d.slots = w.slots
		shape := strings.Join(append(w.lines, w.needs...), "\n")
		i := slices.IndexFunc(batches, func(b batch) bool { return b.shape == shape })
		if i < 0 {
			i, batches = len(batches), append(batches, batch{prefix: prefix, shape: shape})
		}
		batches[i].drafts = append(batches[i].drafts, d)
	}
	return batches
}

// isTestOf reports whether a function of the file mentions a target.
func (p *printer) isTestOf(name string, target *plan.Target) bool {
	body := undecorated(p.file.functions[name]).Field("body").Text()
	member := lastPart(strings.TrimSuffix(target.Symbol, ".setter"))
	return strings.HasPrefix(member, "__") || strings.Contains(body, member)
}

func (p *printer) hasRow(prefix, id string, target *plan.Target) bool {
	for name, function := range p.file.functions {
		if name != prefix && !strings.HasPrefix(name, prefix+"_") || !p.isTestOf(name, target) {
			continue
		}
		for _, row := range rowsOf(function) {
			if row.id == id {
				return true
			}
		}
	}
	return false
}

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
	var rows, header []expr
	for _, d := range b.drafts {
		var cells []expr
		for _, i := range columns {
			cells = append(cells, d.slots[i].value)
		}
		rows = append(rows, call(p.module("pytest")+".param", append(cells, atom("id="+p.quotes.quote("", d.id)))...))
		p.out.Names[d.c] = name + "[" + d.id + "]"
	}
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
