// Package fastify adapts the web framework of that name.
package fastify

import (
	"regexp"
	"strconv"
	"strings"

	"assay/internal/engine/js/doors"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/plan"
)

// Adapter is the adapter.
var Adapter = doors.Adapter{Find: doors.Router{
	Package: "fastify",
	Reading: doors.Reading{
		Whole: map[string]string{".body": plan.InJSON, ".query": plan.InQuery, ".params": plan.InPath, ".headers": plan.InHeaders},
		Sets:  regexp.MustCompile(`\.header\(\s*['"]([\w-]+)['"],`),
	},
	Serve: func(r *doors.Route, holder, made string) string {
		if r.Script.Client = catalog.Injected; made == "" {
			return newApp(r) + ".register(" + holder + ")"
		}
		return holder
	},
	Mount: func(r *doors.Route, handler, pattern string) string {
		r.Script.Client = catalog.Injected
		return newApp(r) + "." + strings.ToLower(r.Script.Method) + "(" + strconv.Quote(pattern) + ", " + handler + ")"
	},
}.Find}

func newApp(r *doors.Route) string {
	app := r.Use(doors.Module("fastify", "Fastify")) + "()"
	if supplies := r.Supplies(); supplies != "" {
		app += `.addHook("onRequest", async (request) => void Object.assign(request, { ` + supplies + " }))"
	}
	return app
}
