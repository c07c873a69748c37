package printer

import (
	"slices"
	"strconv"

	"assay/internal/engine/plan"
	"assay/internal/engine/python/types"
)

// assertStored asserts what a call has left in the store.
func (w *writer) assertStored() {
	checks := w.checks(w.c.Plan.Focus, plan.Stores)
	if len(checks) == 0 {
		return
	}
	if settle := types.SpellingOf(w.door()).Settle; settle != "" {
		w.emit(atom(w.spell(settle) + "  # Only what was committed counts."))
	}
	for _, check := range checks {
		name, step, isRow := plan.SplitStored(check.Name)
		table := w.m.Unit.Callables["$table:"+name]
		switch {
		case !isRow:
			w.assertRows(table, check.Want)
		case step < 0:
			w.assertNewRow(table, check, slices.ContainsFunc(checks, func(other plan.Check) bool { return other.Name == name+"+2" }))
		default:
			if refresh := types.SpellingOf(table).Row.Refresh; refresh != "" {
				w.emit(atom(w.spell(refresh, w.results[step].head)))
			}
			w.assertColumns(table, w.results[step], check.Want.Fields)
		}
	}
}

func (w *writer) assertRows(table *plan.Callable, rows plan.Value) {
	every := atom(w.spell(types.SpellingOf(table).Row.Every))
	// A store promises no order.
	if rows.Has(plan.Opaque) || len(rows.Items) > 1 {
		w.compare(call("len", every), "count", "==", atom(strconv.Itoa(len(rows.Items))))
		return
	}
	w.compare(every, "rows", "==", w.value(rows, "row"))
}

func (w *writer) assertNewRow(table *plan.Callable, check plan.Check, hasSibling bool) {
	spelling := types.SpellingOf(table).Row
	columns := slices.DeleteFunc(slices.Clone(check.Want.Fields), func(f plan.Field) bool { return f.Value.Kind == plan.Opaque && f.Value.Name == "" })
	found := atom(w.spell(spelling.Only))
	if hasSibling || !check.Alone {
		// The first column that the test knows tells it from the others.
		at := slices.IndexFunc(columns, func(f plan.Field) bool { return f.Value.Kind == plan.String && spelling.Check[f.Name] == "" })
		known := columns
		if columns = nil; at >= 0 {
			known, columns = known[at:at+1], slices.Delete(slices.Clone(known), at, at+1)
		}
		found = w.nested(spelling.Find, w.keywords(known, w.value)...)
		found.close += spelling.Found
	}
	if len(columns) == 0 {
		w.emitAssertion(after("assert ", found))
		return
	}
	name := Snake(table.Table.Noun)
	if slices.ContainsFunc(w.c.Plan.Steps, func(step plan.Step) bool { return step.Call == table.ID }) || w.usualRows[name].table != nil {
		name = "new_" + name
	}
	w.assertColumns(table, w.bind(name, found), columns)
}

func (w *writer) assertColumns(table *plan.Callable, row expr, columns []plan.Field) {
	for _, column := range columns {
		check := types.SpellingOf(table).Row.Check[column.Name]
		switch subject := w.column(table, row, column.Name); {
		case check != "" && column.Value.Kind == plan.String:
			w.emitAssertion(atom("assert " + w.spell(check, row.String(), w.value(column.Value, "").String())))
		case check != "":
		case column.Value.Name == plan.Present:
			w.emitAssertion(atom("assert " + subject.String() + " is not None"))
		case column.Value.Name == plan.Expired:
			utc := w.ref("datetime:timezone.utc")
			w.emitAssertion(atom("assert " + subject.String() + " is not None"))
			expiry := w.bind("expiry", call(subject.String()+".replace", atom("tzinfo="+utc)))
			w.emitAssertion(atom("assert " + expiry.String() + " <= " + w.ref("datetime:datetime") + ".now(" + utc + ")"))
		default:
			w.assert(subject, column.Name, column.Value)
		}
	}
}
