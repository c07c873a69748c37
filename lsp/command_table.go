package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"assay/codeactions"
)

// commands are by name. After adding one, run the tests with -update to refresh the manual.
var commands = map[string]command{
	codeactions.GenerateTests: {
		title:     "Generating tests",
		arguments: "`uri`, optional `symbol`",
		doc:       "Writes tests for one declaration or the whole file, and shows them. Returns what `assay gen --json` prints.",
		needsFile: true,
		edits:     true,
		run: func(ctx context.Context, c *call) (any, codeactions.Outcome, error) {
			return c.session().GenerateAt(ctx, c.place())
		},
	},
	codeactions.CoverGap: {
		title:     "Covering the gap",
		arguments: "`uri`, `line`",
		doc:       "Writes one test that runs the line, and shows it. Returns what `assay gen --json` prints.",
		needsFile: true,
		edits:     true,
		run: func(ctx context.Context, c *call) (any, codeactions.Outcome, error) {
			return c.session().CoverGap(ctx, c.place())
		},
	},
	codeactions.AddRegressionTest: {
		title:     "Adding a regression test",
		arguments: "`uri`, optional `symbol` and `base`, optional `call` with `expect` or `raises`",
		doc: "Pins a result that differs from the base's, or the contract of an unchanged function. If no difference is found in a changed one, it says so and writes nothing. " +
			"With `call`, writes that one test, though it may fail today.",
		needsFile: true,
		edits:     true,
		run:       addRegressionTest,
	},
	codeactions.CheckTests: {
		title:     "Checking the tests",
		arguments: "`uri`, optional `symbol` or `line`, optional `fix`",
		doc: "Runs the tests on the mutants of a declaration, a line or the file, and marks the live ones. " +
			"With `fix`, adds a test for each. Returns what `assay mutate --json` prints.",
		needsFile: true,
		edits:     true,
		run: func(ctx context.Context, c *call) (any, codeactions.Outcome, error) {
			return c.session().CheckTests(ctx, c.place(), c.Fix)
		},
	},
	codeactions.RunTests: {
		title:     "Running tests",
		arguments: "`uri`, optional `symbol`",
		doc: "Runs the tests that reach a declaration or a file. In a test file, `symbol` is a test's name. " +
			"Returns `passed`, `failed`, `skipped`, `failures` and `notes`.",
		needsFile: true,
		run: func(ctx context.Context, c *call) (any, codeactions.Outcome, error) {
			return c.session().RunTests(ctx, c.place())
		},
	},
	"assay.refreshCoverage": {
		title:     "Measuring coverage",
		arguments: "optional `uri`",
		doc:       "Runs the whole suite of one file's project, or of every project, with coverage. Returns the same as `assay.runTests`.",
		run:       refreshCoverage,
	},
	"assay.runGate": {
		title:     "Running the gate",
		arguments: "none needed; optional `uri`, `base`, `refactor`, `accept`, `strict`",
		doc:       "Judges the saved files, shows the verdict and marks each violation. Returns what `assay gate --json` prints.",
		run:       runGate,
	},
	"assay.runLoop": {
		title:     "Running the loop",
		arguments: "`goal`; optional `uri`, `agent`, `worker`, `judge`, `maxIters`, `maxCost`, `judgeEvery`, `retryViolations`, `refactor`, `accept`",
		doc:       "Has an agent pursue the goal in the files on disk, then does as `assay.runGate`. Returns what `assay loop --json` prints.",
		run:       runLoop,
	},
}

func addRegressionTest(ctx context.Context, c *call) (any, codeactions.Outcome, error) {
	var given codeactions.Regression
	if err := c.decode(&given); err != nil {
		return nil, codeactions.Outcome{}, err
	}
	return c.session().AddRegressionTest(ctx, c.place(), given)
}

func refreshCoverage(ctx context.Context, c *call) (any, codeactions.Outcome, error) {
	paths := []string{c.path}
	if c.path == "" {
		paths = []string{c.dir}
		for _, f := range c.at.folders {
			paths = append(paths, f.path)
		}
	}
	return c.session().RefreshCoverage(ctx, paths)
}

func runGate(ctx context.Context, c *call) (any, codeactions.Outcome, error) {
	var given struct {
		Base                     string
		Refactor, Accept, Strict bool
	}
	if err := c.decode(&given); err != nil {
		return nil, codeactions.Outcome{}, err
	}
	return c.session().Gate(ctx, codeactions.GateRequest{Base: given.Base, Refactor: given.Refactor, Accept: given.Accept, Strict: given.Strict})
}

func runLoop(ctx context.Context, c *call) (any, codeactions.Outcome, error) {
	var given struct {
		Goal, Agent, Worker, Judge        string
		MaxIters, JudgeEvery              int
		MaxCost                           float64
		RetryViolations, Refactor, Accept bool
	}
	if err := c.decode(&given); err != nil {
		return nil, codeactions.Outcome{}, err
	}
	if given.Agent+given.Worker+given.Judge == "" {
		set := c.at.settings
		given.Agent, given.Worker, given.Judge = set.loopAgent, set.loopWorker, set.loopJudge
	}
	session := c.session()
	session.Note = func(note string) { c.say(protocol.MessageTypeInfo, "In the loop, "+note+".") }
	return session.Loop(ctx, codeactions.LoopRequest{
		Goal: given.Goal, Agent: given.Agent, Worker: given.Worker, Judge: given.Judge,
		MaxIters: given.MaxIters, MaxCostUSD: given.MaxCost, JudgeEvery: given.JudgeEvery,
		RetryViolations: given.RetryViolations, Refactor: given.Refactor, Accept: given.Accept,
	}, nil)
}
