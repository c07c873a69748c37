// Package nethttp adapts the standard library's ServeMux and requests, which the other routers build on.
package nethttp

import (
	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/plan"
)

// Router is the adapter.
var Router = &adapter.Router{
	Path: "net/http", New: "@.NewServeMux()", Routers: map[string]string{"ServeMux": "$0"},
	Mount: "$0.HandleFunc($1, $2)", Wildcard: "{%s}", Pattern: "%s %s",
	Reads: map[string]string{
		"Request.PathValue": plan.InPath, "Header.Get": plan.InHeaders, "Request.FormValue": adapter.InForm, "Request.PostFormValue": plan.InForm,
	},
}
