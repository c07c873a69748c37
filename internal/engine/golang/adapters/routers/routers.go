// Package routers lists the libraries of HTTP handlers that have an adapter.
package routers

import (
	"regexp"

	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/golang/adapters/chi"
	"assay/internal/engine/golang/adapters/echo"
	"assay/internal/engine/golang/adapters/gin"
	"assay/internal/engine/golang/adapters/nethttp"
)

var known = []*adapter.Router{
	nethttp.Router,
	chi.Router,
	gin.Router,
	echo.Router,
}

var majorVersion = regexp.MustCompile(`/v\d+$`)

// At returns the adapter for the package with an import path, or nil.
func At(importPath string) *adapter.Router {
	for _, router := range known {
		if router.Path == majorVersion.ReplaceAllString(importPath, "") {
			return router
		}
	}
	return nil
}
