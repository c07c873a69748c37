package model

import (
	"go/ast"
	"regexp"
	"slices"

	"assay/internal/engine/golang/types/load"
)

// hints are the inputs that the package's calls of the standard library suggest.
type hints struct {
	clock, looksUpEnv bool
	// sendsHeaders says that it sets headers on the requests that it makes.
	sendsHeaders bool
	documents    []document
	request      requestHints
}

var plainKey = regexp.MustCompile(`^[A-Za-z][\w-]*$`)

func (h *hints) note(pkg *load.Package, call *ast.CallExpr) {
	callee := pkg.Callee(call.Fun)
	if callee == nil {
		return
	}
	h.request.note(pkg, call)
	switch load.Qualified(callee) {
	case "time.Now", "time.Since", "time.Until":
		h.clock = true
	case "os.LookupEnv":
		h.looksUpEnv = true
	case "net/http.Header.Set", "net/http.Header.Add":
		// A handler reaches its response's headers through a call, and a client its request's through a field.
		_, ofResponse := holder(call.Fun).(*ast.CallExpr)
		h.sendsHeaders = h.sendsHeaders || !ofResponse
	default:
		d, ok := documentFor(pkg, call)
		if ok && !slices.ContainsFunc(h.documents, func(other document) bool { return other.format == d.format && other.from == d.from }) {
			h.documents = append(h.documents, d)
		}
	}
}
