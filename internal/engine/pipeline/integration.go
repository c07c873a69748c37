package pipeline

import (
	"context"
	"slices"
	"strings"

	"assay/internal/confine"
	"assay/internal/engine/plan"
	"assay/internal/workspace/project"
)

// servable lists the targets of an agent's request that get integration tests unasked: those whose
// requests a real server can answer. Anyone else asks for them, as they repeat the calls of the unit tests.
func (t task) servable(found Found) (symbols []string) {
	if !t.req.fromInput || len(t.req.Kinds) > 0 || t.wanted.lines() != nil || !t.canServe() {
		return nil
	}
	for _, report := range found.Reports {
		if t.wanted.includes(report.Target.Symbol) && found.Search.Servable(report) {
			symbols = append(symbols, report.Target.Symbol)
		}
	}
	return symbols
}

func (t task) canServe() bool { return t.options.Unconfined || confine.Probe().Loopback }

// addIntegrationTests returns the outcome of the other kinds of test with these added, if they are due.
func (t task) addIntegrationTests(ctx context.Context, earlier Outcome) (Outcome, error) {
	named := t.req.names(Integration) && len(t.wanted) > 0
	if !named && len(earlier.servable) == 0 {
		return earlier, nil
	}
	t.req.Overlay = applied(t.req.Overlay, earlier.edits)
	added, err := t.withFile(ctx, project.Integration, func(l loaded, ctx context.Context) (Outcome, error) {
		l.targets = slices.DeleteFunc(l.targets, func(target *plan.Target) bool {
			return !l.wanted.includes(target.Symbol) || !named && !slices.Contains(earlier.servable, target.Symbol)
		})
		return l.integrationTests(ctx)
	})
	if err != nil && len(earlier.Targets) == 0 {
		return earlier, err
	}
	if err != nil {
		// The tests of the other kinds are verified, and stand.
		added = Outcome{notes: []Note{notef(t.path, "it got no integration tests: %v", err)}}
	}
	if t.req.allowsUnitFile() || t.quotesCalls(t.req) {
		// The first search has listed them.
		added.Differences = nil
	}
	return combine(earlier, added), nil
}

// integrationTests tests the targets with the project's other modules, real files and a real server.
func (l loaded) integrationTests(ctx context.Context) (Outcome, error) {
	found, err := l.findCases(ctx)
	if err != nil {
		return Outcome{}, err
	}
	for _, report := range found.Reports {
		if len(report.Cases) == 0 {
			continue
		}
		mocked := found.Search.Integrate(report, l.canServe())
		if len(mocked) > 0 {
			found.notes = append(found.notes, notef(l.path,
				"%s has %s mocked, since assay cannot start it. Test it against the real service by hand.",
				report.Target.Symbol, strings.Join(mocked, " and ")))
		}
		if len(report.Cases) == 0 {
			report.Obstacle = "it uses no other module, file or service; unit tests suit it"
		}
	}
	return l.write(ctx, found, Integration)
}

// combine adds the outcome of a file's integration tests to that of its others. A
// target that both list keeps its figures, and only gains the new tests.
func combine(outcome, added Outcome) Outcome {
	if len(outcome.Targets) == 0 {
		outcome.figures = added.figures
	}
	outcome.Differences = slices.Concat(outcome.Differences, added.Differences)
	outcome.edits = slices.Concat(outcome.edits, added.edits)
	outcome.notes = slices.Concat(outcome.notes, added.notes)
	outcome.Targets = slices.Clone(outcome.Targets)
	for _, target := range added.Targets {
		i := slices.IndexFunc(outcome.Targets, func(other TargetOutcome) bool { return other.Symbol == target.Symbol })
		switch {
		case i < 0:
			outcome.Targets = append(outcome.Targets, target)
		case target.Tests > 0:
			outcome.Targets[i].Tests += target.Tests
			outcome.Targets[i].Obstacle = ""
		case target.rejected != nil:
			outcome.notes = append(outcome.notes, *target.rejected)
		}
	}
	return outcome
}
