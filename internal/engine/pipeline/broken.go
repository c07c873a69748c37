package pipeline

import (
	"cmp"
	"context"
	"slices"

	"assay/internal/engine/session"
	"assay/internal/engine/trace"
	"assay/internal/engine/verify"
	"assay/internal/tests"
)

// broken runs the nearest tests that reach the targets, and lists those that fail. Unless a result
// differs from the base's, it leaves out one that ends in an error, as it may only miss what confinement denies.
func (l loaded) broken(ctx context.Context, differs bool) (found []BrokenTest, err error) {
	reaching, err := l.reachingTargets(ctx)
	if len(reaching) == 0 {
		return nil, err
	}
	files, _ := l.filesOf(reaching)
	l.options.report("running the tests that it has", verifyingAt)
	report, err := l.file.RunTests(ctx, session.TestRun{Path: l.testFile.Path, Content: l.testFile.Original, Files: files, Own: true})
	if err != nil {
		trace.Printf("the tests that it has did not run: %v", err)
		return nil, context.Cause(ctx)
	}
	for _, test := range report.Failures() {
		isIt := func(r reacher) bool {
			return r.path == test.File && (tests.IsUnder(l.project.Language, r.name, test.Name) || tests.Names(r.path, r.name, test.Name))
		}
		if slices.ContainsFunc(reaching, isIt) && (differs || !verify.Raised(test.Message)) {
			found = append(found, BrokenTest{Path: test.File, Line: test.Line, Name: test.Name})
		}
	}
	slices.SortStableFunc(found, func(a, b BrokenTest) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	return found, nil
}
