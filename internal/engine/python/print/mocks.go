package printer

import (
	"slices"
	"strings"

	"assay/internal/engine/plan"
	"assay/internal/engine/python/adapters/httpclient"
	"assay/internal/engine/python/types"
	"assay/internal/engine/suite"
)

// mockOptions are the keywords that Mock takes for itself, so an attribute of such a name is assigned.
var mockOptions = []string{"name", "parent", "spec", "spec_set", "wraps", "unsafe", "side_effect", "return_value"}

// hiddenBuiltin is the Detail of a dependency such as open, which its module does not define.
const hiddenBuiltin = "builtin"

// importable turns a place such as "shop.cart:ITEMS" into the name by which a test imports it.
func (m *Module) importable(place string) string { return strings.TrimPrefix(place, m.Name+":") }

// patch replaces a dependency for the length of the test. The worker's dependencies.py describes the IDs.
func (w *writer) patch(mock plan.Field) {
	kind, place, _ := strings.Cut(mock.Name, ":")
	switch kind {
	case "mark":
		w.marks = append(w.marks, place)
		return
	case "use":
		w.marks = append(w.marks, framework.Uses+"("+w.quotes.quote("", place)+")")
		return
	case "restore":
		w.need(w.helper(restoringFixtures[place]))
		return
	case "cache":
		clear := w.ref(w.m.importable(place)) + ".cache_clear"
		w.emit(call(clear))
		w.emit(call(w.use(framework.Defer), atom(clear)))
		return
	}
	state, _ := w.m.Unit.Dependency(mock.Name).Detail.(string)
	if kind == "keep" || kind == "fields" {
		state = w.m.importable(place)
	}
	place = strings.ReplaceAll(place, ":", ".")
	// The fixture comes before any that the value needs.
	w.need(framework.SetAttribute.Fixture)
	target, v := w.quotes.text("", place), mock.Value
	set := func(args ...expr) {
		if len(args) == 2 {
			args = append(w.pastHidden(place, target), args[1])
		}
		if state == hiddenBuiltin {
			args = append(args, atom(framework.MayLack))
		}
		w.emit(call(w.use(framework.SetAttribute), args...))
	}
	switch {
	case kind == "env" && v.Kind == plan.Null:
		w.emit(call(w.use(framework.UnsetVariable), target, atom(framework.MayLack)))
	case kind == "env":
		w.emit(call(w.use(framework.SetVariable), target, w.input(v, place)))
	case kind == "added":
		// Only what has been set is removed again as the test ends.
		w.emit(call(w.use(framework.SetAttribute), append(w.pastHidden(place, target), atom("None"), atom(framework.MayLack))...))
		w.emit(call(w.use(framework.UnsetAttribute), w.pastHidden(place, target)...))
	case kind == "seed":
		set(target, atom(call(w.ref("random:Random"), w.input(v, "seed")).String()+"."+types.LastPart(place)))
	case kind == "clock":
		base := "datetime:datetime"
		if types.LastPart(place) == "date" {
			base = "datetime:date"
		}
		now := w.bind("now", w.input(v, "now"))
		set(target, call(w.helper(frozenHelper), atom(w.ref(base)), now))
	case kind == "calendar":
		set(target, call(w.helper(stoppedHelper), atom(w.ref(state)), w.bind("now", w.input(v, "now"))))
	case kind == "copy", kind == "fields":
		set(atom(w.ref(state)), w.quotes.text("", "__dict__"), call(w.ref("copy:deepcopy"), call("vars", atom(w.ref(state)))))
	case v.Kind == plan.Opaque, kind == "keep":
		set(target, call(w.ref("copy:deepcopy"), atom(w.ref(state))))
	case v.Kind == plan.Func && suite.CallsTo(w.c, v.Text) == nil:
		set(target, w.mockFor(v, types.LastPart(place)))
	default:
		set(target, w.input(v, types.LastPart(place)))
	}
}

// pastHidden returns the arguments that name a place: its dotted name, unless that leads through a hidden module.
func (w *writer) pastHidden(place string, dotted expr) []expr {
	for _, module := range slices.Backward(w.m.Facts.Hidden) {
		if rest, isInside := strings.CutPrefix(place, module); isInside && strings.HasPrefix(rest, ".") {
			attribute := types.LastPart(rest)
			holder := w.module("sys") + ".modules[" + w.quotes.quote("", module) + "]" + strings.TrimSuffix(rest, "."+attribute)
			return []expr{atom(holder), w.quotes.text("", attribute)}
		}
	}
	return []expr{dotted}
}

// fake defines a fake function and returns its variable.
func (w *writer) fake(v plan.Value, name string) string {
	mock := w.mockFor(v, name)
	if name != strings.ToLower(name) {
		name += "_class"
	}
	w.fakes[v.Text] = w.bind(name, mock).head
	return w.fakes[v.Text]
}

func (w *writer) mockFor(v plan.Value, name string) expr {
	class := "unittest.mock:Mock"
	if v.Name == "async" {
		class = "unittest.mock:AsyncMock"
	}
	if option, reply := w.replies(v, name); option != "" {
		return call(w.ref(class), after(option+"=", reply))
	}
	return call(w.ref(class))
}

// replies returns the attribute of a mock that gives it a fake's replies, and its value.
func (w *writer) replies(v plan.Value, name string) (string, expr) {
	if len(v.Items) == 0 || v.Idle {
		return "", expr{}
	}
	var replies []expr
	for _, reply := range v.Items {
		if reply.Kind == plan.Echo {
			return "side_effect", atom("lambda *args, **_: args[" + reply.Text + "]")
		}
		if reply.Kind == plan.Throw {
			replies = append(replies, w.input(reply.Items[0], "failure"))
		} else {
			replies = append(replies, w.input(reply, replyName(reply, name)))
		}
	}
	last := replies[len(replies)-1]
	switch check := suite.CallsTo(w.c, v.Text); {
	case len(replies) == 1 && v.Items[0].Kind != plan.Throw:
		return "return_value", last
	case len(replies) == 1:
		return "side_effect", last
	case check != nil && len(check.Calls) <= len(replies):
		return "side_effect", display("[", "]", replies)
	}
	return "side_effect", call(w.ref("itertools:chain"), display("[", "]", replies[:len(replies)-1]), call(w.ref("itertools:repeat"), last))
}

// replyName returns a name for what a fake of this name replies with.
func replyName(reply plan.Value, fake string) string {
	if httpclient.IsResponse(reply) {
		return "response"
	}
	if reply.Kind == plan.Stub && fake != strings.ToLower(fake) {
		return fake
	}
	return fake + "_result"
}

// stub defines a fake object and returns its variable.
func (w *writer) stub(v plan.Value, name string) string {
	var attributes, later []plan.Field
	class, entered := "types:SimpleNamespace", ""
	for _, f := range v.Fields {
		switch {
		case f.Value.Kind == plan.Omit:
		case f.Name == "__enter__" || f.Name == "__aenter__":
			entered = f.Name
		case f.Value.Kind != plan.Func && w.mocks.Data(w.c, v) == "" && w.isUnread(f):
		case f.Value.Kind == plan.Func:
			class, later = "unittest.mock:Mock", append(later, f)
		default:
			attributes = append(attributes, f)
		}
	}
	var args []expr
	if v.Name != "" {
		class, args = "unittest.mock:Mock", []expr{atom("spec=" + w.ref(v.Name))}
	}
	if entered != "" {
		class = "unittest.mock:MagicMock"
	}
	attributes = slices.DeleteFunc(attributes, func(f plan.Field) bool {
		isOption := class != "types:SimpleNamespace" && slices.Contains(mockOptions, f.Name)
		if isOption {
			later = append(later, f)
		}
		return isOption
	})
	variable := w.sharedMock(v, name)
	if key := w.mocks.Data(w.c, v); key != "" && len(later) == 0 {
		variable = w.sharedStub(key, v, name, func() expr {
			return call(w.ref(class), append(args, w.keywords(attributes, w.newWriter(&plan.Case{}).value)...)...)
		})
	}
	if variable == "" {
		variable = w.bind(name, call(w.ref(class), append(args, w.keywords(attributes, w.input)...)...)).head
	}
	if entered != "" {
		w.emit(atom(variable + "." + entered + ".return_value = " + variable))
	}
	for _, f := range later {
		if f.Value.Kind == plan.Func {
			w.stubs[f.Value.Text] = variable
		}
		w.member(variable+"."+f.Name, f)
	}
	return variable
}

// isUnread reports whether none of the code that a test runs names an attribute of a fake object.
// A type has the attributes that any method of a class needs, and a test calls only a few.
func (w *writer) isUnread(f plan.Field) bool {
	isUsed := f.Value.Any(func(v plan.Value) bool {
		return v.Kind == plan.Var || v.Kind == plan.Path || v.Kind == plan.Func && !suite.PlaysNoPart(w.c, v)
	})
	if _, isKnown := w.m.Facts.Mentions[w.c.Plan.Steps[w.c.Plan.Focus].Call]; isUsed || !isKnown || w.door() != nil {
		return false
	}
	var run []string
	for _, step := range w.c.Plan.Steps {
		run = append(run, step.Call)
	}
	w.c.Plan.Walk(func(v plan.Value) { run = append(run, v.Name) })
	for _, check := range w.c.Checks {
		check.Want.Walk(func(v plan.Value) {
			for _, property := range v.Fields {
				run = append(run, v.Name+"."+property.Name)
			}
		})
	}
	return !slices.ContainsFunc(run, func(id string) bool { return slices.Contains(w.m.Facts.Mentions[id], f.Name) })
}

func (w *writer) member(path string, f plan.Field) {
	if f.Value.Kind != plan.Func {
		w.emit(after(path+" = ", w.input(f.Value, f.Name)))
		return
	}
	w.fakes[f.Value.Text] = path
	if f.Value.Name == "async" && !f.Value.Idle {
		w.emit(after(path+" = ", w.mockFor(f.Value, f.Name)))
	} else if option, reply := w.replies(f.Value, f.Name); option != "" {
		w.emit(after(path+"."+option+" = ", reply))
	}
}
