package lsp

import (
	"context"
	"maps"

	"go.lsp.dev/protocol"

	"assay/codeactions"
)

// commands are by name. After adding one, run the tests with -update to refresh the manual.
var commands = map[string]command{}

// A command's buttons run other commands, so the table cannot be the variable's initial value.
func init() { maps.Copy(commands, declaredCommands) }

var declaredCommands = map[string]command{
	codeactions.GenerateTests: {
		title:     "Generating tests",
		arguments: "`uri` of a file or folder; optional `symbol` or `line`, more `uris`, `changed`, `base`, `accept`, `update`",
		doc: "Writes tests for one declaration, or for all or the changed ones, and opens them to [review](editors.md#review). " +
			"Without `accept` it asks before it pins a changed result. Returns what `assay gen --json` prints.",
		needsFile: true,
		edits:     true,
		run:       generateTests,
	},
	codeactions.AnswerReview: {
		title:     "Reviewing",
		arguments: "`uri`, `answer`; for `drop`, `case` or `line`",
		doc: "`keep` or `discard` settles the new tests of a file, or of all in a folder. `drop` takes one case out. " +
			"`meant` or `unmeant` says whether to write the tests that wait on a changed result.",
		needsFile: true,
		edits:     true,
		run: func(ctx context.Context, c *call) (any, codeactions.Outcome, error) {
			outcome, err := c.session().Review(ctx, c.place(), c.Options)
			return struct{}{}, outcome, err
		},
	},
	codeactions.ShowReport: {
		arguments: "none needed; optional `uri`, `verdict`",
		doc:       "Shows the report of the last run, or with `verdict` the folder's last verdict. Returns it as in `assay/report`.",
		quiet:     true,
		run:       showReport,
	},
	"assay.checkCall": {
		arguments: "`uri`, `symbol` or `line`; optional `call` and `expect`",
		doc:       "For the prompts of a regression test. Returns the `symbol`, and an `example` of a call or the `problem` with what was given.",
		needsFile: true,
		edits:     true,
		quiet:     true,
		run:       checkCall,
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
		arguments: "`uri`, optional `symbol` or `line`, optional `base`, optional `call` with `expect` or `raises`",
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
		arguments: "`uri`, optional `symbol` or `line`",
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
	codeactions.RunGate: {
		title:     "Running the gate",
		arguments: "none needed; optional `uri`, `base`, `refactor`, `accept`, `strict`, `knownFailures`",
		doc:       "Judges the saved files, shows the verdict and marks each violation, changed result and live mutant. Returns what `assay gate --json` prints.",
		run:       runGate,
	},
	"assay.runLoop": {
		title:     "Running the loop",
		arguments: "`goal`; optional `uri`, `agent`, `worker`, `judge`, `maxIters`, `maxCost`, `judgeEvery`, `retryViolations`, `refactor`, `accept`",
		doc:       "Has an agent pursue the goal in the files on disk, then does as `assay.runGate`. Returns what `assay loop --json` prints.",
		run:       runLoop,
	},
}

func generateTests(ctx context.Context, c *call) (any, codeactions.Outcome, error) {
	var given struct{ URIs []string }
	if err := c.decode(&given); err != nil {
		return nil, codeactions.Outcome{}, err
	}
	var others []string
	for _, uri := range given.URIs {
		if path := pathOf(uri); path != "" && path != c.path {
			others = append(others, path)
		}
	}
	return c.session().GenerateAt(ctx, c.place(), c.Options, others...)
}

func checkCall(ctx context.Context, c *call) (any, codeactions.Outcome, error) {
	var given codeactions.Regression
	if err := c.decode(&given); err != nil {
		return nil, codeactions.Outcome{}, err
	}
	check, err := c.session().CheckCall(ctx, c.place(), given)
	return check, codeactions.Outcome{}, err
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
	return c.session().Gate(ctx, codeactions.GateRequest{Base: c.Base, Refactor: c.Refactor, Accept: c.Accept, Strict: c.Strict, KnownFailures: c.KnownFailures})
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
