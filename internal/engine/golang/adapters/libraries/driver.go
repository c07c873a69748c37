package libraries

// SQL is the import path of the package whose handles a test can script.
const SQL = "database/sql"

// OpenFake is the function of FakeDriver that a test calls.
const OpenFake = "openFakeDB"

// FakeDriver holds the declarations with which it does so, as templates, if the project has no library for that.
var FakeDriver = map[string]string{
	"statement": `// #(statement) is one that a test expects of its database, with the reply.
type #(statement) struct {
	sql            string // a part of its text
	args           []{{any}}
	rows           []{{any}} // each a struct of columns, or the value of the only one
	newID          int64
	changesNothing bool
	err            error
}

func (s #(statement)) LastInsertId() (int64, error) { return s.newID, nil }

func (s #(statement)) RowsAffected() (int64, error) {
	if s.changesNothing {
		return 0, nil
	}
	return 1, nil
}`,
	"anyArg": `// #(anyArg) stands for an argument of a statement that differs from run to run.
type #(anyArg) struct{}`,
	OpenFake: `// #(openFakeDB) returns a database that expects these statements, in this order, and no others.
func #(openFakeDB)(t *@(testing).T, statements []#(statement)) *@(database/sql).DB {
	t.Helper()
	conn := &#(fakeConn){t: t, pending: statements}
	db := @(database/sql).OpenDB(conn)
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
		for _, s := range conn.pending {
			t.Errorf("the statement %q was not run", s.sql)
		}
	})
	return db
}`,
	"fakeConn": `// #(fakeConn) is the driver of a database that a test scripts.
type #(fakeConn) struct {
	t       *@(testing).T
	pending []#(statement)
}

func (c *#(fakeConn)) Connect(@(context).Context) (@(database/sql/driver).Conn, error) { return c, nil }
func (c *#(fakeConn)) Driver() @(database/sql/driver).Driver { return nil }
func (c *#(fakeConn)) Close() error { return nil }
func (c *#(fakeConn)) Prepare(text string) (@(database/sql/driver).Stmt, error) { return #(fakeStmt){c, text}, nil }
func (c *#(fakeConn)) Begin() (@(database/sql/driver).Tx, error) { return c, c.next("BEGIN", nil).err }
func (c *#(fakeConn)) Commit() error { return c.next("COMMIT", nil).err }
func (c *#(fakeConn)) Rollback() error { return c.next("ROLLBACK", nil).err }

func (c *#(fakeConn)) next(text string, args []@(database/sql/driver).Value) #(statement) {
	text = @(strings).Join(@(strings).Fields(text), " ")
	if len(c.pending) == 0 || !@(strings).Contains(text, c.pending[0].sql) {
		c.t.Errorf("unexpected statement: %s", text)
		return #(statement){err: @(errors).New("unexpected statement")}
	}
	s := c.pending[0]
	c.pending = c.pending[1:]
	want := make([]@(database/sql/driver).Value, len(s.args))
	for i, arg := range s.args {
		want[i], _ = @(database/sql/driver).DefaultParameterConverter.ConvertValue(arg)
		if _, ok := arg.(#(anyArg)); ok && i < len(args) {
			want[i] = args[i]
		}
	}
	if len(args)+len(want) > 0 && !@(reflect).DeepEqual(args, want) {
		c.t.Errorf("%s got the arguments %#v, want %#v", s.sql, args, want)
	}
	return s
}`,
	"fakeStmt": `// #(fakeStmt) is a statement on its way to a scripted database.
type #(fakeStmt) struct {
	conn *#(fakeConn)
	text string
}

func (s #(fakeStmt)) Close() error { return nil }
func (s #(fakeStmt)) NumInput() int { return -1 }

func (s #(fakeStmt)) Exec(args []@(database/sql/driver).Value) (@(database/sql/driver).Result, error) {
	reply := s.conn.next(s.text, args)
	return reply, reply.err
}

func (s #(fakeStmt)) Query(args []@(database/sql/driver).Value) (@(database/sql/driver).Rows, error) {
	reply, rows := s.conn.next(s.text, args), #(fakeRows){}
	for _, row := range reply.rows {
		value, err := @(database/sql/driver).DefaultParameterConverter.ConvertValue(row)
		columns := []@(database/sql/driver).Value{value}
		rows.names = []string{""}
		if fields := @(reflect).ValueOf(row); err != nil {
			columns, rows.names = make([]@(database/sql/driver).Value, fields.NumField()), make([]string, fields.NumField())
			for i := range columns {
				rows.names[i] = fields.Type().Field(i).Tag.Get("db")
				columns[i], _ = @(database/sql/driver).DefaultParameterConverter.ConvertValue(fields.Field(i).Interface())
			}
		}
		rows.left = append(rows.left, columns)
	}
	return &rows, reply.err
}`,
	"fakeRows": `// #(fakeRows) are those of a scripted reply that are still to be read.
type #(fakeRows) struct {
	names []string
	left  [][]@(database/sql/driver).Value
}

func (r *#(fakeRows)) Close() error { return nil }
func (r *#(fakeRows)) Columns() []string { return r.names }

func (r *#(fakeRows)) Next(into []@(database/sql/driver).Value) error {
	if len(r.left) == 0 {
		return @(io).EOF
	}
	copy(into, r.left[0])
	r.left = r.left[1:]
	return nil
}`,
}
