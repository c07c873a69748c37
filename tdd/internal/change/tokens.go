package change

import (
	"cmp"
	"context"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/code/tree"
	"assay/internal/tests"
	"assay/internal/workspace/project"
)

// mark is one thing that matters in code. With the depths, a list of them gives the shape of the syntax,
// so parentheses and indentation need none.
type mark struct {
	text        string
	depth, line int
	isImport    bool
}

func spelled(marks []mark) []string {
	texts := make([]string, len(marks))
	for i, m := range marks {
		texts[i] = fmt.Sprint(m.depth, " ", m.text)
	}
	return texts
}

// goDirective matches the comments that the go command acts on.
var goDirective = regexp.MustCompile(`^//(go:| \+build)`)

// marksOf lists what matters in code, so that a formatter, a comment or a type annotation changes nothing.
func marksOf(ctx context.Context, path string, text []byte) (list []mark) {
	if project.LanguageOf(path) == project.Go {
		return goMarks(text)
	}
	words := func(text []byte) {
		for _, word := range strings.Fields(string(text)) {
			list = append(list, mark{text: word})
		}
	}
	root, err := syntax.Parse(ctx, path, syntax.Code(path, text))
	if err != nil {
		words(text)
		return list
	}
	if syntax.IsComponent(path) {
		words(syntax.Markup(text))
	}
	isPython := project.LanguageOf(path) == project.Python
	var visit func(n *syntax.Node, depth int, isImport bool)
	visit = func(n *syntax.Node, depth int, isImport bool) {
		isImport = isImport || n.Parent == root && n.Is("import_statement", "import_from_statement")
		add := func(text string) {
			list = append(list, mark{strings.ReplaceAll(text, "\r", ""), depth, n.Line, isImport})
		}
		switch {
		case n.Is("comment", ",", ";", "(", ")", "line_continuation", "empty_statement"):
		case isPython && isPythonType(n) || !isPython && isScriptType(n):
		case n.Is("expression_statement") && n.First().Child("string_start") != nil && !tests.MayEmbed([]byte(n.Text())):
		case n.Is("string"):
			add(strings.ReplaceAll(n.Text(), "'", `"`))
		case n.Is("jsx_text"):
			if text := strings.Join(strings.Fields(n.Text()), " "); text != "" {
				add(text)
			}
		case n != root && (len(n.Children) == 0 || n.Is("template_string")):
			add(n.Text())
		default:
			if n != root && !n.Is(wrappers...) {
				add(strings.Replace(n.Type, "expression_list", "tuple", 1))
				depth++
			}
			for _, child := range n.Children {
				visit(child, depth, isImport)
			}
		}
	}
	visit(root, 0, false)
	return list
}

// wrappers say nothing that their children and the node around them do not.
var wrappers = strings.Fields(`block class_body parenthesized_expression formal_parameters required_parameter optional_parameter
	typed_parameter default_parameter typed_default_parameter as_expression satisfies_expression non_null_expression`)

// isScriptType reports whether the compiler erases a node. In a class with decorators it may keep types, for injection.
func isScriptType(n *syntax.Node) bool {
	parent := n.Parent
	switch {
	case n.Is("type_annotation"):
		for above := parent; above != nil; above = above.Parent {
			if syntax.IsClass(above) && strings.Contains(above.Parent.Text(), "@") && hasDecorator(above.Parent) {
				return false
			}
		}
		return true
	case parent.Is("as_expression", "satisfies_expression", "non_null_expression"):
		return n != parent.First()
	case n.Is("export_statement", "import_statement"):
		return n.Child("type") != nil || n.Field("declaration") != nil && isScriptType(n.Field("declaration"))
	case n.Is("?"):
		return parent.Is("optional_parameter", "public_field_definition")
	}
	return n.Is("type_arguments", "type_parameters", "interface_declaration", "type_alias_declaration", "ambient_declaration", "implements_clause",
		"function_signature", "method_signature", "asserts_annotation", "type_predicate_annotation", "override_modifier")
}

func hasDecorator(n *syntax.Node) bool {
	for part := range n.All() {
		if part.Is("decorator") {
			return true
		}
	}
	return false
}

var plainDecorator = regexp.MustCompile(`^@(\w+\.)*(staticmethod|classmethod|property|setter|cached_property|abstractmethod|override|contextmanager)$`)

// isPythonType reports whether a node only annotates. A class's fields and a decorated function are often read by a library.
func isPythonType(n *syntax.Node) bool {
	parent := n.Parent
	switch {
	case n.Is("future_import_statement"):
		return strings.HasSuffix(n.Text(), "import annotations")
	case n.Is("if_statement"):
		return strings.HasSuffix(n.Field("condition").Text(), "TYPE_CHECKING") && n.Field("alternative") == nil
	case !n.Is("type", "->", ":") || n.Is(":") && !parent.Is("typed_parameter", "typed_default_parameter", "assignment"):
		return false
	case parent.Is("assignment"):
		return parent.Field("right") != nil && !parent.Parent.Parent.Parent.Is("class_definition")
	}
	for parent != nil && !parent.Is("function_definition") {
		parent = parent.Parent
	}
	isTelling := func(part *syntax.Node) bool {
		return part.Is("decorator") && !plainDecorator.MatchString(strings.TrimSpace(part.Text()))
	}
	return parent != nil && (!parent.Parent.Is("decorated_definition") || !slices.ContainsFunc(parent.Parent.Children, isTelling))
}

func goMarks(text []byte) (list []mark) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, text, nil, scanner.ScanComments)
	isImport, open := false, 0
	for {
		pos, kind, word := s.Scan()
		isImport = isImport || kind == token.IMPORT
		open += map[token.Token]int{token.LPAREN: 1, token.RPAREN: -1}[kind]
		switch {
		case kind == token.EOF:
			return append(list, mark{text: exampleOutputs(text)})
		case kind == token.SEMICOLON:
			isImport = isImport && open > 0
		case kind == token.COMMA, kind == token.COMMENT && !goDirective.MatchString(word):
		default:
			list = append(list, mark{text: cmp.Or(word, kind.String()), line: file.PositionFor(pos, false).Line, isImport: isImport})
		}
	}
}

// exampleOutputs spells what a file's examples expect, which they state in comments.
func exampleOutputs(text []byte) string {
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments|parser.SkipObjectResolution)
	if file == nil {
		return ""
	}
	return fmt.Sprint(tree.ExampleOutputs(file))
}
