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
	j, err := loneJob(ctx, selection{path: path, direct: true}, framework, nil)
	if err != nil {
		return 0, err
	}
	file, err := Open(ctx, lang.Source{Path: path, Project: j.project, TestPath: j.testPath}, j.private, Options{alone: true})
	if err != nil {
		return 0, j.private.mask(Outcome{Err: err}).Err
	}
	defer file.Close()
	return len(file.Unit.Targets), nil
}

// loneJob locates one file and its private neighbours, with no change to compare.
func loneJob(ctx context.Context, s selection, framework project.Framework, overlay lang.Overlay) (j job, err error) {
	j = job{selection: s}.located(framework)
	if j.err != nil {
		return j, j.err
	}
	j.private, err = newPrivateFinder(overlay).around(ctx, j.project)
	return j, err
}
