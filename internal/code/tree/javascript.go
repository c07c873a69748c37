package tree

import (
	"cmp"
	"strings"

	"assay/internal/code/syntax"
)

func lowerJavaScript(n *syntax.Node) *Node {
	if n == nil {
		return Nothing
	}
	if lowered := javascriptStatement(n); lowered != nil {
		return placed(lowered, n)
	}
	return placed(javascriptExpression(n), n)
}

func javascriptStatement(n *syntax.Node) *Node {
	all, typed, parts := lowering(lowerJavaScript).all, lowering(lowerJavaScript).typed, n.Parts()
	field := func(role string) *Node { return lowerJavaScript(n.Field(role)) }
	first := func() *Node { return append(all(parts[:min(1, len(parts))]), Nothing)[0] }
	switch n.Type {
	case "program", "lexical_declaration", "variable_declaration", "else_clause":
		return New(Block, "", all(parts)...)
	case "statement_block":
		return New(Block, "scoped", all(parts)...)
	case "expression_statement":
		return first()
	case "export_statement":
		return javascriptExport(n)
	case "import_statement":
		return javascriptImport(n)
	case "variable_declarator":
		if n.Field("value") == nil {
			return New(Assign, "declare", field("name"), Anything)
		}
		return New(Assign, "declare", field("name"), field("value"))
	case "assignment_expression", "assignment_pattern":
		return New(Assign, "", field("left"), field("right"))
	case "augmented_assignment_expression", "update_expression":
		return New(Assign, "", first(), New(Operation, "after", append(all(parts), Anything)...))
	case "function_declaration", "function_expression", "function", "arrow_function", "method_definition":
		f := New(Function, "", New(List, "", all(n.Field("parameters").Parts())...), field("body"), Nothing)
		if n.Field("parameter") != nil {
			f.Kids[0].Kids = []*Node{field("parameter")}
		}
		if f.Kids[1].Kind != Block && f.Kids[1].Kind != Assign {
			f.Kids[1] = New(Leave, "return", f.Kids[1])
		}
		f.Text = n.Field("name").Text()
		if n.Is("method_definition") {
			return New(Pair, f.Text, placed(f, n))
		}
		return f
	case "required_parameter", "optional_parameter":
		if n.Field("value") != nil {
			return typed(New(Assign, "", field("pattern"), field("value")), n)
		}
		return typed(field("pattern"), n)
	case "property_signature", "public_field_definition", "enum_assignment":
		return typed(New(Assign, "declare", New(Name, strings.Trim(n.Field("name").Text(), `"'`)), field("value")), n)
	case "for_in_statement":
		return New(Loop, "", field("left"), field("right"), field("body"))
	case "for_statement", "while_statement", "do_statement":
		return New(Loop, "", Nothing, Anything, field("body"))
	case "if_statement":
		return New(Branch, "", field("condition"), field("consequence"), field("alternative"))
	case "return_statement":
		return New(Leave, "return", first())
	case "continue_statement", "break_statement":
		return New(Leave, "continue", Nothing)
	case "throw_statement":
		return New(Leave, "throw", first())
	case "try_statement":
		try := New(Attempt, "", field("body"), lowerJavaScript(n.Field("handler").Field("body")))
		if n.Field("handler") != nil {
			try.Text = "swallows"
		}
		return New(Block, "", try, lowerJavaScript(n.Field("finalizer").Field("body")))
	case "class_declaration", "interface_declaration", "object_type", "enum_declaration":
		class := New(Class, n.Field("name").Text(), New(Block, "", all(cmp.Or(n.Field("body"), n).Parts())...), Nothing)
		if n.Is("enum_declaration") {
			class.Type = New(List, "", New(Name, "Enum"))
		}
		return class
	case "type_alias_declaration":
		return New(Assign, "type", field("name"), field("value"))
	}
	return nil
}

func specifierOf(n *syntax.Node) string { return strings.Trim(n.Field("source").Text(), `"'`) }

func javascriptImport(n *syntax.Node) *Node {
	imports, specifier := New(Block, ""), specifierOf(n)
	n.Walk(func(part *syntax.Node) bool {
		switch {
		case part.Is("import_specifier"):
			original := part.Field("name")
			imports.Kids = append(imports.Kids, importAs(cmp.Or(part.Field("alias"), original).Text(), original.Text(), specifier))
		case part.Is("identifier") && part.Parent.Is("import_clause"):
			imports.Kids = append(imports.Kids, importAs(part.Text(), "default", specifier))
		case part.Is("identifier") && part.Parent.Is("namespace_import", "import_require_clause"):
			imports.Kids = append(imports.Kids, importAs(part.Text(), "", cmp.Or(specifier, specifierOf(part.Parent))))
		}
		return true
	})
	return imports
}

// javascriptExport lowers an export that is more than a declaration to CommonJS's assignments.
func javascriptExport(n *syntax.Node) *Node {
	exports, specifier := New(Block, ""), specifierOf(n)
	export := func(as string, value *Node) {
		exports.Kids = append(exports.Kids, New(Assign, "", New(Member, as, New(Name, "exports")), value))
	}
	from := func(original string) *Node { return New(Imported, original, New(Literal, specifier)) }
	switch declaration := n.Field("declaration"); {
	case declaration != nil && n.Child("default") == nil:
		return lowerJavaScript(declaration)
	case declaration != nil:
		exports.Kids = []*Node{lowerJavaScript(declaration)}
		export("default", New(Name, declaration.Field("name").Text()))
	case n.Child("default") != nil:
		export("default", lowerJavaScript(n.Field("value")))
	case n.Child("namespace_export") != nil:
		export(n.Child("namespace_export").Child("identifier").Text(), from(""))
	case n.Child("*") != nil:
		return from(Everything)
	}
	for _, part := range n.Child("export_clause").Parts() {
		original := part.Field("name")
		value := New(Name, original.Text())
		if specifier != "" {
			value = from(original.Text())
		}
		export(cmp.Or(part.Field("alias"), original).Text(), value)
	}
	return exports
}

var javascriptOperators = strings.NewReplacer("===", "==", "!==", "!=", "!=", "!=", "&&", "and", "||", "or", "!", "not")

func javascriptExpression(n *syntax.Node) *Node {
	all, parts := lowering(lowerJavaScript).all, n.Parts()
	field := func(role string) *Node { return lowerJavaScript(n.Field(role)) }
	switch n.Type {
	case "identifier", "this", "type_identifier", "predefined_type":
		return New(Name, n.Text())
	case "number":
		return numberNode(n.Text())
	case "true":
		return yes
	case "false":
		return no
	case "null", "undefined":
		return Nothing
	case "regex", "jsx_text":
		return String(strings.Join(strings.Fields(n.Text()), " "))
	case "string", "template_string":
		return javascriptString(n)
	case "member_expression":
		return New(Member, n.Field("property").Text(), field("object"))
	case "subscript_expression":
		return New(Operation, "[]", field("object"), field("index"))
	case "generic_type":
		return New(Operation, "[]", append([]*Node{field("name")}, all(n.Field("type_arguments").Parts())...)...)
	case "array_type":
		return New(Operation, "list", all(parts)...)
	case "union_type":
		return New(Operation, "|", all(parts)...)
	case "call_expression", "new_expression":
		callee, arguments := n.Field("function"), n.Field("arguments")
		if callee == nil {
			callee = n.Field("constructor")
		}
		if arguments.Is("template_string") {
			return New(Call, "", lowerJavaScript(callee), lowerJavaScript(arguments))
		}
		return New(Call, "", append([]*Node{lowerJavaScript(callee)}, all(arguments.Parts())...)...)
	case "array", "array_pattern":
		return New(List, "", all(parts)...)
	case "object", "object_pattern":
		return New(Record, "", all(parts)...)
	case "pair", "pair_pattern":
		if key := n.Field("key"); key.Is("property_identifier") {
			return New(Pair, key.Text(), field("value"))
		}
		return entry(field("key"), field("value"))
	case "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		return New(Pair, n.Text(), New(Name, n.Text()))
	case "object_assignment_pattern":
		return New(Pair, n.Field("left").Text(), New(Assign, "", New(Name, n.Field("left").Text()), field("right")))
	case "binary_expression":
		return New(Operation, javascriptOperators.Replace(n.Field("operator").Text()), field("left"), field("right"))
	case "unary_expression":
		return New(Operation, javascriptOperators.Replace(n.Field("operator").Text()), field("argument"))
	case "spread_element", "rest_pattern":
		if len(parts) == 1 {
			return New(Operation, "...", all(parts)...)
		}
	case "parenthesized_expression", "await_expression", "as_expression", "satisfies_expression", "non_null_expression",
		"type_annotation", "parenthesized_type", "literal_type":
		if len(parts) > 0 {
			return lowerJavaScript(parts[0])
		}
	}
	return New(Unknown, "", all(parts)...)
}

func javascriptString(n *syntax.Node) *Node {
	text, from := n.Text(), 1
	if len(text) < 2 {
		return String("")
	}
	template := New(Operation, "template")
	for _, part := range n.Parts() {
		if part.Is("template_substitution") && len(part.Parts()) > 0 {
			template.Kids = append(template.Kids, String(unescaped(text[from:part.Start-n.Start])), lowerJavaScript(part.Parts()[0]))
			from = part.End - n.Start
		}
	}
	rest := String(unescaped(text[min(from, len(text)-1) : len(text)-1]))
	if len(template.Kids) == 0 {
		return rest
	}
	template.Kids = append(template.Kids, rest)
	return template
}
