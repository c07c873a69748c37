// Package verify prints cases into a test file and runs that file with the
// project's own runner. Only what passes there is offered to the user.
package verify

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assay/generator/internal/plan"
	"assay/generator/internal/session"
	"assay/generator/internal/testfile"
	"assay/generator/internal/trace"
	"assay/internal/runner"
)

// maxRuns bounds the runs that are spent on finding what spoils a file.
const maxRuns = 14

// Writer adds verified tests to one file.
type Writer struct {
	Session    *session.Session
	File       testfile.File
	NoFixtures bool

	runs     int
	rejected map[*plan.Case]string
}

// Verified is a test file whose new tests have all passed, just as it stands.
type Verified struct {
	// Content is nil if no test passed.
	Content []byte
	Passed  map[*plan.Case]bool
	// Rejected says why each of the other cases was left out.
	Rejected map[*plan.Case]string
}

// Write prints and runs the groups, and again without any case that fails.
func (w *Writer) Write(ctx context.Context, groups []plan.Group) (Verified, error) {
	w.runs, w.rejected = 0, map[*plan.Case]string{}
	for {
		groups = w.remaining(groups)
		if len(groups) == 0 {
			return Verified{Rejected: w.rejected}, nil
		}
		result, err := w.attempt(ctx, groups)
		switch {
		case err != nil:
			return Verified{}, err
		case result.clean:
			return Verified{Content: result.content, Passed: result.passed, Rejected: w.rejected}, nil
		case w.runs >= maxRuns:
			w.reject(groups, "the file did not settle after repeated runs")
		case result.broken != "":
			if err := w.isolate(ctx, groups, result.broken); err != nil {
				return Verified{}, err
			}
		}
	}
}

func (w *Writer) remaining(groups []plan.Group) []plan.Group {
	var kept []plan.Group
	for _, g := range groups {
		g.Cases = slices.DeleteFunc(slices.Clone(g.Cases), func(c *plan.Case) bool { return w.rejected[c] != "" })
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
	passed  map[*plan.Case]bool
	clean   bool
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
	var only []string
	if w.File.Text != "" {
		// The file's own tests may be slow, or need what confinement denies.
		only = slices.Sorted(maps.Values(d.names))
	}
	report, err := w.Session.RunTests(ctx, w.File.Path, content, slices.Compact(only))
	if err != nil {
		return attempt{}, err
	}
	result := w.judge(d, report)
	if result.content = content; !result.clean {
		trace.Printf("this file did not pass:\n%s\n%s", content, report.Output)
	}
	return result, nil
}

func (w *Writer) judge(d draft, report *runner.Report) attempt {
	framework := w.Session.Source.Project.Framework
	if len(report.LoadErrors) > 0 {
		return attempt{broken: fmt.Sprintf("the test file does not load under %s: %s", framework, summary(report.LoadErrors[0].Message))}
	}
	tests := map[string]runner.Test{}
	for _, test := range report.Tests {
		if old, repeated := tests[test.Name]; !repeated || old.Status == runner.Passed {
			tests[test.Name] = test
		}
	}
	result := attempt{passed: map[*plan.Case]bool{}}
	var missing []*plan.Case
	for c, name := range d.names {
		switch test, ran := tests[name]; {
		case !ran:
			trace.Printf("the runner did not report %q", name)
			missing = append(missing, c)
		case test.Status == runner.Passed:
			result.passed[c] = true
		default:
			trace.Printf("%q did not pass: %s", name, test.Message)
			w.rejected[c] = fmt.Sprintf("they fail under %s: %s", framework, summary(test.Message))
		}
	}
	if len(missing) == len(d.names) {
		return attempt{broken: fmt.Sprintf("%s did not run the new tests: %s", framework, summary(report.Output))}
	}
	// A test that crashes the runner hides those after it, which get another chance.
	if len(result.passed)+len(missing) == len(d.names) {
		for _, c := range missing {
			w.rejected[c] = fmt.Sprintf("%s did not report them", framework)
		}
	}
	result.clean = len(result.passed) == len(d.names)
	return result
}

// summary returns the start of a message, on one line.
func summary(message string) string {
	chars := []rune(strings.Join(strings.Fields(message), " "))
	if len(chars) > 300 {
		return string(chars[:300]) + "..."
	}
	return string(chars)
}
