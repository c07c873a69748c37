// Command index measures how the language server scales. It needs Linux.
//
//	go run ./bench/index [-files 1000,10000] PROJECT...
//
// It fills a workspace with copies of the projects, and drives a real server
// process over it. Times are given against a bare parse in the same run.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"assay/bench/internal/measure"
	"assay/internal/code/syntax"
	"assay/internal/workspace/project"
)

func main() {
	sizes := flag.String("files", "1000,10000", "the workspace sizes, in source files")
	flag.Parse()
	if err := run(context.Background(), strings.Split(*sizes, ","), flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

func run(ctx context.Context, sizes, projects []string) error {
	if len(projects) == 0 {
		return errors.New("usage: index [-files N,N] PROJECT")
	}
	assay, remove, err := measure.Program(ctx, "")
	if err != nil {
		return err
	}
	defer remove()
	fmt.Println("| files | MB | parse, CPU | index, CPU | ratio | index, wall | open file marked | peak memory | keystroke p95 | keystroke, CPU | idle, CPU |")
	fmt.Println(strings.Repeat("| --- ", 11) + "|")
	for _, size := range sizes {
		count, err := strconv.Atoi(size)
		if err != nil {
			return err
		}
		if err := measureSize(ctx, assay, count, projects); err != nil {
			return err
		}
	}
	return nil
}

func measureSize(ctx context.Context, assay string, count int, projects []string) error {
	dir, err := os.MkdirTemp("", "assay-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	paths, size, err := fill(dir, count, projects)
	if err != nil {
		return err
	}
	before := cpuTime(os.Getpid())
	parseAll(ctx, paths)
	parse := cpuTime(os.Getpid()) - before
	// An editor is not opened on folders that were made a moment ago.
	time.Sleep(2 * time.Second)
	f, err := drive(ctx, assay, dir)
	if err != nil {
		return err
	}
	ms := func(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
	fmt.Printf("| %d | %.1f | %.2f s | %.2f s | %.2f | %.2f s | %.2f s | %d MB | %s | %s | %s |\n",
		len(paths), float64(size)/1e6, parse.Seconds(), f.indexCPU.Seconds(), f.indexCPU.Seconds()/parse.Seconds(), f.indexWall.Seconds(),
		f.firstMark.Seconds(), f.peakMB, ms(f.keystroke), ms(f.keystrokeCPU), ms(f.idleCPU))
	return nil
}

// fill copies whole projects, in turn, until dir has count source files.
func fill(dir string, count int, projects []string) (paths []string, size int, err error) {
	for n := 0; len(paths) < count; n++ {
		from := project.RealPath(projects[n%len(projects)])
		files, _, err := project.CodeFiles(from)
		if err != nil || len(files) == 0 {
			return nil, 0, errors.Join(fmt.Errorf("%s has no source files", from), err)
		}
		for _, file := range append(files, manifests(from)...) {
			text, _ := os.ReadFile(file)
			to := filepath.Join(dir, fmt.Sprintf("p%03d", n), strings.TrimPrefix(file, from))
			if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), os.WriteFile(to, text, 0o666)); err != nil {
				return nil, 0, err
			}
			if project.LanguageOf(to) != "" {
				paths, size = append(paths, to), size+len(text)
			}
		}
	}
	return paths, size, nil
}

func manifests(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && project.LanguageOf(name) == "" && project.IsWatched(name) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// parseAll reads each file and runs its parser, building nothing of assay's.
func parseAll(ctx context.Context, paths []string) {
	var workers sync.WaitGroup
	cores := runtime.GOMAXPROCS(0)
	for first := range cores {
		workers.Go(func() {
			for i := first; i < len(paths); i += cores {
				if text, _ := os.ReadFile(paths[i]); project.LanguageOf(paths[i]) == project.Go {
					_, _ = parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
				} else {
					_ = syntax.Scan(ctx, paths[i], text)
				}
			}
		})
	}
	workers.Wait()
}
