package tree

import (
	"cmp"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/workspace/resolve"
)

// goFile lowers one Go file.
type goFile struct {
	positions *token.FileSet
	text      string
	// types are the file's own, which a table's rows take their fields from.
	types map[string]ast.Expr
}

// ParseGo is Parse for Go, which is quick and cannot fail.
func ParseGo(text []byte) *Node {
	g := &goFile{token.NewFileSet(), string(text), map[string]ast.Expr{}}
	body := New(Block, "")
	file, _ := parser.ParseFile(g.positions, "", text, parser.ParseComments|parser.SkipObjectResolution)
	if file == nil {
		return body
	}
	ast.Inspect(file, func(n ast.Node) bool {
		if spec, ok := n.(*ast.TypeSpec); ok {
			g.types[spec.Name.Name] = spec.Type
		}
		return true
	})
	body.Kids = lowerAll(g, file.Decls)
	outputs := ExampleOutputs(file)
	for _, f := range body.Kids {
		if output, stated := outputs[f.Text]; stated && f.Kind == Function {
			printed := New(Operation, "==", New(Name, "output"), String(output))
			f.Kids[1], f.Kids[2] = New(Block, "", f.Kids[1], New(Assertion, "", printed)), New(Name, StatesOutput)
		}
	}
	return body
}

// ExampleOutputs returns the output of each example function that states one, as go test
// reads it. The file must have been parsed with its comments.
func ExampleOutputs(file *ast.File) map[string]string {
	outputs := map[string]string{}
	for _, example := range doc.Examples(file) {
		if example.Output != "" || example.EmptyOutput {
			outputs["Example"+example.Name] = example.Output
		}
	}
	return outputs
}

func lowerAll[T ast.Node](g *goFile, nodes []T) []*Node {
	return lowerEach(nodes, func(n T) *Node { return g.lower(n) })
}

func (g *goFile) lower(n ast.Node) *Node {
	if n == nil {
		return Nothing
	}
	return g.placed(g.statement(n), n)
}

// placed gives a node the place and text of its syntax.
func (g *goFile) placed(lowered *Node, n ast.Node) *Node {
	copied := *lowered
	start, end := g.positions.PositionFor(n.Pos(), false), g.positions.PositionFor(n.End(), false)
	copied.Line, copied.EndLine, copied.Start = start.Line, end.Line, start.Offset
	if start.Offset <= end.Offset && end.Offset <= len(g.text) {
		copied.Source = g.text[start.Offset:end.Offset]
	}
	return &copied
}

// several makes one node of the sides of a, b := f().
func several(nodes []*Node) *Node {
	if len(nodes) == 1 {
		return nodes[0]
	}
	return New(List, "", nodes...)
}

func (g *goFile) statement(n ast.Node) *Node {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return g.function(n)
	case *ast.ImportSpec:
		specifier, _ := strconv.Unquote(n.Path.Value)
		local := resolve.GoName(specifier)
		if n.Name != nil {
			local = n.Name.Name
		}
		return importAs(syntax.Binding{Specifier: specifier, Name: syntax.Whole, As: local})
	case *ast.GenDecl:
		specs := lowerAll(g, n.Specs)
		for _, spec := range specs {
			spec.Doc = cmp.Or(spec.Doc, docOf(n.Doc))
		}
		return New(Block, "", specs...)
	case *ast.TypeSpec:
		return &Node{Kind: Assign, Text: "type", Kids: []*Node{g.lower(n.Name), g.lower(n.Type)}, Doc: docOf(n.Doc)}
	case *ast.ValueSpec:
		values := lowerAll(g, n.Values)
		if len(values) == 0 {
			for range n.Names {
				zero := New(Operation, "zero", Anything)
				zero.Source = g.lower(n.Type).Source + "{}"
				values = append(values, zero)
			}
		}
		return &Node{Kind: Assign, Text: "declare", Kids: []*Node{several(lowerAll(g, n.Names)), several(values)}, Doc: docOf(n.Doc)}
	case *ast.DeclStmt:
		return g.lower(n.Decl)
	case *ast.ExprStmt:
		return g.lower(n.X)
	case *ast.LabeledStmt:
		return g.lower(n.Stmt)
	case *ast.BlockStmt:
		return New(Block, "scoped", lowerAll(g, n.List)...)
	case *ast.AssignStmt:
		target, value := several(lowerAll(g, n.Lhs)), several(lowerAll(g, n.Rhs))
		if n.Tok == token.DEFINE {
			return New(Assign, "declare", target, value)
		} else if n.Tok != token.ASSIGN {
			value = New(Operation, "after", target, value, Anything)
		}
		return New(Assign, "", target, value)
	case *ast.IncDecStmt:
		target := g.lower(n.X)
		return New(Assign, "", target, New(Operation, "after", target, Anything))
	case *ast.IfStmt:
		return New(Block, "scoped", g.lower(n.Init), g.placed(New(Branch, "", g.lower(n.Cond), g.lower(n.Body), g.lower(n.Else)), n))
	case *ast.SwitchStmt:
		return New(Block, "scoped", g.lower(n.Init), g.cases(n))
	case *ast.RangeStmt:
		return New(Loop, "range", New(List, "", g.lower(n.Key), g.lower(n.Value)), g.lower(n.X), g.lower(n.Body))
	case *ast.ForStmt:
		return New(Loop, "", Nothing, Anything, g.lower(n.Body))
	case *ast.ReturnStmt:
		if len(n.Results) == 0 {
			return New(Leave, "return", Nothing)
		}
		return New(Leave, "return", several(lowerAll(g, n.Results)))
	case *ast.BranchStmt:
		return New(Leave, "continue", Nothing)
	}
	return g.expression(n)
}

// function lowers a declaration. A method is named Type.Name.
func (g *goFile) function(n *ast.FuncDecl) *Node {
	if n.Body == nil {
		return Nothing
	}
	f := New(Function, n.Name.Name, g.parameters(n.Type), g.lower(n.Body), Nothing)
	f.Doc = docOf(n.Doc)
	if n.Recv == nil || len(n.Recv.List) == 0 {
		return f
	}
	owner, _, _ := strings.Cut(strings.TrimLeft(g.lower(n.Recv.List[0].Type).Source, "*"), "[")
	f.Text = owner + "." + f.Text
	for _, receiver := range n.Recv.List[0].Names {
		self := New(Assign, "declare", New(Name, receiver.Name), New(Name, Self, New(Literal, owner)))
		f.Kids[1] = New(Block, "", self, f.Kids[1])
	}
	return f
}

// cases turns a switch into a chain of branches.
func (g *goFile) cases(n *ast.SwitchStmt) *Node {
	chain := Nothing
	var tested []*ast.CaseClause
	for _, statement := range n.Body.List {
		if clause, ok := statement.(*ast.CaseClause); ok && clause.List == nil {
			chain = New(Block, "scoped", lowerAll(g, clause.Body)...)
		} else if ok {
			tested = append(tested, clause)
		}
	}
	tag := g.lower(n.Tag)
	for _, clause := range slices.Backward(tested) {
		condition, values := no, lowerAll(g, clause.List)
		for _, value := range values {
			if n.Tag != nil {
				value = New(Operation, "==", tag, value)
			}
			condition = &Node{Kind: Operation, Text: "or", Kids: []*Node{condition, value}, Source: values[0].Source}
		}
		chain = New(Branch, "", condition, New(Block, "scoped", lowerAll(g, clause.Body)...), chain)
	}
	return chain
}

func docOf(comments *ast.CommentGroup) string { return strings.TrimSpace(comments.Text()) }

func (g *goFile) parameters(signature *ast.FuncType) *Node {
	parameters := g.fields(signature.Params)
	if last := len(parameters) - 1; last >= 0 && strings.HasPrefix(parameters[last].Type.Source, "...") {
		parameters[last] = New(Operation, "...", parameters[last])
	}
	return New(List, "", parameters...)
}

// fields returns a name for each parameter or field. One that has none is called "...".
func (g *goFile) fields(list *ast.FieldList) (names []*Node) {
	for _, field := range list.List {
		own := lowerAll(g, field.Names)
		if len(own) == 0 {
			own = append(own, New(Name, "..."))
		}
		typ := g.lower(field.Type)
		for _, name := range own {
			name.Type, name.Doc = typ, docOf(cmp.Or(field.Doc, field.Comment))
			if field.Tag != nil {
				name.Tag, _ = strconv.Unquote(field.Tag.Value)
			}
		}
		names = append(names, own...)
	}
	return names
}

var (
	goOperators = map[token.Token]string{token.LAND: "and", token.LOR: "or", token.NOT: "not"}
	numberType  = regexp.MustCompile(`^(u?int(8|16|32|64)?|float(32|64)|byte|rune)$`)
)

func (g *goFile) expression(n ast.Node) *Node {
	switch n := n.(type) {
	case *ast.Ident:
		return cmp.Or(map[string]*Node{"nil": Nothing, "true": yes, "false": no}[n.Name], New(Name, n.Name))
	case *ast.BasicLit:
		if text, err := strconv.Unquote(n.Value); err == nil {
			return String(text)
		}
		return numberNode(n.Value)
	case *ast.ParenExpr:
		return g.lower(n.X)
	case *ast.StarExpr:
		return g.lower(n.X)
	case *ast.SelectorExpr:
		return New(Member, n.Sel.Name, g.lower(n.X))
	case *ast.IndexExpr:
		return New(Operation, "[]", g.lower(n.X), g.lower(n.Index))
	case *ast.CallExpr:
		callee, arguments := g.lower(n.Fun), lowerAll(g, n.Args)
		if len(arguments) == 1 && callee.Kind == Name && numberType.MatchString(callee.Text) {
			return arguments[0]
		}
		return New(Call, "", append([]*Node{callee}, arguments...)...)
	case *ast.BinaryExpr:
		return New(Operation, cmp.Or(goOperators[n.Op], n.Op.String()), g.lower(n.X), g.lower(n.Y))
	case *ast.UnaryExpr:
		if _, composite := n.X.(*ast.CompositeLit); composite {
			return g.lower(n.X)
		}
		return New(Operation, cmp.Or(goOperators[n.Op], n.Op.String()), g.lower(n.X))
	case *ast.FuncLit:
		return New(Function, "", g.parameters(n.Type), g.lower(n.Body), Nothing)
	case *ast.CompositeLit:
		return g.composite(n, nil)
	case *ast.ArrayType:
		return New(Operation, "list", g.lower(n.Elt))
	case *ast.MapType:
		return New(Operation, "dict")
	case *ast.StructType:
		members := New(Block, "")
		for _, field := range g.fields(n.Fields) {
			member := *field
			member.Kind, member.Text, member.Kids = Assign, "declare", []*Node{field, Nothing}
			members.Kids = append(members.Kids, &member)
		}
		return New(Class, "", members, Nothing)
	case *ast.ChanType, *ast.FuncType, *ast.InterfaceType:
		return New(Unknown, "")
	}
	other := New(Unknown, "")
	ast.Inspect(n, func(kid ast.Node) bool {
		if kid != nil && kid != n {
			other.Kids = append(other.Kids, g.lower(kid))
		}
		return kid == n
	})
	return other
}

// composite lowers a literal whose type, if it is left out, is the implied one.
func (g *goFile) composite(n *ast.CompositeLit, implied ast.Expr) *Node {
	written := cmp.Or(n.Type, implied)
	if pointer, ok := written.(*ast.StarExpr); ok {
		written = pointer.X
	}
	if named, ok := written.(*ast.Ident); ok && g.types[named.Name] != nil {
		written = g.types[named.Name]
	}
	var itemType ast.Expr
	var fields []*Node
	fieldTypes := map[string]ast.Expr{}
	result := New(List, "")
	if n.Type != nil {
		result.Type = g.lower(n.Type)
	}
	switch t := written.(type) {
	case *ast.ArrayType:
		itemType = t.Elt
	case *ast.MapType:
		itemType, result.Kind = t.Value, Record
	case *ast.StructType:
		for _, field := range t.Fields.List {
			for _, fieldName := range field.Names {
				fields, fieldTypes[fieldName.Name] = append(fields, New(Pair, fieldName.Name, zeroOf(field.Type))), field.Type
			}
		}
		result.Kind, result.Kids = Record, fields
	}
	for i, item := range n.Elts {
		key := Nothing
		if keyed, ok := item.(*ast.KeyValueExpr); ok {
			key, item, result.Kind = g.lower(keyed.Key), keyed.Value, Record
		} else if i < len(fields) {
			key = New(Name, fields[i].Text)
		}
		var value *Node
		if inner, ok := item.(*ast.CompositeLit); ok {
			value = g.placed(g.composite(inner, cmp.Or(fieldTypes[key.Text], itemType)), inner)
		} else {
			value = g.lower(item)
		}
		switch at := slices.IndexFunc(fields, func(f *Node) bool { return key.Is(Name, f.Text) }); {
		case at >= 0:
			fields[at].Kids[0] = value
		case key == Nothing:
			result.Kids = append(result.Kids, value)
		case key.Kind == Name && itemType == nil:
			result.Kids = append(result.Kids, New(Pair, key.Text, value))
		default:
			result.Kids = append(result.Kids, entry(key, value))
		}
	}
	return result
}

func zeroOf(t ast.Expr) *Node {
	named, _ := t.(*ast.Ident)
	switch {
	case named == nil:
	case named.Name == "bool":
		return no
	case named.Name == "string":
		return String("")
	case numberType.MatchString(strings.ToLower(named.Name)):
		return numberNode("0")
	}
	return Nothing
}
