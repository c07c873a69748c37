// Package httpclient knows the calls and responses of requests, httpx and urllib, as their fakes show them.
package httpclient

import (
	"net/url"
	"slices"
	"strings"

	"assay/internal/engine/plan"
)

// Endpoint is a fake that makes requests, for which a real server stands in.
type Endpoint struct {
	// name is the function's, such as "get" or "urlopen".
	name string
	Fake plan.Value
}

// verbs are the functions that are named for their method. Those in anyVerb are told it.
var (
	verbs   = strings.Fields("get post put patch delete head")
	anyVerb = strings.Fields("request urlopen")
)

// Endpoints finds the fakes that make requests in the mock of a function, a client or a client's class.
func Endpoints(name string, v plan.Value) []Endpoint {
	if v.Kind == plan.Func && (slices.Contains(verbs, name) || slices.Contains(anyVerb, name)) {
		return []Endpoint{{name, v}}
	}
	var found []Endpoint
	for _, item := range v.Items {
		found = append(found, Endpoints("", item)...)
	}
	for _, f := range v.Fields {
		if f.Name != "headers" {
			found = append(found, Endpoints(f.Name, f.Value)...)
		}
	}
	return found
}

// IsResponse reports whether a fake has a member of a response.
func IsResponse(v plan.Value) bool {
	members := []string{"status_code", "json", "raise_for_status", "status", "ok"}
	return v.Kind == plan.Stub && slices.ContainsFunc(v.Fields, func(f plan.Field) bool { return slices.Contains(members, f.Name) })
}

// Reply returns the status and body of a fake response. A body that is not bytes is sent as JSON.
func Reply(response plan.Value) plan.Value {
	status, body := plan.Integer(200), plan.Binary(nil)
	for _, f := range response.Fields {
		v := f.Value
		if v.Kind == plan.Func && len(v.Items) > 0 {
			v = v.Items[0]
		}
		switch {
		case v.Kind == plan.Int && slices.Contains([]string{"status_code", "status", "code", "getcode"}, f.Name):
			status = v
		case f.Name == "ok" && v.Text == "false" && status.Text == "200":
			status = plan.Integer(500)
		case f.Name == "json" && v.Kind != plan.Func:
			body = v
		case slices.Contains([]string{"text", "content", "read"}, f.Name) && body.Kind == plan.Bytes:
			if body = v; v.Kind != plan.Bytes {
				body = plan.Binary([]byte(v.Text))
			}
		}
	}
	return plan.Value{Kind: plan.Tuple, Items: []plan.Value{status, body}}
}

// Request returns the method and path that a call asks for.
func (e Endpoint) Request(c plan.Call) plan.Value {
	method, path := strings.ToUpper(e.name), "/"
	if e.name == "urlopen" {
		method = "GET"
		if len(c.Args) > 1 || slices.ContainsFunc(c.Keywords, func(f plan.Field) bool { return f.Name == "data" }) {
			method = "POST"
		}
	}
	c.Arguments().Walk(func(v plan.Value) {
		if address, err := url.Parse(v.Text); err == nil && strings.HasPrefix(v.Text, plan.ServerURL) && address.Path != "" {
			path = address.EscapedPath()
		}
		if verb := strings.ToLower(v.Text); slices.Contains(verbs, verb) && slices.Contains(anyVerb, e.name) {
			method = strings.ToUpper(verb)
		}
	})
	return plan.Value{Kind: plan.Tuple, Items: []plan.Value{plan.Str(method), plan.Str(path)}}
}
