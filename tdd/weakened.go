package tdd

import (
	"fmt"
	"path/filepath"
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
	for _, s := range e.subjects {
		e.addAudit(s)
	}
}

func (e *examination) lostATest(s *subject) bool {
	return slices.ContainsFunc(e.findings, func(f intact.Finding) bool { return f.Kind != intact.Changed && s.Holds(f.File) })
}

// needsBase is false when the change only adds, and every old test is seen to run.
func (e *examination) needsBase(s *subject) bool {
	if len(s.oldTests) == 0 && !slices.ContainsFunc(s.Tests, func(path string) bool { return e.set.At(path) == nil || e.set.From(path) != nil }) {
		return false
	}
	relevant := slices.DeleteFunc(e.set.With(change.Source, change.Test, change.Data, change.Config), func(f *change.File) bool {
		return !f.Edited && !f.EditsTests && f.Path == f.OldPath
	})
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
		if f.Kind == intact.Changed || f.Kind == intact.Loosened || f.Kind == intact.Retired && e.Accept {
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
	type cause struct {
		kind        intact.Kind
		file, words string
	}
	culprits := map[string]string{}
	causeOf := func(f intact.Finding) cause {
		if _, isKnown := culprits[f.File]; !isKnown && !f.Explained {
			culprits[f.File] = e.culprit(f.File)
		}
		switch gone := e.set.From(f.File); {
		case gone != nil && gone.Path == "":
			return cause{f.Kind, f.File, ""}
		case f.Explained && f.Kind >= intact.Lost:
			return cause{f.Kind, f.File, fmt.Sprint(f.Line)}
		case f.Explained:
			return cause{f.Kind, "", f.What}
		}
		return cause{f.Kind, "", f.What + culprits[f.File]}
	}
	for _, alike := range byCause(e.findings, causeOf) {
		f := alike[0]
		message := andOthers(alike, func(f intact.Finding) string { return f.Test }) + " " + f.What
		if !f.Explained {
			message += culprits[f.File]
		}
		switch {
		case f.Kind == intact.Changed && watchful:
			message += ". Restore the test and mend the code." + meant
		case f.Kind == intact.Loosened && !e.Accept:
			message += ". Restore the assertion." + meant
		case f.Kind == intact.Retired && !e.Accept:
			message += ". It would fail on today's source. Restore it and mend the code." + meant
		case f.Kind == intact.Lost:
			message += ". Restore it: a test may go only with the code that it tests."
		case f.Kind == intact.Silenced:
			message += ". Undo that edit and make the test pass."
		default:
			continue
		}
		o.violations = append(o.violations, e.violation(TestsWeakened, f.File, f.Line, message))
	}
	for _, edits := range byCause(e.dataEdits(), func(edit Expectation) string { return edit.File }) {
		if edit := edits[0]; watchful {
			message := fmt.Sprintf("Test data went from `%s` to `%s`", edit.Before, edit.After)
			if len(edits) > 1 {
				message += ", and changed in " + english.Count(len(edits)-1, "other place")
			}
			o.violations = append(o.violations, Violation{TestsWeakened, message + ". Restore it and mend the code." + meant, edit.File, edit.Line})
		}
	}
	if !e.Accept {
		o.violations = append(o.violations, e.tricks(meant)...)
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
		} else if s.auditErr != nil {
			o.Status, o.Detail = skipped, "the base's tests could not run on today's source: "+gist(s.auditErr.Error())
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
