package tdd

import (
	"slices"

	"assay/internal/tests"
	"assay/tdd/internal/change"
)

// modifiedTests leaves out the files that only lost something, or whose comments or layout changed.
func (e *examination) modifiedTests() []*change.File {
	return slices.DeleteFunc(e.set.With(change.Test, change.Data, change.Source), func(f *change.File) bool {
		if f.Role == change.Source {
			return !f.EditsTests || !e.hasNewTest(f)
		}
		moved := f.OldPath != "" && f.OldPath != f.Path
		return f.Path == "" || !moved && !f.Edited || f.Shrunk && !e.revivesATest(f)
	})
}

// hasNewTest is true of a file that has a test which the base lacks, or has in another form.
func (e *examination) hasNewTest(f *change.File) bool {
	return slices.ContainsFunc(e.subjects, func(s *subject) bool {
		had := map[uint64]bool{}
		for _, old := range s.oldTests {
			had[old.Digest] = true
		}
		return slices.ContainsFunc(s.tests, func(t *tests.Test) bool { return t.File == f.Path && !had[t.Digest] })
	})
}

// revivesATest is true of a file in which a test is no longer switched off.
func (e *examination) revivesATest(f *change.File) bool {
	for _, s := range e.subjects {
		for _, old := range s.oldTests {
			isRevived := func(t *tests.Test) bool { return t.File == f.Path && t.Name == old.Name && t.Marker == "" }
			if old.File == f.OldPath && old.Marker != "" && slices.ContainsFunc(s.tests, isRevived) {
				return true
			}
		}
	}
	return false
}

// firstEdit is the place for a violation that is about the change as a whole.
func (e *examination) firstEdit() (path string, line int) {
	if added := e.set.API.Added; len(added) > 0 {
		return added[0].File, added[0].Line
	}
	for _, f := range append(e.set.With(change.Source), e.set.Files...) {
		if f.Path != "" && len(f.Hunks) > 0 {
			return f.Path, max(1, f.Hunks[0].New.Start)
		}
	}
	return "", 0
}

func (e *examination) testsChanged() (o outcome) {
	var names []string
	for _, f := range e.modifiedTests() {
		names = append(names, e.relative(f.Path))
	}
	switch others := e.set.With(change.Other); {
	case len(names) > 0:
		o.Detail = some(names)
	case len(others) > 0 && len(others) == len(e.set.Files):
		o.Status, o.Detail = waived, "no source, test or configuration changed"
	case e.waiver() != "":
		return waive(e.waiver())
	case len(e.set.Files) == 0:
		o.Detail = "nothing changed"
		o.violations = []Violation{{Reason: NoTestFilesModified, Message: "Nothing differs from the base. Start with a failing test, or name an earlier commit with --base."}}
	default:
		path, line := e.firstEdit()
		o.Detail = "no test was added or changed"
		o.violations = []Violation{e.violation(NoTestFilesModified, path, line, "No test file was added or changed. Write a test that fails without this change."+e.refactorAdvice())}
	}
	return o
}
