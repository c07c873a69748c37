// Package database is the driver behind a worker's *sql.DB. It gives each statement the reply that
// the plan has for it, as the driver in a printed test does. Only a worker whose project uses SQL links it.
package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/golang/worker/probe"
	"assay/internal/engine/plan"
)

// All plans share one handle, as each has a goroutine of its own.
var shared = sql.OpenDB(conn{})

// Open returns the handle.
func Open() *sql.DB {
	// An earlier plan may have limited the connections, or kept one. The next that limits them would wait for it.
	shared.SetMaxOpenConns(0)
	if shared.Stats().InUse > 0 {
		_ = shared.Close() // The driver's own Close cannot fail.
	}
	if shared.Ping() != nil {
		// It was closed, here or by a plan.
		shared = sql.OpenDB(conn{})
	}
	return shared
}

type conn struct{}

func (c conn) Connect(context.Context) (driver.Conn, error) { return c, nil }
func (conn) Driver() driver.Driver                          { return nil }
func (conn) Close() error                                   { return nil }
func (conn) Prepare(text string) (driver.Stmt, error)       { return statement{text, true}, nil }
func (c conn) Begin() (driver.Tx, error)                    { return c, control(ids.Begin) }
func (conn) Commit() error                                  { return control(ids.Commit) }
func (conn) Rollback() error                                { return control(ids.Rollback) }

func (conn) ExecContext(_ context.Context, text string, args []driver.NamedValue) (driver.Result, error) {
	return statement{text: text}.Exec(values(args))
}

func (conn) QueryContext(_ context.Context, text string, args []driver.NamedValue) (driver.Rows, error) {
	return statement{text: text}.Query(values(args))
}

func values(args []driver.NamedValue) (list []driver.Value) {
	for _, arg := range args {
		list = append(list, arg.Value)
	}
	return list
}

func control(text string) error {
	_, err := statement{text: text}.Exec(nil)
	return err
}

type statement struct {
	text       string
	isPrepared bool
}

func (statement) Close() error  { return nil }
func (statement) NumInput() int { return -1 }

// result has the new row's key, and the number of rows that changed.
type result [2]int64

func (r result) LastInsertId() (int64, error) { return r[0], nil } //nolint:revive // driver.Result spells it so.
func (r result) RowsAffected() (int64, error) { return r[1], nil }

func (s statement) Exec(args []driver.Value) (driver.Result, error) {
	ran, reply, err := s.run(ids.Count, args)
	n, _ := strconv.ParseInt(reply.Text, 10, 64)
	if verb, _ := ran.Words(); verb == "INSERT" || ran.IsNew {
		return result{n, 1}, err
	}
	return result{0, n}, err
}

// givesOneRow matches the queries that have a row whatever is stored.
var givesOneRow = regexp.MustCompile(`(?i)^(SELECT (NOT )?(EXISTS|count|sum|max|min|coalesce) ?\(|INSERT )`)

func (s statement) Query(args []driver.Value) (driver.Rows, error) {
	form := ids.OptionalRow
	if givesOneRow.MatchString(spaced(s.text)) {
		form = ids.OneRow
	}
	ran, reply, err := s.run(form, args)
	if err != nil {
		return nil, err
	}
	if ran.IsNew {
		// One row leads the code to its Scan.
		return &rows{[]string{""}, [][]driver.Value{{true}}}, nil
	}
	shape, found := probe.CurrentScript().Columns[ran.Row], &rows{}
	for _, column := range shape {
		found.names = append(found.names, column.Name)
	}
	for _, row := range reply.Items {
		var columns []driver.Value
		for i, f := range row.Fields {
			columns = append(columns, column(f.Value, shape[i].Zero))
		}
		found.left = append(found.left, columns)
	}
	return found, nil
}

func column(v plan.Value, zero any) driver.Value {
	switch v.Kind {
	case plan.Bool:
		return v.Text == "true"
	case plan.Int:
		n, _ := strconv.ParseInt(v.Text, 10, 64)
		return n
	case plan.Float:
		f, _ := v.Numeric()
		return f
	case plan.Time:
		t, _ := time.Parse(time.RFC3339Nano, v.Text)
		return t.UTC()
	case plan.Bytes:
		return v.Data()
	case plan.String:
		return v.Text
	}
	return zero
}

// run records a statement, and returns its reply.
func (s statement) run(form ids.Reply, args []driver.Value) (*probe.Ran, plan.Value, error) {
	ran := &probe.Ran{Text: spaced(s.text), IsNew: true}
	ran.Statement = ids.Statement{Match: matchOf(ran.Text), Caller: caller(), IsPrepared: s.isPrepared, Reply: form}
	script := probe.CurrentScript()
	if script == nil {
		return ran, plan.Value{}, errors.New("its plan is over")
	}
	for _, arg := range args {
		ran.Args = append(ran.Args, arg)
	}
	for _, earlier := range script.Ran {
		if earlier.Match == ran.Match && earlier.Caller == ran.Caller {
			ran.Nth++
		}
	}
	script.Ran = append(script.Ran, ran)
	if form != ids.Count {
		if ran.Row = script.Next.Row; script.Next.IsList {
			ran.Reply = ids.ManyRows
		}
		script.Next = probe.Destination{}
	}
	for _, mock := range script.Replies {
		if !strings.HasPrefix(mock.Name, ran.Head()) {
			continue
		}
		ran.Statement, _ = ids.StatementOf(mock.Name)
		ran.IsNew = false
		if mock.Value.Kind == plan.Error {
			return ran, mock.Value, errors.New(mock.Value.Text)
		}
		return ran, mock.Value, nil
	}
	return ran, plan.Value{}, nil
}

func spaced(text string) string { return strings.Join(strings.Fields(text), " ") }

const table = "[\\w.\"`]+"

var (
	write = regexp.MustCompile(`(?i)(?:^|[(;)] ?)((?:INSERT (?:OR \w+ )?INTO|UPDATE|DELETE FROM) ` + table + `)`)
	from  = regexp.MustCompile(`(?i)\bFROM ` + table)
)

// matchOf returns the words that say what a statement does to which table. A test that pinned more would pin the SQL.
func matchOf(text string) string {
	if found := write.FindStringSubmatch(text); found != nil {
		return found[1]
	}
	places := from.FindAllStringIndex(text, -1)
	for _, at := range places {
		if before := text[:at[0]]; strings.Count(before, "(") == strings.Count(before, ")") {
			return text[at[0]:at[1]]
		}
	}
	if len(places) > 0 {
		return text[places[0][0]:places[0][1]]
	}
	words := strings.Fields(text)
	return strings.Join(words[:min(len(words), 2)], " ")
}

// caller returns the name of the function that called package sql, itself or through a dependency.
func caller() string {
	var stack [32]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(2, stack[:])])
	for isInside, more := false, true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasPrefix(frame.Function, "database/sql.") {
			isInside = true
		} else if isInside && !strings.Contains(frame.File, "@v") && !strings.Contains(frame.File, "/vendor/") {
			return frame.Function[strings.LastIndexByte(frame.Function, '.')+1:]
		}
	}
	return ""
}

type rows struct {
	names []string
	left  [][]driver.Value
}

func (r *rows) Columns() []string { return r.names }
func (r *rows) Close() error      { return nil }

func (r *rows) Next(into []driver.Value) error {
	if len(r.left) == 0 {
		return io.EOF
	}
	copy(into, r.left[0])
	r.left = r.left[1:]
	return nil
}
