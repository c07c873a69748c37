package manifest

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
)

// Defaults stands for a runner's own list, as in ...configDefaults.include.
const Defaults = "<defaults>"

// mostSteps bounds the expressions read for one config. Real ones take a few
// hundred, but variables that repeat each other can take billions.
const mostSteps = 20_000

// longestText bounds a computed string, for the same reason.
const longestText = 4096

// Locator returns the file that the file from means by an import.
type Locator func(from, specifier string) (string, bool)

// Script returns what a JavaScript config exports, or what a JSON file holds. It
// follows variables, spreads, functions, and the imports that locate finds.
// Paths that are built from the config's own place start from its folder.
func (v View) Script(file string, locate Locator) Value {
	r := &reading{view: v, locate: locate, home: filepath.Dir(file), active: map[any]bool{}}
	return r.export(file, "default")
}

// reading is the state of one call of Script.
type reading struct {
	view   View
	locate Locator
	home   string
	steps  int
	// active holds the files and declarations being read, which stops cycles.
	active map[any]bool
}

// script is one file of a config.
type script struct {
	*reading
	file string
	// declared has what gives each name its value: an expression, a function or an import.
	declared map[string]*syntax.Node
	// arguments has the parameters of the functions being read.
	arguments map[string]Value
}

var scriptName = regexp.MustCompile(`\.[cm]?[jt]sx?$`)

func (r *reading) export(file, name string) Value {
	if r.active[file] {
		return Value{}
	}
	r.active[file] = true
	defer delete(r.active, file)
	text, _ := r.view.Text(file)
	grammar := file
	if !scriptName.MatchString(file) {
		grammar, text = "json.js", "export default "+text
	}
	root, err := syntax.Parse(context.Background(), grammar, []byte(text))
	if err != nil {
		return Value{}
	}
	s := &script{reading: r, file: file, declared: map[string]*syntax.Node{}, arguments: map[string]Value{}}
	whole := s.declare(root)
	switch {
	case name == "default":
		return s.value(whole)
	case s.declared[name] != nil:
		return s.variable(name)
	}
	return s.value(whole).Get(name)
}

// declare notes every name in the file, and returns its default export.
func (s *script) declare(root *syntax.Node) (exported *syntax.Node) {
	root.Walk(func(n *syntax.Node) bool {
		switch {
		case n.Is("variable_declarator"):
			s.declared[n.Field("name").Text()] = n.Field("value")
		case n.Is("function_declaration"):
			s.declared[n.Field("name").Text()] = n
		case n.Is("identifier") && n.Parent.Is("import_clause", "import_specifier"):
			s.declared[n.Text()] = n.Parent
		case n.Is("export_statement") && n.Child("default", "=") != nil:
			exported = last(n.Parts())
		case n.Is("export_specifier") && n.Field("alias").Text() == "default":
			exported = n.Field("name")
		case n.Is("assignment_expression") && n.Field("left").Text() == "module.exports":
			exported = n.Field("right")
		}
		return true
	})
	return exported
}

func last(nodes []*syntax.Node) *syntax.Node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[len(nodes)-1]
}

func (s *script) value(n *syntax.Node) Value {
	s.steps++
	if n == nil || s.steps > mostSteps {
		return Value{}
	}
	switch n.Type {
	case "true", "false":
		return literal(n.Text())
	case "string", "template_string":
		return s.concatenate(n.Parts()...)
	case "string_fragment":
		return literal(n.Text())
	case "escape_sequence":
		return literal(n.Text()[1:])
	case "regex":
		return Value{Kind: Pattern, Text: n.Field("pattern").Text()}
	case "object":
		return s.table(n)
	case "identifier", "shorthand_property_identifier":
		return s.variable(n.Text())
	case "member_expression":
		return s.member(n)
	case "call_expression", "new_expression":
		return s.call(n)
	case "arrow_function", "function_expression", "function_declaration":
		return s.results(n, nil)
	case "import_clause":
		return s.imported(n.Parent.Field("source"), "default")
	case "import_specifier":
		return s.imported(n.Parent.Parent.Parent.Field("source"), n.Field("name").Text())
	case "ternary_expression":
		return s.values(n.Field("consequence"), n.Field("alternative"))
	case "binary_expression":
		if n.Child("+") != nil {
			return s.concatenate(n.Field("left"), n.Field("right"))
		}
		if n.Child("&&", "||", "??") != nil {
			return s.values(n.Field("left"), n.Field("right"))
		}
	case "array", "spread_element", "parenthesized_expression", "await_expression", "as_expression", "satisfies_expression",
		"non_null_expression", "template_substitution", "return_statement":
		return s.values(n.Parts()...)
	}
	return Value{}
}

func (s *script) values(nodes ...*syntax.Node) Value {
	all := list()
	for _, n := range nodes {
		all.Parts = append(all.Parts, s.value(n))
	}
	return all
}

func (s *script) concatenate(nodes ...*syntax.Node) Value {
	var joined strings.Builder
	for _, n := range nodes {
		texts := s.value(n).Texts()
		if len(texts) == 0 || joined.Len() > longestText {
			return Value{}
		}
		joined.WriteString(texts[0])
	}
	return literal(joined.String())
}

func (s *script) table(object *syntax.Node) Value {
	table := Value{Kind: Table}
	for _, part := range object.Parts() {
		added := s.members(part)
		table.Parts = slices.DeleteFunc(table.Parts, func(earlier Value) bool {
			return slices.ContainsFunc(added, func(later Value) bool { return later.Key == earlier.Key })
		})
		table.Parts = append(table.Parts, added...)
	}
	return table
}

// members returns what one part of an object literal adds to it.
func (s *script) members(part *syntax.Node) []Value {
	if part.Is("spread_element") {
		return s.value(part).Members()
	}
	key, value := part, part
	if part.Is("pair") {
		key, value = part.Field("key"), part.Field("value")
	}
	member := s.value(value)
	member.Key = key.Text()
	if key.Is("string") {
		member.Key = s.value(key).Text
	}
	return []Value{member}
}

func (s *script) variable(name string) Value {
	if argument, ok := s.arguments[name]; ok {
		// Each use counts in full, or nested calls could double it without bound.
		s.steps += argument.size()
		return argument
	}
	declared := s.declared[name]
	switch {
	case name == "__dirname":
		return s.place(filepath.Dir(s.file))
	case name == "__filename":
		return s.place(s.file)
	case declared == nil || s.active[declared]:
		return Value{}
	}
	s.active[declared] = true
	defer delete(s.active, declared)
	value := s.value(declared)
	if value.Kind == Unknown && strings.HasPrefix(name, "default") {
		return literal(Defaults)
	}
	return value
}

func (s *script) place(file string) Value {
	rel, _ := filepath.Rel(s.home, file) // Both are absolute.
	return literal(filepath.ToSlash(rel))
}

func (s *script) member(n *syntax.Node) Value {
	switch n.Text() {
	case "import.meta.dirname":
		return s.place(filepath.Dir(s.file))
	case "import.meta.url", "import.meta.filename":
		return s.place(s.file)
	}
	object, name := s.value(n.Field("object")), n.Field("property").Text()
	found := object.Get(name)
	switch {
	case len(found.Parts) > 0:
		return found
	case name == "pathname" || name == "default":
		return object
	case name == "include" || name == "testMatch":
		return literal(Defaults)
	}
	return Value{}
}

func (s *script) call(n *syntax.Node) Value {
	callee, arguments := n.Field("function"), n.Field("arguments").Parts()
	if n.Is("new_expression") {
		callee = n.Field("constructor")
	}
	name := callee.Text()
	if own := s.declared[name]; own.Is("arrow_function", "function_expression", "function_declaration") {
		return s.results(own, s.values(arguments...).Parts)
	}
	if syntax.IsLoad(n) {
		return s.imported(n.Field("arguments").First(), "default")
	}
	given := s.values(arguments...)
	receiver, texts := s.value(callee.Field("object")), given.Texts()
	name = name[strings.LastIndexByte(name, '.')+1:]
	switch {
	case name == "concat" || name == "filter":
		return list(receiver, given)
	case len(receiver.Texts()) > 0:
		// Any other method of a string or a list, such as map, changes it.
		return Value{}
	case name == "cwd":
		return literal(".")
	case name == "dirname" && len(texts) == 1:
		return literal(path.Dir(texts[0]))
	case name == "URL" && len(texts) == 2:
		if path.Base(texts[0]) == "." || path.Base(texts[0]) == ".." {
			texts[0] += "/"
		}
		return joinPath(path.Dir(texts[1]), texts[0])
	case name == "RegExp" && len(texts) > 0:
		return Value{Kind: Pattern, Text: texts[0]}
	case (name == "resolve" || name == "join") && len(texts) > 0:
		return joinPath(texts...)
	}
	// Whatever wraps a config, such as defineConfig or mergeConfig, keeps what it is given.
	return list(given, s.value(callee))
}

// joinPath keeps a final slash, since the rest of an import may be added to it.
func joinPath(parts ...string) Value {
	joined := path.Join(parts...)
	if strings.HasSuffix(parts[len(parts)-1], "/") {
		joined += "/"
	}
	return literal(joined)
}

// results lists what a function may return.
func (s *script) results(function *syntax.Node, arguments []Value) Value {
	body := function.Field("body")
	if s.active[body] {
		return Value{}
	}
	s.active[body] = true
	defer delete(s.active, body)
	inner := *s
	inner.arguments = maps.Clone(s.arguments)
	parameters := function.Field("parameters").Parts()
	if only := function.Field("parameter"); only != nil {
		parameters = []*syntax.Node{only}
	}
	for i, parameter := range parameters[:min(len(parameters), len(arguments))] {
		name, _, _ := strings.Cut(strings.TrimLeft(parameter.Text(), "."), ":")
		inner.arguments[name] = arguments[i]
	}
	if !body.Is("statement_block") {
		return inner.value(body)
	}
	var returns []*syntax.Node
	body.Walk(func(n *syntax.Node) bool {
		if n.Is("return_statement") {
			returns = append(returns, n)
		}
		return n.Field("body") == nil || n.Is("try_statement")
	})
	return inner.values(returns...)
}

// importSteps is what reading another file counts for, as it is parsed afresh.
const importSteps = 200

func (s *script) imported(source *syntax.Node, name string) Value {
	if s.locate == nil {
		return Value{}
	}
	file, ok := s.locate(s.file, s.value(source).Text)
	if !ok {
		return Value{}
	}
	s.steps += importSteps
	return s.export(file, name)
}
