package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"assay/codeactions"
	"assay/internal/agent"
	"assay/internal/behave"
)

func newBehaveCommand() *cobra.Command {
	var o behave.Options
	var asJSON bool
	var seconds int
	cmd := &cobra.Command{
		Use:   "behave FILE...",
		Short: "Have an agent carry out behavioural tests",
		Long: `Have an agent carry out the behavioural tests in markdown files, one call for each test.

Exit 0 means that all passed, 1 that one failed, and 2 that one got no verdict.`,
		Example: "  assay behave --agent claude tests/*-behavioral.md\n  assay behave --worker ./my-agent --json tests/triage-behavioral.md",
		RunE: func(cmd *cobra.Command, files []string) error {
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			o.Files, o.Timeout = files, time.Duration(seconds)*time.Second
			out := cmd.OutOrStdout()
			if asJSON {
				out = cmd.ErrOrStderr()
			}
			o.Finished = func(result behave.Result) { printBehaveResult(out, result) }
			report, outcome, err := newSession(cmd, dir).Behave(cmd.Context(), o)
			if err != nil {
				return err
			}
			err = printResult(cmd, report, outcome.Report, asJSON)
			if outcome.Answer == codeactions.NoAnswer {
				return cmp.Or(err, errors.New(outcome.Message))
			}
			return cmp.Or(err, exitFor(outcome))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Agent.Preset, "agent", "", "the agent to call: "+strings.Join(agent.Presets, ", "))
	flags.StringVar(&o.Agent.Command, "worker", "", "a shell command that gets each test on stdin and prints a verdict")
	flags.StringArrayVar(&o.Agent.Args, "agent-arg", nil, "an argument to add to the agent's command line (repeatable)")
	flags.IntVar(&seconds, "timeout", int(behave.DefaultTimeout.Seconds()), "`SECONDS` that one test may take")
	flags.Float64Var(&o.MaxCostUSD, "max-cost", behave.DefaultMaxCostUSD, "start no further test once the agent has reported this many `USD`")
	flags.BoolVar(&asJSON, "json", false, "print the results as JSON")
	return cmd
}

func printBehaveResult(out io.Writer, result behave.Result) {
	text := fmt.Sprintf("%-6s  %s:%d  %s", result.Status, result.File, result.Line, strings.TrimSuffix(result.ID+": "+result.Title, ": "))
	if result.Status != behave.Passed && result.Reason != "" {
		text += "\n        " + strings.ReplaceAll(result.Reason, "\n", "\n        ")
	}
	fmt.Fprintln(out, printable(text))
}
