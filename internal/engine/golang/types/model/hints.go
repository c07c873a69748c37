package model

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/golang/types/load"
)

// hints are the inputs that the package's calls of the standard library suggest.
type hints struct {
	clock, looksUpEnv bool
	// sendsHeaders says that it sets headers on the requests that it makes.
	sendsHeaders                               bool
	documents                                  []document
	headersRead, pathValues, queryKeys, routes []string
}

var plainKey = regexp.MustCompile(`^[A-Za-z][\w-]*$`)

func (h *hints) note(pkg *load.Package, call *ast.CallExpr) {
	callee := pkg.Callee(call.Fun)
	if callee == nil {
		return
	}
	add := func(list *[]string, valid bool, texts ...string) {
		for _, text := range texts {
			if valid && len(*list) < 12 && !slices.Contains(*list, text) {
				*list = append(*list, text)
			}
		}
	}
	key := pkg.FirstText(call)
	switch load.Qualified(callee) {
	case "time.Now", "time.Since", "time.Until":
		h.clock = true
	case "os.LookupEnv":
		h.looksUpEnv = true
	case "net/http.Header.Get":
		add(&h.headersRead, plainKey.MatchString(key), key)
	case "net/http.Header.Set", "net/http.Header.Add":
		// A handler reaches its response's headers through a call, and a client its request's through a field.
		_, ofResponse := holder(call.Fun).(*ast.CallExpr)
		h.sendsHeaders = h.sendsHeaders || !ofResponse
	case "net/http.Request.PathValue":
		add(&h.pathValues, plainKey.MatchString(key), key)
	case "net/url.Values.Get", "net/url.Values.Has", "net/http.Request.FormValue":
		add(&h.queryKeys, plainKey.MatchString(key), key)
	case "net/http.ServeMux.Handle", "net/http.ServeMux.HandleFunc":
		add(&h.routes, strings.Contains(key, "/"), wildcard.ReplaceAllString(key[max(0, strings.Index(key, "/")):], "42"))
	default:
		d, ok := documentFor(pkg, call)
		if ok && !slices.ContainsFunc(h.documents, func(other document) bool { return other.format == d.format && other.from == d.from }) {
			h.documents = append(h.documents, d)
		}
	}
}

var wildcard = regexp.MustCompile(`\{[^}]*\}`)
