package search

import (
	"slices"

	"assay/internal/engine/choose"
	"assay/internal/engine/evaluate"
)

// Covering returns the plainest case of a report that runs a line, or nil.
func (s *Search) Covering(r *Report, line int) *choose.Case {
	// A line that starts a block counts by its first probe; any other, by the
	// outcome on it that the fewest cases take.
	var best *choose.Case
	bestShare := len(r.Cases) + 1
	for i, probe := range s.unit.Probes {
		onLine := slices.Contains(probe.Lines, line) || probe.Branch && probe.Line == line
		if !onLine || !s.unit.Local(probe.Scope) {
			continue
		}
		taking := slices.DeleteFunc(slices.Clone(r.Cases), func(c *choose.Case) bool { return !c.Entry.Hits(i) })
		if len(taking) > 0 && len(taking) < bestShare {
			best, bestShare = slices.MinFunc(taking, func(a, b *choose.Case) int { return evaluate.ByCost(a.Entry, b.Entry) }), len(taking)
		}
	}
	return best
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
