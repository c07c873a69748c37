// Package nest adapts NestJS's controllers and providers, which tests put in a testing module with fakes for what they are injected with.
package nest

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/adapters/express"
	"assay/internal/engine/js/doors"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

const testing = "@nestjs/testing"

// Adapter is the adapter.
var Adapter = doors.Adapter{Find: find}

// decorator is one that is called.
type decorator struct {
	name      string
	arguments []*syntax.Node
}

// decoratorsOf returns those of a class, a method or a parameter.
func decoratorsOf(n *syntax.Node) (found []decorator) {
	nodes := slices.Clone(n.Children)
	if n.Is("method_definition") {
		nodes = append(nodes, source.Preamble(n)...)
	} else if n.Parent.Is("export_statement") {
		nodes = append(nodes, n.Parent.Children...)
	}
	for _, child := range nodes {
		if call := child.First(); child.Is("decorator") && call.Is("call_expression") {
			found = append(found, decorator{call.Field("function").Text(), call.Field("arguments").Parts()})
		}
	}
	return found
}

func named(decorators []decorator, names ...string) (decorator, bool) {
	if at := slices.IndexFunc(decorators, func(d decorator) bool { return slices.Contains(names, d.name) }); at >= 0 {
		return decorators[at], true
	}
	return decorator{}, false
}

var pathOption = regexp.MustCompile(`^(?:\{[^}]*?\bpath:\s*)?['"]([^'"]*)`)

// text returns the path or the key that it is given first, or "".
func (d decorator) text() string {
	if len(d.arguments) == 0 {
		return ""
	}
	return append(pathOption.FindStringSubmatch(d.arguments[0].Text()), "", "")[1]
}

func find(site *doors.Site, targets []doors.Target) []doors.Target {
	if !doors.Imports(site.File, "@nestjs/common") {
		return targets
	}
	for i := range targets {
		t := &targets[i]
		class := source.Enclosing(t.Body.Node, syntax.IsClass)
		if class == nil || t.Callable.Form != plan.Method || len(t.Callable.Receiver.Makers) == 0 {
			continue
		}
		controller, isController := named(decoratorsOf(class), "Controller")
		verb, isRoute := named(decoratorsOf(t.Body.Node), "Get", "Post", "Put", "Patch", "Delete")
		_, isProvider := named(decoratorsOf(class), "Injectable")
		switch {
		case isProvider && site.Project.HasPackage(testing):
			addInjector(site, class, t.Callable.Receiver.Makers[0])
		case !isController || !isRoute:
		case !site.Project.HasPackage(testing):
			t.Skip = "a request to it takes a testing module: " + site.Project.InstallCommand(testing)
		default:
			route := site.NewRoute(verb.name, strings.Trim(controller.text(), "/")+"/"+strings.Trim(verb.text(), "/"))
			route.UseNodeClient(express.Client)
			readParameters(route, t)
			if t.Skip = serve(route, class, t.Callable.Receiver.Makers[0]); t.Skip == "" {
				route.Open(t)
			}
		}
	}
	return targets
}

var parts = map[string]string{"Body": plan.InJSON, "Query": plan.InQuery, "Param": plan.InPath, "Headers": plan.InHeaders}

func readParameters(route *doors.Route, t *doors.Target) {
	for _, d := range decoratorsOf(t.Body.Node) {
		if d.name == "Header" {
			route.Script.Headers = append(route.Script.Headers, strings.ToLower(d.text()))
		}
	}
	for i, parameter := range source.Parameters(t.Body.Node) {
		param, decorators := t.Callable.Params[i], decoratorsOf(parameter.Node)
		if len(decorators) == 0 {
			continue
		}
		d, fields := decorators[0], doors.Fields(param.Type)
		switch part := parts[d.name]; {
		case part != "" && d.text() != "":
			route.Add(part, plan.Param{Name: d.text(), Type: param.Type, Optional: param.Optional})
		case part != "":
			route.Add(part, fields...)
		case d.name == "Req" || d.name == "Request":
			if at := slices.IndexFunc(fields, func(f plan.Param) bool { return f.Name == "user" }); at >= 0 {
				route.Add(doors.Supplied, plan.Param{Name: "user", Type: fields[at].Type, Optional: true})
			}
		case strings.Contains(d.name, "User") && len(d.arguments) == 0:
			route.Add(doors.Supplied, plan.Param{Name: "user", Type: param.Type, Optional: true})
		}
	}
}
