package model

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/golang/adapters/libraries"
	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/entry"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/reach"
	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// database describes a handle, or an interface that is meant for one, by a database that the test scripts.
func (m *Model) database(t types.Type, into *plan.Type) *plan.Type {
	if m.Program.All[libraries.SQL] == nil {
		return nil
	}
	handle := types.NewPointer(m.LibraryType(libraries.SQL, "DB"))
	if standsFor(t, handle) {
		CallOf(m.recipe(into, handle, "database", code.Raw("db"))).Database = true
		into.Dispensable = true
		return into
	}
	for _, mapper := range libraries.Mappers {
		if m.Program.All[mapper.Path] == nil {
			continue
		}
		if wrapper := types.NewPointer(m.LibraryType(mapper.Path, mapper.Handle)); standsFor(t, wrapper) {
			driver := code.Raw(strconv.Quote(entry.DriverName(m.Program, mapper)))
			wrap := code.Fill(code.Template(mapper.Wrap), []code.Text{code.Raw("$0"), driver}, code.Text{})
			m.recipe(into, wrapper, "database", wrap, part{"db", handle, m.scripted(handle)})
			into.Dispensable = true
			return into
		}
	}
	return nil
}

// scripted describes the plain handle, however deep among other packages' types it is wanted.
func (m *Model) scripted(handle types.Type) *plan.Type {
	defer func(depth int) { m.depth = depth }(m.depth)
	m.depth = 0
	return m.describe(handle)
}

// sendsStatements matches the name of a method that only a database has.
var sendsStatements = regexp.MustCompile(`^(Query|Exec|NamedExec|Select|GetContext)`)

// standsFor reports whether a type is what a handle points to, or an interface that is meant for it.
func standsFor(t types.Type, handle *types.Pointer) bool {
	contract, isInterface := t.Underlying().(*types.Interface)
	if !isInterface {
		return Is(t, qualifiedName(handle.Elem()))
	}
	return types.Implements(handle, contract) &&
		slices.ContainsFunc(slices.Collect(contract.Methods()), func(method *types.Func) bool { return sendsStatements.MatchString(method.Name()) })
}

// holdsHandle reports whether a type is a database's handle, or a struct that has one within some depth.
func holdsHandle(t types.Type, depth int) bool {
	u, isStruct := load.Deref(t).Underlying().(*types.Struct)
	if !isStruct {
		return false
	}
	return strings.HasPrefix(qualifiedName(load.Deref(t)), libraries.SQL+".") ||
		depth > 0 && slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return holdsHandle(f.Type(), depth-1) })
}

// describesPool reports whether a type holds the figures of a handle's connections, which depend on who opened it.
func describesPool(t types.Type) bool { return Is(t, libraries.SQL+".DBStats") }

// queries reports whether a function sends SQL, itself or through those that it calls by name.
func (m *Model) queries(function *types.Func) bool {
	return slices.ContainsFunc(reach.Reached([]*reach.Node{m.graph.Node(function)}, isCall), func(node *reach.Node) bool {
		return slices.ContainsFunc(node.Acts, func(act reach.Act) bool { return act.Statement })
	})
}

// findQueries makes a door of each other target that sends SQL.
func (m *Model) findQueries() {
	if m.Program.All[libraries.SQL] == nil {
		return
	}
	m.Scans = entry.Rows(m.Program)
	m.rows[""] = &entry.Row{Columns: []entry.Column{{Name: "Found", Type: types.Typ[types.Bool]}}}
	for _, rows := range m.Scans {
		for _, row := range rows {
			m.rows[row.Name] = row
		}
	}
	for _, target := range m.Targets {
		if target.Skip == "" && target.Doors == nil && m.queries(m.Functions[target]) {
			target.Callable.Door, target.Doors = &plan.Door{Kind: plan.Query}, []*plan.Callable{target.Callable}
		}
	}
}

// keepsHandle reports whether a variable of the project may hold a real database, which no argument would then replace.
func (m *Model) keepsHandle() bool {
	return slices.ContainsFunc(m.inReach(), func(node *reach.Node) bool {
		v := node.Variable
		return v != nil && v.Package != nil && (holdsHandle(v.Object.Type(), foreignDepth) || v.Written && types.IsInterface(v.Object.Type()))
	})
}

// Row returns what a statement's reply is scanned into.
func (m *Model) Row(s ids.Statement) *entry.Row { return m.rows[s.Row] }

var verbs = map[string]plan.Verb{
	"INSERT": plan.Adds, "UPDATE": plan.Updates, "DELETE": plan.Deletes, ids.Begin: plan.Controls, ids.Commit: plan.Controls, ids.Rollback: plan.Controls,
}

// newKey is that of a row which a statement adds.
const newKey = 42

// statement describes one as a dependency, or returns nil.
func (m *Model) statement(s ids.Statement) *plan.Dependency {
	word, table := s.Words()
	about := &plan.Statement{Verb: plan.Reads, Noun: strings.Join(inputs.Words(inputs.Singular(strings.Trim(table, "\"`"))), " ")}
	if verb, isKnown := verbs[word]; isKnown {
		about.Verb = verb
	} else if word != "FROM" {
		about.Noun = "value"
	}
	if about.Verb == plan.Controls {
		about.Noun = strings.Replace(about.Noun, "begin", "start of the transaction", 1)
	}
	reply := &plan.Type{Kind: plan.Int, Samples: []plan.Value{plan.Integer(1), plan.Integer(0)}, Closed: true}
	switch {
	case m.Row(s) == nil:
		return nil
	case s.Reply != ids.Count:
		sizes := map[ids.Reply]plan.Range{ids.OneRow: {Min: 1, Max: 1}, ids.OptionalRow: {Max: 1}, ids.ManyRows: {Max: limits.ListedRows}}
		reply = &plan.Type{Kind: plan.List, Elem: m.rowType(m.Row(s)), Range: new(sizes[s.Reply])}
	case about.Verb == plan.Adds:
		reply.Samples = []plan.Value{plan.Integer(newKey)}
	}
	t := &plan.Type{Kind: plan.Union, Options: []*plan.Type{reply}}
	if word != ids.Rollback {
		t.Options = append(t.Options, &plan.Type{Kind: plan.Error, Name: "error", Samples: []plan.Value{{Kind: plan.Error, Text: "connection lost"}}})
	}
	name := strings.NewReplacer(".", " ", "[", "", "(", "").Replace(fmt.Sprint(s.Caller, " ", s.Match, " ", s.Nth))
	return &plan.Dependency{ID: s.ID(), Name: name, Type: t, Statement: about}
}

// holdsHash matches the name of a function, and then that of a column of its row in which it finds a password's hash.
var holdsHash = regexp.MustCompile(`(?i) .*password|password.* hash$`)

func (m *Model) rowType(row *entry.Row) *plan.Type {
	t := &plan.Type{Kind: plan.Record, Name: row.Name}
	for _, column := range row.Columns {
		field := plan.Param{Name: column.Name, Type: column.Data(), Optional: len(row.Columns) > 1}
		switch {
		case field.Type == nil:
			field.Type, field.Optional = &plan.Type{Kind: plan.Union}, true
		case field.Type.Formal:
			field.Optional = column.IsNullable
		case field.Type.Kind == plan.String && holdsHash.MatchString(row.Scanner+" "+column.Name):
			for path, hash := range libraries.Hashes {
				if m.Program.All[path] != nil {
					field.Type.Samples, field.Type.Closed = []plan.Value{plan.Str(hash)}, true
				}
			}
		case field.Type.Kind == plan.Int && !column.IsNullable && m.passesOn(column.Name):
			field.Optional = false
		case !field.Optional && field.Type.Kind == plan.Bool:
			field.Type.Samples = []plan.Value{plan.Boolean(true)}
		}
		t.Fields = append(t.Fields, field)
	}
	return t
}

// passesOn reports whether the file hands a field of some name to a function, for which zero may make no sense.
func (m *Model) passesOn(name string) bool {
	for n := range ast.Preorder(m.Program.File.Syntax) {
		call, _ := n.(*ast.CallExpr)
		if call != nil && slices.ContainsFunc(load.Only[*ast.SelectorExpr](call.Args), func(field *ast.SelectorExpr) bool { return field.Sel.Name == name }) {
			return true
		}
	}
	return false
}

// ColumnType returns the type of a column's field in the struct that a test declares for its row.
func (m *Model) ColumnType(column entry.Column) types.Type {
	switch {
	case column.IsNullable:
		return m.Any()
	case column.Data().Formal:
		return stringType
	case column.Data().Kind == plan.Time:
		return m.LibraryType("time", "Time")
	}
	return column.Type
}

// Zero writes the value of a column that a reply leaves out.
func Zero(column entry.Column) code.Text {
	if column.IsNullable {
		return code.Raw("nil")
	}
	zeros := map[plan.Kind]string{plan.Bool: "false", plan.Int: "int64(0)", plan.Float: "0.0", plan.String: `""`, plan.Bytes: "[]byte(nil)", plan.Time: "@(time).Time{}"}
	return code.Template(zeros[column.Data().Kind])
}

func (m *Model) writeColumns(body *code.Text, prefix string) {
	body.Add("Columns: map[string][]%s{\n", code.Qualify(prefix+"/probe", "Column"))
	for _, name := range slices.Sorted(maps.Keys(m.rows)) {
		var columns []code.Text
		for _, column := range m.rows[name].Columns {
			columns = append(columns, code.Format("{%q, %s}", column.Label, Zero(column)))
		}
		body.Add("%q: {%s},\n", name, code.Join(columns, ", "))
	}
	body.Add("},\n")
}

// rowDoc is in the comment on the struct for a row.
const rowDoc = " has the columns that "

func (m *Model) rowDeclaration(row *entry.Row) code.Text {
	var fields code.Text
	for _, column := range row.Columns {
		fields.Add("%s %s", column.Name, code.Type(m.ColumnType(column)))
		if column.Label != "" {
			fields.Add(" `db:%q`", column.Label)
		}
		fields.Add("\n")
	}
	return code.Format("// %s"+rowDoc+"%s scans, in order.\ntype %[1]s struct {\n%[3]s}", code.Support(row.Name), row.Scanner, fields)
}

// ReadsNewKeys reports whether the project asks a driver for the key of a row that it added.
func (m *Model) ReadsNewKeys() bool {
	return slices.ContainsFunc(m.Program.Local, func(pkg *load.Package) bool {
		return slices.ContainsFunc(pkg.Files, func(f *load.File) bool { return !f.IsHelper && strings.Contains(string(f.Text), ".LastInsertId(") })
	})
}
