package pipeline

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"sync"

	"assay/internal/engine/changes"
	"assay/internal/secrets"
	"assay/internal/workspace/project"
)

const defaultCoverageTarget = 0.8

// Generate returns tests for the request's targets, each of which has passed
// under its project's own runner. It writes nothing outside scratch space.
//
// What keeps one function or file from being tested is reported in the result.
// The error is for a bad request, a cancellation, or when no file could be loaded.
func Generate(ctx context.Context, req Request) (*Result, error) {
	r, err := newRun(req)
	if err != nil {
		return nil, err
	}
	batches, err := r.batches(ctx)
	if err != nil {
		return nil, err
	}
	r.spareCores = 2*min(len(batches), r.Jobs) <= runtime.NumCPU()
	slots := make(chan struct{}, r.Jobs)
	var running sync.WaitGroup
	for _, batch := range batches {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			r.runBatch(ctx, batch)
		})
	}
	running.Wait()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	r.writePapers()
	return r.result()
}

// run is a request under way.
type run struct {
	Request
	jobs   []*job
	papers []*paper
	// changes is nil outside a git repository.
	changes *changes.Set
	// spareCores says that each file under way can have two.
	spareCores   bool
	secretsByDir map[string]*secrets.Set
	indexes      indexes

	mu sync.Mutex // guards the jobs' progress, and orders calls to Progress
}

func newRun(req Request) (*run, error) {
	switch {
	case len(req.Targets) == 0 && !req.Changed:
		return nil, errors.New("nothing to test: name a file or a folder")
	case req.Framework != "" && project.Framework(req.Framework).Language() == "":
		return nil, fmt.Errorf("unknown framework %q; use bun, vitest, jest, mocha, node, pytest or go", req.Framework)
	case !(req.CoverageTarget >= 0 && req.CoverageTarget <= 1): // NaN fails too.
		return nil, fmt.Errorf("the coverage target must be from 0 to 1, not %v", req.CoverageTarget)
	case req.Budget < 0:
		return nil, fmt.Errorf("the budget must be positive, not %s", req.Budget)
	case req.Jobs < 0:
		return nil, fmt.Errorf("the number of jobs must be positive, not %d", req.Jobs)
	case req.Shards < 0 || req.Shards > 0 && (req.Shard < 1 || req.Shard > req.Shards):
		return nil, fmt.Errorf("there is no shard %d of %d; shards count from 1", req.Shard, req.Shards)
	}
	if err := checkKinds(req); err != nil {
		return nil, err
	}
	if len(req.Targets) == 0 {
		req.Targets = []Target{{Path: "."}}
	}
	req.Dir = project.RealPath(req.Dir)
	if req.CoverageTarget == 0 {
		req.CoverageTarget = defaultCoverageTarget
	}
	if req.Jobs == 0 {
		req.Jobs = runtime.NumCPU()
	}
	overlay := map[string][]byte{}
	for path, text := range req.Overlay {
		overlay[project.RealPath(path)] = text
	}
	req.Overlay = overlay
	return &run{Request: req, secretsByDir: map[string]*secrets.Set{}}, nil
}

// runBatch works through files in turn, each seeing the tests of those before it.
func (r *run) runBatch(ctx context.Context, batch []*job) {
	overlay := r.Overlay
	for _, j := range batch {
		if j.err == nil && ctx.Err() == nil {
			j.err = r.generate(ctx, j, overlay)
		}
		j.maskSecrets()
		overlay = j.withOwnFiles(r, overlay)
		r.report(j, 1, "done")
	}
}

// withOwnFiles returns an overlay that also holds the files written so far.
func (j *job) withOwnFiles(r *run, overlay map[string][]byte) map[string][]byte {
	overlay = maps.Clone(overlay)
	for _, file := range j.files {
		overlay[r.absolute(file.Path)] = []byte(file.Content)
	}
	return overlay
}

func (r *run) report(j *job, fraction float64, message string) {
	if r.Progress == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	j.progress = max(j.progress, fraction)
	sum := 0.0
	for _, other := range r.jobs {
		sum += other.progress
	}
	r.Progress(Progress{File: r.relative(j.path), Message: message, Fraction: sum / float64(len(r.jobs))})
}

func (r *run) absolute(path string) string {
	if filepath.IsAbs(path) {
		return project.RealPath(path)
	}
	return project.RealPath(filepath.Join(r.Dir, filepath.FromSlash(path)))
}

func (r *run) relative(path string) string {
	if rel, err := filepath.Rel(r.Dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}
