package outline

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/code/tree"
	"assay/internal/tests"
	"assay/internal/workspace/project"
)

// python reads Python.
type python struct {
	*builder
	ctx context.Context
	// all holds the names in __all__, and is nil if the module has none.
	all map[string]bool
	// frame is where the current function's variables start in locals.
	frame int
	// self is the current method's first parameter.
	self string
	// lowered holds the statements that may switch tests off. markIsNamed says that
	// one of them may have given a mark another name, which any later one may use.
	lowered     []*tree.Node
	markIsNamed bool
	// suites are the symbols of the classes that a runner collects.
	suites []string
	// derived are those of the classes that have a base.
	derived map[string]bool
	// prefixes holds those of the module's routers. requested is the address whose request has just been noted.
	prefixes  map[string]string
	requested *syntax.Node
}

var (
	// wrappers are the decorators that are known to register nothing.
	wrappers = strings.Fields(`staticmethod classmethod property setter getter deleter cached_property lru_cache cache wraps
		contextmanager asynccontextmanager abstractmethod dataclass total_ordering final override deprecated singledispatch`)
	// hooks fits the decorators whose functions a library calls on some event, with no test naming anything.
	hooks        = regexp.MustCompile(`(?i)regist|hook|receive|listen|subscribe|callback`)
	calledByName = regexp.MustCompile(`^(?:__\w+__|_missing_|_generate_next_value_|model_post_init|read|readline|write|flush|close|keys)$`)
)

func parsePython(ctx context.Context, b *builder, text []byte) error {
	p := &python{builder: b, ctx: ctx, derived: map[string]bool{}, prefixes: map[string]string{}}
	if err := b.eachStatement(ctx, text, p.statement); err != nil {
		return err
	}
	if err := p.keepLiveTests(text); err != nil {
		return err
	}
	for i := range b.file.Decls {
		d := &b.file.Decls[i]
		first, rest, _ := strings.Cut(d.Symbol, ".")
		d.Public = (p.all[first] || p.all == nil && !strings.HasPrefix(first, "_")) && !strings.Contains("."+rest, "._") && !d.IsRoute
	}
	return nil
}

// statement reads a statement of the module or of a class.
func (p *python) statement(n *syntax.Node) {
	p.noteForMarks(n)
	switch n.Type {
	case "function_definition", "class_definition":
		p.definition(n, n)
	case "decorated_definition":
		p.definition(n.Field("definition"), n)
	case "import_statement", "import_from_statement":
		p.imports(n, p.alias)
	case "expression_statement":
		if n.Parent.Is("module") && n.Children[0].Is("string") && len(p.file.Decls) == 0 {
			p.doctest("", n.Parent)
		}
		p.topExpression(n.Children[0])
	case "if_statement", "elif_clause", "else_clause", "try_statement", "except_clause", "finally_clause", "with_statement", "block":
		test := n.Field("condition").Text()
		loads := len(p.file.Loads)
		for _, c := range n.Children {
			if c.Role != "consequence" || !tests.IsMainGuard(test) {
				p.statement(c)
			}
		}
		if strings.HasSuffix(test, "TYPE_CHECKING") && n.Field("alternative") == nil {
			p.file.Loads = p.file.Loads[:loads]
		}
	default:
		scope := len(p.locals)
		p.visit(n)
		p.locals = p.locals[:scope]
	}
}

// bodyOf reads the statements of a class, or of a block of tests.
func (p *python) bodyOf(n *syntax.Node) {
	for _, statement := range n.Field("body").Parts() {
		p.statement(statement)
	}
}

func (p *python) qualified(name string) string {
	if p.owner == "" {
		return name
	}
	return p.owner + "." + name
}

func (p *python) topExpression(n *syntax.Node) {
	left, right := n.Field("left"), n.Field("right")
	switch {
	case left.Text() == "__all__" || strings.HasPrefix(n.Text(), "__all__."):
		p.readAll(n)
	case !n.Is("assignment") || !left.Is("identifier") || p.Tests && left.Text() == "pytestmark":
		p.visit(n)
	case p.owner == "" && dotted(right) != "":
		p.alias(left.Text(), p.expression(right))
	default:
		d := Decl{Symbol: p.qualified(left.Text()), Kind: Variable, Span: p.span(n), Name: p.span(left)}
		p.notePrefix(left.Text(), right)
		if p.Tests && right.Is("call") && tests.IsSuite(left.Text(), right.Field("function").Text()) {
			p.suites = append(p.suites, d.Symbol)
		}
		if p.owner != "" {
			// A call's result may be a descriptor or a field's default.
			d.Kind, d.Implicit = Field, right.Is("call") || calledByName.MatchString(left.Text())
		}
		p.declare(d, func() Path {
			if right.Is("assignment") {
				p.topExpression(right)
				right = right.Field("left")
			}
			value := p.used(right)
			if p.owner != "" && dotted(right) == "" {
				value = Unknown
			}
			return p.annotated(n.Field("type"), value)
		})
		if p.owner != "" {
			p.bind(left.Text(), symbolPath(d.Symbol))
		}
	}
}

func (p *python) readAll(n *syntax.Node) {
	if p.all == nil {
		p.all = map[string]bool{}
	}
	for c := range n.All() {
		if c.Is("string_content") {
			p.all[c.Text()] = true
		}
	}
}

// decoration is what a definition's decorators say about it.
type decoration struct {
	names      map[string]bool
	registered bool
	// registry is the object whose method decorates it.
	registry *syntax.Node
	fixture  string
	requests []Path
}

func (p *python) decorators(whole *syntax.Node, name string) decoration {
	d := decoration{names: map[string]bool{}}
	for _, c := range whole.Children {
		if !c.Is("decorator") || len(c.Children) < 2 {
			continue
		}
		callee := c.Children[1]
		if callee.Is("call") {
			callee = callee.Field("function")
		}
		full := callee.Text()
		last := full[strings.LastIndexByte(full, '.')+1:]
		d.names[last] = true
		switch requests := p.requestsFor(c.Children[1], callee, name); {
		case requests != nil && p.owner == "":
			d.requests, d.registry = append(d.requests, requests...), callee.Field("object")
		case last == tests.FixtureDecorator:
			d.fixture = name
			if renamed := keyword(c.Children[1], "name").Child("string_content"); renamed != nil {
				d.fixture = renamed.Text()
			}
			d.registered = !p.Tests || keyword(c.Children[1], "autouse") != nil
		case slices.Contains(wrappers, last) || tests.IsMark(full):
		case p.owner != "" || hooks.MatchString(full):
			d.registered = true
		case d.registry == nil:
			d.registry = callee.Field("object")
		}
	}
	return d
}

func keyword(call *syntax.Node, name string) *syntax.Node {
	for _, argument := range call.Field("arguments").Parts() {
		if argument.Is("keyword_argument") && argument.Field("name").Text() == name {
			return argument.Field("value")
		}
	}
	return nil
}

func (p *python) definition(n, whole *syntax.Node) {
	name := n.Field("name")
	if name == nil {
		p.visit(whole)
		return
	}
	marks := p.decorators(whole, name.Text())
	if marks.names["overload"] {
		return
	}
	d := Decl{Symbol: p.qualified(name.Text()), Span: p.span(whole), Name: p.span(name)}
	self := symbolPath(d.Symbol)
	if dotted(marks.registry) != "" {
		d.Registry = p.expression(marks.registry)
	}
	d.Requests = pack(marks.requests)
	if marks.fixture != "" {
		p.alias(FixtureMark+marks.fixture, self.then(Call))
	}
	if marks.registered || p.Tests && tests.IsSupport(name.Text()) || p.owner != "" && calledByName.MatchString(name.Text()) {
		if d.Implicit = p.owner != ""; !d.Implicit {
			p.top = append(p.top, self)
		}
	}
	readDecorators := func() {
		for _, c := range whole.Children {
			if c.Is("decorator") && len(c.Children) > 1 {
				// To add a function to a registry, as the file loads, is not yet to use that registry.
				atLoad := p.atLoad
				p.atLoad = atLoad && (d.Registry == Unknown || !strings.HasPrefix(c.Children[1].Text(), marks.registry.Text()+"."))
				p.use(p.call(p.expression(c.Children[1])))
				p.atLoad = atLoad
			}
		}
	}
	switch role := p.roleOf(name.Text(), marks); {
	case n.Is("class_definition"):
		p.class(d, n, readDecorators)
	case role == tests.Group:
		readDecorators()
		p.describeBlock(n)
	case role == tests.Single && p.skipsItself(n):
	default:
		p.functionDefinition(d, n, marks, role == tests.Single, readDecorators)
	}
	p.doctest(d.Symbol, n.Field("body"))
	if p.owner != "" {
		p.bind(name.Text(), self)
	}
}

func (p *python) roleOf(name string, marks decoration) tests.Role {
	if !p.Tests {
		return tests.NoRole
	}
	return tests.Function{Language: project.Python, Name: name, Nested: len(p.groups) > 0 && p.owner == "", Fixture: marks.fixture != ""}.Role()
}

func (p *python) class(d Decl, n *syntax.Node, readDecorators func()) {
	d.Kind = Class
	if p.Tests && tests.IsSuite(n.Field("name").Text(), n.Field("superclasses").Text()) {
		p.suites = append(p.suites, d.Symbol)
	}
	if p.Tests && n.Field("superclasses").First() != nil {
		p.derived[d.Symbol] = true
	}
	var bases []Path
	p.declare(d, func() Path {
		readDecorators()
		for _, base := range n.Field("superclasses").Parts() {
			if base.Is("subscript") {
				base = base.Field("value")
			}
			path := p.used(base)
			if !base.Is("keyword_argument") {
				bases = append(bases, path)
			}
		}
		scope := len(p.locals)
		p.within(d.Symbol, func() { p.bodyOf(n) })
		p.locals = p.locals[:scope]
		return Unknown
	}).Bases = pack(bases)
}

func (p *python) functionDefinition(d Decl, n *syntax.Node, marks decoration, isTest bool, readDecorators func()) {
	d.Body = p.body(n.Field("body"))
	if p.owner != "" {
		d.Kind, d.Abstract = Method, marks.names["abstractmethod"] || isStub(n.Field("body"))
	}
	if isTest {
		d.Kind, d.Symbol = Test, strings.Join(slices.Concat(p.groups, strings.Split(d.Symbol, ".")), tests.InClass)
		// Such a class may only lend its tests to others.
		d.Computed = p.owner != "" && !tests.IsSuite(p.owner, "")
	}
	p.declare(d, func() Path {
		readDecorators()
		if isTest {
			p.use(symbolPath(p.owner))
		}
		// A method cannot see the names of its class's body.
		outer := p.locals
		p.locals = nil
		result := p.functionValue(n, p.owner != "" && !marks.names["staticmethod"], isTest || marks.fixture != "")
		p.locals = outer
		if marks.names["property"] || marks.names["cached_property"] || marks.names["contextmanager"] {
			return Unknown
		}
		return result
	})
}

// isStub reports whether a method's body only holds the place for an override.
func isStub(body *syntax.Node) bool {
	for _, s := range body.Parts() {
		if text := s.Text(); !runsNothing(s) && text != "..." && !strings.HasPrefix(text, "raise NotImplementedError") {
			return false
		}
	}
	return true
}

// imports reads an import statement and gives each name to bind.
func (p *python) imports(n *syntax.Node, bind func(string, Path)) {
	for _, b := range syntax.PythonBindings(n) {
		p.load(b.Loads)
		if b.Name == syntax.Everything {
			p.file.Stars = append(p.file.Stars, b.Specifier)
		} else {
			bind(b.As, imported(b.Specifier).Join(Path(b.Name)))
		}
	}
}
