package outline

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A route is run by a request, which names it only by its address. A prefix may be added to that anywhere, so
// the two are matched by the route's last fixed segment, and by how far that lies from the end.

const (
	// RequestMark starts a Path that stands for a request which a test may make.
	RequestMark = "^"
	// AnyRequest is among the Paths of every request.
	AnyRequest Path = RequestMark
	// anyCommand is among those of every command line that a test runs through an application.
	anyCommand Path = RequestMark + "command"

	anyMethod = "*"
	// unknownAddress is that of a request whose address is computed, and which may be for any route.
	unknownAddress = "?"
	// mostVarying is the number of segments at the end of an address that may all vary.
	mostVarying = 3
)

var (
	httpMethods = strings.Fields("GET POST PUT PATCH DELETE HEAD OPTIONS")
	// origin matches the hosts that stand for the application in a test.
	origin = regexp.MustCompile(`^https?://(?:localhost|127\.0\.0\.1|test\w*|example\.\w+)\b[^/]*`)
	// varies matches a segment with a variable, in any router's or language's spelling.
	varies = regexp.MustCompile(`[{<:*(%]`)
)

// methodOf returns the HTTP method that a function is named for, or anyMethod.
func methodOf(name string) string {
	if method := strings.ToUpper(name); slices.Contains(httpMethods, method) {
		return method
	}
	return anyMethod
}

func segments(address string) []string {
	address, _, _ = strings.Cut(origin.ReplaceAllString(address, ""), "?")
	return strings.FieldsFunc(address, func(r rune) bool { return r == '/' || r == '^' || r == '$' || r == '\t' || r == '\n' })
}

func requestPath(method, place string) Path { return Path(RequestMark + method + " " + place) }

// place names a segment by its text, which is empty for any, and by the number that follow it.
func place(segment string, following int) string { return segment + "/" + strconv.Itoa(following) }

// routePaths returns those of which a request for a route has one. With no methods, it takes any.
func routePaths(methods []string, address string) (paths []Path) {
	parts := segments(address)
	following := 0
	for following < len(parts) && varies.MatchString(parts[len(parts)-1-following]) {
		following++
	}
	at := place("", min(following, mostVarying))
	if following < len(parts) && following <= mostVarying {
		at = place(parts[len(parts)-1-following], following)
	}
	if len(methods) == 0 || slices.Contains(methods, anyMethod) {
		methods = httpMethods
	}
	for _, method := range append(slices.Clip(methods), anyMethod) {
		paths = append(paths, requestPath(method, at), requestPath(method, unknownAddress))
	}
	return paths
}

// namedRoute returns the Path of a request for the route that has a name, which may be qualified.
func namedRoute(name string) Path {
	return requestPath(anyMethod, name[strings.LastIndexAny(name, ".:")+1:])
}

// request records that the current declaration may request an address.
func (b *builder) request(method, address string) {
	b.use(AnyRequest)
	parts := segments(address)
	for following := range min(len(parts), mostVarying) + 1 {
		b.use(requestPath(method, place("", following)))
		if following == len(parts) {
			break
		}
		segment := parts[len(parts)-1-following]
		if len(parts) == 1 && varies.MatchString(segment) {
			b.use(requestPath(method, unknownAddress))
		}
		b.use(requestPath(method, place(segment, following)))
	}
}

// isAddress reports whether a text may be one. It may begin with a variable that holds a prefix.
func isAddress(text string) bool {
	isPrefixed := (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "${") || strings.HasPrefix(text, "%s")) && strings.Contains(text, "/")
	return len(text) <= longestPath && !strings.ContainsAny(text, " \n") && (strings.HasPrefix(text, "/") || origin.MatchString(text) || isPrefixed)
}

// declareRoute declares a route that a call registers, with the uses that read records. A handler that is written
// in that call has no other name.
func (b *builder) declareRoute(method, address string, at, name Span, isInline bool, read func()) *Decl {
	d := Decl{Symbol: strings.Replace(method, anyMethod, "ALL", 1) + " /" + strings.TrimPrefix(address, "/"), Kind: Variable, Span: at, Name: name}
	d.Requests, d.IsRoute = pack(routePaths([]string{method}, address)), true
	if isInline {
		d.Kind, d.Public = Function, true
	}
	atLoad := b.atLoad
	b.atLoad = false
	defer func() { b.atLoad = atLoad }()
	return b.declare(d, func() Path {
		read()
		return Unknown
	})
}

// RouteSymbol matches the start of a route's symbol.
var RouteSymbol = regexp.MustCompile(`\b(?:` + strings.Join(httpMethods, "|") + `|ALL) /`)

// IsSameRoute reports whether two symbols name one route, however each spells the parts that vary.
func IsSameRoute(a, b string) bool {
	parts := func(symbol string) []string {
		return strings.FieldsFunc(strings.TrimPrefix(symbol, "ALL "), func(r rune) bool { return r == '/' })
	}
	return RouteSymbol.MatchString(a) && slices.EqualFunc(parts(a), parts(b), func(x, y string) bool { return x == y || varies.MatchString(x) && varies.MatchString(y) })
}
