package outline

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
)

var plainInPython = strings.Fields("str bytes int float bool list dict set frozenset tuple bytearray List Dict Set Tuple sorted len repr")

// patchers change or inspect their first argument, and call nothing in it.
var patchers = strings.Fields("setattr delattr hasattr object reload spy spyOn stub")

// visit records everything that some nodes use.
func (p *python) visit(nodes ...*syntax.Node) {
	for _, n := range nodes {
		p.used(n)
	}
}

// used is expression for a value that counts as used.
func (p *python) used(n *syntax.Node) Path { return p.use(p.expression(n)) }

// expression returns the Path of n's value, which the caller must use or bind,
// and records whatever else n uses.
func (p *python) expression(n *syntax.Node) Path {
	if n == nil || !n.Named {
		return Unknown
	}
	switch n.Type {
	case "identifier":
		return p.lookup(n.Text())
	case "comment", "type", "string_content", "string_start", "string_end", "global_statement", "nonlocal_statement":
		return Unknown
	case "string":
		if n != p.requested && isAddress(textOf(n)) {
			p.request(anyMethod, textOf(n))
		}
	case "attribute":
		return p.member(p.expression(n.Field("object")), n.Field("attribute").Text())
	case "call":
		return p.callValue(n)
	case "keyword_argument":
		return p.expression(n.Field("value"))
	case "await", "parenthesized_expression":
		if parts := n.Parts(); len(parts) == 1 {
			return p.expression(parts[0])
		}
	case "assignment":
		value := p.used(n.Field("right"))
		if left := n.Field("left"); !n.Field("right").Is("none") || left.Is("identifier") {
			p.assign(left, p.annotated(n.Field("type"), value))
		}
		return value
	case "named_expression":
		value := p.expression(n.Field("value"))
		p.assign(n.Field("name"), value)
		return value
	case "for_statement", "for_in_clause":
		p.visit(n.Field("right"))
		p.assign(n.Field("left"), Unknown)
		p.visit(n.Field("body"), n.Field("alternative"))
		return Unknown
	case "as_pattern_target":
		p.assign(n, Unknown)
		return Unknown
	case "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression":
		p.comprehension(n)
		return Plain
	case "except_clause":
		// Catching a class makes no instance of it.
		p.visit(n.Child("as_pattern").Field("alias"), n.Child("block"))
		return Unknown
	case "import_statement", "import_from_statement":
		p.imports(n, p.assignName)
		return Unknown
	case "return_statement", "yield":
		for _, value := range n.Parts() {
			p.results = append(p.results, p.used(value))
		}
		return Unknown
	case "function_definition", "lambda":
		p.assign(n.Field("name"), Unknown)
		p.functionValue(n, false, false)
		return Unknown
	case "class_definition":
		p.assign(n.Field("name"), Unknown)
	}
	p.visit(n.Children...)
	if n.Is("string", "concatenated_string", "integer", "float", "list", "dictionary", "set", "tuple") {
		return Plain
	}
	return Unknown
}

// comprehension reads the loops first, since they bind the element's names.
func (p *python) comprehension(n *syntax.Node) {
	scope, frame := len(p.locals), p.frame
	p.frame = scope
	for _, c := range n.Children {
		if c.Role != "body" {
			p.visit(c)
		}
	}
	p.visit(n.Field("body"))
	p.locals, p.frame = p.locals[:scope], frame
}

func (p *python) callValue(n *syntax.Node) Path {
	callee, arguments := n.Field("function"), n.Field("arguments").Parts()
	name := callee.Text()
	name = name[strings.LastIndexByte(name, '.')+1:]
	if p.readsRoute(n, name, arguments) {
		return Unknown
	}
	p.noteRequest(callee, name, arguments)
	if len(arguments) > 0 {
		switch first := literal(arguments[0]); {
		case name == "isinstance" || name == "issubclass":
			p.visit(arguments[0])
			return Plain
		case slices.Contains(patchers, name) && dotted(arguments[0]) != "":
			p.visit(arguments[1:]...)
			return p.call(p.expression(callee))
		case name == "getattr" && len(arguments) > 1:
			p.visit(arguments[1:]...)
			return p.member(p.expression(arguments[0]), cmp.Or(literal(arguments[1]), Any))
		case first != "" && (name == "import_module" || name == "importorskip"):
			return p.load(first)
		case first != "" && (name == "usefixtures" || name == "getfixturevalue"):
			for _, argument := range arguments {
				p.use(Path(FixtureMark + literal(argument)))
			}
		}
	} else if name == "globals" {
		p.use(ImportMark)
	}
	path := p.expression(callee)
	p.visit(n.Field("arguments"))
	if slices.Contains(plainInPython, string(path)) {
		p.use(path)
		return Plain
	}
	return p.call(path)
}

// literal returns the text of a string that could be a name, or "".
func literal(n *syntax.Node) string {
	text := n.Child("string_content").Text()
	if !n.Is("string") || n.Child("interpolation") != nil || strings.ContainsAny(text, " ()"+stepSeparator+pathSeparator) {
		return ""
	}
	return text
}

func (p *python) assign(target *syntax.Node, value Path) {
	switch {
	case target == nil:
	case target.Is("identifier"):
		p.assignName(target.Text(), value)
	case target.Is("attribute", "subscript"):
		if p.self != "" && target.Field("object").Text() == p.self {
			p.assignField(target.Field("attribute").Text(), value, p.span(target))
		}
		p.visit(target)
	default:
		for _, part := range target.Parts() {
			p.assign(part, Unknown)
		}
	}
}

func (p *python) assignName(name string, value Path) {
	if l := p.local(name, min(p.frame, len(p.locals))); l != nil {
		p.reassign(l, value)
	} else {
		p.bind(name, value)
	}
}

// functionValue reads a function and returns the Path of its result.
func (p *python) functionValue(n *syntax.Node, isMethod, takesFixtures bool) Path {
	frame, self := p.frame, p.self
	p.frame = len(p.locals)
	result := p.function(func() {
		for i, parameter := range n.Field("parameters").Parts() {
			p.visit(parameter.Field("value"))
			name, value := parameter, p.annotated(parameter.Field("type"), Unknown)
			for name.First() != nil {
				name = name.First()
			}
			switch {
			case i == 0 && isMethod:
				p.self, value = name.Text(), instance(symbolPath(p.owner))
			case takesFixtures:
				value = Path(FixtureMark + name.Text())
				p.use(value)
			}
			p.bind(name.Text(), value)
		}
		p.visit(n.Field("body"))
	})
	p.frame, p.self = frame, self
	return p.annotated(n.Field("return_type"), result)
}

// annotated returns value if it is known, or else an instance of the type.
func (p *python) annotated(annotation *syntax.Node, value Path) Path {
	if value != Unknown || annotation == nil {
		return value
	}
	text := strings.TrimSuffix(strings.Trim(annotation.Text(), `"'`), " | None")
	if inner, ok := strings.CutPrefix(text, "Optional["); ok {
		text = strings.Trim(strings.TrimSuffix(inner, "]"), `"'`)
	}
	name, _, _ := strings.Cut(text, "[")
	switch {
	case name == "" || strings.ContainsAny(text, "|(\n\t") || strings.ContainsAny(name, " ,*@%!"):
		return Unknown
	case slices.Contains(plainInPython, name):
		return Plain
	case name == "Self":
		return instance(symbolPath(p.owner))
	}
	return instance(symbolPath(name))
}
