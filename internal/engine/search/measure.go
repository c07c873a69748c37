package search

import (
	"fmt"
	"slices"

	"assay/internal/engine/plan"
)

// Tally is what a set of cases covers and kills.
type Tally struct {
	search *Search
	fired  []bool
	killed map[int]bool
}

// Measure finds what the cases achieve as they stand, with the assertions that
// are printed.
func (s *Search) Measure(cases []*Case) *Tally {
	t := &Tally{search: s, fired: make([]bool, len(s.unit.Probes)), killed: map[int]bool{}}
	for _, c := range cases {
		for _, probe := range slices.Concat(c.entry.outcome.Hits, c.entry.outcome.Around) {
			t.fired[probe] = true
		}
		for _, m := range s.victims(c.entry, c.mutants) {
			t.killed[m] = true
		}
	}
	for _, c := range cases {
		// What outlived the search has outlived these cases too.
		open := slices.DeleteFunc(slices.Clone(c.entry.outcome.Infected), func(m int) bool {
			return t.killed[m] || !s.killed[m] && c.Role != Typical
		})
		for _, m := range s.victims(c.entry, open) {
			t.killed[m] = true
		}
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
func (t *Tally) File() Figures { return t.figures(t.search.local, t.search.unit.Loaded) }

func (r *Report) answersFor(scope int) bool {
	return scope == r.Target.Scope && scope >= 0 || r.explorer != nil && r.explorer.owns(scope)
}

func (t *Tally) figures(counts func(scope int) bool, loaded []int) Figures {
	var f Figures
	lines := map[int]bool{}
	for _, line := range loaded {
		lines[line] = true
	}
	for i, probe := range t.search.unit.Probes {
		if !counts(probe.Scope) {
			continue
		}
		for _, line := range probe.Lines {
			lines[line] = lines[line] || t.fired[i]
		}
		f.Branches += boolInt(probe.Branch)
		f.BranchesCovered += boolInt(probe.Branch && t.fired[i])
	}
	for _, covered := range lines {
		f.Lines++
		f.LinesCovered += boolInt(covered)
	}
	for i, m := range t.search.unit.Mutants {
		f.Mutants += boolInt(counts(m.Scope))
		f.MutantsKilled += boolInt(counts(m.Scope) && t.killed[i+1])
	}
	return f
}

// Gaps returns the branches of a report's target that no case takes, by line.
func (t *Tally) Gaps(r *Report) []Gap {
	if r.explorer == nil {
		return nil
	}
	var gaps []Gap
	for i, probe := range t.search.unit.Probes {
		if probe.Branch && !t.fired[i] && r.answersFor(probe.Scope) {
			if gap := (Gap{probe.Line, t.reason(r.explorer, i)}); !slices.Contains(gaps, gap) {
				gaps = append(gaps, gap)
			}
		}
	}
	slices.SortStableFunc(gaps, func(a, b Gap) int { return a.Line - b.Line })
	return gaps
}

func (t *Tally) reason(x *explorer, i int) string {
	probe := x.unit.Probes[i]
	condition := firstLine(probe.Condition)
	if e := x.best[i]; e != nil && !e.unstable {
		return "a call reaches it, but no test of that call was kept"
	} else if e != nil {
		return "the call that reaches it " + x.explain(e)
	}
	if e := x.blocked[i]; e != nil {
		return "the call that reaches it " + x.explain(e)
	}
	decided := slices.ContainsFunc(x.indexesOf(probe), func(other int) bool { return x.seen[other] })
	switch {
	case condition == "":
		return "no input took this way out of the statement"
	case !decided:
		return fmt.Sprintf("no input got as far as `%s`", condition)
	}
	return fmt.Sprintf("no input made `%s` %t", condition, probe.Holds)
}

// indexesOf returns the probes for every outcome of a probe's decision.
func (s *Search) indexesOf(probe plan.Probe) []int {
	var indexes []int
	for i, other := range s.unit.Probes {
		if other.Scope == probe.Scope && other.Branch && (other.Condition == probe.Condition || other.Line == probe.Line) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// AnswersFor reports whether a line is in a report's target, or in a private
// helper that it enters.
func (s *Search) AnswersFor(r *Report, line int) bool {
	for i, scope := range s.unit.Scopes {
		if r.answersFor(i) && line >= scope.Line && line <= scope.EndLine {
			return true
		}
	}
	return false
}

// WhyNot says what kept a report's cases from a line.
func (s *Search) WhyNot(r *Report, line int) string {
	reason := "no input led there"
	for _, gap := range s.Measure(r.Cases).Gaps(r) {
		if gap.Line <= line {
			reason = gap.Reason
		}
	}
	return reason
}
