package printer

import (
	"cmp"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/golang/adapters/libraries"
	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/entry"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// scripted is a statement that a case expects, with its reply.
type scripted struct {
	ids.Statement
	args  []plan.Value
	reply plan.Value
	// text is the part of it that a test looks for.
	text string
}

func (w *writer) statements() (list []scripted) {
	want, isChecked := suite.Wanted(w.c, plan.Runs, w.c.Plan.Focus)
	for _, mock := range w.c.Plan.Mocks {
		// A report has no checks, and shows the replies alone.
		if !isChecked && w.brief && strings.HasPrefix(mock.Name, ids.StatementPrefix) {
			want.Items = append(want.Items, plan.Value{Name: mock.Name})
		}
	}
	for _, ran := range want.Items {
		statement, _ := ids.StatementOf(ran.Name)
		reply, _ := plan.Lookup(w.c.Plan.Mocks, ran.Name)
		s := scripted{statement, ran.Items, reply, statement.Match}
		if len(want.Items) == 1 && ran.Text != "" && reply.Kind == plan.List && len(w.model.Row(statement).Columns) == 1 {
			// Code that only hands on a yes or a number has all its logic in the condition.
			s.text = ran.Text
		}
		list = append(list, s)
	}
	return list
}

// database returns the variable that holds the case's database, which it opens at first.
func (w *writer) database() operand {
	if w.t == "" {
		return w.operand(code.Raw("db"))
	}
	if w.db.text.IsEmpty() {
		w.db = w.operand(code.Raw(w.name("db")).As(code.Variable))
		list := w.statements()
		if w.scripter != nil && !slices.ContainsFunc(list, func(s scripted) bool { return s.IsPrepared }) {
			w.scriptWithLibrary(list)
		} else {
			w.script(list)
		}
	}
	return w.db
}

// script opens a database on the package's own driver. All of its statements fill one slot, so that a table can vary them.
func (w *writer) script(list []scripted) {
	t, text := code.Cat("[]", code.Support("statement")), code.Raw("nil")
	wasSealed := w.sealed
	w.sealed = true
	if len(list) > 0 {
		var items []code.Text
		for _, s := range list {
			item := w.expectation(s)
			if len(s.reply.Items) > 0 || item.Lines() > 1 {
				item = w.piece(w.nameFor(s), item, code.Cat(code.Support("statement"), item))
			}
			items = append(items, item)
		}
		text = code.Cat(t, "{", code.Break("", ""), code.Join(items, code.Break(",", ", ")), code.Break(",", ""), "}")
	}
	w.sealed = wasSealed
	w.line("%s := %s(%s, %s)", w.db.text, code.Support(libraries.OpenFake), w.t, w.inSlot("statements", text, t))
}

// nameFor suits the variable of a statement that several cases expect.
func (w *writer) nameFor(s scripted) string {
	verb, table := s.Words()
	if len(s.reply.Items) == 0 || verb != "FROM" {
		return camel(strings.ToLower(verb) + " " + table)
	}
	if len(s.reply.Items[0].Fields) == 1 {
		return camel(table + " lookup")
	}
	return strings.TrimSuffix(strings.TrimRight(w.model.Row(s.Statement).Name, "0123456789"), "Row") + "Query"
}

func (w *writer) expectation(s scripted) code.Text {
	anyList := code.Cat("[]", code.Type(w.model.Any()))
	fields := []code.Text{code.Entry("sql", code.Raw(quote(s.text)))}
	if len(s.args) > 0 {
		fields = append(fields, code.Entry("args", code.Cat(anyList, "{", code.Join(w.arguments(s, code.Cat(code.Support("anyArg"), "{}")), ", "), "}")))
	}
	var rows []code.Text
	for _, row := range s.reply.Items {
		rows = append(rows, w.scriptedRow(row, w.model.Row(s.Statement)))
	}
	switch verb, _ := s.Words(); {
	case s.reply.Kind == plan.Error:
		fields = append(fields, code.Entry("err", w.literal(s.reply, errorType, "", bare)))
	case len(rows) > 0:
		fields = append(fields, code.Entry("rows", composite(anyList, rows)))
	case s.Reply != ids.Count:
	case verb == "INSERT" && w.model.ReadsNewKeys():
		fields = append(fields, code.Entry("newID", code.Raw(s.reply.Text)))
	case s.reply.Text == "0":
		fields = append(fields, code.Entry("changesNothing", code.Raw("true")))
	}
	return composite(code.Text{}, fields)
}

func (w *writer) arguments(s scripted, anything code.Text) (args []code.Text) {
	for _, arg := range s.args {
		if arg.Kind == plan.Opaque {
			args = append(args, anything)
		} else {
			args = append(args, w.plainValue(arg))
		}
	}
	return args
}

// plainValue writes a value that a driver takes or gives.
func (w *writer) plainValue(v plan.Value) code.Text {
	v.Name = ""
	if v.Kind == plan.Omit {
		v.Kind = plan.Null
	}
	return w.literal(v, w.model.Any(), "", bare)
}

func (w *writer) scriptedRow(row plan.Value, shape *entry.Row) code.Text {
	if shape.IsBare() {
		return w.plainValue(row.Fields[0].Value)
	}
	var fields []code.Text
	for i, f := range row.Fields {
		if t := w.model.ColumnType(shape.Columns[i]); f.Value.Kind != plan.Omit && (types.IsInterface(t) || !isZero(f.Value, t)) {
			fields = append(fields, code.Entry(f.Name, w.literal(f.Value, t, "", bare)))
		}
	}
	return composite(code.Support(shape.Name), fields)
}

// scriptWithLibrary opens a database with the library that the project's tests use for that.
func (w *writer) scriptWithLibrary(list []scripted) {
	library, script := w.scripter, "_"
	if len(list) > 0 {
		script = w.name("mock")
	}
	w.line("%s, %s := %s(%s)", w.db.text, script, code.Support(library.Open), w.t)
	fill := func(template string, args ...code.Text) code.Text {
		text := code.Template(strings.ReplaceAll(template, "@.", "@("+library.Path+")."))
		return code.Fill(text, append([]code.Text{code.Raw(script)}, args...), code.Join(args, ", "))
	}
	wasSealed := w.sealed
	w.sealed = true
	for _, s := range list {
		pattern := code.Raw(quote(regexp.QuoteMeta(s.text)))
		line, reply := fill(library.Query, pattern), code.Text{}
		switch verb, _ := s.Words(); {
		case library.Controls[s.Match] != "":
			line = fill(library.Controls[s.Match])
		case s.Reply == ids.Count && verb == "INSERT":
			line, reply = fill(library.Exec, pattern), fill(library.Result, code.Raw(s.reply.Text), code.Raw("1"))
		case s.Reply == ids.Count:
			line, reply = fill(library.Exec, pattern), fill(library.Result, code.Raw("0"), code.Raw(s.reply.Text))
		default:
			reply = fill(library.Rows, w.libraryRows(s, fill))
		}
		if len(s.args) > 0 {
			line = code.Cat(line, fill(library.Args, w.arguments(s, fill(library.AnyArg))...))
		}
		if s.reply.Kind == plan.Error {
			reply = fill(library.Fails, w.literal(s.reply, errorType, "", bare))
		}
		w.line("%s%s", line, reply)
	}
	w.sealed = wasSealed
}

func (w *writer) libraryRows(s scripted, fill func(string, ...code.Text) code.Text) code.Text {
	shape := w.model.Row(s.Statement)
	var names []string
	for _, column := range shape.Columns {
		names = append(names, quote(cmp.Or(column.Label, strings.Join(inputs.Words(column.Name), "_"))))
	}
	rows := fill(w.scripter.NewRows, code.Raw("[]string{"+strings.Join(names, ", ")+"}"))
	for _, row := range s.reply.Items {
		var values []code.Text
		for i, f := range row.Fields {
			if f.Value.Kind == plan.Omit {
				values = append(values, model.Zero(shape.Columns[i]))
			} else {
				values = append(values, w.plainValue(f.Value))
			}
		}
		rows = code.Cat(rows, fill(w.scripter.AddRow, values...))
	}
	return rows
}
