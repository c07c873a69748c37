package golang

import (
	"context"
	"go/ast"
	"path/filepath"
	"slices"

	"assay/internal/engine/golang/types/load"
	goworker "assay/internal/engine/golang/worker"
	"assay/internal/engine/golang/worker/observe"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/tests"
)

// built is what it takes to build the package's own tests as the worker was built.
type built struct {
	src       lang.Source
	tools     goworker.Toolchain
	worker    *goworker.Build
	testFiles []*load.File
}

// Observe is that of a lang.Observer. It runs only the tests in the source's own folder.
func (m *module) Observe(ctx context.Context, run lang.Observing) (*plan.Observation, error) {
	b := m.built
	suite := observe.Suite{Observing: run, Unit: m.unit, IsWhole: true}
	var own []string
	for _, path := range run.Files {
		names := testsIn(b.testFiles, path)
		if len(names) > 0 {
			own = append(own, path)
		}
		suite.Tests, suite.IsWhole = append(suite.Tests, names...), suite.IsWhole && len(names) > 0
	}
	if len(suite.Tests) == 0 {
		return nil, nil
	}
	// An internal and an external test may share a name.
	suite.Tests = slices.Compact(slices.Sorted(slices.Values(suite.Tests)))
	copied, err := run.Stage.Copy()
	if err != nil {
		return nil, err
	}
	binary, err := b.worker.ObservedSuite(ctx, b.tools, goworker.Observed{
		TestFiles: b.testFiles, GoFlags: b.src.Project.GoFlags(own[0]), Folder: copied.Path(filepath.Dir(b.src.Path)), Scratch: run.Scratch,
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

// testsIn names the top-level tests of the file at a path, if it is one of some files.
func testsIn(files []*load.File, path string) (names []string) {
	at := slices.IndexFunc(files, func(f *load.File) bool { return f.Path == path })
	if at < 0 {
		return nil
	}
	for _, decl := range load.Only[*ast.FuncDecl](files[at].Syntax.Decls) {
		if decl.Recv == nil && load.RoleOf(decl) == tests.Single {
			names = append(names, decl.Name.Name)
		}
	}
	return names
}
