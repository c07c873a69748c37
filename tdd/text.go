package tdd

import (
	"fmt"
	"strings"

	"assay/internal/engine/pipeline"
	"assay/internal/english"
)

// Headline is the verdict and the first thing to do about it, in one paragraph.
func (r *GateResult) Headline() string {
	if r.Done {
		return "Done: " + string(r.Reason) + "." + r.Advice()
	}
	return "Not done: " + string(r.Reason) + "." + r.Advice()
}

// Advice is what follows the verdict in Headline.
func (r *GateResult) Advice() string {
	headline := ""
	if len(r.Violations) > 0 {
		first := r.Violations[0]
		headline += " " + place(first.File, first.Line) + first.Message
	}
	if more := len(r.Violations) - 1; more > 0 {
		headline += fmt.Sprintf(" (%d more)", more)
	}
	for _, check := range r.Checks {
		if check.Name == "goal" && check.Status == failed || r.Done && check.Status == skipped {
			headline += fmt.Sprintf(" The %s check %s: %s.", check.Name, map[string]string{failed: "failed", skipped: "was skipped"}[check.Status], strings.TrimSuffix(check.Detail, "."))
		}
	}
	if n := len(r.ExpectationsChanged); n > 0 && r.Done {
		headline += " Review " + english.Count(n, "changed expectation") + "."
	}
	return headline
}

// String is the whole verdict, for a terminal.
func (r *GateResult) String() string {
	var out strings.Builder
	for _, check := range r.Checks {
		fmt.Fprintf(&out, "%-8s %-14s %s\n", check.Status, check.Name, check.Detail)
	}
	list(&out, "Changed expectations", r.ExpectationsChanged, func(e Expectation) string {
		return strings.TrimSuffix(fmt.Sprintf("%s%s\n    - %s\n    + %s", place(e.File, e.Line), e.Test, e.Before, e.After), "\n    + ")
	})
	list(&out, "Changed results", r.Differences, func(d Difference) string {
		return fmt.Sprintf("%s: %s\n    - %s\n    + %s", d.File, head(d.Call, 300), head(d.Before, 300), head(d.After, 300))
	})
	list(&out, "Faults that the tests would miss", pipeline.WorthShowing(r.Mutants), func(m Mutant) string { return place(m.File, m.Line) + head(m.Sentence(), 400) })
	list(&out, "Source that answers only its tests' own inputs", r.SpecialCases, func(s SpecialCase) string { return place(s.File, s.Line) + s.Symbol })
	list(&out, "Flaky tests, which failed once and then passed", r.Flaky, func(f FlakyTest) string { return place(f.File, 0) + f.Test })
	if len(r.Violations) > 0 {
		out.WriteString("\n" + strings.Join(r.DisciplineViolations, "\n") + "\n")
	}
	if r.Done {
		return fmt.Sprintf("%s\nDone: %s\n", &out, r.Reason)
	}
	return fmt.Sprintf("%s\nNot done: %s\n", &out, r.Reason)
}

// list writes the first items of a list under a title, if there are any.
func list[T any](out *strings.Builder, title string, items []T, spell func(T) string) {
	const most = 20
	var lines []string
	for _, item := range items {
		lines = append(lines, spell(item))
	}
	if len(lines) > 0 {
		fmt.Fprintf(out, "\n%s:\n  %s\n", title, strings.Join(firstOf(lines, most), "\n  "))
	}
}

// some joins the first few items.
func some(items []string) string {
	const most = 5
	return strings.Join(firstOf(items, most), ", ")
}

// firstOf ends a list after most items, with the number of the rest.
func firstOf(items []string, most int) []string {
	if len(items) <= most {
		return items
	}
	return append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
}

// tail returns the last n characters of text, and head the first n.
func tail(text string, n int) string {
	runes := []rune(text)
	return string(runes[max(0, len(runes)-n):])
}

func head(text string, n int) string {
	if runes := []rune(text); len(runes) > n {
		return string(runes[:n-1]) + "…"
	}
	return text
}
