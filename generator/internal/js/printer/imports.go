package printer

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/generator/internal/js/bundle"
	"assay/generator/internal/js/catalog"
	"assay/generator/internal/js/layout"
	"assay/generator/internal/js/source"
	"assay/generator/internal/lang"
	"assay/internal/project"
)

// wanted is a name that the file must import.
type wanted struct {
	specifier, export, local string
	typeOnly                 bool
}

var reserved = strings.Fields(`arguments await break case catch class const continue debugger default delete do else enum eval
	export extends false finally for function if implements import in instanceof interface let new null package private
	protected public return static super switch this throw true try typeof undefined var void while with yield`)

// unique returns name, or a numbered form of it, that is free.
func unique(name string, taken func(string) bool) string {
	candidate := name
	for n := 2; taken(candidate) || slices.Contains(reserved, candidate); n++ {
		candidate = name + strconv.Itoa(n)
	}
	return candidate
}

// declare reserves a top-level name.
func (f *file) declare(name string) string {
	name = unique(name, func(n string) bool { return f.names[n] })
	f.names[name] = true
	return name
}

// imported returns the local name of a module's export, importing it if need be.
func (f *file) imported(specifier, export, local string, typeOnly bool) string {
	same := func(other string) bool {
		return strings.TrimPrefix(other, "node:") == strings.TrimPrefix(specifier, "node:")
	}
	for _, name := range slices.Sorted(maps.Keys(f.existing.Imports)) {
		have := f.existing.Imports[name]
		whole := have.Required && have.Name == source.Whole && export == source.Default
		if same(have.Specifier) && (have.Name == export || whole) && (typeOnly || !have.TypeOnly) {
			return name
		}
	}
	for i, w := range f.wanted {
		if same(w.specifier) && w.export == export {
			f.wanted[i].typeOnly = w.typeOnly && typeOnly
			return w.local
		}
	}
	local = f.declare(local)
	f.wanted = append(f.wanted, wanted{specifier, export, local, typeOnly})
	return local
}

func (f *file) builtin(module, name string) string {
	return f.imported("node:"+module, name, name, false)
}

// defaultImport imports a CommonJS module whole.
func (f *file) defaultImport(specifier, local string) string {
	if f.esm {
		return f.imported(specifier, source.Default, local, false)
	}
	return f.imported(specifier, source.Whole, local, false)
}

// api returns the local name of something that the framework provides.
func (f *file) api(name string) string {
	if f.globals && (!f.is(project.Bun) || slices.Contains([]string{"describe", "test", "it", "expect", "afterEach"}, name)) {
		return name
	}
	return f.imported(testModule(f.Project.Framework), name, name, false)
}

// moduleOf returns the specifier of a binding's module, and the binding as this
// file's module system sees it.
func (f *file) moduleOf(b catalog.Binding) (string, catalog.Binding) {
	specifier := b.Package
	if b.File != "" {
		specifier = f.specifier(b.File)
	}
	// Node sees only some of the names that a CommonJS module exports.
	if f.esm && b.CommonJS && b.Export != source.Whole && f.is(project.Node, project.Mocha) {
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
	return holder + "[" + f.quoted(name) + "]"
}

// importInserts adds the wanted names to the file's imports. It returns the
// statements that are needed for modules that the file does not yet import.
func (f *file) importInserts() (inserts []lang.Insert, statements []layout.Doc) {
	rank := func(w wanted) int {
		switch {
		case bundle.IsBuiltin(w.specifier):
			return 0
		case strings.HasPrefix(w.specifier, "."):
			return 3
		case strings.ContainsAny(w.specifier[:1], "~#") || strings.HasPrefix(w.specifier, "@/"):
			return 2
		}
		return 1
	}
	all := slices.SortedStableFunc(slices.Values(f.wanted), func(a, b wanted) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.specifier, b.specifier), cmp.Compare(strings.ToLower(a.export), strings.ToLower(b.export)))
	})
	for len(all) > 0 {
		end := slices.IndexFunc(all, func(w wanted) bool { return w.specifier != all[0].specifier })
		if end < 0 {
			end = len(all)
		}
		module := all[:end]
		all = all[end:]
		if at := f.endOfNames(module[0].specifier); at > 0 {
			module = slices.DeleteFunc(module, func(w wanted) bool {
				if f.isNamed(w) {
					inserts = append(inserts, lang.Insert{Offset: at, Text: ", " + f.importItem(w, false)})
				}
				return f.isNamed(w)
			})
		}
		statements = append(statements, f.importStatements(module)...)
	}
	return inserts, statements
}

func (f *file) isNamed(w wanted) bool {
	return w.export != source.Whole && (w.export != source.Default || !f.esm)
}

// endOfNames returns the offset after the last name that the file imports from a module, or 0.
func (f *file) endOfNames(specifier string) int {
	end := 0
	for _, have := range f.existing.Imports {
		names := have.Statement.Child("import_clause").Child("named_imports").Parts()
		if have.Required {
			names = source.First(have.Statement).Child("object_pattern").Parts()
		}
		if have.Specifier == specifier && have.Statement.Child("type") == nil && len(names) > 0 && !names[len(names)-1].Is("rest_pattern") {
			end = max(end, names[len(names)-1].End)
		}
	}
	return end
}

func (f *file) importItem(w wanted, allTypes bool) string {
	item := w.export
	if !source.IsIdentifier(item) {
		item = f.quoted(item)
	}
	if w.local != w.export {
		item += map[bool]string{true: " as ", false: ": "}[f.esm] + w.local
	}
	if w.typeOnly && !allTypes {
		return "type " + item
	}
	return item
}

func (f *file) importStatements(module []wanted) []layout.Doc {
	var statements, names []layout.Doc
	add := func(keyword string, what layout.Doc) {
		from := f.quoted(module[0].specifier)
		if f.esm {
			statements = append(statements, f.statement(layout.Text(keyword), what, layout.Text(" from "+from)))
		} else {
			statements = append(statements, f.statement(layout.Text("const "), what, layout.Text(" = require("+from+")")))
		}
	}
	allTypes := !slices.ContainsFunc(module, func(w wanted) bool { return f.isNamed(w) && !w.typeOnly })
	for _, w := range module {
		switch {
		case f.isNamed(w):
			names = append(names, layout.Text(f.importItem(w, allTypes)))
		case w.export == source.Whole && f.esm:
			add("import ", layout.Text("* as "+w.local))
		default:
			add(map[bool]string{true: "import type ", false: "import "}[w.typeOnly], layout.Text(w.local))
		}
	}
	list := layout.Object(names...)
	if len(names) == 1 {
		list = layout.Text(layout.Flat(list))
	}
	if len(names) > 0 {
		add(map[bool]string{true: "import type ", false: "import "}[allTypes], list)
	}
	return statements
}
