// Package hono adapts the web framework of that name.
package hono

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
	Package: "hono",
	Reading: doors.Reading{
		Whole: map[string]string{".req.json()": plan.InJSON, ".req.query()": plan.InQuery, ".req.param()": plan.InPath},
		Keyed: map[string]string{".req.param": plan.InPath, ".req.query": plan.InQuery, ".req.header": plan.InHeaders},
		Sets:  regexp.MustCompile(`\.header\(\s*['"]([\w-]+)['"],`),
	},
	Serve: func(r *doors.Route, holder, made string) string {
		if r.Script.Client = catalog.Requested; made == "" {
			return "((app) => (" + holder + "(app), app))(" + newApp(r) + ")"
		}
		return holder
	},
	Mount: func(r *doors.Route, handler, pattern string) string {
		r.Script.Client = catalog.Requested
		return newApp(r) + "." + strings.ToLower(r.Script.Method) + "(" + strconv.Quote(pattern) + ", " + handler + ")"
	},
}.Find}

func newApp(r *doors.Route) string { return "new " + r.Use(doors.Export("hono", "Hono")) + "()" }
