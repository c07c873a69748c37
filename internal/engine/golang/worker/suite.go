package worker

import (
	"context"
	"path/filepath"

	"assay/internal/engine/golang/rewrite"
	"assay/internal/engine/golang/types/effects"
	"assay/internal/engine/golang/types/load"
)

// Suite is a package's own tests, built against its rewritten source. That they
// still pass shows that the rewrite keeps the code's meaning.
type Suite struct {
	// Binary is the test program, to be run in the package's folder.
	Binary          string
	Probes, Mutants int
	// Simplified counts the declarations that only compiled with a plainer rewrite.
	Simplified int
}

// BuildSuite builds the tests of the package that holds a source file, with
// that file's mutants compiled in and switched off. It runs none of the code.
func BuildSuite(ctx context.Context, path, scratch string) (Suite, error) {
	tools, err := FindToolchain("")
	if err != nil {
		return Suite{}, err
	}
	program, err := load.Load(ctx, path, load.Config{Env: tools.Env})
	if err != nil {
		return Suite{}, err
	}
	b, err := NewBuild(tools, program, effects.New(program), scratch)
	if err != nil {
		return Suite{}, err
	}
	binary := filepath.Join(scratch, "suite.exe")
	rewritten, err := b.compile(ctx, func(*rewrite.Result) {}, "test", "-c", "-vet=off", "-ldflags=-checklinkname=0", "-o", binary, ".")
	if err != nil {
		return Suite{}, err
	}
	return Suite{binary, len(rewritten.Probes), len(rewritten.Mutants), len(b.options.Levels)}, nil
}
