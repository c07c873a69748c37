package model

import (
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// requestHints are the parts of a request that some code reads.
type requestHints struct {
	headers, pathValues, queryKeys, routes []string
}

// mostKeys bounds each of those lists. A request with more could not be read.
const mostKeys = 12

// fewKeys is how many keys of a query may each have a request to themselves. A form is sent whole.
const fewKeys = 3

var wildcard = regexp.MustCompile(`\{[^}]*\}`)

func (h *requestHints) note(pkg *load.Package, call *ast.CallExpr) {
	callee, key := pkg.Callee(call.Fun), pkg.FirstText(call)
	if callee == nil {
		return
	}
	var list *[]string
	switch load.Qualified(callee) {
	case "net/http.Header.Get":
		list = &h.headers
	case "net/http.Request.PathValue":
		list = &h.pathValues
	case "net/url.Values.Get", "net/url.Values.Has", "net/http.Request.FormValue":
		list = &h.queryKeys
	case "net/http.ServeMux.Handle", "net/http.ServeMux.HandleFunc":
		if at := strings.Index(key, "/"); at >= 0 {
			addKey(&h.routes, wildcard.ReplaceAllString(key[at:], "42"))
		}
	default:
		list, key = h.readThrough(pkg, callee, call)
	}
	if list != nil && plainKey.MatchString(key) {
		addKey(list, key)
	}
}

// readThrough says what a function such as QueryInt(r, "limit") reads, which only its name tells.
func (h *requestHints) readThrough(pkg *load.Package, callee *types.Func, call *ast.CallExpr) (list *[]string, key string) {
	if len(call.Args) < 2 || callee.Signature().Params().Len() < 2 || !isRequest(callee.Signature().Params().At(0).Type()) {
		return nil, ""
	}
	name := strings.ToLower(callee.Name())
	switch {
	case strings.Contains(name, "query"), strings.Contains(name, "form"):
		list = &h.queryKeys
	case strings.Contains(name, "path"), strings.Contains(name, "route"):
		list = &h.pathValues
	case strings.Contains(name, "header"):
		list = &h.headers
	}
	return list, pkg.Text(call.Args[1])
}

func addKey(list *[]string, key string) {
	if len(*list) < mostKeys && !slices.Contains(*list, key) {
		*list = append(*list, key)
	}
}

func isRequest(t types.Type) bool { return Is(load.Deref(t), "net/http.Request") }

// fitRequests gives a target requests that hold what it reads, and not what the rest of its package does.
func (m *Model) fitRequests(c *plan.Callable, function *types.Func) {
	at := slices.IndexFunc(c.Params, func(param plan.Param) bool { return param.Type != nil && param.Type.Name == "http.Request" })
	if at < 0 {
		return
	}
	var hints requestHints
	for _, body := range m.facts.bodiesFrom(function.Origin()) {
		for n := range ast.Preorder(body) {
			if call, ok := n.(*ast.CallExpr); ok {
				hints.note(m.Program.Main, call)
			}
		}
	}
	// A type that serves requests may have had its routes from its constructor.
	if function.Name() == "ServeHTTP" {
		hints = m.facts.hints.request
	}
	own := &plan.Type{Name: c.Params[at].Type.Name}
	m.request(own, " for "+c.ID, hints, m.decodes(function))
	c.Params[at].Type, m.copies = own, append(m.copies, own)
}

// request adds the makers of requests with some headers, path values and query keys.
// The suffix tells them from those of another target.
func (m *Model) request(into *plan.Type, suffix string, hints requestHints, bodyFirst bool) {
	parts := []part{m.requestMethod("GET"), m.requestTarget(suffix, hints)}
	after := map[int]string{}
	for _, name := range hints.pathValues {
		after[len(parts)] = `$0.SetPathValue("` + name + `", $1)`
		parts = append(parts, m.text(identifier(name), "42"))
	}
	for _, name := range hints.headers {
		after[len(parts)] = `$0.Header.Set("` + name + `", $1)`
		parts = append(parts, m.text(identifier(name)))
	}
	add := func(name, body string) {
		template := code.Template("@(net/http/httptest).NewRequest($0, $1, " + body + ")")
		c := m.recipe(into, types.NewPointer(m.LibraryType("net/http", "Request")), name+suffix, template, parts...)
		c.Name, CallOf(c).After = name, after
		for i := range after {
			c.Params[i].Optional = true
		}
	}
	add("NewRequest", "nil")
	parts[0] = m.requestMethod("POST")
	parts = append(parts, m.content("body", "net/http.Request"))
	add("NewRequest with a body", fmt.Sprintf("@(strings).NewReader($%d)", len(parts)-1))
	if bodyFirst {
		slices.Reverse(into.Makers)
	}
}

// requestMethod offers the usual method, and the others only to a package that tells them apart.
func (m *Model) requestMethod(usual string) part {
	method := m.text("method", usual)
	method.described.Closed = true
	if !m.readsOfRequests("Method") && len(m.facts.hints.request.routes) == 0 {
		return method
	}
	var options []*plan.Type
	for _, name := range []string{usual, "GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS"} {
		if name != usual || len(options) == 0 {
			options = append(options, exactly(name))
		}
	}
	method.described = union(options...)
	return method
}

// exactly describes one string. As the first of a union it is the plain value, wherever it stands among its neighbours.
func exactly(text string) *plan.Type {
	v := plan.Value{Kind: plan.String, Name: "string", Text: text}
	return &plan.Type{Kind: plan.Literal, Name: "string", Value: &v, Samples: []plan.Value{v}}
}

// requestTarget offers an address with a value for each query key, which the search can steer one by one, and then plainer ones.
func (m *Model) requestTarget(suffix string, hints requestHints) part {
	targets := append([]string{"/"}, hints.routes...)
	var pairs []string
	var values []part
	for _, key := range hints.queryKeys {
		if len(hints.queryKeys) <= fewKeys {
			targets = append(targets, "/?"+key+"=2", "/?"+key+"=abc")
		}
		pairs, values = append(pairs, key+"=%v"), append(values, m.text(identifier(key)))
	}
	target := m.text("target", targets...)
	target.described.Closed = !m.readsOfRequests("URL", "RequestURI", "Host")
	if len(pairs) == 0 {
		target.described = union(exactly(targets[min(1, len(hints.routes))]), target.described)
		return target
	}
	query := m.shared("query"+suffix, func(into *plan.Type) { m.formatted(into, "/?"+strings.Join(pairs, "&"), values) })
	target.described = union(query, target.described)
	return target
}

// readsOfRequests reports whether the package names any of some fields of a request.
func (m *Model) readsOfRequests(fields ...string) bool {
	return slices.ContainsFunc(fields, func(name string) bool {
		field, _, _ := types.LookupFieldOrMethod(m.LibraryType("net/http", "Request"), true, nil, name)
		return m.facts.isUsed[field]
	})
}

func identifier(name string) string { return suite.Lower(strings.ReplaceAll(name, "-", "")) }
