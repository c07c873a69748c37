package types

import (
	"context"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/workspace/resolve"
)

// Binding is what an imported name stands for: a module, or a member of one.
type Binding struct{ Module, Member string }

// Path returns the dotted name of what is bound.
func (b Binding) Path() string { return strings.TrimSuffix(b.Module+"."+b.Member, ".") }

// Survey is what a Python file already has at its top level.
type Survey struct {
	Text string
	Root *syntax.Node
	// Bindings are its imports, by local name.
	Bindings map[string]Binding
	// Imports are the import statements that come before any other code.
	Imports   []*syntax.Node
	Functions map[string]*syntax.Node
	// Words are all the identifiers in it, and Defined those that it binds at its top level.
	Words, Defined map[string]bool
}

// parse returns nil for text that cannot be parsed at all. Nodes accept that.
func parse(text string) *syntax.Node {
	root, err := syntax.Parse(context.Background(), "text.py", []byte(text))
	if err != nil {
		return nil
	}
	return root
}

// Survey reads the text of the file at a path.
func (m *Module) Survey(text, path string) *Survey {
	s := &Survey{
		Text: text, Root: parse(text), Bindings: map[string]Binding{},
		Functions: map[string]*syntax.Node{}, Words: map[string]bool{}, Defined: map[string]bool{},
	}
	leading := true
	for i, statement := range s.Root.Parts() {
		if statement.Is("import_statement", "import_from_statement", "future_import_statement") {
			m.bindImports(statement, path, s.Bindings)
			if leading {
				s.Imports = append(s.Imports, statement)
			}
			continue
		}
		leading = leading && i == 0 && statement.Child("string") != nil
		if definition := Undecorated(statement); definition.Field("name") != nil {
			s.Functions[definition.Field("name").Text()] = statement
		}
	}
	// What is bound under a condition is taken too.
	s.Root.Walk(func(n *syntax.Node) bool {
		isDefinition := n.Is("function_definition", "class_definition")
		if isDefinition {
			s.Defined[n.Field("name").Text()] = true
		} else if n.Is("assignment") {
			s.Defined[n.Field("left").Text()] = true
		}
		return !isDefinition
	})
	s.Root.Walk(func(n *syntax.Node) bool {
		if n.Is("identifier") {
			s.Words[n.Text()] = true
		}
		return true
	})
	return s
}

// Undecorated returns a definition without its decorators.
func Undecorated(n *syntax.Node) *syntax.Node {
	if n.Is("decorated_definition") {
		return n.Field("definition")
	}
	return n
}

func (m *Module) bindImports(statement *syntax.Node, path string, bindings map[string]Binding) {
	for _, b := range syntax.PythonBindings(statement) {
		switch {
		case b.Name == syntax.Everything:
		case b.Name != syntax.Whole:
			bindings[b.As] = Binding{Module: resolve.PythonName(path, b.Specifier, m.Src.Project.ModuleName), Member: b.Name}
		case b.Loads != b.Specifier:
			bindings[b.Loads] = Binding{Module: b.Loads} // After `import a.b`, code writes a.b.
		default:
			bindings[b.As] = Binding{Module: b.Specifier}
		}
	}
}

// ImportedNames returns the names that an import statement lists.
func ImportedNames(statement *syntax.Node) []*syntax.Node {
	var names []*syntax.Node
	for _, n := range statement.Children {
		if n.Role == "name" {
			names = append(names, n)
		}
	}
	return names
}
