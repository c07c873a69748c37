package tests

import (
	"regexp"
	"strings"

	"assay/internal/code/syntax"
)

// lowering turns one language's syntax into nodes.
type lowering func(*syntax.Node) *node

func (lower lowering) all(nodes []*syntax.Node) []*node {
	lowered := make([]*node, len(nodes))
	for i, n := range nodes {
		lowered[i] = lower(n)
	}
	return lowered
}

// placed gives a node the place and text of its syntax.
func placed(lowered *node, n *syntax.Node) *node {
	if lowered.source != "" {
		return lowered
	}
	copied := *lowered
	copied.line, copied.source, copied.start = n.Line, n.Text(), n.Start
	return &copied
}

// entry is a pair whose key is written as an expression.
func entry(key, value *node) *node {
	if text, ok := key.asString(); ok {
		return newNode(pair, text, value)
	}
	return newNode(pair, key.text, value, key)
}

func lowerPython(n *syntax.Node) *node {
	if n == nil {
		return nothing
	}
	if lowered := pythonStatement(n); lowered != nil {
		return placed(lowered, n)
	}
	return placed(pythonExpression(n), n)
}

var catchesAssertions = regexp.MustCompile(`^except\s*:|^except\b[^:]*\b(Exception|BaseException|AssertionError)\b`)

func pythonStatement(n *syntax.Node) *node {
	all, parts := lowering(lowerPython).all, n.Parts()
	field := func(role string) *node { return lowerPython(n.Field(role)) }
	first := func() *node { return append(all(parts[:min(1, len(parts))]), nothing)[0] }
	switch n.Type {
	case "module", "block", "else_clause", "finally_clause":
		return newNode(block, "", all(parts)...)
	case "expression_statement":
		return first()
	case "decorated_definition":
		definition := field("definition")
		if definition.kind == function || definition.kind == class {
			definition.kids[len(definition.kids)-1] = newNode(list, "", all(parts[:len(parts)-1])...)
		}
		return definition
	case "function_definition":
		return newNode(function, n.Field("name").Text(), pythonParameters(n.Field("parameters")), field("body"), nothing)
	case "lambda":
		return newNode(function, "", pythonParameters(n.Field("parameters")), newNode(leave, "return", field("body")), nothing)
	case "class_definition":
		return newNode(class, n.Field("name").Text(), field("body"), nothing)
	case "assignment":
		return newNode(assign, "declare", field("left"), field("right"))
	case "augmented_assignment":
		return newNode(assign, "", field("left"), newNode(operation, "after", field("left"), field("right"), anything))
	case "nonlocal_statement", "global_statement":
		return newNode(assign, "", first(), anything)
	case "import_from_statement", "import_statement":
		return pythonImport(n)
	case "for_statement":
		return newNode(loop, "", field("left"), field("right"), field("body"))
	case "while_statement":
		return newNode(branch, "", field("condition"), newNode(loop, "", nothing, anything, field("body")), nothing)
	case "if_statement":
		otherwise := nothing
		for i := len(parts) - 1; i >= 2; i-- {
			if clause := parts[i]; clause.Is("elif_clause") {
				otherwise = newNode(branch, "", lowerPython(clause.Field("condition")), lowerPython(clause.Field("consequence")), otherwise)
			} else {
				otherwise = lowerPython(clause)
			}
		}
		return newNode(branch, "", field("condition"), field("consequence"), otherwise)
	case "return_statement", "yield":
		return newNode(leave, "return", first())
	case "continue_statement", "break_statement":
		return newNode(leave, "continue", nothing)
	case "raise_statement":
		return newNode(leave, "throw", first())
	case "assert_statement":
		return newNode(assertion, "", first())
	case "try_statement":
		try := newNode(attempt, "", field("body"), newNode(block, ""))
		whole := newNode(block, "", try)
		for _, clause := range parts[1:] {
			if !clause.Is("except_clause", "except_group_clause") {
				whole.kids = append(whole.kids, newNode(unknown, "", lowerPython(clause)))
				continue
			}
			try.kids[1].kids = append(try.kids[1].kids, lowerPython(clause.Child("block")))
			if catchesAssertions.MatchString(clause.Text()) {
				try.text = "swallows"
			}
		}
		return whole
	case "with_statement":
		body := field("body")
		for _, item := range n.Child("with_clause").Parts() {
			manager := item.Field("value")
			if manager.Is("as_pattern") {
				alias := newNode(name, manager.Field("alias").Text())
				manager = manager.Parts()[0]
				body = newNode(block, "", newNode(assign, "declare", alias, lowerPython(manager)), body)
			}
			body = newNode(within, "", lowerPython(manager), body)
		}
		return body
	}
	return nil
}

func pythonParameters(n *syntax.Node) *node {
	parameters := newNode(list, "")
	for _, p := range n.Parts() {
		switch {
		case p.Text() == "self" || p.Text() == "cls" || p.Is("keyword_separator", "positional_separator"):
		case p.Field("value") != nil:
			parameters.kids = append(parameters.kids, newNode(assign, "", lowerPython(p.Field("name")), lowerPython(p.Field("value"))))
		case p.Is("typed_parameter"):
			parameters.kids = append(parameters.kids, lowerPython(p.Parts()[0]))
		default:
			parameters.kids = append(parameters.kids, lowerPython(p))
		}
	}
	return parameters
}

func pythonImport(n *syntax.Node) *node {
	imports, from := newNode(block, ""), n.Field("module_name").Text()
	if n.Child("wildcard_import") != nil {
		return newNode(imported, everything, newNode(literal, from))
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
			imports.kids = append(imports.kids, importAs(alias, original, from))
		case part.Is("aliased_import"):
			imports.kids = append(imports.kids, importAs(alias, "", original))
		default:
			top, _, _ := strings.Cut(original, ".")
			imports.kids = append(imports.kids, importAs(top, "", top))
		}
	}
	return imports
}

// importAs declares a local name for what a module has under another, or for all of it.
func importAs(local, original, specifier string) *node {
	value := newNode(imported, original, newNode(literal, specifier))
	value.source = local
	return newNode(assign, "declare", newNode(name, local), value)
}

func pythonExpression(n *syntax.Node) *node {
	all, parts := lowering(lowerPython).all, n.Parts()
	field := func(role string) *node { return lowerPython(n.Field(role)) }
	switch n.Type {
	case "identifier":
		return newNode(name, n.Text())
	case "integer", "float":
		return numberNode(n.Text())
	case "true":
		return yes
	case "false":
		return no
	case "none", "pass_statement", "ellipsis":
		return nothing
	case "string":
		return pythonString(n)
	case "attribute":
		return newNode(member, n.Field("attribute").Text(), field("object"))
	case "subscript":
		return newNode(operation, "[]", all(parts)...)
	case "call":
		if arguments := n.Field("arguments"); arguments.Is("argument_list") {
			return newNode(call, "", append([]*node{field("function")}, all(arguments.Parts())...)...)
		}
		return newNode(call, "", field("function"), field("arguments"))
	case "keyword_argument":
		return newNode(pair, n.Field("name").Text(), field("value"))
	case "pair":
		return entry(field("key"), field("value"))
	case "dictionary":
		return newNode(record, "", all(parts)...)
	case "list", "tuple", "set", "expression_list", "pattern_list", "tuple_pattern", "list_pattern":
		return newNode(list, "", all(parts)...)
	case "not_operator":
		return newNode(operation, "not", field("argument"))
	case "boolean_operator", "binary_operator":
		return newNode(operation, n.Field("operator").Text(), field("left"), field("right"))
	case "unary_operator":
		return newNode(operation, n.Field("operator").Text(), field("argument"))
	case "comparison_operator":
		return pythonComparison(n, parts)
	case "parenthesized_expression", "await", "decorator":
		if len(parts) == 1 {
			return lowerPython(parts[0])
		}
	case "list_splat", "list_splat_pattern", "dictionary_splat", "dictionary_splat_pattern":
		if len(parts) == 1 {
			return newNode(operation, "...", all(parts)...)
		}
	}
	return newNode(unknown, "", all(parts)...)
}

// pythonComparison splits a < b < c into its links.
func pythonComparison(n *syntax.Node, operands []*syntax.Node) *node {
	whole := yes
	for i := 1; i < len(operands); i++ {
		between := n.Text()[operands[i-1].End-n.Start : operands[i].Start-n.Start]
		operator := strings.Join(strings.Fields(strings.ReplaceAll(between, `\`, "")), " ")
		operator = strings.NewReplacer("is not", "!=", "is", "==").Replace(operator)
		link := newNode(operation, strings.TrimPrefix(operator, "not "), lowerPython(operands[i-1]), lowerPython(operands[i]))
		if operator == "not in" {
			link = newNode(operation, "not", link)
		}
		if i == 1 {
			whole = link
		} else {
			whole = newNode(operation, "and", whole, link)
		}
	}
	return whole
}

func pythonString(n *syntax.Node) *node {
	start, parts := n.Child("string_start").Text(), newNode(operation, "template")
	if n.Child("interpolation") == nil {
		text := strings.TrimSuffix(strings.TrimPrefix(n.Text(), start), strings.TrimLeft(start, "rRbBuUfF"))
		if !strings.ContainsAny(start, "rR") {
			text = unescaped(text)
		}
		return stringNode(text)
	}
	for _, part := range n.Parts() {
		if part.Is("interpolation") && len(part.Parts()) > 0 {
			parts.kids = append(parts.kids, lowerPython(part.Parts()[0]))
		} else if part.Is("string_content") {
			parts.kids = append(parts.kids, stringNode(part.Text()))
		}
	}
	return parts
}
