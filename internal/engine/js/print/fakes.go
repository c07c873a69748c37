package printer

import (
	"cmp"
	"strconv"
	"strings"

	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

func (t *test) CallsTo(fake plan.Value) *plan.Check { return suite.CallsTo(t.Case, fake.Text) }

// isSpy reports whether a fake needs more than an arrow function.
func (t *test) isSpy(v plan.Value) bool {
	rejects := v.Name == "async" && len(v.Items) == 1 && v.Items[0].Kind == plan.Throw
	loose := t.typed && catalog.DetailOf(v.Type).Loose
	chains := len(v.Items) > 0 && v.Items[0].Kind == plan.Self
	return !t.outline && (t.CallsTo(v) != nil || repliesInTurn(v) || t.traits().ChainedSpies && (rejects || loose || chains))
}

func repliesInTurn(fake plan.Value) bool { return len(fake.Items) > 1 && !fake.Idle }

// hasTypedMocks reports whether the framework's mock function is typed by what it
// is given, where the others take and return anything.
func (t *test) hasTypedMocks() bool {
	return t.typed && t.dialect.TypedSpies
}

func (t *test) fakeNeedsCast(v plan.Value) bool {
	if t.traits().ChainedSpies {
		return t.hasTypedMocks() && (t.isSpy(v) || len(v.Items) == 0 || v.Idle)
	}
	return len(v.Items) == 0 && framework.ResultType(v) != nil || t.isSpy(v) && (repliesInTurn(v) || t.widens(v))
}

// fake writes a function that a test passes in. One whose calls are asserted gets a variable.
func (t *test) fake(v plan.Value) layout.Doc {
	// One that is never called needs no reply, unless the compiler asks for one.
	if v.Idle && (t.traits().ChainedSpies || !t.typed || t.casting > 0) {
		v.Items, v.Name = nil, ""
	} else if v.Idle {
		v.Items = v.Items[:min(len(v.Items), 1)]
	}
	if !t.isSpy(v) && (len(v.Items) > 0 || !t.traits().ChainedSpies || t.outline) {
		return t.Reply(v, 0, false)
	}
	// The replies of a spy are not checked against the type of the place where it is used.
	t.casting++
	spy := t.Framework.Spy(t, v)
	t.casting--
	if t.CallsTo(v) == nil {
		return spy
	}
	name := strings.TrimRight(v.Text, "0123456789#' ")
	t.fakes[v.Text] = t.Variable(cmp.Or(name[strings.LastIndexAny(name, ".:")+1:], "callback"))
	t.constant(t.fakes[v.Text], spy)
	return layout.Text(t.fakes[v.Text])
}

func (t *test) UncheckedFake(v plan.Value) layout.Doc {
	t.casting++
	defer func() { t.casting-- }()
	return t.fake(v)
}

// Reply writes a fake's i-th reply as a function. With annotated, it stands where
// its parameters get no types from their context.
func (t *test) Reply(v plan.Value, i int, annotated bool) layout.Doc {
	head := func(parameters ...string) string {
		for i := range parameters {
			if t.typed && (annotated || t.casting > 0) {
				parameters[i] += ": unknown"
			}
		}
		return "(" + strings.Join(parameters, ", ") + ")"
	}
	// Linters object to an async function that awaits nothing.
	isAsync := v.Name == "async"
	settled := func(value layout.Doc) layout.Doc {
		if isAsync {
			return call("Promise.resolve", value)
		}
		return value
	}
	if len(v.Items) == 0 && isAsync {
		return layout.Arrow(head(), call("Promise.resolve"))
	}
	if len(v.Items) == 0 {
		return layout.Arrow(head(), layout.Block())
	}
	switch reply := v.Items[i]; reply.Kind {
	case plan.Throw:
		if isAsync {
			return layout.Arrow(head(), call("Promise.reject", t.Input(reply.Items[0], nil)))
		}
		return layout.Arrow(head(), layout.Block(t.Statement(layout.Text("throw "), t.Input(reply.Items[0], nil))))
	case plan.Self:
		self := ""
		if t.typed {
			self = "this: unknown"
		}
		return layout.Join(layout.Text("function ("+self+") "), layout.Block(t.Statement(layout.Text("return this"))))
	case plan.Echo:
		var parameters []string
		for j := range reply.Index() {
			parameters = append(parameters, "_"+strconv.Itoa(j))
		}
		return layout.Arrow(head(append(parameters, "value")...), settled(layout.Text("value")))
	default:
		return layout.Arrow(head(), settled(t.Input(reply, framework.ResultType(v))))
	}
}

// Implementation writes all of a fake's replies as one function.
func (t *test) Implementation(v plan.Value) layout.Doc {
	// They are not checked against the type of what they replace.
	t.casting++
	defer func() { t.casting-- }()
	if len(v.Items) <= 1 {
		return t.Reply(v, 0, true)
	}
	var replies []layout.Doc
	for i := range v.Items {
		replies = append(replies, t.Reply(v, i, true))
	}
	return call(t.Helper("inTurn"), replies...)
}
