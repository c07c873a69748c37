package tdd

import (
	"context"
	"regexp"
	"slices"

	"assay/internal/runner"
	"assay/internal/tests"
	"assay/tdd/internal/change"
	"assay/tdd/internal/intact"
	"assay/tdd/internal/suite"
)

// replay runs a project's new and changed tests against the base's source.
func (e *examination) replay(ctx context.Context, s *subject) error {
	unchanged := map[*tests.Test]bool{}
	for old, twin := range intact.Twins(e.set, s.oldTests, s.tests) {
		unchanged[twin] = old.Digest == twin.Digest
	}
	running := slices.DeleteFunc(slices.Clone(s.tests), func(t *tests.Test) bool { return !e.now.Ran(t) })
	edited := slices.DeleteFunc(slices.Clone(running), func(t *tests.Test) bool { return unchanged[t] })
	var files []string
	for _, t := range edited {
		if !slices.Contains(files, t.File) {
			files = append(files, t.File)
		}
	}
	if len(files) > 0 {
		e.replayTests(ctx, s, edited, files)
	}
	// Data and support can change a test without a word of its own changing, and
	// a test can be written in a way that is not understood.
	opaque := slices.ContainsFunc(e.modifiedTests(), func(f *change.File) bool {
		return s.Holds(f.Path) && !slices.ContainsFunc(s.tests, func(t *tests.Test) bool { return t.File == f.Path })
	})
	if len(s.red) == 0 && s.replayErr == nil && (opaque || slices.ContainsFunc(e.now.Strays(), e.inModifiedFile)) {
		if !opaque {
			running = nil
		}
		s.mute = nil
		e.replayTests(ctx, s, running, nil)
	}
	return context.Cause(ctx)
}

func (e *examination) inModifiedFile(result runner.Test) bool {
	f := e.set.At(result.File)
	return f != nil && f.Edited && result.Status != runner.Skipped
}

// missingName matches the failure of a test that uses something the base lacks.
var missingName = regexp.MustCompile(`ImportError|ModuleNotFoundError|NameError|has no attribute|is not (a function|a constructor|defined)|Cannot find (module|package)`)

func (e *examination) replayTests(ctx context.Context, s *subject, written []*tests.Test, files []string) {
	e.progress("Replaying the changed tests of " + e.label(s) + " on the base's source")
	run, err := e.runner.Replay(ctx, s.Project, files, s.now)
	if s.replayErr = err; err != nil {
		return
	}
	for i, result := range run.Tests {
		run.Tests[i].Name = tests.Ungrafted(result.Name)
	}
	replayed := &intact.Side{}
	replayed.Add(s.tests, &run.Report)
	isListed := map[RedTest]bool{}
	add := func(file, name string, weak bool) {
		if red := (RedTest{e.relative(file), name, weak}); !isListed[red] {
			s.red, isListed[red] = append(s.red, red), true
		}
	}
	for _, t := range written {
		results := replayed.Results(t)
		for _, result := range results {
			if result.Status != runner.Failed {
				continue
			}
			if weak := missingName.MatchString(result.Message); weak && !t.Asserts() {
				s.mute = append(s.mute, t)
			} else {
				add(t.File, result.Name, weak)
			}
		}
		if len(results) > 0 || !e.couldNotLoad(t, run) {
			continue
		}
		if t.Asserts() {
			add(t.File, t.Name, true)
		} else {
			s.mute = append(s.mute, t)
		}
	}
	for _, result := range replayed.Strays() {
		if result.Status == runner.Failed && e.inModifiedFile(result) {
			add(result.File, result.Name, missingName.MatchString(result.Message))
		}
	}
}

// couldNotLoad asks that the test use the changed source, or else one new import
// would make every test in its file red.
func (e *examination) couldNotLoad(t *tests.Test, run *suite.Run) bool {
	if !slices.ContainsFunc(run.LoadErrors, func(problem runner.LoadError) bool { return intact.Hides(problem, t.File) }) {
		return false
	}
	for name := range t.Mentions {
		if e.set.API.Declared[name] {
			return true
		}
	}
	return run.TimedOut
}

func (e *examination) redFirst() (o outcome) {
	if !e.changesBehaviour() {
		return waive("no behaviour changed")
	}
	var strong, weak []string
	for _, s := range e.subjects {
		for _, red := range s.red {
			if red.Weak {
				weak = append(weak, red.Test)
			} else {
				strong = append(strong, red.Test)
			}
		}
		for _, alike := range byCause(s.mute, func(t *tests.Test) string { return t.File }) {
			t := alike[0]
			o.violations = append(o.violations, e.violation(TestsNeverRed, t.File, t.Line,
				andOthers(alike, func(t *tests.Test) string { return t.Name })+" fails on the old source only because what it uses is new, and it asserts nothing that can fail. Assert on the result."))
		}
		switch {
		case s.replayErr != nil:
			o.Status, o.Detail = skipped, "the tests could not run on the base's source: "+gist(s.replayErr.Error())
		case len(s.now.LoadErrors) > 0:
			o.Status, o.Detail = skipped, "the tests must load and finish first"
		}
	}
	switch {
	case len(strong) > 0:
		return outcome{Check: Check{Detail: "failed on the base's source: " + some(strong)}}
	case len(weak) > 0:
		return outcome{Check: Check{Detail: "weaker evidence, as they could not load or finish on the base's source: " + some(weak)}}
	case e.waiver() != "":
		return waive(e.waiver())
	case o.Status == skipped:
		return outcome{Check: o.Check}
	}
	if o.Detail = "no new or changed test fails on the base's source"; len(o.violations) == 0 {
		path, line := e.firstEdit()
		o.violations = []Violation{e.violation(TestsNeverRed, path, line,
			"The source changed, but no new or changed test fails on the old source. Write a test that fails without this change."+e.refactorAdvice())}
	}
	return o
}
