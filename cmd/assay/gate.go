package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"assay/codeactions"
	"assay/internal/git"
)

func newGateCommand() *cobra.Command {
	var request codeactions.GateRequest
	var asJSON bool
	var workspace, hook, format string
	cmd := &cobra.Command{
		Use:   "gate",
		Short: "Judge a change: done only when the tests prove it",
		Long: "Check that the tests pass, that a test changed and failed on the old source, that no test was\n" +
			"weakened, and that the changed lines are covered. Compare each changed function with the base's, and see\n" +
			"that tests notice what differs and would notice an empty body. The working tree and the index are left alone.\n" +
			"It exits 0 if the change is done, 1 if it is not, and 2 if there is no verdict.",
		Args: func(cmd *cobra.Command, args []string) error { return unlessHook(cmd, cobra.NoArgs(cmd, args)) },
		RunE: func(cmd *cobra.Command, _ []string) error {
			session := newSession(cmd, workspace)
			switch hook {
			case "claude":
				return printJSON(cmd.OutOrStdout(), claudeHook(cmd.Context(), cmd.InOrStdin(), session, request))
			case "":
			default:
				return fmt.Errorf("unknown hook %q: the only one is claude", hook)
			}
			write, err := chooseFormat(cmd, gateFormats, &format, asJSON)
			if err != nil {
				return err
			}
			if request.Index = git.HookIndex(); !cmd.Flags().Changed("staged") {
				request.Staged = request.Index != ""
			}
			if term.IsTerminal(int(os.Stderr.Fd())) {
				session.Progress = func(p codeactions.Progress) { fmt.Fprintln(cmd.ErrOrStderr(), p.Message) }
			}
			result, outcome, err := session.Gate(cmd.Context(), request)
			if err != nil {
				return err
			}
			return cmp.Or(write(cmd.OutOrStdout(), result, workspace), exitFor(outcome))
		},
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return unlessHook(cmd, fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath()))
	})
	flags := cmd.Flags()
	flags.StringVar(&workspace, "workspace", ".", "a `folder` in the repository to judge")
	flags.StringVar(&request.Base, "base", "", "the commit to compare with, as a `ref` (default HEAD)")
	flags.BoolVar(&request.Refactor, "refactor", false, "behaviour is meant to stay the same, so no new test is needed")
	flags.BoolVar(&request.Accept, "accept", false, "changed expected values and changed results are meant")
	flags.BoolVar(&request.Strict, "strict", false, "fail on a changed expected value, and on a check that cannot run")
	flags.Var((*seconds)(&request.Timeout), "timeout", "the limit for one run of a suite (default gate.timeout, or 10m)")
	flags.StringVar(&request.Goal, "goal", "", "what the change must achieve; needs --judge or --agent")
	flags.StringVar(&request.Judge, "judge", "", "the shell `command` that judges the goal")
	flags.StringVar(&request.Agent, "agent", "", "the agent that judges the goal: claude, codex, letta or aider")
	flags.StringVar(&hook, "hook", "", "serve as the SessionStart and Stop hooks of an `agent`: claude")
	flags.BoolVar(&request.Staged, "staged", false, "judge the index, and not the working tree (the default in a pre-commit hook)")
	flags.BoolVar(&request.KnownFailures, "known-failures", false, "let a test pass that fails at the base too")
	addFormatFlags(cmd, gateFormats, &format, &asJSON)
	return cmd
}

// unlessHook turns a mistake on the command line into a message when the gate is
// a hook, where exit status 2 would block the agent for ever.
func unlessHook(cmd *cobra.Command, err error) error {
	if err == nil || !slices.ContainsFunc(os.Args, func(arg string) bool { return arg == "--hook" || strings.HasPrefix(arg, "--hook=") }) {
		return err
	}
	if err := printJSON(cmd.OutOrStdout(), hookProblem(err)); err != nil {
		return err
	}
	return exitCode(exitOK)
}

// seconds is a flag that takes a number of seconds, or a duration such as 5m.
type seconds time.Duration

func (s *seconds) Type() string { return "seconds" }

func (s *seconds) String() string {
	return strconv.FormatFloat(time.Duration(*s).Seconds(), 'f', -1, 64)
}

func (s *seconds) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return fmt.Errorf("it must be a number of seconds above zero, or a duration such as 5m")
	}
	*s = seconds(limit)
	return nil
}
