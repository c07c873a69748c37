package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"assay/codeactions"
	"assay/generator"
)

type genOptions struct {
	request      generator.Request
	shard        string
	requestFile  string
	input        *codeactions.Input
	dryRun, json bool
}

func newGenCommand() *cobra.Command {
	var o genOptions
	cmd := &cobra.Command{
		Use:   "gen [PATH[:SYMBOL]]...",
		Short: "Write tests for functions, files or folders",
		Long: `Write tests by running the code, and verify them with the project's own runner.

PATH is a file or a folder, and defaults to the working folder. SYMBOL is name,
Class, Class.method or object.method.`,
		Example: "  assay gen src/hex.ts:parseHex\n  assay gen --dry-run shop/pricing.py\n  assay gen --shard 2/4 .",
		RunE:    o.run,
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.request.Kinds, "kind", nil, "`LIST` of unit, integration, regression, behavioral (default: those that fit each target)")
	flags.BoolVar(&o.request.Changed, "changed", false, "test the public functions that changed since the base")
	flags.IntVar(&o.request.MaxCallers, "max-callers", generator.DefaultMaxCallers, "follow only the nearest `N` callers of what changed")
	flags.StringVar(&o.request.Base, "base", "", "the git revision to compare with (default HEAD)")
	flags.BoolVar(&o.request.Accept, "accept", false, "results that differ from the base's are meant; a named SYMBOL implies this")
	flags.BoolVar(&o.request.Update, "update", false, "rewrite the expected values of the targets' failing tests")
	flags.StringVar(&o.request.Call, "call", "", "write a regression test of this one call, though it may fail today")
	flags.StringVar(&o.request.Expect, "expect", "", "the result that --call should give")
	flags.StringVar(&o.request.Raises, "raises", "", "the error that --call should raise")
	flags.StringVar(&o.request.Description, "description", "", "what the change is for; feeds behavioural tests")
	flags.Float64Var(&o.request.CoverageTarget, "coverage-target", generator.DefaultCoverageTarget, "share of lines below which a function gets a recommendation")
	flags.DurationVar(&o.request.Budget, "budget", 0, "time for the search in one file; more than the default searches deeper (default: 10s a function)")
	flags.Int64Var(&o.request.Seed, "seed", 0, "seed of the search; one seed and one source give the same tests")
	flags.StringVar(&o.request.Framework, "framework", "", "bun, vitest, jest, mocha, node, pytest or go (default: detected)")
	flags.BoolVar(&o.request.NoFixtures, "no-fixtures", false, "keep every value inline")
	flags.BoolVar(&o.request.Unconfined, "unconfined", false, "run the code without the system's confinement; only for code that you trust")
	flags.IntVar(&o.request.Jobs, "jobs", 0, "files to work on at once (default: one a core)")
	flags.StringVar(&o.shard, "shard", "", "do only part I of N of the files, written `I/N`")
	flags.StringVar(&o.requestFile, "request", "", "read the targets and options as JSON from `FILE`; - is stdin")
	flags.BoolVar(&o.dryRun, "dry-run", false, "print the tests and write nothing")
	flags.BoolVar(&o.json, "json", false, "print the result as JSON")
	return cmd
}

func (o *genOptions) run(cmd *cobra.Command, args []string) error {
	if err := o.complete(cmd, args); err != nil {
		return err
	}
	paceCollector(searchHeadroom)
	display := newProgressDisplay(os.Stderr, o.request.Changed)
	session := newSession(cmd, ".")
	note := session.Note
	session.Progress, session.Note = display.show, func(text string) {
		display.clear()
		note(text)
	}
	if !o.dryRun {
		session.Apply, session.Interrupted = codeactions.Save, func(kept codeactions.Outcome) { session.Note(kept.Message) }
	}
	result, outcome, err := o.generate(cmd.Context(), session)
	display.clear()
	if err != nil {
		return err
	}
	var text strings.Builder
	if o.dryRun {
		for _, file := range result.Tests {
			fmt.Fprintf(&text, "--- %s\n%s\n", printable(file.Path), file.Content)
		}
	}
	text.WriteString(printable(outcome.Report))
	return cmp.Or(printResult(cmd, result, strings.TrimLeft(text.String(), "\n"), o.json), exitFor(outcome))
}

func (o *genOptions) generate(ctx context.Context, session codeactions.Session) (*generator.Result, codeactions.Outcome, error) {
	if o.input != nil {
		return session.GenerateFrom(ctx, *o.input, o.request)
	}
	return session.Generate(ctx, o.request)
}

func (o *genOptions) complete(cmd *cobra.Command, args []string) error {
	if o.request.CoverageTarget == 0 {
		// To a Request, zero means the default.
		o.request.CoverageTarget = math.SmallestNonzeroFloat64
	}
	if o.request.MaxCallers < 0 {
		return fmt.Errorf("--max-callers takes 0 or more, not %d", o.request.MaxCallers)
	}
	if o.request.MaxCallers == 0 {
		// To a Request, a negative number means none.
		o.request.MaxCallers = -1
	}
	if err := parseShard(o.shard, &o.request); err != nil {
		return err
	}
	if cmd.Flags().Changed("request") {
		return o.readRequest(cmd, args)
	}
	o.request.Targets = parseTargets(args)
	return nil
}
