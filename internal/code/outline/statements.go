package outline

import (
	"slices"
	"strings"

	"assay/internal/code/syntax"
)

// Statement is one statement of a function, or one arm of a conditional
// expression.
type Statement struct {
	Span
	// Blocks are the branches, loop bodies and nested functions inside it.
	Blocks []Block
	// Stops says why the code after it did not run though it did. It may be "".
	Stops string
	// IsExpression marks an arm, or the body of a function that is one expression.
	IsExpression bool
}

// Block is a list of statements that run one after another.
type Block struct {
	// Unmet says why the block did not run, as in "`n < 0` was never true".
	Unmet      string
	Statements []Statement
}

// IsFunction reports whether a block is the body of a nested function, and no branch.
func (b Block) IsFunction() bool { return b.Unmet == neverCalled }

// quoted shows source text in a message: on one line, and not too long.
func quoted(text string) string {
	const longest = 80
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > longest {
		runes = append(runes[:longest-1], '…')
	}
	return "`" + string(runes) + "`"
}

func neverTrue(condition string) string  { return quoted(condition) + " was never true" }
func neverFalse(condition string) string { return quoted(condition) + " was never false" }
func neverMatched(label string) string   { return quoted(label) + " never matched" }
func alwaysEmpty(items string) string    { return quoted(items) + " was always empty" }

const (
	neverCalled  = "this function was never called"
	neverDefault = "the default case was never taken"
	neverLooped  = "the loop never ran"
)

// body lists the statements of a JavaScript or Python function, if asked to.
func (b *builder) body(n *syntax.Node) []Statement {
	if !b.Bodies {
		return nil
	}
	return b.statements(n)
}

func (b *builder) statements(n *syntax.Node) []Statement {
	if n == nil {
		return nil
	}
	parts := []*syntax.Node{n}
	switch n.Type {
	case "statement_block", "block":
		parts = n.Parts()
	case "switch_case", "switch_default":
		parts = slices.DeleteFunc(n.Parts(), func(c *syntax.Node) bool { return c.Role == "value" })
	}
	var list []Statement
	for _, part := range parts {
		switch {
		case part.Is("statement_block"):
			list = append(list, b.statements(part)...)
		case !runsNothing(part):
			s := Statement{Span: b.span(part), Blocks: b.blocks(part)}
			s.IsExpression = !slices.ContainsFunc([]string{"_statement", "_declaration", "_definition"}, func(end string) bool { return strings.HasSuffix(part.Type, end) })
			if part.Is("if_statement") && part.Field("alternative") == nil {
				s.Stops = neverFalse(condition(part))
			}
			list = append(list, s)
		}
	}
	return list
}

// runsNothing is true of docstrings and declarations, which no tool counts.
func runsNothing(n *syntax.Node) bool {
	return n.Is("empty_statement", "type_alias_declaration", "interface_declaration", "global_statement", "nonlocal_statement") ||
		n.Is("expression_statement") && n.Children[0].Is("string", "concatenated_string")
}

func (b *builder) blocks(statement *syntax.Node) []Block {
	var blocks []Block
	statement.Walk(func(n *syntax.Node) bool {
		if n == statement || !n.Named {
			return true
		}
		unmet, isBlock := unmetOf(n)
		if isBlock {
			blocks = append(blocks, Block{unmet, b.statements(n)})
		}
		return !isBlock
	})
	return blocks
}

// unmetOf reports whether n is a block, and what keeps it from running.
func unmetOf(n *syntax.Node) (string, bool) {
	parent := n.Parent
	switch {
	case n.Is("comment"):
		return "", false
	case n.Is("switch_case"):
		return neverMatched("case " + n.Field("value").Text()), true
	case n.Is("switch_default"):
		return neverDefault, true
	case n.Role == "consequence" && parent.Is("case_clause"):
		return neverMatched(header(parent, n)), true
	case n.Role == "consequence":
		return neverTrue(condition(parent)), true
	case n.Role == "alternative" && parent.Is("ternary_expression"):
		return neverFalse(condition(parent)), true
	case parent.Is("else_clause"):
		return elseUnmet(parent), true
	case parent.Is("catch_clause") && n.Role == "body":
		return "the `try` block never threw", true
	case parent.Is("except_clause", "except_group_clause") && n.Is("block"):
		return neverMatched(header(parent, n)), true
	case n.Role != "body" && !n.Is("statement_block", "block") || parent.Is("switch_statement", "match_statement") || n.Is("class_body"):
		return "", false
	case parent.Field("right") != nil:
		return alwaysEmpty(parent.Field("right").Text()), true
	case parent.Is("while_statement", "for_statement"):
		if text := condition(parent); text != "" {
			return neverTrue(text), true
		}
		return neverLooped, true
	case parent.Field("parameters") != nil || parent.Is("arrow_function"):
		return neverCalled, true
	}
	return "", n.Is("statement_block", "block")
}

func elseUnmet(clause *syntax.Node) string {
	last := clause.Parent
	if !last.Is("if_statement") {
		return "the `else` block was never reached"
	}
	for _, c := range last.Children {
		if c.Is("elif_clause") {
			last = c
		}
	}
	return neverFalse(condition(last))
}

func condition(n *syntax.Node) string {
	c := n.Field("condition")
	if c.Is("parenthesized_expression") && len(c.Parts()) == 1 {
		c = c.First()
	}
	return strings.TrimSuffix(c.Text(), ";")
}

// header is a Python clause's text up to its colon.
func header(clause, block *syntax.Node) string {
	end := block.Start
	if colon := clause.Child(":"); colon != nil {
		end = colon.Start
	}
	return clause.Text()[:end-clause.Start]
}
