package printer

import (
	"net/url"
	"slices"
	"strings"

	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// startServer gives the replies of a served case's HTTP mock to a real server.
func (t *test) startServer() {
	at := slices.IndexFunc(t.Plan.Mocks, func(m plan.Field) bool { return t.Catalog.Dependencies[m.Name].HTTP })
	if !t.Served || at < 0 {
		return
	}
	fake := t.Plan.Mocks[at].Value
	var replies []layout.Doc
	t.address = t.Variable("url")
	for _, reply := range fake.Items {
		head := "()"
		if suite.MentionsServer(reply) {
			head = "(" + t.address + ")"
		}
		replies = append(replies, layout.Arrow(head, t.Input(reply, nil)))
	}
	server := t.Variable("server")
	t.constant(server, t.Await(call(t.Helper("serve"), replies...)))
	t.address, t.fakes[fake.Text], t.served = server+".url", server, fake.Text
}

// assertRequests asserts the method and path of what was passed to fetch.
func (t *test) assertRequests(calls []plan.Call) {
	want := plan.Value{Kind: plan.List}
	for _, c := range calls {
		method, address := "GET", ""
		for i, arg := range c.Args {
			if i == 0 {
				address = arg.Text
			}
			for _, field := range arg.Fields {
				if field.Name == "method" {
					method = strings.ToUpper(field.Value.Text)
				} else if field.Name == "url" && i == 0 {
					address = field.Value.Text
				}
			}
		}
		if parsed, err := url.Parse(address); err == nil {
			address = strings.ReplaceAll(parsed.RequestURI(), " ", "%20")
		}
		want.Items = append(want.Items, plan.Str(method+" "+address))
	}
	t.Equal(layout.Text(t.fakes[t.served]+".requests"), want, nil)
}
