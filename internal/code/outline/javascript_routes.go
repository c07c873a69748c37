package outline

import (
	"regexp"
	"strings"

	"assay/internal/code/syntax"
)

// routerName fits what routes are registered on. A client has methods of the same names.
var routerName = regexp.MustCompile(`(?i)(app|router|routes?|server|fastify|instance|api)$|^(new )?(Hono|(express\.)?Router|express|fastify)\b`)

// addressIn returns what a string or a template holds, or "" if that is no address.
func addressIn(n *syntax.Node) string {
	if text := n.Text(); n.Is("string", "template_string") && len(text) > 1 && isAddress(text[1:len(text)-1]) {
		return text[1 : len(text)-1]
	}
	return ""
}

// readsRoute reads a call such as app.get("/path", handler), and reports whether it is one.
func (j *javascript) readsRoute(call *syntax.Node) bool {
	callee, arguments := call.Field("function"), call.Field("arguments").Parts()
	name, router := callee.Field("property"), callee.Field("object")
	method := methodOf(name.Text())
	if j.Tests || method == anyMethod || len(arguments) == 0 {
		return false
	}
	written := arguments[0]
	for router.Is("call_expression") && router.Field("function").Field("object").Is("call_expression", "identifier", "new_expression") {
		if router.Field("function").Field("property").Text() == "route" && addressIn(written) == "" {
			written = router.Field("arguments").First()
		}
		router = router.Field("function").Field("object")
	}
	handler := unwrap(arguments[len(arguments)-1])
	if wrapped := handler.Field("arguments").Parts(); handler.Is("call_expression") && len(wrapped) == 1 {
		handler = wrapped[0]
	}
	isNamed := dotted(handler) != "" && call.Parent.Is("expression_statement", "member_expression") && routerName.MatchString(router.Text())
	if !strings.HasPrefix(addressIn(written), "/") || !isNamed && !syntax.IsFunction(handler) {
		return false
	}
	j.visit(callee.Field("object"))
	at := j.span(call)
	at.Start, at.Line = j.span(name).Start, j.span(name).Line
	d := j.declareRoute(method, addressIn(written), at, j.span(name), syntax.IsFunction(handler), func() { j.visit(arguments...) })
	if j.depth == 0 {
		// Any other is among the statements of the function that registers it.
		d.Body = j.body(handler.Field("body"))
	}
	return true
}

// noteRequest records a test's call such as request(app).get("/path"). An address by itself is noted where it is written.
func (j *javascript) noteRequest(call *syntax.Node) {
	first := call.Field("arguments").First()
	if method := methodOf(call.Field("function").Field("property").Text()); j.Tests && method != anyMethod && addressIn(first) != "" {
		j.requested = first
		j.request(method, addressIn(first))
	}
}
