package codeactions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/generator"
	"assay/internal/english"
)

const (
	// maxGapsShown keeps the report short; --json lists every gap.
	maxGapsShown = 5
	// mostDetails bounds the skips and findings that a message spells out.
	mostDetails = 3
)

// account follows the conclusion with the few things that matter most. It is incomplete
// if there was nothing to test, something was skipped, a new test is red, or a suspected bug was found.
func account(request generator.Request, result *generator.Result, conclusion string) (message string, incomplete bool) {
	var details []string
	if request.Call != "" && len(result.Tests) > 0 && len(result.Failing) == 0 {
		details = append(details, request.Call+" already does what the new test expects, so the test does not show the bug")
	}
	for _, finding := range result.Findings {
		details = append(details, fmt.Sprintf("Suspected bug in %s: %s", finding.Call, finding.Message))
	}
	for _, target := range result.Targets {
		if target.Skipped != nil && !target.NoDifference {
			details = append(details, fmt.Sprintf("Skipped %s: %s", cmp.Or(target.Symbol, target.File), *target.Skipped))
		}
	}
	incomplete = len(details)+len(result.Failing) > 0 || slices.ContainsFunc(result.Targets, func(t generator.TargetResult) bool { return t.Skipped != nil })
	for _, test := range result.Failing {
		details = append(details, fmt.Sprintf("%s is red until the code is fixed: %s", test.Name, test.Reason))
	}
	for _, d := range result.Differences {
		details = append(details, sayDifference(d))
	}
	if len(details) > mostDetails {
		details, incomplete = append(details[:1], fmt.Sprintf("The report has %d more", len(details)-1)), true
	}
	message = conclusion
	if len(result.Targets) == 0 {
		return message, true
	}
	if len(result.Tests) > 1 && len(result.Tests) <= mostDetails {
		var paths []string
		for _, file := range result.Tests {
			paths = append(paths, file.Path)
		}
		message += " The files are " + strings.Join(paths, ", ") + "."
	}
	if len(result.Tests) == 0 && !incomplete && len(sameAsBase(result)) == 0 && !request.Update {
		message += " The existing tests already check all that assay could reach."
	}
	for _, sentence := range details {
		message += " " + strings.TrimSuffix(sentence, ".") + "."
	}
	return message, incomplete
}

// fullReport lists each function, difference and finding, and ends with the conclusion.
func fullReport(result *generator.Result, conclusion string, updating bool) string {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	if !updating {
		reportTargets(line, result.Targets)
	}
	reportChanges(line, result)
	if len(result.Findings) > 0 {
		line("\nSuspected bugs, which no test pins:")
	}
	for _, f := range result.Findings {
		line("  %s:%d: %s %s", f.File, f.Line, f.Call, f.Message)
	}
	if len(result.Summary.Recommendations) > 0 {
		line("\nRecommendations:")
	}
	for _, text := range result.Summary.Recommendations {
		line("  %s", text)
	}
	line("\n%s", conclusion)
	return out.String()
}

func reportTargets(line func(string, ...any), targets []generator.TargetResult) {
	widths := map[string]int{}
	for _, t := range targets {
		widths[t.File] = max(widths[t.File], len([]rune(t.Symbol)))
	}
	// Functions that share a helper share its gaps.
	shown := map[generator.Unreached]bool{}
	for i, t := range targets {
		if i == 0 || t.File != targets[i-1].File {
			line("%s", t.File)
			clear(shown)
		}
		name := fmt.Sprintf("%-*s", widths[t.File], cmp.Or(t.Symbol, "(file)"))
		if t.Skipped != nil {
			line("  %s  skipped: %s", name, strings.ReplaceAll(*t.Skipped, "\n", "\n      "))
			continue
		}
		if t.NoDifference && t.LineCoverage == 0 {
			// It was only compared, so it has no figures.
			line("  %s  no difference was found", name)
			continue
		}
		tests := english.Count(t.Tests, "test")
		if t.Tests == 0 {
			tests = "tested"
		}
		if t.Behavioral {
			line("  %s  %8s  behavioural", name, tests)
			continue
		}
		line("  %s  %8s  lines %3d%%  branches %3d%%  mutants killed %d/%d",
			name, tests, english.Percent(t.LineCoverage), english.Percent(t.BranchCoverage), t.MutantsKilled, t.Mutants)
		count := 0
		for _, gap := range t.Unreached {
			if shown[gap] {
				continue
			}
			shown[gap] = true
			if count++; count <= maxGapsShown {
				line("      line %d: %s", gap.Line, gap.Reason)
			}
		}
		if count > maxGapsShown {
			line("      and %d more, which --json lists", count-maxGapsShown)
		}
	}
}

func reportChanges(line func(string, ...any), result *generator.Result) {
	if len(result.Differences) > 0 {
		line("\nResults that differ from the base's:")
	}
	unmeant := false
	for _, d := range result.Differences {
		line("  %s: %s\n      before: %s\n      now:    %s", d.File, d.Call, d.Before, d.After)
		unmeant = unmeant || !d.Accepted
	}
	if unmeant {
		line("  No test pins the new results. If they are meant, pass --accept or name the function.")
	}
	if len(result.Failing) > 0 {
		line("\nNew tests that are red, until the code does what they expect:")
	}
	for _, test := range result.Failing {
		line("  %s: %s\n      %s", test.Path, test.Name, test.Reason)
	}
	for _, u := range result.Updates {
		line("%s:%d: %s\n  - %s\n  + %s", u.Path, u.Line, u.Test, u.Before, u.After)
	}
}

// sameAsBase names the functions that were compared with the base, and showed no difference.
func sameAsBase(result *generator.Result) (symbols []string) {
	for _, t := range result.Targets {
		if t.NoDifference {
			symbols = append(symbols, t.Symbol)
		}
	}
	return symbols
}

// conclude says where no difference was found, and what was written.
func conclude(result *generator.Result, dryRun, updating bool) string {
	same, written := sameAsBase(result), sayWritten(result, dryRun, updating)
	if len(same) == 0 {
		return written
	}
	where := strings.Join(same, ", ")
	if len(same) > mostDetails {
		where = english.Count(len(same), "function")
	}
	return fmt.Sprintf("In %s, no difference was found from the base. %s", where, written)
}

// sayWritten says in a sentence or two what was written.
func sayWritten(result *generator.Result, dryRun, updating bool) string {
	switch {
	case len(result.Targets) == 0:
		return "There is no public function to test."
	case len(result.Tests) == 0 && updating:
		return "No expected value was rewritten."
	case len(result.Tests) == 0:
		return "No tests were added."
	}
	verb, place := "Wrote", result.Tests[0].Path
	if dryRun {
		verb = "Would write"
	}
	if len(result.Tests) > 1 {
		place = english.Count(len(result.Tests), "file")
	}
	total, unrun := result.Summary.TestsGenerated, 0
	for _, t := range result.Targets {
		if t.Behavioral {
			unrun += t.Tests
		}
	}
	switch {
	case updating:
		return fmt.Sprintf("%s %s to %s.", verb, english.Count(len(result.Updates), "new expected value"), place)
	case len(result.Failing) > 0:
		return fmt.Sprintf("%s %s to %s, %d of them red.", verb, english.Count(total, "test"), place, len(result.Failing))
	case unrun == total && unrun > 0:
		return fmt.Sprintf("%s %s to %s. Run them with `assay behave`.", verb, english.Count(unrun, "behavioural test"), place)
	case unrun > 0:
		return fmt.Sprintf("%s %s, and %s for `assay behave`, to %s. Line coverage: %d%%.",
			verb, english.Count(total-unrun, "passing test"), english.Count(unrun, "behavioural test"), place, english.Percent(result.Summary.EstimatedCoverage))
	}
	return fmt.Sprintf("%s %s to %s. Line coverage: %d%%.", verb, english.Count(total, "passing test"), place, english.Percent(result.Summary.EstimatedCoverage))
}
