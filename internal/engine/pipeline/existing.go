package pipeline

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/search"
	"assay/internal/engine/testfile"
	"assay/internal/fault"
)

// maxTestFiles bounds the files that are read for the tests a source already has.
const maxTestFiles = 40

// testFiles returns the file that new tests go to, and those that may hold old ones.
func (f *fileRun) testFiles() []testfile.File {
	files := []testfile.File{f.writer.File}
	if f.session.Source.Integration {
		return files
	}
	for _, path := range f.project.TestFiles() {
		if path == f.writer.File.Path || len(files) >= maxTestFiles {
			continue
		}
		if file, err := testfile.Load(path, f.session.Source.Read); err == nil && f.mayTest(file.TestFile) {
			files = append(files, file)
		}
	}
	return files
}

// testedCalls reads the calls that the project's tests make to the targets.
func (f *fileRun) testedCalls() []plan.Example {
	var calls []plan.Example
	for _, file := range f.testFiles() {
		if file.Text == "" {
			continue
		}
		for _, call := range f.callsIn(file) {
			calls = append(calls, call.Example)
		}
	}
	return calls
}

// callsIn reads one test file. If assay fails at that, its tests count for nothing.
func (f *fileRun) callsIn(file testfile.File) (calls []lang.TestedCall) {
	if err := fault.Try(func() { calls = f.session.Module.Tested(file.TestFile) }); err != nil {
		f.recommendations = append(f.recommendations, fmt.Sprintf("%s: its tests were not read, so new ones may repeat them: %v", f.relative(file.Path), err))
	}
	return calls
}

// mayTest reports whether a test file names both a target and its file or folder.
func (f *fileRun) mayTest(file lang.TestFile) bool {
	mentions := func(text string) bool { return strings.Contains(file.Text, text) }
	dir, stem := filepath.Dir(f.path), strings.TrimSuffix(filepath.Base(f.path), filepath.Ext(f.path))
	return (filepath.Dir(file.Path) == dir || mentions(stem) || mentions(filepath.Base(dir))) &&
		slices.ContainsFunc(f.picked, func(t *plan.Target) bool { return t.Callable != nil && mentions(t.Callable.Name) })
}

// dropWhatIsTested leaves each report with the cases that add something.
func (f *fileRun) dropWhatIsTested() {
	present := f.writer.Present(f.groups())
	f.have = map[*search.Report][]*search.Case{}
	for _, report := range f.reports {
		report.Protect(func() {
			have := f.search.Existing(report)
			for _, c := range report.Cases {
				if slices.Contains(present, &c.Case) {
					have = append(have, c)
				}
			}
			f.have[report] = have
			if f.lines() == nil {
				report.Cases = f.search.Needed(report, have)
			}
		})
	}
}
