// Package chi adapts the router of that name.
package chi

import (
	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/plan"
)

// Router is the adapter.
var Router = &adapter.Router{
	Path: "github.com/go-chi/chi", New: "@.NewRouter()", Routers: map[string]string{"Mux": "$0", "Router": "$0"},
	Mount: "$0.Method($1, $2)", Wildcard: "{%s}", Pattern: "%[2]s",
	Reads: map[string]string{"URLParam": plan.InPath, "URLParamFromCtx": plan.InPath},
}
