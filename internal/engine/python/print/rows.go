package printer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
	"assay/internal/engine/python/types"
)

// usualRow is a row that several tests need, and that a fixture therefore stores.
type usualRow struct {
	table *plan.Callable
	// args are its columns. A Var among them has, as its Text, the role of the row that it refers to.
	args []plan.Value
}

// roleOf returns what a test calls the row that a step stores, or "" for any other step.
func (p *printer) roleOf(steps []plan.Step, i int) string {
	c := p.m.Unit.Callables[steps[i].Call]
	if c == nil || c.Table == nil {
		return ""
	}
	earlier := slices.DeleteFunc(slices.Clone(steps[:i]), func(step plan.Step) bool { return step.Call != c.ID })
	return []string{"", "other_", "third_"}[min(len(earlier), 2)] + Snake(c.Table.Noun)
}

// withRoles returns a row's columns in a form that is the same in every plan.
func (p *printer) withRoles(steps []plan.Step, i int) []plan.Value {
	args := slices.Clone(steps[i].Args)
	for n, v := range args {
		if v.Kind == plan.Var {
			args[n].Text = p.roleOf(steps, v.Index())
		}
	}
	return args
}

// findUsualRows returns, for each role that several cases have a row in, the plainest of the commonest such rows.
func (p *printer) findUsualRows(planned plan.Suite) map[string]usualRow {
	found, typical := map[string][]usualRow{}, map[string][]usualRow{}
	for _, group := range planned.Groups {
		for _, c := range group.Cases {
			for i, step := range c.Plan.Steps {
				if role := p.roleOf(c.Plan.Steps, i); role != "" {
					table := p.m.Unit.Callables[step.Call]
					row := usualRow{table, withoutPasswords(table, p.withRoles(c.Plan.Steps, i))}
					if found[role] = append(found[role], row); c == group.Cases[0] {
						typical[role] = append(typical[role], row)
					}
				}
			}
		}
	}
	usual := map[string]usualRow{}
	for role, rows := range found {
		// A test can give a row more, and cannot take away what it was stored with.
		fits := func(row usualRow) int {
			return len(slices.DeleteFunc(slices.Clone(rows), func(other usualRow) bool { _, ok := row.changes(other.args); return !ok }))
		}
		same := func(row usualRow) int {
			return len(slices.DeleteFunc(slices.Clone(rows), func(other usualRow) bool { return !slices.EqualFunc(row.args, other.args, inputs.Same) }))
		}
		candidates := rows
		if typical[role] != nil {
			candidates = typical[role]
		}
		best := slices.MaxFunc(candidates, func(a, b usualRow) int { return cmp.Or(fits(a)-fits(b), same(a)-same(b)) })
		if fits(best) > 1 && types.SpellingOf(best.table).Row.Commit == "" {
			usual[role] = best
		}
	}
	return usual
}

func withoutPasswords(table *plan.Callable, args []plan.Value) []plan.Value {
	args = slices.Clone(args)
	for i, column := range table.Table.Columns {
		if column.Password {
			args[i] = plan.Value{Kind: plan.Omit}
		}
	}
	return args
}

// mostAssigned is the number of columns past which a test does better to store a row of its own.
const mostAssigned = 2

// changes returns the columns in which another row differs, if a test can assign those.
func (u usualRow) changes(args []plan.Value) (columns []int, ok bool) {
	for i, v := range args {
		if inputs.Same(v, u.args[i]) {
			continue
		}
		if v.Kind == plan.Omit && u.table.Params[i].Default == nil || types.SpellingOf(u.table).Row.Save == "" || u.table.Table.Columns[i].Key {
			return nil, false
		}
		columns = append(columns, i)
	}
	return columns, len(columns) <= mostAssigned
}

// stage writes the steps that store rows and sign in, and returns the index of the first other one.
func (w *writer) stage() int {
	w.nameUsualRows()
	steps := w.c.Plan.Steps
	// Fixtures run before the test, so none may store a row that must come later, or under a mock.
	isEarly := w.file != nil && !slices.ContainsFunc(w.c.Plan.Mocks, func(mock plan.Field) bool {
		isOwn := strings.HasPrefix(mock.Name, "patch:"+w.m.Name+".") && w.door() != nil && w.door().Door.Kind != plan.Query
		return !isOwn && mock.Value.Has(plan.Func, plan.Stub, plan.Path)
	})
	inline := map[string]bool{}
	for i := 0; i < len(steps); i++ {
		step, c := steps[i], w.m.Unit.Callables[steps[i].Call]
		switch list := w.listAt(i); {
		case len(list.steps) > 1 && w.usualLists[list.key] > 1:
			w.storeList(list)
			i += len(list.steps) - 1
		case c != nil && c.Table != nil:
			// A row that nothing names is there to be found or passed over, which a reader must see.
			if !isEarly || inline[c.ID] || !w.isMentioned(i) || !w.takeUsualRow(i) {
				inline[c.ID] = true
				w.storeRow(i)
			}
		case c != nil && types.SpellingOf(c).SignIn != nil:
			w.signIn(c, step.Args)
		default:
			return i
		}
	}
	return len(steps)
}

// nameUsualRows has a request that spells out a text of a fixture's row read it from the row.
func (w *writer) nameUsualRows() {
	if w.file == nil || w.door() == nil || types.SpellingOf(w.door()).Knock == nil {
		return
	}
	c := *w.c
	c.Plan.Steps = slices.Clone(c.Plan.Steps)
	request := &c.Plan.Steps[c.Plan.Focus]
	for row, step := range c.Plan.Steps[:c.Plan.Focus] {
		usual, isUsual := w.usualRows[w.roleOf(c.Plan.Steps, row)]
		if !isUsual || w.isMentioned(row) {
			continue
		}
		request.Args = plan.Value{Items: request.Args}.Rewrite(func(v plan.Value) plan.Value {
			at := slices.IndexFunc(step.Args, func(arg plan.Value) bool { return arg.Kind == plan.String && arg.Text == v.Text })
			if v.Kind != plan.String || at < 0 || usual.table.Table.Columns[at].Password || strings.ContainsAny(v.Text, " /?#&+%") {
				return v
			}
			return plan.Value{Kind: plan.Var, Text: plan.ResultOf(row).Text, Name: usual.table.Params[at].Name}
		}).Items
	}
	w.c = &c
}

// takeUsualRow asks for the fixture of a step's row, and assigns what differs. It reports whether there is one.
func (w *writer) takeUsualRow(i int) bool {
	steps := w.c.Plan.Steps
	role := w.roleOf(steps, i)
	usual, isUsual := w.usualRows[role]
	if !isUsual {
		return false
	}
	changed, ok := usual.changes(w.withRoles(steps, i))
	for _, v := range usual.args {
		ok = ok && (v.Kind != plan.Var || slices.Contains(w.needs, w.shared["row "+v.Text]))
	}
	if !ok {
		return false
	}
	w.results[i] = named(w.need(w.rowFixture(role, usual)))
	w.locals.Take(w.results[i].head)
	w.assign(i, changed)
	return true
}

func (p *printer) rowFixture(role string, usual usualRow) string {
	key := "row " + role
	if p.shared[key] != "" {
		return p.shared[key]
	}
	// A plan of its own gives each row that it refers to a step.
	w, args := p.newWriter(&plan.Case{}), slices.Clone(usual.args)
	var parents []string
	for n, v := range args {
		if v.Kind == plan.Var {
			args[n].Text = plan.ResultOf(len(w.results)).Text
			w.c.Plan.Steps = append(w.c.Plan.Steps, plan.Step{Call: p.usualRows[v.Text].table.ID})
			w.results, parents = append(w.results, named(p.shared["row "+v.Text])), append(parents, p.shared["row "+v.Text])
		}
	}
	value := w.insert(usual.table, args)
	for _, parent := range parents {
		w.need(parent)
	}
	purpose := fmt.Sprintf("A stored %s.", usual.table.Table.Noun)
	if strings.HasPrefix(role, "other_") || strings.HasPrefix(role, "third_") {
		purpose = fmt.Sprintf("One more %s.", usual.table.Table.Noun)
	}
	if p.isTaken(role) && !strings.Contains(p.file.Functions[role].Text(), purpose) {
		role = "stored_" + role
	}
	lines := p.form.lines(1, after("return ", value), "")
	if annotation := types.SpellingOf(usual.table).Row.Annotation; p.annotates && annotation != "" {
		// The helper that stores it takes and gives any row.
		lines = append(p.form.lines(1, after("row: "+p.withImports(annotation)+" = ", value), ""), p.form.indent+"return row")
	}
	name := p.defineFixtureAs(role, purpose, w.needs, lines)
	p.shared[key], p.rowNeeds[name], p.annotations[name] = name, w.needs, types.SpellingOf(usual.table).Row.Annotation
	return name
}

func (w *writer) insert(table *plan.Callable, args []plan.Value) expr {
	var columns []plan.Field
	for n, v := range withoutPasswords(table, args) {
		columns = append(columns, plan.Field{Name: table.Params[n].Name, Value: v})
	}
	return w.nested(types.SpellingOf(table).Row.Insert, w.keywords(columns, w.value)...)
}

func (w *writer) storeRow(i int) {
	step := w.c.Plan.Steps[i]
	table := w.m.Unit.Callables[step.Call]
	var passwords []int
	for n, column := range table.Table.Columns {
		if column.Password && step.Args[n].Kind != plan.Omit {
			passwords = append(passwords, n)
		}
	}
	if e := w.insert(table, step.Args); w.isMentioned(i) || passwords != nil {
		w.results[i] = w.bindRow(w.roleOf(w.c.Plan.Steps, i), e)
	} else {
		w.emit(e)
	}
	if commit := types.SpellingOf(table).Row.Commit; commit != "" {
		w.emit(atom(w.spell(commit)))
	}
	w.assign(i, passwords)
}

// bindRow puts a row in a variable, which may have the name of the fixture that other tests take its like from.
func (w *writer) bindRow(name string, e expr) expr {
	if _, isRow := w.rowNeeds[name]; !isRow || slices.Contains(w.needs, name) {
		return w.bind(name, e)
	}
	w.emit(after(name+" = ", e))
	return named(name)
}

// isMentioned reports whether any later step or any check names the row of a step.
func (w *writer) isMentioned(row int) bool {
	return w.uses(row) > 0 || slices.ContainsFunc(w.c.Checks, func(check plan.Check) bool {
		_, step, _ := plan.SplitStored(check.Name)
		all := plan.Value{Items: []plan.Value{check.Want}}
		for _, sent := range check.Calls {
			all.Items = append(all.Items, sent.Arguments())
		}
		return check.Kind == plan.Stores && step == row || all.Any(func(v plan.Value) bool {
			return v.Kind == plan.Var && v.Index() == row || strings.Contains(v.Text, "\uE000"+plan.ResultOf(row).Text+".")
		})
	})
}

// assign gives some columns of a stored row the values that its step has for them.
func (w *writer) assign(i int, columns []int) {
	step := w.c.Plan.Steps[i]
	table, row := w.m.Unit.Callables[step.Call], w.results[i].head
	spelling := types.SpellingOf(table).Row
	if last := len(w.lines) - 1; len(columns) > 0 && last >= 0 && strings.TrimSpace(w.lines[last]) == w.spell(spelling.Save, row) {
		// One commit does for both rows.
		w.lines = w.lines[:last]
	}
	for _, n := range columns {
		name, v := table.Params[n].Name, step.Args[n]
		if v.Kind == plan.Omit {
			v = *table.Params[n].Default
		}
		if template := spelling.Assign[name]; template != "" {
			w.emit(atom(w.spell(template, row, w.value(v, name).String())))
		} else {
			w.emit(after(row+"."+name+" = ", w.value(v, name)))
		}
	}
	if len(columns) > 0 {
		w.emit(atom(w.spell(spelling.Save, row)))
	}
}

func (w *writer) column(table *plan.Callable, row expr, name string) expr {
	spelling := types.SpellingOf(table).Row
	return atom(w.spell(cmp.Or(spelling.Issue[name], spelling.Read), row.String(), name))
}

// asText writes a column of a given row as an answer shows it.
func (w *writer) asText(v plan.Value) expr {
	if v.Index() >= len(w.results) {
		return atom("...")
	}
	if param := w.columnOf(v); w.isText(v) || param.Type.Kind == plan.Int {
		return w.reference(v, "")
	}
	return call("str", w.reference(v, ""))
}

func (w *writer) isText(column plan.Value) bool { return w.columnOf(column).Type.Kind == plan.String }

func (w *writer) columnOf(v plan.Value) plan.Param {
	params := w.m.Unit.Callables[w.c.Plan.Steps[v.Index()].Call].Params
	return params[max(slices.IndexFunc(params, func(param plan.Param) bool { return param.Name == v.Name }), 0)]
}
