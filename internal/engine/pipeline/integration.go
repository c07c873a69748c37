package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/confine"
	"assay/internal/engine/plan"
	"assay/internal/engine/search"
)

// noteServable lists the targets that get integration tests unasked: those whose
// requests a real server can answer. A file is real in a unit test already.
func (f *fileRun) noteServable() {
	if len(f.Kinds) > 0 || f.lines() != nil || !f.canServe() {
		return
	}
	for _, report := range f.reports {
		if f.wantsCases(report.Target) && f.search.Servable(report) {
			f.servable = append(f.servable, report.Target.Symbol)
		}
	}
}

func (f *fileRun) canServe() bool { return f.Unconfined || confine.Probe().Loopback }

// writeIntegrationTests tests the targets with the project's other modules, real
// files and a real server.
func (f *fileRun) writeIntegrationTests(ctx context.Context) error {
	f.picked = slices.DeleteFunc(f.picked, func(t *plan.Target) bool {
		return !f.wantsCases(t) || !f.named(Integration) && !slices.Contains(f.servable, t.Symbol)
	})
	if err := f.findCases(ctx); err != nil {
		return err
	}
	for _, report := range f.reports {
		if len(report.Cases) == 0 {
			continue
		}
		if mocked := f.search.Integrate(report, f.canServe()); len(mocked) > 0 {
			f.recommendations = append(f.recommendations, fmt.Sprintf(
				"%s: %s has %s mocked, since a test cannot start it. Take its address or client as a parameter, or test it against the real service by hand.",
				f.relative(f.path), report.Target.Symbol, strings.Join(mocked, " and ")))
		}
		f.session.Loopback = f.session.Loopback || slices.ContainsFunc(report.Cases, func(c *search.Case) bool { return c.Served })
		if len(report.Cases) == 0 {
			report.Obstacle = "it uses no other module, file or service; unit tests suit it"
		}
	}
	return f.write(ctx, Integration)
}
