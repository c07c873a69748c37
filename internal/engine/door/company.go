package door

import (
	"slices"
	"strings"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/plan"
)

// One row cannot show that a query sorts or filters. So a call that finds its rows by itself gets
// a second that it takes, and one that it must leave alone.

// found returns the rows that a call lists or changes without being told which.
func (t *Tour) found(e *evaluate.Entry) []int {
	changed := slices.DeleteFunc(t.Changed(e), func(row int) bool {
		// A row that goes with the one that the call names was not searched for.
		return t.isNamed(e.Plan, row) || row == t.actor(e.Plan) || slices.ContainsFunc(e.Plan.Steps[row].Needs(), func(parent int) bool { return t.isNamed(e.Plan, parent) })
	})
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Listed(e), changed))))
}

// foundIn counts those that are in a table.
func (t *Tour) foundIn(e *evaluate.Entry, table *plan.Callable) int {
	if e == nil || !e.Succeeds() {
		return -1
	}
	return len(slices.DeleteFunc(t.found(e), func(row int) bool { return t.tableAt(e.Plan, row) != table }))
}

func (t *Tour) withCompany(e *evaluate.Entry) *evaluate.Entry {
	found := t.found(e)
	if len(found) == 0 {
		return t.withTimes(e)
	}
	// The rows of earlier tables are mostly shown as parts of the last one's.
	table := t.tableAt(e.Plan, found[len(found)-1])
	if t.foundIn(e, table) == 1 {
		second := t.withSibling(e, table)
		if t.foundIn(second, table) == 1 {
			return t.withTimes(t.withLinkedSibling(second, table))
		}
		if t.foundIn(second, table) > 1 {
			e = second
		}
	}
	return t.withTimes(t.withBystander(e, table))
}

// withSibling adds a row that has the references, and if need be the flags, of a table's first that was found, or returns nil.
func (t *Tour) withSibling(e *evaluate.Entry, table *plan.Callable) *evaluate.Entry {
	found := t.found(e)
	model := e.Plan.Steps[found[slices.IndexFunc(found, func(row int) bool { return t.tableAt(e.Plan, row) == table })]]
	p, ok := t.withRow(e.Plan, table, 0)
	if !ok || len(p.Steps) != len(e.Plan.Steps)+1 {
		return nil
	}
	rows := t.rows(p, table)
	copied := func(isCopied func(column int) bool) *evaluate.Entry {
		for i, v := range model.Args {
			if isCopied(i) {
				p = withArgument(p, rows[len(rows)-1], i, v)
			}
		}
		return t.run(p)
	}
	if sibling := copied(func(i int) bool { return model.Args[i].Kind == plan.Var }); t.foundIn(sibling, table) > t.foundIn(e, table) {
		return sibling
	}
	return copied(func(i int) bool { return choices(table.Params[i].Type) != nil })
}

// withLinkedSibling gives a table's last row, which the call passes over, a row like the one that links the found one to the rest.
func (t *Tour) withLinkedSibling(e *evaluate.Entry, table *plan.Callable) *evaluate.Entry {
	found, rows := slices.Max(t.found(e)), t.rows(e.Plan, table)
	for _, link := range t.rows(e.Plan, nil) {
		step := e.Plan.Steps[link]
		if !slices.Contains(step.Needs(), found) || len(t.texts(e.Plan, link)) > 0 {
			continue
		}
		step = step.Renumbered(func(old int) int {
			if old == found {
				return rows[len(rows)-1]
			}
			return old
		})
		if linked := t.run(withStep(e.Plan, link+1, step)); t.foundIn(linked, table) > 1 {
			return linked
		}
	}
	return e
}

// withBystander adds a row that differs from the others in one column, and that the call passes over for that.
func (t *Tour) withBystander(e *evaluate.Entry, table *plan.Callable) *evaluate.Entry {
	more, wanted := t.withSibling(e, table), t.foundIn(e, table)
	if more == nil {
		return e
	}
	rows := t.rows(more.Plan, table)
	last := rows[len(rows)-1]
	moves := t.columnMoves(more.Plan, last)
	for i, v := range more.Plan.Steps[last].Args {
		zero, fits := t.source.Fitted(plan.Integer(0), table.Params[i])
		if _, isNumber := v.Numeric(); isNumber && fits {
			when := "when " + holds(t.title(more.Plan, last), table.Params[i].Name, zero)
			moves = append(moves, Move{Plan: withArgument(more.Plan, last, i, zero), When: when})
		}
	}
	for _, m := range moves {
		if other := t.run(m.Plan); t.foundIn(other, table) == wanted {
			subject := "when " + t.title(more.Plan, last)
			t.Bystander = strings.NewReplacer(subject+"'s", "whose", subject+belongsTo, "of an unrelated ", subject, "that").Replace(m.When)
			return other
		}
	}
	// Nothing is passed over, and rows of two owners show that.
	for _, m := range t.columnMoves(e.Plan, slices.Max(t.rows(e.Plan, table))) {
		if wanted > 1 && strings.Contains(m.When, belongsTo) && t.foundIn(t.run(m.Plan), table) == wanted {
			return t.run(m.Plan)
		}
	}
	return e
}

// withTimes gives the rows of a list their own times, where it is sorted by one that the store would take from the clock.
func (t *Tour) withTimes(e *evaluate.Entry) *evaluate.Entry {
	p, isChanged := e.Plan, false
	for _, row := range t.Shown(e) {
		table := t.tableAt(p, row)
		siblings := t.rows(p, table)
		for i, column := range table.Table.Columns {
			v, ok := t.cast(table.Params[i], "", slices.Index(siblings, row))
			isOrdering := t.foundIn(e, table) > 1 && isSortedBy(e, table, column)
			if ok && v.Kind == plan.Time && column.Filled && p.Steps[row].Args[i].Kind == plan.Omit && isOrdering {
				p, isChanged = withArgument(p, row, i, v), true
			}
		}
	}
	if !isChanged {
		return e
	}
	if timed := t.run(p); timed != nil && timed.Succeeds() && len(t.found(timed)) == len(t.found(e)) {
		return timed
	}
	return e
}

func isSortedBy(e *evaluate.Entry, table *plan.Callable, column plan.Column) bool {
	return slices.ContainsFunc(e.Outcome.Filters, func(f plan.Filter) bool { return f.Table == table.Table.Name && f.Column == column.Stored })
}

// Order returns a text of each row that a page lists, as it has them, if the call sorted those.
func (t *Tour) Order(e *evaluate.Entry) (texts []string) {
	listed, page := t.Listed(e), Part(e, plan.BodyPart).Text
	for _, row := range listed {
		table := t.tableAt(e.Plan, row)
		isSorted := slices.ContainsFunc(e.Outcome.Filters, func(f plan.Filter) bool {
			return f.Table == table.Table.Name && f.Column != "" && f.Value.Kind == plan.Opaque
		})
		if own := t.texts(e.Plan, row); isSorted && table == t.tableAt(e.Plan, slices.Max(listed)) && strings.Contains(page, own[0]) {
			texts = append(texts, own[0])
		}
	}
	slices.SortFunc(texts, func(a, b string) int { return strings.Index(page, a) - strings.Index(page, b) })
	return texts
}

// Passed returns a text of each row that a page leaves out, of the table from which the happy path lists some.
func (t *Tour) Passed(e *evaluate.Entry) (texts []string) {
	shown, listed := t.Shown(e), t.Listed(t.Happy)
	for _, row := range t.rows(e.Plan, nil) {
		table, own := t.tableAt(e.Plan, row), t.texts(e.Plan, row)
		isWanted := len(listed) > 0 && table == t.tableAt(t.Happy.Plan, slices.Max(listed))
		if isWanted && !slices.Contains(shown, row) && len(own) > 0 {
			texts = append(texts, own[0])
		}
	}
	return texts
}
