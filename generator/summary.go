package generator

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/generator/internal/search"
	"assay/generator/internal/trace"
	"assay/generator/internal/verify"
)

// summarize measures the tests that passed, and fills in the job's result.
func (f *fileRun) summarize(verified verify.Verified) {
	var all []*search.Case
	for _, report := range f.reports {
		offered := report.Cases
		report.Cases = slices.DeleteFunc(slices.Clone(offered), func(c *search.Case) bool { return !verified.Passed[&c.Case] })
		if len(offered) > 0 && len(report.Cases) == 0 {
			report.Obstacle = "tests were found, but " + verified.Rejected[&offered[0].Case] + "; check that the project's own tests run, with `assay doctor`"
		}
		all = slices.Concat(all, report.Cases, f.have[report])
	}
	tally := f.search.Measure(all)
	for _, report := range f.reports {
		f.targets = append(f.targets, f.targetResult(report, tally))
		for _, finding := range report.Findings {
			f.findings = append(f.findings, f.finding(report, finding))
		}
	}
	if f.figures = tally.Of(f.reports...); f.wholeFile() {
		f.figures = tally.File()
	}
	trace.Printf("figures: %s", f.figures)
	if verified.Content == nil {
		return
	}
	f.files = append(f.files, TestFile{
		Path: f.relative(f.testPath), Content: string(verified.Content), Type: "unit",
		Coverage: share(f.figures.LinesCovered, f.figures.Lines), Previous: f.writer.File.Original,
	})
	if !f.project.Collects(f.testPath) {
		f.recommendations = append(f.recommendations, fmt.Sprintf(
			"%s: the project's test command may not collect this file; add it there, or set test.location in assay.toml", f.relative(f.testPath)))
	}
}

func (f *fileRun) targetResult(report *search.Report, tally *search.Tally) TargetResult {
	figures := tally.Of(report)
	result := TargetResult{
		File: f.relative(f.path), Symbol: report.Target.Symbol, Tests: len(report.Cases),
		LineCoverage: share(figures.LinesCovered, figures.Lines), BranchCoverage: share(figures.BranchesCovered, figures.Branches),
		Mutants: figures.Mutants, MutantsKilled: figures.MutantsKilled,
	}
	if report.Obstacle != "" && len(report.Cases) == 0 && (len(f.have[report]) == 0 || f.lines() != nil) {
		result.Skipped = &report.Obstacle
		if figures.LinesCovered == 0 {
			result.LineCoverage, result.BranchCoverage = 0, 0
		}
		return result
	}
	if f.lines() != nil {
		return result
	}
	for _, gap := range tally.Gaps(report) {
		result.Unreached = append(result.Unreached, Unreached(gap))
	}
	f.recommend(result)
	return result
}

// recommend says what keeps a function short of its coverage target.
func (f *fileRun) recommend(result TargetResult) {
	goal, kind, reached := f.CoverageTarget, "the target of", result.LineCoverage
	if f.project.IsCritical(f.path) {
		goal, kind, reached = 1, "a critical path's", min(result.LineCoverage, result.BranchCoverage)
	}
	if reached >= goal {
		return
	}
	text := fmt.Sprintf("%s: %s reaches %d%%, short of %s %.0f%%", result.File, result.Symbol, int(100*reached), kind, 100*goal)
	for _, gap := range result.Unreached[:min(len(result.Unreached), 3)] {
		text += fmt.Sprintf("; line %d: %s", gap.Line, gap.Reason)
	}
	f.recommendations = append(f.recommendations, text+". A doc example or a test that gets there will guide the next run.")
}

func (f *fileRun) finding(report *search.Report, found search.Finding) Finding {
	module := f.session.Module
	message := found.Message
	if message == "" {
		message = fmt.Sprintf("returns %s, but its doc example says %s", module.Literal(found.Actual), module.Literal(found.Documented))
	}
	return Finding{
		File: f.relative(cmp.Or(report.Target.Home, f.path)), Line: max(found.Line, 1), Symbol: report.Target.Symbol,
		Call: module.CallText(found.Plan), Message: message,
	}
}

// share is part over whole. Of nothing, all is covered.
func share(part, whole int) float64 {
	if whole == 0 {
		return 1
	}
	return float64(part) / float64(whole)
}

// result joins the jobs' results.
func (r *run) result() (*Result, error) {
	result := &Result{
		Tests: []TestFile{}, Fixtures: []FixtureFile{}, Summary: Summary{Recommendations: []string{}},
		Targets: []TargetResult{}, Findings: []Finding{}, Differences: []Difference{},
	}
	var failures []error
	lines, covered := 0, 0
	for _, j := range r.jobs {
		if j.err != nil {
			failure := r.blame(j)
			if errors.As(j.err, new(requestError)) {
				return nil, failure
			}
			failures = append(failures, failure)
			reason := r.shorten(j.err.Error())
			result.Targets = append(result.Targets, TargetResult{File: r.relative(j.path), Symbol: j.wanted[0].Symbol, Skipped: &reason})
			continue
		}
		for _, file := range j.files {
			result.add(file)
		}
		for _, target := range j.targets {
			result.Summary.TestsGenerated += target.Tests
		}
		result.Targets = append(result.Targets, j.targets...)
		result.Findings = append(result.Findings, j.findings...)
		result.Summary.Recommendations = append(result.Summary.Recommendations, j.recommendations...)
		lines, covered = lines+j.figures.Lines, covered+j.figures.LinesCovered
	}
	if len(failures) > 0 && len(failures) == len(r.jobs) {
		return nil, errors.Join(failures[:min(len(failures), 5)]...)
	}
	if lines > 0 {
		result.Summary.EstimatedCoverage = share(covered, lines)
	}
	return result, nil
}

// add lists a test file, or the later state of one that is listed.
func (result *Result) add(file TestFile) {
	i := slices.IndexFunc(result.Tests, func(other TestFile) bool { return other.Path == file.Path })
	if i < 0 {
		result.Tests = append(result.Tests, file)
		return
	}
	result.Tests[i].Content = file.Content
}

// fileError is a job's error, worded for the working folder.
type fileError struct {
	message string
	cause   error
}

func (e fileError) Error() string { return e.message }
func (e fileError) Unwrap() error { return e.cause }

func (r *run) blame(j *job) error {
	message, path := r.shorten(j.err.Error()), r.relative(j.path)
	if !strings.HasPrefix(message, path) {
		message = path + ": " + message
	}
	return fileError{message, j.err}
}

// shorten makes the paths in a message relative to the working folder.
func (r *run) shorten(message string) string {
	if len(r.Dir) < 2 {
		return message
	}
	return strings.ReplaceAll(message, r.Dir+"/", "")
}
