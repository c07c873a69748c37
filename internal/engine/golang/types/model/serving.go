package model

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/entry"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// Route says how a request gets to a handler. Its Call's template gives the handler, or for one
// with no name the router that has it. The parameters come in order: those of that template,
// the Parts, and one for each of the Suppliers.
type Route struct {
	entry.Route
	// TakesRouter says that the template registers its routes on the router for which RouterMark stands.
	TakesRouter bool
	Parts       []string
	Suppliers   []Supplier
	// Headers are those of the response that a test asserts.
	Headers []string

	model *Model
}

// RouterMark stands for a test's router in a Route's template.
const RouterMark = "$router"

// Supplier leaves a value for a handler, as middleware would.
type Supplier struct {
	Key code.Text
	// Setter, if there is one, is used in place of a key that no test can name.
	Setter   *types.Func
	ByRouter bool
}

// Serving holds the texts from which the statements that serve one request are written.
type Serving struct {
	// Handler is the Call's template, filled in.
	Handler                   code.Text
	Router, Recorder, Request string
	// Before and After, if set, stand around the making of the router.
	Before, After code.Text
	// Supply wraps the statement of a supplier, which it gets as a function of the value. It returns none for one that is left out.
	Supply func(nth int, statement func(value code.Text) code.Text) code.Text
}

// Statements returns those that take a request to the handler, for the worker and the printed test alike.
func (r *Route) Statements(s Serving) (lines []code.Text) {
	router := code.Raw(s.Router)
	fill := func(template string, args ...code.Text) code.Text {
		context := ""
		if strings.Contains(template, "CONTEXT") {
			context = r.contextType()
		}
		template = strings.NewReplacer("CONTEXT", context, "METHOD", r.Method, "Method", suite.Upper(strings.ToLower(r.Method))).Replace(template)
		return code.Fill(code.Template(strings.ReplaceAll(template, "@.", "@("+r.Import+").")), args, code.Text{})
	}
	supply := func(byRouter bool) {
		for i, supplier := range r.Suppliers {
			if supplier.ByRouter != byRouter {
				continue
			}
			lines = append(lines, s.Supply(i, func(value code.Text) code.Text {
				if byRouter {
					return fill(r.Supply, router, supplier.Key, value)
				}
				return supplier.onRequest(s.Request, value)
			}))
		}
	}
	supply(false)
	served := code.Format("%s.ServeHTTP(%s, %s)", s.Handler, s.Recorder, s.Request)
	switch isMounted := r.Context != "" || len(entry.Wildcards(r.Address)) > 0; {
	case r.TakesRouter, r.Literal == nil && isMounted:
		lines = append(lines, s.Before, code.Cat(router, " := ", fill(r.New)), s.After)
		supply(true)
		if r.TakesRouter {
			lines = append(lines, s.Handler)
		} else {
			lines = append(lines, fill(r.Mount, router, code.Raw(strconv.Quote(r.pattern())), r.asFunction(s.Handler)))
		}
		served = code.Format("%s.ServeHTTP(%s, %s)", router, s.Recorder, s.Request)
	case r.Literal == nil && !r.isInterface():
		served = code.Format("%s(%s, %s)", s.Handler, s.Recorder, s.Request)
	}
	return slices.DeleteFunc(append(lines, served), code.Text.IsEmpty)
}

// contextType writes the type that the library's handlers take, which is an interface in some of its versions.
func (r *Route) contextType() string {
	if types.IsInterface(r.model.LibraryType(r.Import, r.Context)) {
		return "@." + r.Context
	}
	return "*@." + r.Context
}

// isInterface reports whether the handler is an http.Handler, and no function.
func (r *Route) isInterface() bool {
	return entry.IsFactory(r.Function) && types.IsInterface(r.Function.Signature().Results().At(0).Type())
}

func (r *Route) asFunction(handler code.Text) code.Text {
	if r.isInterface() {
		return code.Cat(handler, ".ServeHTTP")
	}
	return handler
}

func (r *Route) pattern() string {
	path := r.Address
	for _, name := range entry.Wildcards(path) {
		path = strings.ReplaceAll(path, "{"+name+"}", fmt.Sprintf(r.Wildcard, name))
	}
	return fmt.Sprintf(r.Pattern, r.Method, path)
}

func (s Supplier) onRequest(request string, value code.Text) code.Text {
	switch {
	case s.Setter == nil:
		return code.Format("%s = %[1]s.WithContext(%s(%[1]s.Context(), %[3]s, %[4]s))", request, code.Qualify("context", "WithValue"), s.Key, value)
	case isRequest(s.Setter.Signature().Params().At(0).Type()):
		return code.Format("%s = %s(%[1]s, %[3]s)", request, code.Name(s.Setter), value)
	}
	return code.Format("%s = %[1]s.WithContext(%s(%[1]s.Context(), %[3]s))", request, code.Name(s.Setter), value)
}

// Fill writes a Route's template with its arguments and the name of the router.
func (r *Route) Fill(template code.Text, args []code.Text, router string) code.Text {
	return code.Fill(code.Replace(template, RouterMark, router), args, code.Text{})
}

// registeredRoute writes the body and the parameters of the worker's function for a route, given the names of those.
func registeredRoute(call *Call, args []code.Text, prefix string) (params []code.Text, body code.Text) {
	r := call.Route
	first := len(args) - len(r.Suppliers)
	lines := []code.Text{
		code.Format("sent_ := %s(%q, %s, %s)", code.Qualify(prefix+"/wire", "Of"), r.Address, fmt.Sprintf("%#v", r.Parts), code.Join(args[first-len(r.Parts):first], ", ")),
		code.Template(`req_ := @(net/http/httptest).NewRequest("` + r.Method + `", sent_.Target, @(strings).NewReader(sent_.Body)); rec_ := @(net/http/httptest).NewRecorder()`),
		code.Raw(`for _, h_ := range sent_.Headers { req_.Header.Set(h_[0], h_[1]) }`),
		code.Format(`if sent_.ContentType != "" && (sent_.ContentType == %s || %t) { req_.Header.Set("Content-Type", sent_.ContentType) }`, code.Qualify(prefix+"/wire", "FormType"), r.NamesJSON()),
	}
	lines = append(lines, r.Statements(Serving{
		Handler: r.Fill(call.Template, args, "router_"), Router: "router_", Recorder: "rec_", Request: "req_",
		Before: code.Cat("watch_ := ", code.Qualify(prefix+"/probe", "LookAway()")), After: code.Raw("watch_()"),
		Supply: func(nth int, statement func(code.Text) code.Text) code.Text {
			return code.Format("if %s != nil { %s }", args[first+nth], statement(code.Cat("*", args[first+nth])))
		},
	})...)
	answer := code.Format("r0_ := %s{Status: rec_.Code, Body: rec_.Body.String(), Header: rec_.Header().Get, Named: %s}",
		code.Qualify(prefix+"/harness", "Response"), fmt.Sprintf("%#v", slices.Compact(slices.Sorted(slices.Values(r.Headers)))))
	return registeredParams(call, args, first, prefix), code.Join(append(lines, answer), "; ")
}

// registeredParams declares those of a door's function. What a user sends stays a plan's value, and those from an index on may be left out.
func registeredParams(call *Call, args []code.Text, optional int, prefix string) (params []code.Text) {
	for i, t := range call.Params {
		switch {
		case t == nil:
			params = append(params, code.Cat(args[i], " ", code.Qualify(prefix+"/plan", "Value")))
		case i >= optional:
			params = append(params, code.Cat(args[i], " *", code.Type(t)))
		default:
			params = append(params, code.Cat(args[i], " ", code.Type(t)))
		}
	}
	return params
}

// NamesJSON reports whether a request says that its body is JSON. A bare decoder does not ask.
func (r *Route) NamesJSON() bool { return r.Context != "" || r.Literal != nil }

// IsRoute reports whether a callable is a request.
func IsRoute(c *plan.Callable) bool { return c != nil && CallOf(c) != nil && CallOf(c).Route != nil }
