package tree

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
)

// lowering turns the syntax of JavaScript or of Python into nodes.
type lowering func(*syntax.Node) *Node

func (lower lowering) all(nodes []*syntax.Node) []*Node {
	lowered := make([]*Node, len(nodes))
	for i, n := range nodes {
		lowered[i] = lower(n)
	}
	return lowered
}

// typed gives a parameter or a member the type that its syntax has.
func (lower lowering) typed(lowered *Node, n *syntax.Node) *Node {
	copied := *lowered
	copied.Optional = n.Child("?") != nil
	if written := n.Field("type"); written != nil {
		copied.Type = lower(written)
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
