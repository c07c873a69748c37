package printer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/lang"
	"assay/internal/engine/suite"
	"assay/internal/workspace/resolve"
)

// wanted is a name that the file must import.
type wanted struct {
	specifier, export, local string
	typeOnly                 bool
}

func (w wanted) from() string { return w.specifier }

var reserved = strings.Fields(`arguments await break case catch class const continue debugger default delete do else enum eval
	export extends false finally for function if implements import in instanceof interface let new null package private
	protected public return static super switch this throw true try typeof undefined var void while with yield`)

// isTaken reports whether a name is a keyword, or is in use at the top of the file.
func (f *file) isTaken(name string) bool {
	_, imported := f.existing.Imports[name]
	declared := f.existing.Values[name] != nil || f.existing.Types[name] != nil
	return imported || declared || f.names[name] || slices.Contains(reserved, name)
}

// declare reserves a top-level name.
func (f *file) declare(name string) string {
	name = suite.Numbered(name, "", f.isTaken)
	f.names[name] = true
	return name
}

// readDestructuring notes the names that the file's top-level patterns bind.
func (f *file) readDestructuring() {
	for _, statement := range f.existing.Root.Parts() {
		for _, declarator := range statement.Parts() {
			for _, part := range declarator.Child("object_pattern").Parts() {
				f.names[cmp.Or(part.Field("value"), part).Text()] = true
			}
		}
	}
}

// Imported returns the local name of a module's export, importing it if need be.
func (f *file) Imported(specifier, export, local string, typeOnly bool) string {
	same := func(other string) bool {
		return resolve.Canonical(other) == resolve.Canonical(specifier)
	}
	for _, name := range slices.Sorted(maps.Keys(f.existing.Imports)) {
		have := f.existing.Imports[name]
		whole := have.Required && have.Name == source.Whole && export == source.Default
		if same(have.Specifier) && (have.Name == export || whole) && (typeOnly || !have.TypeOnly) {
			return name
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.existing.Late)) {
		if have := f.existing.Late[name]; same(have.Specifier) && have.Name == export && !typeOnly {
			return name
		}
	}
	// The file may take the name from the whole module, as in "const join = path.join".
	value := f.existing.Values[local].Field("value")
	whole, isImported := f.existing.Imports[value.Field("object").Text()]
	if isImported && same(whole.Specifier) && value.Field("property").Text() == export {
		return local
	}
	for i, w := range f.wanted {
		// What is loaded late is a value only, so its type needs an import of its own.
		if same(w.specifier) && w.export == export && (f.setUp == nil || w.typeOnly == typeOnly) {
			f.wanted[i].typeOnly = w.typeOnly && typeOnly
			return w.local
		}
	}
	local = f.declare(local)
	f.wanted = append(f.wanted, wanted{specifier, export, local, typeOnly})
	return local
}

func (f *file) Builtin(module, name string) string {
	for _, local := range slices.Sorted(maps.Keys(f.existing.Imports)) {
		have := f.existing.Imports[local]
		if resolve.Canonical(have.Specifier) == module && !have.TypeOnly && (have.Name == source.Default || have.Name == source.Whole) {
			return local + "." + name
		}
	}
	return f.Imported("node:"+module, name, name, false)
}

// Default imports a CommonJS module whole.
func (f *file) Default(specifier, local string) string {
	if f.esm {
		return f.Imported(specifier, source.Default, local, false)
	}
	return f.Imported(specifier, source.Whole, local, false)
}

func (f *file) Has(local string) (source.Import, bool) {
	have, ok := f.existing.Imports[local]
	return have, ok
}

// API returns the local name of something that the framework provides.
func (f *file) API(name string) string {
	if f.dialect.Globals && !slices.Contains(f.traits().NeverGlobal, name) {
		return name
	}
	// A framework's default export may be the function that declares a test.
	if have := f.existing.Imports[name]; have.Specifier == f.traits().Module && have.Name == source.Default {
		return name
	}
	return f.Imported(f.traits().Module, name, name, false)
}

func (f *file) Specifier(b catalog.Binding) string {
	if b.File != "" {
		return f.specifier(b.File)
	}
	return b.Package
}

// moduleOf returns the specifier of a binding's module, and the binding as this
// file's module system sees it.
func (f *file) moduleOf(b catalog.Binding) (string, catalog.Binding) {
	specifier := f.Specifier(b)
	// Node sees only some of the names that a CommonJS module exports.
	if f.esm && b.CommonJS && b.Export != source.Whole && f.traits().NativeLoader {
		b.Path, b.Export, b.Local = append([]string{b.Export}, b.Path...), source.Whole, source.NameFor(specifier)
	}
	if f.esm && b.CommonJS && b.Export == source.Whole {
		b.Export = source.Default
	}
	return specifier, b
}

func (f *file) member(holder, name string) string {
	if source.IsIdentifier(name) {
		return holder + "." + name
	}
	return holder + "[" + f.Quoted(name) + "]"
}

// importInserts adds the wanted names to the file's imports. It returns the
// statements that are needed for modules that the file does not yet import.
func (f *file) importInserts() (inserts []lang.Insert, statements []layout.Doc) {
	statements = f.firstImport()
	all := slices.SortedStableFunc(slices.Values(f.wanted), func(a, b wanted) int {
		return cmp.Or(compareSpecifiers(a.specifier, b.specifier), cmp.Compare(strings.ToLower(a.export), strings.ToLower(b.export)))
	})
	for _, module := range suite.GroupBy(all, wanted.from) {
		specifier := module[0].specifier
		for _, typesOnly := range []bool{true, false} {
			names := f.importedNames(specifier, typesOnly)
			module = slices.DeleteFunc(module, func(w wanted) bool {
				joins := len(names) > 0 && f.isNamed(w) && (w.typeOnly || !typesOnly)
				if joins {
					inserts = append(inserts, amongNames(names, f.importItem(w, typesOnly), f.importItem(w, true)))
				}
				return joins
			})
		}
		if alone := f.loneDefault(specifier); alone != nil && slices.ContainsFunc(module, f.isNamed) {
			var items []layout.Doc
			module = slices.DeleteFunc(module, func(w wanted) bool {
				if f.isNamed(w) {
					items = append(items, layout.Text(f.importItem(w, false)))
				}
				return f.isNamed(w)
			})
			inserts = append(inserts, lang.Insert{Offset: alone.End, Text: ", " + layout.Flat(layout.Object(items...))})
		}
		if next := f.importAfter(specifier); next != nil && len(module) > 0 {
			inserts = append(inserts, lang.Insert{Offset: next.Start, Text: f.page.Render(layout.Lines(f.importStatements(module)...), 0) + "\n"})
		} else {
			statements = append(statements, f.importStatements(module)...)
		}
	}
	return inserts, statements
}

// loneDefault returns the name in a statement that imports only a module's default export, or nil.
// Other names join it, as linters object to a second import of one module.
func (f *file) loneDefault(specifier string) *syntax.Node {
	for _, statement := range f.existing.Root.Parts() {
		names := statement.Child("import_clause").Parts()
		if len(names) == 1 && names[0].Is("identifier") && statement.Child("type") == nil && syntax.Specifier(statement) == specifier {
			return names[0]
		}
	}
	return nil
}

// firstImport enters a cycle of imports at the end from which it loads.
func (f *file) firstImport() []layout.Doc {
	if f.First == "" {
		return nil
	}
	specifier := f.specifier(f.First)
	if slices.Contains(resolve.Specifiers(f.existing.Path, f.existing.Text), specifier) {
		return nil
	}
	if f.esm {
		return []layout.Doc{f.Statement(layout.Text("import " + f.Quoted(specifier)))}
	}
	return []layout.Doc{f.Statement(layout.Invoke("require", layout.Text(f.Quoted(specifier))))}
}

// compareSpecifiers orders modules as import sorters do: the runtime's, packages, aliases, files.
func compareSpecifiers(a, b string) int {
	rank := func(specifier string) int {
		switch {
		case resolve.IsBuiltin(specifier):
			return 0
		case resolve.IsRelative(specifier):
			return 3
		case resolve.IsNoPackage(specifier):
			return 2
		}
		return 1
	}
	return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b))
}

// importAfter returns the statement that an import belongs in front of, if the
// file keeps its imports sorted and it does not belong at their end.
func (f *file) importAfter(specifier string) *syntax.Node {
	statements := slices.DeleteFunc(slices.Clone(f.existing.Root.Parts()), func(n *syntax.Node) bool { return !n.Is("import_statement") })
	from := func(n *syntax.Node) string { return cmp.Or(syntax.Specifier(n), ".") }
	if !slices.IsSortedFunc(statements, func(a, b *syntax.Node) int { return compareSpecifiers(from(a), from(b)) }) {
		return nil
	}
	if at := slices.IndexFunc(statements, func(n *syntax.Node) bool { return compareSpecifiers(from(n), specifier) > 0 }); at >= 0 {
		return statements[at]
	}
	return nil
}

// amongNames adds an item to an import's names, in order if they are sorted. bare is the item without its "type".
func amongNames(names []*syntax.Node, item, bare string) lang.Insert {
	key := func(n *syntax.Node) string { return strings.ToLower(strings.TrimPrefix(n.Text(), "type ")) }
	separator := ", "
	if first, list := names[0], names[0].Parent; first.Line > list.Line {
		before := list.Text()[:first.Start-list.Start]
		separator = "," + before[strings.LastIndexByte(before, '\n'):]
	}
	at := slices.IndexFunc(names, func(n *syntax.Node) bool { return key(n) > strings.ToLower(bare) })
	if at >= 0 && slices.IsSortedFunc(names, func(a, b *syntax.Node) int { return cmp.Compare(key(a), key(b)) }) {
		return lang.Insert{Offset: names[at].Start, Text: item + separator}
	}
	return lang.Insert{Offset: names[len(names)-1].End, Text: separator + item}
}

func (f *file) isNamed(w wanted) bool {
	return w.export != source.Whole && (w.export != source.Default || !f.esm)
}

// importedNames returns the last list of names that the file imports from a module.
func (f *file) importedNames(specifier string, typesOnly bool) (last []*syntax.Node) {
	for _, have := range f.existing.Imports {
		names := have.Statement.Child("import_clause").Child("named_imports").Parts()
		if have.Required {
			names = have.Statement.First().Child("object_pattern").Parts()
		}
		if have.Specifier == specifier && (have.Statement.Child("type") != nil) == typesOnly && len(names) > 0 && !names[len(names)-1].Is("rest_pattern") &&
			(last == nil || names[0].Start > last[0].Start) {
			last = names
		}
	}
	return last
}

func (f *file) importItem(w wanted, allTypes bool) string {
	item := w.export
	if !source.IsIdentifier(item) {
		item = f.Quoted(item)
	}
	switch {
	case w.local == w.export:
	case f.esm:
		item += " as " + w.local
	default:
		item += ": " + w.local
	}
	if w.typeOnly && !allTypes {
		return "type " + item
	}
	return item
}

func (f *file) importStatements(module []wanted) []layout.Doc {
	var statements, names []layout.Doc
	add := func(typeOnly bool, what layout.Doc) {
		keyword, from := "import ", f.Quoted(module[0].specifier)
		if typeOnly {
			keyword += "type "
		}
		if f.esm {
			statements = append(statements, f.Statement(layout.Text(keyword), what, layout.Text(" from "+from)))
		} else {
			statements = append(statements, f.Statement(layout.Text("const "), what, layout.Text(" = require("+from+")")))
		}
	}
	allTypes := !slices.ContainsFunc(module, func(w wanted) bool { return f.isNamed(w) && !w.typeOnly })
	for _, w := range module {
		switch {
		case f.isNamed(w):
			names = append(names, layout.Text(f.importItem(w, allTypes)))
		case w.export == source.Whole && f.esm:
			add(w.typeOnly, layout.Text("* as "+w.local))
		default:
			add(w.typeOnly, layout.Text(w.local))
		}
	}
	list := layout.Object(names...)
	if len(names) == 1 {
		list = layout.Text(layout.Flat(list))
	}
	if len(names) > 0 {
		add(allTypes, list)
	}
	return statements
}
