package printer

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/plan"
	"assay/internal/engine/python/types"
)

// signIn writes a way to sign in, or keeps what it gives to the request.
func (w *writer) signIn(c *plan.Callable, args []plan.Value) {
	way, user := types.SpellingOf(c).SignIn, ""
	if len(args) > 0 {
		user = w.value(args[0], "user").String()
	}
	if way.Statement != "" {
		w.emit(atom(w.spell(way.Statement, user)))
	}
	w.signedIn.client, w.signedIn.headers = way.Client, w.spell(way.Headers, user)
}

// withClient returns a template in which the client of whoever is signed in makes the request.
func (w *writer) withClient(c *plan.Callable, template string) string {
	return strings.ReplaceAll(template, "{client}", cmp.Or(w.signedIn.client, types.SpellingOf(c).Knock.Client))
}

// knock writes a request or a command, just as the worker makes it.
func (w *writer) knock(c *plan.Callable, args []plan.Value) expr {
	knock, given := types.SpellingOf(c).Knock, map[string]plan.Value{}
	for i, arg := range args {
		if arg.Kind != plan.Omit {
			given[c.Params[i].Name] = arg
		}
	}
	var parts []expr
	if c.Door.Kind == plan.Route {
		parts = append(parts, w.address(c.Door.Address, given[plan.InPath], given[plan.InQuery]))
	} else {
		parts = append(parts, w.commandLine(c, given))
	}
	for _, param := range c.Params {
		keywords := knock.Keywords[param.Name]
		if v, isGiven := given[param.Name]; isGiven && keywords != nil {
			parts = append(parts, after(keywords[0]+"=", w.value(asData(v), param.Name)))
			for _, more := range keywords[1:] {
				parts = append(parts, atom(w.spell(more)))
			}
		}
	}
	if headers, isSent := w.headers(given[plan.InHeaders]); isSent && c.Door.Kind == plan.Route {
		parts = append(parts, after("headers=", headers))
	}
	head := slices.Clone(knock.Call)
	head[0] = w.withClient(c, head[0])
	return w.nested([][]string{head}, parts...)
}

// asData has each key that is no number stand as a text, as JSON needs.
func asData(v plan.Value) plan.Value {
	return v.Rewrite(func(part plan.Value) plan.Value {
		if part.Kind == plan.Var {
			return plan.Str(word(part))
		}
		return part
	})
}

// word returns a value as it stands in an address or a command line.
func word(v plan.Value) string {
	if v.Kind == plan.Var {
		return "\uE000" + v.Text + "." + v.Name + "\uE000"
	}
	return v.Text
}

var addressPart = regexp.MustCompile(`\{\w+\}`)

func (w *writer) address(pattern string, path, query plan.Value) expr {
	escaped := func(v plan.Value, escape func(string) string) string {
		if v.Kind == plan.Var {
			return word(v)
		}
		return strings.ReplaceAll(escape(v.Text), "%40", "@")
	}
	address := addressPart.ReplaceAllStringFunc(pattern, func(name string) string {
		v, _ := plan.Lookup(path.Fields, strings.Trim(name, "{}"))
		return escaped(v, url.PathEscape)
	})
	separator := "?"
	for _, f := range query.Fields {
		for _, item := range itemsOf(f.Value) {
			address, separator = address+separator+url.QueryEscape(f.Name)+"="+escaped(item, url.QueryEscape), "&"
		}
	}
	return w.text(address)
}

// itemsOf returns the values with which a key or a flag is repeated.
func itemsOf(v plan.Value) []plan.Value {
	if v.Kind == plan.List || v.Kind == plan.Omit {
		return v.Items
	}
	return []plan.Value{v}
}

func (w *writer) headers(given plan.Value) (expr, bool) {
	var items []expr
	for _, f := range given.Fields {
		if f.Value.Kind != plan.Omit {
			items = append(items, after(w.quotes.quote("", f.Name)+": ", w.word(f.Value, f.Name)))
		}
	}
	switch own := w.signedIn.headers; {
	case len(items) == 0:
		return atom(own), own != ""
	case own != "":
		items = slices.Insert(items, 0, atom("**"+own))
	}
	return display("{", "}", items), true
}

// word writes a value as a text.
func (w *writer) word(v plan.Value, name string) expr {
	if v.Kind == plan.Path || v.Kind == plan.Var && !w.isText(v) {
		return call("str", w.value(v, name))
	}
	return w.text(word(v))
}

func (w *writer) commandLine(c *plan.Callable, given map[string]plan.Value) expr {
	var words []expr
	for text := range strings.FieldsSeq(c.Door.Address) {
		words = append(words, w.text(text))
	}
	for _, param := range c.Params {
		flags, isWord := types.SpellingOf(c).Knock.Flags[param.Name]
		v, isGiven := given[param.Name]
		if !isWord || !isGiven {
			continue
		}
		for _, item := range itemsOf(v) {
			flag, isSwitch := flags[0], item.Kind == plan.Bool && flags[0] != ""
			if isSwitch && item.Text == "false" {
				flag = flags[1]
			}
			if flag != "" {
				words = append(words, w.text(flag))
			}
			if !isSwitch {
				words = append(words, w.word(item, param.Name))
			}
		}
	}
	return display("[", "]", words)
}

// assertAnswer makes a request or runs a command, and asserts the parts of its answer.
func (w *writer) assertAnswer(c *plan.Callable, knock expr) {
	name := "response"
	if c.Door.Kind == plan.Command {
		name = "result"
	}
	w.blankLine()
	answer := w.bind(name, knock).head
	w.blankLine()
	for _, check := range w.checks(w.c.Plan.Focus, plan.Answers) {
		part, header, _ := strings.Cut(check.Name, ":")
		want := check.Want
		if want.Kind == plan.Page || want.Name == "text" {
			part = "text"
		}
		template := w.withClient(c, types.SpellingOf(c).Knock.Parts[part])
		subject := atom(w.spell(template, answer, w.quotes.quote("", header)))
		subject.calls = strings.Contains(template, "(")
		if want.Kind != plan.Page {
			w.assert(subject, part, want)
			continue
		}
		if subject.calls && len(want.Parts()) > 1 {
			subject = w.bind("page", subject)
		}
		for _, text := range want.Items {
			if text.Kind == plan.List {
				position := func(i int) string { return subject.String() + ".index(" + w.text(text.Items[i].Text).String() + ")" }
				w.emitAssertion(atom("assert " + position(0) + " < " + position(1)))
				continue
			}
			w.emitAssertion(atom("assert " + w.text(text.Text).String() + " in " + subject.String()))
		}
		for _, absent := range want.Fields {
			w.emitAssertion(atom("assert " + w.text(absent.Name).String() + " not in " + subject.String()))
		}
	}
}

// blankLine sets the call apart from what comes before and after it.
func (w *writer) blankLine() {
	if len(w.lines) > 0 && w.file != nil {
		w.lines = append(w.lines, "")
	}
}
