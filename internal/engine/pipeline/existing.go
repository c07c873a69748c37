package pipeline

import (
	"slices"
	"strings"

	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/testfile"
	"assay/internal/fault"
	"assay/internal/workspace/resolve"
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
	resolver := resolve.Over(l.req.Overlay)
	for _, path := range l.project.TestFiles() {
		if path == l.testFile.Path || len(files) >= maxTestFiles {
			continue
		}
		if file, err := testfile.Load(path, l.req.read); err == nil && l.project.Runs(path) && l.mayTest(file.TestFile, resolver) {
			files = append(files, file)
		}
	}
	return files
}

// mayTest reports whether a test file names a target, and may import its source.
func (l loaded) mayTest(file lang.TestFile, resolver *resolve.Resolver) bool {
	isNamed := func(t *plan.Target) bool { return t.Callable != nil && strings.Contains(file.Text, t.Callable.Name) }
	return slices.ContainsFunc(l.targets, isNamed) && resolver.MayUse(file.Path, l.path)
}

// testedCalls reads the calls that the project's tests make to the targets. read names, by file, the tests that reading can judge.
func (l loaded) testedCalls() (examples []plan.Example, read map[string][]string, notes []Note) {
	files, read := l.testFiles(), map[string][]string{}
	if l.project.CollectsEmbedded(l.path) {
		if own, err := testfile.Load(l.path, l.req.read); err == nil {
			own.IsSource = true
			files = append(files, own)
		}
	}
	for _, file := range files {
		calls, unread := l.file.callsIn(file)
		notes = append(notes, unread...)
		for _, call := range calls {
			examples = append(examples, call.Example)
			// A result that goes through other code before it is checked reads as a weak claim, and may be a strong one.
			if call.Pins != plan.PinsLittle {
				read[file.Path] = append(read[file.Path], call.Test)
			}
		}
	}
	return examples, read, notes
}

// callsIn reads one test file. If assay fails at that, its tests count for nothing.
func (f *File) callsIn(file testfile.File) (calls []lang.TestedCall, notes []Note) {
	err := fault.Try(func() { calls = f.Module.Tested(file.TestFile) })
	if err != nil {
		notes = append(notes, notef(file.Path, "its tests were not read, so new ones may repeat them: %v", err))
	}
	return calls, notes
}
