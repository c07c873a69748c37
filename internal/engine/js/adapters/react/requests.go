package react

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/adapters/libraries"
	"assay/internal/engine/js/doors"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// A project's mock server may refuse a request, or have no rows for it. A test then adds a handler of its own.

var (
	methods      = []string{"get", "post", "put", "patch", "delete"}
	methodOption = regexp.MustCompile(`\bmethod:\s*["'](\w+)["']`)
	substitution = regexp.MustCompile(`\$\{[^}]*?(\w*)\W*\}`)
	// plainAddress matches those in which the server takes nothing for a pattern but the parameters.
	plainAddress = regexp.MustCompile(`^(\*|https?://[\w.-]+(:\d+)?)(/([\w.~-]+|:\w+))+/?$`)
)

// sending is a call that makes a request, and the function that has it.
type sending struct {
	catalog.Request
	call   *syntax.Node
	sender source.Decl
}

// sendings lists the requests that a file and its imports spell out, if tests can reach the project's server.
func sendings(site *doors.Site) (found []sending) {
	server := mockServer(site)
	if server == nil {
		return nil
	}
	resets := slices.ContainsFunc(site.SetUpTexts(), func(text string) bool { return strings.Contains(text, ".resetHandlers(") })
	for _, file := range append([]*source.File{site.File}, site.Foreign...) {
		for call := range file.Root.All() {
			request, ok := requestOf(call)
			if !ok || slices.ContainsFunc(found, func(known sending) bool { return known.ID == request.ID }) {
				continue
			}
			request.Server, request.IsReset = *server, resets
			if sender := source.Enclosing(call, syntax.IsFunction); sender != nil {
				found = append(found, sending{request, call, source.Decl{File: file, Node: sender}})
			}
		}
	}
	return found
}

func addRequests(site *doors.Site, entry *catalog.Entry) {
	for _, s := range sendings(site) {
		if d := answerTo(site, s); d != nil {
			site.Catalog.Dependencies[d.ID], entry.Requests = d, append(entry.Requests, s.Request)
			entry.Uses["server"], entry.Uses["handlers"] = s.Server, catalog.Binding{Package: "msw", Export: source.Whole, Local: "msw"}
		}
	}
}

// mockServer returns the server that the project's set-up imports, or nil. One that a set-up file keeps to itself is out of reach.
func mockServer(site *doors.Site) *catalog.Binding {
	for _, file := range site.SetUpFiles() {
		if !libraries.AnswersRequests(file.Text) || slices.Contains(site.Project.SetUp(), file.Path) {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(file.ExportedNames())) {
			if source.Held(file.Values[name]).Field("function").Text() == "setupServer" {
				return catalog.Exported(file, name)
			}
		}
	}
	return nil
}

// requestOf reads a call such as client.get("/teas") or fetch(`${base}/teas/${id}`).
func requestOf(call *syntax.Node) (catalog.Request, bool) {
	_, method, args := source.MethodCall(call)
	if call.Is("call_expression") && call.Field("function").Text() == "fetch" {
		method, args = "get", call.Field("arguments").Parts()
		if option := methodOption.FindStringSubmatch(call.Text()); option != nil {
			method = strings.ToLower(option[1])
		}
	}
	if !slices.Contains(methods, method) || len(args) == 0 || !args[0].Is("string", "template_string") {
		return catalog.Request{}, false
	}
	address := args[0].Text()[1 : len(args[0].Text())-1]
	if base := substitution.FindStringIndex(address); base != nil && base[0] == 0 {
		address = address[base[1]:]
	}
	address, _, _ = strings.Cut(substitution.ReplaceAllString(address, ":$1"), "?")
	request := catalog.Request{ID: catalog.AnswerPrefix + strings.ToUpper(method) + " " + address, Method: method, Pattern: address}
	if strings.HasPrefix(address, "/") {
		request.Pattern = "*" + address
	}
	return request, plainAddress.MatchString(request.Pattern)
}

// answerTo describes the handler of a request. It returns nil for a read whose reply no type tells.
func answerTo(site *doors.Site, s sending) *plan.Dependency {
	body := site.Types.Signature(s.sender).Elem
	if asked := s.call.Field("type_arguments").First(); asked != nil {
		body = site.Types.AnnotatedIn(s.sender.File, asked)
	}
	if body == nil || body.Kind == plan.Any || s.call.Field("type_arguments") == nil && s.sender.Node.Field("return_type") == nil {
		if s.Method == "get" {
			return nil
		}
		body = &plan.Type{Kind: plan.Record}
	}
	// A client may unwrap what the server sends, so a crash on this reply is no finding.
	guessed := *body
	if guessed.Guessed = true; s.Method != "get" && len(body.Fields) > 0 {
		// Many a caller ignores the answer to a write.
		guessed = plan.Type{Kind: plan.Union, Guessed: true, Options: []*plan.Type{new(guessed), {Kind: plan.Record}}}
	}
	return &plan.Dependency{
		ID: s.ID, Name: cmp.Or(s.sender.Name(), s.sender.Node.Parent.Field("name").Text(), s.Method),
		Request: strings.TrimPrefix(s.ID, catalog.AnswerPrefix), Type: &plan.Type{Kind: plan.Func, Elem: &guessed}, Detail: s.Request,
	}
}

var refresh = regexp.MustCompile(`\.((?:invalidate|refetch)Queries)\(`)

// refreshes makes a dependency of each method with which a hook has its client fetch again, and returns their IDs by name.
func refreshes(site *doors.Site, t doors.Target, client catalog.Binding) map[string]string {
	ids := map[string]string{}
	for _, call := range refresh.FindAllStringSubmatch(t.Body.Node.Text(), -1) {
		id, method := catalog.GlobalPrefix+client.Local+"."+call[1], catalog.Replaced{Binding: client.Member("prototype").Member(call[1])}
		ids[call[1]], site.Catalog.Dependencies[id] = id, &plan.Dependency{ID: id, Name: call[1], Type: &plan.Type{Kind: plan.Func, Name: "async"}, Detail: method}
	}
	return ids
}

// withMutation gives a hook that returns a mutation the type of what its mutate takes, which is that of the function that it runs.
func withMutation(site *doors.Site, t doors.Target, c *plan.Callable) {
	for n := range t.Body.Node.All() {
		key, value := source.ObjectMember(n)
		if key != "mutationFn" || !n.Parent.Is("object") {
			continue
		}
		var takes []*plan.Type
		if own := site.Catalog.Callables[value.Text()]; own != nil && len(own.Params) > 0 {
			takes = []*plan.Type{own.Params[0].Type}
		} else if function := site.Program.Follow(source.Decl{File: t.Body.File, Node: value}); syntax.IsFunction(function.Node) {
			takes = site.Types.Signature(function).Options
		}
		c.Result = &plan.Type{Kind: plan.Record, Fields: []plan.Param{{Name: "mutate", Type: &plan.Type{Kind: plan.Func, Options: takes[:min(len(takes), 1)]}}}}
	}
}
