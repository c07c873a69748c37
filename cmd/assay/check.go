package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/diagnostics"
)

var checkFormats = map[string]func(io.Writer, *diagnostics.CheckResult) error{
	"text":  printCheckText,
	"json":  func(w io.Writer, result *diagnostics.CheckResult) error { return printJSON(w, result) },
	"sarif": func(w io.Writer, result *diagnostics.CheckResult) error { return printSARIF(w, result.Diagnostics) },
	"github": func(w io.Writer, result *diagnostics.CheckResult) error {
		return printAnnotations(w, result.Diagnostics)
	},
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
			write, err := chooseFormat(cmd, checkFormats, &format, asJSON)
			if err != nil {
				return err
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
	addFormatFlags(cmd, checkFormats, &format, &asJSON)
	return cmd
}

func printCheckText(w io.Writer, result *diagnostics.CheckResult) error {
	for _, d := range result.Diagnostics {
		fmt.Fprintf(w, "%s:%d:%d: %s: %s\n", d.File, d.Line, d.Column, d.Code, strings.ReplaceAll(d.Message, "\n", "\n    "))
	}
	return nil
}
