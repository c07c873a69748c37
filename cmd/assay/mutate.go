package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"assay/codeactions"
	"assay/generator"
)

// mutationReport is a result, with those of its mutants that a reader should see.
type mutationReport struct {
	*codeactions.MutationResult
	shown   []codeactions.Mutant
	message string
}

var mutateFormats = map[string]func(io.Writer, mutationReport) error{
	"text":    printMutants,
	"json":    func(w io.Writer, r mutationReport) error { return printJSON(w, r.MutationResult) },
	"sarif":   func(w io.Writer, r mutationReport) error { return printSARIF(w, r.marks()) },
	"github":  func(w io.Writer, r mutationReport) error { return printAnnotations(w, r.marks()) },
	"stryker": printStryker,
	"html":    printMutantsPage,
}

type mutateOptions struct {
	request          generator.Request
	shard, format    string
	fix, all, asJSON bool
}

func newMutateCommand() *cobra.Command {
	var o mutateOptions
	cmd := &cobra.Command{
		Use:   "mutate [PATH[:SYMBOL]]...",
		Short: "Show the small faults that the project's tests would miss",
		Long: "Plant small faults, run the project's own tests on each, confined, and show those that pass\n" +
			"although a call shows that they change a result. It exits 1 if there is one, and writes nothing without --fix.",
		Example: "  assay mutate src/fee.ts:fee\n  assay mutate --changed --fix\n  assay mutate --format html > mutants.html",
		RunE:    o.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.request.Changed, "changed", false, "only the lines that changed since the base")
	flags.StringVar(&o.request.Base, "base", "", "the git `ref` to compare with (default HEAD); implies --changed")
	flags.BoolVar(&o.fix, "fix", false, "add a verified test for each live mutant")
	flags.BoolVar(&o.all, "all", false, "show every mutant that is not killed")
	flags.DurationVar(&o.request.Budget, "budget", 0, "time for the search for calls in one file (default: 10s a function)")
	flags.IntVar(&o.request.Jobs, "jobs", 0, "files to work on at once (default: one a core)")
	flags.StringVar(&o.shard, "shard", "", "do only part I of N of the files, written `I/N`")
	addFormatFlags(cmd, mutateFormats, &o.format, &o.asJSON)
	return cmd
}

func (o *mutateOptions) run(cmd *cobra.Command, args []string) error {
	write, err := chooseFormat(cmd, mutateFormats, &o.format, o.asJSON)
	if err := cmp.Or(err, parseShard(o.shard, &o.request)); err != nil {
		return err
	}
	o.request.Targets, o.request.Changed = parseTargets(args), o.request.Changed || o.request.Base != ""
	paceCollector(searchHeadroom)
	display := newProgressDisplay(os.Stderr, false)
	session := newSession(cmd, ".")
	session.Progress, session.Apply = display.show, codeactions.Save
	result, outcome, err := session.Mutate(cmd.Context(), o.request, o.fix)
	display.clear()
	if err != nil && o.format == "json" {
		return errors.Join(err, printJSON(cmd.OutOrStdout(), map[string]string{"error": err.Error()}))
	}
	if err != nil {
		return err
	}
	if o.format != "text" && o.format != "json" {
		for _, skipped := range outcome.Details {
			session.Note(printable(skipped))
		}
		// An empty report would read as a clean one.
		if outcome.Answer == codeactions.NoAnswer {
			return exitFor(outcome)
		}
	}
	return cmp.Or(write(cmd.OutOrStdout(), mutationReport{result, codeactions.ShownMutants(result, o.all), outcome.Message}), exitFor(outcome))
}

func printMutants(w io.Writer, r mutationReport) error {
	text, alive := "", r.Summary.Alive
	for _, m := range r.shown {
		text += fmt.Sprintf("%s:%d: %s: %s: %s\n", m.File, m.Line, m.Status, m.Symbol, m.Change)
		if m.Status == codeactions.Alive {
			text += fmt.Sprintf("    %s\n      now      %s\n      mutated  %s\n", m.Call, m.Original, m.Mutated)
			alive--
		}
	}
	for _, skipped := range r.Skipped {
		text += fmt.Sprintf("%s: skipped: %s\n", skipped.File, skipped.Reason)
	}
	if len(r.Mutants) > 0 || len(r.Skipped) == 0 {
		text += r.message
		if alive > 0 {
			text += fmt.Sprintf(" --all shows the other %d alive.", alive)
		}
		text += "\n"
	}
	_, err := io.WriteString(w, printable(text))
	return err
}
