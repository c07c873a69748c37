package outline

import (
	"go/ast"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/code/tree"
	"assay/internal/tests"
	"assay/internal/workspace/project"
)

// Package tests says what is a test. This file gives each one a declaration, so
// that what it uses is kept apart from the rest of its file.

// declareTests reads a call that declares a test or a group. d has its own title for a symbol.
func (b *builder) declareTests(form tests.Form, d Decl, read func()) {
	if form.Off {
		return
	}
	computed := b.computed
	b.groups, b.computed = append(b.groups, d.Symbol), computed || d.Computed || form.Table != ""
	if form.Role == tests.Single {
		d.Kind, d.Symbol, d.Computed = Test, strings.Join(b.groups, tests.InBlock), b.computed
		b.inTest = true
		b.declare(d, func() Path { read(); return Unknown })
		b.inTest = false
	} else {
		// The runner runs a group's own code, wherever the group stands.
		from := len(b.uses)
		read()
		b.top = append(b.top, b.uses[from:]...)
	}
	b.groups, b.computed = b.groups[:len(b.groups)-1], computed
}

// skipsItself reports whether n is a function of JavaScript or Python that starts by skipping its test.
func (b *builder) skipsItself(n *syntax.Node) bool {
	return tests.MaySkip(n.Text()) && tests.SkipsItself(b.file.Path, tree.Lower(b.file.Path, n))
}

// skipsItself is that for the source of a Go function's declaration.
func (g *golang) skipsItself(function string) bool {
	if !tests.MaySkip(function) {
		return false
	}
	root := tree.ParseGo([]byte("package _;" + function))
	return len(root.Kids) > 0 && tests.SkipsItself(g.file.Path, root.Kids[0])
}

func declaresTests(form tests.Form) bool {
	return form.Role == tests.Single || form.Role == tests.Group
}

var escapedQuote = regexp.MustCompile("\\\\([\"'`\\\\$])")

// testCall reads a call of describe or test, and reports whether n is one.
func (j *javascript) testCall(n *syntax.Node) bool {
	if !j.Tests || j.inTest {
		return false
	}
	arguments := n.Field("arguments").Parts()
	if len(arguments) < 2 {
		return false
	}
	call, root := tests.Call{Language: project.JavaScript}, n.Field("function")
	for root.Is("call_expression", "member_expression") {
		if root.Is("call_expression") {
			root = root.Field("function")
			continue
		}
		call.Names = append(call.Names, root.Field("property").Text())
		root = root.Field("object")
	}
	call.Names = append(call.Names, root.Text())
	slices.Reverse(call.Names)
	for _, argument := range arguments[1:] {
		if argument.Is("object") && tests.MayBeOptions(argument.Text()) {
			call.Arguments = append(call.Arguments, tests.Options(tree.Lower(j.file.Path, argument))...)
		}
	}
	title, isLiteral := arguments[0].Quoted()
	form, last := call.Form(), arguments[len(arguments)-1]
	if form.Role == tests.NoRole && isLiteral && syntax.IsFunction(last) && j.mayBeRunners(root) {
		call.Body = last.Text()
		form = call.Form()
	}
	if !declaresTests(form) {
		return false
	}
	form.Off = form.Off || form.Role == tests.Single && slices.ContainsFunc(arguments[1:], j.skipsItself)
	if !isLiteral {
		title = strings.Trim(arguments[0].Text(), "`")
	}
	title = escapedQuote.ReplaceAllString(title, "$1")
	table := n.Field("function").Field("arguments")
	d := Decl{Symbol: title, Computed: !isLiteral || strings.Contains(title, `\`), Span: j.span(n), Name: j.span(arguments[0])}
	for above := n.Parent; above != nil; above = above.Parent {
		if above.Is("if_statement") && above.Field("condition").First().Is("false", "number") {
			j.doubtful[d.Line] = true
		}
	}
	j.declareTests(form, d, func() {
		j.visit(root, table)
		j.visit(arguments[1:]...)
	})
	return true
}

// mayBeRunners reports whether a name that is called here could be a runner's function.
func (j *javascript) mayBeRunners(name *syntax.Node) bool {
	if !name.Is("identifier") || j.depth > len(j.groups) {
		return false
	}
	own := j.file.Find(name.Text())
	return own == nil || own.Kind != Function
}

// inSourceTests reads the block of vitest's in-source tests, and reports whether n is it.
func (j *javascript) inSourceTests(n *syntax.Node) bool {
	if !j.Embedded || !tests.IsInSource(n) {
		return false
	}
	j.Tests = true
	j.visit(n)
	j.Tests = false
	return true
}

// specCall reads a call of Ginkgo's Describe or It, and reports whether n is one.
func (g *golang) specCall(n *ast.CallExpr) bool {
	isBody := func(argument ast.Expr) bool {
		_, ok := argument.(*ast.FuncLit)
		return ok
	}
	if !g.Tests || g.inTest || len(n.Args) < 2 || !slices.ContainsFunc(n.Args, isBody) {
		return false
	}
	call := tests.Call{Language: project.Go, Names: strings.Split(string(g.source(n.Fun)), ".")}
	for _, argument := range n.Args {
		if qualified, ok := argument.(*ast.SelectorExpr); ok {
			argument = qualified.Sel
		}
		if name, ok := argument.(*ast.Ident); ok {
			call.Arguments = append(call.Arguments, name.Name)
		}
	}
	form := call.Form()
	if !declaresTests(form) {
		return false
	}
	if body, ok := n.Args[len(n.Args)-1].(*ast.FuncLit); ok && g.skipsItself("func _()"+string(g.source(body.Body))) {
		form.Off = true
	}
	written := string(g.source(n.Args[0]))
	title, err := strconv.Unquote(written)
	if err != nil {
		title = written
	}
	// go test cannot pick a spec by its name.
	g.declareTests(form, Decl{Symbol: title, Computed: true, Span: g.span(n), Name: g.span(n.Args[0])}, func() {
		visitAll(g, n.Args[1:])
	})
	return true
}

// describeBlock reads a block of pytest-describe, whose functions count as the module's.
func (p *python) describeBlock(n *syntax.Node) {
	p.groups = append(p.groups, n.Field("name").Text())
	p.bodyOf(n)
	p.groups = p.groups[:len(p.groups)-1]
}

// doctest declares the examples in the docstring of a module, class or function.
func (p *python) doctest(symbol string, body *syntax.Node) {
	if !p.Embedded || body == nil {
		return
	}
	examples, doc := tests.Doctest(body)
	if doc == nil {
		return
	}
	d := Decl{Symbol: tests.DoctestName(p.file.Path, symbol), Kind: Test, Computed: true, Doc: true, Span: p.span(doc), Name: p.span(doc)}
	// The examples see the module's names, and one another's.
	locals, frame := p.locals, p.frame
	p.locals, p.frame = nil, 0
	p.declare(d, func() Path {
		return p.function(func() {
			for _, example := range examples {
				if root, err := syntax.Parse(p.ctx, p.file.Path, []byte(example.Code)); err == nil {
					p.visit(root)
				}
			}
		})
	})
	p.locals, p.frame = locals, frame
}

// HasTests reports whether the file declares a test.
func (f *File) HasTests() bool {
	return slices.ContainsFunc(f.Decls, func(d Decl) bool { return d.Kind == Test })
}
