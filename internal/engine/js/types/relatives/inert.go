package relatives

import (
	"cmp"
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/effects"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/limits"
)

// isUsable reports whether a test may bring in a declaration that the code under test
// does not name. No analysis of effects sees such code, so it must have none. What it
// has from base, any value of that type would have.
func (f *Finder) isUsable(decl, base source.Decl) bool {
	if decl.File == f.Loaded[0] {
		return true
	}
	return f.isInert([]source.Decl{decl}, f.Program.Lineage(base)) && f.loadsQuietly(decl.File)
}

// ConstructsQuietly reports whether making an instance of a class only works on memory.
func (f *Finder) ConstructsQuietly(class source.Decl) bool {
	var code []source.Decl
	lineage := f.Program.Lineage(class)
	for _, ancestor := range lineage {
		for _, n := range ancestor.Node.Field("body").Parts() {
			if source.MemberName(n) == "constructor" {
				code = append(code, source.Decl{File: ancestor.File, Node: n})
			} else if !syntax.IsFunction(source.Held(n)) {
				code = append(code, source.Decl{File: ancestor.File, Node: n.Field("value")})
			}
		}
	}
	eldest := lineage[len(lineage)-1]
	code = append(code, source.Decl{File: eldest.File, Node: source.Superclass(eldest.Node)})
	callsItself := func(part source.Decl) bool {
		for n := range part.Node.All() {
			if receiver, _, _ := source.MethodCall(n); receiver.Is("this") {
				return true
			}
		}
		return false
	}
	return !slices.ContainsFunc(code, callsItself) && f.isInert(code, lineage) && f.loadsQuietly(class.File)
}

// isInert reports whether some code, and all that it names apart from what is trusted, only works on memory.
func (f *Finder) isInert(code, trusted []source.Decl) bool {
	inert := true
	for i := 0; i < len(code) && inert; i++ {
		file := code[i].File
		code[i].Node.Walk(func(n *syntax.Node) bool {
			switch {
			case !inert || n.Is("type_annotation", "type_arguments", "implements_clause", "decorator", "import_statement"):
				return false
			case n.Is("import", "meta_property") || source.Required(n) != "":
				inert = false
			case n.Is("identifier", "shorthand_property_identifier") && source.Binder(n, n.Text()) == nil:
				decl := f.Program.Lookup(file, n.Text(), source.Values)
				if decl.Node == nil {
					inert = f.isInertAPI(file, n)
				} else if !slices.Contains(code, decl) && !slices.Contains(trusted, decl) {
					code = append(code, decl)
				}
			}
			return true
		})
		inert = inert && len(code) <= limits.InertDeclarations
	}
	return inert
}

// isInertAPI judges a name that the project does not declare, with the properties that are read from it.
func (f *Finder) isInertAPI(file *source.File, n *syntax.Node) bool {
	imported, isImported := file.Imports[n.Text()]
	isFrameworks := isImported && imported.Specifier == f.TestModule || !isImported && slices.Contains(f.TestGlobals, n.Text())
	if isFrameworks {
		return true
	}
	api := effects.API{}.Member(n.Text())
	if isImported {
		api = effects.In(imported.Specifier, imported.Name)
	}
	for ; n.Role == "object" && n.Parent.Is("member_expression"); n = n.Parent {
		api = api.Member(n.Parent.Field("property").Text())
	}
	return api.IsInert()
}

// loadsQuietly reports whether a file, and those that it brings along, only declare things as they load.
func (f *Finder) loadsQuietly(first *source.File) bool {
	files := []*source.File{first}
	for i := 0; i < len(files); i++ {
		file := files[i]
		if slices.Contains(f.Loaded, file) {
			continue
		}
		if len(files) > limits.InertFiles || file.Root.HasError() {
			return false
		}
		for _, statement := range file.Root.Parts() {
			if !f.onlyDeclares(file, statement) {
				return false
			}
		}
		for _, specifier := range syntax.Loads(file.Root) {
			if other := f.Program.Imported(file, specifier); other != nil && !slices.Contains(files, other) {
				files = append(files, other)
			}
		}
	}
	return true
}

func (f *Finder) onlyDeclares(file *source.File, statement *syntax.Node) bool {
	switch {
	case statement.Is("import_statement"):
		return statement.Child("import_clause", "import_require_clause") != nil
	case statement.Is("expression_statement"):
		_, isExport := syntax.ExportedBy(statement.First().Field("left").Text())
		if !isExport && !statement.First().Is("string") {
			return false
		}
	case !statement.Is("export_statement", "lexical_declaration", "variable_declaration", "ambient_declaration", "empty_statement") &&
		statement.Field("name") == nil:
		return false
	}
	var calls []source.Decl
	cmp.Or(statement.Field("declaration"), statement).Walk(func(n *syntax.Node) bool {
		if n.Is("call_expression", "new_expression") && source.Required(n) == "" {
			calls = append(calls, source.Decl{File: file, Node: n})
		}
		isPerInstance := n.Is("public_field_definition", "field_definition") && n.Child("static") == nil
		return !syntax.IsFunction(n) && !n.Is("decorator") && !isPerInstance
	})
	return f.isInert(calls, nil)
}
