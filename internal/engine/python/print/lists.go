package printer

import (
	"fmt"
	"slices"
	"strconv"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
	"assay/internal/english"
)

// rowList is some rows of one table that are stored one after another, for a query to find. Tests that have the same share a function.
type rowList struct {
	steps []int
	key   string
}

// listAt returns the list that begins at a step. It may be empty.
func (w *writer) listAt(first int) (list rowList) {
	steps := w.c.Plan.Steps
	for i := first; w.roleOf(steps, i) != "" && steps[i].Call == steps[first].Call && !w.isMentioned(i); i++ {
		list.steps = append(list.steps, i)
		list.key += steps[i].Call + strconv.FormatUint(inputs.ValueKey(plan.Value{Items: w.withRoles(steps, i)}), 16)
	}
	return list
}

// countLists returns the number of cases that have each list.
func (p *printer) countLists(planned plan.Suite) map[string]int {
	counts := map[string]int{}
	for _, group := range planned.Groups {
		for _, c := range group.Cases {
			w := p.newWriter(c)
			for i := 0; i < c.Plan.Focus; i += max(1, len(w.listAt(i).steps)) {
				counts[w.listAt(i).key]++
			}
		}
	}
	return counts
}

// storeList writes the call of a list's function, which it defines at first.
func (w *writer) storeList(list rowList) {
	own := w.newWriter(w.c)
	var parents []string
	var given []expr
	for _, i := range list.steps {
		for _, parent := range w.c.Plan.Steps[i].Needs() {
			if role := w.roleOf(w.c.Plan.Steps, parent); !slices.Contains(parents, role) {
				own.results[parent], parents, given = named(role), append(parents, role), append(given, w.results[parent])
			}
		}
		own.storeRow(i)
	}
	table := w.m.Unit.Callables[w.c.Plan.Steps[list.steps[0]].Call]
	if w.shared[list.key] == "" {
		w.shared[list.key] = w.defineList(english.Plural(table.Table.Noun), parents, own)
	}
	for _, need := range slices.Backward(own.needs) {
		given = slices.Insert(given, 0, named(w.need(need)))
	}
	w.emit(call(w.shared[list.key], given...))
}

func (p *printer) defineList(nouns string, parents []string, rows *writer) string {
	rows.lines = slices.Insert(rows.lines, 0, fmt.Sprintf(`%s"""Stores some %s."""`, p.form.indent, nouns))
	base := "add_" + Snake(nouns)
	if p.file.Defined[base] {
		base += "_for_" + Snake(rows.door().Name)
	}
	name := suite.Numbered(base, "_", func(name string) bool { return p.isTaken(name) || p.file.Defined[name] })
	p.support, p.file.Defined[name] = append(p.support, p.definition(name, parents, rows)), true
	return name
}
