package main

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"assay/codeactions"
	"assay/internal/diagnostics"
	"assay/tdd"
)

// gateFormats write a verdict whose paths start from dir.
var gateFormats = map[string]func(w io.Writer, result *tdd.GateResult, dir string) error{
	"text": func(w io.Writer, result *tdd.GateResult, _ string) error {
		_, err := io.WriteString(w, printable(result.String()))
		return err
	},
	"json":     func(w io.Writer, result *tdd.GateResult, _ string) error { return printJSON(w, result) },
	"markdown": printVerdictMarkdown,
	"github":   printVerdictAnnotations,
}

func printVerdictAnnotations(w io.Writer, result *tdd.GateResult, dir string) error {
	var marks []diagnostics.Located
	add := func(code diagnostics.Code, file string, line int, message string) {
		line = max(line, 1)
		marks = append(marks, diagnostics.Located{File: inRepository(dir, file), Line: line, EndLine: line, Code: code, Message: message})
	}
	for _, v := range result.Violations {
		add(diagnostics.GateViolation, v.File, v.Line, string(v.Reason)+": "+v.Message)
	}
	for _, m := range liveMutants(result) {
		add(diagnostics.WeakTest, m.File, m.Line, m.Sentence())
	}
	if len(result.Violations) == 0 && !result.Done {
		add(diagnostics.GateViolation, "", 0, result.Headline())
	}
	return printAnnotations(w, marks)
}

func liveMutants(result *tdd.GateResult) []codeactions.Mutant {
	return codeactions.ShownMutants(&codeactions.MutationResult{Mutants: result.Mutants}, false)
}

var (
	punctuation = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&#@!$]")
	backticks   = regexp.MustCompile("`+")
)

// prose keeps a text from being read as markdown, or as a mention.
func prose(text string) string {
	escaped := punctuation.ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
	return strings.ReplaceAll(escaped, `\@`, "@\u200b")
}

// code sets a text as code in a table's cell.
func code(text string) string {
	fence := "`"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	return fence + " " + strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "|", `\|`) + " " + fence
}

func printVerdictMarkdown(w io.Writer, r *tdd.GateResult, dir string) error {
	var out strings.Builder
	table := func(title, heads string, rows [][]string) {
		if len(rows) == 0 {
			return
		}
		fmt.Fprintf(&out, "%s\n\n| %s |\n|%s\n", title, heads, strings.Repeat(" --- |", len(rows[0])))
		for _, row := range rows {
			fmt.Fprintf(&out, "| %s |\n", strings.Join(row, " | "))
		}
		out.WriteString("\n")
	}
	at := func(file string, line int) string {
		if file == "" {
			return ""
		}
		return code(strings.TrimSuffix(fmt.Sprintf("%s:%d", inRepository(dir, file), line), ":0"))
	}
	verdict := map[bool]string{true: "Done", false: "Not done"}[r.Done]
	table("## "+verdict+": `"+string(r.Reason)+"`", "check | status | detail", rows(r.Checks, func(c tdd.Check) []string {
		return []string{c.Name, strings.Replace(c.Status, "failed", "**failed**", 1), prose(c.Detail)}
	}))
	table("### Violations", "reason | place | what to do", rows(r.Violations, func(v tdd.Violation) []string {
		return []string{"`" + string(v.Reason) + "`", at(v.File, v.Line), prose(v.Message)}
	}))
	table("### Changed results", "file | call | before | after", rows(r.Differences, func(d tdd.Difference) []string {
		return []string{at(d.File, 0), code(d.Call), code(d.Before), code(d.After)}
	}))
	table("### Changed expectations", "place | test | before | after", rows(r.ExpectationsChanged, func(e tdd.Expectation) []string {
		return []string{at(e.File, e.Line), prose(e.Test), code(e.Before), code(e.After)}
	}))
	table("### Faults that the tests would miss", "place | fault | call | now | with the fault", rows(liveMutants(r), func(m tdd.Mutant) []string {
		return []string{at(m.File, m.Line), code(m.Change), code(m.Call), code(m.Original), code(m.Mutated)}
	}))
	table("### Source that answers only its tests' inputs", "place | function", rows(r.SpecialCases, func(s tdd.SpecialCase) []string {
		return []string{at(s.File, s.Line), code(s.Symbol)}
	}))
	table("### Flaky tests", "file | test", rows(r.Flaky, func(f tdd.FlakyTest) []string { return []string{at(f.File, 0), prose(f.Test)} }))
	_, err := io.WriteString(w, printable(out.String()))
	return err
}

func rows[T any](items []T, cells func(T) []string) (all [][]string) {
	for _, item := range items {
		all = append(all, cells(item))
	}
	return all
}
