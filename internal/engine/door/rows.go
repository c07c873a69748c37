package door

import (
	"slices"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

func (s *Scene) tables() (tables []*plan.Callable) {
	for _, id := range s.door.Door.Tables {
		tables = append(tables, s.unit.Callables[id])
	}
	return tables
}

func (s *Scene) table(match func(*plan.Callable) bool) *plan.Callable {
	tables := s.tables()
	if at := slices.IndexFunc(tables, match); at >= 0 {
		return tables[at]
	}
	return nil
}

func (s *Scene) tableNamed(name string) *plan.Callable {
	return s.table(func(table *plan.Callable) bool { return table.Table.Name == name })
}

// tableOf returns the table whose rows are of a type, or nil.
func (s *Scene) tableOf(t *plan.Type) *plan.Callable {
	if t == nil {
		return nil
	}
	return s.table(func(table *plan.Callable) bool { return t == table.Result || slices.Contains(t.Options, table.Result) })
}

// named returns the tables that a text speaks of, the last one first.
func (s *Scene) named(text string) (tables []*plan.Callable) {
	var words []string
	for _, word := range inputs.Words(text) {
		words = append(words, inputs.Singular(word))
	}
	spaced := " " + strings.Join(words, " ") + " "
	position := func(table *plan.Callable) int { return strings.LastIndex(spaced, " "+table.Table.Noun+" ") }
	tables = slices.DeleteFunc(s.tables(), func(table *plan.Callable) bool { return position(table) < 0 })
	slices.SortStableFunc(tables, func(a, b *plan.Callable) int { return position(b) - position(a) })
	return tables
}

// tableAt returns the table to which a step adds a row, or nil.
func (s *Scene) tableAt(p plan.Plan, step int) *plan.Callable {
	if c := s.unit.Callables[p.Steps[step].Call]; c != nil && c.Table != nil {
		return c
	}
	return nil
}

// rows returns the steps that store rows in a table, or with nil in any.
func (s *Scene) rows(p plan.Plan, table *plan.Callable) (steps []int) {
	for i := range p.Steps {
		if at := s.tableAt(p, i); at != nil && (table == nil || at == table) {
			steps = append(steps, i)
		}
	}
	return steps
}

// withRows returns a plan that stores at least some number of rows in a table.
func (s *Scene) withRows(p plan.Plan, table *plan.Callable, count int) (_ plan.Plan, ok bool) {
	for ok = true; ok && len(s.rows(p, table)) < count; {
		p, ok = s.withRow(p, table, 0)
	}
	return p, ok
}

// withRow adds a row, and the rows that it must refer to. Its first reference to each table is to the row
// at some position there, and a second one to the other of that table's first two.
func (s *Scene) withRow(p plan.Plan, table *plan.Callable, parent int) (plan.Plan, bool) {
	nth, order := len(s.rows(p, table)), s.tables()
	if nth >= limits.TableRows {
		return p, false
	}
	// A parent's step may move as others are added, so all are there before any is named.
	parents, referred := map[int]int{}, map[string]int{}
	for i, column := range table.Table.Columns {
		to := s.tableNamed(column.Refers)
		if to == nil || slices.Index(order, to) >= slices.Index(order, table) {
			continue
		}
		parents[i] = (parent + referred[column.Refers]) % 2
		referred[column.Refers]++
		var ok bool
		if p, ok = s.withRows(p, to, parents[i]+1); !ok {
			return p, false
		}
	}
	step, filled := plan.Step{Call: table.ID}, 0
	for i, column := range table.Table.Columns {
		param := table.Params[i]
		v, ok := s.cast(param, table.Table.Noun, nth)
		position, hasParent := parents[i]
		switch isDescriptive := v.Kind == plan.String && !column.Filled && textsFor(param.Name, table.Table.Noun) != nil && !isSecret(param.Name); {
		case hasParent:
			v = reference(s.rows(p, s.tableNamed(column.Refers))[position], column.Via)
		case column.Issued:
			v = plan.Value{Kind: plan.Omit}
		case column.Password && s.sendsPassword(p):
		case ok && s.isAmount(table, i):
		case param.Optional && isDescriptive && filled < limits.FilledColumns:
			filled++
		case param.Optional:
			v = plan.Value{Kind: plan.Omit}
		case !ok || column.Refers != "":
			return p, false
		}
		step.Args = append(step.Args, v)
	}
	at := 0
	for _, row := range s.rows(p, nil) {
		if slices.Index(order, s.tableAt(p, row)) <= slices.Index(order, table) {
			at = row + 1
		}
	}
	return withStep(p, at, step), true
}

// isAmount reports whether a column is a number that starts at 0, and that the code compares. A row that has none of it gets nowhere.
func (s *Scene) isAmount(table *plan.Callable, column int) bool {
	param := table.Params[column]
	if param.Default == nil {
		return false
	}
	start, isNumber := param.Default.Numeric()
	decides := func(probe plan.Probe) bool { return strings.Contains(probe.Condition, "."+param.Name) }
	return isNumber && start == 0 && (slices.ContainsFunc(s.unit.Probes, decides) || slices.Contains(s.compared, link{table, column}))
}

// reference returns the Var for a row, or for one of its columns.
func reference(row int, column string) plan.Value {
	v := plan.ResultOf(row)
	v.Name = column
	return v
}

func (s *Scene) sendsPassword(p plan.Plan) bool {
	return slices.ContainsFunc(s.inputs(p), func(slot inputs.Slot) bool { return isPassword(slot.Name) && slot.Value.Kind == plan.String })
}

// valueIn returns what stands for a column of a stored row: the value that the plan gives it, or else a Var.
func (s *Scene) valueIn(p plan.Plan, row, column int) plan.Value {
	if given := p.Steps[row].Args[column]; given.Kind == plan.String || given.Kind == plan.Int {
		return given
	}
	return reference(row, s.tableAt(p, row).Params[column].Name)
}

// texts returns those by which a reader knows a row from the others.
func (s *Scene) texts(p plan.Plan, row int) (texts []string) {
	for i, v := range p.Steps[row].Args {
		isShared := slices.ContainsFunc(s.rows(p, nil), func(other int) bool {
			return other != row && slices.ContainsFunc(p.Steps[other].Args, func(arg plan.Value) bool { return arg.Text == v.Text })
		})
		if v.Kind == plan.String && len(v.Text) >= limits.ShownText && !isShared && !s.tableAt(p, row).Table.Columns[i].Password {
			texts = append(texts, v.Text)
		}
	}
	return texts
}

// isNamed reports whether the call itself says which row it means.
func (s *Scene) isNamed(p plan.Plan, row int) bool {
	texts := s.texts(p, row)
	return plan.Plan{Steps: p.Steps[p.Focus:]}.Any(func(v plan.Value) bool {
		return v.Kind == plan.Var && v.Index() == row || v.Kind == plan.String && slices.Contains(texts, v.Text)
	})
}

// isNeeded reports whether any other step mentions a row.
func (s *Scene) isNeeded(p plan.Plan, row int) bool {
	return s.isNamed(p, row) || slices.ContainsFunc(p.Steps, func(step plan.Step) bool { return slices.Contains(step.Needs(), row) })
}

// Counterpart returns the step of another plan that stores the same row as one of p, or -1.
func (s *Scene) Counterpart(p plan.Plan, row int, other plan.Plan) int {
	rows := s.rows(other, s.tableAt(p, row))
	if at := slices.IndexFunc(rows, func(step int) bool { return inputs.Same(firstText(other.Steps[step]), firstText(p.Steps[row])) }); at >= 0 {
		return rows[at]
	}
	return -1
}

// title returns what a test's name calls a row.
func (s *Scene) title(p plan.Plan, row int) string {
	table := s.tableAt(p, row)
	if actor := s.actor(p); actor >= 0 && actor != row && s.tableAt(p, actor) == table {
		return "the other " + table.Table.Noun
	}
	return "the " + table.Table.Noun
}
