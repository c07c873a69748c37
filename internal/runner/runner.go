// Package runner runs a project's tests with its own framework, flags and
// loaders, and reads the result of each test. An exit code alone never makes a
// run green.
package runner

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"assay/internal/disk"
	"assay/internal/mirror"
	"assay/internal/proc"
	"assay/internal/tests"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
)

// ErrNoSuchTest is wrapped when a name in the request matched no test.
var ErrNoSuchTest = errors.New("no such test")

// Request says what to run. Project and Scratch are required.
type Request struct {
	// Project must be resolved, as project.Find returns it.
	Project *project.Project
	// Files are test files, by their paths in the project. With none, the whole
	// suite runs, by the configured test command if there is one.
	Files []string
	// Names narrows the run to these tests, spelled as in Test.Name. The name of
	// a group selects all that it holds.
	Names []string
	// Mirror, if set, is run in place of the project. It should be a copy of
	// the project's Workspace.
	Mirror *mirror.Mirror
	// Start confines whatever runs the project's code, and must add Cmd.Env to
	// an environment of its own. Nil runs in assay's environment, free to change
	// anything but the installed packages and what Mirror links to.
	Start proc.Starter
	// Scratch is a folder that Start lets programs write to. Its owner removes it.
	Scratch  string
	Coverage bool
	// Limit, if set, bounds each program that runs tests, as proc.Starter.Within does.
	Limit time.Duration
	// BypassSetUp lets pytest go on without a shared fixture that fails or stalls.
	BypassSetUp bool
	// Bails lets pytest stop at the first failure.
	Bails bool
	// Race turns on Go's race detector.
	Race bool
}

// Run runs tests. Failing tests and files that do not load are in the report.
// The error means that the tests could not run, were stopped, or that a name
// matched nothing; the report then holds what is known.
func Run(ctx context.Context, req Request) (*Report, error) {
	r := &run{Request: req, report: &Report{}, output: proc.NewTail(maxOutput)}
	err := r.prepare(ctx)
	if err == nil {
		switch req.Project.Language {
		case project.JavaScript:
			err = r.javascript(ctx)
		case project.Python:
			err = r.pytest(ctx)
		case project.Go:
			err = r.golang(ctx)
		}
	}
	r.finish()
	if err != nil {
		return r.report, fmt.Errorf("could not run the tests of %s: %w", req.Project.Root, err)
	}
	return r.report, r.checkNames()
}

const maxOutput = 64 << 10

//go:embed reporters/*.py reporters/*.cjs reporters/*.mjs
var reporters embed.FS

// run is one call of Run. Until finish, the paths in its report are the mirror's.
type run struct {
	Request
	// root is where the runner starts, and files are the test files there.
	root  string
	files []string
	// work is this run's own folder in Scratch.
	work         string
	coverageTool string
	report       *Report
	output       *proc.Tail
	// start is Start, or else a shield.
	start proc.Starter
}

func (r *run) prepare(ctx context.Context) (err error) {
	if r.Project.Runtime == "" {
		if err := r.Project.Resolve(); err != nil {
			return err
		}
	}
	r.root = r.inMirror(r.Project.Root)
	for _, file := range r.Files {
		if !filepath.IsAbs(file) {
			file = filepath.Join(r.Project.Root, file)
		}
		if _, err := os.Stat(r.inMirror(file)); err != nil {
			return fmt.Errorf("the test file %s cannot be read: %w", file, errors.Unwrap(err))
		}
		r.files = append(r.files, project.RealPath(r.inMirror(file)))
	}
	if err := r.copySetUpPackages(ctx); err != nil {
		return err
	}
	if r.Coverage {
		if r.coverageTool, err = r.Project.CoverageTool(); err != nil {
			r.Coverage, r.report.NoCoverage = false, err.Error()
		}
	}
	if err = os.MkdirAll(r.Scratch, 0o700); err != nil {
		return err
	}
	if r.work, err = os.MkdirTemp(project.RealPath(r.Scratch), "run"); err != nil {
		return err
	}
	r.start = r.Start
	if r.start == nil {
		r.start = r.shield(ctx).Start
	}
	if r.Limit > 0 {
		r.start = r.start.Within(r.Limit)
	}
	return errors.Join(os.CopyFS(r.work, reporters), writeProgram(r.starter(), starterScript))
}

func (r *run) wholeSuite() bool { return len(r.files) == 0 }

// configuredCommand returns the shell command that this run must use, or "".
func (r *run) configuredCommand() string {
	if !r.wholeSuite() {
		return ""
	}
	return r.Project.SuiteCommand()
}

func (r *run) inMirror(path string) string {
	if r.Mirror == nil {
		return path
	}
	return r.Mirror.Path(path)
}

func (r *run) inProject(path string) string {
	if r.Mirror == nil || path == "" {
		return path
	}
	return r.Mirror.Original(path)
}

// absolute resolves a path that a runner reported.
func (r *run) absolute(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.root, path)
}

// reporters is the folder that holds the embedded reporters.
func (r *run) reporters() string { return filepath.Join(r.work, "reporters") }

// completed gives a command the folder and the variables that every run has.
func (r *run) completed(c proc.Cmd) proc.Cmd {
	c.Env = slices.Concat([]string{"NO_COLOR=1"}, r.projectEnv(), c.Env)
	if r.Start == nil {
		c.Env = slices.Concat(os.Environ(), r.installerSettings(), c.Env)
	}
	if c.Dir == "" {
		c.Dir = r.root
	}
	c.Env = append(c.Env, "PWD="+c.Dir)
	return c
}

// projectEnv is the project's Env, with the copy's own programs on PATH: those
// of a workspace's packages read the files beside them.
func (r *run) projectEnv() []string {
	env := r.Project.Env()
	if r.Project.Language != project.JavaScript {
		return env
	}
	folders := filepath.SplitList(strings.TrimPrefix(env[0], "PATH="))
	for i, folder := range folders {
		if filepath.Base(folder) == ".bin" && disk.IsFolder(r.inMirror(folder)) {
			folders[i] = r.inMirror(folder)
		}
	}
	env[0] = "PATH=" + strings.Join(folders, string(os.PathListSeparator))
	return env
}

// exec runs the project's code. Its output goes to the report unless c says otherwise.
func (r *run) exec(ctx context.Context, c proc.Cmd) (exitCode int, err error) {
	c = r.completed(c)
	for _, stream := range []*io.Writer{&c.Stdout, &c.Stderr} {
		if *stream == nil {
			*stream = r.output
		}
	}
	code, err := r.start.Run(ctx, c)
	if err == nil && code == 127 && len(c.Argv) == 3 && slices.Equal(c.Argv, proc.Shell(c.Argv[2])) {
		err = fmt.Errorf("`%s` names a program that is not installed: %s", c.Argv[2], tidy(r.output.String()))
	}
	return code, err
}

// unexplained records an end that the runner's report does not account for.
func (r *run) unexplained(what string, code int) {
	output := colour.ReplaceAllString(r.output.String(), "")
	problem := LoadError{Message: fmt.Sprintf("%s %s (exit status %d):\n%s", r.Project.Framework, what, code, output)}
	for _, file := range r.files {
		if line := lineIn(output, file); problem.Line == 0 && (line > 0 || len(r.files) == 1) {
			problem.File, problem.Line = file, line
		}
	}
	r.report.LoadErrors = append(r.report.LoadErrors, problem)
}

// checkExit makes sure that a failing exit leaves the report red.
func (r *run) checkExit(code int) {
	if code != 0 && len(r.report.Tests) > 0 && r.report.Count(Failed) == 0 && len(r.report.LoadErrors) == 0 {
		r.unexplained("failed outside any test", code)
	}
}

// finish drops what was not asked for, and maps paths back to the project.
func (r *run) finish() {
	unmirror := func(text string) string {
		if r.Mirror != nil {
			text = strings.ReplaceAll(text, r.Mirror.Root(), r.Mirror.Original(r.Mirror.Root()))
		}
		return text
	}
	report := r.report
	report.Tests = slices.DeleteFunc(report.Tests, func(test Test) bool {
		// A Go test can fail on its own account after its named subtest has passed.
		named := func(name string) bool {
			return r.selects(name, test) || test.Status == Failed && test.Message != "" && tests.IsUnder(r.Project.Language, test.Name, name)
		}
		return len(r.Names) > 0 && !slices.ContainsFunc(r.Names, named)
	})
	for i := range report.Tests {
		test := &report.Tests[i]
		test.File, test.Message = r.inProject(test.File), tidy(unmirror(test.Message))
	}
	for i := range report.LoadErrors {
		problem := &report.LoadErrors[i]
		problem.File, problem.Message = r.inProject(problem.File), tidy(unmirror(problem.Message))
	}
	report.Output = unmirror(colour.ReplaceAllString(r.output.String(), ""))
	if r.Coverage && len(report.CoverageFiles) == 0 && report.NoCoverage == "" {
		report.NoCoverage = r.coverageTool + " wrote no report: run the tests with it to see why"
	}
}

func (r *run) selects(name string, test Test) bool {
	return tests.IsUnder(r.Project.Language, name, test.Name) || tests.RunOf(r.Project.Language, []string{name}, test.Name) != ""
}

func (r *run) checkNames() error {
	if len(r.report.LoadErrors) > 0 {
		return nil
	}
	missing := slices.DeleteFunc(slices.Clone(r.Names), func(name string) bool {
		return slices.ContainsFunc(r.report.Tests, func(test Test) bool { return r.selects(name, test) })
	})
	if len(missing) > 0 {
		return fmt.Errorf("%w: %s ran nothing named \"%s\"", ErrNoSuchTest, r.Project.Framework, strings.Join(missing, `" or "`))
	}
	return nil
}

// addLcov rewrites a report's paths as absolute ones in the project, and lists it.
func (r *run) addLcov(path string) error {
	text := readReport(path)
	if len(text) == 0 {
		return nil // finish says that there is no report.
	}
	var out strings.Builder
	for line := range strings.Lines(string(text)) {
		if file, ok := strings.CutPrefix(line, "SF:"); ok {
			line = "SF:" + r.inProject(r.absolute(strings.TrimRight(file, "\r\n"))) + "\n"
		}
		out.WriteString(line)
	}
	r.report.CoverageFiles = append(r.report.CoverageFiles, path)
	return os.WriteFile(path, []byte(out.String()), 0o600)
}

// keptFlags returns the words of a command's flags, without the named ones. A
// name also covers its dotted forms, such as --coverage.enabled.
func keptFlags(c manifest.Command, dropped string) []manifest.Word {
	var words []manifest.Word
	for _, flag := range c.Flags {
		name, _, _ := strings.Cut(flag.Name, ".")
		if !slices.Contains(strings.Fields(dropped), name) {
			words = append(words, flag.Words...)
		}
	}
	return words
}
