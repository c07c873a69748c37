package printer

import (
	"go/types"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/golang/worker/wire"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

var textType = types.Typ[types.String]

// request writes a step that sends a request to a handler, and returns the variable of its recorder.
func (w *writer) request(callable *plan.Callable, step plan.Step) string {
	call := model.CallOf(callable)
	route := call.Route
	offset, supplied := len(call.Params)-len(step.Args), len(step.Args)-len(route.Suppliers)
	parts := supplied - len(route.Parts)
	args := w.setUpArguments(callable, step, parts)
	sent := wire.Of(route.Address, route.Parts, step.Args[parts:supplied]...)
	text := func(s, name string) code.Text { return w.value(plan.Str(s), textType, name, bare) }
	req, body := w.name("req"), code.Raw("nil")
	target := text(sent.Target, "target")
	if sent.ContentType != "" {
		literal := w.literal(plan.Str(sent.Body), textType, "body", bare)
		if len(sent.Body) > longestShown {
			literal = w.piece("usualBody", literal, literal)
		}
		body = code.Cat(code.Qualify("strings", "NewReader("), w.inSlot("body", literal, code.Type(textType)), ")")
	}
	w.line("%s := %s(%s, %s, %s)", req, code.Qualify("net/http/httptest", "NewRequest"), code.Name(w.model.HTTPConstant("Method", plan.Str(route.Method))), target, body)
	if sent.ContentType == wire.FormType || sent.ContentType != "" && route.NamesJSON() {
		w.line(`%s.Header.Set("Content-Type", %s)`, req, quote(sent.ContentType))
	}
	for _, header := range sent.Headers {
		w.line("%s.Header.Set(%s, %s)", req, quote(header[0]), text(header[1], camel(header[0])))
	}
	router, rec := w.name("router"), w.name("rec")
	lines := route.Statements(model.Serving{
		Handler: route.Fill(call.Template, args, router), Router: router, Recorder: rec, Request: req,
		Supply: func(nth int, statement func(code.Text) code.Text) code.Text {
			at := supplied + nth
			if step.Args[at].Kind == plan.Omit {
				return code.Text{}
			}
			return statement(w.value(step.Args[at], call.Params[offset+at], callable.Params[at].Name, typed))
		},
	})
	for i, line := range lines {
		if i == len(lines)-1 {
			w.line("%s := %s()", rec, code.Qualify("net/http/httptest", "NewRecorder"))
			w.gap()
		}
		w.line("%s", line)
	}
	if len(w.logs) == 0 && w.dir == "" && w.server == "" && len(w.c.Plan.Steps) == w.c.Plan.Focus+1 {
		w.opening = opening{len(w.items), len(w.slots), rec}
	}
	return rec
}

// setUpArguments writes a door's receiver, and some number of its first arguments.
func (w *writer) setUpArguments(callable *plan.Callable, step plan.Step, count int) (args []code.Text) {
	if step.Receiver != nil {
		args = append(args, w.vars[step.Receiver.Index()].text)
	}
	for i, arg := range step.Args[:count] {
		args = append(args, w.argumentApart(arg, model.CallOf(callable).Params[len(args)], callable.Params[i].Name))
	}
	return args
}

// argumentApart puts an argument that takes several lines in a variable.
func (w *writer) argumentApart(arg plan.Value, t types.Type, name string) code.Text {
	text := w.value(arg, t, name, bare)
	if text.Lines() == 1 && !arg.Has(plan.Func) {
		return text
	}
	held := w.name(name)
	w.line("%s := %s", held, text)
	return code.Raw(held)
}

// gap sets a test's request apart from its set-up and its assertions.
func (w *writer) gap() {
	if !w.brief {
		w.line("")
	}
}

// response asserts the parts of what a recorder holds.
func (w *writer) response(rec string) {
	w.gap()
	texts, body := plan.Value{Kind: plan.List}, code.Raw(rec+".Body.String()")
	for _, c := range w.checks(plan.Answers) {
		header, isHeader := strings.CutPrefix(c.Name, plan.HeaderPart)
		switch {
		case c.Name == plan.StatusPart:
			w.compare(code.Raw(rec+".Code"), w.words("status"), types.Typ[types.Int], c.Want, "wantStatus")
		case c.Name == plan.LocationPart:
			header = "Location"
			fallthrough
		case isHeader:
			w.result(code.Format("%s.Header().Get(%s)", rec, quote(header)), w.words(header), textType, c.Want, "want"+suite.Upper(camel(header)))
		case c.Want.Kind == plan.String:
			w.result(body, w.words("body"), textType, c.Want, "wantBody")
		case c.Want.Kind == plan.Page:
			texts.Items = append(texts.Items, c.Want.Items...)
		case wire.IsWritten(c.Want):
			w.line("%s(%s, %s, %s)", code.Support("wantJSON"), w.t, body, w.wanted(plan.Str(wire.JSON(c.Want)), textType, "wantBody", bare).text)
		}
	}
	if len(texts.Items) > 0 {
		w.line("%s(%s, %s, %s)", code.Support("wantInPage"), w.t, body, w.wanted(texts, types.NewSlice(textType), "wantTexts", bare).text)
	}
}

// responseSupports are the declarations with which tests assert bodies.
var responseSupports = map[string]string{
	"wantInPage": `// #(wantInPage) fails the test unless a page has each of some texts.
func #(wantInPage)(t *@(testing).T, page string, texts []string) {
	t.Helper()
	for _, text := range texts {
		if !@(strings).Contains(page, text) {
			t.Errorf("the page lacks %q", text)
		}
	}
}`,
	"wantJSON": `// #(wantJSON) fails the test unless a body has all that want has. Its objects may have other members too.
func #(wantJSON)(t *@(testing).T, body, want string) {
	t.Helper()
	var got, wanted {{any}}
	if err := @(encoding/json).Unmarshal([]byte(want), &wanted); err != nil {
		t.Fatal(err)
	}
	if @(encoding/json).Unmarshal([]byte(body), &got) != nil || !#(hasAll)(got, wanted) {
		t.Errorf("body = %s, want %s", body, want)
	}
}`,
	"hasAll": `// #(hasAll) reports whether a decoded document has all that another has.
func #(hasAll)(got, want {{any}}) bool {
	switch want := want.(type) {
	case map[string]{{any}}:
		members, ok := got.(map[string]{{any}})
		for name, value := range want {
			member, has := members[name]
			ok = ok && has && #(hasAll)(member, value)
		}
		return ok
	case []{{any}}:
		items, ok := got.([]{{any}})
		ok = ok && len(items) == len(want)
		for i := 0; ok && i < len(want); i++ {
			ok = #(hasAll)(items[i], want[i])
		}
		return ok
	}
	return got == want
}`,
}
