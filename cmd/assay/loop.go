package main

import (
	"cmp"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"assay/codeactions"
	"assay/tdd"
)

func newLoopCommand() *cobra.Command {
	request := codeactions.LoopRequest{TimeoutPerIter: tdd.DefaultTimeoutPerIter}
	var asJSON bool
	var workspace string
	cmd := &cobra.Command{
		Use:   "loop --goal TEXT (--agent NAME | --worker CMD --judge CMD)",
		Short: "Drive a coding agent through red, green and refactor, then apply the gate",
		Long: "Run a worker until a judge finds the goal met, then apply the gate to all that changed meanwhile.\n" +
			"It exits 0 if the work is done, 1 if the goal was met and the discipline was not, and 2 if the\n" +
			"loop was stopped or the goal was never met.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// To the library, zero means the default.
			for _, name := range []string{"max-iters", "max-cost", "judge-every"} {
				if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "0" {
					return fmt.Errorf("--%s must be above zero", name)
				}
			}
			iterated := func(event tdd.Event) { printIteration(cmd.ErrOrStderr(), event) }
			result, outcome, err := newSession(cmd, workspace).Loop(cmd.Context(), request, iterated)
			if result == nil {
				return err
			}
			return cmp.Or(printResult(cmd, result, result.String(), asJSON), err, exitFor(outcome))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Goal, "goal", "", "what to build, with the scenarios to test")
	flags.StringVar(&workspace, "workspace", ".", "the `folder` to work in")
	flags.StringVar(&request.Agent, "agent", "", "the worker and judge: claude, codex, letta or aider")
	flags.StringVar(&request.Worker, "worker", "", "a shell `command` that works, given the prompt on stdin")
	flags.StringVar(&request.Judge, "judge", "", "a shell `command` that judges, given the state as JSON on stdin")
	flags.StringArrayVar(&request.AgentArgs, "agent-arg", nil, "an `argument` for the agent when it is the worker (repeatable)")
	flags.BoolVar(&request.BypassPermissions, "bypass-permissions", false, "turn off the agent's permission checks when it is the worker")
	flags.IntVar(&request.MaxIters, "max-iters", 0, "how often the worker may run (default TAO_MAX_ITERS, or 25)")
	flags.Float64Var(&request.MaxCostUSD, "max-cost", 0, "the cap in `USD` on the worker and judge together (default TAO_MAX_COST_USD, or 5)")
	flags.IntVar(&request.JudgeEvery, "judge-every", 1, "ask the judge every `N`th iteration, and after the last")
	flags.Var((*seconds)(&request.TimeoutPerIter), "timeout-per-iter", "the limit for one call of the worker or the judge")
	flags.StringVar(&request.SessionID, "session-id", "", "a label for the progress lines and the result")
	flags.StringVar(&request.StopFile, "stop-file", "", "stop as soon as this `path` exists (default TAO_HARD_STOP_FILE)")
	flags.BoolVar(&request.RetryViolations, "retry-violations", false, "send the gate's violations to the worker and go on")
	flags.BoolVar(&request.Refactor, "refactor", false, "behaviour is meant to stay the same, so no new test is needed")
	flags.BoolVar(&request.Accept, "accept", false, "changed expected values are meant")
	flags.BoolVar(&asJSON, "json", false, "print one JSON document")
	return cmd
}

func printIteration(w io.Writer, event tdd.Event) {
	score, reason, session := "-", "-", ""
	if event.Verdict != nil {
		score, reason = fmt.Sprintf("%.2f", event.Verdict.Score), string(event.Verdict.Reason)
	}
	if event.SessionID != "" {
		session = " session_id=" + strconv.Quote(event.SessionID)
	}
	fmt.Fprintf(w, "iters=%d score=%s reason_hint=%s rc=%d cost_usd=%.4f%s\n", event.Iters, score, reason, event.ExitCode, event.CostUSD, session)
}
