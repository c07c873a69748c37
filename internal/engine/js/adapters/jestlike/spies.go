package jestlike

import (
	"slices"
	"strconv"

	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/plan"
)

// Spy uses fn.
func (a API) Spy(t framework.Test, fake plan.Value) layout.Doc {
	return layout.Chain(layout.Invoke(t.API(a.Mocker)+".fn"), a.Replies(t, fake, false)...)
}

// SpyOn uses spyOn.
func (a API) SpyOn(t framework.Test, holder, key layout.Doc, fake plan.Value) layout.Doc {
	t.CleanUp(t.API(a.Mocker) + ".restoreAllMocks()")
	return a.Chain(t, layout.Link{Method: "spyOn", Args: []layout.Doc{holder, key}}, fake)
}

// Chain returns a call on the mocker, with a fake's replies. Prettier leaves the
// first call beside so short a name only at the start of a statement.
func (a API) Chain(t framework.Test, first layout.Link, fake plan.Value) layout.Doc {
	mocker := t.API(a.Mocker)
	if t.CallsTo(fake) == nil && len(mocker) <= len(t.Indent()) {
		return layout.Chain(layout.Invoke(mocker+"."+first.Method, first.Args...), a.Replies(t, fake, true)...)
	}
	return layout.Chain(layout.Text(mocker), append([]layout.Link{first}, a.Replies(t, fake, true)...)...)
}

// AssertCalls uses the matchers of spies, unless several calls have arguments.
func (a API) AssertCalls(t framework.Test, spy string, calls plan.Value) {
	switch {
	case len(calls.Items) == 0:
		t.Do(a.Expect.That(t, layout.Text(spy), "not.toHaveBeenCalled"))
	case len(calls.Items) > 1 && slices.ContainsFunc(calls.Items, func(c plan.Value) bool { return len(c.Items) > 0 }):
		t.AssertValue(layout.Text(spy+".mock.calls"), calls, nil)
	default:
		args := Arguments(t, calls.Items[0])
		t.Do(a.Expect.That(t, layout.Text(spy), "toHaveBeenCalledTimes", layout.Number(strconv.Itoa(len(calls.Items)))))
		if len(args) > 0 {
			t.Do(a.Expect.That(t, layout.Text(spy), "toHaveBeenCalledWith", args...))
		}
	}
}

// Arguments writes the expected arguments of one call.
func Arguments(t framework.Test, call plan.Value) (args []layout.Doc) {
	for _, arg := range call.Items {
		args = append(args, t.Expected(arg, nil))
	}
	return args
}

// Replies writes a fake's replies as calls on its spy. A spy on a real function must
// be told to do nothing, and is typed like that function.
func (a API) Replies(t framework.Test, v plan.Value, onReal bool) []layout.Link {
	async := v.Name == "async"
	// A spy that is never called has no reply, though its function has a result.
	loose := onReal && t.Typed() && (catalog.DetailOf(v.Type).Loose || len(v.Items) == 0 && framework.ResultType(v) != nil)
	if len(v.Items) == 0 && !async && !loose {
		if onReal {
			return []layout.Link{{Method: "mockImplementation", Args: []layout.Doc{t.Reply(v, 0, false)}}}
		}
		return nil
	}
	idle := len(v.Items) == 0
	if idle {
		v.Items = []plan.Value{{Kind: plan.Undefined}}
	}
	calls := t.CallsTo(v)
	var links []layout.Link
	for i, reply := range v.Items {
		once := ""
		if i < len(v.Items)-1 {
			once = "Once"
		}
		// A response can be read only once, so a reply that repeats makes a new one each time.
		repeats := once == "" && reply.Has(plan.Make) && (calls == nil || len(calls.Calls) > len(v.Items))
		var link layout.Link
		switch {
		case reply.Kind == plan.Self:
			return []layout.Link{{Method: "mockReturnThis"}}
		case reply.Kind == plan.Throw && async && !loose:
			link = layout.Link{Method: "mockRejectedValue", Args: []layout.Doc{t.Input(reply.Items[0], nil)}}
		case reply.Kind == plan.Throw || reply.Kind == plan.Echo || repeats:
			casts := onReal && t.Typed() && (loose && (reply.Kind != plan.Throw || async) || reply.Kind == plan.Echo || a.Expect.ExactTypes && repeats)
			function := t.Reply(v, i, loose || casts)
			if casts {
				function = t.Cast(function, "never")
			}
			link = layout.Link{Method: "mockImplementation", Args: []layout.Doc{function}}
		default:
			link.Method = "mockReturnValue"
			if async {
				link.Method = "mockResolvedValue"
			}
			declared := framework.ResultType(v)
			if loose {
				declared = v.Type
			}
			reply.OffType = reply.OffType || idle && loose
			link.Args = []layout.Doc{t.Input(reply, declared)}
		}
		link.Method += once
		links = append(links, link)
	}
	return links
}
