package printer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
	"assay/internal/workspace/project"
)

// isSpy reports whether a fake needs more than an arrow function.
func (t *test) isSpy(v plan.Value) bool {
	rejects := t.UsesExpect() && v.Name == "async" && len(v.Items) == 1 && v.Items[0].Kind == plan.Throw
	loose := t.UsesExpect() && t.typed && catalog.DetailOf(v.Type).Loose
	chains := t.UsesExpect() && len(v.Items) > 0 && v.Items[0].Kind == plan.Self
	return !t.outline && (suite.CallsTo(t.Case, v.Text) != nil || len(v.Items) > 1 || rejects || loose || chains)
}

// hasTypedMocks reports whether the framework's mock function is typed by what it
// is given, where the others take and return anything.
func (t *test) hasTypedMocks() bool {
	return t.typed && (!t.UsesExpect() || t.is(project.Jest) && !t.globals)
}

func (t *test) fakeNeedsCast(v plan.Value) bool {
	if t.UsesExpect() {
		return t.hasTypedMocks() && (t.isSpy(v) || len(v.Items) == 0 || slices.Contains(t.Idle, v.Text))
	}
	return len(v.Items) == 0 && resultType(v) != nil || t.isSpy(v) && (len(v.Items) > 1 || t.widens(v))
}

// fake writes a function that a test passes in. One whose calls are asserted gets a variable.
func (t *test) fake(v plan.Value) layout.Doc {
	// One that is never called needs no reply, unless the compiler asks for one.
	if idle := slices.Contains(t.Idle, v.Text); idle && (t.UsesExpect() || !t.typed || t.casting > 0) {
		v.Items, v.Name = nil, ""
	}
	if !t.isSpy(v) && (len(v.Items) > 0 || !t.UsesExpect() || t.outline) {
		return t.reply(v, 0, false)
	}
	// The replies of a spy are not checked against the type of the place where it is used.
	t.casting++
	var spy layout.Doc
	switch {
	case t.is(project.Node):
		t.context = true
		spy = call("t.mock.fn", t.implementation(v))
	case t.is(project.Mocha):
		spy = call(t.helper("spy"), t.implementation(v))
	case t.is(project.Bun):
		spy = layout.Chain(call(t.api("mock")), t.replies(v, false)...)
	case t.hasTypedMocks():
		returns := map[bool]string{true: "Promise<unknown>", false: "unknown"}[v.Name == "async"]
		spy = layout.Chain(call(t.api("jest")+".fn<(...args: unknown[]) => "+returns+">"), t.replies(v, false)...)
	default:
		spy = layout.Chain(call(t.mocker()+".fn"), t.replies(v, false)...)
	}
	t.casting--
	if suite.CallsTo(t.Case, v.Text) == nil {
		return spy
	}
	name := strings.TrimRight(v.Text, "0123456789#' ")
	t.fakes[v.Text] = t.variable(cmp.Or(name[strings.LastIndexAny(name, ".:")+1:], "callback"))
	t.constant(t.fakes[v.Text], spy)
	return layout.Text(t.fakes[v.Text])
}

func resultType(v plan.Value) *plan.Type {
	if v.Type == nil {
		return nil
	}
	return v.Type.Elem
}

// reply writes a fake's i-th reply as a function. With annotated, it stands where
// its parameters get no types from their context.
func (t *test) reply(v plan.Value, i int, annotated bool) layout.Doc {
	head := func(parameters ...string) string {
		for i := range parameters {
			if t.typed && (annotated || t.casting > 0) {
				parameters[i] += ": unknown"
			}
		}
		return map[bool]string{true: "async (", false: "("}[v.Name == "async"] + strings.Join(parameters, ", ") + ")"
	}
	if len(v.Items) == 0 {
		return layout.Arrow(head(), layout.Block())
	}
	switch reply := v.Items[i]; reply.Kind {
	case plan.Throw:
		return layout.Arrow(head(), layout.Block(t.statement(layout.Text("throw "), t.input(reply.Items[0], nil))))
	case plan.Self:
		self := map[bool]string{true: "this: unknown"}[t.typed]
		return layout.Join(layout.Text("function ("+self+") "), layout.Block(t.statement(layout.Text("return this"))))
	case plan.Echo:
		var parameters []string
		for j := range reply.Index() {
			parameters = append(parameters, "_"+strconv.Itoa(j))
		}
		return layout.Arrow(head(append(parameters, "value")...), layout.Text("value"))
	default:
		return layout.Arrow(head(), t.input(reply, resultType(v)))
	}
}

// implementation writes all of a fake's replies as one function.
func (t *test) implementation(v plan.Value) layout.Doc {
	if len(v.Items) <= 1 {
		return t.reply(v, 0, true)
	}
	var replies []layout.Doc
	for i := range v.Items {
		replies = append(replies, t.reply(v, i, true))
	}
	return call(t.helper("inTurn"), replies...)
}

// replies writes a fake's replies in jest's idiom. A spy on a real function must
// be told to do nothing, and is typed like that function.
func (t *test) replies(v plan.Value, onReal bool) []layout.Link {
	async := v.Name == "async"
	// A spy that is never called has no reply, though its function has a result.
	loose := onReal && t.typed && (catalog.DetailOf(v.Type).Loose || len(v.Items) == 0 && resultType(v) != nil)
	if len(v.Items) == 0 && !async && !loose {
		if onReal {
			return []layout.Link{{Method: "mockImplementation", Args: []layout.Doc{t.reply(v, 0, false)}}}
		}
		return nil
	}
	idle := len(v.Items) == 0
	if idle {
		v.Items = []plan.Value{{Kind: plan.Undefined}}
	}
	calls := suite.CallsTo(t.Case, v.Text)
	var links []layout.Link
	for i, reply := range v.Items {
		once := map[bool]string{true: "Once"}[i < len(v.Items)-1]
		// A response can be read only once, so a reply that repeats makes a new one each time.
		repeats := once == "" && reply.Has(plan.Make) && (calls == nil || len(calls.Calls) > len(v.Items))
		var link layout.Link
		switch {
		case reply.Kind == plan.Self:
			return []layout.Link{{Method: "mockReturnThis"}}
		case reply.Kind == plan.Throw && async && !loose:
			link = layout.Link{Method: "mockRejectedValue", Args: []layout.Doc{t.input(reply.Items[0], nil)}}
		case reply.Kind == plan.Throw || reply.Kind == plan.Echo || repeats:
			casts := onReal && t.typed && (loose && (reply.Kind != plan.Throw || async) || reply.Kind == plan.Echo || t.is(project.Bun) && repeats)
			function := t.reply(v, i, loose || casts)
			if casts {
				function = t.cast(function, "never")
			}
			link = layout.Link{Method: "mockImplementation", Args: []layout.Doc{function}}
		default:
			link.Method = map[bool]string{true: "mockResolvedValue", false: "mockReturnValue"}[async]
			declared := resultType(v)
			if loose {
				declared = v.Type
			}
			reply.OffType = reply.OffType || idle && loose
			link.Args = []layout.Doc{t.input(reply, declared)}
		}
		link.Method += once
		links = append(links, link)
	}
	return links
}
