package tests

import (
	"cmp"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
)

// goFile lowers one Go file.
type goFile struct {
	positions *token.FileSet
	text      string
	// types are the file's own, which a table's rows take their fields from.
	types map[string]ast.Expr
}

func lowerGo(text []byte) *node {
	g := &goFile{token.NewFileSet(), string(text), map[string]ast.Expr{}}
	body := newNode(block, "")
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
	for _, decl := range file.Decls {
		body.kids = append(body.kids, g.lower(decl))
	}
	for _, example := range doc.Examples(file) {
		for _, f := range body.kids {
			if f.is(function, "Example"+example.Name) && (example.Output != "" || example.EmptyOutput) {
				printed := newNode(operation, "==", newNode(name, "output"), stringNode(example.Output))
				f.kids[1], f.kids[2] = newNode(block, "", f.kids[1], newNode(assertion, "", printed)), newNode(name, statesOutput)
			}
		}
	}
	return body
}

func lowerEach[T ast.Node](g *goFile, nodes []T) []*node {
	lowered := make([]*node, len(nodes))
	for i, n := range nodes {
		lowered[i] = g.lower(n)
	}
	return lowered
}

func (g *goFile) lower(n ast.Node) *node {
	if n == nil {
		return nothing
	}
	lowered := g.statement(n)
	if lowered == nil {
		lowered = g.expression(n)
	}
	return g.placed(lowered, n)
}

// placed gives a node the place and text of its syntax.
func (g *goFile) placed(lowered *node, n ast.Node) *node {
	copied := *lowered
	start, end := g.positions.PositionFor(n.Pos(), false), g.positions.PositionFor(n.End(), false)
	copied.line, copied.start = start.Line, start.Offset
	if start.Offset <= end.Offset && end.Offset <= len(g.text) {
		copied.source = g.text[start.Offset:end.Offset]
	}
	return &copied
}

// several makes one node of the sides of a, b := f().
func several(nodes []*node) *node {
	if len(nodes) == 1 {
		return nodes[0]
	}
	return newNode(list, "", nodes...)
}

func (g *goFile) statement(n ast.Node) *node {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return g.function(n)
	case *ast.ImportSpec:
		specifier, _ := strconv.Unquote(n.Path.Value)
		local := path.Base(specifier)
		if n.Name != nil {
			local = n.Name.Name
		}
		return importAs(local, "", specifier)
	case *ast.GenDecl:
		return newNode(block, "", lowerEach(g, n.Specs)...)
	case *ast.ValueSpec:
		values := lowerEach(g, n.Values)
		if len(values) == 0 {
			for range n.Names {
				zero := newNode(operation, "zero", anything)
				zero.source = g.lower(n.Type).source + "{}"
				values = append(values, zero)
			}
		}
		return newNode(assign, "declare", several(lowerEach(g, n.Names)), several(values))
	case *ast.DeclStmt:
		return g.lower(n.Decl)
	case *ast.ExprStmt:
		return g.lower(n.X)
	case *ast.LabeledStmt:
		return g.lower(n.Stmt)
	case *ast.BlockStmt:
		return newNode(block, "scoped", lowerEach(g, n.List)...)
	case *ast.AssignStmt:
		target, value := several(lowerEach(g, n.Lhs)), several(lowerEach(g, n.Rhs))
		if n.Tok == token.DEFINE {
			return newNode(assign, "declare", target, value)
		} else if n.Tok != token.ASSIGN {
			value = newNode(operation, "after", target, value, anything)
		}
		return newNode(assign, "", target, value)
	case *ast.IncDecStmt:
		target := g.lower(n.X)
		return newNode(assign, "", target, newNode(operation, "after", target, anything))
	case *ast.IfStmt:
		return newNode(block, "scoped", g.lower(n.Init), newNode(branch, "", g.lower(n.Cond), g.lower(n.Body), g.lower(n.Else)))
	case *ast.SwitchStmt:
		return newNode(block, "scoped", g.lower(n.Init), g.cases(n))
	case *ast.RangeStmt:
		return newNode(loop, "range", newNode(list, "", g.lower(n.Key), g.lower(n.Value)), g.lower(n.X), g.lower(n.Body))
	case *ast.ForStmt:
		return newNode(loop, "", nothing, anything, g.lower(n.Body))
	case *ast.ReturnStmt:
		if len(n.Results) == 0 {
			return newNode(leave, "return", nothing)
		}
		return newNode(leave, "return", several(lowerEach(g, n.Results)))
	case *ast.BranchStmt:
		return newNode(leave, "continue", nothing)
	}
	return nil
}

// function lowers a declaration. A method is named Type.Name.
func (g *goFile) function(n *ast.FuncDecl) *node {
	if n.Body == nil {
		return nothing
	}
	f := newNode(function, n.Name.Name, g.parameters(n.Type), g.lower(n.Body), nothing)
	if n.Recv == nil || len(n.Recv.List) == 0 {
		return f
	}
	owner := g.lower(n.Recv.List[0].Type).text
	f.text = owner + "." + f.text
	for _, receiver := range n.Recv.List[0].Names {
		self := newNode(assign, "declare", newNode(name, receiver.Name), newNode(name, suiteHandle, newNode(literal, owner)))
		f.kids[1] = newNode(block, "", self, f.kids[1])
	}
	return f
}

// cases turns a switch into a chain of branches.
func (g *goFile) cases(n *ast.SwitchStmt) *node {
	chain := nothing
	var tested []*ast.CaseClause
	for _, statement := range n.Body.List {
		if clause, ok := statement.(*ast.CaseClause); ok && clause.List == nil {
			chain = newNode(block, "scoped", lowerEach(g, clause.Body)...)
		} else if ok {
			tested = append(tested, clause)
		}
	}
	tag := g.lower(n.Tag)
	for _, clause := range slices.Backward(tested) {
		condition, values := no, lowerEach(g, clause.List)
		for _, value := range values {
			if n.Tag != nil {
				value = newNode(operation, "==", tag, value)
			}
			condition = &node{kind: operation, text: "or", kids: []*node{condition, value}, source: values[0].source}
		}
		chain = newNode(branch, "", condition, newNode(block, "scoped", lowerEach(g, clause.Body)...), chain)
	}
	return chain
}

func (g *goFile) parameters(signature *ast.FuncType) *node {
	parameters := newNode(list, "")
	for _, field := range signature.Params.List {
		for _, parameter := range lowerEach(g, field.Names) {
			if _, variadic := field.Type.(*ast.Ellipsis); variadic {
				parameter = newNode(operation, "...", parameter)
			}
			parameters.kids = append(parameters.kids, parameter)
		}
	}
	return parameters
}

var (
	goOperators = map[token.Token]string{token.LAND: "and", token.LOR: "or", token.NOT: "not"}
	numberTypes = setOf("int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64 byte rune")
)

func (g *goFile) expression(n ast.Node) *node {
	switch n := n.(type) {
	case *ast.Ident:
		return cmp.Or(map[string]*node{"nil": nothing, "true": yes, "false": no}[n.Name], newNode(name, n.Name))
	case *ast.BasicLit:
		if text, err := strconv.Unquote(n.Value); err == nil {
			return stringNode(text)
		}
		return numberNode(n.Value)
	case *ast.ParenExpr:
		return g.lower(n.X)
	case *ast.StarExpr:
		return g.lower(n.X)
	case *ast.SelectorExpr:
		return newNode(member, n.Sel.Name, g.lower(n.X))
	case *ast.IndexExpr:
		return newNode(operation, "[]", g.lower(n.X), g.lower(n.Index))
	case *ast.CallExpr:
		callee, arguments := g.lower(n.Fun), lowerEach(g, n.Args)
		if len(arguments) == 1 && callee.kind == name && numberTypes[callee.text] {
			return arguments[0]
		}
		return newNode(call, "", append([]*node{callee}, arguments...)...)
	case *ast.BinaryExpr:
		return newNode(operation, cmp.Or(goOperators[n.Op], n.Op.String()), g.lower(n.X), g.lower(n.Y))
	case *ast.UnaryExpr:
		if _, composite := n.X.(*ast.CompositeLit); composite {
			return g.lower(n.X)
		}
		return newNode(operation, cmp.Or(goOperators[n.Op], n.Op.String()), g.lower(n.X))
	case *ast.FuncLit:
		return newNode(function, "", g.parameters(n.Type), g.lower(n.Body), nothing)
	case *ast.CompositeLit:
		return g.composite(n, nil)
	case *ast.TypeSpec, *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
		return newNode(unknown, "")
	}
	other := newNode(unknown, "")
	ast.Inspect(n, func(kid ast.Node) bool {
		if kid != nil && kid != n {
			other.kids = append(other.kids, g.lower(kid))
		}
		return kid == n
	})
	return other
}

// composite lowers a literal whose type, if it is left out, is the implied one.
func (g *goFile) composite(n *ast.CompositeLit, implied ast.Expr) *node {
	written := cmp.Or(n.Type, implied)
	if pointer, ok := written.(*ast.StarExpr); ok {
		written = pointer.X
	}
	if named, ok := written.(*ast.Ident); ok && g.types[named.Name] != nil {
		written = g.types[named.Name]
	}
	var itemType ast.Expr
	var fields []*node
	fieldTypes := map[string]ast.Expr{}
	result := newNode(list, "")
	switch t := written.(type) {
	case *ast.ArrayType:
		itemType = t.Elt
	case *ast.MapType:
		itemType, result.kind = t.Value, record
	case *ast.StructType:
		for _, field := range t.Fields.List {
			for _, fieldName := range field.Names {
				fields, fieldTypes[fieldName.Name] = append(fields, newNode(pair, fieldName.Name, zeroOf(field.Type))), field.Type
			}
		}
		result.kind, result.kids = record, fields
	}
	for i, item := range n.Elts {
		key := nothing
		if keyed, ok := item.(*ast.KeyValueExpr); ok {
			key, item, result.kind = g.lower(keyed.Key), keyed.Value, record
		} else if i < len(fields) {
			key = newNode(name, fields[i].text)
		}
		var value *node
		if inner, ok := item.(*ast.CompositeLit); ok {
			value = g.placed(g.composite(inner, cmp.Or(fieldTypes[key.text], itemType)), inner)
		} else {
			value = g.lower(item)
		}
		switch at := slices.IndexFunc(fields, func(f *node) bool { return key.is(name, f.text) }); {
		case at >= 0:
			fields[at].kids[0] = value
		case key == nothing:
			result.kids = append(result.kids, value)
		case key.kind == name && itemType == nil:
			result.kids = append(result.kids, newNode(pair, key.text, value))
		default:
			result.kids = append(result.kids, entry(key, value))
		}
	}
	return result
}

func zeroOf(t ast.Expr) *node {
	named, _ := t.(*ast.Ident)
	switch {
	case named == nil:
	case named.Name == "bool":
		return no
	case named.Name == "string":
		return stringNode("")
	case numberTypes[strings.ToLower(named.Name)]:
		return numberNode("0")
	}
	return nothing
}
