// Package echo adapts the web framework of that name.
package echo

import (
	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/plan"
)

// Router is the adapter.
var Router = &adapter.Router{
	Path: "github.com/labstack/echo", Context: "Context", New: "@.New()", Routers: map[string]string{"Echo": "$0", "Group": `$0.Group("")`},
	Mount: "$0.METHOD($1, $2)", Wildcard: ":%s", Pattern: "%[2]s",
	Reads:    map[string]string{"Context.Param": plan.InPath, "Context.QueryParam": plan.InQuery, "Context.FormValue": adapter.InForm},
	Decodes:  map[string]string{"Context.Bind": plan.InJSON},
	Supply:   "$0.Use(func(next @.HandlerFunc) @.HandlerFunc { return func(c CONTEXT) error { c.Set($1, $2); return next(c) } })",
	Supplied: []string{"Context.Get"},
	Acts:     []string{"Echo.Start", "Echo.StartTLS", "Echo.StartAutoTLS", "Echo.StartServer", "Echo.StartH2CServer", "StartConfig.Start", "StartConfig.StartTLS"},
}
