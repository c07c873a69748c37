// Package gin adapts the web framework of that name.
package gin

import (
	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/plan"
)

// Router is the adapter.
var Router = &adapter.Router{
	Path: "github.com/gin-gonic/gin", Context: "Context", New: "@.New()",
	Routers: map[string]string{"Engine": "$0", "RouterGroup": "&$0.RouterGroup", "IRouter": "$0", "IRoutes": "$0"},
	Mount:   "$0.METHOD($1, $2)", Wildcard: ":%s", Pattern: "%[2]s",
	Reads: map[string]string{
		"Context.Param": plan.InPath, "Params.ByName": plan.InPath, "Context.GetHeader": plan.InHeaders,
		"Context.Query": plan.InQuery, "Context.DefaultQuery": plan.InQuery, "Context.GetQuery": plan.InQuery,
		"Context.PostForm": plan.InForm, "Context.DefaultPostForm": plan.InForm, "Context.GetPostForm": plan.InForm,
	},
	Decodes: map[string]string{
		"Context.Bind": plan.InJSON, "Context.BindJSON": plan.InJSON, "Context.ShouldBind": plan.InJSON, "Context.ShouldBindJSON": plan.InJSON,
		"Context.BindQuery": plan.InQuery, "Context.ShouldBindQuery": plan.InQuery, "Context.BindUri": plan.InPath, "Context.ShouldBindUri": plan.InPath,
	},
	Supply:   "$0.Use(func(c *@.Context) { c.Set($1, $2) })",
	Supplied: []string{"Context.Get", "Context.MustGet", "Context.GetString", "Context.GetInt", "Context.GetInt64", "Context.GetUint", "Context.GetBool"},
	Acts: []string{
		"Engine.Run", "Engine.RunTLS", "Engine.RunUnix", "Engine.RunFd", "Engine.RunQUIC", "Engine.RunListener", "Context.SaveUploadedFile",
	},
}
