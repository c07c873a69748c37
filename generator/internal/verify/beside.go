package verify

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"assay/generator/internal/trace"
	"assay/internal/runner"
)

// wholeFileLimit bounds a run that includes the file's own tests, which may be
// slow, or wait for what confinement denies.
const wholeFileLimit = 10 * time.Second

// run runs a draft's new tests. If they could disturb the file's own, those run
// too, and harm names one that no longer passes.
func (w *Writer) run(ctx context.Context, d draft, content []byte) (report *runner.Report, harm string, err error) {
	if w.File.Text == "" {
		report, err = w.Session.RunTests(ctx, w.File.Path, content, nil)
		return report, "", err
	}
	names := slices.Compact(slices.Sorted(maps.Values(d.names)))
	if d.intrudes {
		if report, err = w.runWhole(ctx, content); err == nil && report != nil {
			harm, err = w.harmIn(ctx, report, names)
		}
		if err != nil || report != nil && isComplete(report, names) {
			return report, harm, err
		}
	}
	report, err = w.Session.RunTests(ctx, w.File.Path, content, names)
	return report, harm, err
}

// isComplete reports whether a run got to each of the names, with no fault outside a test.
func isComplete(report *runner.Report, names []string) bool {
	return len(report.LoadErrors) == 0 && !slices.ContainsFunc(names, func(name string) bool {
		return !slices.ContainsFunc(report.Tests, func(t runner.Test) bool { return t.Name == name && t.Status != runner.Skipped })
	})
}

// runWhole runs all of a file's tests. It returns no report once they have proved too slow.
func (w *Writer) runWhole(ctx context.Context, content []byte) (*runner.Report, error) {
	if w.slow {
		return nil, nil
	}
	bounded, cancel := context.WithTimeout(ctx, wholeFileLimit)
	defer cancel()
	report, err := w.Session.RunOwnTests(bounded, w.File.Path, content)
	if err != nil && ctx.Err() == nil && errors.Is(bounded.Err(), context.DeadlineExceeded) {
		trace.Printf("the tests that %s has take over %s, so they are left out", w.File.Path, wholeFileLimit)
		w.slow = true
		return nil, nil
	}
	return report, err
}

// harmIn looks for an old test that failed in a run, and passes in the file as it was.
func (w *Writer) harmIn(ctx context.Context, report *runner.Report, added []string) (_ string, err error) {
	for _, test := range report.Tests {
		if test.Status != runner.Failed || slices.Contains(added, test.Name) {
			continue
		}
		if w.before == nil {
			if w.before, err = w.runWhole(ctx, w.File.Original); w.before == nil {
				return "", err
			}
		}
		// Tests may share a name, and then all must have passed.
		namesakes := slices.DeleteFunc(slices.Clone(w.before.Tests), func(t runner.Test) bool { return t.Name != test.Name })
		if len(namesakes) > 0 && !slices.ContainsFunc(namesakes, func(t runner.Test) bool { return t.Status != runner.Passed }) {
			return fmt.Sprintf("they would break %q in the same file, which depends on the order of imports or tests; "+
				"give it its own set-up, or its own file", test.Name), nil
		}
	}
	return "", nil
}
