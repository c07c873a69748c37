// Command apps runs assay gen on a seeded sample of an application's public
// functions, one command for each, as a user would.
//
//	go run ./bench/apps [-under src,lib] [-write | -server] [-show] REPOSITORY
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"assay/bench/internal/measure"
	"assay/internal/workspace/project"
)

var (
	under    = flag.String("under", ".", "the folders to draw from, separated by commas")
	language = flag.String("language", "", "draw only from this language: javascript, python or go")
	count    = flag.Int("n", 50, "the size of the sample")
	seed     = flag.Uint64("seed", 1, "chooses the sample")
	only     = flag.String("only", "", "run only the sampled functions whose FILE:SYMBOL holds this text")
	write    = flag.Bool("write", false, "write the tests into the repository")
	server   = flag.Bool("server", false, "time the second request in a file, in a running language server")
	show     = flag.Bool("show", false, "print a line for each function")
	program  = flag.String("assay", "", "measure this program and not a fresh build")
)

func main() {
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: apps [flags] REPOSITORY")
		flag.PrintDefaults()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, project.RealPath(flag.Arg(0)))
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "apps:", err)
		os.Exit(2)
	}
}

func run(ctx context.Context, root string) error {
	assay, remove, err := measure.Program(ctx, *program)
	if err != nil {
		return err
	}
	defer remove()
	functions, err := sample(ctx, root, strings.Split(*under, ","), *count, *seed)
	if err != nil {
		return err
	}
	functions = slices.DeleteFunc(functions, func(f string) bool { return !strings.Contains(f, *only) })
	if *server {
		return timeServer(ctx, assay, root, functions)
	}
	var times, coverage []float64
	tested := 0
	for _, function := range functions {
		t := try(ctx, assay, root, function, *write)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if *show {
			fmt.Println(t)
		}
		if t.skipped == "" {
			tested++
		}
		times, coverage = append(times, t.seconds), append(coverage, t.lines)
	}
	if len(times) == 0 {
		return fmt.Errorf("%s has no such public function under %s", root, *under)
	}
	measure.Table{
		{"repository", "functions", "tested", "median lines", "median s", "slowest s"},
		{
			filepath.Base(root), fmt.Sprint(len(times)), fmt.Sprintf("%d%%", 100*tested/len(times)),
			fmt.Sprintf("%d%%", int(100*measure.Median(coverage))), fmt.Sprintf("%.1f", measure.Median(times)), fmt.Sprintf("%.1f", slices.Max(times)),
		},
	}.Print(os.Stdout, true)
	return nil
}
