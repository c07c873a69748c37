package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"assay/bench/internal/measure"
)

//go:embed drivers/*.py drivers/*.mjs drivers/*.cjs
var drivers embed.FS

// The benchmark starts each runner itself. It shares no code with assay's own
// handling of runners and coverage, which is part of what it checks.

const testLimit = 3 * time.Minute

// driver puts an embedded script in the suite's home, and returns its path.
func (s suite) driver(name string) (string, error) {
	text, err := drivers.ReadFile("drivers/" + name)
	if err != nil {
		return "", err
	}
	return s.output(name), writeFile(s.output(name), string(text))
}

func (s suite) python(args ...string) []string {
	return append([]string{s.tool("venv", "bin", "python")}, args...)
}

func (s suite) nodeBin(name string) string { return s.tool("node", "node_modules", ".bin", name) }

// testCommand is the framework's own command for the suite. Go's is the test
// binary, compiled here, outside confinement, with buildFlags.
func (s suite) testCommand(ctx context.Context, buildFlags ...string) ([]string, error) {
	switch s.Framework {
	case "pytest":
		return s.python("-m", "pytest", "-q", "-p", "no:cacheprovider"), nil
	case "vitest":
		return []string{s.nodeBin("vitest"), "run", "--no-cache"}, nil
	case "mocha":
		return []string{s.nodeBin("mocha"), "--recursive"}, nil
	}
	binary := s.output("package.test")
	return []string{binary}, trusted(ctx, s.root(), slices.Concat([]string{"go", "test", "-c", "-o", binary}, buildFlags)...)
}

// tolerate drops a failing exit. The report that the program left says what failed.
func tolerate(err error) error {
	if exit := (*exitError)(nil); errors.As(err, &exit) {
		return nil
	}
	return err
}

// runTests runs the suite once, with nothing that slows it.
func (s suite) runTests(ctx context.Context) (passed ratio, cost measure.Cost, err error) {
	argv, err := s.testCommand(ctx)
	if err != nil {
		return passed, cost, err
	}
	report := s.output("results")
	out, err := os.Create(report)
	if err != nil {
		return passed, cost, err
	}
	defer out.Close()
	c, count := command{limit: testLimit}, countJUnit
	switch s.Framework {
	case "pytest":
		c.argv = append(argv, "--junitxml", report)
	case "vitest":
		c.argv = append(argv, "--reporter=junit", "--outputFile", report)
	case "mocha":
		c.argv = append(argv, "--reporter=xunit", "--reporter-option", "output="+report)
	case "go":
		c.argv, c.stdout, count = append(argv, "-test.v"), out, countGoTests
	}
	cost, failure := measure.Time(func() error { return s.confined(ctx, c) })
	if err := tolerate(failure); err != nil {
		return passed, cost, err
	}
	text, err := os.ReadFile(report)
	if err == nil {
		passed, err = count(text)
	}
	if err != nil || failure != nil && passed.Hit == passed.Total {
		return passed, cost, errors.Join(err, failure)
	}
	return passed, cost, nil
}

// measureCoverage runs the suite alone, and again under the runner's coverage tool.
func (s suite) measureCoverage(ctx context.Context) (*coverage, error) {
	c := &coverage{}
	var err error
	if c.Tests, c.Run, err = s.runTests(ctx); err != nil {
		return nil, err
	}
	argv, err := s.testCommand(ctx, "-cover")
	if err != nil {
		return nil, err
	}
	report, read := s.output("coverage/lcov.info"), c.readLCOV
	if err := errors.Join(os.RemoveAll(s.output("coverage")), os.Mkdir(s.output("coverage"), 0o755)); err != nil {
		return nil, err
	}
	var runs [][]string
	switch s.Framework {
	case "pytest":
		data := "--data-file=" + s.output("coverage/data")
		runs = [][]string{
			append(s.python("-m", "coverage", "run", "--branch", "--include", s.File, data), argv[1:]...),
			s.python("-m", "coverage", "lcov", data, "-o", report),
		}
	case "vitest":
		runs = [][]string{append(argv, "--coverage", "--coverage.reporter=lcovonly", "--coverage.reportOnFailure",
			"--coverage.include", s.File, "--coverage.reportsDirectory", s.output("coverage"))}
	case "mocha":
		runs = [][]string{append([]string{
			s.nodeBin("nyc"), "--cache=false", "--include", s.File, "--reporter=lcovonly",
			"--report-dir", s.output("coverage"), "--temp-dir", s.output("coverage/raw"),
		}, argv...)}
	case "go":
		report, read = s.output("coverage/profile"), c.readGoProfile
		runs = [][]string{append(argv, "-test.coverprofile", report)}
	}
	var failures error
	for _, argv := range runs {
		failures = errors.Join(failures, s.confined(ctx, command{argv: argv, limit: testLimit}))
	}
	text, err := os.ReadFile(report)
	if err == nil {
		err = read(string(text), s.File)
	}
	if err != nil {
		return nil, errors.Join(err, failures)
	}
	return c, nil
}

const stabilityRuns = 10

// These zones are 22 hours apart, so their dates nearly always differ.
var timeZones = [2]string{"Pacific/Kiritimati", "America/Los_Angeles"}

// measureStability runs the suite in ten orders, cycling through two time zones
// and two hash seeds. The project is read-only and there is no network, so a
// test that needs a real effect fails.
func (s suite) measureStability(ctx context.Context) (*stability, error) {
	argv, err := s.testCommand(ctx)
	if err != nil {
		return nil, err
	}
	hook, err := s.driver("mocha-shuffle.cjs")
	if err != nil {
		return nil, err
	}
	result := &stability{}
	result.Cost, err = measure.Time(func() error {
		for run := range stabilityRuns {
			seed := strconv.Itoa(run + 1)
			shuffle := map[string][]string{
				"pytest": {"--random-order-bucket=global", "--random-order-seed=" + seed},
				"vitest": {"--sequence.shuffle", "--sequence.seed=" + seed},
				"mocha":  {"--require", hook},
				"go":     {"-test.shuffle=" + seed},
			}[s.Framework]
			env := []string{"TZ=" + timeZones[run%2], "PYTHONHASHSEED=" + strconv.Itoa(1+run/2%2), "SHUFFLE_SEED=" + seed}
			err := s.confined(ctx, command{argv: slices.Concat(argv, shuffle), env: env, limit: testLimit, sealed: true})
			if ctx.Err() != nil {
				return ctx.Err()
			}
			result.Runs.add(err == nil)
			if err != nil {
				result.Failures = append(result.Failures, fmt.Sprintf("%v: %v", env, err))
			}
		}
		return nil
	})
	return result, err
}
