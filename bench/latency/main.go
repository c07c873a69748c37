// Latency times `assay gen FILE:FUNCTION` in each framework, against the
// runner's own cold run of the file that it wrote. See docs/benchmarks.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"assay/bench/internal/measure"
	"assay/internal/mirror"
)

var (
	frameworksFlag = flag.String("frameworks", "", "a `list` of frameworks (default all seven)")
	functionsFlag  = flag.Int("functions", 5, "the `number` of functions to sample for each framework")
	assayFlag      = flag.String("assay", "", "the `program` to measure (default a fresh build)")
	markdownFlag   = flag.Bool("markdown", false, "print the table as Markdown")
)

// The targets, in seconds.
const (
	overheadTarget = 2
	slowestTarget  = 30
)

func main() {
	flag.Parse()
	log.SetFlags(log.Ltime)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "latency:", err)
		os.Exit(2)
	}
}

func chosenFrameworks(names string) ([]framework, error) {
	if names == "" {
		return frameworks, nil
	}
	var chosen []framework
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(frameworks, func(f framework) bool { return f.name == name })
		if i < 0 {
			return nil, fmt.Errorf("-frameworks has %q; choose from bun, vitest, jest, mocha, node, pytest, go", name)
		}
		chosen = append(chosen, frameworks[i])
	}
	return chosen, nil
}

func run(ctx context.Context) error {
	if flag.NArg() > 0 || *functionsFlag < 1 {
		return errors.New("it takes no arguments, and -functions must be at least 1")
	}
	chosen, err := chosenFrameworks(*frameworksFlag)
	if err != nil {
		return err
	}
	var b bench
	if b.repository, err = measure.Repository(ctx); err != nil {
		return err
	}
	if _, err := os.Stat(b.tools("node")); err != nil {
		return fmt.Errorf("%w; run scripts/install-tools first", err)
	}
	dir, remove, err := mirror.Scratch("latency")
	if err != nil {
		return err
	}
	defer remove()
	b.dir = dir
	if b.assay, err = measure.Assay(ctx, *assayFlag, b.repository, dir); err != nil {
		return err
	}
	table := measure.Table{{"framework", "functions", "assay s", "runner s", "difference s", "CPU difference s", "slowest s", "slowest function", "verdict"}}
	var failures error
	for _, f := range chosen {
		timings, err := b.timeFunctions(ctx, f, *functionsFlag)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", f.name, err))
			continue
		}
		table = append(table, summarize(f.name, timings))
	}
	table.Print(os.Stdout, *markdownFlag)
	return failures
}

// summarize takes the median of each function's own difference, so that the two
// times being compared were measured seconds apart.
func summarize(name string, timings []timing) []string {
	var assay, runner, wall, cpu []float64
	slowest := timings[0]
	for _, t := range timings {
		assay, runner = append(assay, t.assay.Wall), append(runner, t.runner.Wall)
		wall, cpu = append(wall, t.assay.Wall-t.runner.Wall), append(cpu, t.assay.CPU-t.runner.CPU)
		if t.assay.Wall > slowest.assay.Wall {
			slowest = t
		}
	}
	row := []string{name, fmt.Sprint(len(timings))}
	for _, seconds := range []float64{measure.Median(assay), measure.Median(runner), measure.Median(wall), measure.Median(cpu), slowest.assay.Wall} {
		row = append(row, fmt.Sprintf("%.2f", seconds))
	}
	verdict := measure.Verdict(measure.Median(wall) <= overheadTarget && slowest.assay.Wall < slowestTarget)
	if slices.ContainsFunc(timings, func(t timing) bool { return t.assay.Crowded() }) {
		verdict += ", on a crowded machine"
	}
	return append(row, slowest.function, verdict)
}
