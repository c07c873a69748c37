package tdd

import (
	"context"
	"regexp"
	"slices"

	"assay/internal/runner"
	"assay/internal/tests"
	"assay/tdd/internal/change"
	"assay/tdd/internal/intact"
)

// needsAudit is true when old code has changed, and so has something that decides what the old tests do.
func (e *examination) needsAudit(s *subject) bool {
	isEdited := func(f *change.File) bool { return f.Edited }
	return len(s.oldTests) > 0 && e.changesBehaviour() && !e.set.API.OnlyAdds && s.now.Green() &&
		(slices.ContainsFunc(e.set.Near(s.Project, change.Test, change.Data, change.Config), isEdited) || len(e.set.Hidden) > 0)
}

func (e *examination) runAudit(ctx context.Context, s *subject) error {
	e.progress("Running the base's tests of " + e.label(s) + " on today's source")
	s.audit, s.auditErr = e.runner.Audit(ctx, s.Project, s.now)
	return context.Cause(ctx)
}

var word = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)

// addAudit reports the base's tests that fail on today's source, where reading them has found no change.
// One that was deleted is retired, if source was too.
func (e *examination) addAudit(s *subject) {
	if s.audit == nil || s.base == nil {
		return
	}
	audited := &intact.Side{}
	audited.Add(s.oldTests, &s.audit.Report)
	passed, twins, read := statusesIn(&s.base.Report), intact.Twins(e.set, s.oldTests, s.tests), map[*tests.Test][]int{}
	for i, f := range e.findings {
		read[f.Old] = append(read[f.Old], i)
	}
	changesData := e.changesDataOf(s)
	shrinks := slices.ContainsFunc(e.edited(), func(f *change.File) bool { return f.Shrunk || len(f.Removed) > 0 })
	for _, old := range s.oldTests {
		at := slices.IndexFunc(audited.Results(old), func(r runner.Test) bool {
			return r.Status == runner.Failed && passed[idOf(r)] == runner.Passed && r.Message != ""
		})
		if at < 0 {
			continue
		}
		failure, twin := audited.Results(old)[at], twins[old]
		for _, i := range read[old] {
			if e.findings[i].Kind == intact.Lost && shrinks && (twin == nil || twin.Asserts()) {
				e.findings[i].Kind, e.findings[i].Before = intact.Retired, "it "+e.findings[i].What
			}
		}
		if len(read[old]) > 0 || twin == nil || !e.now.Ran(twin) || e.namesWhatLeft(failure.Message) || changesData {
			continue
		}
		f := intact.Finding{
			Kind: intact.Changed, File: twin.File, Line: twin.Line, Test: old.Name, Explained: true, Old: old,
			Before: "as the base has it, it fails on today's source: " + gist(failure.Message),
			What:   "passes only with the edits to " + some(e.editsAround(s, twin)) + ", and fails without them",
		}
		e.findings = append(e.findings, f)
	}
}

// namesWhatLeft reports whether a failure is for want of a name that the change has taken away, as after a rename.
func (e *examination) namesWhatLeft(message string) bool {
	return missingName.MatchString(message) && slices.ContainsFunc(word.FindAllString(message, -1), func(name string) bool { return e.set.API.Vanished[name] })
}

// changesDataOf is true if edits to a project's snapshots or fixtures are reported already, which would account for such a failure.
func (e *examination) changesDataOf(s *subject) bool {
	return slices.ContainsFunc(e.dataEdits(), func(edit Expectation) bool { return s.Holds(e.absolute(edit.File)) })
}

// editsAround names the changed files that can decide how a test runs.
func (e *examination) editsAround(s *subject, t *tests.Test) (names []string) {
	for _, f := range e.set.Near(s.Project, change.Test, change.Data, change.Config) {
		if f.Edited && (f.Path == t.File || f.Role != change.Test || !s.Collects(f.Name())) {
			names = append(names, e.relative(f.Name()))
		}
	}
	for _, path := range e.set.Hidden {
		names = append(names, e.relative(path))
	}
	if len(names) == 0 {
		return []string{"other test files"}
	}
	return names
}
