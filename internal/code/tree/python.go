package tree

import (
	"regexp"
	"strings"

	"assay/internal/code/syntax"
)

func lowerPython(n *syntax.Node) *Node {
	if n == nil {
		return Nothing
	}
	if lowered := pythonStatement(n); lowered != nil {
		return placed(lowered, n)
	}
	return placed(pythonExpression(n), n)
}

var catchesAssertions = regexp.MustCompile(`^except\s*:|^except\b[^:]*\b(Exception|BaseException|AssertionError)\b`)

func pythonStatement(n *syntax.Node) *Node {
	all, parts := lowering(lowerPython).all, n.Parts()
	field := func(role string) *Node { return lowerPython(n.Field(role)) }
	first := func() *Node { return append(all(parts[:min(1, len(parts))]), Nothing)[0] }
	switch n.Type {
	case "module", "block", "else_clause", "finally_clause":
		return New(Block, "", all(parts)...)
	case "expression_statement":
		return first()
	case "decorated_definition":
		definition := field("definition")
		if definition.Kind == Function || definition.Kind == Class {
			definition.Kids[len(definition.Kids)-1] = New(List, "", all(parts[:len(parts)-1])...)
		}
		return definition
	case "function_definition":
		return New(Function, n.Field("name").Text(), pythonParameters(n.Field("parameters")), field("body"), Nothing)
	case "lambda":
		return New(Function, "", pythonParameters(n.Field("parameters")), New(Leave, "return", field("body")), Nothing)
	case "class_definition":
		class := New(Class, n.Field("name").Text(), field("body"), Nothing)
		class.Type = New(List, "", all(n.Field("superclasses").Parts())...)
		return class
	case "assignment":
		return lowering(lowerPython).typed(New(Assign, "declare", field("left"), field("right")), n)
	case "augmented_assignment":
		return New(Assign, "", field("left"), New(Operation, "after", field("left"), field("right"), Anything))
	case "nonlocal_statement", "global_statement":
		return New(Assign, "", first(), Anything)
	case "import_from_statement", "import_statement":
		return pythonImport(n)
	case "for_statement":
		return New(Loop, "", field("left"), field("right"), field("body"))
	case "while_statement":
		return New(Branch, "", field("condition"), New(Loop, "", Nothing, Anything, field("body")), Nothing)
	case "if_statement":
		otherwise := Nothing
		for i := len(parts) - 1; i >= 2; i-- {
			if clause := parts[i]; clause.Is("elif_clause") {
				otherwise = New(Branch, "", lowerPython(clause.Field("condition")), lowerPython(clause.Field("consequence")), otherwise)
			} else {
				otherwise = lowerPython(clause)
			}
		}
		return New(Branch, "", field("condition"), field("consequence"), otherwise)
	case "return_statement", "yield":
		return New(Leave, "return", first())
	case "continue_statement", "break_statement":
		return New(Leave, "continue", Nothing)
	case "raise_statement":
		return New(Leave, "throw", first())
	case "assert_statement":
		return New(Assertion, "", first())
	case "try_statement":
		try := New(Attempt, "", field("body"), New(Block, ""))
		whole := New(Block, "", try)
		for _, clause := range parts[1:] {
			if !clause.Is("except_clause", "except_group_clause") {
				whole.Kids = append(whole.Kids, New(Unknown, "", lowerPython(clause)))
				continue
			}
			try.Kids[1].Kids = append(try.Kids[1].Kids, lowerPython(clause.Child("block")))
			if catchesAssertions.MatchString(clause.Text()) {
				try.Text = "swallows"
			}
		}
		return whole
	case "with_statement":
		body := field("body")
		for _, item := range n.Child("with_clause").Parts() {
			manager := item.Field("value")
			if manager.Is("as_pattern") {
				alias := New(Name, manager.Field("alias").Text())
				manager = manager.Parts()[0]
				body = New(Block, "", New(Assign, "declare", alias, lowerPython(manager)), body)
			}
			body = New(Within, "", lowerPython(manager), body)
		}
		return body
	}
	return nil
}

func pythonParameters(n *syntax.Node) *Node {
	parameters := New(List, "")
	for _, p := range n.Parts() {
		var parameter *Node
		switch {
		case p.Text() == "self" || p.Text() == "cls" || p.Is("keyword_separator", "positional_separator"):
			continue
		case p.Field("value") != nil:
			parameter = New(Assign, "", lowerPython(p.Field("name")), lowerPython(p.Field("value")))
		case p.Is("typed_parameter"):
			parameter = lowerPython(p.Parts()[0])
		default:
			parameter = lowerPython(p)
		}
		parameters.Kids = append(parameters.Kids, lowering(lowerPython).typed(parameter, p))
	}
	return parameters
}

func pythonImport(n *syntax.Node) *Node {
	imports, from := New(Block, ""), n.Field("module_name").Text()
	if n.Child("wildcard_import") != nil {
		return New(Imported, Everything, New(Literal, from))
	}
	for _, part := range n.Parts() {
		if part.Role != "name" {
			continue
		}
		original, alias := part.Text(), part.Text()
		if part.Is("aliased_import") {
			original, alias = part.Field("name").Text(), part.Field("alias").Text()
		}
		switch {
		case from != "":
			imports.Kids = append(imports.Kids, importAs(alias, original, from))
		case part.Is("aliased_import"):
			imports.Kids = append(imports.Kids, importAs(alias, "", original))
		default:
			top, _, _ := strings.Cut(original, ".")
			imports.Kids = append(imports.Kids, importAs(top, "", top))
		}
	}
	return imports
}

func pythonExpression(n *syntax.Node) *Node {
	all, parts := lowering(lowerPython).all, n.Parts()
	field := func(role string) *Node { return lowerPython(n.Field(role)) }
	switch n.Type {
	case "identifier":
		return New(Name, n.Text())
	case "integer", "float":
		return numberNode(n.Text())
	case "true":
		return yes
	case "false":
		return no
	case "none", "pass_statement":
		return Nothing
	case "string":
		return pythonString(n)
	case "concatenated_string":
		return New(Operation, "template", all(parts)...)
	case "generic_type":
		return New(Operation, "[]", all(append(parts[:1:1], n.Child("type_parameter").Parts()...))...)
	case "union_type":
		return New(Operation, "|", all(parts)...)
	case "attribute":
		return New(Member, n.Field("attribute").Text(), field("object"))
	case "subscript":
		return New(Operation, "[]", all(parts)...)
	case "call":
		if arguments := n.Field("arguments"); arguments.Is("argument_list") {
			return New(Call, "", append([]*Node{field("function")}, all(arguments.Parts())...)...)
		}
		return New(Call, "", field("function"), field("arguments"))
	case "keyword_argument":
		return New(Pair, n.Field("name").Text(), field("value"))
	case "pair":
		return entry(field("key"), field("value"))
	case "dictionary":
		return New(Record, "", all(parts)...)
	case "list", "tuple", "set", "expression_list", "pattern_list", "tuple_pattern", "list_pattern":
		return New(List, "", all(parts)...)
	case "not_operator":
		return New(Operation, "not", field("argument"))
	case "boolean_operator", "binary_operator":
		return New(Operation, n.Field("operator").Text(), field("left"), field("right"))
	case "unary_operator":
		return New(Operation, n.Field("operator").Text(), field("argument"))
	case "comparison_operator":
		return pythonComparison(n, parts)
	case "parenthesized_expression", "await", "decorator", "type":
		if len(parts) == 1 {
			return lowerPython(parts[0])
		}
	case "list_splat", "list_splat_pattern", "dictionary_splat", "dictionary_splat_pattern":
		if len(parts) == 1 {
			return New(Operation, "...", all(parts)...)
		}
	}
	return New(Unknown, "", all(parts)...)
}

// pythonComparison splits a < b < c into its links.
func pythonComparison(n *syntax.Node, operands []*syntax.Node) *Node {
	whole := yes
	for i := 1; i < len(operands); i++ {
		between := n.Text()[operands[i-1].End-n.Start : operands[i].Start-n.Start]
		operator := strings.Join(strings.Fields(strings.ReplaceAll(between, `\`, "")), " ")
		operator = strings.NewReplacer("is not", "!=", "is", "==").Replace(operator)
		link := New(Operation, strings.TrimPrefix(operator, "not "), lowerPython(operands[i-1]), lowerPython(operands[i]))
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

func pythonString(n *syntax.Node) *Node {
	start, parts := n.Child("string_start").Text(), New(Operation, "template")
	piece := func(text string) *Node {
		if !strings.ContainsAny(start, "rR") {
			text = unescaped(text)
		}
		return String(text)
	}
	if n.Child("interpolation") == nil {
		return piece(strings.TrimSuffix(strings.TrimPrefix(n.Text(), start), strings.TrimLeft(start, "rRbBuUfF")))
	}
	for _, part := range n.Parts() {
		if part.Is("interpolation") && len(part.Parts()) > 0 {
			parts.Kids = append(parts.Kids, lowerPython(part.Parts()[0]))
		} else if part.Is("string_content") {
			parts.Kids = append(parts.Kids, piece(part.Text()))
		}
	}
	return parts
}
