package pipeline

import (
	"context"

	"assay/internal/engine/lang"
	"assay/internal/fault"
	"assay/internal/workspace/project"
)

// TryLoading loads a source file as a search would, confined, and returns the number of its targets.
func TryLoading(ctx context.Context, path string, framework project.Framework) (targets int, err error) {
	defer fault.Catch(&err)
	j := job{selection: selection{path: path, direct: true}}.located(framework)
	if j.err != nil {
		return 0, j.err
	}
	private, err := newPrivateFinder(nil).around(ctx, j.project)
	if err != nil {
		return 0, err
	}
	file, err := Open(ctx, lang.Source{Path: path, Project: j.project, TestPath: j.testPath}, private, Options{alone: true})
	if err != nil {
		return 0, private.mask(Outcome{Err: err}).Err
	}
	defer file.Close()
	return len(file.Unit.Targets), nil
}
