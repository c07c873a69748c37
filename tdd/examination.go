package tdd

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"assay/internal/engine/pipeline"
	"assay/internal/fault"
	"assay/internal/runner"
	"assay/internal/tests"
	"assay/internal/workspace/config"
	"assay/tdd/internal/change"
	"assay/tdd/internal/exercised"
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
	// answers are the engine's, for each source that it was asked about.
	answers map[*change.File]*answer
	// examiner is made on first use.
	examiner func() (*pipeline.Examiner, error)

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
	// audit is the base's tests on today's source. It is nil if it was not needed, or if auditErr says why it could not run.
	audit    *suite.Run
	auditErr error
	// flaky and known are the failures that no longer count, and old are those that the base has too.
	flaky, known []runner.Test
	old          map[testID]bool
	// markers are those that a run was given, with whether each has run.
	markers map[exercised.Place]bool
}

// outcome is the result of one check.
type outcome struct {
	Check
	violations []Violation
}

func skip(why string) outcome { return outcome{Check: Check{Status: skipped, Detail: why}} }

func waive(why string) outcome { return outcome{Check: Check{Status: waived, Detail: why}} }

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

// absolute undoes relative.
func (e *examination) absolute(path string) string { return filepath.Join(e.Workspace, path) }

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

// check gathers the rest of the evidence, in rounds. Each takes only the runs that the last leaves a need for.
func (e *examination) check(ctx context.Context) error {
	e.examiner = sync.OnceValues(func() (*pipeline.Examiner, error) { return e.newExaminer(ctx) })
	if err := e.forEach(func(s *subject) error { return e.excuseFailures(ctx, s) }); err != nil || e.onlyGreen() != "" {
		return err
	}
	e.compareTests()
	group := sideBySide()
	// The engine's work is the longest, so it starts first.
	e.ask(ctx, group)
	for _, s := range e.subjects {
		if s.now.TimedOut {
			continue
		}
		if e.needsAudit(s) {
			group.Go(func() error { return e.runAudit(ctx, s) })
		}
		if s.base == nil && e.needsBase(s) {
			group.Go(func() error { return e.runBase(ctx, s, false) })
		}
		if e.changesBehaviour() && !e.isRefactor() {
			group.Go(func() error { return e.replay(ctx, s) })
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	e.compareTests()
	err := e.forEach(func(s *subject) error {
		// The machine may have changed since a run was recorded, so a record never convicts.
		isDoubted := s.base != nil && s.base.Cached && (e.lostATest(s) || len(e.lostLines(s)) > 0)
		if isDoubted || s.base == nil && s.baseErr == nil && s.audit != nil && s.audit.Count(runner.Failed) > 0 {
			return e.runBase(ctx, s, true)
		}
		return nil
	})
	if err != nil {
		return err
	}
	e.compareTests()
	e.ask(ctx, group)
	if err := group.Wait(); err != nil {
		return err
	}
	wantsMarkers, isSound := e.wantsMarkers(), e.unsound() == ""
	return e.forEach(func(s *subject) error {
		if wantsMarkers {
			e.runMarkers(ctx, s)
		}
		if isSound {
			e.blameDifferences(ctx, s)
		}
		return context.Cause(ctx)
	})
}

// forEach works on the projects side by side.
func (e *examination) forEach(work func(*subject) error) error {
	group := sideBySide()
	for _, s := range e.subjects {
		group.Go(func() error { return work(s) })
	}
	return group.Wait()
}

// onlyGreen says why no check but green applies, or returns "".
func (e *examination) onlyGreen() string {
	switch {
	case e.Staged && len(e.set.Files) == 0:
		return "nothing is staged"
	case e.Staged && e.Base == "" && e.set.Repo.IsMerging():
		return "it concludes a merge, whose commits were judged as they were made"
	}
	return ""
}

func (e *examination) runBase(ctx context.Context, s *subject, fresh bool) error {
	e.progress("Comparing " + e.label(s) + " with the base")
	s.base, s.baseErr = e.runner.Base(ctx, s.Project, s.now, fresh)
	return context.Cause(ctx)
}
