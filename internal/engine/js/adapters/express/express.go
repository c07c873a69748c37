// Package express adapts the web framework of that name, whose tests use supertest if the project has it.
package express

import (
	"regexp"
	"strconv"
	"strings"

	"assay/internal/engine/js/doors"
	"assay/internal/engine/plan"
)

// Client is the package with which tests send requests to a Node server.
const Client = "supertest"

// Adapter is the adapter.
var Adapter = doors.Adapter{Find: doors.Router{
	Package: "express",
	Reading: doors.Reading{
		Whole: map[string]string{".body": plan.InJSON, ".query": plan.InQuery, ".params": plan.InPath, ".headers": plan.InHeaders},
		Keyed: map[string]string{".get": plan.InHeaders, ".header": plan.InHeaders},
		Sets:  regexp.MustCompile(`\.(?:set|setHeader|header|append)\(\s*['"]([\w-]+)['"],`),
	},
	Serve: func(r *doors.Route, holder, made string) string {
		r.UseNodeClient(Client)
		switch {
		case made == "":
			return "((app) => (" + holder + "(app), app))(" + newApp(r) + ")"
		case strings.Contains(made, "Router("):
			return newApp(r) + ".use(" + holder + ")"
		}
		return holder
	},
	Mount: func(r *doors.Route, handler, pattern string) string {
		r.UseNodeClient(Client)
		return newApp(r) + "." + strings.ToLower(r.Script.Method) + "(" + strconv.Quote(pattern) + ", " + handler + ")"
	},
}.Find}

func newApp(r *doors.Route) string {
	express := r.Use(doors.Module("express", "express"))
	app := express + "()"
	if r.Script.Method != "GET" && r.Script.Method != "DELETE" || len(r.Request[plan.InJSON]) > 0 {
		app += ".use(" + express + ".json())"
	}
	if supplies := r.Supplies(); supplies != "" {
		r.Script.HelperName = "supply"
		r.Script.Helper = `/** Stands in for the middleware that signs a user in. */
function supply(values«: object») {
  return (req«: object», _res«: unknown», next«: () => void») => {
    Object.assign(req, values);
    next();
  };
}`
		app += ".use(supply({ " + supplies + " }))"
	}
	return app
}
