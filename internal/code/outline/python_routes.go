package outline

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
)

var (
	routeDecorators = strings.Fields("route api_route get post put patch delete")
	// requestHooks fits the decorators of the functions that run on the way to a route, or after it.
	requestHooks = regexp.MustCompile(`^(?:(?:before|after|teardown)_\w*request|\w*(?:error_?|exception_)handler|middleware|verify_(?:password|token)|` +
		`\w*_loader|\w*context_processor|\w*template_(?:filter|global))$`)
	// clients fits what a test makes its requests with.
	clients = regexp.MustCompile(`(?i)client|\bapp$|browser|\bapi$`)
)

// textOf returns what is written between a string's quotes, with its interpolations, or "".
func textOf(n *syntax.Node) string {
	if !n.Is("string") || len(n.Children) < 2 {
		return ""
	}
	text := n.Text()
	return text[len(n.Children[0].Text()) : len(text)-len(n.Children[len(n.Children)-1].Text())]
}

// requestsFor returns the requests that run a function because of a decorator, which is a call or a dotted name.
func (p *python) requestsFor(decorator, callee *syntax.Node, name string) []Path {
	last, router := callee.Field("attribute").Text(), callee.Field("object").Text()
	switch first := decorator.Field("arguments").First(); {
	case router == "":
		return nil
	case requestHooks.MatchString(last):
		return []Path{AnyRequest}
	case strings.HasSuffix(router, ".cli"):
		return []Path{anyCommand}
	case !slices.Contains(routeDecorators, last) || !first.Is("string") || textOf(first) != "" && !isAddress(textOf(first)):
		return nil
	}
	methods := []string{methodOf(last)}
	if last == "route" {
		methods = []string{"GET"}
	}
	if listed := keyword(decorator, "methods"); listed != nil {
		methods = nil
		for _, method := range listed.Parts() {
			methods = append(methods, methodOf(textOf(method)))
		}
	}
	return append(routePaths(methods, p.prefixes[router]+textOf(decorator.Field("arguments").First())), namedRoute(name))
}

// notePrefix remembers that of a router which the module makes.
func (p *python) notePrefix(name string, value *syntax.Node) {
	for _, word := range []string{"prefix", "url_prefix"} {
		if prefix := textOf(keyword(value, word)); prefix != "" {
			p.prefixes[name] = prefix
		}
	}
}

// readsRoute reads a call that gives a view its address, and reports whether it is one.
func (p *python) readsRoute(call *syntax.Node, name string, arguments []*syntax.Node) bool {
	isPattern := (name == "path" || name == "re_path") && !call.Field("function").Is("attribute")
	if !isPattern || len(arguments) < 2 || !arguments[0].Is("string") || strings.HasPrefix(arguments[1].Text(), "include(") {
		return false
	}
	d := p.declareRoute(anyMethod, textOf(arguments[0]), p.span(call), p.span(arguments[0]), false, func() { p.visit(arguments[1:]...) })
	if named := textOf(keyword(call, "name")); named != "" {
		d.Requests = pack(append(slices.Collect(d.Requests.All()), namedRoute(named)))
	}
	return true
}

// noteRequest records a call that makes a request or looks up an address. An address by itself is noted where it is written.
func (p *python) noteRequest(callee *syntax.Node, name string, arguments []*syntax.Node) {
	var first *syntax.Node
	if len(arguments) > 0 {
		first = arguments[0]
	}
	switch {
	case name == "invoke":
		p.use(anyCommand)
	case (name == "url_for" || name == "reverse" || name == "url_path_for") && literal(first) != "":
		p.use(AnyRequest)
		p.use(namedRoute(literal(first)))
	case methodOf(name) == anyMethod || !clients.MatchString(callee.Field("object").Text()):
	case isAddress(textOf(first)):
		p.requested = first
		p.request(methodOf(name), textOf(first))
	case first.Is("attribute", "subscript"):
		p.request(methodOf(name), "/{}")
	}
}
