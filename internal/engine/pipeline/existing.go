package pipeline

import (
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/testfile"
	"assay/internal/fault"
)

// maxTestFiles bounds the files that are read for the tests a source already has.
const maxTestFiles = 40

// testFiles returns the files that may hold tests of the targets, first the one that new tests go to.
func (l loaded) testFiles() (files []testfile.File) {
	if l.testFile.Text != "" {
		files = append(files, l.testFile)
	}
	if l.file.Source.Integration {
		return files
	}
	for _, path := range l.project.TestFiles() {
		if path == l.testFile.Path || len(files) >= maxTestFiles {
			continue
		}
		if file, err := testfile.Load(path, l.overlay.Read); err == nil && mayTest(file.TestFile, l.path, l.targets) {
			files = append(files, file)
		}
	}
	return files
}

// mayTest reports whether a test file names both a target and its source's file or folder.
func mayTest(file lang.TestFile, source string, targets []*plan.Target) bool {
	mentions := func(text string) bool { return strings.Contains(file.Text, text) }
	dir, stem := filepath.Dir(source), strings.TrimSuffix(filepath.Base(source), filepath.Ext(source))
	return (filepath.Dir(file.Path) == dir || mentions(stem) || mentions(filepath.Base(dir))) &&
		slices.ContainsFunc(targets, func(t *plan.Target) bool { return t.Callable != nil && mentions(t.Callable.Name) })
}

// testedCalls reads the calls that the project's tests make to the targets.
func (l loaded) testedCalls() (examples []plan.Example, notes []Note) {
	files := l.testFiles()
	if l.project.CollectsEmbedded(l.path) {
		if own, err := testfile.Load(l.path, l.overlay.Read); err == nil {
			own.IsSource = true
			files = append(files, own)
		}
	}
	for _, file := range files {
		calls, unread := l.file.callsIn(file)
		notes = append(notes, unread...)
		for _, call := range calls {
			examples = append(examples, call.Example)
		}
	}
	return examples, notes
}

// callsIn reads one test file. If assay fails at that, its tests count for nothing.
func (f *File) callsIn(file testfile.File) (calls []lang.TestedCall, notes []Note) {
	err := fault.Try(func() { calls = f.Module.Tested(file.TestFile) })
	if err != nil {
		notes = append(notes, notef(file.Path, "its tests were not read, so new ones may repeat them: %v", err))
	}
	return calls, notes
}
