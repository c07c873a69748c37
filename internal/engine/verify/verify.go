// Package verify prints cases into a test file and runs that file with the
// project's own runner. Only what passes there is offered to the user.
package verify

import (
	"context"
	"slices"

	"assay/internal/engine/plan"
	"assay/internal/engine/session"
	"assay/internal/engine/testfile"
	"assay/internal/engine/trace"
	"assay/internal/runner"
)

// maxRuns bounds the runs that are spent on finding what spoils a file.
const maxRuns = 14

// Expectation is how a test must end to be offered.
type Expectation int

// The expectations.
const (
	Green  Expectation = iota
	Red                // it shows a change that was not meant
	Either             // the user spelled it out
)

// Failure is a test that is offered though it fails.
type Failure struct{ Name, Message string }

// Writer adds verified tests to one file.
type Writer struct {
	Session    *session.Session
	File       testfile.File
	NoFixtures bool
	// Expect holds the cases that need not be green.
	Expect map[*plan.Case]Expectation
	// Neighbours are the other test files that the new tests could disturb, the likeliest first.
	Neighbours []string

	runs     int
	rejected map[*plan.Case]string
	// before is a run of beforeFiles without the new tests.
	before      *runner.Report
	beforeFiles []string
	// unchecked says that some of the project's own tests took too long to run, and slow that all did.
	unchecked, slow bool
}

// Verified is a test file whose new tests have all ended as expected, just as it stands.
type Verified struct {
	// Content is nil if no test did.
	Content []byte
	Kept    map[*plan.Case]bool
	Failing []Failure
	// Rejected says why each of the other cases was left out.
	Rejected map[*plan.Case]string
	// Bypassed names the project's fixtures that could not run, and that the tests passed without.
	Bypassed []string
	// Unchecked says that some tests which the new ones could disturb were too slow to run.
	Unchecked bool
}

// Write prints and runs the groups, and again without any case that fails.
func (w *Writer) Write(ctx context.Context, groups []plan.Group) (Verified, error) {
	w.runs, w.rejected = 0, map[*plan.Case]string{}
	if len(w.Expect) > 0 {
		// A red test may crash the runner and hide the others, so those go first.
		if _, err := w.settle(ctx, without(groups, func(c *plan.Case) bool { return w.Expect[c] != Green })); err != nil {
			return Verified{}, err
		}
	}
	return w.settle(ctx, groups)
}

func (w *Writer) settle(ctx context.Context, groups []plan.Group) (Verified, error) {
	for {
		groups = without(groups, func(c *plan.Case) bool { return w.rejected[c] != "" })
		if len(groups) == 0 {
			return Verified{Rejected: w.rejected}, nil
		}
		result, err := w.attempt(ctx, groups)
		switch {
		case err != nil:
			return Verified{}, err
		case result.clean:
			return Verified{Content: result.content, Kept: result.kept, Failing: result.failing, Rejected: w.rejected, Bypassed: result.bypassed, Unchecked: w.unchecked}, nil
		case w.runs >= maxRuns:
			w.reject(groups, "the file did not settle after repeated runs")
		case result.broken != "":
			if err := w.isolate(ctx, groups, result.broken); err != nil {
				return Verified{}, err
			}
		}
	}
}

func without(groups []plan.Group, drop func(*plan.Case) bool) []plan.Group {
	var kept []plan.Group
	for _, g := range groups {
		g.Cases = slices.DeleteFunc(slices.Clone(g.Cases), drop)
		if len(g.Cases) > 0 {
			kept = append(kept, g)
		}
	}
	return kept
}

func (w *Writer) reject(groups []plan.Group, reason string) {
	for _, g := range groups {
		for _, c := range g.Cases {
			w.rejected[c] = reason
		}
	}
}

// isolate finds the groups that keep a file from loading, by halves, so that one
// bad function does not sink the others.
func (w *Writer) isolate(ctx context.Context, groups []plan.Group, reason string) error {
	if len(groups) == 1 || w.runs >= maxRuns-2 {
		w.reject(groups, reason)
		return nil
	}
	before := len(w.rejected)
	halves := [][]plan.Group{groups[:len(groups)/2], groups[len(groups)/2:]}
	var broken [2]string
	for i, half := range halves {
		result, err := w.attempt(ctx, half)
		if err != nil {
			return err
		}
		broken[i] = result.broken
	}
	if broken[0] != "" && broken[0] == broken[1] {
		// The same fault in both halves lies with the file, not with a group.
		w.reject(groups, reason)
		return nil
	}
	for i, half := range halves {
		if broken[i] != "" {
			if err := w.isolate(ctx, half, broken[i]); err != nil {
				return err
			}
		}
	}
	if len(w.rejected) == before {
		w.reject(halves[1], reason)
	}
	return nil
}

type attempt struct {
	content []byte
	kept    map[*plan.Case]bool
	failing []Failure
	clean   bool
	// bypassed is the runner's Report.Bypassed.
	bypassed []string
	// broken says why the file as a whole did not run.
	broken string
}

// attempt runs the groups once, and rejects the cases that fail by themselves.
func (w *Writer) attempt(ctx context.Context, groups []plan.Group) (attempt, error) {
	w.runs++
	d, err := w.draft(groups)
	if err != nil {
		return attempt{broken: "they could not be printed: " + err.Error()}, nil // One group may be to blame.
	}
	for _, g := range groups {
		for _, c := range g.Cases {
			if d.names[c] == "" {
				w.rejected[c] = "they could not be printed"
			}
		}
	}
	if len(d.names) == 0 {
		return attempt{}, nil
	}
	content, err := w.content(ctx, d)
	if err != nil {
		return attempt{}, err
	}
	report, harm, err := w.run(ctx, d, content)
	if err != nil {
		return attempt{}, err
	}
	result := w.judge(d, report)
	if result.clean && harm != "" {
		result = attempt{broken: harm}
	}
	result.bypassed = slices.Compact(slices.Sorted(slices.Values(report.Bypassed)))
	if result.content = content; !result.clean {
		trace.Printf("this file did not pass:\n%s\n%s", content, report.Output)
	}
	return result, nil
}
