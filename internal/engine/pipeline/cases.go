package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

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
	// compared holds the comparison of each target that was set against the base's, by symbol.
	compared map[string]Comparison
	notes    []Note
	// only, if set, holds the cases to write, whatever the project's tests were read to do.
	only map[*choose.Case]bool
}

// unitTests writes the targets' own cases, and those that show a change.
func (l loaded) unitTests(ctx context.Context) (outcome Outcome, err error) {
	if outcome, is := l.unstartable(ctx); is {
		return outcome, nil
	}
	found, err := l.findCases(ctx)
	if err != nil {
		return Outcome{}, err
	}
	wanted, kind := found, Unit
	wanted.Reports = nil
	for _, report := range found.Reports {
		_, compared := found.compared[report.Target.Symbol]
		if !l.wanted.includes(report.Target.Symbol) || compared && l.onlyDifferences(report.Target) {
			report = report.Only(isPin)
			if len(report.Cases) == 0 {
				continue
			}
		}
		if !l.req.allows(Unit) || slices.ContainsFunc(report.Cases, isPin) {
			kind = Regression
		}
		wanted.Reports = append(wanted.Reports, report)
	}
	servable, calls := l.servable(found.Found), quotableCalls(l.file.Module, found)
	outcome = Outcome{Differences: found.differences, notes: found.notes}
	if len(wanted.Reports) > 0 {
		outcome, err = l.write(ctx, wanted, kind)
	}
	outcome.Targets = l.withComparisons(outcome.Targets, found.compared)
	outcome.servable, outcome.calls = servable, calls
	if err == nil && l.req.ListsBroken && len(outcome.edits) > 0 {
		outcome.Broken, err = l.broken(ctx, len(found.differences) > 0)
	}
	return outcome, err
}

func isPin(c *choose.Case) bool { return c.Role == choose.Regression }

// findCases searches the targets, and sets changed ones against the base.
func (l loaded) findCases(ctx context.Context) (found candidates, err error) {
	var surveyed, searched []*plan.Target
	for _, target := range l.targets {
		if l.onlyDifferences(target) {
			surveyed = append(surveyed, target)
		} else if l.wanted.includes(target.Symbol) {
			searched = append(searched, target)
		}
	}
	tested, read, notes := l.testedCalls()
	found = candidates{expect: map[*plan.Case]verify.Expectation{}, compared: map[string]Comparison{}, notes: notes}
	var seen *plan.Observation
	if len(searched) > 0 {
		if seen, notes, err = l.observe(ctx, read); err != nil {
			return found, err
		}
		found.notes = append(found.notes, notes...)
	}
	part := *l.file
	part.options.Budget = l.budgetFor(searched)
	if found.Found, err = part.Search(ctx, searched, tested, seen); err != nil {
		return found, err
	}
	for _, file := range l.testFiles() {
		found.Search.TestText += file.Text + "\n"
	}
	found.Search.Budget = l.budgetFor(surveyed)
	found.Reports = append(found.Reports, found.Search.Survey(surveyed)...)
	if err = found.Search.Err(); err != nil {
		return found, err
	}
	if err = l.compareChanged(ctx, &found); err != nil {
		return found, err
	}
	// What takes none of the base's calls is as good as new.
	l.searchAfterAll(&found, slices.DeleteFunc(surveyed, func(target *plan.Target) bool {
		_, compared := found.compared[target.Symbol]
		return compared || !l.wanted.includes(target.Symbol)
	}))
	return found, found.Search.Err()
}

// searchAfterAll finds the cases of some targets that were only surveyed, and puts the reports in the targets' order.
func (l loaded) searchAfterAll(found *candidates, targets []*plan.Target) {
	found.Search.Budget = l.budgetFor(targets)
	others := slices.DeleteFunc(found.Reports, func(r *search.Report) bool { return slices.Contains(targets, r.Target) })
	found.Reports = append(others, found.run(targets)...)
	slices.SortFunc(found.Reports, func(a, b *search.Report) int {
		return cmp.Compare(slices.Index(l.targets, a.Target), slices.Index(l.targets, b.Target))
	})
}

// budgetFor returns the part of the file's budget that falls to some of its targets.
func (l loaded) budgetFor(some []*plan.Target) time.Duration {
	return l.options.Budget / time.Duration(max(len(l.targets), 1)) * time.Duration(len(some))
}

// compareChanged sets the changed targets against the base, and pins their differences.
func (l loaded) compareChanged(ctx context.Context, found *candidates) error {
	changed := slices.DeleteFunc(slices.Clone(found.Reports), func(r *search.Report) bool { return !l.needsComparing(r.Target) })
	if len(changed) == 0 {
		return nil
	}
	comparisons, err := l.file.Compare(ctx, l.change.set, changed, l.meant)
	if errors.Is(err, ErrNoBase) {
		// Nothing shows that the results are the old ones, or that they are not.
		found.notes = append(found.notes, Note{l.path, err.Error()})
		for _, report := range changed {
			if l.onlyDifferences(report.Target) {
				report.Obstacle = ErrNoBase.Error() + "; pass --kind unit --accept to pin today's results"
				found.compared[report.Target.Symbol] = Comparison{Report: report, failed: true}
			} else if !l.meant(report.Target) {
				report.Cases, report.Obstacle = nil, err.Error()+"; pass --accept to pin today's results"
			}
		}
		return nil
	}
	for _, comparison := range comparisons {
		found.compared[comparison.Report.Target.Symbol] = comparison
		found.differences = append(found.differences, comparison.Differences...)
		for _, red := range l.pin(comparison) {
			found.expect[&red.Case] = verify.Red
		}
	}
	for _, report := range changed {
		_, compared := found.compared[report.Target.Symbol]
		if err == nil && !compared && !l.req.allows(Unit) && l.wanted.includes(report.Target.Symbol) {
			found.notes = append(found.notes, notef(l.path,
				"%s was not compared with the base, as no call was found that both versions take; it is treated as new", report.Target.Symbol))
		}
	}
	return err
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

// onlyDifferences reports whether a target gets no tests but those that show a difference.
func (l loaded) onlyDifferences(target *plan.Target) bool {
	switch {
	case !l.needsComparing(target), l.file.Source.Integration:
		return false
	case !l.wanted.includes(target.Symbol):
		return true // It is here as a caller.
	}
	// Whoever asks for regression tests of changed code wants just those.
	return !l.req.allows(Unit) && l.among(l.change.Reached, target)
}
