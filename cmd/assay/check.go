package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/diagnostics"
)

var checkFormats = map[string]func(io.Writer, *diagnostics.CheckResult) error{
	"text":   printCheckText,
	"json":   func(w io.Writer, result *diagnostics.CheckResult) error { return printJSON(w, result) },
	"sarif":  printSARIF,
	"github": printAnnotations,
}

func newCheckCommand() *cobra.Command {
	var request diagnostics.CheckRequest
	var changed, asJSON bool
	var base, format string
	cmd := &cobra.Command{
		Use:   "check [PATH]...",
		Short: "List untested public functions and coverage gaps",
		Long:  "List untested public functions and coverage gaps, as the editor shows them.\nIt exits 1 if there are any. Without --run it runs none of the project's code.",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if asJSON && cmd.Flags().Changed("format") && format != "json" {
				return fmt.Errorf("--json and --format %s disagree; pass one of them", format)
			} else if asJSON {
				format = "json"
			}
			write := checkFormats[format]
			if write == nil {
				return fmt.Errorf("unknown format %q; use text, json, sarif or github", format)
			}
			if changed || cmd.Flags().Changed("base") {
				request.Base = base
			}
			request.Paths = paths
			// A code host looks for each path in the repository.
			request.FromRepository = format == "sarif" || format == "github"
			result, outcome, err := newSession(cmd, ".").Check(cmd.Context(), request)
			// An empty report in any other format would read as a clean one.
			if err != nil && result != nil && format == "json" {
				return errors.Join(err, write(cmd.OutOrStdout(), result))
			}
			if err != nil {
				return err
			}
			err = write(cmd.OutOrStdout(), result)
			if err == nil && format == "text" {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), outcome.Message)
			}
			return cmp.Or(err, exitFor(outcome))
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&request.Reports, "coverage", nil, "read this coverage `file` in place of those found (repeatable)")
	flags.BoolVar(&request.Run, "run", false, "run the tests for fresh coverage, and list those that fail")
	flags.BoolVar(&changed, "changed", false, "only functions changed since the base, untracked files included")
	flags.StringVar(&base, "base", "HEAD", "the git `ref` to compare with; implies --changed")
	flags.StringVar(&format, "format", "text", "text, json, sarif or github")
	flags.BoolVar(&asJSON, "json", false, "short for --format json")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(slices.Sorted(maps.Keys(checkFormats)), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func printCheckText(w io.Writer, result *diagnostics.CheckResult) error {
	for _, d := range result.Diagnostics {
		fmt.Fprintf(w, "%s:%d:%d: %s: %s\n", d.File, d.Line, d.Column, d.Code, strings.ReplaceAll(d.Message, "\n", "\n    "))
	}
	return nil
}

func levelOf(code diagnostics.Code) string {
	if code == diagnostics.FailingTest {
		return "error"
	}
	return "warning"
}

// printAnnotations writes the workflow commands of GitHub Actions.
func printAnnotations(w io.Writer, result *diagnostics.CheckResult) error {
	escapes := []string{"%", "%25", "\r", "%0D", "\n", "%0A"}
	message, property := strings.NewReplacer(escapes...), strings.NewReplacer(append(escapes, ":", "%3A", ",", "%2C")...)
	for _, d := range result.Diagnostics {
		place := fmt.Sprintf("file=%s,line=%d,endLine=%d", property.Replace(d.File), d.Line, d.EndLine)
		// Columns are allowed only within one line.
		if d.Line == d.EndLine {
			place += fmt.Sprintf(",col=%d,endColumn=%d", d.Column, d.EndColumn)
		}
		if _, err := fmt.Fprintf(w, "::%s %s,title=%s::%s\n", levelOf(d.Code), place, d.Code, message.Replace(d.Message)); err != nil {
			return err
		}
	}
	return nil
}

func printSARIF(w io.Writer, result *diagnostics.CheckResult) error {
	type object = map[string]any
	rules, results := []object{}, []object{}
	for _, code := range slices.Sorted(maps.Keys(diagnostics.Codes)) {
		rules = append(rules, object{"id": code, "shortDescription": object{"text": diagnostics.Codes[code]}})
	}
	for _, d := range result.Diagnostics {
		results = append(results, object{
			"ruleId": d.Code, "level": levelOf(d.Code), "message": object{"text": d.Message},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": (&url.URL{Path: d.File}).String()},
				"region":           object{"startLine": d.Line, "endLine": d.EndLine, "startColumn": d.Column, "endColumn": d.EndColumn},
			}}},
		})
	}
	return printJSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "assay", "version": version, "rules": rules}},
			"columnKind": "utf16CodeUnits",
			"results":    results,
		}},
	})
}
