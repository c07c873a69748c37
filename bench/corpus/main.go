// Corpus measures the tests that assay writes for real libraries and for service
// code, beside Pynguin's and the Go authors' own. See docs/benchmarks.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"assay/bench/internal/measure"
	"assay/internal/confine"
)

var (
	dirFlag       = flag.String("dir", filepath.Join(os.TempDir(), "assay-corpus"), "the scratch `folder`, which keeps tools, projects and results between runs")
	languagesFlag = flag.String("languages", strings.Join(languages, ","), "a `list` of languages")
	filesFlag     = flag.String("files", "", "a `list` of parts of file names, such as service,humanize/time (default all)")
	stagesFlag    = flag.String("stages", strings.Join(allStages, ","), "a `list` of stages")
	labelFlag     = flag.String("label", "assay", "the `name` that this run's tests and results are kept under")
	assayFlag     = flag.String("assay", "", "the `program` to measure (default a fresh build)")
	sampleFlag    = flag.Int("mutants", 100, "the `number` of mutants to sample from each Python or JavaScript file")
	markdownFlag  = flag.Bool("markdown", false, "print the report as Markdown")
	showFlag      = flag.Bool("show", false, "list each file's missed branches and live mutants; without -stages, measure nothing")
)

func main() {
	flag.Parse()
	log.SetFlags(log.Ltime)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "corpus:", err)
		os.Exit(2)
	}
}

func list(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}

// choices splits a flag's list, all of which must be known.
func choices(name, text string, known []string) ([]string, error) {
	for _, item := range list(text) {
		if !slices.Contains(known, item) {
			return nil, fmt.Errorf("-%s has %q; choose from %s", name, item, strings.Join(known, ", "))
		}
	}
	return list(text), nil
}

func checkFlags() (stages []string, subjects []subject, err error) {
	switch {
	case flag.NArg() > 0:
		return nil, nil, fmt.Errorf("unexpected argument %q; name files with -files", flag.Arg(0))
	case !regexp.MustCompile(`^\w[\w-]*$`).MatchString(*labelFlag) || *labelFlag == pynguin || *labelFlag == goAuthors:
		return nil, nil, fmt.Errorf("-label %q must be a plain word, and not a peer's name", *labelFlag)
	case *sampleFlag < 1:
		return nil, nil, errors.New("-mutants must be at least 1")
	}
	langs, err := choices("languages", *languagesFlag, languages)
	if err != nil {
		return nil, nil, err
	}
	if subjects, err = selectSubjects(langs, list(*filesFlag)); err != nil {
		return nil, nil, err
	}
	stagesGiven := false
	flag.Visit(func(f *flag.Flag) { stagesGiven = stagesGiven || f.Name == "stages" })
	if *showFlag && !stagesGiven {
		return nil, subjects, nil
	}
	stages, err = choices("stages", *stagesFlag, allStages)
	return stages, subjects, err
}

func prepare(ctx context.Context, stages []string, subjects []subject) (w workspace, err error) {
	w.sample = *sampleFlag
	if w.dir, err = filepath.Abs(*dirFlag); err != nil {
		return w, err
	}
	if err := os.MkdirAll(w.dir, 0o755); err != nil {
		return w, err
	}
	if w.repository, err = measure.Repository(ctx); err != nil {
		return w, err
	}
	runsCode := slices.ContainsFunc(stages, func(stage string) bool { return stage != "install" && stage != "report" })
	if support := confine.Probe(); runsCode && !support.Available {
		return w, fmt.Errorf("the benchmark runs only under confinement: %s", support.Detail)
	}
	if slices.Contains(stages, "install") {
		if err := w.install(ctx, subjects); err != nil {
			return w, err
		}
	}
	if slices.Contains(stages, "generate") {
		w.assay, err = measure.Assay(ctx, *assayFlag, w.repository, filepath.Join(w.dir, "work", *labelFlag))
	}
	return w, err
}

// run goes one process at a time, and past a file that fails.
func run(ctx context.Context) error {
	stages, subjects, err := checkFlags()
	if err != nil {
		return err
	}
	w, err := prepare(ctx, stages, subjects)
	if err != nil {
		return err
	}
	var rows []row
	failed := 0
	for _, each := range subjects {
		s := suite{w, each, *labelFlag}
		err := s.run(ctx, stages)
		if slices.Contains(stages, "peers") && ctx.Err() == nil {
			err = errors.Join(err, s.runPeer(ctx))
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		r, loadErr := s.row(ctx)
		if err = errors.Join(err, loadErr); err != nil {
			log.Print(err)
			failed++
		}
		rows = append(rows, r)
		if *showFlag {
			s.show(os.Stdout, r.own)
		}
	}
	rewrites, rewriteErr := w.compareRewrites(ctx, list(*languagesFlag), *labelFlag, slices.Contains(stages, "rewrite"))
	if slices.Contains(stages, "report") {
		for _, table := range report(rows, rewrites) {
			table.Print(os.Stdout, *markdownFlag)
		}
	}
	if failed > 0 {
		return errors.Join(rewriteErr, fmt.Errorf("%d of %d files could not be measured in full; the causes are above", failed, len(subjects)))
	}
	return rewriteErr
}
