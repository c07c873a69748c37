package search

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/choose"
	"assay/internal/engine/evaluate"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

var reservedOrigin = regexp.MustCompile(`^https?://[\w.]*example\.test(:\d+)?`)

// Servable reports whether a real server could answer some case of a report.
func (s *Search) Servable(r *Report) bool {
	return slices.ContainsFunc(r.Cases, func(c *choose.Case) bool { return served(r.explorer.Evaluator, c) != nil })
}

// Integrate keeps those of a report's cases that go beyond the file: to other
// modules, to files or to services. With serve set, a real server answers their
// requests where it can. It returns the names of the services that stay mocked.
func (s *Search) Integrate(r *Report, serve bool) (mocked []string) {
	var kept []*choose.Case
	for _, c := range r.Cases {
		live := served(r.explorer.Evaluator, c)
		if live != nil && serve {
			c = live
		}
		usesOutside := c.Served || len(s.services(c)) > 0 || c.Plan.Has(plan.Path)
		usesModule := slices.ContainsFunc(c.Entry.Outcome.Hits, func(probe int) bool { return !s.unit.Local(s.unit.Probes[probe].Scope) })
		if usesOutside || usesModule {
			kept = append(kept, c)
		}
	}
	if slices.ContainsFunc(kept, func(c *choose.Case) bool { return c.Served }) {
		kept = slices.DeleteFunc(kept, func(c *choose.Case) bool { return !c.Served })
	}
	// The ordinary cases come first and the errors last; keep some of each.
	if extra := len(kept) - limits.IntegrationCases; extra > 0 {
		kept = slices.Delete(kept, limits.IntegrationFirst, limits.IntegrationFirst+extra)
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
func (s *Search) services(c *choose.Case) []string {
	var names []string
	for _, mock := range c.Plan.Mocks {
		d := s.unit.Dependency(mock.Name)
		if d.Quiet || !mock.Value.Has(plan.Func) {
			// A logger or a setting is no service.
			continue
		}
		if d.HTTP && (c.Served || !slices.ContainsFunc(c.Entry.Outcome.Calls, namesAddress)) {
			// A real server answers it, or the code only makes a client and sends nothing.
			continue
		}
		names = append(names, d.Name)
	}
	return names
}

// served returns a case aimed at the test's own server, or nil if its requests
// cannot be steered there.
func served(v *evaluate.Evaluator, c *choose.Case) *choose.Case {
	labels, fails := map[string]bool{}, false
	for _, mock := range c.Plan.Mocks {
		if v.Unit.Dependency(mock.Name).HTTP {
			fails = fails || mock.Value.Has(plan.Throw)
			mock.Value.Walk(func(part plan.Value) { labels[part.Text] = labels[part.Text] || part.Kind == plan.Func })
		}
	}
	if len(labels) == 0 || fails || c.Served {
		return nil
	}
	p := c.Plan.Rewrite(func(part plan.Value) plan.Value {
		if part.Kind == plan.String {
			part.Text = reservedOrigin.ReplaceAllLiteralString(part.Text, plan.ServerURL)
		}
		return part
	})
	p, ok := guardedWhenServed(v, p, c.Entry.Outcome)
	if !ok {
		return nil
	}
	e := v.AsIs(p)
	requests := slices.DeleteFunc(slices.Clone(e.Outcome.Calls), func(call plan.Call) bool { return !labels[call.Label] })
	if !e.Usable() || !slices.ContainsFunc(requests, goesToServer) || slices.ContainsFunc(requests, goesElsewhere) {
		return nil
	}
	e = v.Stabilize(e)
	if e == nil {
		return nil
	}
	e.Checks = slices.DeleteFunc(e.Checks, func(check plan.Check) bool {
		isRequest := labels[check.Name] && len(check.Calls) > 0
		return !isRequest && !slices.ContainsFunc(c.Checks, check.SameSubject)
	})
	live := choose.NewCase(c.Role, e)
	live.Served, live.Contrasts = true, c.Contrasts
	return live
}

// guardedWhenServed adds the mocks that a plan needs once its requests are real,
// as an untried one would then go to its own address. It fails if none will do.
func guardedWhenServed(v *evaluate.Evaluator, p plan.Plan, o plan.Outcome) (plan.Plan, bool) {
	isHTTP := func(id string) bool {
		d := v.Unit.Dependency(id)
		return d != nil && d.HTTP
	}
	o.Used = slices.DeleteFunc(slices.Clone(o.Used), isHTTP)
	verdict := v.Untried.Judge(p, o)
	if verdict.Hazard != nil || slices.ContainsFunc(verdict.Guards, isHTTP) {
		return p, false
	}
	p, _ = v.WithMocks(p, verdict.Guards...)
	p, ok := v.Source.Tidy(p)
	return p, ok && len(p.Unmocked(verdict.Guards)) == 0
}

func goesToServer(call plan.Call) bool { return mentions(call, plan.ServerURL) }

func goesElsewhere(call plan.Call) bool { return !goesToServer(call) && namesAddress(call) }

func namesAddress(call plan.Call) bool { return mentions(call, "/") }

func mentions(call plan.Call, text string) bool {
	return call.Arguments().Any(func(v plan.Value) bool { return strings.Contains(v.Text, text) })
}
