package entry

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// Row is what some calls of Scan fill in, column by column.
type Row struct {
	// Name suits a struct with those columns for fields, and Scanner is the first function that has such a call.
	Name, Scanner string
	Columns       []Column
}

// Column is one destination of a Scan.
type Column struct {
	Name string
	// Label is its name in a reply, if it is scanned by that and not by its place.
	Label string
	// Type is a bool, a number, a string, bytes or a time. It is nil if the destination decodes its value by itself.
	Type types.Type
	// IsNullable says that it may get NULL.
	IsNullable bool
}

// Rows returns the row of each call in the project that scans. One that spreads a list has a row for each form of that.
func Rows(program *load.Program) map[*ast.CallExpr][]*Row {
	found, byName := map[*ast.CallExpr][]*Row{}, map[string]*Row{}
	// A row must have the same name whichever package is under test.
	for _, pkg := range slices.SortedFunc(slices.Values(program.Local), func(a, b *load.Package) int { return cmp.Compare(a.Meta.PkgPath, b.Meta.PkgPath) }) {
		pkg.Functions(func(_ *load.File, decl *ast.FuncDecl, function *types.Func) {
			for n := range ast.Preorder(decl.Body) {
				call, _ := n.(*ast.CallExpr)
				if call == nil {
					continue
				}
				for _, row := range rowsOf(program, pkg, decl, call, function) {
					isOther := func(name string) bool {
						return byName[name] != nil && !slices.EqualFunc(byName[name].Columns, row.Columns, sameColumn)
					}
					if isOther(row.Name) {
						row.Name = suite.Lower(function.Name()) + "Row"
					}
					if isOther(row.Name) {
						row.Name = suite.Numbered(row.Name+difference(row, byName[row.Name]), "", isOther)
					}
					byName[row.Name] = cmp.Or(byName[row.Name], row)
					found[call] = append(found[call], byName[row.Name])
				}
			}
		})
	}
	return found
}

// rowsOf returns the rows that a call in a function may fill in.
func rowsOf(program *load.Program, pkg *load.Package, decl *ast.FuncDecl, call *ast.CallExpr, scanner *types.Func) (rows []*Row) {
	if !isScan(pkg, call) {
		return mappedRows(program, pkg, decl, call, scanner)
	}
	for _, destinations := range destinationsOf(pkg, decl, call) {
		rows = append(rows, rowOf(pkg, destinations, scanner))
	}
	return rows
}

// IsBare reports whether a row is one value, which needs no struct to name it.
func (r *Row) IsBare() bool { return len(r.Columns) == 1 && r.Columns[0].Label == "" }

// difference tells a row from its namesake by the first and the last of the columns that only it has, as "WithContent" does.
func difference(row, namesake *Row) string {
	var own []string
	for _, column := range row.Columns {
		if !slices.ContainsFunc(namesake.Columns, func(other Column) bool { return other.Name == column.Name }) {
			own = append(own, column.Name)
		}
	}
	if len(own) == 0 {
		return ""
	}
	return "With" + strings.Join(slices.Compact([]string{own[0], own[len(own)-1]}), "And")
}

func sameColumn(a, b Column) bool {
	return a.Name == b.Name && a.Label == b.Label && a.IsNullable == b.IsNullable && types.Identical(a.Type, b.Type)
}

func isScan(pkg *load.Package, call *ast.CallExpr) bool {
	callee := pkg.Callee(call.Fun)
	_, isMethodCall := call.Fun.(*ast.SelectorExpr)
	return callee != nil && callee.Name() == "Scan" && isMethodCall && callee.Signature().Recv() != nil &&
		callee.Signature().Variadic() && len(call.Args) > 0
}

// mostForms bounds the lists that a spread one may be, as each append may or may not run.
const mostForms = 8

// destinationsOf returns the lists of arguments that a call of Scan may have, each of another length.
func destinationsOf(pkg *load.Package, decl *ast.FuncDecl, call *ast.CallExpr) (forms [][]ast.Expr) {
	list := pkg.Object(call.Args[0])
	if !call.Ellipsis.IsValid() {
		return [][]ast.Expr{call.Args}
	}
	var valueOf func(e ast.Expr, before []ast.Expr) []ast.Expr
	valueOf = func(e ast.Expr, before []ast.Expr) (items []ast.Expr) {
		switch e := e.(type) {
		case *ast.CompositeLit:
			return e.Elts
		case *ast.CallExpr:
			if types.ExprString(e.Fun) != "append" {
				return nil
			}
			if e.Ellipsis.IsValid() {
				return slices.Concat(valueOf(e.Args[0], before), valueOf(e.Args[1], before))
			}
			return slices.Concat(valueOf(e.Args[0], before), e.Args[1:])
		}
		return before
	}
	forms = [][]ast.Expr{nil}
	for n := range ast.Preorder(decl.Body) {
		assign, _ := n.(*ast.AssignStmt)
		if assign == nil || list == nil || types.ExprString(assign.Lhs[0]) != list.Name() || assign.Pos() < list.Pos() || assign.Pos() > call.Pos() {
			continue
		}
		for _, before := range forms {
			after := valueOf(assign.Rhs[0], before)
			if len(forms) <= mostForms && !slices.ContainsFunc(forms, func(form []ast.Expr) bool { return len(form) == len(after) }) {
				forms = append(forms, after)
			}
		}
	}
	return forms[1:]
}

func rowOf(pkg *load.Package, destinations []ast.Expr, scanner *types.Func) *Row {
	row := &Row{Name: suite.Lower(scanner.Name()) + "Row", Scanner: load.Symbol(scanner)}
	taken, isNamed := map[string]bool{}, false
	for _, arg := range destinations {
		var column Column
		destination := arg
		if wrapper, ok := arg.(*ast.CallExpr); ok && len(wrapper.Args) == 1 {
			destination = wrapper.Args[0]
		} else if pointer, ok := pkg.Info.TypeOf(arg).(*types.Pointer); ok {
			column.Type, column.IsNullable = columnType(pointer.Elem())
		}
		column.IsNullable = column.IsNullable || column.Type == nil
		root, fields := pathOf(destination)
		if owner, ok := named(pkg.Info.TypeOf(root)); ok && len(fields) > 0 && !isNamed {
			row.Name, isNamed = suite.Lower(owner.Name())+"Row", true
		}
		name := strings.Join(fields, "")
		if variable, ok := root.(*ast.Ident); ok && name == "" {
			name = suite.Upper(variable.Name)
		}
		if strings.EqualFold(name, "id") {
			name = "ID"
		}
		if !token.IsExported(name) {
			name = "Value"
		}
		column.Name = suite.Numbered(name, "", func(name string) bool { return taken[name] })
		row.Columns, taken[column.Name] = append(row.Columns, column), true
	}
	return row
}

// pathOf takes &a.b.c apart.
func pathOf(e ast.Expr) (root ast.Expr, fields []string) {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return pathOf(e.X)
	case *ast.SelectorExpr:
		root, fields = pathOf(e.X)
		return root, append(fields, suite.Upper(e.Sel.Name))
	}
	return e, nil
}

func columnType(t types.Type) (_ types.Type, isNullable bool) {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t, _ = columnType(pointer.Elem())
		return t, true
	}
	if scan, _, _ := types.LookupFieldOrMethod(t, true, nil, "Scan"); scan != nil {
		// Such a type as NullString has its value, and then whether that is valid.
		if u, ok := t.Underlying().(*types.Struct); ok && u.NumFields() == 2 && u.Field(1).Name() == "Valid" {
			t, _ = columnType(u.Field(0).Type())
			return t, true
		}
		if object, ok := named(t); ok && object.Name() == "UUID" {
			return t, false
		}
		return nil, true
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u, false
	case *types.Slice:
		return types.NewSlice(types.Universe.Lookup("byte").Type()), false
	}
	if is(t, "time", "Time") {
		return t, false
	}
	return nil, true
}

// Data describes the values of a column. It returns nil if NULL is the only one that is known to suit.
func (c Column) Data() *plan.Type {
	switch {
	case c.Type == nil:
		return nil
	case is(c.Type, "time", "Time"):
		return &plan.Type{Kind: plan.Time}
	case !load.IsPlain(c.Type):
		return cmp.Or(documentType(c.Type, "", 0), &plan.Type{Kind: plan.Bytes})
	}
	return Scalar(c.Type)
}
