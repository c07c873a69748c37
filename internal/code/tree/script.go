package tree

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
)

// script is a node of JavaScript or of Python that is being lowered.
type script struct {
	*syntax.Node
	// own lowers what only its language has, and hands the rest to shared.
	own func(script) *Node
}

func (s script) lower(n *syntax.Node) *Node {
	if n == nil {
		return Nothing
	}
	return placed(s.own(script{n, s.own}), n)
}

func (s script) all(nodes []*syntax.Node) []*Node { return lowerEach(nodes, s.lower) }
func (s script) field(role string) *Node          { return s.lower(s.Field(role)) }
func (s script) first() *Node                     { return s.lower(s.First()) }
func (s script) parts() []*Node                   { return s.all(s.Parts()) }

// shared lowers what both languages have, under the name that each grammar gives it.
func (s script) shared() *Node {
	switch s.Type {
	case "expression_statement":
		return s.first()
	case "return_statement", "yield":
		return New(Leave, "return", s.first())
	case "continue_statement", "break_statement":
		return New(Leave, "continue", Nothing)
	case "throw_statement", "raise_statement":
		return New(Leave, "throw", s.first())
	case "identifier", "this", "type_identifier", "predefined_type":
		return New(Name, s.Text())
	case "number", "integer", "float":
		return numberNode(s.Text())
	case "true", "false":
		return New(Literal, s.Type)
	case "null", "undefined", "none", "pass_statement":
		return Nothing
	case "union_type":
		return New(Operation, "|", s.parts()...)
	case "array", "array_pattern", "list", "tuple", "set", "expression_list", "pattern_list", "tuple_pattern", "list_pattern":
		return New(List, "", s.parts()...)
	case "object", "object_pattern", "dictionary":
		return New(Record, "", s.parts()...)
	case "pair", "pair_pattern":
		if key := s.Field("key"); key.Is("property_identifier") {
			return New(Pair, key.Text(), s.field("value"))
		}
		return entry(s.field("key"), s.field("value"))
	case "spread_element", "rest_pattern", "list_splat", "list_splat_pattern", "dictionary_splat", "dictionary_splat_pattern":
		if len(s.Parts()) == 1 {
			return New(Operation, "...", s.first())
		}
	}
	return New(Unknown, "", s.parts()...)
}

func lowerImport(bindings []syntax.Binding) *Node {
	imports := New(Block, "")
	for _, b := range bindings {
		if b.Name == syntax.Everything {
			return imported(b)
		}
		imports.Kids = append(imports.Kids, importAs(b))
	}
	return imports
}

// typed gives a parameter or a member the type that its syntax has.
func (s script) typed(lowered *Node, n *syntax.Node) *Node {
	copied := *lowered
	copied.Optional = n.Child("?") != nil
	if written := n.Field("type"); written != nil {
		copied.Type = s.lower(written)
	}
	return &copied
}

// placed gives a node the place and text of its syntax.
func placed(lowered *Node, n *syntax.Node) *Node {
	if lowered.Source != "" {
		return lowered
	}
	copied := *lowered
	copied.Line, copied.EndLine, copied.Source, copied.Start = n.Line, n.EndLine, n.Text(), n.Start
	if copied.Kind == Function || copied.Kind == Class || copied.Kind == Assign || copied.Kind == Pair {
		copied.Doc = commentAbove(n)
	}
	return &copied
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
