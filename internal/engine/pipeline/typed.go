package pipeline

import (
	"context"
	"errors"
	"slices"
	"time"

	"assay/internal/engine/choose"
	"assay/internal/engine/lang"
	"assay/internal/fault"
	"assay/internal/workspace/project"
)

// exampleTime is for a search that a user waits on with an empty prompt.
const exampleTime = time.Second

// alone returns the task of a request's one target, with no change to compare.
func (req Request) alone(ctx context.Context) (t task, err error) {
	req = req.withDefaults()
	t = task{req: req, options: Options{Unconfined: req.Unconfined, Budget: exampleTime}, links: newIndexes(req.Overlay)}
	wanted := selection{path: req.absolute(req.Targets[0].Path), wanted: req.Targets, direct: true}
	t.job, err = loneJob(ctx, wanted, project.Framework(req.Framework), req.Overlay)
	return t, err
}

// ExampleCall returns a call of a request's one target in a form that Request.Call takes, or "".
func ExampleCall(ctx context.Context, req Request) (example string, err error) {
	t, err := req.alone(ctx)
	if err != nil {
		return "", err
	}
	_, err = t.withFile(ctx, project.Unit, func(l loaded, ctx context.Context) (Outcome, error) {
		found, err := l.file.Search(ctx, l.targets[:1], nil, nil)
		if err != nil {
			return Outcome{}, err
		}
		bySteps := func(a, b *choose.Case) int { return a.Plan.Focus - b.Plan.Focus }
		for _, c := range slices.SortedStableFunc(slices.Values(found.Reports[0].Cases), bySteps) {
			bare := c.Plan
			bare.Mocks = nil
			text := l.file.Module.CallText(bare)
			if _, err := l.file.Module.ParseCall(text); err == nil {
				example = text
				break
			}
		}
		return Outcome{}, nil
	})
	return example, t.private.mask(Outcome{Err: err}).Err
}

// CheckTyped reads a request's Call and its Expect, if it has one, and runs neither. What is wrong with them is a RequestError.
func CheckTyped(ctx context.Context, req Request) (err error) {
	defer fault.Catch(&err)
	t, err := req.alone(ctx)
	if err != nil {
		return err
	}
	source := lang.Source{Path: t.path, Project: t.project, Overlay: t.req.Overlay, TestPath: t.testPath}
	file, err := Open(ctx, source, t.private, t.options)
	if err != nil {
		return t.private.mask(Outcome{Err: err}).Err
	}
	tests, _ := source.Read(t.testPath) // A missing file is an empty one.
	defer file.Suspend(string(tests))
	_, err = file.Module.ParseCall(req.Call)
	if err == nil && req.Expect != "" {
		_, err = file.Module.ParseValue(req.Expect)
	}
	if err != nil {
		return errors.Join(context.Cause(ctx), RequestError{err})
	}
	return nil
}
