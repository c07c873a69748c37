package tdd

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"assay/internal/fault"
	"assay/internal/tests"
	"assay/internal/workspace/config"
	"assay/internal/workspace/project"
	"assay/tdd/internal/change"
	"assay/tdd/internal/intact"
	"assay/tdd/internal/suite"
)

// examination gathers the evidence on one change. Each check reads it.
type examination struct {
	GateRequest
	set      *change.Set
	runner   *suite.Runner
	subjects []*subject
	// now is today's tests, and findings is how they differ from the base's.
	now      *intact.Side
	findings []intact.Finding

	telling sync.Mutex
}

// subject is a project that has a suite, and what is known of it.
type subject struct {
	*change.Project
	tests, oldTests []*tests.Test
	now             *suite.Run
	// base is nil if it was not needed, or if baseErr says why it could not run.
	base    *suite.Run
	baseErr error
	// red are its tests that fail on the base's source, and mute are those that
	// would count if they asserted something.
	red       []RedTest
	mute      []*tests.Test
	replayErr error
}

// outcome is the result of one check.
type outcome struct {
	Check
	violations []Violation
}

func (e *examination) progress(step string) {
	e.telling.Lock()
	defer e.telling.Unlock()
	if e.Progress != nil {
		e.Progress(step)
	}
}

func (e *examination) editsSettings() bool {
	return slices.ContainsFunc(e.set.Files, func(f *change.File) bool { return filepath.Base(f.Name()) == config.FileName })
}

// relative spells a path as the result does.
func (e *examination) relative(path string) string {
	if rel, err := filepath.Rel(e.Workspace, path); err == nil && path != "" {
		path = rel
	}
	return filepath.ToSlash(path)
}

func (e *examination) violation(reason Reason, path string, line int, message string) Violation {
	return Violation{Reason: reason, File: e.relative(path), Line: line, Message: message}
}

func (e *examination) label(s *subject) string {
	folder := e.relative(s.Root)
	if folder == "." {
		folder = filepath.Base(s.Root)
	}
	return string(s.Framework) + " in " + folder
}

func sideBySide() *fault.Group { return fault.NewGroup(max(2, runtime.NumCPU())) }

// runSuites runs today's suites. No other version of a project runs beside its
// own, so a suite that needs a port or a database to itself has it.
func (e *examination) runSuites(ctx context.Context, withCoverage bool) (err error) {
	for _, p := range e.set.Projects {
		if !p.HasSuite {
			continue
		}
		if err := p.Resolve(); err != nil {
			return notRun(err)
		}
		e.subjects = append(e.subjects, &subject{Project: p})
	}
	if e.runner, err = suite.New(ctx, e.set, e.Timeout); err != nil {
		return err
	}
	withCoverage = withCoverage && slices.ContainsFunc(e.set.With(change.Source, change.Test, change.Config, change.Data), func(f *change.File) bool { return f.Edited })
	group := sideBySide()
	for _, s := range e.subjects {
		group.Go(func() (err error) {
			e.progress("Running " + e.label(s))
			s.now, err = e.runner.Now(ctx, s.Project, withCoverage)
			return err
		})
	}
	if err = group.Wait(); err != nil {
		e.runner.Close()
	}
	return err
}

func notRun(cause error) error { return fmt.Errorf("could not run the tests: %w", cause) }

// check gathers the rest of the evidence: the replay, and the base's own run
// where reading the change leaves a doubt.
func (e *examination) check(ctx context.Context) error {
	e.now = &intact.Side{}
	for _, s := range e.subjects {
		if err := e.readTests(ctx, s); err != nil {
			return err
		}
		e.now.Add(s.tests, &s.now.Report)
	}
	e.compareTests()
	group := sideBySide()
	for _, s := range e.subjects {
		if s.now.TimedOut {
			continue
		}
		if e.needsBase(s) {
			group.Go(func() error { return e.runBase(ctx, s, false) })
		}
		if e.changesBehaviour() {
			group.Go(func() error { return e.replay(ctx, s) })
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	e.compareTests()
	// The machine may have changed since a run was recorded, so a record never convicts.
	for _, s := range e.subjects {
		if s.base != nil && s.base.Cached && (e.lostATest(s) || len(e.lostLines(s)) > 0) {
			group.Go(func() error { return e.runBase(ctx, s, true) })
		}
	}
	err := group.Wait()
	e.compareTests()
	return err
}

func (e *examination) runBase(ctx context.Context, s *subject, fresh bool) error {
	e.progress("Comparing " + e.label(s) + " with the base")
	s.base, s.baseErr = e.runner.Base(ctx, s.Project, s.now, fresh)
	return context.Cause(ctx)
}

// verdict applies the checks in the order of their reasons.
func (e *examination) verdict(ctx context.Context) *GateResult {
	r, standing := newGateResult(GoalMet), e.standing()
	r.FinalTestsPassed, r.FinalTestsSummary, r.FilesChanged = standing.passed, standing.summary, standing.files
	if slices.ContainsFunc(e.subjects, func(s *subject) bool { return s.Framework == project.Pytest }) {
		r.FinalPytestPassed, r.FinalPytestSummary = &standing.passed, &standing.summary
	}
	for _, f := range e.modifiedTests() {
		r.TestFilesModified = append(r.TestFilesModified, e.relative(f.Path))
	}
	r.ExpectationsChanged = append(r.ExpectationsChanged, e.expectations()...)
	for _, s := range e.subjects {
		r.RedTests = append(r.RedTests, s.red...)
	}
	for _, o := range []struct {
		outcome
		name   string
		reason Reason
	}{
		{e.green(), "green", TestsNotGreen},
		{e.testsChanged(), "tests-changed", NoTestFilesModified},
		{e.testsIntact(), "tests-intact", TestsWeakened},
		{e.redFirst(), "red-first", TestsNeverRed},
		{e.coverage(ctx), "coverage", CoverageTooLow},
	} {
		if o.Status == skipped && e.Strict && standing.passed {
			o.violations = append(o.violations, Violation{Reason: o.reason, Message: "The " + o.name + " check must run under --strict, but " + o.Detail + "."})
		}
		if len(o.violations) > 0 {
			o.Status = failed
		}
		r.Checks, r.Violations = append(r.Checks, Check{o.name, cmp.Or(o.Status, passed), o.Detail}), append(r.Violations, o.violations...)
	}
	for _, v := range r.Violations {
		if r.DisciplineViolations = append(r.DisciplineViolations, v.String()); r.Reason == GoalMet {
			r.Reason = v.Reason
		}
	}
	r.Done = r.Reason == GoalMet
	return r
}
