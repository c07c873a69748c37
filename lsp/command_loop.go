package lsp

import (
	"context"
	"errors"

	"go.lsp.dev/protocol"

	"assay/tdd"
)

var _ = declare(command{
	name:      "assay.runLoop",
	title:     "Running the loop",
	arguments: "`goal`; optional `uri`, `agent`, `worker`, `judge`, `maxIters`, `maxCost`, `judgeEvery`, `retryViolations`, `refactor`, `accept`",
	doc:       "Has an agent pursue the goal in the files on disk, then does as `assay.runGate`. Returns what `assay loop --json` prints.",
	run: func(ctx context.Context, c *call) (any, error) {
		var options struct {
			Goal, Agent, Worker, Judge        string
			MaxIters, JudgeEvery              int
			MaxCost                           float64
			RetryViolations, Refactor, Accept bool
		}
		if err := c.decode(&options); err != nil {
			return nil, err
		}
		if set := c.at.settings; options.Agent+options.Worker+options.Judge == "" {
			options.Agent, options.Worker, options.Judge = set.loopAgent, set.loopWorker, set.loopJudge
		}
		if options.Goal == "" || options.Agent == "" && (options.Worker == "" || options.Judge == "") {
			return nil, errors.New("the loop needs a goal, and the setting assay.loop.agent or both assay.loop.worker and assay.loop.judge")
		}
		result, err := tdd.Run(ctx, tdd.RunRequest{
			Workspace: c.dir, Goal: options.Goal, Agent: options.Agent, Worker: options.Worker, Judge: options.Judge,
			MaxIters: options.MaxIters, MaxCostUSD: options.MaxCost, JudgeEvery: options.JudgeEvery,
			RetryViolations: options.RetryViolations, Refactor: options.Refactor, Accept: options.Accept,
		}, func(event tdd.Event) {
			switch event.Kind {
			case tdd.EventProgress:
				c.report(event.Message, 0)
			case tdd.EventNote:
				c.say(protocol.MessageTypeInfo, "In the loop, "+event.Message+".")
			}
		})
		if err != nil {
			return nil, err
		}
		c.showVerdict(&result.GateResult)
		return result, nil
	},
})
