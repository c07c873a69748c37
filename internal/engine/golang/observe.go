package golang

import (
	"context"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"

	"assay/internal/engine/golang/types/load"
	goworker "assay/internal/engine/golang/worker"
	"assay/internal/engine/golang/worker/observe"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
)

// built is what it takes to build the package's own tests as the worker was built.
type built struct {
	src       lang.Source
	tools     goworker.Toolchain
	worker    *goworker.Build
	testFiles []*load.File
}

// Observe is that of a lang.Observer. It runs the tests of one folder, which is the source's own unless only verdicts are wanted.
func (m *module) Observe(ctx context.Context, run lang.Observing) (*plan.Observation, error) {
	b := m.built
	if dir := filepath.Dir(run.Files[0]); run.Trials > 0 && dir != filepath.Dir(b.src.Path) {
		var err error
		if b.testFiles, err = testFilesIn(b.src, dir); err != nil {
			return nil, err
		}
	}
	suite := observe.Suite{Observing: run, Unit: m.unit, IsWhole: true}
	var own, others []string
	tried := m.tried(run.Mutants)
	for _, path := range run.Files {
		found, isAll := load.SelectableIn(b.testFiles, path)
		if run.Trials > 0 {
			// A verdict must rest on all that go test runs, and a file of helpers has nothing to run.
			isAll = isAll || len(found) == 0
			found = append(found, load.ExamplesIn(b.testFiles, path)...)
		}
		if len(found) > 0 {
			own = append(own, path)
		}
		suite.IsWhole = suite.IsWhole && isAll
		for _, test := range found {
			if load.Mentions(test.Decl, tried...) {
				suite.Tests = append(suite.Tests, test.Name)
			} else {
				others = append(others, test.Name)
			}
		}
	}
	if len(own) == 0 {
		return nil, nil
	}
	// An internal and an external test may share a name, and the methods of a suite the test that runs them.
	suite.Tests = slices.Compact(slices.Sorted(slices.Values(suite.Tests)))
	for _, name := range slices.Sorted(slices.Values(others)) {
		if !slices.Contains(suite.Tests, name) {
			suite.Tests = append(suite.Tests, name)
		}
	}
	copied, err := run.Stage.Copy()
	if err != nil {
		return nil, err
	}
	binary, err := b.worker.ObservedSuite(ctx, b.tools, goworker.Observed{
		TestFiles: b.testFiles, GoFlags: b.src.Project.GoFlags(own[0]), InCopy: copied.Path, Scratch: run.Scratch,
	})
	if err != nil {
		return nil, err
	}
	suite.Start, err = run.Stage.Runner(own...)
	if err != nil {
		return nil, err
	}
	suite.Start.Argv = append(suite.Start.Argv, binary)
	if len(b.src.Project.Command(own[0]).Values("-short")) > 0 {
		suite.Start.Argv = append(suite.Start.Argv, "-test.short")
	}
	return suite.Observe(ctx)
}

// tried names the functions that hold some mutants.
func (m *module) tried(mutants []int) (names []string) {
	for _, target := range m.unit.Targets {
		if slices.ContainsFunc(mutants, func(id int) bool { return m.unit.Mutants[id-1].Scope == target.Scope }) {
			names = append(names, target.Callable.Name)
		}
	}
	return names
}

// testFilesIn reads those of another package.
func testFilesIn(src lang.Source, dir string) (files []*load.File, err error) {
	for _, path := range src.Project.TestFiles() {
		if filepath.Dir(path) != dir || !src.Project.Runs(path) {
			continue
		}
		f := &load.File{Path: path}
		if f.Text, err = src.Read(path); err != nil {
			return nil, err
		}
		if f.Syntax, err = parser.ParseFile(token.NewFileSet(), path, f.Text, parser.ParseComments); err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}
