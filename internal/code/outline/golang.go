package outline

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"strconv"

	"assay/internal/code/tree"
	"assay/internal/tests"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// golang reads Go.
type golang struct {
	*builder
	text   []byte
	tokens *token.File
	// lead is the length of the package clause put before a piece of a file.
	lead int
	// outputs are those of the examples in the text.
	outputs map[string]string
	// prefixes holds those of the groups of routes, by variable. requested is the address whose request has just been noted.
	prefixes  map[string]string
	requested ast.Expr
}

var (
	// implicitInGo are the methods of the standard library's interfaces, which
	// it calls on values that it is given.
	implicitInGo = regexp.MustCompile(`^(?:String|GoString|Error|Format|Unwrap|Is|As|Len|Less|Swap|Push|Pop|Read|Write|Close|` +
		`ReadFrom|WriteTo|ServeHTTP|RoundTrip|Scan|Value|LogValue|(?:Unm|M)arshal\w*|Gob(?:En|De)code)$`)
)

func parseGo(b *builder, text []byte) {
	g := &golang{builder: b, prefixes: map[string]string{}}
	if file, ok := g.parse(text); ok {
		g.read(file)
		return
	}
	b.file.Broken = true
	clause := ""
	for _, piece := range pieces(text) {
		g.lead = len(clause)
		file, _ := g.parse(append([]byte(clause), piece...))
		g.read(file)
		clause = "package _;"
		b.origin.Start, b.origin.Line = b.origin.Start+len(piece), b.origin.Line+bytes.Count(piece, []byte("\n"))
	}
}

func (g *golang) parse(text []byte) (*ast.File, bool) {
	files, mode := token.NewFileSet(), parser.SkipObjectResolution
	if g.Tests {
		mode |= parser.ParseComments // An example states its output in one.
	}
	// Given a []byte, even a nil one, the parser returns a file however broken.
	file, err := parser.ParseFile(files, "", text, mode)
	files.Iterate(func(f *token.File) bool { g.tokens = f; return false })
	g.text = text
	return file, err == nil
}

func (g *golang) span(n ast.Node) Span {
	start, end := g.tokens.Offset(n.Pos()), g.tokens.Offset(n.End())
	if end < start {
		end = len(g.text)
	}
	// Lines are counted as they are in the file, whatever //line comments say.
	line := func(offset int) int { return g.tokens.PositionFor(g.tokens.Pos(offset), false).Line + g.origin.Line }
	shift := g.origin.Start - g.lead
	return Span{max(start, g.lead) + shift, max(end, g.lead) + shift, line(start), line(end)}
}

func (g *golang) source(n ast.Node) []byte {
	start := g.tokens.Offset(n.Pos())
	return g.text[start:max(start, g.tokens.Offset(n.End()))]
}

func (g *golang) read(file *ast.File) {
	if g.Tests {
		g.outputs = tree.ExampleOutputs(file)
	}
	if g.file.Package == "" {
		g.file.Package = file.Name.Name
	}
	for _, d := range file.Decls {
		g.atLoad = true
		switch d := d.(type) {
		case *ast.FuncDecl:
			g.funcDecl(d)
		case *ast.GenDecl:
			g.genDecl(d)
		}
	}
}

func (g *golang) genDecl(d *ast.GenDecl) {
	var previous *ast.ValueSpec
	for _, spec := range d.Specs {
		switch s := spec.(type) {
		case *ast.ImportSpec:
			g.importSpec(s)
		case *ast.TypeSpec:
			g.typeSpec(s)
		case *ast.ValueSpec:
			// A constant with no value repeats the one before it.
			if previous == nil || s.Type != nil || len(s.Values) > 0 {
				previous = s
			}
			for i, name := range s.Names {
				decl := Decl{Symbol: name.Name, Kind: Variable, Span: g.span(s), Name: g.span(name), Public: name.IsExported()}
				g.declare(decl, func() Path { return g.valueOf(previous, i) })
			}
		}
	}
}

func (g *golang) importSpec(s *ast.ImportSpec) {
	path, _ := strconv.Unquote(s.Path.Value)
	module := g.load(path)
	switch {
	case s.Name == nil:
		g.alias(resolve.GoName(path), module)
	case s.Name.Name == ".":
		g.file.Stars = append(g.file.Stars, path)
	default:
		g.alias(s.Name.Name, module)
	}
}

func (g *golang) typeSpec(s *ast.TypeSpec) {
	d := Decl{Symbol: s.Name.Name, Kind: Class, Span: g.span(s), Name: g.span(s.Name), Public: s.Name.IsExported()}
	var bases []Path
	_, d.Abstract = s.Type.(*ast.InterfaceType)
	g.declare(d, func() Path {
		fields, isStruct := s.Type.(*ast.StructType)
		switch {
		case s.Assign.IsValid():
			bases = append(bases, g.typeName(s.Type))
		case isStruct:
			for _, field := range fields.Fields.List {
				typ := g.typeName(field.Type)
				if len(field.Names) == 0 {
					bases = append(bases, typ)
				}
				for _, name := range field.Names {
					if typ != Plain && typ != Unknown {
						at := g.span(name)
						g.file.Decls = append(g.file.Decls, Decl{Symbol: d.Symbol + "." + name.Name, Kind: Field, Span: at, Name: at, Type: instance(typ)})
					}
				}
			}
		}
		if !d.Abstract {
			g.visit(s.Type)
		}
		return Unknown
	}).Bases = pack(bases)
}

func (g *golang) funcDecl(f *ast.FuncDecl) {
	name := f.Name.Name
	d := Decl{Symbol: name, Span: g.span(f), Name: g.span(f.Name), Public: f.Name.IsExported(), Abstract: f.Body == nil}
	if f.Recv != nil && len(f.Recv.List) > 0 {
		receiver := g.typeName(f.Recv.List[0].Type)
		d.Kind, d.Symbol = Method, string(receiver)+"."+name
		d.Implicit = d.Public && (g.Tests || implicitInGo.MatchString(name))
		d.Public = d.Public && ast.IsExported(string(receiver))
	}
	role := g.roleOf(f)
	if f.Recv == nil && name == "init" || role == tests.Main {
		g.funcValue(nil, f.Type, f.Body)
		return
	}
	if role == tests.Single {
		if g.skipsItself(string(g.source(f))) {
			return
		}
		d.Kind = Test
		if f.Recv != nil {
			// Its name starts with that of the test that runs its suite, which may be in another file.
			d.Symbol, d.Computed = tests.Computed+"/"+name, true
		}
	}
	if g.Bodies && f.Body != nil {
		d.Body = g.statements(f.Body.List)
	}
	g.inTest = d.Kind == Test
	g.declare(d, func() Path { return g.funcValue(f.Recv, f.Type, f.Body) })
	g.inTest = false
}

func (g *golang) roleOf(f *ast.FuncDecl) tests.Role {
	if !g.Tests {
		return tests.NoRole
	}
	function := tests.Function{Language: project.Go, Name: f.Name.Name, Method: f.Recv != nil}
	_, function.Output = g.outputs[f.Name.Name]
	if f.Type.Params.NumFields() > 0 {
		function.Handle = string(g.source(f.Type.Params.List[0].Type))
	}
	return function.Role()
}

// statements lists a block for coverage to be laid over.
func (g *golang) statements(list []ast.Stmt) []Statement {
	var statements []Statement
	for _, s := range list {
		switch s := s.(type) {
		case *ast.EmptyStmt:
		case *ast.BlockStmt:
			statements = append(statements, g.statements(s.List)...)
		case *ast.LabeledStmt:
			statements = append(statements, g.statements([]ast.Stmt{s.Stmt})...)
		default:
			statement := Statement{Span: g.span(s), Blocks: g.blocks(s)}
			if branch, ok := s.(*ast.IfStmt); ok && branch.Else == nil {
				statement.Stops = neverFalse(string(g.source(branch.Cond)))
			}
			statements = append(statements, statement)
		}
	}
	return statements
}

func (g *golang) blocks(s ast.Stmt) []Block {
	var blocks []Block
	add := func(unmet string, list ...ast.Stmt) bool {
		blocks = append(blocks, Block{unmet, g.statements(list)})
		return false
	}
	clause := func(n ast.Node, colon token.Pos, isDefault bool, body []ast.Stmt) bool {
		if isDefault {
			return add(neverDefault, body...)
		}
		text := g.source(n)
		return add(neverMatched(string(text[:min(len(text), int(colon-n.Pos()))])), body...)
	}
	ast.Inspect(s, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.IfStmt:
			add(neverTrue(string(g.source(n.Cond))), n.Body)
			return n.Else != nil && add(neverFalse(string(g.source(n.Cond))), n.Else)
		case *ast.ForStmt:
			if n.Cond == nil {
				return add(neverLooped, n.Body)
			}
			return add(neverTrue(string(g.source(n.Cond))), n.Body)
		case *ast.RangeStmt:
			return add(alwaysEmpty(string(g.source(n.X))), n.Body)
		case *ast.CaseClause:
			return clause(n, n.Colon, n.List == nil, n.Body)
		case *ast.CommClause:
			return clause(n, n.Colon, n.Comm == nil, n.Body)
		case *ast.FuncLit:
			return add(neverCalled, n.Body)
		}
		return true
	})
	return blocks
}
