package tests

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/code/tree"
	"assay/internal/workspace/project"
)

// maxRows bounds the product of a test's tables.
const maxRows = 2000

// row is one set of arguments for a test or a group.
type row struct {
	arguments []*node
	// title ends the name that the runner gives it.
	title string
	// cells are the values that a title may be made of.
	cells []*node
	// line is where a row of parametrize is written.
	line int
}

// product crosses a Python test's tables. Only the rows of a lone table keep their ids.
func product(earlier, added []row) []row {
	if earlier == nil {
		return added
	}
	rows := []row{}
	for _, next := range added {
		for _, before := range earlier {
			if len(rows) < maxRows {
				rows = append(rows, row{arguments: slices.Concat(before.arguments, next.arguments)})
			}
		}
	}
	return rows
}

// parameterRows returns the keyword arguments of each case of parametrize that is not marked to be skipped.
func parameterRows(names, table *node) []row {
	var keys []string
	for _, n := range append([]*node{names}, names.Kids...) {
		text, _ := n.AsString()
		keys = append(keys, strings.Fields(strings.ReplaceAll(text, ",", " "))...)
	}
	rows := []row{}
	for _, item := range itemsOf(table, false) {
		r := row{line: item.Line}
		if item.Kind == tree.Call && item.Kids[0].Text == "param" {
			if neverRuns(keyword(item.Kids, "marks")) {
				continue
			}
			if id := keyword(item.Kids, "id"); id != nil {
				r.title = "[" + titleOf(id) + "]"
			}
			item = tree.New(tree.List, "", positional(item.Kids[1:])...)
		} else if len(keys) == 1 && names.Kind == tree.Literal {
			item = tree.New(tree.List, "", item)
		}
		for i, key := range keys {
			r.arguments = append(r.arguments, tree.New(tree.Pair, key, element(item, indexNode(i))))
		}
		rows = append(rows, r)
	}
	return rows[:min(len(rows), maxRows)]
}

func neverRuns(marks *node) bool {
	return marks != nil && slices.ContainsFunc(append([]*node{marks}, marks.Kids...), func(mark *node) bool { return offMarks[lastName(mark)] })
}

// eachRows reads the table of test.each, which spreads a row over the parameters, or of test.for.
func eachRows(title string, table, body *node, spread bool) []row {
	rows := []row{}
	for i, item := range itemsOf(table, false) {
		cells := []*node{item}
		if item.Kind == tree.List {
			cells = item.Kids
		}
		r := row{arguments: []*node{item}, title: formatted(title, cells, i), cells: cells}
		switch {
		case spread && item.Kind == tree.Unknown:
			r.arguments = slices.Repeat(r.arguments, len(body.Kids[0].Kids))
		case spread:
			r.arguments = cells
		}
		rows = append(rows, r)
	}
	return rows
}

var placeholder = regexp.MustCompile(`%[a-zA-Z#$%]|\$[\w.#]+`)

// formatted fills in the placeholders that every runner fills in alike.
func formatted(title string, cells []*node, index int) string {
	return placeholder.ReplaceAllStringFunc(title, func(found string) string {
		switch {
		case found == "%%":
			return "%"
		case found == "%#":
			return strconv.Itoa(index)
		case found[0] == '$' || len(cells) == 0:
			return Computed
		}
		cell := cells[0]
		cells = cells[1:]
		_, isString := cell.AsString()
		_, err := strconv.Atoi(cell.Text)
		if isString && found == "%s" || err == nil && cell.Kind == tree.Literal {
			return titleOf(cell)
		}
		return Computed
	})
}

// entryRows reads the entries of Ginkgo's DescribeTable, without the pending ones.
func entryRows(title string, entries []*node) []row {
	rows := []row{}
	for _, entry := range entries {
		if name := lastName(entry); entry.Kind == tree.Call && len(entry.Kids) > 1 && (name == "Entry" || name == "FEntry") {
			rows = append(rows, row{arguments: entry.Kids[2:], title: title + InBlock + titleOf(entry.Kids[1])})
		}
	}
	return rows
}

// Rows returns, by the offset where each test of a file is written, how many rows it runs.
// A row that is marked to be skipped is not counted, and a table that cannot be read counts once.
func Rows(file *File) map[int]int {
	s := &suite{}
	s.declare(file)
	counts := map[int]int{}
	for _, d := range s.declared {
		switch {
		case d.rows != nil:
			counts[d.start] += len(d.rows)
		case project.LanguageOf(file.path) == project.Go:
			// Go has no form for a table, so only a walk of the test finds one.
			counts[d.start] += max(s.walkRow(d, row{}).ownTable, 1)
		default:
			counts[d.start]++
		}
	}
	return counts
}

func isTableOfStructs(n *node) bool {
	if n.Kind != tree.List && n.Kind != tree.Record || len(n.Kids) == 0 {
		return false
	}
	first := n.Kids[0]
	if first.Kind == tree.Pair {
		first = first.Kids[0]
	}
	return first.Kind == tree.Record
}
