// Package verify prints cases into a test file and runs that file with the
// project's own runner, while its linters and type checkers judge it. Only what passes is offered to the user.
package verify

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"assay/internal/engine/plan"
	"assay/internal/engine/session"
	"assay/internal/engine/testfile"
	"assay/internal/engine/trace"
	"assay/internal/english"
	"assay/internal/runner"
)

// maxRuns bounds the runs that are spent on finding what spoils a file.
const maxRuns = 14

const repeated = "they repeat other tests"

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

// Request says which file to add tests to, and how they must end.
type Request struct {
	Session    *session.Session
	File       testfile.File
	NoFixtures bool
	// Expect holds the cases that need not be green.
	Expect map[*plan.Case]Expectation
	// Neighbours are the other test files that the new tests could disturb, the likeliest first.
	Neighbours []string
}

// verifier is one call of Run. It narrows its own copy of the request's neighbours.
type verifier struct {
	Request
	runs     int
	rejected map[*plan.Case]string
	// header is the licence comment of a new file.
	header string
	checks *checks
	// objected counts the rejected cases by the checker's objection.
	objected map[string]int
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
	// Names has the name that the runner gives each of those.
	Names   map[*plan.Case]string
	Failing []Failure
	// Rejected says why each of the other cases was left out.
	Rejected map[*plan.Case]string
	// Bypassed names the project's fixtures that could not run, and that the tests passed without.
	Bypassed []string
	// Unchecked says that some tests which the new ones could disturb were too slow to run.
	Unchecked bool
	// Notes say which of the project's checkers could not judge the file, and what the others objected to.
	Notes []string
}

// Run prints and runs the groups, and again without any case that fails.
func Run(ctx context.Context, req Request, groups []plan.Group) (Verified, error) {
	v := &verifier{Request: req, rejected: map[*plan.Case]string{}, checks: newChecks(req.Session, req.File), objected: map[string]int{}}
	if src := req.Session.Source; req.File.Text == "" {
		v.header = src.Project.Header(src.Overlay, src.Path, req.File.Path)
	}
	if len(v.Expect) > 0 {
		// A red test may crash the runner and hide the others, so those go first.
		if _, err := v.untilClean(ctx, without(groups, func(c *plan.Case) bool { return v.Expect[c] != Green })); err != nil {
			return Verified{}, err
		}
	}
	return v.untilClean(ctx, groups)
}

// untilClean runs the groups without the rejected cases, until a run rejects no more.
func (v *verifier) untilClean(ctx context.Context, groups []plan.Group) (Verified, error) {
	for {
		for _, g := range groups {
			if reason := v.rejected[g.Lead]; reason != "" && reason != repeated {
				v.reject([]plan.Group{g}, reason)
			}
		}
		groups = without(groups, func(c *plan.Case) bool { return v.rejected[c] != "" })
		if len(groups) == 0 {
			return Verified{Rejected: v.rejected}, nil
		}
		result, err := v.attempt(ctx, groups)
		switch {
		case err != nil:
			return Verified{}, err
		case result.clean:
			result.Rejected, result.Unchecked = v.rejected, v.unchecked
			result.Notes = append(v.notes(), result.Notes...)
			return result.Verified, nil
		case v.runs >= maxRuns:
			v.reject(groups, "each run of the file failed others of them")
		case result.broken != "":
			if err := v.isolate(ctx, groups, result.broken); err != nil {
				return Verified{}, err
			}
		}
	}
}

func (v *verifier) notes() []string {
	notes := slices.Clone(v.checks.notes)
	for _, objection := range slices.Sorted(maps.Keys(v.objected)) {
		notes = append(notes, fmt.Sprintf("left out %s that %s", english.Count(v.objected[objection], "test"), objection))
	}
	return notes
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

func (v *verifier) reject(groups []plan.Group, reason string) {
	for _, g := range groups {
		for _, c := range g.Cases {
			v.rejected[c] = reason
		}
	}
}

// isolate finds the groups that keep a file from loading, by halves, so that one
// bad function does not sink the others.
func (v *verifier) isolate(ctx context.Context, groups []plan.Group, reason string) error {
	if len(groups) == 1 || v.runs >= maxRuns-2 {
		v.reject(groups, reason)
		return nil
	}
	before := len(v.rejected)
	halves := [][]plan.Group{groups[:len(groups)/2], groups[len(groups)/2:]}
	var broken [2]string
	for i, half := range halves {
		result, err := v.attempt(ctx, half)
		if err != nil {
			return err
		}
		broken[i] = result.broken
	}
	if broken[0] != "" && broken[0] == broken[1] {
		// The same fault in both halves lies with the file, not with a group.
		v.reject(groups, reason)
		return nil
	}
	for i, half := range halves {
		if broken[i] != "" {
			if err := v.isolate(ctx, half, broken[i]); err != nil {
				return err
			}
		}
	}
	if len(v.rejected) == before {
		v.reject(halves[1], reason)
	}
	return nil
}

type attempt struct {
	Verified
	// clean says that every test ended as expected.
	clean bool
	// broken says why the file as a whole did not run.
	broken string
}

// attempt runs the groups once, and rejects the cases that fail by themselves.
func (v *verifier) attempt(ctx context.Context, groups []plan.Group) (attempt, error) {
	v.runs++
	d, err := v.written(ctx, groups)
	if err != nil {
		return attempt{broken: "they could not be printed: " + err.Error()}, nil // One group may be to blame.
	}
	for _, g := range groups {
		for _, c := range g.Cases {
			if slices.Contains(d.present, c) {
				v.rejected[c] = repeated
			} else if d.names[c] == "" {
				v.rejected[c] = "they could not be printed"
			}
		}
	}
	if len(d.names) == 0 {
		return attempt{}, nil
	}
	ran, err := v.review(ctx, d)
	if err != nil || ran == nil {
		return attempt{}, err
	}
	report, content, harm := ran.report, ran.content, ran.harm
	result := v.judge(d, report)
	if refusal := ownTypeError(report, v.File, content); result.broken != "" && refusal != "" {
		result.broken = refusal
	}
	if result.clean && harm != "" {
		result = attempt{broken: harm}
	}
	result.Bypassed = slices.Compact(slices.Sorted(slices.Values(report.Bypassed)))
	result.Content, result.Notes = content, ran.overruled
	if !result.clean {
		trace.Printf("this file did not pass: %s\n%s", result.broken, content)
	}
	return result, nil
}
