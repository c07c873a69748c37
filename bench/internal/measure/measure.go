// Package measure holds what the benchmarks share: timing, medians, tables and
// a build of the program under test.
package measure

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// Cost is the time that a piece of work took, in seconds.
type Cost struct {
	Wall float64
	// CPU is that of the child processes which ended during the work. It leaves
	// out a process that was killed together with its parent.
	CPU float64
	// Load is the one-minute load average at the end, or 0 where that is unknown.
	Load float64
}

// Time runs work and returns its cost. Nothing else may run children meanwhile.
func Time(work func() error) (Cost, error) {
	start, before := time.Now(), childrenCPU()
	err := work()
	return Cost{Wall: time.Since(start).Seconds(), CPU: (childrenCPU() - before).Seconds(), Load: load()}, err
}

// Crowded reports whether other work kept every core busy, which stretches wall
// time and starves a search that is bounded by the clock.
func (c Cost) Crowded() bool { return c.Load > float64(runtime.NumCPU())+0.5 }

func load() (average float64) {
	if text, err := os.ReadFile("/proc/loadavg"); err == nil {
		_, _ = fmt.Sscan(string(text), &average)
	}
	return average
}

// Median is NaN for no values, so that no comparison with a target holds.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Repository finds assay's own source from the working folder.
func Repository(ctx context.Context) (string, error) {
	out, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", "assay").Output()
	if err != nil {
		return "", fmt.Errorf("cannot find assay's source; run the benchmark from its repository: %w", err)
	}
	return strings.TrimSpace(string(out)), nil
}

// Assay returns the absolute path of the program to measure: given, or if that
// is empty, a fresh build of the repository in dir.
func Assay(ctx context.Context, given, repository, dir string) (string, error) {
	if given != "" {
		return filepath.Abs(given)
	}
	program := filepath.Join(dir, "assay")
	build := exec.CommandContext(ctx, "go", "build", "-o", program, "./cmd/assay")
	build.Dir = repository
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build assay: %w\n%s", err, out)
	}
	return program, nil
}

// Program returns the given assay, or with "" builds one, which remove deletes.
func Program(ctx context.Context, given string) (assay string, remove func(), err error) {
	dir, err := os.MkdirTemp("", "assay-bench")
	if err != nil {
		return "", nil, err
	}
	remove = func() { _ = os.RemoveAll(dir) }
	repository := ""
	if given == "" {
		repository, err = Repository(ctx)
	}
	if err == nil {
		assay, err = Assay(ctx, given, repository, dir)
	}
	if err != nil {
		remove()
	}
	return assay, remove, err
}
