package verify

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/plan"
	"assay/internal/engine/trace"
	"assay/internal/runner"
)

// judge reads a run test by test, and rejects the cases that ended otherwise
// than they should.
func (v *verifier) judge(d draft, report *runner.Report) attempt {
	framework := v.Session.Source.Project.Framework
	tests := map[string]runner.Test{}
	names := slices.Collect(maps.Values(d.names))
	for _, test := range report.Tests {
		// A test passes if all of its runs do.
		name := v.printedName(test, names)
		if old, repeated := tests[name]; !repeated || old.Status == runner.Passed {
			tests[name] = test
		}
	}
	result := attempt{Verified: Verified{Kept: map[*plan.Case]bool{}, Names: d.names}}
	var missing []*plan.Case
	verdicts := map[*plan.Case]string{}
	for c, name := range d.names {
		switch test, ran := tests[name]; {
		case !ran:
			trace.Printf("the runner did not report %q", name)
			missing = append(missing, c)
		case test.Status == runner.Failed && v.Expect[c] != Green:
			result.Kept[c], result.Failing = true, append(result.Failing, Failure{name, Summary(test.Message)})
		case test.Status == runner.Passed && v.Expect[c] != Red:
			result.Kept[c] = true
		case test.Status == runner.Passed:
			verdicts[c] = fmt.Sprintf("they do not show the difference under %s", framework)
		default:
			verdicts[c] = fmt.Sprintf("they fail under %s: %s", framework, withoutValues(test.Message))
			trace.Printf("%q did not pass: %s", name, verdicts[c])
		}
	}
	slices.SortFunc(result.Failing, func(a, b Failure) int { return strings.Compare(a.Name, b.Name) })
	crashedByRed := len(report.LoadErrors) > 0 && len(result.Failing) > 0
	switch {
	case len(report.LoadErrors) > 0 && !crashedByRed && len(verdicts) == 0:
		return attempt{broken: fmt.Sprintf("the test file does not load under %s: %s", framework, Summary(report.LoadErrors[0].Message))}
	case len(missing) == len(d.names):
		return attempt{broken: fmt.Sprintf("%s did not run the new tests: %s", framework, Summary(report.Output))}
	}
	for _, c := range missing {
		// A failing test that crashes the runner hides those after it. They have
		// passed before, or they get another chance without it.
		if crashedByRed && v.Expect[c] == Green {
			result.Kept[c] = true
		} else if len(verdicts) == 0 {
			v.rejected[c] = fmt.Sprintf("%s did not report them", framework)
		}
	}
	maps.Copy(v.rejected, verdicts)
	result.clean = len(result.Kept) == len(d.names)
	return result
}

var (
	raised   = regexp.MustCompile(`\b\w+(?:Error|Exception)\b|^panic\b`)
	compared = regexp.MustCompile(`(?i)assert|expect`)
)

// Raised reports whether a test's failure is an error on its way, and not a false assertion.
func Raised(message string) bool {
	kind := raised.FindString(message)
	return kind != "" && kind != "AssertionError"
}

// withoutValues says why a test failed that passed in a worker. The runner reads what no
// worker may, such as a file outside the project, so the value that it got may be a secret.
func withoutValues(message string) string {
	if message == spoiledByOthers {
		return message
	}
	if !Raised(message) {
		return "the outcome is not the one that assay saw (its values are withheld, as they may come from a private file)"
	}
	if compared.MatchString(Summary(message)) {
		return raised.FindString(message)
	}
	return Summary(message)
}

const summaryStart, summaryEnd = 240, 120

// Summary returns a message on one line, without its middle if it is long. A
// Python traceback ends with its point.
func Summary(message string) string {
	if before, trace, found := strings.Cut(strings.TrimSpace(message), "Traceback (most recent call last):"); found {
		message = before + trace[strings.LastIndexByte(trace, '\n')+1:]
	}
	chars := []rune(strings.Join(strings.Fields(message), " "))
	if len(chars) > summaryStart+summaryEnd {
		return string(chars[:summaryStart]) + " ... " + string(chars[len(chars)-summaryEnd:])
	}
	return string(chars)
}
