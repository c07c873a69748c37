package tree

import (
	"cmp"
	"strings"

	"assay/internal/code/syntax"
)

func javascriptStatement(s script) *Node {
	switch s.Type {
	case "program", "lexical_declaration", "variable_declaration", "else_clause":
		return New(Block, "", s.parts()...)
	case "statement_block":
		return New(Block, "scoped", s.parts()...)
	case "export_statement":
		return javascriptExport(s)
	case "import_statement":
		return lowerImport(syntax.Bindings(s.Node))
	case "variable_declarator":
		if s.Field("value") == nil {
			return New(Assign, "declare", s.field("name"), Anything)
		}
		return New(Assign, "declare", s.field("name"), s.field("value"))
	case "assignment_expression", "assignment_pattern":
		return New(Assign, "", s.field("left"), s.field("right"))
	case "augmented_assignment_expression", "update_expression":
		return New(Assign, "", s.first(), New(Operation, "after", append(s.parts(), Anything)...))
	case "function_declaration", "function_expression", "function", "arrow_function", "method_definition":
		f := New(Function, "", New(List, "", s.all(s.Field("parameters").Parts())...), s.field("body"), Nothing)
		if s.Field("parameter") != nil {
			f.Kids[0].Kids = []*Node{s.field("parameter")}
		}
		if f.Kids[1].Kind != Block && f.Kids[1].Kind != Assign {
			f.Kids[1] = New(Leave, "return", f.Kids[1])
		}
		f.Text = s.Field("name").Text()
		if s.Is("method_definition") {
			return New(Pair, f.Text, placed(f, s.Node))
		}
		return f
	case "required_parameter", "optional_parameter":
		if s.Field("value") != nil {
			return s.typed(New(Assign, "", s.field("pattern"), s.field("value")), s.Node)
		}
		return s.typed(s.field("pattern"), s.Node)
	case "property_signature", "public_field_definition", "enum_assignment":
		return s.typed(New(Assign, "declare", New(Name, strings.Trim(s.Field("name").Text(), `"'`)), s.field("value")), s.Node)
	case "for_in_statement":
		return New(Loop, "", s.field("left"), s.field("right"), s.field("body"))
	case "for_statement", "while_statement", "do_statement":
		return New(Loop, "", Nothing, Anything, s.field("body"))
	case "if_statement":
		return New(Branch, "", s.field("condition"), s.field("consequence"), s.field("alternative"))
	case "try_statement":
		try := New(Attempt, "", s.field("body"), s.lower(s.Field("handler").Field("body")))
		if s.Field("handler") != nil {
			try.Text = "swallows"
		}
		return New(Block, "", try, s.lower(s.Field("finalizer").Field("body")))
	case "class_declaration", "interface_declaration", "object_type", "enum_declaration":
		class := New(Class, s.Field("name").Text(), New(Block, "", s.all(cmp.Or(s.Field("body"), s.Node).Parts())...), Nothing)
		if s.Is("enum_declaration") {
			class.Type = New(List, "", New(Name, "Enum"))
		}
		return class
	case "type_alias_declaration":
		return New(Assign, "type", s.field("name"), s.field("value"))
	}
	return javascriptExpression(s)
}

// javascriptExport lowers an export that is more than a declaration to CommonJS's assignments.
func javascriptExport(s script) *Node {
	exports := New(Block, "")
	export := func(as string, value *Node) {
		exports.Kids = append(exports.Kids, New(Assign, "", New(Member, as, New(Name, "exports")), value))
	}
	switch declaration := s.Field("declaration"); {
	case declaration != nil && s.Child("default") == nil:
		return s.lower(declaration)
	case declaration != nil:
		exports.Kids = []*Node{s.lower(declaration)}
		export("default", New(Name, declaration.Field("name").Text()))
	case s.Child("default") != nil:
		export("default", s.field("value"))
	}
	for _, b := range syntax.Bindings(s.Node) {
		switch {
		case b.Name == syntax.Everything:
			return imported(b)
		case b.Specifier != "":
			export(b.As, imported(b))
		default:
			export(b.As, New(Name, b.Name))
		}
	}
	return exports
}

var javascriptOperators = strings.NewReplacer("===", "==", "!==", "!=", "!=", "!=", "&&", "and", "||", "or", "!", "not")

func javascriptExpression(s script) *Node {
	switch s.Type {
	case "regex", "jsx_text":
		return String(strings.Join(strings.Fields(s.Text()), " "))
	case "string", "template_string":
		return javascriptString(s)
	case "member_expression":
		return New(Member, s.Field("property").Text(), s.field("object"))
	case "subscript_expression":
		return New(Operation, "[]", s.field("object"), s.field("index"))
	case "generic_type":
		return New(Operation, "[]", append([]*Node{s.field("name")}, s.all(s.Field("type_arguments").Parts())...)...)
	case "array_type":
		return New(Operation, "list", s.parts()...)
	case "call_expression", "new_expression":
		callee, arguments := cmp.Or(s.Field("function"), s.Field("constructor")), s.Field("arguments")
		if arguments.Is("template_string") {
			return New(Call, "", s.lower(callee), s.lower(arguments))
		}
		return New(Call, "", append([]*Node{s.lower(callee)}, s.all(arguments.Parts())...)...)
	case "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		return New(Pair, s.Text(), New(Name, s.Text()))
	case "object_assignment_pattern":
		return New(Pair, s.Field("left").Text(), New(Assign, "", New(Name, s.Field("left").Text()), s.field("right")))
	case "binary_expression":
		return New(Operation, javascriptOperators.Replace(s.Field("operator").Text()), s.field("left"), s.field("right"))
	case "unary_expression":
		return New(Operation, javascriptOperators.Replace(s.Field("operator").Text()), s.field("argument"))
	case "parenthesized_expression", "await_expression", "as_expression", "satisfies_expression", "non_null_expression",
		"type_annotation", "parenthesized_type", "literal_type":
		if s.First() != nil {
			return s.first()
		}
	}
	return s.shared()
}

func javascriptString(s script) *Node {
	text, from := s.Text(), 1
	if len(text) < 2 {
		return String("")
	}
	read := syntax.Unescaped
	if s.Parent.Field("function").Text() == "String.raw" {
		read = strings.Clone
	}
	template := New(Operation, "template")
	for _, part := range s.Parts() {
		if part.Is("template_substitution") && part.First() != nil {
			template.Kids = append(template.Kids, String(read(text[from:part.Start-s.Start])), s.lower(part.First()))
			from = part.End - s.Start
		}
	}
	rest := String(read(text[min(from, len(text)-1) : len(text)-1]))
	if len(template.Kids) == 0 {
		return rest
	}
	template.Kids = append(template.Kids, rest)
	return template
}
