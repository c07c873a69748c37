package main

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"assay/generator"
	"assay/internal/english"
)

// maxGapsShown keeps the summary short; --json lists every gap.
const maxGapsShown = 5

// genReport returns the summary of a result, after the files themselves in a dry run.
func genReport(result *generator.Result, dryRun, updating bool) string {
	var out strings.Builder
	line := func(format string, args ...any) { out.WriteString(printable(fmt.Sprintf(format, args...)) + "\n") }
	if dryRun {
		for _, file := range result.Tests {
			line("--- %s", file.Path)
			out.WriteString(file.Content + "\n")
		}
	}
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
	line("\n%s", conclusion(result, dryRun, updating))
	return strings.TrimLeft(out.String(), "\n")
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
		tests := english.Count(t.Tests, "test")
		if t.Tests == 0 {
			tests = "tested"
		}
		if t.Behavioral {
			line("  %s  %8s  behavioural", name, tests)
			continue
		}
		line("  %s  %8s  lines %3d%%  branches %3d%%  mutants killed %d/%d",
			name, tests, percent(t.LineCoverage), percent(t.BranchCoverage), t.MutantsKilled, t.Mutants)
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

func conclusion(result *generator.Result, dryRun, updating bool) string {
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
			verb, english.Count(total-unrun, "passing test"), english.Count(unrun, "behavioural test"), place, percent(result.Summary.EstimatedCoverage))
	}
	return fmt.Sprintf("%s %s to %s. Line coverage: %d%%.", verb, english.Count(total, "passing test"), place, percent(result.Summary.EstimatedCoverage))
}

// percent rounds down, so that only everything is 100.
func percent(share float64) int { return int(100*share + 1e-9) }

// printable keeps text from the user's code from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) {
			return '\uFFFD'
		}
		return r
	}, text)
}
