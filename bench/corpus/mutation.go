package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/bench/internal/measure"
)

// mutant is one result, with the status in its tool's own words.
type mutant struct {
	Status string
	Line   int
	Text   string
}

// sampled is what a mutation tool found.
type sampled struct {
	Population int
	Mutants    []mutant
}

// score counts a timeout or a crash as a kill, as the tools do, and an
// uncovered mutant as alive. A mutant that could not be judged is left out.
func (run sampled) score() (*mutation, error) {
	m := &mutation{Population: run.Population}
	for _, each := range run.Mutants {
		switch strings.ToLower(each.Status) {
		case "killed", "timeout", "timed out", "segfault":
			m.Killed.add(true)
		case "no tests", "nocoverage", "not covered":
			m.Uncovered++
			fallthrough
		case "survived", "lived", "suspicious":
			m.Killed.add(false)
			m.Alive = append(m.Alive, remark{each.Line, strings.ToLower(each.Status) + ": " + each.Text})
		case "not viable", "runtimeerror":
		default:
			return nil, fmt.Errorf("the mutant on line %d has the status %q", each.Line, each.Status)
		}
	}
	if m.Killed.Total == 0 {
		return nil, errors.New("the tool judged no mutant")
	}
	slices.SortStableFunc(m.Alive, byLine)
	return m, nil
}

func (s suite) measureMutation(ctx context.Context) (*mutation, error) {
	tool := map[string]func(context.Context, string) (sampled, error){"python": s.mutmut, "js": s.stryker, "go": s.gremlins}[s.Language]
	report := s.output("mutants.json")
	if err := os.RemoveAll(report); err != nil {
		return nil, err
	}
	var run sampled
	cost, err := measure.Time(func() (err error) {
		run, err = tool(ctx, report)
		return err
	})
	if err != nil {
		return nil, err
	}
	m, err := run.score()
	if err == nil {
		m.Cost = cost
	}
	return m, err
}

// mutmutConfig allows a mutant four times (the time of its tests plus a second).
const mutmutConfig = `[mutmut]
source_paths = src
only_mutate = %s
timeout_multiplier = 4
track_dependencies = false
use_git_change_detection = false
pytest_add_cli_args = -pno:cacheprovider
	--tb=no
pytest_add_cli_args_test_selection = %s
`

// greenTests selects what mutmut runs. It stops at a test that fails with no
// mutant, so Pynguin is scored on the rest. assay gets no such allowance.
func (s suite) greenTests() ([]string, error) {
	files := s.glob("tests/test_*.py")
	if s.author != pynguin || len(files) != 1 {
		return []string{"tests"}, nil
	}
	report, err := os.ReadFile(s.output("results"))
	if err != nil {
		return nil, err
	}
	cases, err := readJUnit(report)
	var green []string
	for _, each := range cases {
		if !each.failed() {
			green = append(green, files[0]+"::"+each.Name)
		}
	}
	return green, err
}

func (s suite) mutmut(ctx context.Context, report string) (run sampled, err error) {
	tests, err := s.greenTests()
	if err != nil {
		return run, err
	}
	config := fmt.Sprintf(mutmutConfig, s.File, strings.Join(tests, "\n\t"))
	driver, err := s.driver("mutmut_sample.py")
	if err = errors.Join(err, os.RemoveAll(s.path("mutants")), writeFile(s.path("setup.cfg"), config)); err != nil {
		return run, err
	}
	if err := s.confined(ctx, command{argv: s.python(driver, s.File, strconv.Itoa(s.sample), report)}); err != nil {
		return run, err
	}
	err = readJSON(report, &run)
	return run, err
}

func (s suite) stryker(ctx context.Context, report string) (sampled, error) {
	sampler, err := s.driver("stryker-sample.mjs")
	if err != nil {
		return sampled{}, err
	}
	config := map[string]any{
		"testRunner": s.Framework, "mutate": []string{s.File}, "coverageAnalysis": "perTest", "concurrency": 1,
		"plugins": []string{"@stryker-mutator/" + s.Framework + "-runner", sampler}, "checkers": []string{"sample"},
		"reporters": []string{"json"}, "jsonReporter": map[string]string{"fileName": report},
		"timeoutMS": 8000, "testRunnerNodeArgs": []string{"--max-old-space-size=1024"},
		"cleanTempDir": "always", "disableTypeChecks": false,
	}
	if s.Framework == "mocha" {
		config["mochaOptions"] = map[string]any{"spec": []string{"test/**/*.{js,cjs,mjs}"}}
	}
	if err := writeJSON(s.output("stryker.json"), config); err != nil {
		return sampled{}, err
	}
	err = s.confined(ctx, command{argv: []string{s.nodeBin("stryker"), "run", s.output("stryker.json")}, env: []string{"SAMPLE_SIZE=" + strconv.Itoa(s.sample)}})
	if err != nil {
		return sampled{}, err
	}
	return readStryker(report, s.File)
}

func readStryker(path, file string) (sampled, error) {
	var report struct {
		Files map[string]struct {
			Mutants []struct {
				Status, MutatorName, Replacement string
				Location                         struct{ Start struct{ Line, Column int } }
			}
		}
	}
	err := readJSON(path, &report)
	var run sampled
	for _, each := range report.Files[file].Mutants {
		run.Population++
		if each.Status != "CompileError" { // That is how the sampler turns a mutant away.
			start := each.Location.Start
			text := fmt.Sprintf("%s at column %d => %s", each.MutatorName, start.Column, each.Replacement)
			run.Mutants = append(run.Mutants, mutant{each.Status, start.Line, text})
		}
	}
	return run, err
}

// limitedTest bounds each mutant's test binary in CPU time, which a busy machine
// does not stretch, and in memory, so that it fails alone.
const limitedTest = `#!/bin/sh
ulimit -t %.0f
ulimit -d 1500000
GOGC=100 exec "$@"
`

// gremlins cannot sample, so it runs every mutant of the file.
func (s suite) gremlins(ctx context.Context, report string) (sampled, error) {
	_, baseline, err := s.runTests(ctx)
	if err != nil {
		return sampled{}, err
	}
	limiter, cache := s.output("limited"), s.tool("gocache")
	script := fmt.Sprintf(limitedTest, math.Ceil(1+3*baseline.CPU))
	if err := errors.Join(os.WriteFile(limiter, []byte(script), 0o755), os.MkdirAll(cache, 0o755)); err != nil {
		return sampled{}, err
	}
	// The compiler and the linker are short-lived, and faster with little garbage collection.
	env := []string{"GOCACHE=" + cache, "GOFLAGS=-vet=off -buildvcs=false -exec=" + limiter, "GOGC=1000", "CGO_ENABLED=0"}
	argv := []string{s.tool("go", "gremlins"), "unleash", "--workers=1", "--timeout-coefficient=40", "--output", report}
	for _, other := range s.glob("*.go") {
		if other != s.File {
			argv = append(argv, "--exclude-files", "^"+regexp.QuoteMeta(other)+"$")
		}
	}
	if err := s.confined(ctx, command{argv: argv, env: env, writable: []string{cache}}); err != nil {
		return sampled{}, err
	}
	return readGremlins(report, s.File)
}

func readGremlins(path, file string) (sampled, error) {
	var report struct {
		Files []struct {
			Name      string `json:"file_name"`
			Mutations []struct {
				Type, Status string
				Line, Column int
			}
		}
	}
	err := readJSON(path, &report)
	var run sampled
	for _, entry := range report.Files {
		if entry.Name != file {
			continue
		}
		for _, each := range entry.Mutations {
			run.Mutants = append(run.Mutants, mutant{each.Status, each.Line, fmt.Sprintf("%s at column %d", each.Type, each.Column)})
		}
	}
	run.Population = len(run.Mutants)
	return run, err
}
