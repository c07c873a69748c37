package search

import (
	"cmp"
	"fmt"
	"slices"

	"assay/internal/engine/archive"
	"assay/internal/engine/choose"
	"assay/internal/engine/plan"
)

// Tally is what a set of cases covers and kills.
type Tally struct {
	unit   *plan.Unit
	fired  []bool
	killed map[int]bool
}

// Measure finds what the cases achieve as they stand, with the assertions that
// are printed.
func (s *Search) Measure(cases []*choose.Case) *Tally {
	t := &Tally{unit: s.unit, fired: make([]bool, len(s.unit.Probes)), killed: s.ledger.Kills(cases)}
	t.fire(cases)
	return t
}

func (t *Tally) fire(cases []*choose.Case) {
	for _, c := range cases {
		for _, probe := range slices.Concat(c.Entry.Outcome.Hits, c.Entry.Outcome.Around) {
			t.fired[probe] = true
		}
	}
}

// MeasureWith is Measure, with the cases that the project's tests were read to have and what they were seen to do.
func (s *Search) MeasureWith(cases, existing []*choose.Case) *Tally {
	t := s.Measure(slices.Concat(cases, existing))
	if s.Observed == nil {
		return t
	}
	if slices.ContainsFunc(s.Observed.Survived, func(m int) bool { return t.killed[m] }) {
		byNew := s.ledger.Kills(cases)
		for _, m := range s.Observed.Survived {
			t.killed[m] = byNew[m]
		}
	}
	for _, m := range s.Observed.Killed {
		t.killed[m] = true
	}
	for _, probe := range s.Observed.Hits {
		t.fired[probe] = true
	}
	return t
}

// Figures are the measures of some scopes.
type Figures struct {
	Lines, LinesCovered       int
	Branches, BranchesCovered int
	Mutants, MutantsKilled    int
}

func (f Figures) String() string {
	return fmt.Sprintf("lines %d/%d, branches %d/%d, mutants %d/%d", f.LinesCovered, f.Lines, f.BranchesCovered, f.Branches, f.MutantsKilled, f.Mutants)
}

// Gap is a branch that no case takes.
type Gap struct {
	Line   int
	Reason string
}

// Of returns the figures for the targets of some reports, with the private
// helpers that they enter.
func (t *Tally) Of(reports ...*Report) Figures {
	return t.figures(func(scope int) bool {
		return slices.ContainsFunc(reports, func(r *Report) bool { return r.answersFor(scope) })
	}, nil)
}

// File returns the figures for the whole file.
func (t *Tally) File() Figures { return t.figures(t.unit.Local, t.unit.Loaded) }

func (r *Report) answersFor(scope int) bool {
	return scope == r.Target.Scope && scope >= 0 || r.explorer != nil && r.explorer.Archive.Owns(scope)
}

func (t *Tally) figures(counts func(scope int) bool, loaded []int) Figures {
	var f Figures
	count := func(all, met *int, isMet bool) {
		*all++
		if isMet {
			*met++
		}
	}
	lines := map[int]bool{}
	for _, line := range loaded {
		lines[line] = true
	}
	for i, probe := range t.unit.Probes {
		if !counts(probe.Scope) {
			continue
		}
		for _, line := range probe.Lines {
			lines[line] = lines[line] || t.fired[i]
		}
		if probe.Branch {
			count(&f.Branches, &f.BranchesCovered, t.fired[i])
		}
	}
	for _, covered := range lines {
		count(&f.Lines, &f.LinesCovered, covered)
	}
	for i, m := range t.unit.Mutants {
		if counts(m.Scope) {
			count(&f.Mutants, &f.MutantsKilled, t.killed[i+1])
		}
	}
	return f
}

// Gaps returns the branches of a report's target that no case takes, by line.
func (t *Tally) Gaps(r *Report) []Gap {
	if r.explorer == nil {
		return nil
	}
	var gaps []Gap
	for i, probe := range t.unit.Probes {
		if !probe.Branch || t.fired[i] || !r.answersFor(probe.Scope) {
			continue
		}
		gap := Gap{probe.Line, t.reason(r.explorer.Archive, i)}
		if !slices.Contains(gaps, gap) {
			gaps = append(gaps, gap)
		}
	}
	slices.SortStableFunc(gaps, func(a, b Gap) int { return a.Line - b.Line })
	return gaps
}

func (t *Tally) reason(kept *archive.Archive, i int) string {
	if e := kept.Best[i]; e != nil && e.Senseless {
		return "only an absurd input was found to reach it"
	}
	if e := kept.Best[i]; e != nil && !e.Unstable {
		return "a call reaches it, but was not worth a test of its own"
	}
	if e := cmp.Or(kept.Best[i], kept.Blocked[i]); e != nil {
		return "the call that reaches it " + explain(e)
	}
	probe := t.unit.Probes[i]
	condition := firstLine(probe.Condition)
	if condition == "" {
		return "no input took this way out of the statement"
	}
	for n, other := range t.unit.Probes {
		sameDecision := other.Scope == probe.Scope && (other.Condition == probe.Condition || other.Line == probe.Line)
		if sameDecision && other.Branch && kept.Seen[n] {
			return fmt.Sprintf("no input made `%s` %t", condition, probe.Holds)
		}
	}
	return fmt.Sprintf("no input got as far as `%s`", condition)
}
