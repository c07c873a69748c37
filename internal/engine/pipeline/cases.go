package pipeline

import (
	"context"
	"errors"
	"slices"

	"assay/internal/engine/choose"
	"assay/internal/engine/plan"
	"assay/internal/engine/search"
	"assay/internal/engine/verify"
)

// candidates are the cases that may become tests, and what was learnt in finding them.
type candidates struct {
	Found
	// expect holds the cases that need not be green.
	expect      map[*plan.Case]verify.Expectation
	differences []Difference
	notes       []Note
}

// unitTests writes the targets' own cases, and those that show a change.
func (l loaded) unitTests(ctx context.Context) (Outcome, error) {
	found, err := l.findCases(ctx)
	if err != nil {
		return Outcome{}, err
	}
	wanted, kind := found, Unit
	wanted.Reports = nil
	for _, report := range found.Reports {
		if !l.wanted.includes(report.Target.Symbol) {
			report = report.Only(isPin)
		}
		if !l.req.allows(Unit) || slices.ContainsFunc(report.Cases, isPin) {
			kind = Regression
		}
		wanted.Reports = append(wanted.Reports, report)
	}
	servable, calls := l.servable(found.Found), quotableCalls(l.file.Module, found)
	outcome, err := l.write(ctx, wanted, kind)
	outcome.servable, outcome.calls = servable, calls
	return outcome, err
}

func isPin(c *choose.Case) bool { return c.Role == choose.Regression }

// findCases searches the targets, and sets changed ones against the base.
func (l loaded) findCases(ctx context.Context) (found candidates, err error) {
	tested, read, notes := l.testedCalls()
	seen, unseen, err := l.observe(ctx, read)
	if err != nil {
		return found, err
	}
	found = candidates{expect: map[*plan.Case]verify.Expectation{}, notes: append(notes, unseen...)}
	if found.Found, err = l.file.Search(ctx, l.targets, tested, seen); err != nil {
		return found, err
	}
	changed := slices.DeleteFunc(slices.Clone(found.Reports), func(r *search.Report) bool { return !l.needsComparing(r.Target) })
	if len(changed) == 0 {
		return found, nil
	}
	comparisons, err := l.file.Compare(ctx, l.change.set, changed, l.meant)
	if errors.Is(err, ErrNoBase) {
		// Nothing shows that the results are the old ones, so only a meant change gets tests.
		found.notes = append(found.notes, Note{l.path, err.Error()})
		for _, report := range changed {
			if !l.meant(report.Target) {
				report.Cases, report.Obstacle = nil, err.Error()+"; pass --accept to pin today's results"
			}
		}
		return found, nil
	}
	for _, comparison := range comparisons {
		found.differences = append(found.differences, comparison.Differences...)
		for _, red := range l.pin(comparison) {
			found.expect[&red.Case] = verify.Red
		}
	}
	return found, err
}

// meant reports whether the user stands behind a change in a target's results.
func (t task) meant(target *plan.Target) bool {
	follows, _ := lookUp(t.change.callers, target)
	return t.req.Accept || t.wanted.names(target.Symbol) || follows
}

// needsComparing reports whether a target's results must be set against the base's.
func (t task) needsComparing(target *plan.Target) bool {
	switch {
	case !t.affects(target):
		return false
	case t.change.set.OldPath(t.path) == "" || t.change.Added[target.Symbol]:
		return false // It has no old version.
	case t.wanted.lines() != nil:
		return false // A test for one line is all that is wanted.
	}
	// A meant change is compared only for the sake of its regression tests.
	return !t.meant(target) || t.req.allows(Regression)
}

// pin adds the regression tests of a comparison to its report, and returns those that must be red.
func (l loaded) pin(comparison Comparison) (red []*choose.Case) {
	report, pins := comparison.Report, comparison.Pins
	if !l.req.allows(Regression) || l.file.Source.Integration {
		pins = nil
	}
	// Whoever asks for a regression test of one changed function wants just that.
	if len(pins) > 0 && !l.req.allows(Unit) && l.wanted.names(report.Target.Symbol) {
		report.Cases = nil
	}
	report.Protect(func() { report.Pin(pins) })
	if len(comparison.Differences) > 0 && len(report.Cases) == 0 {
		report.Obstacle = "its results have changed; if that is meant, pass --accept"
	}
	if l.meant(report.Target) {
		return nil
	}
	return pins
}
