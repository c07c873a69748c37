package printer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/plan"
)

// rendering writes the step that renders a view or a hook.
type rendering struct {
	*test
	entry *catalog.Entry
	// isLate says that the test must wait for what it looks for.
	isLate bool
}

func (t *test) render(step int, c *plan.Callable) {
	r, args := rendering{t, catalog.CallOf(c).Entry, t.awaited(step)}, t.Plan.Steps[step].Args
	wrappers := slices.DeleteFunc(slices.Clone(r.entry.Wrappers), func(w catalog.Wrapper) bool { return t.mock(catalog.WrapperPrefix+w.Use) == nil })
	actions := args[len(args)-1].Items
	if !t.dialect.Globals && !t.outline {
		// The library clears up by itself only where the runner's hooks are global.
		t.CleanUp(r.tool("cleanup") + "()")
	}
	if r.entry.Kind == plan.Hook {
		r.hook(c, args[:len(args)-1], wrappers, actions)
		return
	}
	given := []layout.Doc{t.placed(r.entry, t.component(c, args[0]))}
	var options []layout.Doc
	for _, w := range wrappers {
		for _, prop := range w.Props {
			if w.IsOption || w.IsHelper {
				options = append(options, t.Property(prop.Name, t.Input(prop.Value, nil)))
			}
		}
	}
	if len(options) > 0 {
		given = append(given, layout.Object(options...))
	}
	if at := slices.IndexFunc(wrappers, func(w catalog.Wrapper) bool { return w.IsHelper }); at < 0 {
		t.Do(call(r.tool("render"), t.wrapped(r.entry, wrappers, given[0])))
	} else if rendered := call(t.Reach(r.entry.Uses[wrappers[at].Use]), given...); wrappers[at].IsAsync {
		t.Do(t.Await(rendered))
	} else {
		t.Do(rendered)
	}
	r.paragraph(len(actions) > 0)
	for _, action := range actions {
		r.act(action)
	}
	r.paragraph(true)
	for _, check := range t.Checks {
		if sight, isSight := plan.SightOf(check.Name); isSight && check.Kind == plan.Answers {
			r.assertSight(sight, check.Want)
		}
	}
}

// paragraph sets what a test does apart from its set-up and its assertions.
func (t *test) paragraph(isWanted bool) {
	if isWanted && !t.outline {
		t.body = append(t.body, layout.Doc{})
	}
}

// tool returns the local name of one of the library's exports.
func (r rendering) tool(name string) string {
	if have, ok := r.Has(name); ok && have.Name == name && !strings.HasPrefix(name, "render") {
		// A project's helpers hand these on, and its linter knows them only by their own names.
		return name
	}
	b := r.entry.Uses["library"]
	b.Export, b.Local = name, name
	if name == "userEvent" {
		b = r.entry.Uses["user"]
	}
	if have, _ := r.Has(name); have.Specifier != b.Package {
		if lent, isLent := r.entry.Lent[name]; isLent {
			b = lent
		}
	}
	return r.Reach(b)
}

// query writes the call that finds a thing. The verb is "get", "find" or "query", with "All" after it for several.
func (r rendering) query(verb string, sight plan.Sight) layout.Doc {
	by := map[string]string{plan.ByRole: "ByRole", plan.ByText: "ByText", plan.ByLabel: "ByLabelText"}[sight.By]
	args := []layout.Doc{r.Text(sight.Name)}
	if sight.By == plan.ByRole {
		if args[0] = r.Text(sight.Role); sight.Name != "" {
			args = append(args, layout.Object(r.Property("name", r.Text(sight.Name))))
		}
	}
	return call(r.tool("screen")+"."+verb+by, args...)
}

func (r rendering) found(sight plan.Sight, all string) layout.Doc {
	if r.isLate {
		return r.Await(r.query("find"+all, sight))
	}
	return r.query("get"+all, sight)
}

func (r rendering) act(action plan.Value) {
	sight, _ := plan.SightOf(action.Text)
	target, isClick := r.found(sight, ""), action.Name == plan.Click || action.Name == plan.Submit
	_, hasUser := r.entry.Uses["user"]
	switch {
	case hasUser && isClick:
		r.Do(r.Await(call(r.tool("userEvent")+".click", target)))
	case hasUser:
		method := map[string]string{plan.Enter: ".type", plan.Choose: ".selectOptions"}[action.Name]
		r.Do(r.Await(call(r.tool("userEvent")+method, target, r.Text(action.Items[0].Text))))
	case isClick:
		r.Do(call(r.tool("fireEvent")+".click", target))
	default:
		r.Do(call(r.tool("fireEvent")+".change", target, layout.Object(r.Property("target", layout.Object(r.Property("value", r.Text(action.Items[0].Text)))))))
	}
}

// eventually writes assertions that may hold only after a wait. It waits for the first, as linters want.
func (r rendering) eventually(assert func()) {
	before := len(r.body)
	if assert(); r.isLate && len(r.body) > before {
		r.body[before] = r.Statement(r.Await(call(r.tool("waitFor"), layout.Arrow("()", layout.Block(r.body[before])))))
	}
}

func (r rendering) expect(actual layout.Doc, matcher string, args ...layout.Doc) {
	r.Do(call(r.API("expect"), actual), call("."+matcher, args...))
}

// either picks the matcher for elements, or the plain one.
func (r rendering) either(forElements, plain string) string {
	if r.entry.HasMatchers {
		return forElements
	}
	return plain
}

func (r rendering) assertSight(sight plan.Sight, want plan.Value) {
	count, _ := plan.Lookup(want.Fields, "count")
	states := slices.DeleteFunc(slices.Clone(want.Fields), func(f plan.Field) bool { return f.Name == "count" || f.Value.Kind == plan.Opaque })
	states = withClassesJoined(states)
	switch {
	case sight.By == plan.ByTitle:
		r.eventually(func() { r.expect(layout.Text("document.title"), "toBe", r.Text(want.Text)) })
	case want.Kind == plan.Null:
		r.eventually(func() { r.expect(r.query("query", sight), r.either("not.toBeInTheDocument", "toBeNull")) })
	case count.Text != "1" && count.Kind != plan.Opaque:
		r.expect(r.found(sight, "All"), "toHaveLength", layout.Number(count.Text))
	case len(states) > 1:
		name := r.Variable(cmp.Or(sight.Role, "element"))
		r.constant(name, r.found(sight, ""))
		for _, state := range states {
			r.assertState(layout.Name(name), state)
		}
	case len(states) > 0:
		r.assertState(r.found(sight, ""), states[0])
	case r.entry.HasMatchers:
		r.expect(r.found(sight, ""), "toBeInTheDocument")
	case r.isLate:
		r.expect(r.found(sight, ""), "not.toBeNull")
	default:
		r.expect(r.query("query", sight), "not.toBeNull")
	}
}

// withClassesJoined makes one state of all the classes that a thing has gained.
func withClassesJoined(states []plan.Field) []plan.Field {
	var classes []string
	states = slices.DeleteFunc(states, func(state plan.Field) bool {
		class, isClass := strings.CutPrefix(state.Name, plan.ClassState)
		if isClass {
			classes = append(classes, class)
		}
		return isClass
	})
	if len(classes) == 0 {
		return states
	}
	return append(states, plan.Field{Name: "class", Value: plan.Str(strings.Join(classes, " "))})
}

func (r rendering) assertState(element layout.Doc, state plan.Field) {
	value, isSet := r.Text(state.Value.Text), state.Value.Text == "true"
	attribute := "aria-" + state.Name
	if state.Name == "href" {
		attribute = state.Name
	}
	if r.isLate && !r.entry.HasMatchers && !layout.IsName(element) {
		element = layout.Parenthesized(element)
	}
	switch has := r.entry.HasMatchers; {
	case has && (state.Name == "content" || state.Name == "holds"):
		r.expect(element, "toHaveTextContent", value)
	case state.Name == "content":
		r.expect(layout.Join(element, layout.Text(".textContent")), "toBe", value)
	case state.Name == "holds":
		r.expect(layout.Join(element, layout.Text(".textContent")), "toContain", value)
	case has && state.Name == "class":
		r.expect(element, "toHaveClass", value)
	case has && state.Name == "value":
		r.expect(element, "toHaveValue", value)
	case has && state.Name == "disabled":
		r.expect(element, map[bool]string{true: "toBeDisabled", false: "toBeEnabled"}[isSet])
	case has && state.Name == "checked":
		r.expect(element, map[bool]string{true: "toBeChecked", false: "not.toBeChecked"}[isSet])
	case has:
		r.expect(element, "toHaveAttribute", r.Text(attribute), value)
	case state.Name == "value", state.Name == "disabled", state.Name == "checked":
		r.expect(element, "toHaveProperty", r.Text(state.Name), r.Expected(state.Value, nil))
	default:
		r.expect(layout.Join(element, call(".getAttribute", r.Text(attribute))), "toBe", value)
	}
}

func (r rendering) hook(c *plan.Callable, args []plan.Value, providers []catalog.Wrapper, actions []plan.Value) {
	arguments := []layout.Doc{layout.Arrow("()", call(r.Reach(catalog.CallOf(c).Binding), r.arguments(c, args, nil)...))}
	if len(providers) > 0 {
		wrapper := layout.Text(r.Reach(r.entry.Uses[providers[0].Use]))
		if children := layout.Text("children"); len(providers) > 1 || providers[0].Props != nil {
			if r.hasMarkup() {
				children = layout.Braced(children)
			}
			wrapper = layout.Returned("({ children })", r.wrapped(r.entry, providers, children))
		}
		arguments = append(arguments, layout.Object(r.Property("wrapper", wrapper)))
	}
	result, pattern := r.Variable("result"), "{ result }"
	if result != "result" {
		pattern = "{ result: " + result + " }"
	}
	r.constant(pattern, call(r.tool("renderHook"), arguments...))
	member := func(part string) string {
		sight, _ := plan.SightOf(part)
		if _, err := strconv.Atoi(sight.Name); err == nil {
			return result + ".current[" + sight.Name + "]"
		} else if sight.Name == "" {
			return result + ".current"
		}
		return r.member(result+".current", sight.Name)
	}
	r.paragraph(len(actions) > 0)
	for _, action := range actions {
		var given []layout.Doc
		for _, v := range action.Items {
			given = append(given, r.Input(v, v.Type))
		}
		r.Do(call(r.tool("act"), layout.Arrow("()", layout.Block(r.Statement(call(member(action.Text), given...))))))
	}
	r.paragraph(true)
	for _, check := range r.Checks {
		if check.Kind == plan.Answers {
			r.eventually(func() { r.AssertValue(layout.Text(member(check.Name)), r.withEchoes(check.Want), nil) })
		}
	}
}

// lately writes an assertion that follows a step, with a wait if that step renders something late.
func (t *test) lately(assert func()) {
	entry := catalog.CallOf(t.Catalog.Callables[t.Plan.Steps[t.Plan.Focus].Call]).Entry
	isLate := entry != nil && (entry.Kind == plan.View || entry.Kind == plan.Hook) && t.awaited(t.Plan.Focus)
	// What a hook gives comes of its requests, so the test has waited for those.
	hasWaited := isLate && entry.Kind == plan.Hook && len(entry.Requests) > 0 && slices.ContainsFunc(t.Checks, func(c plan.Check) bool { return c.Kind == plan.Answers })
	rendering{t, entry, isLate && !hasWaited}.eventually(assert)
}
