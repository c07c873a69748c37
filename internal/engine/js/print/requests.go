package printer

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/plan"
)

// visit writes the step that sends a request or runs a command, and the assertions on its answer.
func (t *test) visit(step int, c *plan.Callable) {
	entry, given := catalog.CallOf(c).Entry, map[string]plan.Value{}
	for i, param := range c.Params {
		given[param.Name] = t.Plan.Steps[step].Args[i]
	}
	app := t.script(c, entry, given)
	var reading map[string]string
	answer := "response"
	if entry.Kind == plan.Command {
		answer, reading = "result", map[string]string{plan.ExitPart: "%s.exitCode", "text": "%s.output"}
	} else {
		if !layout.IsName(app) {
			name := t.Variable("app")
			t.constant(name, app)
			app = layout.Name(name)
		}
		app, reading = t.Await(t.sending(entry, app, given)), readings[entry.Script.Client]
	}
	answer = t.Variable(answer)
	t.paragraph(len(t.body) > 0)
	t.constant(answer, app)
	t.paragraph(true)
	for _, check := range t.Checks {
		header, isHeader := strings.CutPrefix(check.Name, plan.HeaderPart)
		actual := fmt.Sprintf(reading[check.Name], answer)
		switch {
		case check.Kind != plan.Answers:
			continue
		case isHeader, check.Name == plan.LocationPart:
			actual = fmt.Sprintf(reading["header"], answer, t.Quoted(header))
		case check.Name == plan.BodyPart && check.Want.Kind == plan.String:
			actual = fmt.Sprintf(reading["text"], answer)
		}
		t.AssertValue(layout.Text(actual), check.Want, nil)
	}
}

var fetched = map[string]string{plan.StatusPart: "%s.status", plan.BodyPart: "await %s.json()", "text": "await %s.text()", "header": "%s.headers.get(%s)"}

// readings holds the formats of the expressions that read a response.
var readings = map[catalog.Client]map[string]string{
	catalog.Chained:   {plan.StatusPart: "%s.status", plan.BodyPart: "%s.body", "text": "%s.text", "header": "%s.get(%s)"},
	catalog.Injected:  {plan.StatusPart: "%s.statusCode", plan.BodyPart: "%s.json()", "text": "%s.body", "header": "%s.headers[%s]"},
	catalog.Requested: fetched,
	catalog.Listening: fetched,
}

var (
	used        = regexp.MustCompile(`#\((\w+)\)`)
	scriptParts = regexp.MustCompile(`#\(\w+\)|\$\w+|"[^"]*"`)
	simpleCall  = regexp.MustCompile(`^(await )?([\w#()]+)\(((?:\$\w+(?:, )?)*)\)$`)
)

// script writes a door's expression, and gives the file the function that it calls.
func (t *test) script(c *plan.Callable, entry *catalog.Entry, given map[string]plan.Value) layout.Doc {
	script, text := entry.Script, entry.Script.App
	if name := script.HelperName; name != "" {
		outside := t.newTest(&plan.Case{})
		t.support[name] = strings.Replace(used.ReplaceAllStringFunc(t.withoutTypes(script.Helper), func(use string) string {
			return outside.Reach(entry.Uses[use[2:len(use)-1]])
		}), " "+name+"(", " {{"+name+"}}(", 1)
		text = strings.Replace(text, name+"(", t.Helper(name)+"(", 1)
	}
	fill := func(part string) layout.Doc {
		switch name := strings.Trim(part, `#()$"`); {
		case part[0] == '#':
			return layout.Name(t.Reach(entry.Uses[name]))
		case part[0] == '"':
			return t.Text(name)
		case name == "arguments":
			return t.commandLine(c, script, given)
		case given[name].Kind == plan.Omit:
			return layout.Text("undefined")
		case script.HelperName != "" || slices.Contains(c.Door.Ambient, name):
			// These take a value of any type.
			t.casting++
			defer func() { t.casting-- }()
			fallthrough
		default:
			return t.Input(given[name], c.Params[slices.IndexFunc(c.Params, func(p plan.Param) bool { return p.Name == name })].Type)
		}
	}
	filled := func(text string) layout.Doc {
		if used.FindString(text) == text {
			return fill(text)
		}
		around := scriptParts.Split(text, -1)
		docs := []layout.Doc{layout.Text(around[0])}
		for i, part := range scriptParts.FindAllString(text, -1) {
			docs = append(docs, fill(part), layout.Text(around[i+1]))
		}
		return layout.Join(docs...)
	}
	t.async = t.async || strings.Contains(text, "await ")
	if head, calls := chainOf(text); len(calls) > 1 {
		var links []layout.Link
		for _, call := range calls {
			method, arguments, _ := strings.Cut(call[1:len(call)-1], "(")
			links = append(links, layout.Link{Method: method, Args: []layout.Doc{filled(arguments)}})
		}
		return layout.Chain(filled(head), links...)
	}
	found := simpleCall.FindStringSubmatch(text)
	if found == nil || found[3] == "" {
		return filled(text)
	}
	var arguments []layout.Doc
	for name := range strings.SplitSeq(found[3], ", ") {
		arguments = append(arguments, fill(name))
	}
	return layout.Join(layout.Text(found[1]), layout.Call(filled(found[2]), arguments...))
}

// injected writes a request for an instance to its class's framework, if it has one and the constructor would need a cast.
func (t *test) injected(c *plan.Callable, args []plan.Value) (layout.Doc, bool) {
	if c == nil || catalog.CallOf(c).Injector == nil || t.outline || t.fresh || len(args) != len(c.Params) {
		return layout.Doc{}, false
	}
	given, isNeeded := map[string]plan.Value{}, false
	for i, param := range c.Params {
		given[param.Name], isNeeded = args[i], isNeeded || t.needsCast(args[i], param.Type) || catalog.DetailOf(param.Type).Loose && t.typed
	}
	if !isNeeded {
		return layout.Doc{}, false
	}
	return t.script(c, catalog.CallOf(c).Injector, given), true
}

// chainOf splits an expression before each method that it calls on the result of another call.
func chainOf(text string) (head string, calls []string) {
	depth := 0
	for i := len(text) - 1; i > 0; i-- {
		depth += strings.Count(text[i:i+1], ")") - strings.Count(text[i:i+1], "(")
		if depth == 0 && text[i] == '.' && text[i-1] == ')' {
			text, calls = text[:i], append([]string{text[i:]}, calls...)
		}
	}
	return text, calls
}

// withoutTypes leaves out of a script's helper what only a typed file needs, so that nothing is imported for that.
func (t *test) withoutTypes(text string) string {
	if t.typed {
		return text
	}
	return typeSyntax.ReplaceAllString(text, "")
}

func (t *test) commandLine(c *plan.Callable, script *catalog.Script, given map[string]plan.Value) layout.Doc {
	words := strings.Fields(script.Address)
	for _, param := range c.Params {
		v := given[param.Name]
		if flag := script.Flags[param.Name]; flag != "" && v.Kind != plan.Omit && (v.Kind != plan.Bool || v.Text == "true") {
			words = append(words, flag)
		}
		if v.Kind != plan.Omit && v.Kind != plan.Bool {
			words = append(words, v.Text)
		}
	}
	var items []layout.Doc
	for _, word := range words {
		items = append(items, t.Text(word))
	}
	return layout.Array(items...)
}

// sending writes the call that sends a request to an application.
func (t *test) sending(entry *catalog.Entry, app layout.Doc, given map[string]plan.Value) layout.Doc {
	script := entry.Script
	address, method := t.Text(t.addressOf(script.Address, given)), t.Text(script.Method)
	var headers []layout.Doc
	var links []layout.Link
	for _, header := range given[plan.InHeaders].Fields {
		if header.Value.Kind != plan.Omit {
			headers = append(headers, t.Property(header.Name, t.Text(header.Value.Text)))
			links = append(links, layout.Link{Method: "set", Args: []layout.Doc{t.Text(header.Name), t.Text(header.Value.Text)}})
		}
	}
	var body []layout.Doc
	if json, isSent := given[plan.InJSON]; isSent {
		t.casting++
		body = append(body, t.Input(json, nil))
		t.casting--
	}
	options := []layout.Doc{t.Property("method", method)}
	with := func(name string, values []layout.Doc, wrap func(...layout.Doc) layout.Doc) {
		if len(values) > 0 {
			options = append(options, t.Property(name, wrap(values...)))
		}
	}
	switch script.Client {
	case catalog.Chained:
		links = slices.Insert(links, 0, layout.Link{Method: strings.ToLower(script.Method), Args: []layout.Doc{address}})
		if body != nil {
			links = append(links, layout.Link{Method: "send", Args: body})
		}
		return layout.Chain(call(t.Reach(entry.Uses["client"]), app), links...)
	case catalog.Injected:
		options = append(options, t.Property("url", address))
		with("headers", headers, layout.Object)
		with("payload", body, func(only ...layout.Doc) layout.Doc { return only[0] })
		return layout.Call(layout.Join(app, layout.Text(".inject")), layout.Object(options...))
	}
	if body != nil {
		headers = append(headers, t.Property("content-type", t.Text("application/json")))
	}
	with("headers", headers, layout.Object)
	with("body", body, func(only ...layout.Doc) layout.Doc { return call("JSON.stringify", only...) })
	arguments := []layout.Doc{address}
	if script.Method != "GET" || len(options) > 1 {
		arguments = append(arguments, layout.Object(options...))
	}
	if script.Client == catalog.Listening {
		return call(t.Helper("send"), append([]layout.Doc{app}, arguments...)...)
	}
	return layout.Call(layout.Join(app, layout.Text(".request")), arguments...)
}

func (t *test) addressOf(address string, given map[string]plan.Value) string {
	text := func(v plan.Value) string {
		if ref := t.Catalog.Refs[v.Name]; v.Kind == plan.Ref && ref.Value != nil {
			return ref.Value.Text
		}
		var items []string
		for _, item := range v.Items {
			items = append(items, item.Text)
		}
		return v.Text + strings.Join(items, ",")
	}
	for _, f := range given[plan.InPath].Fields {
		address = strings.ReplaceAll(address, "{"+f.Name+"}", url.PathEscape(text(f.Value)))
	}
	separator := "?"
	for _, f := range given[plan.InQuery].Fields {
		if f.Value.Kind != plan.Omit {
			address, separator = address+separator+url.QueryEscape(f.Name)+"="+url.QueryEscape(text(f.Value)), "&"
		}
	}
	return address
}

// listens reports whether a case's client opens a port on loopback.
func (f *file) listens(c *plan.Case) bool {
	entry := catalog.CallOf(f.Catalog.Callables[c.Plan.Steps[c.Plan.Focus].Call]).Entry
	return entry != nil && entry.Script != nil && (entry.Script.Client == catalog.Chained || entry.Script.Client == catalog.Listening)
}
