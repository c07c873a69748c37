package sketch

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
)

func (s *script) declare(n *syntax.Node, name string, value *Expr) {
	if name == "" || value == nil {
		return
	}
	if value.Doc == "" {
		value.Doc = commentAbove(n)
	}
	d := Decl{Name: name, Doc: value.Doc, Value: value, Line: n.Line, EndLine: n.EndLine, Local: s.depth > 0}
	if !d.Local {
		d.Owner = s.owner
	}
	s.Decls = append(s.Decls, d)
}

func (s *script) function(e *Expr, n *syntax.Node) {
	e.Kind, e.Text, e.Doc = Function, n.Field("name").Text(), s.docstring(n)
	parameters := n.Field("parameters").Parts()
	if only := n.Field("parameter"); only != nil {
		parameters = append(parameters, only)
	}
	for _, parameter := range parameters {
		e.Fields = append(e.Fields, s.parameter(parameter)...)
	}
	s.depth++
	body := s.lower(n.Field("body"))
	s.depth--
	if !n.Field("body").Is("block", "statement_block") {
		body = &Expr{Kind: Return, Items: []*Expr{body}}
	} else if s.python && e.Doc != "" {
		body.Items = body.Items[1:]
	}
	e.Items = []*Expr{body}
	s.declare(n, e.Text, e)
}

// parameter returns one parameter, or those that it destructures.
func (s *script) parameter(n *syntax.Node) []Field {
	name := cmp.Or(n.Field("pattern"), n.Field("name"), n.Field("left"), n.Child("identifier"), n)
	field := Field{
		Key: name.Text(), Type: s.lower(n.Field("type")), Value: s.lower(cmp.Or(n.Field("value"), n.Field("right"))),
		Optional: n.Is("optional_parameter"),
	}
	switch {
	case name.Is("object_pattern") && field.Type.Is(Record):
		return field.Type.Fields
	case name.Is("object_pattern"):
		var fields []Field
		for _, part := range name.Parts() {
			fields = append(fields, s.parameter(part)...)
		}
		return fields
	case !name.Is("identifier", "shorthand_property_identifier_pattern") || n.Is("list_splat_pattern", "dictionary_splat_pattern"),
		s.python && (field.Key == "self" || field.Key == "cls"):
		return nil
	}
	return []Field{field}
}

func (s *script) record(e *Expr, n *syntax.Node) {
	e.Kind, e.Text, e.Doc = Record, n.Field("name").Text(), s.docstring(n)
	e.Of = &Expr{Items: s.all(n.Field("superclasses").Parts())}
	if n.Is("enum_declaration") {
		e.Of.Items = []*Expr{{Kind: Name, Text: "Enum", file: s.File}}
	}
	outer := s.owner
	s.owner = e.Text
	for _, member := range cmp.Or(n.Field("body"), n).Parts() {
		if member.Is("expression_statement") && member.Child("assignment") != nil {
			member = member.Child("assignment")
		}
		if !member.Is("assignment", "property_signature", "enum_assignment") {
			e.Items = append(e.Items, s.lower(member))
			continue
		}
		field := Field{
			Key: cmp.Or(member.Field("left"), member.Field("name")).Text(), Type: s.lower(member.Field("type")),
			Value: s.lower(cmp.Or(member.Field("right"), member.Field("value"))), Optional: member.Child("?") != nil, Doc: commentAbove(member),
		}
		e.Fields = append(e.Fields, field)
		s.declare(member, field.Key, field.Value)
	}
	s.owner = outer
	s.declare(n, e.Text, e)
}

func (s *script) docstring(n *syntax.Node) string {
	body := n.Field("body").Parts()
	if !s.python || len(body) == 0 || !body[0].Is("expression_statement") {
		return ""
	}
	return strings.TrimSpace(s.lower(body[0].Child("string")).String())
}

var commentMargin = regexp.MustCompile(`(?m)^[ \t]*(/\*+|\*+/|\*|//+|#+) ?|\s*\*+/$`)

// commentAbove returns the comments that end on the line above a declaration.
func commentAbove(n *syntax.Node) string {
	for n.Parent.Is("export_statement", "lexical_declaration", "variable_declaration", "expression_statement", "decorated_definition") {
		n = n.Parent
	}
	if n.Parent == nil {
		return ""
	}
	siblings, text, line := n.Parent.Children, "", n.Line
	at, _ := slices.BinarySearchFunc(siblings, n.Start, func(sibling *syntax.Node, start int) int { return sibling.Start - start })
	for i := at - 1; i >= 0 && siblings[i].Is("comment") && siblings[i].EndLine == line-1; i-- {
		if i > 0 && siblings[i-1].EndLine == siblings[i].Line {
			break // It trails the line before.
		}
		text, line = commentMargin.ReplaceAllString(siblings[i].Text(), "")+"\n"+text, siblings[i].Line
	}
	return strings.TrimSpace(text)
}
