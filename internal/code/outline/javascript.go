package outline

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"assay/internal/code/syntax"
)

// javascript reads TypeScript and JavaScript.
type javascript struct {
	*builder
	// doubtful has the lines of the tests that loading the file may never declare.
	doubtful map[int]bool
	// hidden holds the members that are declared private or protected.
	hidden map[string]bool
	// readsGetters says that it is a test file with a matcher of partial objects.
	readsGetters bool
	// requested is the address whose request has just been noted.
	requested *syntax.Node
}

func hasPartialMatcher(text []byte) bool {
	return slices.ContainsFunc([]string{"toMatchObject", "objectContaining", "partialDeepStrictEqual"}, func(name string) bool {
		return bytes.Contains(text, []byte(name))
	})
}

// implicitInJavaScript are the methods that the language itself calls.
var implicitInJavaScript = strings.Fields("toString toJSON valueOf then next return throw handleEvent")

func parseJavaScript(ctx context.Context, b *builder, text []byte) error {
	j := &javascript{builder: b, hidden: map[string]bool{}, doubtful: map[int]bool{}, readsGetters: b.Tests && hasPartialMatcher(text)}
	if err := b.eachStatement(ctx, text, j.statement); err != nil {
		return err
	}
	j.markPublic()
	return j.keepLiveTests(ctx, text)
}

func (j *javascript) statement(n *syntax.Node) {
	switch n.Type {
	case "import_statement":
		module := j.source(n)
		for _, b := range syntax.Bindings(n) {
			j.alias(b.As, module.Join(Path(b.Name)))
		}
	case "export_statement":
		j.exportStatement(n)
	case "expression_statement":
		if n.Children[0].Is("internal_module") {
			j.declaration(n.Children[0], n)
		} else if !j.topAssignment(n.Children[0], n) {
			j.visit(n)
		}
	case "if_statement":
		if !j.inSourceTests(n) {
			j.visit(n)
		}
	default:
		j.declaration(n, n)
	}
}

// declaration reads n, which is whole or the part of it after "export", and
// returns the names that it declares.
func (j *javascript) declaration(n, whole *syntax.Node) (names []string) {
	name := n.Field("name")
	switch {
	case name != nil && (syntax.IsFunction(n) || syntax.IsClass(n) || n.Is("enum_declaration", "internal_module")):
		j.define(name.Text(), name, whole, n)
		return []string{name.Text()}
	case n.Is("lexical_declaration", "variable_declaration"):
		declarators := n.Parts()
		for _, d := range declarators {
			if len(declarators) > 1 {
				whole = d
			}
			names = append(names, j.declarator(d, whole)...)
		}
	default:
		j.visit(n)
	}
	return names
}

func (j *javascript) declarator(d, whole *syntax.Node) (names []string) {
	name, value := d.Field("name"), d.Field("value")
	if name.Is("identifier") {
		// As in: const app = module.exports = {}
		for value.Is("assignment_expression") && j.exportAs(dotted(value.Field("left")), Path(name.Text())) {
			value = value.Field("right")
		}
		j.define(name.Text(), name, whole, value)
		return []string{name.Text()}
	}
	scope := len(j.locals)
	j.bindPattern(name, j.initial(value))
	for _, l := range j.locals[scope:] {
		j.alias(l.Name, l.Path)
		names = append(names, l.Name)
	}
	j.locals = j.locals[:scope]
	return names
}

// define declares symbol as value, whatever that is.
func (j *javascript) define(symbol string, name, whole, value *syntax.Node) {
	d := Decl{Symbol: symbol, Span: j.span(whole), Name: j.span(name), Kind: Variable}
	owner, member := d.Owner()
	d.Implicit = owner != "" && slices.Contains(implicitInJavaScript, member)
	switch value = unwrap(value); {
	case syntax.IsFunction(value):
		d.Kind, d.Body = Function, j.body(value.Field("body"))
		if owner != "" {
			d.Kind = Method
		}
		j.within(owner, func() { j.declare(d, func() Path { return j.functionValue(value) }) })
	case syntax.IsClass(value):
		j.class(d, value)
	case value.Is("internal_module"):
		j.namespace(d, value)
	case value.Is("object") && strings.Count(symbol, ".") < 2:
		j.object(d, value)
	case owner == "" && (dotted(value) != "" || isRequire(value)):
		j.alias(symbol, j.expression(value))
	default:
		if owner != "" {
			d.Kind = Field
		}
		d.Body = j.body(value)
		j.declare(d, func() Path {
			return j.annotated(name.Parent.Field("type"), j.used(value))
		})
	}
}

func (j *javascript) class(d Decl, n *syntax.Node) {
	d.Kind = Class
	for _, m := range n.Field("body").Parts() {
		if m.Is("method_definition") && m.Field("name").Text() == "constructor" {
			d.Body = j.body(m.Field("body"))
		}
	}
	var bases []Path
	j.declare(d, func() Path {
		for _, c := range n.Children {
			if c.Is("decorator") {
				j.visit(c)
			}
		}
		for _, base := range n.Child("class_heritage").Parts() {
			if base.Is("extends_clause") {
				base = base.Field("value")
			}
			if !base.Is("implements_clause") {
				bases = append(bases, j.used(base))
			}
		}
		j.within(d.Symbol, func() { j.members(n.Field("body")) })
		return Unknown
	}).Bases = pack(bases)
}

func (j *javascript) object(d Decl, n *syntax.Node) {
	d.Kind = Object
	j.declare(d, func() Path {
		j.within(d.Symbol, func() { j.members(n) })
		return Unknown
	})
}

// namespace reads a TypeScript namespace as an object, whose members also see each other by their bare names.
func (j *javascript) namespace(d Decl, n *syntax.Node) {
	type member struct{ name, whole, value *syntax.Node }
	var members []member
	var others []*syntax.Node
	for _, whole := range n.Field("body").Parts() {
		declaration := cmp.Or(whole.Field("declaration"), whole.Child("internal_module"), whole)
		switch name := declaration.Field("name"); {
		case name != nil && (syntax.IsFunction(declaration) || syntax.IsClass(declaration) || declaration.Is("internal_module")):
			members = append(members, member{name, whole, declaration})
		case declaration.Is("lexical_declaration", "variable_declaration"):
			for _, declarator := range declaration.Parts() {
				members = append(members, member{declarator.Field("name"), whole, declarator.Field("value")})
			}
		default:
			others = append(others, whole)
		}
	}
	scope := len(j.locals)
	for _, m := range members {
		j.bind(m.name.Text(), symbolPath(d.Symbol+"."+m.name.Text()))
		j.hidden[d.Symbol+"."+m.name.Text()] = !m.whole.Is("export_statement")
	}
	d.Kind = Object
	j.declare(d, func() Path {
		for _, m := range members {
			if m.name.Is("identifier", "type_identifier") {
				j.define(d.Symbol+"."+m.name.Text(), m.name, m.whole, m.value)
			} else {
				j.visit(m.value)
			}
		}
		j.visit(others...)
		return Unknown
	})
	j.locals = j.locals[:scope]
}

// members reads the body of a class or an object literal. What has no usable
// name, the constructor included, counts as part of the owner.
func (j *javascript) members(body *syntax.Node) {
	decorated := false
	for _, m := range body.Parts() {
		name, value := memberParts(m)
		key := propertyName(name)
		if key == "" || key == "constructor" || m.Is("method_signature") {
			decorated = m.Is("decorator")
			if syntax.IsFunction(m) {
				j.visit(name)
				j.functionValue(m)
			} else {
				j.visit(m)
			}
			continue
		}
		symbol, at := j.owner+"."+key, len(j.file.Decls)
		if access := m.Child("accessibility_modifier"); access != nil && access.Text() != "public" {
			j.hidden[symbol] = true
		}
		atLoad := j.atLoad
		j.atLoad = atLoad && (body.Is("object") || m.Child("static") != nil)
		j.define(symbol, name, m, value)
		j.atLoad = atLoad
		added := &j.file.Decls[at]
		added.Abstract = m.Is("abstract_method_signature")
		// A field is initialised with its instance, and a decorator may hand
		// a method to a framework.
		if decorated || m.Child("decorator") != nil || added.Kind == Field && value.Is("call_expression", "new_expression") {
			added.Implicit = true
		}
		decorated = false
	}
}

func memberParts(m *syntax.Node) (name, value *syntax.Node) {
	switch m.Type {
	case "shorthand_property_identifier":
		return m, m
	case "method_definition":
		return m.Field("name"), m
	}
	return cmp.Or(m.Field("name"), m.Field("key"), m.Field("property")), m.Field("value")
}

// propertyName returns a key that can be part of a symbol, or "".
func propertyName(n *syntax.Node) string {
	if text, ok := n.Quoted(); ok && !strings.ContainsAny(text, ".()*"+stepSeparator+pathSeparator) {
		return text
	}
	if n.Is("property_identifier", "private_property_identifier", "shorthand_property_identifier") {
		return n.Text()
	}
	return ""
}

// unwrap looks through syntax that leaves a value as it is.
func unwrap(n *syntax.Node) *syntax.Node {
	for {
		inner := n
		if n.Is("call_expression") && dotted(n.Field("function")) == "Object.freeze" {
			inner = n.Field("arguments")
		} else if !n.Is("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "await_expression") {
			return n
		}
		if inner.First() == nil {
			return n
		}
		n = inner.First()
	}
}

// dotted returns a.b.c as text, and "" for any other expression.
func dotted(n *syntax.Node) string {
	if n.Is("identifier") {
		return n.Text()
	}
	if n.Is("member_expression", "attribute") {
		if object := dotted(n.Field("object")); object != "" {
			return object + "." + n.Children[len(n.Children)-1].Text()
		}
	}
	return ""
}
