// Package generator writes tests by running the code under test.
package generator

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"assay/internal/engine/pipeline"
	"assay/internal/workspace/project"
)

// The kinds of test.
const (
	Unit        = pipeline.Unit
	Integration = pipeline.Integration
	Regression  = pipeline.Regression
	Behavioral  = pipeline.Behavioral
)

// DefaultCoverageTarget stands for a CoverageTarget of zero.
const DefaultCoverageTarget = pipeline.DefaultCoverageTarget

// DefaultMaxCallers stands for a MaxCallers of zero.
const DefaultMaxCallers = pipeline.DefaultMaxCallers

// A request and its parts. The engine's declarations say what each field means.
type (
	Request  = pipeline.Request
	Target   = pipeline.Target
	Progress = pipeline.Progress
)

// A result and its parts, which `assay gen --json` prints.
type (
	Result       = pipeline.Result
	TestFile     = pipeline.TestFile
	FixtureFile  = pipeline.FixtureFile
	Summary      = pipeline.Summary
	TargetResult = pipeline.TargetResult
	Unreached    = pipeline.Unreached
	Finding      = pipeline.Finding
	Difference   = pipeline.Difference
	FailingTest  = pipeline.FailingTest
	Update       = pipeline.Update
)

var allKinds = []string{Unit, Integration, Regression, Behavioral}

// Generate returns tests for the request's targets, each of which has passed
// under its project's own runner. It writes nothing outside scratch space.
//
// What keeps one function or file from being tested is reported in the result.
// The error is for a bad request, a cancellation, or when no file could be loaded.
func Generate(ctx context.Context, req Request) (*Result, error) {
	if err := check(req); err != nil {
		return nil, err
	}
	return pipeline.Run(ctx, req)
}

// check refuses a request whose values are out of range, or do not go together.
func check(req Request) error {
	unknownKind := slices.IndexFunc(req.Kinds, func(kind string) bool { return !slices.Contains(allKinds, kind) })
	switch {
	case len(req.Targets) == 0 && !req.Changed:
		return errors.New("nothing to test: name a file or a folder")
	case req.Framework != "" && project.Framework(req.Framework).Language() == "":
		return fmt.Errorf("unknown framework %q; use bun, vitest, jest, mocha, node, pytest or go", req.Framework)
	case !(req.CoverageTarget >= 0 && req.CoverageTarget <= 1): // NaN fails too.
		return fmt.Errorf("the coverage target must be from 0 to 1, not %v", req.CoverageTarget)
	case req.Budget < 0:
		return fmt.Errorf("the budget must be positive, not %s", req.Budget)
	case req.Jobs < 0:
		return fmt.Errorf("the number of jobs must be positive, not %d", req.Jobs)
	case req.Shards < 0 || req.Shards > 0 && (req.Shard < 1 || req.Shard > req.Shards):
		return fmt.Errorf("there is no shard %d of %d; shards count from 1", req.Shard, req.Shards)
	case unknownKind >= 0:
		return fmt.Errorf("unknown kind of test %q; use unit, integration, regression or behavioral", req.Kinds[unknownKind])
	case req.Call == "" && req.Expect+req.Raises != "":
		return errors.New("an expected result needs the call that should give it")
	case req.Call != "" && (req.Expect == "") == (req.Raises == ""):
		return errors.New("a call needs either the result that it should give or the error that it should raise")
	case req.Call != "" && (len(req.Targets) != 1 || req.Update || req.Changed):
		return errors.New("a call needs the one file that it calls into, and goes with neither update nor changed")
	}
	return nil
}
