package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/search"
	"assay/internal/engine/trace"
	"assay/internal/engine/verify"
)

// summarize measures the tests that passed, and fills in the job's result.
func (f *fileRun) summarize(verified verify.Verified, kind string) {
	var all []*search.Case
	for _, report := range f.reports {
		offered := report.Cases
		report.Cases = slices.DeleteFunc(slices.Clone(offered), func(c *search.Case) bool { return !verified.Kept[&c.Case] })
		if len(offered) > 0 && len(report.Cases) == 0 {
			report.Obstacle = "tests were found, but " + verified.Rejected[&offered[0].Case] + "; check that the project's own tests run, with `assay doctor`"
			if kind == Integration && f.listed(report) >= 0 {
				f.recommendations = append(f.recommendations, fmt.Sprintf(
					"%s: %s got none here, as %s", f.relative(f.writer.File.Path), report.Target.Symbol, verified.Rejected[&offered[0].Case]))
			}
		}
		all = slices.Concat(all, report.Cases, f.have[report])
	}
	// A red test fails with or without a mutant, so it kills none.
	all = slices.DeleteFunc(all, func(c *search.Case) bool { return f.writer.Expect[&c.Case] != verify.Green })
	tally := f.search.Measure(all)
	figures := tally.Of(f.reports...)
	if f.wholeFile() && len(f.reports) == len(publicTargets(f.session.Unit)) {
		figures = tally.File()
	}
	trace.Printf("figures: %s", figures)
	if f.targets == nil {
		f.figures = figures
	}
	for _, report := range f.reports {
		f.listTarget(report, tally, kind)
	}
	if verified.Content == nil {
		return
	}
	path := f.relative(f.writer.File.Path)
	f.files = append(f.files, TestFile{
		Path: path, Content: string(verified.Content), Type: kind, Coverage: share(figures.LinesCovered, figures.Lines), Previous: f.writer.File.Original,
	})
	for _, failure := range verified.Failing {
		f.failing = append(f.failing, FailingTest{path, failure.Name, f.shorten(failure.Message)})
	}
	if len(verified.Bypassed) > 0 {
		f.recommendations = append(f.recommendations, fmt.Sprintf(
			"%s: the tests passed without %s of conftest.py, which failed or stalled under confinement; run them once yourself",
			path, strings.Join(verified.Bypassed, " and ")))
	}
	if verified.Unchecked {
		f.recommendations = append(f.recommendations,
			path+": some of the project's own tests were too slow to run beside the new ones; run the whole suite once yourself")
	}
	if !f.project.Collects(f.writer.File.Path) {
		f.recommendations = append(f.recommendations,
			path+": the project's test command may not collect this file; add it there, or set test.location in assay.toml")
	}
}

// listed returns the index of a report's target in the job's result, or -1.
func (f *fileRun) listed(report *search.Report) int {
	return slices.IndexFunc(f.targets, func(t TargetResult) bool { return t.Symbol == report.Target.Symbol })
}

// listTarget adds a report to the job's result. A target that an earlier kind of
// test has listed only gains the new tests.
func (f *fileRun) listTarget(report *search.Report, tally *search.Tally, kind string) {
	if i := f.listed(report); i >= 0 && kind == Integration {
		if f.targets[i].Tests += len(report.Cases); len(report.Cases) > 0 {
			f.targets[i].Skipped = nil
		}
		return
	}
	if !f.wantsCases(report.Target) && len(report.Cases) == 0 {
		return
	}
	f.targets = append(f.targets, f.targetResult(report, tally, kind))
	for _, finding := range report.Findings {
		f.findings = append(f.findings, f.finding(report, finding))
	}
}

func (f *fileRun) targetResult(report *search.Report, tally *search.Tally, kind string) TargetResult {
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
	// Coverage is not the aim of a test for one line, one change or one seam.
	if f.lines() != nil || kind == Integration || slices.ContainsFunc(report.Cases, func(c *search.Case) bool { return c.Role == search.Regression }) {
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
