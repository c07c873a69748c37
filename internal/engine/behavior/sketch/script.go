package sketch

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/code/syntax"
)

// script lowers JavaScript, TypeScript and Python, whose grammars differ mostly in names.
type script struct {
	*File
	python bool
	owner  string
	// depth counts the functions around the node in hand.
	depth int
}

var literals = map[string]string{"true": "true", "false": "false", "null": "null", "none": "null", "undefined": "null"}

func (s *script) lower(n *syntax.Node) *Expr {
	if n == nil {
		return nil
	}
	e := &Expr{Source: n.Text(), Line: n.Line, file: s.File}
	switch n.Type {
	case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "await_expression", "await",
		"type", "type_annotation", "parenthesized_type", "literal_type", "decorator":
		if parts := n.Parts(); len(parts) > 0 {
			return s.lower(parts[0])
		}
	case "string", "template_string":
		s.text(e, n)
	case "concatenated_string":
		return s.concat(n.Line, "", s.all(n.Parts())...)
	case "binary_expression", "binary_operator", "union_type":
		return s.binary(e, n)
	case "number", "integer", "float", "unary_expression", "unary_operator":
		if number, err := strconv.ParseFloat(strings.ReplaceAll(n.Text(), "_", ""), 64); err == nil {
			e.Kind, e.Text = Literal, strconv.FormatFloat(number, 'f', -1, 64)
		}
	case "true", "false", "null", "none", "undefined":
		e.Kind, e.Text = Literal, literals[n.Type]
	case "identifier", "type_identifier", "predefined_type", "shorthand_property_identifier":
		e.Kind, e.Text = Name, n.Text()
	case "member_expression", "attribute":
		e.Kind, e.Text, e.Of = Name, cmp.Or(n.Field("property"), n.Field("attribute")).Text(), s.lower(n.Field("object"))
	case "call_expression", "new_expression", "call", "subscript", "generic_type":
		return s.call(e, n)
	case "array_type":
		e.Kind, e.Text, e.Items = Call, "list", s.all(n.Parts())
	case "array", "list", "tuple":
		e.Kind, e.Items = List, s.all(n.Parts())
	case "object", "dictionary":
		e.Kind = Object
		s.members(e, n.Parts())
	case "arrow_function", "function_expression", "function", "function_declaration", "method_definition", "function_definition", "lambda":
		s.function(e, n)
	case "decorated_definition":
		e = s.lower(n.Field("definition"))
		if e.Is(Function) {
			e.Of = &Expr{Items: s.all(slices.DeleteFunc(n.Parts(), func(part *syntax.Node) bool { return !part.Is("decorator") }))}
		}
	case "class_definition", "class_declaration", "interface_declaration", "object_type", "enum_declaration":
		s.record(e, n)
	case "variable_declarator", "assignment", "type_alias_declaration", "public_field_definition":
		value := s.lower(cmp.Or(n.Field("value"), n.Field("right")))
		s.declare(n, cmp.Or(n.Field("name"), n.Field("left")).Text(), value)
		e.Items = []*Expr{value}
	case "if_statement":
		guard := &Expr{Kind: If, Source: s.lower(n.Field("condition")).source(), Line: n.Line, Items: []*Expr{s.lower(n.Field("consequence"))}}
		e.Items = append([]*Expr{guard}, s.all(slices.DeleteFunc(n.Parts(), func(part *syntax.Node) bool { return part.Role != "alternative" }))...)
	case "throw_statement", "raise_statement":
		e.Kind, e.Items = Raise, s.all(n.Parts())
	case "return_statement":
		e.Kind, e.Items = Return, s.all(n.Parts())
	case "import_statement", "import_from_statement", "export_statement":
		s.link(n)
		fallthrough
	default:
		e.Items = s.all(n.Parts())
	}
	return e
}

func (e *Expr) source() string {
	if e == nil {
		return ""
	}
	return e.Source
}

func (s *script) all(nodes []*syntax.Node) []*Expr {
	items := make([]*Expr, len(nodes))
	for i, n := range nodes {
		items[i] = s.lower(n)
	}
	return items
}

var (
	unescape = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\r`, "", "\\\n", "", `\\`, `\`, `\"`, `"`, `\'`, `'`, "\\`", "`", `\$`, "$")
	opening  = regexp.MustCompile(`^([a-zA-Z]*)("""|'''|["'` + "`])")
)

func (s *script) text(e *Expr, n *syntax.Node) {
	e.Kind = Text
	source := n.Text()
	open := opening.FindStringSubmatch(source)
	if open == nil || len(source) < len(open[0])+len(open[2]) {
		return
	}
	decode := unescape.Replace
	if strings.ContainsAny(open[1], "rR") {
		decode = strings.Clone
	}
	var text strings.Builder
	at := len(open[0])
	for _, part := range n.Children {
		if part.Is("template_substitution", "interpolation") && len(part.Parts()) > 0 {
			name := hole(part.Parts()[0].Text())
			text.WriteString(decode(source[at:part.Start-n.Start]) + "{" + name + "}")
			e.Holes, at = append(e.Holes, name), part.End-n.Start
		}
	}
	e.Text = text.String() + decode(source[at:max(at, len(source)-len(open[2]))])
}

func (s *script) binary(e *Expr, n *syntax.Node) *Expr {
	if n.Child("+") != nil {
		var terms []*syntax.Node
		for ; n.Is("binary_expression", "binary_operator") && n.Child("+") != nil; n = n.Field("left") {
			terms = append(terms, n.Field("right"))
		}
		terms = append(terms, n)
		slices.Reverse(terms)
		return s.sum(e, s.all(terms))
	}
	e.Items = s.all(n.Parts())
	if n.Child("|") != nil {
		e.Kind, e.Text = Call, "Union"
	}
	return e
}

func (s *script) call(e *Expr, n *syntax.Node) *Expr {
	parts := n.Parts()
	if len(parts) == 0 {
		return e
	}
	callee, arguments := s.lower(parts[0]), cmp.Or(n.Field("arguments"), n.Child("type_arguments", "type_parameter"))
	if arguments.Is("template_string") {
		return s.lower(arguments)
	}
	if e.Kind, e.Of = Call, callee; callee.Is(Name) {
		e.Text, e.Of = callee.Text, callee.Of
	}
	list := arguments.Parts()
	if n.Is("subscript") {
		list = parts[1:]
	}
	for _, argument := range list {
		if argument.Is("keyword_argument") {
			e.Fields = append(e.Fields, Field{Key: argument.Field("name").Text(), Value: s.lower(argument.Field("value"))})
		} else {
			e.Items = append(e.Items, s.lower(argument))
		}
	}
	return e
}

func (s *script) members(e *Expr, members []*syntax.Node) {
	for _, member := range members {
		field := Field{Key: strings.Trim(cmp.Or(member.Field("key"), member.Field("name"), member).Text(), `"'`), Doc: commentAbove(member)}
		switch {
		case member.Is("pair"):
			field.Value = s.lower(member.Field("value"))
		case member.Is("spread_element", "dictionary_splat") && len(member.Parts()) > 0:
			field.Key, field.Value = "...", s.lower(member.Parts()[0])
		default:
			s.depth++ // An object's methods are not names of the file.
			field.Value = s.lower(member)
			s.depth--
		}
		e.Fields = append(e.Fields, field)
	}
}

// link records the names that an import or a re-export brings in.
func (s *script) link(n *syntax.Node) {
	module := strings.Trim(cmp.Or(n.Field("source"), n.Field("module_name")).Text(), `"'`)
	if module == "" {
		return
	}
	if n.Child("*", "wildcard_import") != nil {
		earlier := s.stars
		s.stars = func() []string { return append(earlier(), s.locate(module)) }
	}
	n.Walk(func(part *syntax.Node) bool {
		if !part.Is("import_specifier", "export_specifier") && (!s.python || part.Role != "name") {
			return true
		}
		name := cmp.Or(part.Field("name"), part).Text()
		s.imports[cmp.Or(part.Field("alias").Text(), name)] = origin{module, name}
		return false
	})
}
