package model

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"assay/internal/engine/golang/types/load"
)

// facts is what the package's source shows about how it uses things.
type facts struct {
	program *load.Program
	pkg     *load.Package
	bodies  map[*types.Func]*ast.FuncDecl
	// used lists the objects that the package names, in source order.
	used   []types.Object
	isUsed map[types.Object]bool
	nils   nils
	// touches keeps the answers of touchedBy, and aside that of writtenAside.
	touches map[*types.Func]*touched
	aside   map[types.Object]bool
	// followed holds the fields that the code selects from or stores in, which faults on nil.
	followed map[types.Object]bool
	// written holds the variables and fields that functions change after loading.
	written map[types.Object]bool
	// kept holds the fields whose values the functions work out or check, so that not every value may be valid.
	kept map[types.Object]bool
	// values holds the initialisers of package-level variables, and docs the comments on types.
	values map[types.Object]ast.Expr
	docs   map[types.Object]string
	reads  map[*types.Func]bool
	// compared holds the names that are an operand of ==, != or errors.Is, or a case.
	compared map[string]bool
	// returned holds the objects that a return statement names, and masked the types whose bits the code combines or tests.
	returned map[types.Object]bool
	masked   map[string]bool
	// sorted holds the types whose values the code sorts into cases, by a switch, a table or a range.
	sorted map[string]bool
	hints  hints
}

func gather(program *load.Program) *facts {
	pkg := program.Main
	f := &facts{
		program: program, pkg: pkg, bodies: map[*types.Func]*ast.FuncDecl{}, isUsed: map[types.Object]bool{},
		nils:    nils{compared: map[*types.Var]bool{}, handed: map[*types.Var][]*types.Var{}, ranged: map[*types.Var]bool{}},
		touches: map[*types.Func]*touched{}, sorted: map[string]bool{}, kept: map[types.Object]bool{},
		written: map[types.Object]bool{}, values: map[types.Object]ast.Expr{}, docs: map[types.Object]string{}, reads: map[*types.Func]bool{},
		compared: map[string]bool{}, followed: map[types.Object]bool{}, returned: map[types.Object]bool{}, masked: map[string]bool{},
	}
	pkg.Functions(func(_ *load.File, decl *ast.FuncDecl, function *types.Func) { f.bodies[function] = decl })
	for _, file := range pkg.Files {
		for n := range ast.Preorder(file.Syntax) {
			f.note(n)
			f.noteNils(n)
			f.noteSorted(n)
		}
	}
	pkg.Functions(func(file *load.File, decl *ast.FuncDecl, function *types.Func) {
		if load.Symbol(function) != "init" && !isSetUpCode(file, decl) {
			f.changes(decl.Body, f.markWritten)
			f.markKept(decl.Body)
		}
	})
	f.aside = f.writtenAside()
	return f
}

func (f *facts) note(n ast.Node) {
	switch n := n.(type) {
	case *ast.Ident:
		if object := origin(f.pkg.Info.Uses[n]); object != nil && !f.isUsed[object] {
			f.used, f.isUsed[object] = append(f.used, object), true
		}
	case *ast.SelectorExpr:
		f.followed[origin(f.pkg.Object(n.X))] = true
	case *ast.ReturnStmt:
		for _, result := range n.Results {
			f.returned[f.pkg.Object(result)] = true
		}
	case *ast.AssignStmt:
		f.noteMask(n.Tok, n.Lhs[0])
		if entry, ok := n.Lhs[0].(*ast.IndexExpr); ok {
			f.followed[origin(f.pkg.Object(entry.X))] = true
		}
	case *ast.CaseClause:
		f.noteCompared(n.List...)
	case *ast.BinaryExpr:
		f.noteCompared(n.X, n.Y)
		f.noteMask(n.Op, n)
	case *ast.CallExpr:
		f.hints.note(f.pkg, n)
		if callee := f.pkg.Callee(n.Fun); callee != nil && callee.Name() == "Is" {
			f.noteCompared(n.Args...)
		}
	case *ast.GenDecl:
		for _, spec := range n.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				f.docs[f.pkg.Info.Defs[spec.Name]] = n.Doc.Text() + spec.Doc.Text()
			case *ast.ValueSpec:
				for i, value := range spec.Values {
					f.values[f.pkg.Info.Defs[spec.Names[i]]] = value
				}
			}
		}
	}
}

func (f *facts) noteMask(operator token.Token, e ast.Expr) {
	switch operator {
	case token.AND, token.OR, token.AND_NOT, token.AND_ASSIGN, token.OR_ASSIGN, token.AND_NOT_ASSIGN:
		f.masked[qualifiedName(f.pkg.Info.TypeOf(e))] = true
	}
}

func (f *facts) noteCompared(operands ...ast.Expr) {
	for _, e := range operands {
		if object := f.pkg.Object(e); object != nil {
			f.compared[object.Name()] = true
		}
	}
}

// origin returns the declared object behind one of a generic instance.
func origin(object types.Object) types.Object {
	switch object := object.(type) {
	case *types.Func:
		return object.Origin()
	case *types.Var:
		return object.Origin()
	}
	return object
}

// changes reports each expression whose value a body may change. What sync.Once
// guards is left out: it is part of loading, done late.
func (f *facts) changes(body ast.Node, changed func(ast.Expr)) {
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for _, e := range n.Lhs {
				changed(e)
			}
		case *ast.IncDecStmt:
			changed(n.X)
		case *ast.CallExpr:
			switch callee := f.pkg.Object(n.Fun).(type) {
			case *types.Builtin:
				if slices.Contains([]string{"delete", "copy", "clear", "close"}, callee.Name()) {
					changed(&ast.StarExpr{X: n.Args[0]})
				}
			case *types.Func:
				if load.Qualified(callee) == "sync.Once.Do" {
					return false
				}
				if selector, ok := n.Fun.(*ast.SelectorExpr); ok && f.changesReceiver(callee) {
					changed(&ast.StarExpr{X: selector.X})
				}
			}
		}
		return true
	})
}

var readingMethods = []string{
	"String", "Error", "Len", "Size", "Bytes", "Load", "Lock", "Unlock", "RLock", "RUnlock", "Front", "Back", "Next", "Prev", "Now",
}

func (f *facts) changesReceiver(method *types.Func) bool {
	receiver := method.Signature().Recv()
	switch {
	case receiver == nil:
		return false
	case f.bodies[method.Origin()] != nil:
		return !f.onlyReads(method)
	case isMap(receiver.Type()):
		return slices.Contains([]string{"Set", "Add", "Del", "Delete"}, method.Name())
	case method.Pkg() == nil || slices.Contains([]string{"regexp", "time", "log", "log/slog", "strings", "net/url"}, method.Pkg().Path()):
		return load.Receiver(method) != nil && load.Receiver(method).Obj().Name() == "Builder" && method.Name() != "String"
	}
	if types.IsInterface(receiver.Type()) {
		return !slices.Contains([]string{"String", "Len", "Size", "Now"}, method.Name())
	}
	return load.HasPointerReceiver(method) && !slices.Contains(readingMethods, method.Name())
}

func isMap(t types.Type) bool {
	_, ok := t.Underlying().(*types.Map)
	return ok
}

func (f *facts) isFromLibrary(object types.Object) bool {
	return object.Pkg() != nil && object.Pkg() != f.pkg.Types && !f.program.Owns(object) && !f.program.IsStandard(object.Pkg().Path())
}

// markWritten marks what an expression is a part of. A variable that is set
// once, and whose methods belong to a library, is that library's affair.
func (f *facts) markWritten(e ast.Expr) {
	if star, ok := e.(*ast.StarExpr); ok && f.values[f.pkg.Object(star.X)] != nil {
		t, isNamed := load.Deref(f.pkg.Info.TypeOf(star.X)).(*types.Named)
		if isNamed && !types.IsInterface(t) && f.isFromLibrary(t.Obj()) {
			return
		}
	}
	for ; e != nil; e = holder(e) {
		if object := f.pkg.Object(e); object != nil {
			f.written[origin(object)] = true
		}
	}
}

// markKept notes the fields that a body changes, but for those to which it only copies a parameter.
func (f *facts) markKept(body *ast.BlockStmt) {
	copies := map[ast.Expr]bool{}
	// A copy that comes after a check, or within one, may not take every value.
	for _, statement := range body.List {
		if _, isCheck := statement.(*ast.IfStmt); isCheck {
			break
		}
		if s, ok := statement.(*ast.AssignStmt); ok && s.Tok == token.ASSIGN && len(s.Lhs) == len(s.Rhs) {
			for i, left := range s.Lhs {
				v, _ := f.pkg.Object(s.Rhs[i]).(*types.Var)
				copies[left] = v != nil && v.Kind() == types.ParamVar
			}
		}
	}
	f.changes(body, func(e ast.Expr) {
		if copies[e] {
			return
		}
		for ; e != nil; e = holder(e) {
			f.kept[f.field(e)] = true
		}
	})
}

// holder returns the expression that e is a part of, or nil.
func holder(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return e.X
	case *ast.IndexExpr:
		return e.X
	case *ast.StarExpr:
		return e.X
	}
	return nil
}

// onlyReads reports whether a function of the package changes nothing but its
// own local variables.
func (f *facts) onlyReads(function *types.Func) bool {
	function = function.Origin()
	reads, known := f.reads[function]
	decl := f.bodies[function]
	if known || decl == nil {
		return reads
	}
	f.reads[function], reads = true, true
	f.changes(decl.Body, func(e ast.Expr) {
		root := e
		for holder(root) != nil {
			root = holder(root)
		}
		v, _ := f.pkg.Object(root).(*types.Var)
		switch {
		case v == nil, root == e && v.Kind() != types.PackageVar:
		case v.Kind() == types.LocalVar && !load.IsPointer(v.Type()):
		case v.Kind() == types.RecvVar && isField(e, root) && !load.IsPointer(v.Type()):
		default:
			reads = false
		}
	})
	for n := range ast.Preorder(decl.Body) {
		switch n := n.(type) {
		case *ast.SendStmt, *ast.GoStmt:
			reads = false
		case *ast.UnaryExpr:
			reads = reads && n.Op != token.ARROW
		}
	}
	f.reads[function] = reads
	return reads
}

func isField(e, of ast.Expr) bool {
	selector, ok := e.(*ast.SelectorExpr)
	return ok && selector.X == of
}

// reachedFrom returns the functions that the given ones name, at any remove.
func (f *facts) reachedFrom(roots []*types.Func) map[*types.Func]bool {
	reached := map[*types.Func]bool{}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		decl := f.bodies[queue[0]]
		if decl == nil {
			continue
		}
		for n := range ast.Preorder(decl.Body) {
			name, _ := n.(*ast.Ident)
			if callee, ok := origin(f.pkg.Info.Uses[name]).(*types.Func); ok && !reached[callee] {
				reached[callee], queue = true, append(queue, callee)
			}
		}
	}
	return reached
}
