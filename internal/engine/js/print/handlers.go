package printer

import (
	"regexp"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/plan"
)

var pathParameter = regexp.MustCompile(`/:(\w+)`)

// answer adds a handler to the project's mock server. If the case asserts what is sent, the handler passes that to a spy.
func (t *test) answer(request catalog.Request, fake plan.Value) {
	tool := func(name string) string { return t.Reach(catalog.Binding{Package: "msw", Export: name, Local: name}) }
	body := layout.Object()
	if len(fake.Items) > 0 {
		body = t.answerBody(request, fake.Items[0])
	}
	reply := call(tool("HttpResponse")+".json", body)
	handler := layout.Arrow("()", reply)
	if check := t.CallsTo(fake); check != nil && !t.outline {
		t.fakes[fake.Text] = t.Variable(request.Method + "Request")
		t.constant(t.fakes[fake.Text], t.Framework.Spy(t, plan.Value{Kind: plan.Func}))
		head, sent := sentParts(request, check.Calls)
		handler = layout.Arrow(head, layout.Block(t.Statement(call(t.fakes[fake.Text], sent...)), t.Statement(layout.Text("return "), reply)))
	}
	server := t.Reach(request.Server)
	t.Do(call(server+".use", call(tool("http")+"."+request.Method, t.Text(request.Pattern), handler)))
	if !request.IsReset && !t.outline {
		t.CleanUp(server + ".resetHandlers()")
	}
}

func countAnswers(planned plan.Suite) map[uint64]int {
	counts := map[uint64]int{}
	for _, group := range planned.Groups {
		for _, c := range group.Cases {
			for _, mock := range c.Plan.Mocks {
				if strings.HasPrefix(mock.Name, catalog.AnswerPrefix) && len(mock.Value.Items) > 0 {
					counts[inputs.ValueKey(mock.Value.Items[0])]++
				}
			}
		}
	}
	return counts
}

// answerBody writes a handler's reply. One that several tests give is made by a function.
func (t *test) answerBody(request catalog.Request, reply plan.Value) layout.Doc {
	write := func(t *test) layout.Doc {
		t.casting++
		defer func() { t.casting-- }()
		return t.Input(reply, nil)
	}
	key := inputs.ValueKey(reply)
	if t.outline || t.answers[key] < 2 || !reply.Has(plan.String) || len(t.echoes) > 0 {
		return write(t)
	}
	if t.functions[key] == "" {
		comment := "What the server answers to " + strings.TrimPrefix(request.ID, catalog.AnswerPrefix) + "."
		t.define(key, request.Method+"Reply", comment, func(t *test, name string) layout.Doc { return t.factory(name, "", write(t)) })
	}
	return call(t.functions[key])
}

// sentParts returns a handler's head, and what the worker's own handler has passed on: the path's parameters, the query and the body.
func sentParts(request catalog.Request, calls []plan.Call) (head string, parts []layout.Doc) {
	var taken []string
	for _, name := range pathParameter.FindAllStringSubmatch(request.Pattern, -1) {
		taken, parts = []string{"params"}, append(parts, layout.Text("params."+name[1]))
	}
	if len(calls) > 0 && len(calls[0].Args) > len(parts) {
		taken = append(taken, "request")
		for _, arg := range calls[0].Args[len(parts):] {
			if arg.Kind == plan.String && strings.HasPrefix(arg.Text, "?") {
				parts = append(parts, layout.Text("new URL(request.url).search"))
			} else {
				head, parts = "async ", append(parts, layout.Text("await request.json()"))
			}
		}
	}
	if len(taken) == 0 {
		return "()", nil
	}
	return head + "({ " + strings.Join(taken, ", ") + " })", parts
}
