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

// The request, its result and their parts.
type (
	Request            = pipeline.Request
	Target             = pipeline.Target
	Progress           = pipeline.Progress
	Result             = pipeline.Result
	TestFile           = pipeline.TestFile
	FixtureFile        = pipeline.FixtureFile
	Summary            = pipeline.Summary
	TargetResult       = pipeline.TargetResult
	Unreached          = pipeline.Unreached
	Finding            = pipeline.Finding
	Difference         = pipeline.Difference
	FailingTest        = pipeline.FailingTest
	Update             = pipeline.Update
	TestGeneratorInput = pipeline.TestGeneratorInput
	Modification       = pipeline.Modification
	TestOptions        = pipeline.TestOptions
)

// Generate returns tests for the request's targets.
func Generate(ctx context.Context, req Request) (*Result, error) { return pipeline.Generate(ctx, req) }

// ParseInput reads a TestGeneratorInput from JSON.
func ParseInput(data []byte) (TestGeneratorInput, error) { return pipeline.ParseInput(data) }
