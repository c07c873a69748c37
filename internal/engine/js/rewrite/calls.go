package rewrite

import (
	"fmt"
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
)

// tracedMethods compare their receiver with an argument.
var tracedMethods = []string{
	"includes", "indexOf", "lastIndexOf", "startsWith", "endsWith", "has", "get", "hasOwnProperty", "hasOwn",
	"test", "exec", "match", "matchAll", "search", "replace", "replaceAll", "split",
}

// swappedMethods maps a method to its mutant. With "" the call is dropped.
var swappedMethods = map[string]string{
	"startsWith": "endsWith", "endsWith": "startsWith", "toUpperCase": "toLowerCase", "toLowerCase": "toUpperCase",
	"trimStart": "trimEnd", "trimEnd": "trimStart", "some": "every", "every": "some", "min": "max", "max": "min",
	"trim": "", "filter": "", "slice": "", "sort": "", "reverse": "", "substring": "", "substr": "", "charAt": "",
}

func (r *rewriter) call(n *syntax.Node) string {
	callee, arguments := n.Field("function"), n.Field("arguments")
	switch {
	case arguments.Is("template_string"):
		return r.replacing(n, rules{"arguments": func(t *syntax.Node) string { return r.children(t, r.node) }})
	case callee.Is("import"):
		return "$assay.importing(" + n.Text() + ")"
	case syntax.IsLoad(n):
		return n.Text() // A bundler must see the specifier.
	case inOptionalChain(n):
		return r.children(n, r.node)
	}
	path := r.importedPath(callee)
	// In another file only effects are mocked, and only if a test can import as that file does.
	if r.touchesWorld(path) && r.file.ESM == r.esm {
		return r.importedCall(n, path)
	}
	if text, ok := r.method(n); ok {
		return text
	}
	// A package's hook gets what it needs from a provider.
	if r.own && path != nil && (!source.IsHookName(path[len(path)-1]) || !isPackage(r.file.Imports[path[0]].Specifier)) {
		return r.importedCall(n, path)
	}
	if callee.Is("identifier") {
		return r.markError(n, callee, r.children(n, r.node))
	}
	return r.children(n, r.node)
}

func (r *rewriter) method(n *syntax.Node) (string, bool) {
	receiver, name, _ := source.MethodCall(n)
	other, swapped := swappedMethods[name]
	swapped = swapped && r.own
	traced := slices.Contains(tracedMethods, name)
	// An imported client's get is a request, and no look-up. Nor is any method of a package's object.
	path := r.importedPath(receiver)
	isClients := r.own && path != nil && (name == "get" || !swapped && isPackage(r.file.Imports[path[0]].Specifier))
	if !swapped && !traced || receiver.Is("super") || isClients {
		return "", false
	}
	site, mutant := 0, 0
	if traced {
		site = r.site()
	}
	if swapped && other == "" {
		mutant = r.mutant(n, "the call to "+name+" is dropped", receiver.Text())
	} else if swapped {
		mutant = r.mutantOfPart(n, n.Field("function").Field("property"), name+" becomes "+other, other)
	}
	return fmt.Sprintf("$assay.method(%d, %d, %s, %q, %q)%s", site, mutant, r.node(receiver), name, other, r.node(n.Field("arguments"))), true
}
