package printer

import (
	"net/url"
	"slices"
	"strings"

	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

var serverHelper = helper{"server", fixtureDecorator + `def NAME(` + framework.SetVariable.Fixture + `):
    """Runs an HTTP server on loopback for one test. Its last reply repeats."""

    class Handler({http.server:BaseHTTPRequestHandler}):
        def answer(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            live.requests.append((self.command, self.path.partition("?")[0]))
            status, body = live.replies[: len(live.requests)][-1]
            data = body if isinstance(body, bytes) else {json:}.dumps(body).encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_HEAD = answer

    ` + framework.SetVariable.Fixture + "." + framework.SetVariable.Path + `("no_proxy", "127.0.0.1")
    with {socketserver:TCPServer}(("127.0.0.1", 0), Handler) as live:
        live.url = f"http://127.0.0.1:{live.server_address[1]}"
        live.requests, live.replies = [], [(200, b"")]
        {threading:Thread}(target=live.serve_forever, args=(0.01,)).start()
        yield live
        live.shutdown()
`}

// endpoint is a fake that makes requests, for which a real server stands in.
type endpoint struct {
	// name is the function's, such as "get" or "urlopen".
	name string
	fake plan.Value
}

var requestFunctions = strings.Fields("get post put patch delete head request urlopen")

// endpoints finds the fakes that make requests in the mock of a function, a client or a client's class.
func endpoints(name string, v plan.Value) []endpoint {
	if v.Kind == plan.Func && slices.Contains(requestFunctions, name) {
		return []endpoint{{name, v}}
	}
	var found []endpoint
	for _, item := range v.Items {
		found = append(found, endpoints("", item)...)
	}
	for _, f := range v.Fields {
		if f.Name != "headers" {
			found = append(found, endpoints(f.Name, f.Value)...)
		}
	}
	return found
}

func (w *writer) server() string { return w.need(w.helper(serverHelper)) }

// serve gives the server the replies that the fakes would have given.
func (w *writer) serve(all []endpoint) {
	replies := plan.Value{Kind: plan.List}
	for _, e := range all {
		if !e.fake.Idle {
			for _, response := range e.fake.Items {
				replies.Items = append(replies.Items, httpReply(response))
			}
		}
	}
	if len(replies.Items) > 0 {
		w.emit(after(w.server()+".replies = ", w.input(replies, "replies")))
	}
}

// httpReply returns the status and body of a fake response. A body that is not bytes is sent as JSON.
func httpReply(response plan.Value) plan.Value {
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

// assertRequests asserts the method and path of each request that the server got.
func (w *writer) assertRequests(all []endpoint) {
	requests, sources := plan.Value{Kind: plan.List}, 0
	for _, e := range all {
		if check := suite.CallsTo(w.c, e.fake.Text); check != nil && len(check.Calls) > 0 {
			sources++
			for _, c := range check.Calls {
				requests.Items = append(requests.Items, httpRequest(e.name, c))
			}
		}
	}
	if sources == 0 {
		return
	}
	received := atom(w.server() + ".requests")
	if sources > 1 {
		// The checks do not say how the calls of two fakes interleave.
		received = call("sorted", received)
		slices.SortFunc(requests.Items, func(a, b plan.Value) int {
			return strings.Compare(a.Items[0].Text+" "+a.Items[1].Text, b.Items[0].Text+" "+b.Items[1].Text)
		})
	}
	w.compare(received, "received", "==", w.expected(requests, "requests"))
}

func httpRequest(function string, c plan.Call) plan.Value {
	method, path := strings.ToUpper(function), "/"
	if function == "urlopen" {
		method = "GET"
		if len(c.Args) > 1 || slices.ContainsFunc(c.Keywords, func(f plan.Field) bool { return f.Name == "data" }) {
			method = "POST"
		}
	}
	c.Arguments().Walk(func(v plan.Value) {
		if address, err := url.Parse(v.Text); err == nil && strings.HasPrefix(v.Text, plan.ServerURL) && address.Path != "" {
			path = address.EscapedPath()
		}
		if verb := strings.ToLower(v.Text); function != verb && slices.Contains(requestFunctions[:6], verb) && (function == "request" || function == "urlopen") {
			method = strings.ToUpper(verb)
		}
	})
	return plan.Value{Kind: plan.Tuple, Items: []plan.Value{plan.Str(method), plan.Str(path)}}
}
