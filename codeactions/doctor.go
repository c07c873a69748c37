package codeactions

import (
	"context"

	"assay/internal/confine"
	"assay/internal/doctor"
	"assay/internal/engine/pipeline"
	"assay/internal/workspace/project"
)

// Doctor says what was detected at a path, and answers whether all that is needed is there.
// With load it also tries to load a source of each project, which runs the project's code, confined.
func (s Session) Doctor(ctx context.Context, path string, load bool) (*doctor.Report, Outcome, error) {
	framework := project.Framework(s.Settings.Framework)
	var loader doctor.Loader
	if load {
		loader = func(path string) (int, error) { return pipeline.TryLoading(ctx, path, framework) }
	}
	report, err := doctor.Examine(s.path(path), s.Dir, project.Options{Framework: framework}, confine.Probe(), loader)
	if err != nil {
		return nil, Outcome{}, err
	}
	return report, Outcome{Answer: answer(report.OK), Report: report.Text()}, nil
}
