package source

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/code/syntax"
)

// Two names of exports that are no identifiers.
const (
	Default = "default"
	// Whole is the module itself: a namespace, or CommonJS's module.exports.
	Whole = "*"
)

// File is a parsed file with its top-level names.
type File struct {
	Path, Text string
	Root       *syntax.Node
	// ESM says that the file has an import or export statement.
	ESM bool
	// Values holds functions, classes, enums and variable declarators.
	Values map[string]*syntax.Node
	// Types holds aliases, interfaces (which merge), classes and enums.
	Types map[string][]*syntax.Node
	// Imports is keyed by local name, and Exports by public name.
	Imports map[string]Import
	// Late are those that it takes with await import, as a test does after it has mocked others.
	Late    map[string]Import
	Exports map[string]Export
	// Stars are the specifiers of `export * from`.
	Stars []string

	// calls holds the calls to each plain name, once CallsTo has been asked.
	calls map[string][]*syntax.Node
}

// Import is a name that an import statement or a require call binds.
type Import struct {
	Specifier, Name string
	Required        bool
	TypeOnly        bool
	// Statement is the top-level statement that binds it.
	Statement *syntax.Node
}

// Export is a local name, a name in the module From, or else an expression.
type Export struct {
	Local, From string
	Node        *syntax.Node
}

// Parse reads a file's text. Bad syntax leaves Broken nodes in Root.
func Parse(ctx context.Context, path, text string) (*File, error) {
	root, err := syntax.Parse(ctx, path, []byte(text))
	if err != nil {
		return nil, err
	}
	f := &File{
		Path: path, Text: text, Root: root,
		Values: map[string]*syntax.Node{}, Types: map[string][]*syntax.Node{},
		Imports: map[string]Import{}, Late: map[string]Import{}, Exports: map[string]Export{},
	}
	for _, statement := range root.Parts() {
		switch statement.Type {
		case "import_statement":
			f.readImport(statement)
		case "export_statement":
			f.readExport(statement)
		case "expression_statement":
			f.readCommonJSExport(statement.First())
		default:
			f.declare(statement)
		}
	}
	return f, nil
}

// IsCommonJS reports whether the file's exports are module.exports, as they are after TypeScript's "export =" too.
func (f *File) IsCommonJS() bool {
	_, isReplaced := f.Exports[Whole]
	return !f.ESM || isReplaced
}

// IsTypeScript reports whether a path names a TypeScript file.
func IsTypeScript(path string) bool {
	return slices.Contains([]string{".ts", ".tsx", ".mts", ".cts"}, filepath.Ext(path))
}

// ExportedAs returns the name under which a local name is exported, or "".
func (f *File) ExportedAs(local string) string {
	if export := f.Exports[local]; export.Local == local && export.From == "" {
		return local
	}
	best := ""
	for name, export := range f.Exports {
		if export.Local == local && export.From == "" && (best == "" || name < best) {
			best = name
		}
	}
	return best
}

// CallsTo lists the file's calls to a name, or to a method of that name on this.
func (f *File) CallsTo(name string) []*syntax.Node {
	if f.calls == nil {
		f.calls = map[string][]*syntax.Node{}
		for n := range f.Root.All() {
			callee := n.Field("function")
			if callee.Field("object").Is("this") {
				callee = callee.Field("property")
			}
			if n.Is("call_expression") && callee.Is("identifier", "property_identifier", "private_property_identifier") {
				f.calls[callee.Text()] = append(f.calls[callee.Text()], n)
			}
		}
	}
	return f.calls[name]
}

// ExportedNames returns the set of local names that are exported.
func (f *File) ExportedNames() map[string]bool {
	names := map[string]bool{}
	for _, export := range f.Exports {
		if export.From == "" {
			names[export.Local] = true
		}
	}
	return names
}

// declare records a declaration and returns the names that it binds.
func (f *File) declare(n *syntax.Node) []string {
	name := n.Field("name").Text()
	switch n.Type {
	case "function_declaration", "generator_function_declaration":
		f.Values[name] = n
	case "class_declaration", "abstract_class_declaration", "enum_declaration":
		f.Values[name] = n
		f.Types[name] = slices.Insert(f.Types[name], 0, n)
	case "interface_declaration", "type_alias_declaration":
		f.Types[name] = append(f.Types[name], n)
	case "function_signature":
		if f.Values[name] == nil {
			f.Values[name] = n
		}
	case "ambient_declaration":
		if inner := n.First(); inner != nil {
			return f.declare(inner)
		}
	case "lexical_declaration", "variable_declaration":
		var names []string
		for _, declarator := range n.Parts() {
			f.readAwaited(declarator)
			if bound := declarator.Field("name"); !f.readRequire(declarator) && bound.Is("identifier") {
				f.Values[bound.Text()] = declarator
				names = append(names, bound.Text())
			}
		}
		return names
	}
	if name == "" {
		return nil
	}
	return []string{name}
}

func (f *File) readImport(n *syntax.Node) {
	required := n.Child("import_require_clause") != nil
	f.ESM = f.ESM || !required
	for _, b := range syntax.Bindings(n) {
		f.Imports[b.As] = Import{Specifier: b.Specifier, Name: cmp.Or(b.Name, Whole), Required: required, TypeOnly: b.TypeOnly, Statement: n}
	}
}

// Awaited returns x of a declarator "name = await x", or nil.
func Awaited(declarator *syntax.Node) *syntax.Node {
	if value := declarator.Field("value"); value.Is("await_expression") {
		return value.First()
	}
	return nil
}

func (f *File) readAwaited(declarator *syntax.Node) {
	specifier, pattern := syntax.Loaded(Awaited(declarator), "import"), declarator.Field("name")
	if specifier == "" {
		return
	}
	if pattern.Is("identifier") {
		f.Late[pattern.Text()] = Import{Specifier: specifier, Name: Whole}
	}
	for _, part := range pattern.Parts() {
		if part.Is("pair_pattern") {
			f.Late[part.Field("value").Text()] = Import{Specifier: specifier, Name: Key(part.Field("key"))}
		} else {
			f.Late[part.Text()] = Import{Specifier: specifier, Name: part.Text()}
		}
	}
}

// Required returns the specifier of a require call, or "". No other loader gives the module itself, at once.
func Required(n *syntax.Node) string { return syntax.Loaded(n, "require") }

func (f *File) readRequire(declarator *syntax.Node) bool {
	value, name := declarator.Field("value"), Whole
	if value.Is("member_expression") {
		value, name = value.Field("object"), value.Field("property").Text()
	}
	specifier := Required(value)
	if specifier == "" {
		return false
	}
	bind := func(local *syntax.Node, name string) {
		f.Imports[local.Text()] = Import{Specifier: specifier, Name: name, Required: true, Statement: declarator.Parent}
	}
	pattern := declarator.Field("name")
	if pattern.Is("identifier") {
		bind(pattern, name)
	}
	for _, part := range pattern.Parts() {
		if part.Is("shorthand_property_identifier_pattern") {
			bind(part, part.Text())
		} else if part.Field("value").Is("identifier") {
			bind(part.Field("value"), Key(part.Field("key")))
		}
	}
	return true
}

func (f *File) readExport(n *syntax.Node) {
	if n.Child("=") != nil {
		f.exportWhole(n.First())
		return
	}
	f.ESM = true
	switch {
	case n.Field("declaration") != nil:
		for _, name := range f.declare(n.Field("declaration")) {
			if n.Child("default") != nil {
				f.Exports[Default] = Export{Local: name}
			} else {
				f.Exports[name] = Export{Local: name}
			}
		}
	case n.Field("value") != nil:
		f.exportValue(Default, n.Field("value"))
	}
	for _, b := range syntax.Bindings(n) {
		if b.Name == syntax.Everything {
			f.Stars = append(f.Stars, b.Specifier)
		} else {
			f.Exports[b.As] = Export{Local: cmp.Or(b.Name, Whole), From: b.Specifier}
		}
	}
}

func (f *File) readCommonJSExport(n *syntax.Node) {
	var targets []string
	for ; n.Is("assignment_expression"); n = n.Field("right") {
		targets = append(targets, n.Field("left").Text())
	}
	for _, target := range targets {
		name, isExport := syntax.ExportedBy(target)
		switch {
		case !isExport:
		case name == syntax.Whole && n.Text() == "exports.default":
			f.Exports[Whole] = f.Exports[Default]
		case name == syntax.Whole:
			f.exportWhole(n)
		case !strings.HasPrefix(n.Text(), "exports.") && !strings.HasPrefix(n.Text(), "void"):
			f.exportValue(name, n)
		}
	}
}

func (f *File) exportWhole(value *syntax.Node) {
	f.exportValue(Whole, value)
	if !value.Is("object") {
		return
	}
	for _, member := range value.Parts() {
		if name, held := ObjectMember(member); name != "" {
			f.exportValue(name, held)
		}
	}
}

func (f *File) exportValue(name string, value *syntax.Node) {
	switch {
	case value.Is("identifier", "shorthand_property_identifier"):
		f.Exports[name] = Export{Local: value.Text()}
	case Required(value) != "":
		f.Exports[name] = Export{Local: Whole, From: Required(value)}
	default:
		f.Exports[name] = Export{Node: value}
	}
}
