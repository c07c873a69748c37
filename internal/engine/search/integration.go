package search

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
)

// maxIntegrationCases keeps these slower tests to the main ways through a function.
const maxIntegrationCases = 5

var reservedOrigin = regexp.MustCompile(`^https?://[\w.]*example\.test(:\d+)?`)

// Servable reports whether a real server could answer some case of a report.
func (s *Search) Servable(r *Report) bool {
	return slices.ContainsFunc(r.Cases, func(c *Case) bool { return r.explorer.served(c) != nil })
}

// Integrate keeps those of a report's cases that go beyond the file: to other
// modules, to files or to services. With serve set, a real server answers their
// requests where it can. It returns the names of the services that stay mocked.
func (s *Search) Integrate(r *Report, serve bool) (mocked []string) {
	var kept []*Case
	for _, c := range r.Cases {
		if live := r.explorer.served(c); live != nil && serve {
			c = live
		}
		if len(s.services(c)) > 0 || c.Served || c.entry.usesPath() || slices.ContainsFunc(c.Hits(), func(probe int) bool { return !s.local(s.unit.Probes[probe].Scope) }) {
			kept = append(kept, c)
		}
	}
	if slices.ContainsFunc(kept, func(c *Case) bool { return c.Served }) {
		kept = slices.DeleteFunc(kept, func(c *Case) bool { return !c.Served })
	}
	// The ordinary cases come first and the errors last; keep some of each.
	if extra := len(kept) - maxIntegrationCases; extra > 0 {
		kept = slices.Delete(kept, 3, 3+extra)
	}
	r.Cases = kept
	for _, c := range kept {
		for _, name := range s.services(c) {
			if !slices.Contains(mocked, name) {
				mocked = append(mocked, name)
			}
		}
	}
	return mocked
}

// services returns the names of the outside services that a case mocks.
func (s *Search) services(c *Case) []string {
	var names []string
	for _, mock := range c.Plan.Mocks {
		// Making an HTTP client is not yet a request.
		if d := s.unit.Dependency(mock.Name); !d.Quiet && (!d.HTTP || !c.Served && slices.ContainsFunc(c.entry.outcome.Calls, namesAddress)) && mock.Value.Has(plan.Func) {
			names = append(names, d.Name)
		}
	}
	return names
}

// served returns a case aimed at the test's own server, or nil if its requests
// cannot be steered there.
func (x *explorer) served(c *Case) *Case {
	labels, fails := map[string]bool{}, false
	for _, mock := range c.Plan.Mocks {
		if x.unit.Dependency(mock.Name).HTTP {
			fails = fails || mock.Value.Has(plan.Throw)
			mock.Value.Walk(func(v plan.Value) { labels[v.Text] = labels[v.Text] || v.Kind == plan.Func })
		}
	}
	if len(labels) == 0 || fails {
		return nil
	}
	p := inputs.RewritePlan(c.Plan, func(v plan.Value) plan.Value {
		if v.Kind == plan.String {
			v.Text = reservedOrigin.ReplaceAllLiteralString(v.Text, plan.ServerURL)
		}
		return v
	})
	p, ok := x.guardedWhenServed(p, c.entry.outcome)
	if !ok {
		return nil
	}
	e := x.newEntry(x.source, p, x.execute(x.Worker, []plan.Run{{Plan: p}})[0])
	requests := slices.DeleteFunc(slices.Clone(e.outcome.Calls), func(call plan.Call) bool { return !labels[call.Label] })
	if !e.usable() || !slices.ContainsFunc(requests, goesToServer) || slices.ContainsFunc(requests, goesElsewhere) {
		return nil
	}
	if e = x.settle(e); e == nil {
		return nil
	}
	e.checks = slices.DeleteFunc(e.checks, func(check plan.Check) bool {
		isKept := func(old plan.Check) bool {
			return old.Kind == check.Kind && old.Step == check.Step && old.Name == check.Name
		}
		return !slices.ContainsFunc(c.Checks, isKept) && (!labels[check.Name] || len(check.Calls) == 0)
	})
	live := &Case{Role: c.Role, entry: e}
	live.publish()
	live.Served = true
	return live
}

// guardedWhenServed adds the mocks that a plan needs once its requests are real,
// as an untried one would then go to its own address. It fails if none will do.
func (x *explorer) guardedWhenServed(p plan.Plan, o plan.Outcome) (plan.Plan, bool) {
	isHTTP := func(id string) bool {
		d := x.unit.Dependency(id)
		return d != nil && d.HTTP
	}
	o.Used = slices.DeleteFunc(slices.Clone(o.Used), isHTTP)
	verdict := x.untried.Judge(p, o)
	if verdict.Hazard != nil || slices.ContainsFunc(verdict.Guards, isHTTP) {
		return p, false
	}
	p, _ = x.withMocks(p, verdict.Guards)
	p, ok := x.source.Tidy(p)
	return p, ok && len(lacking(p, verdict.Guards)) == 0
}

func goesToServer(call plan.Call) bool {
	return mentions(call, func(text string) bool { return strings.Contains(text, plan.ServerURL) })
}

func goesElsewhere(call plan.Call) bool { return !goesToServer(call) && namesAddress(call) }

func namesAddress(call plan.Call) bool {
	return mentions(call, func(text string) bool { return strings.Contains(text, "/") })
}

func mentions(call plan.Call, match func(string) bool) (found bool) {
	plan.Value{Items: call.Args, Fields: call.Keywords}.Walk(func(v plan.Value) { found = found || match(v.Text) })
	return found
}
