package printer

import (
	"slices"
	"strings"

	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// group writes one target's cases.
func (f *file) group(cases []*plan.Case) (blocks []layout.Doc) {
	for _, block := range suite.Arrange(cases, 0, f.scratch.draft) {
		if len(block.Columns) == 0 {
			blocks = append(blocks, f.single(block.Rows[0].Case))
		} else {
			blocks = append(blocks, f.table(block))
		}
	}
	return blocks
}

// cell is a value of a case that a row could supply.
type cell struct {
	suite.Slot
	value plan.Value
}

// withColumns returns a copy of a case with a column in each cell for which fill gives a name.
func (f *file) withColumns(c *plan.Case, fill suite.Fill) (*plan.Case, []cell) {
	var cells []cell
	open := func(slot suite.Slot, v plan.Value) plan.Value {
		name := fill(len(cells))
		cells = append(cells, cell{slot, v})
		if name == "" {
			return v
		}
		return plan.Value{Kind: framework.Column, Text: name, Items: []plan.Value{v}, Type: v.Type}
	}
	copied, t := *c, f.newTest(c)
	copied.Plan.Steps, copied.Checks = slices.Clone(c.Plan.Steps), slices.Clone(c.Checks)
	for i, step := range c.Plan.Steps {
		copied.Plan.Steps[i].Args = slices.Clone(step.Args)
		for j, arg := range step.Args {
			param := f.Catalog.Callables[step.Call].Params[j]
			if t.mayPass(arg, param) {
				copied.Plan.Steps[i].Args[j] = open(suite.Slot{Name: param.Name}, arg)
			}
		}
	}
	check := &copied.Checks[0]
	switch want := &check.Want; {
	case !t.mayBeCell(*want):
	case want.Kind == plan.Error && framework.IsRebuilt(*want):
		want.Items = []plan.Value{open(suite.Slot{Name: "message", Expected: true}, plan.Str(want.Text))}
	case want.Kind == plan.Object && !hasFields(*want) && want.Text != "":
		want.Items = []plan.Value{open(suite.Slot{Name: "expected", Expected: true}, plan.Str(want.Text))}
	case t.mayExpect(*check):
		*want = open(suite.Slot{Name: "expected", Expected: true, EachRow: true}, *want)
	}
	return &copied, cells
}

// canBeRow reports whether withColumns and the framework's tables can express a case.
func (f *file) canBeRow(c *plan.Case) bool {
	switch {
	case !suite.HasOneResult(c), f.written(c).declarer != "":
		return false
	case strings.ContainsAny(c.Title(), f.traits().Placeholders):
		return false
	}
	// What is thrown but is no error takes a support function.
	return c.Checks[0].Kind != plan.Throws || c.Checks[0].Want.Kind == plan.Error
}

func (t *test) mayBeCell(v plan.Value) bool {
	// The rows of a loop are constant, which would make an array read-only.
	readOnly := t.typed && t.traits().LoopsOverRows && v.Has(plan.List)
	return suite.IsStatic(t.Case, v) && !v.Has(plan.Fixture) && !readOnly
}

// mayPass reports whether a row can supply an argument, and the compiler then still accept it.
func (t *test) mayPass(arg plan.Value, param plan.Param) bool {
	if arg.Kind == plan.Omit || param.Variadic || !t.mayBeCell(arg) {
		return false
	}
	return !t.typed || !t.widens(arg) && !arg.Has(plan.Record, plan.Map, plan.Ref) && !t.hasCast(arg, param.Type)
}

func (t *test) hasCast(v plan.Value, declared *plan.Type) bool {
	found := t.needsCast(v, declared)
	for i, item := range v.Items {
		found = found || t.hasCast(item, catalog.ItemType(v.Type, i))
	}
	return found
}

// mayExpect reports whether one matcher can compare a result with whatever a column holds.
func (t *test) mayExpect(check plan.Check) bool {
	result := t.Catalog.Callables[t.Plan.Steps[check.Step].Call].Result
	switch want := check.Want; {
	case framework.IsPartial(want), want.Has(plan.Yields, plan.Error):
		return false
	case !t.dialect.Assertions.FitsColumn(t, want, catalog.Alternatives(result)):
		return false
	}
	// A row would not name the member of an enum.
	return !t.typed || !slices.ContainsFunc(catalog.Alternatives(result), catalog.IsEnumMember) && !t.Catalog.Named(check.Want, result).Has(plan.Ref)
}

// draft writes a case with its slots left open.
func (f *file) draft(c *plan.Case, _ int) (d suite.Draft) {
	if !f.canBeRow(c) {
		return d
	}
	open, cells := f.withColumns(c, suite.Blank)
	var all []int
	for i, cell := range cells {
		cell.Text, cell.Mutable = layout.Flat(f.newTest(c).Input(cell.value, nil)), !framework.IsPrimitive(cell.value)
		if f.typed {
			cell.Type = inferredType(cell.value) // The compiler must infer one type for each column.
		}
		d.Slots, all = append(d.Slots, cell.Slot), append(all, i)
	}
	d.RowLines, d.OwnLines = f.height(f.row(c, all), 2), f.height(f.single(c), 1)
	t := f.written(open)
	d.Shape, d.Lines = t.flat(), len(t.body)
	return d
}

func inferredType(v plan.Value) string {
	name := string(v.Kind) + v.Name
	if v.Kind == plan.Float {
		name = string(plan.Int)
	}
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, inferredType(item))
	}
	for _, field := range v.Fields {
		parts = append(parts, field.Name+":"+inferredType(field.Value))
	}
	slices.Sort(parts)
	return name + "(" + strings.Join(slices.Compact(parts), ",") + ")"
}

func (f *file) table(block suite.Block) layout.Doc {
	t := f.newTest(nil)
	names, fill := block.Name("", t.Variable)
	t.Case, _ = f.withColumns(block.Rows[0].Case, fill)
	t.write()
	var rows []layout.Doc
	for _, c := range block.Cases() {
		rows = append(rows, f.row(c, block.Columns))
	}
	return t.Framework.Table(t, t.API(t.dialect.Test), layout.Array(rows...), names)
}

func (f *file) row(c *plan.Case, slots []int) layout.Doc {
	_, cells := f.withColumns(c, suite.Blank)
	row, t := []layout.Doc{layout.String(f.Quoted(c.Title()))}, f.newTest(c)
	for _, slot := range slots {
		row = append(row, t.Input(cells[slot].value, nil))
	}
	return layout.Array(row...)
}

// height returns the number of lines that a list's item takes at a level of indentation.
func (f *file) height(item layout.Doc, level int) int {
	return strings.Count(f.page.Render(layout.Join(item, layout.Text(",")), level), "\n") + 1
}
