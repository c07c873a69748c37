package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/effects"
	"assay/internal/engine/js/types/source"
	"assay/internal/workspace/resolve"
)

// Callee is an imported function that a mock could replace.
type Callee struct {
	// File is the first that calls it, and Calls are the calls there.
	File  *source.File
	Calls []*syntax.Node
	// Path is how that file spells it: an imported name, and properties of that.
	Path []string
}

// importedPath returns the names in an expression that is an imported name or a path into one, or nil.
func (r *rewriter) importedPath(n *syntax.Node) []string {
	var path []string
	for n.Is("member_expression") && n.Field("property").Is("property_identifier") {
		path, n = append(path, n.Field("property").Text()), n.Field("object")
	}
	from, imported := r.file.Imports[n.Text()]
	if !imported || !n.Is("identifier") || source.Binder(n, n.Text()) != nil {
		return nil
	}
	if r.own && r.IsReal != nil && r.IsReal(from.Specifier) {
		return nil
	}
	path = append(path, n.Text())
	slices.Reverse(path)
	return path
}

// touchesWorld reports whether an imported path names a function that reads or writes files, connects or starts a process.
func (r *rewriter) touchesWorld(path []string) bool {
	if path == nil {
		return false
	}
	from := r.file.Imports[path[0]]
	api := effects.In(from.Specifier, from.Name).At(path[1:])
	return api.Module != "" && api.TouchesWorld()
}

// importedCall sends a call through the worker, which may put a mock in its place.
func (r *rewriter) importedCall(n *syntax.Node, path []string) string {
	// One mock serves every file that imports a function in the same way.
	from := r.file.Imports[path[0]]
	way := strings.Join(append([]string{from.Specifier, from.Name}, path[1:]...), " ")
	id := r.ways[way]
	if id == "" {
		id = catalog.ImportPrefix + strings.Join(path, ".")
		if r.Callees[id] != nil {
			id += "@" + way
		}
		r.ways[way], r.Callees[id] = id, &Callee{File: r.file, Path: path}
	}
	if callee := r.Callees[id]; callee.File == r.file {
		callee.Calls = append(callee.Calls, n)
	}
	r.Mocks[n] = id

	callee := n.Field("function")
	holder, member := callee.Text(), "undefined"
	if callee.Is("member_expression") {
		holder, member = callee.Field("object").Text(), source.Quote(callee.Field("property").Text())
	}
	return fmt.Sprintf("$assay.imported(%s, %s, %s)%s", source.Quote(id), holder, member, r.node(n.Field("arguments")))
}

func isPackage(specifier string) bool {
	return !resolve.IsRelative(specifier) && !resolve.IsNoPackage(specifier)
}
