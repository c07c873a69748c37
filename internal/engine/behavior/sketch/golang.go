package sketch

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

type golang struct {
	*File
	positions *token.FileSet
	text      string
	depth     int
}

func lowerGo(f *File, text string) *Expr {
	g := &golang{File: f, positions: token.NewFileSet(), text: text}
	f.stars = sync.OnceValue(func() (paths []string) {
		entries, _ := os.ReadDir(filepath.Dir(f.Path))
		for _, entry := range entries {
			if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				paths = append(paths, filepath.Join(filepath.Dir(f.Path), name))
			}
		}
		return paths
	})
	// After a syntax error the tree holds what could be read.
	tree, _ := parser.ParseFile(g.positions, f.Path, text, parser.ParseComments|parser.SkipObjectResolution)
	return &Expr{Items: lowerAll(g, tree.Decls)}
}

func lowerAll[N ast.Node](g *golang, nodes []N) []*Expr {
	items := make([]*Expr, len(nodes))
	for i, n := range nodes {
		items[i] = g.lower(n)
	}
	return items
}

func (g *golang) at(pos token.Pos) token.Position { return g.positions.PositionFor(pos, false) }

func (g *golang) lower(node ast.Node) *Expr {
	if node == nil {
		return nil
	}
	from := g.at(node.Pos())
	e := &Expr{Source: g.text[from.Offset:max(from.Offset, g.at(node.End()).Offset)], Line: from.Line, file: g.File}
	switch n := node.(type) {
	case *ast.ParenExpr:
		return g.lower(n.X)
	case *ast.UnaryExpr:
		if e = g.lower(n.X); n.Op == token.SUB && e.Is(Literal) {
			e.Text = "-" + e.Text
		}
	case *ast.StarExpr:
		return g.lower(n.X)
	case *ast.BasicLit:
		if number, err := strconv.ParseFloat(n.Value, 64); err == nil {
			e.Kind, e.Text = Literal, strconv.FormatFloat(number, 'f', -1, 64)
		} else if text, err := strconv.Unquote(n.Value); err == nil {
			e.Kind, e.Text = Text, text
		}
	case *ast.Ident:
		if e.Kind, e.Text = Name, n.Name; n.Name == "true" || n.Name == "false" {
			e.Kind = Literal
		}
	case *ast.SelectorExpr:
		e.Kind, e.Text, e.Of = Name, n.Sel.Name, g.lower(n.X)
	case *ast.BinaryExpr:
		if n.Op == token.ADD {
			return g.sum(e, lowerAll(g, termsOf(n)))
		}
		e.Items = lowerAll(g, []ast.Expr{n.X, n.Y})
	case *ast.CallExpr:
		g.call(e, n)
	case *ast.CompositeLit:
		g.composite(e, n)
	case *ast.ArrayType:
		e.Kind, e.Text, e.Items = Call, "list", []*Expr{g.lower(n.Elt)}
	case *ast.MapType:
		e.Kind, e.Text = Name, "dict"
	case *ast.StructType:
		e.Kind, e.Fields = Record, g.fields(n.Fields)
	case *ast.FuncLit:
		g.function(e, n.Type, n.Body)
	case *ast.FuncDecl:
		g.function(e, n.Type, n.Body)
		e.Text = n.Name.Name
		g.declare(n, n.Name.Name, e, n.Doc)
		if receiver := g.fields(n.Recv); len(receiver) > 0 {
			g.Decls[len(g.Decls)-1].Owner, _, _ = strings.Cut(receiver[0].Type.Source, "[")
		}
	case *ast.GenDecl:
		g.declarations(e, n)
	case *ast.AssignStmt:
		if e.Items = lowerAll(g, n.Rhs); n.Tok == token.DEFINE {
			g.declare(n, g.lower(n.Lhs[0]).Text, e.Items[0], nil)
		}
	case *ast.IfStmt:
		guard := &Expr{Kind: If, Source: g.lower(n.Cond).Source, Line: e.Line, Items: []*Expr{g.lower(n.Body)}}
		e.Items = []*Expr{g.lower(n.Init), guard, g.lower(n.Else)}
	case *ast.ReturnStmt:
		e.Kind, e.Items = Return, lowerAll(g, n.Results)
	default:
		ast.Inspect(node, func(child ast.Node) bool {
			if child != node && child != nil {
				e.Items = append(e.Items, g.lower(child))
			}
			return child == node
		})
	}
	return e
}

func (g *golang) declare(n ast.Node, name string, value *Expr, doc *ast.CommentGroup) {
	value.Doc = strings.TrimSpace(doc.Text())
	g.Decls = append(g.Decls, Decl{Name: name, Doc: value.Doc, Value: value, Line: g.at(n.Pos()).Line, EndLine: g.at(n.End()).Line, Local: g.depth > 0})
}

func (g *golang) declarations(e *Expr, n *ast.GenDecl) {
	for _, spec := range n.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			g.declare(spec, spec.Name.Name, g.lower(spec.Type), cmp.Or(spec.Doc, n.Doc))
		case *ast.ValueSpec:
			for i, value := range lowerAll(g, spec.Values[:min(len(spec.Values), len(spec.Names))]) {
				g.declare(spec, spec.Names[i].Name, value, cmp.Or(spec.Doc, n.Doc))
				e.Items = append(e.Items, value)
			}
		}
	}
}

func (g *golang) function(e *Expr, signature *ast.FuncType, body *ast.BlockStmt) {
	e.Kind, e.Fields = Function, g.fields(signature.Params)
	if body != nil {
		g.depth++
		e.Items = lowerAll(g, body.List)
		g.depth--
	}
}

func (g *golang) fields(list *ast.FieldList) (fields []Field) {
	if list == nil {
		return nil
	}
	for _, f := range list.List {
		field := Field{Key: "...", Type: g.lower(f.Type), Doc: strings.TrimSpace(cmp.Or(f.Doc, f.Comment).Text())}
		if f.Tag != nil {
			field.Tag, _ = strconv.Unquote(f.Tag.Value)
		}
		if len(f.Names) == 0 {
			fields = append(fields, field)
		}
		for _, name := range f.Names {
			field.Key = name.Name
			fields = append(fields, field)
		}
	}
	return fields
}

var verb = regexp.MustCompile(`%[-+# 0-9.]*[a-zA-Z%]`)

func (g *golang) call(e *Expr, n *ast.CallExpr) {
	callee := g.lower(n.Fun)
	if e.Kind, e.Of, e.Items = Call, callee, lowerAll(g, n.Args); callee.Is(Name) {
		e.Text, e.Of = callee.Text, callee.Of
	}
	if !e.Is(Call, "Sprintf", "Errorf") || len(e.Items) == 0 || !e.Items[0].Is(Text) {
		return
	}
	format, operands := e.Items[0], e.Items[1:]
	format.Text = verb.ReplaceAllStringFunc(format.Text, func(found string) string {
		if found == "%%" || len(operands) == 0 {
			return found[:1]
		}
		name := hole(operands[0].Source)
		format.Holes, operands = append(format.Holes, name), operands[1:]
		if strings.HasSuffix(found, "q") {
			return `"{` + name + `}"`
		}
		return "{" + name + "}"
	})
	if e.Text == "Sprintf" {
		*e = *format
	}
}

func (g *golang) composite(e *Expr, n *ast.CompositeLit) {
	e.Kind = List
	for _, element := range n.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			e.Kind, e.Fields = Object, append(e.Fields, Field{Key: g.lower(pair.Key).Text, Value: g.lower(pair.Value)})
		} else {
			e.Items = append(e.Items, g.lower(element))
		}
	}
	if of := g.lower(n.Type); of.Is(Name) {
		e.Text = of.Text
	}
}

// termsOf lists what a chain of additions adds up.
func termsOf(e ast.Expr) []ast.Expr {
	if sum, ok := e.(*ast.BinaryExpr); ok && sum.Op == token.ADD {
		return append(termsOf(sum.X), sum.Y)
	}
	return []ast.Expr{e}
}
