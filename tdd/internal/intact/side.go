package intact

import (
	"path/filepath"
	"slices"

	"assay/internal/runner"
	"assay/internal/tests"
	"assay/internal/workspace/project"
)

// Side is the tests as they are written and as they ran, on one side of a change.
type Side struct {
	Tests []*tests.Test

	results map[*tests.Test][]runner.Test
	// strays are results that no written test accounts for.
	strays []runner.Test
	// unreported are tests that the run says nothing about, through no choice of the runner's.
	unreported map[*tests.Test]bool
	// assumed are tests that were not run at all, and are taken to be active.
	assumed map[*tests.Test]bool
}

// Add adds one project's tests. Without a report they are all taken to run.
func (s *Side) Add(written []*tests.Test, report *runner.Report) {
	if s.results == nil {
		s.results, s.unreported, s.assumed = map[*tests.Test][]runner.Test{}, map[*tests.Test]bool{}, map[*tests.Test]bool{}
	}
	s.Tests = append(s.Tests, written...)
	byFile, computed, byName := map[string][]*tests.Test{}, map[string][]*tests.Test{}, map[testName][]*tests.Test{}
	for _, t := range written {
		name := testName{homeOf(t.File), t.Name}
		byFile[name.file], s.assumed[t] = append(byFile[name.file], t), report == nil
		if t.IsComputed() {
			computed[name.file] = append(computed[name.file], t)
		} else {
			byName[name] = append(byName[name], t)
		}
	}
	if report == nil {
		return
	}
	for _, result := range report.Tests {
		owners, home := namedOwners(result, byName), homeOf(result.File)
		switch {
		case project.LanguageOf(result.File) == project.Go:
			// A Go result also speaks for the suite or the specs that its test runs.
			owners = append(owners, likelyOwners(result, computed[home])...)
		case len(owners) == 0:
			owners = likelyOwners(result, byFile[home])
		}
		if len(owners) == 0 {
			s.strays = append(s.strays, result)
		}
		for _, t := range owners {
			s.results[t] = append(s.results[t], result)
		}
	}
	for _, t := range written {
		s.unreported[t] = len(s.results[t]) == 0 && slices.ContainsFunc(report.LoadErrors, func(e runner.LoadError) bool { return Hides(e, t.File) })
	}
}

// Hides reports whether a failure to load may have kept a file's tests from running.
func Hides(e runner.LoadError, file string) bool {
	return e.File == "" || e.File == file || project.LanguageOf(file) == project.Go || tests.IsConftest(e.File) || project.LanguageOf(e.File) == ""
}

type testName struct{ file, name string }

// homeOf is where a test's name is unique: its file, or in Go its package.
func homeOf(file string) string {
	if project.LanguageOf(file) == project.Go {
		return filepath.Dir(file)
	}
	return file
}

// namedOwners finds the tests that a result is, or is a case of. It looks each
// start of the name up, since a file may hold thousands of tests.
func namedOwners(result runner.Test, byName map[testName][]*tests.Test) (owners []*tests.Test) {
	for end := range len(result.Name) + 1 {
		for _, t := range byName[testName{homeOf(result.File), result.Name[:end]}] {
			if t.Yields(result.Name) {
				owners = append(owners, t)
			}
		}
	}
	return owners
}

// likelyOwners is for a result whose name is written nowhere.
func likelyOwners(result runner.Test, written []*tests.Test) []*tests.Test {
	for _, owns := range []func(*tests.Test) bool{
		func(t *tests.Test) bool { return t.IsComputed() && t.Yields(result.Name) },
		func(t *tests.Test) bool { return t.YieldsInSubclass(result.Name) },
	} {
		if owners := slices.DeleteFunc(slices.Clone(written), func(t *tests.Test) bool { return !owns(t) }); len(owners) > 0 {
			return owners
		}
	}
	return nil
}

// Results returns what the runner reported of a test and of its cases.
func (s *Side) Results(t *tests.Test) []runner.Test { return s.results[t] }

// Ran reports whether a test, or one of its cases, passed or failed.
func (s *Side) Ran(t *tests.Test) bool { return !t.Off && len(active(s.results[t])) > 0 }

// mayRun is Ran, with the benefit of the doubt.
func (s *Side) mayRun(t *tests.Test) bool {
	return s.Ran(t) || !t.Off && (s.assumed[t] || s.unreported[t] && t.Marker == "")
}

func active(results []runner.Test) []runner.Test {
	return slices.DeleteFunc(slices.Clone(results), func(r runner.Test) bool { return r.Status == runner.Skipped })
}

// Strays returns the results that no written test accounts for.
func (s *Side) Strays() []runner.Test { return s.strays }
