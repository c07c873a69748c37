package verify

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"assay/internal/engine/session"
	"assay/internal/engine/trace"
	"assay/internal/proc"
	"assay/internal/runner"
	"assay/internal/tests"
)

const spoiledByOthers = "they pass alone, and not after the project's own tests, which leave state behind"

// run runs a draft's new tests, with those of the project's own that they could
// disturb. harm names one of those that no longer passes. The report is of the
// file's tests alone.
func (v *verifier) run(ctx context.Context, d draft, content []byte) (report *runner.Report, harm string, err error) {
	names := slices.Compact(slices.Sorted(maps.Values(d.names)))
	run := session.TestRun{Path: v.File.Path, Content: content, Race: d.concurrent, Served: d.listens}
	for c := range d.names {
		run.Served = run.Served || c.Served
	}
	if len(v.Neighbours) > 0 || v.File.Text != "" {
		report, harm, err = v.runBeside(ctx, run, names)
		if err != nil || report != nil && v.isComplete(report, names) && report.Count(runner.Failed) == 0 {
			return report, harm, err
		}
	}
	if v.File.Text != "" {
		run.Names = names
	}
	alone, err := v.Session.RunTests(ctx, run)
	if err == nil && report != nil {
		failBeside(alone, report)
	}
	return alone, harm, err
}

// failBeside fails the tests that pass alone, and fail beside the project's own.
func failBeside(alone, together *runner.Report) {
	for i, test := range alone.Tests {
		failed := slices.ContainsFunc(together.Tests, func(t runner.Test) bool { return t.Name == test.Name && t.Status == runner.Failed })
		if failed && test.Status == runner.Passed {
			alone.Tests[i].Status, alone.Tests[i].Message = runner.Failed, spoiledByOthers
		}
	}
}

// isComplete reports whether a run got to each of the names, with no fault outside a test.
func (v *verifier) isComplete(report *runner.Report, names []string) bool {
	ran := map[string]bool{}
	for _, test := range report.Tests {
		if test.Status != runner.Skipped {
			ran[v.printedName(test, names)] = true
		}
	}
	return len(report.LoadErrors) == 0 && !slices.ContainsFunc(names, func(name string) bool { return !ran[name] })
}

// printedName returns the one of the printed names that a result belongs to, or "".
func (v *verifier) printedName(test runner.Test, names []string) string {
	return tests.RunOf(v.Session.Source.Project.Language, names, test.Name)
}

// runBeside runs the file ahead of its neighbours, where they meet all that it
// leaves behind, and then in the place that its name gives it. The report has
// only the added tests, and is nil if the project's own are too slow to run.
func (v *verifier) runBeside(ctx context.Context, run session.TestRun, added []string) (report *runner.Report, harm string, err error) {
	for _, first := range []bool{true, false} {
		if report, err = v.runTogether(ctx, run, first); report == nil {
			return nil, "", err
		}
		if harm, err = v.harmIn(ctx, report, run, added); err != nil {
			return nil, "", err
		}
		orderHeld := len(report.Tests) > 0 && report.Tests[0].File == v.File.Path
		othersPrecede := slices.ContainsFunc(v.Neighbours, func(path string) bool { return path < v.File.Path })
		report.Tests = slices.DeleteFunc(report.Tests, func(t runner.Test) bool { return !v.isAdded(t, added) })
		if harm != "" || report.Count(runner.Passed) < len(added) || !orderHeld || !othersPrecede {
			break
		}
	}
	return report, harm, nil
}

func (v *verifier) isAdded(test runner.Test, added []string) bool {
	return v.printedName(test, added) != "" && !slices.Contains(v.Neighbours, test.File)
}

// runTogether runs the whole file with its neighbours. It drops for good the
// neighbours that do not load here, and the furthest ones while the run is too slow.
func (v *verifier) runTogether(ctx context.Context, run session.TestRun, first bool) (*runner.Report, error) {
	run.Own = true
	for !v.slow {
		run.Files = append([]string{v.File.Path}, slices.Sorted(slices.Values(v.Neighbours))...)
		if !first {
			slices.Sort(run.Files)
		}
		report, err := v.Session.RunTests(ctx, run)
		switch {
		case errors.Is(err, proc.ErrTime):
			trace.Printf("%s and %d neighbours take too long", v.File.Path, len(v.Neighbours))
			v.slow, v.unchecked = len(v.Neighbours) == 0, true
			v.Neighbours = v.Neighbours[:len(v.Neighbours)/8]
		case err != nil:
			return nil, err
		default:
			dropped, err := v.dropUnloadable(ctx, report, run)
			if err != nil {
				return nil, err
			}
			if !dropped {
				return report, nil
			}
		}
	}
	return nil, nil
}

// dropUnloadable drops the neighbours that fail to load with the file as it was.
// Some runners run nothing at all after such a failure.
func (v *verifier) dropUnloadable(ctx context.Context, report *runner.Report, run session.TestRun) (dropped bool, err error) {
	if len(report.LoadErrors) == 0 || len(v.Neighbours) == 0 {
		return false, nil
	}
	before, err := v.asItWas(ctx, run)
	if before == nil {
		return false, err
	}
	count := len(v.Neighbours)
	v.Neighbours = slices.DeleteFunc(slices.Clone(v.Neighbours), func(path string) bool {
		return slices.ContainsFunc(before.LoadErrors, func(e runner.LoadError) bool { return e.File == path || len(before.Tests) == 0 })
	})
	return len(v.Neighbours) < count, nil
}

// asItWas runs the same files without the new tests. It returns nil if that is too slow.
func (v *verifier) asItWas(ctx context.Context, run session.TestRun) (*runner.Report, error) {
	run.Content, run.Files = v.File.Original, slices.Sorted(slices.Values(v.Neighbours))
	if v.File.Original != nil {
		run.Files = append([]string{v.File.Path}, run.Files...)
	}
	if len(run.Files) == 0 {
		return nil, nil
	}
	if v.before != nil && slices.Equal(v.beforeFiles, run.Files) {
		return v.before, nil
	}
	run.Own = true
	report, err := v.Session.RunTests(ctx, run)
	if errors.Is(err, proc.ErrTime) {
		v.unchecked = true
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	v.before, v.beforeFiles = report, run.Files
	return report, nil
}

// harmIn looks for an old test that failed in a run, and passes without the new ones.
func (v *verifier) harmIn(ctx context.Context, report *runner.Report, run session.TestRun, added []string) (string, error) {
	failed := slices.DeleteFunc(slices.Clone(report.Tests), func(t runner.Test) bool { return t.Status != runner.Failed || v.isAdded(t, added) })
	if len(failed) == 0 && len(report.LoadErrors) == 0 {
		return "", nil
	}
	before, err := v.asItWas(ctx, run)
	if before == nil {
		return "", err
	}
	if len(report.LoadErrors) > len(before.LoadErrors) {
		return "they do not load together with the project's own tests, which load without them", nil
	}
	for _, test := range failed {
		// Tests may share a name, and then all must have passed.
		namesakes := slices.DeleteFunc(slices.Clone(before.Tests), func(t runner.Test) bool { return t.Name != test.Name || t.File != test.File })
		if len(namesakes) > 0 && !slices.ContainsFunc(namesakes, func(t runner.Test) bool { return t.Status != runner.Passed }) {
			return v.harmTo(test), nil
		}
	}
	return "", nil
}

func (v *verifier) harmTo(test runner.Test) string {
	place := "the same file"
	if test.File != v.File.Path {
		place = filepath.Base(test.File)
	}
	return fmt.Sprintf("they would break %q in %s, which depends on the order of imports or on state that they change; give it its own set-up", test.Name, place)
}
