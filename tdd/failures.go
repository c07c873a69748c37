package tdd

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/runner"
	"assay/internal/tests"
	"assay/tdd/internal/change"
)

type testID struct{ file, name string }

func idOf(test runner.Test) testID { return testID{test.File, test.Name} }

func statusesIn(report *runner.Report) map[testID]runner.Status {
	statuses := map[testID]runner.Status{}
	for _, test := range report.Tests {
		// Two tests may have one name.
		if statuses[idOf(test)] != runner.Failed {
			statuses[idOf(test)] = test.Status
		}
	}
	return statuses
}

// excuseFailures runs once more the failing tests that the change does not reach, and looks for the rest at the base.
// Those that are flaky, and under KnownFailures the old ones, then count as passed.
func (e *examination) excuseFailures(ctx context.Context, s *subject) error {
	if s.now.TimedOut || s.now.Count(runner.Failed) == 0 {
		return nil
	}
	if files := e.unreached(ctx, s); len(files) > 0 {
		e.progress("Running the failed tests of " + e.label(s) + " once more")
		if again, err := e.runner.Again(ctx, s.Project, files, nil, s.now); err == nil {
			statuses := statusesIn(&again.Report)
			s.flaky = s.excuse(func(test runner.Test) bool { return statuses[idOf(test)] == runner.Passed })
		}
	}
	if s.now.Count(runner.Failed) > 0 && len(s.oldTests) > 0 {
		if err := e.runBase(ctx, s, e.KnownFailures); err != nil {
			return err
		}
	}
	if s.old = map[testID]bool{}; s.base != nil {
		for id, status := range statusesIn(&s.base.Report) {
			s.old[id] = status == runner.Failed
		}
	}
	if e.KnownFailures {
		s.known = s.excuse(func(test runner.Test) bool { return s.old[idOf(test)] })
	}
	return context.Cause(ctx)
}

// excuse counts some failing tests as passed, and returns them.
func (s *subject) excuse(isExcused func(runner.Test) bool) []runner.Test {
	excused := slices.DeleteFunc(s.now.Failures(), func(test runner.Test) bool { return !isExcused(test) })
	for i, test := range s.now.Tests {
		if test.Status == runner.Failed && isExcused(test) {
			s.now.Tests[i].Status = runner.Passed
		}
	}
	return excused
}

// unreached lists the files whose failing tests cannot owe that to the change, as far as syntax tells.
func (e *examination) unreached(ctx context.Context, s *subject) (files []string) {
	x, err := e.examiner()
	isSupport := func(f *change.File) bool {
		return f.Edited && (f.Role != change.Test || !s.Collects(f.Name()))
	}
	if err != nil || slices.ContainsFunc(e.set.Near(s.Project, change.Config, change.Data, change.Test), isSupport) {
		return nil
	}
	reached := map[testID]bool{}
	for _, f := range e.edited() {
		if f.Project != s.Project || f.Path == "" {
			return nil
		}
		reaching, err := x.Reaching(ctx, s.Project.Project, f.Path, slices.Concat(f.Altered, f.Added), f.AltersLoad)
		if err != nil {
			return nil
		}
		for _, test := range reaching {
			reached[testID{test.Path, test.Name}] = true
		}
	}
	isReached := func(test runner.Test) bool {
		for id := range reached {
			if id.file == test.File && (id.name == "" || tests.Names(id.file, id.name, test.Name) || tests.IsUnder(s.Language, id.name, test.Name)) {
				return true
			}
		}
		return test.File == "" || e.set.At(test.File) != nil
	}
	failures := s.now.Failures()
	if slices.ContainsFunc(failures, isReached) {
		return nil // It is red whatever the others do.
	}
	for _, test := range failures {
		if !slices.Contains(files, test.File) {
			files = append(files, test.File)
		}
	}
	return files
}

// failures has one violation for the tests that fail in one way.
func (e *examination) failures(s *subject) (found []Violation) {
	cause := func(test runner.Test) string { return fmt.Sprint(s.old[idOf(test)], gist(test.Message)) }
	for _, alike := range byCause(s.now.Failures(), cause) {
		test, remedy := alike[0], "Make it pass."
		if s.old[idOf(test)] {
			remedy = "It fails at the base too. Make it pass, or let it be with --known-failures."
		}
		found = append(found, e.violation(TestsNotGreen, test.File, test.Line, fmt.Sprintf("%s fails: %s. %s", andOthers(alike, func(test runner.Test) string { return test.Name }), gist(test.Message), remedy)))
	}
	return found
}

// byCause groups items, in the order in which each cause first comes.
func byCause[T any, C comparable](items []T, cause func(T) C) (groups [][]T) {
	places := map[C]int{}
	for _, item := range items {
		key := cause(item)
		if _, isKnown := places[key]; !isKnown {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], item)
	}
	return groups
}

// andOthers names the first few of some tests, as the subject of a sentence about the first.
func andOthers[T any](alike []T, name func(T) string) string {
	const most = 4
	var names []string
	for _, test := range alike {
		if len(names) <= most && !slices.Contains(names, name(test)) {
			names = append(names, name(test))
		}
	}
	switch {
	case len(names) == 1:
		return names[0]
	case len(names) > most:
		return fmt.Sprintf("%s, like %s and %d more,", names[0], strings.Join(names[1:most-1], ", "), len(alike)-most+1)
	}
	others := strings.Join(names[1:len(names)-1], ", ")
	return names[0] + ", like " + strings.TrimPrefix(others+" and ", " and ") + names[len(names)-1] + ","
}
