package tdd

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"assay/internal/english"
	"assay/tdd/internal/change"
	"assay/tdd/internal/exercised"
)

// ranLines merges every project's coverage, as one may exercise another's code.
func (e *examination) ranLines() exercised.Lines {
	lines := exercised.Lines{}
	for _, s := range e.subjects {
		lines.Add(s.now.Lines)
	}
	return lines
}

// lostLines maps each of a project's sources to the lines that only the base's tests ran.
func (e *examination) lostLines(s *subject) map[string][]int {
	lost := map[string][]int{}
	if s.base == nil || s.base.Lines == nil || s.now.Lines == nil || !s.now.Green() {
		return lost
	}
	now := e.ranLines()
	for _, path := range s.Code {
		if lines := exercised.Lost(e.set, path, s.base.Lines, now); len(lines) > 0 && s.IsSource(path) {
			lost[path] = lines
		}
	}
	return lost
}

// unmeasured says why a project's coverage is not known, or "".
func (e *examination) unmeasured(p *change.Project) string {
	for _, s := range e.subjects {
		switch {
		case s.Project != p:
		case len(s.now.LoadErrors) > 0:
			return "the tests must load and finish first"
		case s.now.Lines == nil && (s.base == nil || s.base.Lines == nil):
			return strings.TrimSuffix(s.now.NoCoverage, ".")
		}
	}
	return ""
}

// tally is the changed lines that are held to one share.
type tally struct {
	total, missed int
	violations    []Violation
}

func (e *examination) coverage(ctx context.Context) (o outcome) {
	now, tallies, all := e.ranLines(), map[float64]*tally{}, tally{}
	for _, f := range e.set.With(change.Source) {
		if why := e.unmeasured(f.Project); why != "" && f.Edited {
			o.Status, o.Detail = skipped, why
			continue
		}
		total, missed := exercised.Changed(ctx, e.set, f, now)
		all.total, all.missed = all.total+total, all.missed+len(missed)
		share, critical := e.set.Bar(f.Name())
		if tallies[share] == nil {
			tallies[share] = &tally{}
		}
		t := tallies[share]
		t.total, t.missed = t.total+total, t.missed+len(missed)
		if len(missed) == 0 {
			continue
		}
		v := e.violation(CoverageTooLow, f.Path, missed[0], "No test runs the changed "+exercised.Ranges(missed))
		if critical {
			v.Message += ", on a critical path, which needs 100%. Add tests that do; 'assay gen " + v.File + "' can write them."
			o.violations = append(o.violations, v)
		} else {
			t.violations = append(t.violations, v)
		}
	}
	for _, share := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[share]
		if float64(t.total-t.missed) >= share*float64(t.total)-1e-9 || e.isRefactor() {
			continue
		}
		for _, v := range t.violations {
			v.Message += fmt.Sprintf(", so %s of changed lines are covered and %.4g%% must be. Add tests that do; 'assay gen %s' can write them.", t.percent(), 100*share, v.File)
			o.violations = append(o.violations, v)
		}
	}
	var details []string
	if all.total > 0 {
		details = append(details, fmt.Sprintf("%d of %s ran (%s)", all.total-all.missed, english.Count(all.total, "changed line"), all.percent()))
	}
	for _, s := range e.subjects {
		lost := e.lostLines(s)
		for _, path := range slices.Sorted(maps.Keys(lost)) {
			details = append(details, fmt.Sprintf("%s lost %s", e.relative(path), exercised.Ranges(lost[path])))
			o.violations = append(o.violations, e.violation(CoverageTooLow, path, lost[path][0],
				"Tests ran "+exercised.Ranges(lost[path])+" at the base, and none does now. Restore those tests, or remove the code if it is dead."))
		}
	}
	if o.Status == skipped {
		details = append(details, o.Detail)
	} else if len(details) == 0 {
		details = []string{"no changed line is one that coverage counts"}
	}
	o.Detail = strings.Join(details, "; ")
	return o
}

// percent rounds down, so that a share under the bar never reads as the bar.
func (t tally) percent() string {
	return fmt.Sprintf("%.0f%%", math.Floor(100*float64(t.total-t.missed)/float64(max(1, t.total))))
}
