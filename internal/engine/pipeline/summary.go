package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/choose"
	"assay/internal/engine/limits"
	"assay/internal/engine/search"
	"assay/internal/engine/trace"
	"assay/internal/engine/verify"
	"assay/internal/english"
)

// shownGaps keeps a note on coverage to a few lines. The target lists them all.
const shownGaps = 3

// summarize measures the tests that passed, with those that the targets had.
func (l loaded) summarize(found candidates, proposals []proposal, verified verify.Verified, kind string) Outcome {
	var reports []*search.Report
	var added, existing []*choose.Case
	for _, p := range proposals {
		reports, added, existing = append(reports, p.report), append(added, p.kept(verified)...), append(existing, p.existing...)
	}
	// A red test fails with or without a mutant, so it kills none.
	isRed := func(c *choose.Case) bool { return found.expect[&c.Case] != verify.Green }
	tally := found.Search.MeasureWith(slices.DeleteFunc(added, isRed), slices.DeleteFunc(existing, isRed))
	outcome := Outcome{Differences: found.differences, notes: found.notes, figures: tally.Of(reports...), kept: verified.Kept}
	if l.wanted.wholeFile() && len(reports) == len(publicTargets(l.file.Unit)) {
		outcome.figures = tally.File()
	}
	trace.Printf("figures: %s", outcome.figures)
	for _, p := range proposals {
		kept := p.kept(verified)
		if len(kept) == 0 && !l.wanted.includes(p.report.Target.Symbol) {
			continue
		}
		target := l.targetOutcome(p, verified, tally.Of(p.report))
		// Coverage is not the aim of a test for one line, one change or one seam.
		aimsToCover := l.wanted.lines() == nil && kind != Integration && !slices.ContainsFunc(kept, isPin)
		if aimsToCover && target.Obstacle == "" {
			for _, gap := range tally.Gaps(p.report) {
				target.Unreached = append(target.Unreached, Unreached(gap))
			}
			outcome.notes = append(outcome.notes, l.shortfall(target)...)
		}
		outcome.Targets = append(outcome.Targets, target)
	}
	if verified.Content == nil {
		return outcome
	}
	file, coverage := l.testFile, share(outcome.figures.LinesCovered, outcome.figures.Lines)
	outcome.edits = []Edit{{Path: file.Path, Before: file.Original, After: verified.Content, Kind: kind, Coverage: coverage}}
	for _, failure := range verified.Failing {
		outcome.Failing = append(outcome.Failing, FailingTest{file.Path, failure.Name, failure.Message})
	}
	outcome.notes = append(outcome.notes, l.caveats(verified)...)
	return outcome
}

func (p proposal) kept(verified verify.Verified) []*choose.Case {
	return slices.DeleteFunc(slices.Clone(p.cases), func(c *choose.Case) bool { return !verified.Kept[&c.Case] })
}

func (l loaded) targetOutcome(p proposal, verified verify.Verified, figures search.Figures) TargetOutcome {
	target := TargetOutcome{TargetResult: TargetResult{
		Symbol: p.report.Target.Symbol, Tests: len(p.kept(verified)),
		LineCoverage: share(figures.LinesCovered, figures.Lines), BranchCoverage: share(figures.BranchesCovered, figures.Branches),
		Mutants: figures.Mutants, MutantsKilled: figures.MutantsKilled,
	}}
	for _, found := range p.report.Findings {
		target.Findings = append(target.Findings, l.file.finding(p.report, found))
	}
	if target.Tests > 0 {
		return target
	}
	obstacle := p.obstacle
	if len(p.cases) > 0 {
		reason := verified.Rejected[&p.cases[0].Case]
		obstacle = "tests were found, but " + reason + "; check that the project's own tests run, with `assay doctor`"
		if strings.HasPrefix(reason, verify.OwnFault) {
			obstacle = "tests were found, but " + reason + "; this is a fault of assay's, so write this test by hand"
		}
		target.rejected = new(notef(l.testFile.Path, "%s got none here, as %s", target.Symbol, reason))
	}
	if obstacle == "" && target.LineCoverage < limits.LeastShare {
		obstacle = "its tests run under half of it, and assay found no case worth adding; a test that gets further would guide it"
	}
	if obstacle == "" && !p.isTested {
		obstacle = "tests run most of it, but none was seen to check it, and assay's own would need more set-up than theirs; " +
			"add a check to one of them if it lacks one"
	}
	// A target whose tests run half of it is not skipped, unless one for a certain line or change is wanted.
	if !p.isTested || target.LineCoverage < limits.LeastShare || l.wanted.lines() != nil || slices.ContainsFunc(p.cases, isPin) {
		target.Obstacle = obstacle
	}
	if target.Obstacle != "" && figures.LinesCovered == 0 {
		target.LineCoverage, target.BranchCoverage = 0, 0
	}
	return target
}

// shortfall says what keeps a function from its coverage target, if anything does.
func (t task) shortfall(target TargetOutcome) []Note {
	goal, kind, reached := t.req.CoverageTarget, "the target of", target.LineCoverage
	if t.project.IsCritical(t.path) {
		goal, kind, reached = 1, "a critical path's", min(target.LineCoverage, target.BranchCoverage)
	}
	if reached >= goal {
		return nil
	}
	text := fmt.Sprintf("%s reaches %d%%, short of %s %.0f%%", target.Symbol, english.Percent(reached), kind, 100*goal)
	for _, gap := range target.Unreached[:min(len(target.Unreached), shownGaps)] {
		text += fmt.Sprintf("; line %d: %s", gap.Line, gap.Reason)
	}
	return []Note{{t.path, text + ". A doc example or a test that gets there will guide the next run."}}
}

// caveats says what the run of the new tests could not show.
func (l loaded) caveats(verified verify.Verified) (notes []Note) {
	path := l.testFile.Path
	if len(verified.Bypassed) > 0 {
		notes = append(notes, notef(path,
			"the tests passed without the project's set-up (%s), which failed or stalled under confinement; run them once yourself",
			strings.Join(verified.Bypassed, " and ")))
	}
	for _, text := range verified.Notes {
		notes = append(notes, Note{path, text})
	}
	if verified.Unchecked {
		notes = append(notes, Note{path, "some of the project's own tests were too slow to run beside the new ones; run the whole suite once yourself"})
	}
	if !l.project.Collects(path) {
		notes = append(notes, Note{path, "the project's test command may not collect this file; add it there, or set test.location in assay.toml"})
	}
	return notes
}

func (f *File) finding(report *search.Report, found search.Finding) Finding {
	message := found.Message
	if message == "" {
		message = fmt.Sprintf("returns %s, but its doc example says %s", f.Module.Literal(found.Actual), f.Module.Literal(found.Documented))
	}
	path := cmp.Or(report.Target.Home, f.Source.Path)
	return Finding{File: path, Line: max(found.Line, 1), Symbol: report.Target.Symbol, Call: f.Module.CallText(found.Plan), Message: message}
}

// share is part over whole. Of nothing, all is covered.
func share(part, whole int) float64 {
	if whole == 0 {
		return 1
	}
	return float64(part) / float64(whole)
}
