// Package generator writes tests by running the code under test.
package generator

import (
	"context"

	"assay/internal/engine/pipeline"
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
	BrokenTest   = pipeline.BrokenTest
	Update       = pipeline.Update
)

// Generate returns tests for the request's targets, each of which has passed
// under its project's own runner. It writes nothing outside scratch space.
//
// What keeps one function or file from being tested is reported in the result.
// The error is for a bad request, a cancellation, or when no file could be loaded.
func Generate(ctx context.Context, req Request) (*Result, error) {
	if err := pipeline.Check(req); err != nil {
		return nil, err
	}
	return pipeline.Run(ctx, req)
}
