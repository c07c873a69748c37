package syntax

import (
	"cmp"
	"context"
	"go/parser"
	"go/token"
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// This file says which syntax imports or exports. Package resolve says which file a specifier means.

// Two values of Binding.Name that are no names.
const (
	// Whole is the module itself.
	Whole = ""
	// Everything is what `import *` and `export *` take from a module.
	Everything = "*"
)

// Binding is a name that a statement takes from a module, or offers as the file's own.
type Binding struct {
	// Specifier is "" in an export of what the file itself declares.
	Specifier string
	// Name is what the module calls it, and As what the statement does.
	Name, As string
	// Loads is the module that Python runs: `import a.b` binds a, and loads a.b.
	Loads    string
	TypeOnly bool
}

// Specifier returns the module that a JavaScript import or export statement names, or "".
func Specifier(statement *Node) string {
	return spelled(cmp.Or(statement.Child("import_require_clause"), statement).Field("source"))
}

// Bindings reads a JavaScript import or export statement. An exported declaration or value has none.
func Bindings(statement *Node) (bindings []Binding) {
	specifier, typeOnly := Specifier(statement), statement.Child("type") != nil
	add := func(name string, as *Node) {
		bindings = append(bindings, Binding{Specifier: specifier, Name: name, As: spelled(as), TypeOnly: typeOnly})
	}
	for _, part := range cmp.Or(statement.Child("import_clause"), statement).Children {
		switch {
		case part.Is("identifier") && part.Parent != statement:
			add("default", part)
		case part.Is("namespace_import", "namespace_export", "import_require_clause"):
			add(Whole, part.Child("identifier", "string", "default"))
		case part.Is("*"):
			add(Everything, nil)
		case part.Is("named_imports", "export_clause"):
			for _, item := range part.Parts() {
				add(spelled(item.Field("name")), cmp.Or(item.Field("alias"), item.Field("name")))
				bindings[len(bindings)-1].TypeOnly = typeOnly || item.Child("type") != nil
			}
		}
	}
	return bindings
}

// PythonBindings reads a Python import statement.
func PythonBindings(statement *Node) (bindings []Binding) {
	from := statement.Field("module_name").Text()
	if statement.Is("future_import_statement") {
		from = "__future__"
	}
	for _, part := range statement.Children {
		name, alias := cmp.Or(part.Field("name"), part).Text(), part.Field("alias").Text()
		switch {
		case part.Role != "name" && !part.Is("wildcard_import"):
		case from != "":
			bindings = append(bindings, Binding{Specifier: from, Name: name, As: cmp.Or(alias, name), Loads: from})
		case alias != "":
			bindings = append(bindings, Binding{Specifier: name, Name: Whole, As: alias, Loads: name})
		default:
			top, _, _ := strings.Cut(name, ".")
			bindings = append(bindings, Binding{Specifier: top, Name: Whole, As: top, Loads: name})
		}
	}
	return bindings
}

// Loaders take a specifier and give the module, or a promise of it.
var Loaders = strings.Fields("require import jest.requireActual vi.importActual proxyquire rewire esmock")

// IsLoader reports whether the text of a callee names one of the loaders.
func IsLoader(callee string) bool { return slices.Contains(Loaders, callee) }

// IsLoad reports whether a node calls the runtime's own require or import, with any argument.
func IsLoad(call *Node) bool {
	callee := call.Field("function").Text()
	return callee == "require" || callee == "import"
}

// Loaded returns the specifier of a call such as require("./a"), or "". It sees through the
// wrappers that Babel and tsc put around one. If any loaders are given, only those count.
func Loaded(call *Node, only ...string) string {
	if !call.Is("call_expression") {
		return ""
	}
	callee := call.Field("function").Text()
	if strings.HasPrefix(callee, "_interopRequire") || strings.HasPrefix(callee, "__import") {
		return Loaded(call.Field("arguments").First(), only...)
	}
	if !IsLoader(callee) || len(only) > 0 && !slices.Contains(only, callee) {
		return ""
	}
	specifier, _ := call.Field("arguments").First().StringValue()
	return specifier
}

// Imports lists the modules that a file, or the start of one, names outside any function or condition.
func Imports(ctx context.Context, path string, text []byte) (specifiers []string) {
	if filepath.Ext(path) == ".go" {
		// Given a []byte, the parser returns a file however broken.
		file, _ := parser.ParseFile(token.NewFileSet(), path, text, parser.ImportsOnly)
		for _, spec := range file.Imports {
			specifiers = append(specifiers, strings.Trim(spec.Path.Value, "\"`"))
		}
		return specifiers
	}
	root, err := Parse(ctx, path, text)
	if err != nil {
		return nil
	}
	for n := range asItLoads(root) {
		if n.Is("import_statement", "import_from_statement") && filepath.Ext(path) == ".py" {
			for _, b := range PythonBindings(n) {
				specifiers = append(specifiers, b.Loads)
			}
		} else if specifier := Named(n); specifier != "" {
			specifiers = append(specifiers, specifier)
		}
	}
	return specifiers
}

// Loads lists, in order, the modules that load with a JavaScript file: its Imports, less those of types alone.
func Loads(root *Node) (specifiers []string) {
	isValue := func(b Binding) bool { return !b.TypeOnly }
	for n := range asItLoads(root) {
		if Named(n) == "" {
			continue
		}
		if bindings := Bindings(n); n.Is("call_expression") || len(bindings) == 0 || slices.ContainsFunc(bindings, isValue) {
			specifiers = append(specifiers, Named(n))
		}
	}
	slices.Sort(specifiers)
	return slices.Compact(specifiers)
}

// Named returns the module that a JavaScript statement or call imports, passes on or loads, or "".
func Named(n *Node) string {
	if n.Is("import_statement", "export_statement") {
		return Specifier(n)
	}
	return Loaded(n)
}

// asItLoads yields the nodes outside any function or block.
func asItLoads(root *Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		goesOn := true
		root.Walk(func(n *Node) bool {
			goesOn = goesOn && yield(n)
			return goesOn && !IsFunction(n) && !n.Is("block", "statement_block")
		})
	}
}

// ExportedBy returns the name of the CommonJS export that assigning to a target sets, which may be Whole.
func ExportedBy(target string) (name string, ok bool) {
	target = strings.TrimPrefix(target, "module.")
	if target == "exports" {
		return Whole, true
	}
	name, ok = strings.CutPrefix(target, "exports.")
	return name, ok && !strings.Contains(name, ".")
}

// ListsExports reports whether a JavaScript statement does nothing but offer the file's own names.
func ListsExports(statement *Node) bool {
	if statement.Is("export_statement") {
		return statement.Child("export_clause") != nil && Specifier(statement) == ""
	}
	assignment := statement.Child("assignment_expression")
	name, isExport := ExportedBy(assignment.Field("left").Text())
	isComputed := func(part *Node) bool { return !part.Is("shorthand_property_identifier") }
	value := assignment.Field("right")
	return isExport && name == Whole && value.Is("object") && !slices.ContainsFunc(value.Parts(), isComputed)
}

// spelled returns the name that an identifier or a string gives.
func spelled(n *Node) string {
	if text, ok := n.StringValue(); ok {
		return text
	}
	return n.Text()
}
