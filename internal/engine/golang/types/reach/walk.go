package reach

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"assay/internal/engine/golang/types/effects"
	"assay/internal/engine/golang/types/load"
)

// walker gathers the facts of one piece of code into its node.
type walker struct {
	*Graph
	pkg  *load.Package
	node *Node
	// once says that the code is what a sync.Once runs, or fills a variable on first use.
	once bool
	// stack holds the syntax around the place being visited, outermost first.
	stack []ast.Node
}

func (g *Graph) walk(pkg *load.Package) {
	pkg.Functions(func(_ *load.File, decl *ast.FuncDecl, function *types.Func) {
		node := g.Node(function)
		if load.Symbol(function) == "init" {
			node = &Node{Loads: true}
			g.loaders, g.startUp[pkg] = append(g.loaders, node), append(g.startUp[pkg], node)
		}
		if node != nil {
			(&walker{Graph: g, pkg: pkg, node: node}).walk(decl.Body)
		}
	})
	for _, f := range pkg.Files {
		for _, decl := range load.Only[*ast.GenDecl](f.Syntax.Decls) {
			g.walkValues(pkg, f, decl)
		}
	}
}

// walkValues reads the declarations of variables and constants.
func (g *Graph) walkValues(pkg *load.Package, f *load.File, decl *ast.GenDecl) {
	for _, spec := range load.Only[*ast.ValueSpec](decl.Specs) {
		for i, name := range spec.Names {
			node := g.Node(pkg.Info.Defs[name])
			if node == nil {
				node = &Node{Loads: true}
			}
			if decl.Tok == token.VAR {
				g.loaders, g.startUp[pkg] = append(g.loaders, node), append(g.startUp[pkg], node)
			}
			w := &walker{Graph: g, pkg: pkg, node: node}
			if spec.Type != nil {
				w.walk(spec.Type)
			}
			if g.embedsOverlay(f.Path, decl.Doc, spec.Doc) {
				node.Reads = append(node.Reads, Read{Name: name.Name, Senses: effects.Settings})
			}
			if len(spec.Values) == 0 {
				continue
			}
			value := spec.Values[min(i, len(spec.Values)-1)]
			w.walk(value)
			if v := node.Variable; v != nil {
				v.Initial = pkg.Info.Types[value].Value
				v.Computed = v.Initial == nil
			}
		}
	}
}

func (w *walker) walk(root ast.Node) {
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		w.stack = stack
		switch n := n.(type) {
		case *ast.FuncLit:
			return w.literal(n)
		case *ast.IfStmt:
			return w.branch(n)
		case *ast.GoStmt:
			w.node.Concurrent = true
		case *ast.CallExpr:
			w.call(n)
		case *ast.Ident:
			w.name(n)
		}
		return true
	})
}

// parent returns the syntax that holds the place being visited, up levels further out.
func (w *walker) parent(up int) ast.Node {
	if up >= len(w.stack) {
		return nil
	}
	return w.stack[len(w.stack)-1-up]
}

// literal gives a function literal a node of its own if it runs at another time
// than the code around it. It reports whether the literal is still to be walked.
func (w *walker) literal(e *ast.FuncLit) bool {
	call, _ := w.parent(0).(*ast.CallExpr)
	once := call != nil && w.isOnce(call)
	if !w.node.Loads && !once {
		return true
	}
	inner := &walker{Graph: w.Graph, pkg: w.pkg, node: &Node{}, once: once || w.once}
	if call != nil && ast.Unparen(call.Fun) == e {
		inner.node.Loads = w.node.Loads
	} else if w.node.Loads {
		w.store(w.pkg.Info.TypeOf(e), inner.node)
	}
	inner.walk(e.Body)
	w.node.Links = append(w.node.Links, Link{Pos: e.Pos(), To: inner.node, Runs: call != nil})
	if once {
		w.loaders = append(w.loaders, inner.node)
	}
	return false
}

// branch takes "if v == nil { v = ... }" in another package for a sync.Once. It reports whether the statement is still to be walked.
// The tests of the main package can set v, and so reach both ways.
func (w *walker) branch(s *ast.IfStmt) bool {
	object := w.filledIfNil(s)
	if object == nil || object.Exported() || w.node.Loads || w.pkg == w.program.Main {
		return true
	}
	w.variable(object).OnFirstUse = true
	inner := &walker{Graph: w.Graph, pkg: w.pkg, node: &Node{}, once: true}
	inner.walk(s.Body)
	w.node.Links, w.loaders = append(w.node.Links, Link{Pos: s.Pos(), To: inner.node, Runs: true}), append(w.loaders, inner.node)
	return false
}

// filledIfNil returns the package variable that a statement assigns to if it is nil, or nil.
func (w *walker) filledIfNil(s *ast.IfStmt) *types.Var {
	test, isTest := s.Cond.(*ast.BinaryExpr)
	if !isTest || test.Op != token.EQL || !w.pkg.Info.Types[test.Y].IsNil() || s.Init != nil || s.Else != nil {
		return nil
	}
	object, _ := w.pkg.Object(test.X).(*types.Var)
	fills := func(assign *ast.AssignStmt) bool { return w.pkg.Object(assign.Lhs[0]) == object }
	if object == nil || object.Kind() != types.PackageVar || !slices.ContainsFunc(load.Only[*ast.AssignStmt](s.Body.List), fills) {
		return nil
	}
	return object
}

func (w *walker) isOnce(call *ast.CallExpr) bool {
	callee := w.pkg.Callee(call.Fun)
	return callee != nil && load.Qualified(callee) == "sync.Once.Do"
}

func (w *walker) store(t types.Type, node *Node) {
	if t != nil {
		w.stored[signatureOf(t)] = append(w.stored[signatureOf(t)], node)
	}
}

// call notes the interfaces that a call hands values to, and a call of what a field or a table holds.
func (w *walker) call(e *ast.CallExpr) {
	given := w.pkg.Info.Types[e.Fun]
	if given.Type == nil || !given.IsValue() {
		return
	}
	signature, ok := given.Type.Underlying().(*types.Signature)
	if !ok {
		return
	}
	for param := range signature.Params().Variables() {
		w.noteContract(param.Type())
	}
	switch callee := w.pkg.Object(e.Fun).(type) {
	case *types.Func:
		for _, arg := range e.Args {
			if text := w.pkg.Text(arg); text != "" && w.Node(callee) != nil {
				w.passed = append(w.passed, passedText{text, w.Node(callee)})
			}
		}
		return
	case *types.Var:
		// Whoever passes a function has named it, and a variable links to its own.
		if callee.Kind() == types.ParamVar || callee.Kind() == types.PackageVar {
			return
		}
	}
	if _, isLiteral := ast.Unparen(e.Fun).(*ast.FuncLit); !isLiteral {
		w.node.indirect = append(w.node.indirect, indirectCall{e.Pos(), signatureOf(signature)})
	}
}

// whole returns the expression that a name ends, such as pkg.Name, and how many levels out that is.
func (w *walker) whole(name *ast.Ident) (ast.Expr, int) {
	if selector, ok := w.parent(0).(*ast.SelectorExpr); ok && selector.Sel == name {
		return selector, 1
	}
	return name, 0
}

func (w *walker) name(name *ast.Ident) {
	object := w.pkg.Info.Uses[name]
	if object == nil || Key(object) == "" {
		return
	}
	e, up := w.whole(name)
	call, _ := w.parent(up).(*ast.CallExpr)
	if object.Pkg() != nil && !load.Local(w.program.All[object.Pkg().Path()]) {
		w.library(object, e, call)
	}
	link := Link{Pos: name.Pos(), To: w.Node(object), Runs: true}
	switch object := object.(type) {
	case *types.Var:
		w.use(w.variable(object), e, up)
		link.To = w.Node(object)
		if told := w.toldTo(e, up); told != nil {
			link.Told, link.Method = true, w.Node(w.pkg.Object(told.Fun))
		}
	case *types.TypeName:
		link.Runs = false
	case *types.Func:
		if receiver := object.Signature().Recv(); receiver != nil {
			w.noteContract(receiver.Type())
		}
		link.Runs = call != nil || !w.node.Loads || w.parent(up) == nil
		if node := w.Node(object); node != nil && w.node.Loads && (call == nil || call.Fun != e) {
			w.store(object.Type(), node)
		}
	}
	if link.To != nil {
		w.node.Links = append(w.node.Links, link)
	}
}
