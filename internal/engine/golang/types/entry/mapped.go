package entry

import (
	"cmp"
	"go/ast"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/golang/adapters/libraries"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/suite"
)

// Filled returns the argument into which a call scans the reply to its own query, or nil.
// It goes by the function's name and form, so that a project's wrapper of a mapper counts too.
func Filled(pkg *load.Package, call *ast.CallExpr) (destination ast.Expr, isList bool) {
	callee := pkg.Callee(call.Fun)
	fills := func(mapper *adapter.Mapper) bool { return slices.Contains(mapper.Fills, callee.Name()) }
	if callee == nil || !callee.Signature().Variadic() || !slices.ContainsFunc(libraries.Mappers, fills) {
		return nil, false
	}
	params := callee.Signature().Params()
	for i := range min(params.Len(), len(call.Args)) {
		contract, isInterface := params.At(i).Type().Underlying().(*types.Interface)
		if pointer, isPointer := pkg.Info.TypeOf(call.Args[i]).(*types.Pointer); isPointer && isInterface && contract.Empty() {
			_, isSlice := pointer.Elem().Underlying().(*types.Slice)
			return call.Args[i], isSlice && strings.HasPrefix(callee.Name(), "Select")
		}
	}
	return nil, false
}

// mappedRows returns the row that a call has a mapper fill in, if it is such a call.
func mappedRows(program *load.Program, pkg *load.Package, decl *ast.FuncDecl, call *ast.CallExpr, scanner *types.Func) []*Row {
	at := slices.IndexFunc(libraries.Mappers, func(mapper *adapter.Mapper) bool { return program.All[mapper.Path] != nil })
	callee := pkg.Callee(call.Fun)
	if at < 0 || callee == nil {
		return nil
	}
	mapper := libraries.Mappers[at]
	destination, isList := Filled(pkg, call)
	_, isMethodCall := call.Fun.(*ast.SelectorExpr)
	if callee.Name() == mapper.ScansStruct && isMethodCall && len(call.Args) == 1 {
		destination = call.Args[0]
	}
	if destination == nil || !load.IsPointer(pkg.Info.TypeOf(destination)) {
		return nil
	}
	t := load.Deref(pkg.Info.TypeOf(destination))
	if isList {
		t = t.Underlying().(*types.Slice).Elem()
	}
	row := &Row{Name: suite.Lower(scanner.Name()) + "Row", Scanner: load.Symbol(scanner)}
	if plain, isNullable := columnType(t); plain != nil {
		row.Columns = []Column{{Name: "Value", Type: plain, IsNullable: isNullable}}
		return []*Row{row}
	}
	if owner, ok := named(t); ok {
		row.Name = suite.Lower(owner.Name()) + "Row"
	}
	if row.Columns = selected(labelled(t, mapper.Tag), textsIn(pkg, decl)); len(row.Columns) == 0 {
		return nil
	}
	return []*Row{row}
}

// labelled returns a column for each field of a struct, and of the structs that it embeds, whose values are known.
func labelled(t types.Type, tag string) (columns []Column) {
	fields, ok := load.Deref(t).Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	var embedded []Column
	for i, field := range slices.Collect(fields.Fields()) {
		label, _, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get(tag), ",")
		plain, isNullable := columnType(field.Type())
		switch {
		case label == "-":
		case field.Embedded() && plain == nil && label == "" && !load.IsPointer(field.Type()):
			embedded = append(embedded, labelled(field.Type(), tag)...)
		case field.Exported() && plain != nil && !isList(field.Type()):
			columns = append(columns, Column{Name: field.Name(), Label: cmp.Or(label, strings.ToLower(field.Name())), Type: plain, IsNullable: isNullable})
		}
	}
	for _, column := range embedded {
		if !slices.ContainsFunc(columns, func(own Column) bool { return own.Name == column.Name || own.Label == column.Label }) {
			columns = append(columns, column)
		}
	}
	return columns
}

// isList reports whether a type is a slice of anything but bytes, which no column fills.
func isList(t types.Type) bool {
	list, isSlice := t.Underlying().(*types.Slice)
	return isSlice && !types.Identical(list.Elem().Underlying(), types.Typ[types.Byte])
}

// textsIn joins the constant strings that a function has or names, in lower case and without their conditions.
func textsIn(pkg *load.Package, decl *ast.FuncDecl) string {
	var all strings.Builder
	for n := range ast.Preorder(decl.Body) {
		if e, ok := n.(ast.Expr); ok && pkg.Text(e) != "" {
			all.WriteString(" " + condition.ReplaceAllString(pkg.Text(e), "$1"))
		}
	}
	return strings.ToLower(all.String())
}

var (
	condition  = regexp.MustCompile(`(?is)\bwhere\b.*?(\breturning\b|$)`)
	selectsAll = regexp.MustCompile(`[ .]\*(\s|,|$)`)
	word       = regexp.MustCompile(`\w+`)
)

// selected keeps the columns that some SQL names, unless it may ask for others too.
func selected(columns []Column, sql string) []Column {
	words := word.FindAllString(sql, -1)
	named := slices.DeleteFunc(slices.Clone(columns), func(column Column) bool { return !slices.Contains(words, strings.ToLower(column.Label)) })
	if len(named) == 0 || selectsAll.MatchString(sql) {
		return columns
	}
	return named
}

// DriverName returns the one with which the nearest code opens a mapper's database. It decides how placeholders are written.
func DriverName(program *load.Program, mapper *adapter.Mapper) string {
	for _, pkg := range program.Local {
		// A package with several drivers names each one's files alike.
		files := slices.Clone(pkg.Files)
		slices.SortStableFunc(files, func(a, b *load.File) int { return program.Nearness(b.Path) - program.Nearness(a.Path) })
		for _, f := range files {
			if name := driverIn(pkg, f, mapper); name != "" {
				return name
			}
		}
	}
	return "scripted"
}

func driverIn(pkg *load.Package, f *load.File, mapper *adapter.Mapper) string {
	for n := range ast.Preorder(f.Syntax) {
		call, _ := n.(*ast.CallExpr)
		if call == nil {
			continue
		}
		callee := pkg.Callee(call.Fun)
		if callee == nil || callee.Pkg() == nil || callee.Pkg().Path() != mapper.Path || !slices.Contains(mapper.Openers, callee.Name()) {
			continue
		}
		at := slices.IndexFunc(slices.Collect(callee.Signature().Params().Variables()), func(param *types.Var) bool { return load.IsPlain(param.Type()) })
		if at < len(call.Args) && pkg.Text(call.Args[at]) != "" {
			return pkg.Text(call.Args[at])
		}
	}
	return ""
}
