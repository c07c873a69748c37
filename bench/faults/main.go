// Faults plants small faults in the given source files, and counts how many of
// them regression tests catch, in both directions. See docs/regression.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"assay/bench/internal/measure"
	"assay/internal/mirror"
	"assay/internal/workspace/project"
)

var (
	countFlag = flag.Int("faults", 10, "the `number` of faults to draw")
	seedFlag  = flag.Uint64("seed", 1, "the `seed` of the draw")
	assayFlag = flag.String("assay", "", "the `program` to measure (default a fresh build)")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "faults:", err)
		os.Exit(2)
	}
}

func run(ctx context.Context) error {
	var faults []fault
	for _, path := range flag.Args() {
		found, err := possibleFaults(ctx, project.RealPath(path))
		if err != nil {
			return err
		}
		faults = append(faults, found...)
	}
	if len(faults) == 0 {
		return errors.New("name source files whose public functions have conditions")
	}
	rand.New(rand.NewPCG(*seedFlag, 0)).Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	repository, err := measure.Repository(ctx)
	if err != nil {
		return err
	}
	dir, remove, err := mirror.Scratch("faults")
	if err != nil {
		return err
	}
	defer remove()
	assay, err := measure.Assay(ctx, *assayFlag, repository, dir)
	if err != nil {
		return err
	}

	table := measure.Table{{"fault", "fix pinned", "red first", "change flagged", "gate blocked", "refactor quiet"}}
	var totals [5]int
	for _, f := range faults[:min(len(faults), *countFlag)] {
		row := []string{fmt.Sprintf("%s:%d %s, %s", filepath.Base(f.path), f.line, f.symbol, f.change)}
		r, err := try(ctx, assay, f)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			log.Print(row[0], ": ", err)
		}
		for i, met := range []bool{r.pinned, r.redFirst, r.flagged, r.blocked, r.quiet} {
			if row = append(row, measure.Verdict(met)); met {
				totals[i]++
			}
		}
		log.Print(row)
		table = append(table, row)
	}
	row := []string{fmt.Sprintf("of %d", len(table)-1)}
	for _, total := range totals {
		row = append(row, fmt.Sprint(total))
	}
	append(table, row).Print(os.Stdout, false)
	return nil
}
