package untried

import (
	"slices"
	"strings"
	"testing"

	"assay/internal/engine/plan"
)

func judge(routines []plan.Routine, hits []int, touched ...string) Verdict {
	routines[0].Callables = []string{"f"}
	unit := &plan.Unit{Routines: routines, Dependency: func(id string) *plan.Dependency {
		if strings.HasPrefix(id, "unmockable") {
			return nil
		}
		return &plan.Dependency{ID: id}
	}}
	p := plan.Plan{Steps: []plan.Step{{Call: "f"}}}
	for _, id := range touched {
		p.Mocks = append(p.Mocks, plan.Field{Name: id})
	}
	return New(unit).Judge(p, plan.Outcome{Hits: hits, Used: touched})
}

func TestVerdicts(t *testing.T) {
	type routines = []plan.Routine
	var (
		pinnable = []plan.Read{{Name: "HOOK", Pins: []string{"HOOK"}}}
		loose    = []plan.Read{{Name: "platform"}}
		post     = []plan.Act{{Effect: plan.Effect{Via: "post", Through: "post"}, Tried: []int{7}}}
		remove   = []plan.Act{{Effect: plan.Effect{Via: "remove"}}}
	)
	for name, c := range map[string]struct {
		routines routines
		hits     []int
		touched  []string
		guards   []string
		hazard   string
	}{
		"the arguments decide":        {routines: routines{{Acts: remove}}},
		"no effect is in reach":       {routines: routines{{Reads: loose}}},
		"a read is pinned":            {routines: routines{{Reads: pinnable, Acts: remove}}, guards: []string{"HOOK"}},
		"an effect is mocked":         {routines: routines{{Reads: loose, Acts: post}}, guards: []string{"post"}},
		"neither can be":              {routines: routines{{Reads: loose, Acts: remove}}, hazard: "remove"},
		"a pin that cannot be mocked": {routines: routines{{Reads: []plan.Read{{Pins: []string{"unmockable"}}}, Acts: remove}}, hazard: "remove"},
		"the effect was tried":        {routines: routines{{Reads: loose, Acts: post}}, hits: []int{7}},
		"the read was not reached":    {routines: routines{{Reads: []plan.Read{{At: []int{3}}}, Acts: remove}}},
		"the read was reached":        {routines: routines{{Reads: []plan.Read{{At: []int{3}}}, Acts: remove}}, hits: []int{3}, hazard: "remove"},
		"a callee reads":              {routines: routines{{Acts: post, Links: []plan.Link{{To: 1}}}, {Reads: loose}}, guards: []string{"post"}},
		"a mock that is in use could get more calls": {
			routines: routines{{Reads: pinnable, Acts: post}}, touched: []string{"post"}, guards: []string{"HOOK"},
		},
		"a callee that did not run reads": {
			routines: routines{{Acts: post, Links: []plan.Link{{To: 1, At: []int{3}}}}, {Reads: loose}},
		},
		"a callee that did not run acts": {
			routines: routines{{Reads: loose, Links: []plan.Link{{To: 1, At: []int{3}}}}, {Acts: remove, Links: []plan.Link{{To: 0}}}}, hazard: "remove",
		},
		"the call nearest to the effect is mocked": {
			routines: routines{
				{Reads: loose, Links: []plan.Link{{To: 1, Through: "outer"}}}, {Links: []plan.Link{{To: 2, Through: "inner"}}},
				{Links: []plan.Link{{To: 3}}}, {Acts: remove},
			},
			guards: []string{"inner"},
		},
		"a second way leads past the mock": {
			routines: routines{{Reads: loose, Links: []plan.Link{{To: 1, Through: "clean"}, {To: 1}}}, {Acts: remove}}, hazard: "remove",
		},
		"a mock has replaced the reader": {
			routines: routines{{Acts: remove, Links: []plan.Link{{To: 1, Through: "isOn"}}}, {Reads: loose}}, touched: []string{"isOn"},
		},
		"only a probe shows that a routine ran": {
			routines: routines{{}, {Reads: []plan.Read{{At: []int{3}}}, Acts: remove}}, hits: []int{3}, hazard: "remove",
		},
	} {
		got, hazard := judge(c.routines, c.hits, c.touched...), ""
		if got.Hazard != nil {
			hazard = got.Hazard.Effect.Via
		}
		if !slices.Equal(got.Guards, c.guards) || hazard != c.hazard {
			t.Errorf("%s: got guards %v and hazard %q, want %v and %q", name, got.Guards, hazard, c.guards, c.hazard)
		}
	}
}
