package routines

import (
	"cmp"
	"maps"
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types/effects"
	"assay/internal/engine/js/types/source"
	"assay/internal/workspace/resolve"
)

// fileFacts is what one pass over a file tells.
type fileFacts struct {
	changes  map[string][]*syntax.Node
	exported map[string]bool
	// hoisted holds the declarations that source.File and source.Binder do not
	// find: top-level patterns, and a var inside a block.
	hoisted map[string][]*syntax.Node
	// fields holds the values that are given to properties of this, by name.
	fields map[string][]*syntax.Node
}

func (a *analysis) factsOf(file *source.File) *fileFacts {
	if facts := a.files[file]; facts != nil {
		return facts
	}
	facts := &fileFacts{
		changes: rewrite.Changes(file), exported: file.ExportedNames(),
		hoisted: map[string][]*syntax.Node{}, fields: map[string][]*syntax.Node{},
	}
	a.files[file] = facts
	for n := range file.Root.All() {
		switch left := n.Field("left"); {
		case n.Is("variable_declarator"):
			for _, name := range boundNames(n.Field("name")) {
				facts.hoisted[name.Text()] = append(facts.hoisted[name.Text()], n)
			}
		case n.Is("function_expression", "generator_function", "generator_function_declaration", "class") && n.Field("name") != nil:
			facts.hoisted[n.Field("name").Text()] = append(facts.hoisted[n.Field("name").Text()], n)
		case n.Is("public_field_definition", "field_definition") && n.Field("value") != nil:
			facts.fields[source.MemberName(n)] = append(facts.fields[source.MemberName(n)], n.Field("value"))
		case n.Is("assignment_expression", "augmented_assignment_expression") && left.Field("object").Is("this"):
			name := left.Field("property").Text()
			facts.fields[name] = append(facts.fields[name], n.Field("right"))
		}
	}
	return facts
}

// boundNames lists the names that a pattern binds.
func boundNames(pattern *syntax.Node) (names []*syntax.Node) {
	pattern.Walk(func(n *syntax.Node) bool {
		if n.Role == "right" || n.Role == "key" {
			return false
		}
		if n.Is("identifier", "shorthand_property_identifier_pattern") {
			names = append(names, n)
		}
		return true
	})
	return names
}

func functionAround(n *syntax.Node) *syntax.Node { return source.Enclosing(n, syntax.IsFunction) }

// meaning is what a name stands for. With no field set, it is a value of the project that cannot be read.
type meaning struct {
	// decl is a declaration in the project, and name is what its own file calls it.
	decl source.Decl
	name string
	// api is set for a global, or an import from outside the project.
	api *effects.API
}

// meaningOf looks a name up where it is used.
func (a *analysis) meaningOf(file *source.File, n *syntax.Node) meaning {
	name := n.Text()
	if binder := source.Binder(n, name); binder != nil {
		return meaning{decl: source.Decl{File: file, Node: binder}, name: name}
	}
	if imported, ok := file.Imports[name]; ok {
		return a.meaningOfImport(file, imported.Specifier, imported.Name)
	}
	if declaration := file.Values[name]; declaration != nil {
		return meaning{decl: source.Decl{File: file, Node: declaration}, name: name}
	}
	for _, declaration := range a.factsOf(file).hoisted[name] {
		owner := functionAround(declaration)
		if owner == nil || source.Contains(owner, n) {
			return meaning{decl: source.Decl{File: file, Node: declaration}, name: name}
		}
	}
	return meaning{api: new(effects.API{}.Member(name))}
}

func (a *analysis) meaningOfImport(file *source.File, specifier, export string) meaning {
	target := a.Program.Imported(file, specifier)
	switch {
	case target != nil:
		return a.meaningOfExport(target, export)
	case resolve.IsRelative(specifier):
		return meaning{}
	}
	return meaning{api: new(effects.In(specifier, export))}
}

func (a *analysis) meaningOfExport(file *source.File, name string) meaning {
	if decl := a.Program.Export(file, name, source.Values); decl.Node != nil {
		return meaning{decl: decl, name: decl.Name()}
	}
	// A file may pass on what it takes from a package, or from a pattern.
	export := file.Exports[name]
	specifier, inner := export.From, export.Local
	if imported, ok := file.Imports[export.Local]; ok && specifier == "" {
		specifier, inner = imported.Specifier, imported.Name
	}
	if specifier != "" && a.Program.Imported(file, specifier) == nil {
		return a.meaningOfImport(file, specifier, inner)
	}
	local := cmp.Or(export.Local, name)
	for _, declaration := range a.factsOf(file).hoisted[local] {
		if functionAround(declaration) == nil {
			return meaning{decl: source.Decl{File: file, Node: declaration}, name: local}
		}
	}
	// ESM may take a CommonJS module whole, under the name default.
	if name == source.Default && file.IsCommonJS() {
		return meaning{decl: source.Decl{File: file, Node: file.Root}}
	}
	return meaning{}
}

// changesTo lists the nodes that change a variable.
func (a *analysis) changesTo(m meaning) []*syntax.Node {
	owner := functionAround(m.decl.Node)
	return slices.DeleteFunc(slices.Clone(a.factsOf(m.decl.File).changes[m.name]), func(change *syntax.Node) bool {
		if owner == nil {
			return source.Binder(change, m.name) != nil
		}
		return !source.Contains(owner, change)
	})
}

// methodsNamed returns every method of a name, in the file and in all that it imports.
func (a *analysis) methodsNamed(name string) []source.Decl {
	if a.methods == nil {
		a.methods = map[string][]source.Decl{}
		files, seen := []*source.File{a.File}, map[*source.File]bool{a.File: true, nil: true}
		for i := 0; i < len(files); i++ {
			for _, specifier := range a.indexMethods(files[i]) {
				if file := a.Program.Imported(files[i], specifier); !seen[file] {
					seen[file], files = true, append(files, file)
				}
			}
		}
	}
	return a.methods[name]
}

// indexMethods enters a file's methods, and returns the specifiers of the modules that it loads.
func (a *analysis) indexMethods(file *source.File) []string {
	specifiers := map[string]bool{}
	for n := range file.Root.All() {
		if specifier := loadedBy(n); specifier != "" {
			specifiers[specifier] = true
		} else if n.Role == "source" && n.Parent.Child("type") == nil {
			specifiers[source.Key(n)] = true
		}
		if name := methodName(n); name != "" {
			a.methods[name] = append(a.methods[name], source.Decl{File: file, Node: n})
		}
	}
	return slices.Sorted(maps.Keys(specifiers))
}

// methodName returns the property under which a function is defined, or "".
func methodName(n *syntax.Node) string {
	switch {
	case !syntax.IsFunction(n):
		return ""
	case n.Is("method_definition"):
		return source.MemberName(n)
	case n.Parent.Is("public_field_definition", "field_definition"):
		return source.MemberName(n.Parent)
	case n.Parent.Is("pair"):
		return source.Key(n.Parent.Field("key"))
	}
	return n.Parent.Field("left").Field("property").Text()
}

// loadedBy returns the specifier of a call to require or import, or "".
func loadedBy(n *syntax.Node) string { return syntax.Loaded(n, "require", "import") }
