package python

import (
	"context"
	"path/filepath"

	"assay/internal/engine/lang"
	"assay/internal/engine/observed"
	"assay/internal/engine/plan"
	pyworker "assay/internal/engine/python/worker"
)

// Observe is that of a lang.Observer.
func (m *module) Observe(ctx context.Context, run lang.Observing) (*plan.Observation, error) {
	request := observed.Request{Record: filepath.Join(run.Scratch, "record"), Mutants: append([]int{}, run.Mutants...), Seconds: run.Trials.Seconds()}
	spec, key, err := pyworker.UnpackObserver(m.Module.Module, workerFiles, run, request)
	if err != nil {
		return nil, err
	}
	if _, _, err := run.Run(ctx, spec, 0); err != nil {
		return nil, err
	}
	// The exit code may be a mutant's doing. The record itself says whether every test ran.
	lines, err := observed.Read[observed.Line](request.Record)
	if len(lines) == 0 {
		lines = []observed.Line{{Failed: true}}
	}
	return key.Sum(lines, run.Mutants), err
}
