package oracle

import (
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// answerChecks has one check for each part of the answer to a request or a command.
func answerChecks(p plan.Plan, answer plan.Value) (checks []plan.Check) {
	for _, part := range answer.Fields {
		want := part.Value
		if want.Kind == plan.Page {
			want = excerpt(p, want)
		}
		if specific(want) {
			checks = append(checks, plan.Check{Kind: plan.Answers, Step: p.Focus, Name: part.Name, Want: want})
		}
	}
	return checks
}

// excerpt returns what a test looks for in a page: its heading, and the texts of the plan that it shows.
func excerpt(p plan.Plan, page plan.Value) plan.Value {
	want := plan.Value{Kind: plan.Page}
	if len(page.Items) > 0 {
		want = WithText(want, page.Items[0].Text)
	}
	isShown := func(v plan.Value) bool {
		return v.Kind == plan.String && len(v.Text) >= limits.ShownText && Displays(page, v.Text)
	}
	lookFor := func(v plan.Value) {
		if isShown(v) {
			want = WithText(want, v.Text)
		}
	}
	for _, step := range slices.Backward(p.Steps) {
		plan.Value{Items: step.Args}.Walk(lookFor)
	}
	// Each row of a list gets its turn before any has a second.
	plan.Value{Fields: p.Mocks}.Walk(func(v plan.Value) {
		for _, row := range v.Items {
			if at := slices.IndexFunc(row.Fields, func(f plan.Field) bool { return isShown(f.Value) }); at >= 0 && len(v.Items) > 1 {
				lookFor(row.Fields[at].Value)
			}
		}
	})
	plan.Value{Fields: p.Mocks}.Walk(lookFor)
	return want
}

// Displays reports whether a reader of a page sees a text.
func Displays(page plan.Value, text string) bool {
	return slices.ContainsFunc(page.Items, func(line plan.Value) bool { return strings.Contains(line.Text, text) })
}

// WithText returns an excerpt that also looks for a text, if it has room and does not do so already.
func WithText(excerpt plan.Value, text string) plan.Value {
	if text != "" && len(text) <= limits.PageText && len(excerpt.Items) < limits.PageTexts && !Displays(excerpt, text) {
		excerpt.Items = append(slices.Clip(excerpt.Items), plan.Str(text))
	}
	return excerpt
}

// heldBy returns those of an excerpt's claims that are true of a page.
func heldBy(excerpt, page plan.Value) plan.Value {
	excerpt.Items = slices.DeleteFunc(slices.Clone(excerpt.Items), func(text plan.Value) bool {
		if text.Kind == plan.List {
			first := strings.Index(page.Text, text.Items[0].Text)
			return first < 0 || strings.Index(page.Text, text.Items[1].Text) <= first
		}
		return !strings.Contains(page.Text, text.Text)
	})
	excerpt.Fields = slices.DeleteFunc(slices.Clone(excerpt.Fields), func(absent plan.Field) bool { return strings.Contains(page.Text, absent.Name) })
	return excerpt
}

// storeChecks has a check for each row that the call added or changed, and each table that lost one.
func storeChecks(p plan.Plan, o plan.Outcome) (checks []plan.Check) {
	for _, now := range o.Stored {
		before, _ := plan.Lookup(o.Held, now.Name)
		want := now.Value
		table, step, isRow := plan.SplitStored(now.Name)
		switch {
		case !isRow && len(want.Items) >= len(before.Items), want.Kind == plan.Null:
			continue
		case isRow && step < 0 && isOneOfMany(now.Name):
			continue
		case isRow:
			want.Fields = newColumns(want, before)
		}
		if specific(want) || !isRow {
			rows, _ := plan.Lookup(o.Stored, table)
			checks = append(checks, plan.Check{Kind: plan.Stores, Step: p.Focus, Name: now.Name, Want: want, Alone: len(rows.Items) == 1})
		}
	}
	return checks
}

// isOneOfMany reports whether a new row comes after as many as a test looks at.
func isOneOfMany(name string) bool {
	nth, _ := strconv.Atoi(name[strings.LastIndexByte(name, '+')+1:])
	return nth > limits.AddedRows
}

// newColumns returns those in which a row differs from what it was. All that a new row holds is new.
func newColumns(row, before plan.Value) (columns []plan.Field) {
	for _, column := range row.Fields {
		old, existed := plan.Lookup(before.Fields, column.Name)
		switch {
		case column.Value.Name == plan.Expired:
			columns = append(columns, column)
		case (column.Value.Kind == plan.Opaque || isOwnMark(column)) && old.Kind == plan.Null:
			columns = append(columns, plan.Field{Name: column.Name, Value: plan.Value{Kind: plan.Opaque, Name: plan.Present}})
		case column.Value.Kind == plan.Opaque, existed && isOwnMark(column), existed && Matches(column.Value, old), !existed && Nothing(column.Value):
		case len(columns) < limits.AssertedColumns:
			columns = append(columns, column)
		}
	}
	return columns
}

// isOwnMark reports whether all that is known of a column's value is that it is the column's.
func isOwnMark(column plan.Field) bool {
	mark := plan.RowMark.FindStringSubmatch(column.Value.Text)
	return mark != nil && mark[0] == column.Value.Text && mark[2] == column.Name
}

// wasSet reports whether a check is of a column that had no value before the call.
func wasSet(c plan.Check, o plan.Outcome) bool {
	before, _ := plan.Lookup(o.Held, c.Name)
	return slices.ContainsFunc(c.Want.Fields, func(column plan.Field) bool {
		old, _ := plan.Lookup(before.Fields, column.Name)
		return old.Kind == plan.Null
	})
}

// statementChecks has one check of all that a scripted database was asked, if it was asked anything.
func statementChecks(p plan.Plan, o plan.Outcome) []plan.Check {
	if len(o.Statements) == 0 {
		return nil
	}
	return []plan.Check{{Kind: plan.Runs, Step: p.Focus, Want: plan.Value{Kind: plan.List, Items: o.Statements}}}
}
