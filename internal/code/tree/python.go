package tree

import (
	"regexp"
	"strconv"
	"strings"

	"assay/internal/code/syntax"
)

var catchesAssertions = regexp.MustCompile(`^except\s*:|^except\b[^:]*\b(Exception|BaseException|AssertionError)\b`)

func pythonStatement(s script) *Node {
	switch s.Type {
	case "module", "block", "else_clause", "finally_clause":
		return New(Block, "", s.parts()...)
	case "decorated_definition":
		definition, parts := s.field("definition"), s.Parts()
		if definition.Kind == Function || definition.Kind == Class {
			definition.Kids[len(definition.Kids)-1] = New(List, "", s.all(parts[:len(parts)-1])...)
		}
		return definition
	case "function_definition":
		return New(Function, s.Field("name").Text(), pythonParameters(s), s.field("body"), Nothing)
	case "lambda":
		return New(Function, "", pythonParameters(s), New(Leave, "return", s.field("body")), Nothing)
	case "class_definition":
		class := New(Class, s.Field("name").Text(), s.field("body"), Nothing)
		class.Type = New(List, "", s.all(s.Field("superclasses").Parts())...)
		return class
	case "assignment":
		return s.typed(New(Assign, "declare", s.field("left"), s.field("right")), s.Node)
	case "augmented_assignment":
		return New(Assign, "", s.field("left"), New(Operation, "after", s.field("left"), s.field("right"), Anything))
	case "nonlocal_statement", "global_statement":
		return New(Assign, "", s.first(), Anything)
	case "import_from_statement", "import_statement":
		return lowerImport(syntax.PythonBindings(s.Node))
	case "for_statement":
		return New(Loop, "", s.field("left"), s.field("right"), s.field("body"))
	case "while_statement":
		return New(Branch, "", s.field("condition"), New(Loop, "", Nothing, Anything, s.field("body")), Nothing)
	case "if_statement":
		otherwise, parts := Nothing, s.Parts()
		for i := len(parts) - 1; i >= 2; i-- {
			if clause := parts[i]; clause.Is("elif_clause") {
				otherwise = New(Branch, "", s.lower(clause.Field("condition")), s.lower(clause.Field("consequence")), otherwise)
			} else {
				otherwise = s.lower(clause)
			}
		}
		return New(Branch, "", s.field("condition"), s.field("consequence"), otherwise)
	case "assert_statement":
		return New(Assertion, "", s.first())
	case "try_statement":
		try := New(Attempt, "", s.field("body"), New(Block, ""))
		whole := New(Block, "", try)
		for _, clause := range s.Parts()[1:] {
			if !clause.Is("except_clause", "except_group_clause") {
				whole.Kids = append(whole.Kids, New(Unknown, "", s.lower(clause)))
				continue
			}
			try.Kids[1].Kids = append(try.Kids[1].Kids, s.lower(clause.Child("block")))
			if catchesAssertions.MatchString(clause.Text()) {
				try.Text = "swallows"
			}
		}
		return whole
	case "with_statement":
		body := s.field("body")
		for _, item := range s.Child("with_clause").Parts() {
			manager := item.Field("value")
			if manager.Is("as_pattern") {
				alias := New(Name, manager.Field("alias").Text())
				manager = manager.First()
				body = New(Block, "", New(Assign, "declare", alias, s.lower(manager)), body)
			}
			body = New(Within, "", s.lower(manager), body)
		}
		return body
	}
	return pythonExpression(s)
}

func pythonParameters(s script) *Node {
	parameters := New(List, "")
	for _, p := range s.Field("parameters").Parts() {
		var parameter *Node
		switch {
		case p.Text() == "self" || p.Text() == "cls" || p.Is("keyword_separator", "positional_separator"):
			continue
		case p.Field("value") != nil:
			parameter = New(Assign, "", s.lower(p.Field("name")), s.lower(p.Field("value")))
		case p.Is("typed_parameter"):
			parameter = s.lower(p.First())
		default:
			parameter = s.lower(p)
		}
		parameters.Kids = append(parameters.Kids, s.typed(parameter, p))
	}
	return parameters
}

func pythonExpression(s script) *Node {
	switch s.Type {
	case "string":
		return pythonString(s)
	case "concatenated_string":
		return New(Operation, "template", s.parts()...)
	case "generic_type":
		return New(Operation, "[]", s.all(append(s.Parts()[:1:1], s.Child("type_parameter").Parts()...))...)
	case "attribute":
		return New(Member, s.Field("attribute").Text(), s.field("object"))
	case "subscript":
		return New(Operation, "[]", s.parts()...)
	case "call":
		if arguments := s.Field("arguments"); arguments.Is("argument_list") {
			return New(Call, "", append([]*Node{s.field("function")}, s.all(arguments.Parts())...)...)
		}
		return New(Call, "", s.field("function"), s.field("arguments"))
	case "keyword_argument":
		return New(Pair, s.Field("name").Text(), s.field("value"))
	case "not_operator":
		return New(Operation, "not", s.field("argument"))
	case "boolean_operator", "binary_operator":
		return New(Operation, s.Field("operator").Text(), s.field("left"), s.field("right"))
	case "unary_operator":
		return New(Operation, s.Field("operator").Text(), s.field("argument"))
	case "comparison_operator":
		return pythonComparison(s)
	case "parenthesized_expression", "await", "decorator", "type":
		if len(s.Parts()) == 1 {
			return s.first()
		}
	}
	return s.shared()
}

// pythonComparison splits a < b < c into its links.
func pythonComparison(s script) *Node {
	whole, operands := yes, s.Parts()
	for i := 1; i < len(operands); i++ {
		between := s.Text()[operands[i-1].End-s.Start : operands[i].Start-s.Start]
		operator := strings.Join(strings.Fields(strings.ReplaceAll(between, `\`, "")), " ")
		operator = strings.NewReplacer("is not", "!=", "is", "==").Replace(operator)
		link := New(Operation, strings.TrimPrefix(operator, "not "), s.lower(operands[i-1]), s.lower(operands[i]))
		if operator == "not in" {
			link = New(Operation, "not", link)
		}
		if i == 1 {
			whole = link
		} else {
			whole = New(Operation, "and", whole, link)
		}
	}
	return whole
}

func pythonString(s script) *Node {
	start, parts := s.Child("string_start").Text(), New(Operation, "template")
	piece := func(text string) *Node {
		if !strings.ContainsAny(start, "rR") {
			text = unescaped(text)
		}
		return String(text)
	}
	if s.Child("interpolation") == nil {
		return piece(strings.TrimSuffix(strings.TrimPrefix(s.Text(), start), strings.TrimLeft(start, "rRbBuUfF")))
	}
	for _, part := range s.Parts() {
		if part.Is("interpolation") && part.First() != nil {
			parts.Kids = append(parts.Kids, s.lower(part.First()))
		} else if part.Is("string_content") {
			parts.Kids = append(parts.Kids, piece(part.Text()))
		}
	}
	return parts
}

// unescaped reads the inside of a Python string. An escape that Go lacks stays as written.
func unescaped(text string) string {
	var out strings.Builder
	for text != "" {
		if rest, continues := strings.CutPrefix(text, "\\\n"); continues {
			text = rest
		} else if len(text) > 1 && text[0] == '\\' && strings.ContainsRune("'\"`$", rune(text[1])) {
			out.WriteByte(text[1])
			text = text[2:]
		} else if c, _, rest, err := strconv.UnquoteChar(text, 0); err == nil {
			out.WriteRune(c)
			text = rest
		} else {
			out.WriteByte(text[0])
			text = text[1:]
		}
	}
	return out.String()
}
