package generator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"assay/internal/engine/lang"
	"assay/internal/engine/pipeline"
	"assay/internal/workspace/project"
)

const defaultCoverageTarget = 0.8

var allKinds = []string{Unit, Integration, Regression, Behavioral}

// Generate returns tests for the request's targets, each of which has passed
// under its project's own runner. It writes nothing outside scratch space.
//
// What keeps one function or file from being tested is reported in the result.
// The error is for a bad request, a cancellation, or when no file could be loaded.
func Generate(ctx context.Context, req Request) (*Result, error) {
	if err := req.check(); err != nil {
		return nil, err
	}
	request := req.forPipeline()
	result, err := pipeline.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	return collect(request.Scope.Dir, result)
}

// check refuses a request whose values are out of range, or do not go together.
func (req Request) check() error {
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

// forPipeline fills in the defaults, and follows symbolic links.
func (req Request) forPipeline() pipeline.Request {
	request := pipeline.Request{
		Scope: pipeline.Scope{
			Dir: pipeline.Dir(project.RealPath(req.Dir)), Overlay: lang.Overlay{}, FromInput: req.fromInput,
			Changed: req.Changed, Base: req.Base, Framework: project.Framework(req.Framework), Shard: req.Shard, Shards: req.Shards,
		},
		Goal: pipeline.Goal{
			Kinds: req.Kinds, Description: req.Description, Accept: req.Accept, Update: req.Update,
			Given:    pipeline.Given{Call: req.Call, Expect: req.Expect, Raises: req.Raises},
			Coverage: cmp.Or(req.CoverageTarget, defaultCoverageTarget), NoFixtures: req.NoFixtures,
		},
		Options: pipeline.Options{Seed: req.Seed, Budget: req.Budget, Unconfined: req.Unconfined},
		Jobs:    cmp.Or(req.Jobs, runtime.NumCPU()),
	}
	if len(req.Targets) == 0 {
		req.Targets = []Target{{Path: "."}}
	}
	for _, target := range req.Targets {
		request.Scope.Targets = append(request.Scope.Targets, pipeline.Target(target))
	}
	for path, text := range req.Overlay {
		request.Scope.Overlay[project.RealPath(path)] = text
	}
	if req.Progress != nil {
		request.Progress = func(path, message string, fraction float64) {
			req.Progress(Progress{File: request.Scope.Dir.Relative(path), Message: message, Fraction: fraction})
		}
	}
	return request
}
