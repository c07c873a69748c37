package tests

import (
	"cmp"
	"strings"

	"assay/internal/code/syntax"
)

func lowerJavaScript(n *syntax.Node) *node {
	if n == nil {
		return nothing
	}
	if lowered := javascriptStatement(n); lowered != nil {
		return placed(lowered, n)
	}
	return placed(javascriptExpression(n), n)
}

func javascriptStatement(n *syntax.Node) *node {
	all, parts := lowering(lowerJavaScript).all, n.Parts()
	field := func(role string) *node { return lowerJavaScript(n.Field(role)) }
	first := func() *node { return append(all(parts[:min(1, len(parts))]), nothing)[0] }
	switch n.Type {
	case "program", "lexical_declaration", "variable_declaration", "else_clause":
		return newNode(block, "", all(parts)...)
	case "statement_block":
		return newNode(block, "scoped", all(parts)...)
	case "expression_statement":
		return first()
	case "export_statement":
		return javascriptExport(n)
	case "import_statement":
		return javascriptImport(n)
	case "variable_declarator":
		if n.Field("value") == nil {
			return newNode(assign, "declare", field("name"), anything)
		}
		return newNode(assign, "declare", field("name"), field("value"))
	case "assignment_expression", "assignment_pattern":
		return newNode(assign, "", field("left"), field("right"))
	case "augmented_assignment_expression", "update_expression":
		return newNode(assign, "", first(), newNode(operation, "after", append(all(parts), anything)...))
	case "function_declaration", "function_expression", "function", "arrow_function", "method_definition":
		f := newNode(function, "", newNode(list, "", all(n.Field("parameters").Parts())...), field("body"), nothing)
		if n.Field("parameter") != nil {
			f.kids[0].kids = []*node{field("parameter")}
		}
		if f.kids[1].kind != block && f.kids[1].kind != assign {
			f.kids[1] = newNode(leave, "return", f.kids[1])
		}
		if n.Is("function_declaration") {
			f.text = n.Field("name").Text()
		} else if n.Is("method_definition") {
			return newNode(pair, n.Field("name").Text(), f)
		}
		return f
	case "required_parameter", "optional_parameter":
		if n.Field("value") != nil {
			return newNode(assign, "", field("pattern"), field("value"))
		}
		return field("pattern")
	case "for_in_statement":
		return newNode(loop, "", field("left"), field("right"), field("body"))
	case "for_statement", "while_statement", "do_statement":
		return newNode(loop, "", nothing, anything, field("body"))
	case "if_statement":
		return newNode(branch, "", field("condition"), field("consequence"), field("alternative"))
	case "return_statement":
		return newNode(leave, "return", first())
	case "continue_statement", "break_statement":
		return newNode(leave, "continue", nothing)
	case "throw_statement":
		return newNode(leave, "throw", first())
	case "try_statement":
		try := newNode(attempt, "", field("body"), lowerJavaScript(n.Field("handler").Field("body")))
		if n.Field("handler") != nil {
			try.text = "swallows"
		}
		return newNode(block, "", try, lowerJavaScript(n.Field("finalizer").Field("body")))
	case "class_declaration", "interface_declaration", "type_alias_declaration":
		return nothing
	}
	return nil
}

func specifierOf(n *syntax.Node) string { return strings.Trim(n.Field("source").Text(), `"'`) }

func javascriptImport(n *syntax.Node) *node {
	imports, specifier := newNode(block, ""), specifierOf(n)
	n.Walk(func(part *syntax.Node) bool {
		switch {
		case part.Is("import_specifier"):
			original := part.Field("name")
			imports.kids = append(imports.kids, importAs(cmp.Or(part.Field("alias"), original).Text(), original.Text(), specifier))
		case part.Is("identifier") && part.Parent.Is("import_clause"):
			imports.kids = append(imports.kids, importAs(part.Text(), "default", specifier))
		case part.Is("identifier") && part.Parent.Is("namespace_import", "import_require_clause"):
			imports.kids = append(imports.kids, importAs(part.Text(), "", cmp.Or(specifier, specifierOf(part.Parent))))
		}
		return true
	})
	return imports
}

// javascriptExport lowers an export that is more than a declaration to CommonJS's assignments.
func javascriptExport(n *syntax.Node) *node {
	exports, specifier := newNode(block, ""), specifierOf(n)
	export := func(as string, value *node) {
		exports.kids = append(exports.kids, newNode(assign, "", newNode(member, as, newNode(name, "exports")), value))
	}
	from := func(original string) *node { return newNode(imported, original, newNode(literal, specifier)) }
	switch declaration := n.Field("declaration"); {
	case declaration != nil && n.Child("default") == nil:
		return lowerJavaScript(declaration)
	case declaration != nil:
		exports.kids = []*node{lowerJavaScript(declaration)}
		export("default", newNode(name, declaration.Field("name").Text()))
	case n.Child("default") != nil:
		export("default", lowerJavaScript(n.Field("value")))
	case n.Child("namespace_export") != nil:
		export(n.Child("namespace_export").Child("identifier").Text(), from(""))
	case n.Child("*") != nil:
		return from(everything)
	}
	for _, part := range n.Child("export_clause").Parts() {
		original := part.Field("name")
		value := newNode(name, original.Text())
		if specifier != "" {
			value = from(original.Text())
		}
		export(cmp.Or(part.Field("alias"), original).Text(), value)
	}
	return exports
}

var javascriptOperators = strings.NewReplacer("===", "==", "!==", "!=", "!=", "!=", "&&", "and", "||", "or", "!", "not")

func javascriptExpression(n *syntax.Node) *node {
	all, parts := lowering(lowerJavaScript).all, n.Parts()
	field := func(role string) *node { return lowerJavaScript(n.Field(role)) }
	switch n.Type {
	case "identifier", "this":
		return newNode(name, n.Text())
	case "number":
		return numberNode(n.Text())
	case "true":
		return yes
	case "false":
		return no
	case "null", "undefined":
		return nothing
	case "regex", "jsx_text":
		return stringNode(strings.Join(strings.Fields(n.Text()), " "))
	case "string", "template_string":
		return javascriptString(n)
	case "member_expression":
		return newNode(member, n.Field("property").Text(), field("object"))
	case "subscript_expression":
		return newNode(operation, "[]", field("object"), field("index"))
	case "call_expression", "new_expression":
		callee, arguments := n.Field("function"), n.Field("arguments")
		if callee == nil {
			callee = n.Field("constructor")
		}
		if arguments.Is("template_string") {
			return newNode(call, "", lowerJavaScript(callee), lowerJavaScript(arguments))
		}
		return newNode(call, "", append([]*node{lowerJavaScript(callee)}, all(arguments.Parts())...)...)
	case "array", "array_pattern":
		return newNode(list, "", all(parts)...)
	case "object", "object_pattern":
		return newNode(record, "", all(parts)...)
	case "pair", "pair_pattern":
		if key := n.Field("key"); key.Is("property_identifier") {
			return newNode(pair, key.Text(), field("value"))
		}
		return entry(field("key"), field("value"))
	case "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		return newNode(pair, n.Text(), newNode(name, n.Text()))
	case "object_assignment_pattern":
		return field("left")
	case "binary_expression":
		return newNode(operation, javascriptOperators.Replace(n.Field("operator").Text()), field("left"), field("right"))
	case "unary_expression":
		return newNode(operation, javascriptOperators.Replace(n.Field("operator").Text()), field("argument"))
	case "spread_element", "rest_pattern":
		if len(parts) == 1 {
			return newNode(operation, "...", all(parts)...)
		}
	case "parenthesized_expression", "await_expression", "as_expression", "satisfies_expression", "non_null_expression":
		if len(parts) > 0 {
			return lowerJavaScript(parts[0])
		}
	}
	return newNode(unknown, "", all(parts)...)
}

func javascriptString(n *syntax.Node) *node {
	text, from := n.Text(), 1
	if len(text) < 2 {
		return stringNode("")
	}
	template := newNode(operation, "template")
	for _, part := range n.Parts() {
		if part.Is("template_substitution") && len(part.Parts()) > 0 {
			template.kids = append(template.kids, stringNode(unescaped(text[from:part.Start-n.Start])), lowerJavaScript(part.Parts()[0]))
			from = part.End - n.Start
		}
	}
	rest := stringNode(unescaped(text[min(from, len(text)-1) : len(text)-1]))
	if len(template.kids) == 0 {
		return rest
	}
	template.kids = append(template.kids, rest)
	return template
}
