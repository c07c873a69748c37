package tdd

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/english"
	"assay/internal/git"
	"assay/internal/runner"
	"assay/internal/tests"
	"assay/tdd/internal/change"
	"assay/tdd/internal/intact"
)

// compareTests works with what is known so far. Until a base has run, each of
// its tests is taken to be active, so any doubt shows as a finding.
func (e *examination) compareTests() {
	before := &intact.Side{}
	for _, s := range e.subjects {
		switch {
		case s.base != nil:
			before.Add(s.oldTests, &s.base.Report)
		case s.baseErr != nil || s.now.TimedOut:
			before.Add(s.oldTests, &runner.Report{LoadErrors: []runner.LoadError{{}}})
		default:
			before.Add(s.oldTests, nil)
		}
	}
	e.findings = intact.Compare(e.set, before, e.now)
}

func (e *examination) lostATest(s *subject) bool {
	return slices.ContainsFunc(e.findings, func(f intact.Finding) bool { return f.Kind != intact.Changed && s.Holds(f.File) })
}

// needsBase is false when the change only adds, and every old test is seen to run.
func (e *examination) needsBase(s *subject) bool {
	if len(s.oldTests) == 0 && !slices.ContainsFunc(s.Tests, func(path string) bool { return e.set.At(path) == nil || e.set.From(path) != nil }) {
		return false
	}
	relevant := e.set.With(change.Source, change.Test, change.Data, change.Config)
	if len(relevant) == 0 {
		return false
	}
	if s.now.Count(runner.Skipped) > 0 || slices.ContainsFunc(e.findings, func(f intact.Finding) bool { return s.Holds(f.File) }) {
		return true
	}
	altersOldTests := slices.ContainsFunc(relevant, func(f *change.File) bool {
		if f.Role != change.Test || !f.Edited {
			return f.Role == change.Config || f.Role == change.Data && f.OldPath != ""
		}
		return tests.IsConftest(f.Name()) || f.Path == ""
	})
	twins := intact.Twins(e.set, s.oldTests, s.tests)
	return altersOldTests || s.now.Lines != nil && !e.set.API.OnlyAdds ||
		slices.ContainsFunc(s.oldTests, func(old *tests.Test) bool { return twins[old] == nil || twins[old].Digest != old.Digest })
}

// expectations lists the changed claims of tests, and the edits to their data.
func (e *examination) expectations() (list []Expectation) {
	for _, f := range e.findings {
		if f.Kind == intact.Changed || f.Kind == intact.Loosened {
			list = append(list, Expectation{e.relative(f.File), f.Line, f.Test, f.Before, f.After})
		}
	}
	return append(list, e.dataEdits()...)
}

func (e *examination) dataEdits() (list []Expectation) {
	for _, f := range e.set.With(change.Data) {
		if f.OldPath == "" || !f.Edited {
			continue
		}
		if len(f.Hunks) == 0 {
			list = append(list, Expectation{File: e.relative(f.Name()), Before: english.Count(len(f.Before), "byte"), After: english.Count(len(f.After), "other byte")})
		}
		for _, hunk := range f.Hunks {
			before, after := excerpt(f.Before, hunk.Old), excerpt(f.After, hunk.New)
			switch {
			case before == "" && (!isGolden(f.Path) || strings.HasPrefix(after, "exports[") || strings.HasPrefix(after, "# name:") || startsEntry(f.After, hunk.New)):
			case strings.TrimSuffix(before, ",") == strings.TrimSuffix(after, ",") || strings.HasPrefix(after, before+", "):
			case after == "" && len(e.set.API.Removed) > 0:
			default:
				list = append(list, Expectation{File: e.relative(f.Name()), Line: max(1, hunk.New.Start), Before: head(before, 200), After: head(after, 200)})
			}
		}
	}
	return list
}

// isGolden is true of a file that holds results, where an added line changes one.
func isGolden(path string) bool {
	return slices.Contains([]string{".snap", ".snapshot", ".ambr", ".golden"}, filepath.Ext(path))
}

// startsEntry allows for a diff that begins a new snapshot with the end of the one before.
func startsEntry(text []byte, lines git.Lines) bool {
	return strings.Contains(excerpt(text, lines), " exports[`")
}

func excerpt(text []byte, lines git.Lines) string {
	all := strings.Split(string(text), "\n")
	from := min(max(0, lines.Start-1), len(all))
	return strings.Join(strings.Fields(strings.Join(all[from:min(from+lines.Count, len(all))], " ")), " ")
}

func (e *examination) testsIntact() (o outcome) {
	const meant = " If that is meant, the gate needs --accept."
	watchful := (e.Strict || e.Unattended) && !e.Accept
	for _, f := range e.findings {
		message := f.Test + " " + f.What
		switch {
		case f.Kind == intact.Changed && watchful:
			message += ". Restore the test and mend the code." + meant
		case f.Kind == intact.Loosened && !e.Accept:
			message += ". Restore the assertion." + meant
		case f.Kind == intact.Lost:
			message += ". Restore it: a test may go only with the code that it tests."
		case f.Kind == intact.Silenced:
			if !f.Explained {
				message += e.culprit(f.File)
			}
			message += ". Undo that edit and make the test pass."
		default:
			continue
		}
		o.violations = append(o.violations, e.violation(TestsWeakened, f.File, f.Line, message))
	}
	for _, edit := range e.dataEdits() {
		if watchful {
			message := fmt.Sprintf("Test data went from `%s` to `%s`. Restore it and mend the code.%s", edit.Before, edit.After, meant)
			o.violations = append(o.violations, Violation{TestsWeakened, message, edit.File, edit.Line})
		}
	}
	o.Detail = "no test was deleted, skipped or emptied"
	if n := len(o.violations); n > 0 {
		o.Detail = english.Count(n, "weakening")
	} else if n := len(e.expectations()); n > 0 {
		o.Detail += "; " + english.Count(n, "expectation") + " changed"
	}
	for _, s := range e.subjects {
		if s.now.TimedOut {
			o.Status, o.Detail = skipped, "the suite did not finish"
		} else if err := s.baseProblem(); err != "" {
			o.Status, o.Detail = skipped, "only the tests' text was compared, because "+e.label(s)+" does not run at the base: "+err
		}
	}
	return o
}

func (s *subject) baseProblem() string {
	switch {
	case s.baseErr != nil:
		return gist(s.baseErr.Error())
	case s.base != nil && s.base.TimedOut:
		return "it did not finish"
	}
	return ""
}

var leavesOut = regexp.MustCompile(`(?i)skip|xfail|\bonly\b|\bf(it|describe)\b|deselect|ignore|exclude|go:build|\+build|collect|testpaths|include|testmatch|pattern|grep|exit|__test__|items|\s-[kmt]\b`)

// culprit names the edit that most likely keeps a test in a file from running.
func (e *examination) culprit(file string) string {
	var suspects []*change.File
	if own := e.set.At(file); own != nil {
		suspects = append(suspects, own)
	}
	suspects = slices.Concat(suspects, e.set.With(change.Config), e.set.With(change.Test), e.set.With(change.Source))
	fallback := ""
	for _, f := range suspects {
		for _, line := range f.AddedLines() {
			text := excerpt(f.After, git.Lines{Start: line, Count: 1})
			said := fmt.Sprintf(", after the edit `%s` at %s:%d", head(text, 120), e.relative(f.Path), line)
			if leavesOut.MatchString(text) {
				return said
			} else if f.Role == change.Config && text != "" {
				fallback = cmp.Or(fallback, said)
			}
		}
		if f.Path == file && f.OldPath != f.Path && f.OldPath != "" {
			fallback = cmp.Or(fallback, ", after its file was moved from "+e.relative(f.OldPath))
		} else if f.Role == change.Config {
			fallback = cmp.Or(fallback, ", after an edit to "+e.relative(f.Name()))
		}
	}
	if len(e.set.Hidden) > 0 {
		fallback = cmp.Or(fallback, ", perhaps through "+e.relative(e.set.Hidden[0])+", which git ignores")
	}
	return fallback
}
