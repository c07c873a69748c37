package runner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/proc"
	"assay/internal/tests"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
)

// call is one start of a JavaScript runner.
type call struct {
	manifest.Command
	// files is empty for the whole suite.
	files []string
	// filter is a regular expression for the names to run, or "".
	filter string
	// The runner writes these.
	reportFile, coverageDir string
}

// launch is how to start a runner and read its report.
type launch struct {
	argv arguments
	env  []string
	read func(path string) (complete bool)
	// command starts argv as the test script would. launchOf sets it.
	command proc.Cmd
}

func (r *run) javascript(ctx context.Context) error {
	if line := r.configuredCommand(); line != "" && !r.Project.Commands[0].Configured {
		return fmt.Errorf("test.command in %s is `%s`, whose results cannot be read: make it call %s, directly or through a package script", r.Project.Config.Path, line, r.Project.Framework)
	}
	err := r.callEach(ctx, nameFilter(r.Names, "$"))
	noTestHas := func(name string) bool {
		return !slices.ContainsFunc(r.report.Tests, func(test Test) bool { return test.Name == name })
	}
	if err != nil || len(r.report.LoadErrors) > 0 || !slices.ContainsFunc(r.Names, noTestHas) {
		return err
	}
	// The name may be a group's. That is tried second, because runners cannot tell
	// the tests of a group "sums" from a test "sums twice". Node cannot reach a
	// subtest by name at all unless its parent matches too.
	r.report.Tests, r.report.CoverageFiles, r.output = nil, nil, proc.NewTail(maxOutput)
	if r.Project.Framework == project.Node {
		return r.callEach(ctx, "")
	}
	return r.callEach(ctx, nameFilter(r.Names, "(?: |$)"))
}

// copySetUpPackages gets past vite's server.fs.allow, which under a DOM admits no entry point outside the project.
func (r *run) copySetUpPackages(ctx context.Context) error {
	if r.Mirror == nil || r.Project.Framework != project.Vitest {
		return nil
	}
	for _, folder := range r.Project.SetUpPackages() {
		if err := r.Mirror.CopyPackage(ctx, folder); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) callEach(ctx context.Context, filter string) error {
	for i, command := range r.Project.Commands {
		c := call{Command: command, filter: filter}
		for _, file := range r.files {
			if r.Project.CommandFor(r.inProject(file)) == i {
				c.files = append(c.files, file)
			}
		}
		if !r.wholeSuite() && len(c.files) == 0 {
			continue
		}
		if ok, err := r.runBefore(ctx, c); !ok {
			return err
		}
		if err := r.callRunner(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

// runBefore runs the steps that the configured command puts ahead of the runner.
// Those of a package script are builds and linters, and are left out.
func (r *run) runBefore(ctx context.Context, c call) (ok bool, err error) {
	if r.configuredCommand() == "" || len(c.Before) == 0 {
		return true, nil
	}
	line := strings.Join(c.Before, " && ")
	code, err := r.exec(ctx, proc.Cmd{Argv: proc.Shell(line), Env: slices.Concat(r.packageVariables(c.Command), c.LiteralEnv())})
	if err == nil && code != 0 {
		r.unexplained("did not start, because `"+line+"` failed", code)
	}
	return err == nil && code == 0, err
}

// launchOf says how a call starts, and gives it a folder for its reports.
func (r *run) launchOf(c *call) (launch, error) {
	dir, err := os.MkdirTemp(r.work, "call")
	if err != nil {
		return launch{}, err
	}
	c.reportFile, c.coverageDir = filepath.Join(dir, "report"), filepath.Join(dir, "coverage")
	l, err := map[project.Framework]func(call) (launch, error){
		project.Vitest: r.vitest, project.Jest: r.jest, project.Mocha: r.mocha, project.Node: r.nodeTest, project.Bun: r.bun,
	}[r.Project.Framework](*c)
	l.command = r.asScripted(c.Command, r.root, l.argv, l.env)
	return l, err
}

func (r *run) callRunner(ctx context.Context, c call) error {
	l, err := r.launchOf(&c)
	if err != nil {
		return err
	}
	code, err := r.exec(ctx, l.command)
	if err != nil {
		return err
	}
	tests, loadErrors := len(r.report.Tests), len(r.report.LoadErrors)
	complete := l.read(c.reportFile)
	if r.Project.Framework == project.Vitest && len(c.files) > 0 {
		// vitest takes a file as a filter, which a.test.tsx passes for a.test.ts.
		r.report.Tests = slices.DeleteFunc(r.report.Tests, func(test Test) bool { return !slices.Contains(r.files, test.File) })
	}
	output := r.output.String()
	switch foundNone := nothingFound.MatchString(output); {
	case foundNone && len(c.files) > 0 && len(r.report.Tests) == tests && len(r.report.LoadErrors) == loadErrors:
		r.addLoadError(c.files[0], fmt.Sprintf("%s does not collect this file: add it to the patterns in %s, or set test.location in assay.toml",
			r.Project.Framework, cmp.Or(r.Project.FrameworkConfig, "its settings")), "")
	case r.Project.Framework == project.Bun && strings.Contains(output, "matched 0 tests"):
	case !complete && !foundNone:
		r.unexplained("ended before it had reported", code)
	case !r.missedThreshold(output):
		r.checkExit(code)
	}
	if r.Coverage {
		return r.addLcov(filepath.Join(c.coverageDir, "lcov.info"))
	}
	return nil
}

var nothingFound = regexp.MustCompile(`No test files found|No tests found|did not match any test files|0 test files matching|Could not find '`)

// missedThreshold reports whether a failing exit may only be the project's own
// coverage bar, which says nothing about the tests.
func (r *run) missedThreshold(output string) bool {
	if r.Project.Framework == project.Bun {
		for key := range r.Project.Settings {
			if strings.HasPrefix(key, "test.coverageThreshold") {
				return !strings.Contains(output, "Unhandled error")
			}
		}
	}
	return r.Coverage && strings.Contains(output, "ERROR: Coverage for") && !strings.Contains(output, "Unhandled Error")
}

// maxFilter keeps an argument within what every system allows. Past it the whole
// file runs, and the report is narrowed instead.
const maxFilter = 30_000

// nameFilter matches names as runners spell them: most join titles with a space.
func nameFilter(names []string, end string) string {
	var choices []string
	for _, name := range names {
		choices = append(choices, strings.ReplaceAll(quoteForJS(name), tests.InBlock, "(?: > | )"))
	}
	filter := "^ ?(?:" + strings.Join(choices, "|") + ")" + end
	if len(names) == 0 || len(filter) > maxFilter {
		return ""
	}
	return filter
}

var unprintable = regexp.MustCompile(`[\x00-\x1f\x{2028}\x{2029}]`)

func quoteForJS(text string) string {
	return unprintable.ReplaceAllStringFunc(regexp.QuoteMeta(text), func(c string) string { return fmt.Sprintf(`\u%04x`, []rune(c)[0]) })
}

// program returns the start of a command line for an npm package's program.
func (r *run) program(c call, name string) (argv arguments, err error) {
	name = cmp.Or(c.Launcher, name)
	script := r.Project.Script(cmp.Or(map[string]string{"craco": "@craco/craco"}[name], name))
	if script == "" {
		return nil, fmt.Errorf("%s is not installed: run `%s`", name, r.Project.InstallCommand(name))
	}
	argv.add(r.Project.Runtime)
	argv.keep(c.NodeWords)
	argv.add(r.inMirror(script))
	return argv, nil
}

// flags returns the project's own flags, without those that would spoil the
// report. Its filters apply only to the whole suite.
func (c call) flags(dropped, filters string) []manifest.Word {
	if len(c.files) > 0 || c.filter != "" {
		dropped += " " + filters
	}
	return keptFlags(c.Command, dropped)
}

// targets returns the call's files, or else the command's own paths.
func (c call) targets() (paths arguments) {
	if len(c.files) == 0 {
		return c.PathWords
	}
	paths.add(c.files...)
	return paths
}
