package rewrite

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
)

// Watch returns a statement for the end of a file. It shows the worker the file's
// variables under a name for the file, so that a plan's changes to them are noticed.
func Watch(file *source.File, name string) string {
	state, changes := moduleState(file), Changes(file)
	exported := file.ExportedNames()
	// An object belongs to the first variable that holds it, so those that a test can name lead.
	var public, others []string
	entry := func(name, value, kind string) string {
		assign := ""
		if isAssignable(file.Values[name]) {
			assign = ", ($assayValue) => { " + name + " = $assayValue; }"
		}
		return fmt.Sprintf("[%s, () => %s, %q%s]", source.Quote(name), value, kind, assign)
	}
	for _, local := range slices.Sorted(maps.Keys(file.Values)) {
		declaration := file.Values[local]
		isCode := syntax.IsFunction(source.Held(declaration)) && onlyRedefinesItself(declaration, changes[local])
		switch {
		case isCode || declaration.Is("enum_declaration", "function_signature") || !source.IsIdentifier(local):
		case state[local] == plainCache || state[local] == cacheState || cacheName.MatchString(local):
			others = append(others, entry(local, local, "cache"))
		case exported[local]:
			public = append(public, entry(local, local, "public"))
		default:
			others = append(others, entry(local, local, "private"))
		}
	}
	if !file.ESM && len(file.Exports) > 0 {
		public = append(public, entry(source.Whole, "module.exports", "public"))
	}
	for _, local := range slices.Sorted(maps.Keys(file.Imports)) {
		// What a package does to its own objects is its own affair, unless the file assigns to them.
		if slices.ContainsFunc(changes[local], isAssignment) {
			others = append(others, entry(local, local, "imported"))
		}
	}
	return fmt.Sprintf("\n;$assay.watch(%s, [%s]);\n", source.Quote(name), strings.Join(append(public, others...), ", "))
}

// isAssignable reports whether a declaration is of a variable that exists as the file runs, and is no constant.
func isAssignable(declaration *syntax.Node) bool {
	if !declaration.Is("variable_declarator") {
		return false
	}
	statement := declaration.Parent
	return statement.Child("let", "var") != nil && !statement.Parent.Is("ambient_declaration")
}

// onlyRedefinesItself reports whether a function has no changes but those in which
// it picks its own implementation on the first call, as compilers' helpers do.
func onlyRedefinesItself(declaration *syntax.Node, changes []*syntax.Node) bool {
	return !slices.ContainsFunc(changes, func(change *syntax.Node) bool {
		return !source.Contains(declaration, change) || !Changed(change).Is("identifier")
	})
}

func isAssignment(change *syntax.Node) bool {
	return !change.Is("call_expression") || change.Field("function").Text() == "Object.assign"
}

// Changes lists the nodes that assign to a variable or change it in place, by its name.
func Changes(file *source.File) map[string][]*syntax.Node {
	changes := map[string][]*syntax.Node{}
	for n := range file.Root.All() {
		changed := Changed(n)
		if n.Is("call_expression") && n.Field("function").Text() == "Object.assign" {
			changed = source.Bare(n.Field("arguments").First())
		}
		if root := Root(changed); root.Is("identifier") {
			changes[root.Text()] = append(changes[root.Text()], n)
		}
	}
	return changes
}

// alterationMark returns the call by which a method reports that it changes private fields.
func alterationMark(function *syntax.Node) string {
	if !function.Is("method_definition") || source.MemberName(function) == "constructor" {
		return ""
	}
	for n := range function.All() {
		if changed := Changed(n).Text(); strings.HasPrefix(changed, "this.#") && !cacheName.MatchString(changed) {
			return ", $assay.alters(this)"
		}
	}
	return ""
}
