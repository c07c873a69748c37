package suite

import (
	"fmt"
	"slices"
	"strconv"

	"assay/internal/engine/plan"
)

const (
	// fewestRows is the number of like tests at which a table is shorter than they are.
	fewestRows = 3
	// tableLines is what a table's frame costs, besides a line for each column.
	// Two tests share a table only if the body that they would repeat is as long.
	tableLines = 4
	// ownTableRows is the number of like tests that keep a plain table to
	// themselves, though a looser one would take in others.
	ownTableRows = 6
)

// Slot is a value in a test that a row of a table could supply.
type Slot struct {
	// Name suits a column for it, and Text is how a row would spell it.
	Name, Text string
	// Type is set by a language whose columns have one type each.
	Type string
	// Mutable says that the code under test could change it, and Expected that it is asserted.
	Mutable, Expected bool
	// EachRow makes it a column even if all rows agree, so that one of them can be updated alone.
	EachRow bool
}

// Draft is a case as a printer wrote it with its slots left open.
type Draft struct {
	Case *plan.Case
	// Shape is the test with Blank(i) for its i-th slot. It is only ever compared.
	// It is empty for a case that cannot be a row.
	Shape string
	Slots []Slot
	// Lines is the length of the body.
	Lines int
	// NeedsRow says that the case can be named well only as a row, so that two are enough for a table.
	NeedsRow bool
	// RowLines and OwnLines are what the case takes as a row and as a test of its own, if the printer measures that.
	RowLines, OwnLines int
}

// HasOneResult reports whether a case is plain enough for a row that holds just arguments and
// what is expected: a call, perhaps on what another made, with no mocks and one assertion.
func HasOneResult(c *plan.Case) bool {
	onlyCalls := !slices.ContainsFunc(c.Plan.Steps, func(step plan.Step) bool { return step.Call == "" })
	if !onlyCalls || len(c.Plan.Steps) > 2 || len(c.Plan.Mocks) > 0 || len(c.Checks) != 1 {
		return false
	}
	return c.Checks[0].Kind == plan.Returns || c.Checks[0].Kind == plan.Throws
}

// Block is a single test, or a table. A table's body is that of its first row,
// written again with its columns in their slots.
type Block struct {
	Rows []Draft
	// Columns holds the first slot that each column fills. It is empty for a single test.
	Columns []int
	// Looseness is that at which the rows of a table were drafted.
	Looseness int
	// columnOf holds an index into Columns for each slot that one fills.
	columnOf map[int]int
}

// Fill returns the variable that stands for a slot, or "" if the slot keeps its value.
type Fill func(slot int) string

// Closed is the Fill of a single test.
func Closed(int) string { return "" }

// Blank is the Fill of a draft.
func Blank(slot int) string { return "_" + strconv.Itoa(slot) }

// Name takes a name for each column, and returns the Fill of the table's body, in which a prefix stands before each.
func (b Block) Name(prefix string, take func(string) string) (names []string, _ Fill) {
	for _, slot := range b.Columns {
		names = append(names, take(b.Rows[0].Slots[slot].Name))
	}
	return names, func(slot int) string {
		if column, ok := b.columnOf[slot]; ok {
			return prefix + names[column]
		}
		return ""
	}
}

// Drafter writes a draft of a case. At looseness 0 its slots are single values.
// At a higher one they may be larger parts of the call, so that more cases are alike.
type Drafter func(c *plan.Case, looseness int) Draft

// Arrange sorts a target's cases into tables and single tests. Blocks keep the
// order of their first cases. Cases that are alike at any looseness must be so at the loosest.
func Arrange(cases []*plan.Case, loosest int, draft Drafter) []Block {
	var blocks []Block
	for _, loose := range draft.alike(cases, loosest) {
		for _, b := range draft.tighten(loose) {
			blocks = append(blocks, b.withColumns()...)
		}
	}
	slices.SortFunc(blocks, func(a, b Block) int { return slices.Index(cases, a.Rows[0].Case) - slices.Index(cases, b.Rows[0].Case) })
	return blocks
}

// Cases returns the cases of a block's rows.
func (b Block) Cases() (cases []*plan.Case) {
	for _, row := range b.Rows {
		cases = append(cases, row.Case)
	}
	return cases
}

// alike groups the cases that one body can serve.
func (draft Drafter) alike(cases []*plan.Case, looseness int) (blocks []Block) {
	var drafts []Draft
	for _, c := range cases {
		d := draft(c, looseness)
		d.Case = c
		drafts = append(drafts, d)
	}
	key := func(d Draft) any {
		if d.Shape == "" || d.RowLines > d.OwnLines {
			return d.Case
		}
		parts := []string{d.Shape}
		for _, slot := range d.Slots {
			parts = append(parts, slot.Type)
		}
		return fmt.Sprintf("%q", parts)
	}
	for _, rows := range GroupBy(drafts, key) {
		blocks = append(blocks, Block{Rows: rows, Looseness: looseness})
	}
	return blocks
}

// tighten splits off the cases that fill a plain table, and gives the rest the least looseness that they need.
func (draft Drafter) tighten(loose Block) []Block {
	if loose.Looseness == 0 {
		return []Block{loose}
	}
	var own, small []Block
	var rest []*plan.Case
	for _, b := range draft.alike(loose.Cases(), 0) {
		if len(b.Rows) >= ownTableRows {
			own = append(own, b)
		} else {
			small, rest = append(small, b), append(rest, b.Cases()...)
		}
	}
	// One odd case is no reason to make a whole table harder to read.
	oneOdd := len(small) == 2 && len(small[1].Rows) == 1 && len(small[0].Rows) >= fewestRows
	if len(small) < 2 || len(rest) < fewestRows || oneOdd {
		return append(own, small...)
	}
	rest = slices.DeleteFunc(loose.Cases(), func(c *plan.Case) bool { return !slices.Contains(rest, c) })
	for looseness := 1; ; looseness++ {
		merged := draft.alike(rest, looseness)
		if len(merged) == 1 || looseness == loose.Looseness {
			return append(own, merged...)
		}
	}
}

// withColumns returns like cases as a table if one is worth having, and else one by one.
func (b Block) withColumns() []Block {
	first := b.Rows[0]
	b.columnOf = map[int]int{}
	for i, slot := range first.Slots {
		varies := slices.ContainsFunc(b.Rows, func(row Draft) bool { return row.Slots[i].Text != slot.Text })
		if !varies && !slot.EachRow {
			continue
		}
		column := slices.IndexFunc(b.Columns, func(earlier int) bool { return b.canShare(earlier, i) })
		if column < 0 {
			column, b.Columns = len(b.Columns), append(b.Columns, i)
		}
		b.columnOf[i] = column
	}
	savesLines := len(b.Rows) > 1 && first.Lines >= tableLines+len(b.Columns)
	savesNames := len(b.Rows) > 1 && slices.ContainsFunc(b.Rows, func(row Draft) bool { return row.NeedsRow })
	pays := len(b.Rows) >= fewestRows || savesLines || savesNames
	if pays && len(b.Columns) > 0 {
		return []Block{b}
	}
	var singles []Block
	for _, row := range b.Rows {
		singles = append(singles, Block{Rows: []Draft{row}})
	}
	return singles
}

// canShare reports whether one column can fill two slots.
func (b Block) canShare(earlier, later int) bool {
	hasFakes := b.Rows[0].Case.Plan.Has(plan.Func)
	for _, row := range b.Rows {
		one, other := row.Slots[earlier], row.Slots[later]
		switch {
		case one.Text != other.Text, one.Type != other.Type:
			return false
		case one.Mutable, other.Mutable:
			return false // The test would compare an argument with itself.
		case (one.Expected || other.Expected) && !hasFakes:
			return false // A result must be open to correction alone, unless the point is that it is passed on.
		}
	}
	return true
}
