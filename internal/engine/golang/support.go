package golang

import (
	"context"

	"golang.org/x/tools/go/packages"

	printer "assay/internal/engine/golang/print"
	"assay/internal/engine/golang/types/effects"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/reach"
	"assay/internal/engine/lang"
	"assay/internal/engine/trace"
	"assay/internal/workspace/project"
)

// withSupport returns a program with the test helpers and the implementations that
// its tests could use, or nil. A package is left out if merely to import it has an effect.
func withSupport(ctx context.Context, src lang.Source, program *load.Program, config load.Config, tests load.Tests) (*load.Program, error) {
	support := load.Support{
		Tests: tests, TestPath: src.TestPath, HelpsTests: src.Project.HelpsGoTests, IsPrinted: printer.IsOwnDoc, Without: map[string]bool{},
		Files: func() []string {
			files, _, _ := project.CodeFiles(src.Project.Root) // What cannot be listed offers nothing.
			return files
		},
	}
	for {
		wider, err := program.WithSupport(ctx, config, support)
		if err != nil || wider == nil || !leaveOutIntrusive(wider, support.Without) {
			return wider, err
		}
	}
}

// leaveOutIntrusive adds to a set the added packages that do something as they load,
// or that import one which does. It reports whether any was new to the set.
func leaveOutIntrusive(program *load.Program, without map[string]bool) (grew bool) {
	if len(program.Added) == 0 {
		return false
	}
	graph := reach.New(program, effects.New(program))
	for _, pkg := range program.Added {
		intrudes := pkg != program.Outside && graph.IntrudesAsItLoads(pkg)
		for imported := range packages.Postorder([]*packages.Package{pkg.Meta}) {
			intrudes = intrudes || without[imported.PkgPath]
		}
		if intrudes && !without[pkg.Meta.PkgPath] {
			trace.Printf("%s is left out, as to import it has an effect", pkg.Meta.PkgPath)
			without[pkg.Meta.PkgPath], grew = true, true
		}
	}
	return grew
}
