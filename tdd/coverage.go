package tdd

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"assay/internal/english"
	"assay/internal/runner"
	"assay/tdd/internal/change"
	"assay/tdd/internal/exercised"
	"assay/tdd/internal/intact"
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

// changedLines counts a source's changed lines, and lists those that did not run. A branch that shares
// its condition's line counts as a line of its own, once a marker has told of it or if isDoubted.
func (e *examination) changedLines(f *change.File, isDoubted bool) (total int, missed []int) {
	total, missed = exercised.Changed(e.set, f, e.ranLines())
	var branches []int
	for _, m := range exercised.Markers(f, missed) {
		hasRun, isKnown := false, isDoubted
		for _, s := range e.subjects {
			ran, wasTried := s.markers[m.Place()]
			hasRun, isKnown = hasRun || ran, isKnown || wasTried
		}
		if m.IsInline && isKnown {
			total++
		}
		switch {
		case m.IsInline && isKnown && !hasRun:
			branches = append(branches, m.Line)
		case hasRun:
			missed = slices.DeleteFunc(missed, m.Holds)
		}
	}
	return total, slices.Sorted(slices.Values(append(missed, branches...)))
}

func (e *examination) missedLines() (count int) {
	for _, f := range e.edited() {
		_, missed := e.changedLines(f, false)
		count += len(missed)
	}
	return count
}

// wantsMarkers is true if what the coverage tools cannot see may decide the verdict.
func (e *examination) wantsMarkers() bool {
	return e.changesBehaviour() && len(e.green().violations) == 0 && (len(e.judgeCoverage(true).violations) > 0 || !e.isRefactor() && !e.hasRed() && e.mayBeRefactor())
}

// runMarkers runs a suite once more, with a marker at each statement of which coverage leaves a doubt.
func (e *examination) runMarkers(ctx context.Context, s *subject) {
	var markers []exercised.Marker
	for _, f := range e.edited() {
		if _, missed := exercised.Changed(e.set, f, e.ranLines()); e.unmeasured(f.Project) == "" {
			markers = append(markers, exercised.Markers(f, missed)...)
		}
	}
	dir, err := e.runner.Folder()
	if err != nil || len(markers) == 0 {
		return
	}
	e.progress("Running " + e.label(s) + " for the lines that coverage leaves in doubt")
	run, err := e.runner.Again(ctx, s.Project, nil, exercised.Plant(markers, dir), s.now)
	s.markers = map[exercised.Place]bool{}
	for i, m := range markers {
		// That a marker has not run means nothing if markers upset the tests, or do not work in them.
		if ran := exercised.Ran(dir, i); ran || err == nil && run.Count(runner.Passed) >= s.now.Count(runner.Passed)-len(s.known)-len(s.flaky) && exercised.Works(dir) {
			s.markers[m.Place()] = ran
		}
	}
}

func (e *examination) coverage() outcome { return e.judgeCoverage(false) }

func (e *examination) judgeCoverage(isDoubted bool) (o outcome) {
	tallies, all := map[float64]*tally{}, tally{}
	for _, f := range e.set.With(change.Source) {
		if why := e.unmeasured(f.Project); why != "" && f.Edited {
			o.Status, o.Detail = skipped, why
			continue
		}
		total, missed := e.changedLines(f, isDoubted)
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
		v := e.violation(CoverageTooLow, f.Path, missed[0], "No test runs the changed "+exercised.Ranges(slices.Compact(slices.Clone(missed))))
		if critical {
			v.Message += ", on a critical path, which needs 100%. Add tests that do; 'assay gen " + v.File + "' can write them."
			o.violations = append(o.violations, v)
		} else {
			t.violations = append(t.violations, v)
		}
	}
	for _, share := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[share]
		if float64(t.total-t.missed) >= share*float64(t.total)-1e-9 {
			continue
		}
		if e.isRefactor() {
			o.Status = cmp.Or(o.Status, waived)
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
	// The lines that went with a test are no second cause.
	hasLostTests := slices.ContainsFunc(e.findings, func(f intact.Finding) bool { return f.Kind == intact.Lost || f.Kind == intact.Silenced })
	for _, s := range e.subjects {
		lost := e.lostLines(s)
		for _, path := range slices.Sorted(maps.Keys(lost)) {
			details = append(details, fmt.Sprintf("%s lost %s", e.relative(path), exercised.Ranges(lost[path])))
			if !hasLostTests {
				o.violations = append(o.violations, e.violation(CoverageTooLow, path, lost[path][0],
					"Tests ran "+exercised.Ranges(lost[path])+" at the base, and none does now. Restore those tests, or remove the code if it is dead."))
			}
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
