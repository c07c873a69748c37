package printer

import (
	"slices"
	"strings"

	"assay/internal/engine/plan"
	"assay/internal/engine/python/adapters/httpclient"
	"assay/internal/engine/suite"
)

var serverHelper = helper{"server", fixtureDecorator + `def {name}(` + framework.SetVariable.Fixture + `):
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

func (w *writer) server() string { return w.need(w.helper(serverHelper)) }

// serve gives the server the replies that the fakes would have given.
func (w *writer) serve(all []httpclient.Endpoint) {
	replies := plan.Value{Kind: plan.List}
	for _, e := range all {
		if !e.Fake.Idle {
			for _, response := range e.Fake.Items {
				replies.Items = append(replies.Items, httpclient.Reply(response))
			}
		}
	}
	if len(replies.Items) > 0 {
		w.emit(after(w.server()+".replies = ", w.input(replies, "replies")))
	}
}

// assertRequests asserts the method and path of each request that the server got.
func (w *writer) assertRequests(all []httpclient.Endpoint) {
	requests, sources := plan.Value{Kind: plan.List}, 0
	for _, e := range all {
		if check := suite.CallsTo(w.c, e.Fake.Text); check != nil && len(check.Calls) > 0 {
			sources++
			for _, c := range check.Calls {
				requests.Items = append(requests.Items, e.Request(c))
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
