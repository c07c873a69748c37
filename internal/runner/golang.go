package runner

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func (r *run) golang(ctx context.Context) error {
	if r.configuredCommand() != "" || r.wholeSuite() && r.Start == nil {
		return r.goSuite(ctx)
	}
	files := r.files
	if r.wholeSuite() {
		copied := *r.Project
		copied.Root = r.root
		files = copied.TestFiles()
	}
	packages := map[string][]string{}
	for _, file := range files {
		packages[filepath.Dir(file)] = append(packages[filepath.Dir(file)], file)
	}
	for i, dir := range slices.Sorted(maps.Keys(packages)) {
		if err := r.goPackage(ctx, dir, packages[dir], filepath.Join(r.work, fmt.Sprintf("p%d", i))); err != nil {
			return err
		}
	}
	return nil
}

// goSuite leaves the building to the go command, which does it in parallel.
func (r *run) goSuite(ctx context.Context) error {
	flags := []string{"-json", "-count=1"}
	if r.Coverage {
		flags = append(flags, "-coverpkg=./...")
	}
	if r.Race {
		flags = append(flags, "-race")
	}
	if len(r.Names) > 0 && r.configuredCommand() == "" {
		flags = append(flags, "-run="+goFilter(r.Names))
	}
	c, err := r.goSuiteCommand(flags)
	if err != nil {
		return err
	}
	events := &goEvents{run: r, packages: map[string]*goResults{}, builds: map[string]string{}}
	stdout := &lineWriter{handle: events.line}
	c.Stdout = stdout
	code, err := r.exec(ctx, c)
	stdout.flush()
	events.finish()
	if err == nil && code != 0 && len(r.report.Tests)+len(r.report.LoadErrors) == 0 {
		r.unexplained("ended before it had reported", code)
	}
	r.checkExit(code)
	entries, _ := os.ReadDir(r.work)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), profileName) {
			r.addProfile(filepath.Join(r.work, entry.Name()))
		}
	}
	return err
}

// goPackage builds a test binary unconfined, which runs none of the project's
// code and can use the user's build cache, and then runs it through Start.
func (r *run) goPackage(ctx context.Context, dir string, files []string, stem string) error {
	declared := r.declaredTests(dir)
	var names []string
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		if !slices.Contains(files, declared[name].File) {
			continue
		}
		if len(r.Names) == 0 {
			names = append(names, name)
		}
		for _, asked := range r.Names {
			if top, _, _ := strings.Cut(asked, "/"); top == name {
				names = append(names, asked)
			}
		}
	}
	binary := stem + ".test.exe"
	// The call that builds the first file serves for the others.
	first := files[0]
	if built, err := r.buildGoTests(ctx, first, binary); !built {
		return err
	}

	var argv arguments
	argv.add(binary, "-test.v=test2json", "-test.paniconexit0", "-test.run="+goFilter(names))
	if len(r.Project.Command(first).Values("-short")) > 0 {
		argv.add("-test.short")
	}
	if r.Coverage {
		argv.add("-test.coverprofile=" + stem + ".out")
	}
	results := newGoResults()
	lines := &lineWriter{handle: func(line string) {
		_, _ = io.WriteString(r.output, strings.ReplaceAll(line, frameMark, ""))
		results.framedLine(line)
	}}
	var env []string
	if r.Race {
		// The detector reports a race between two places once, so other tests with it would pass.
		env = []string{"GORACE=suppress_equal_stacks=0 suppress_equal_addresses=0 atexit_sleep_ms=0"}
	}
	c := r.asScripted(r.Project.Command(first), dir, argv, env)
	c.Stdout, c.Stderr = lines, lines
	code, err := r.exec(ctx, c)
	lines.flush()
	results.addTo(r, dir, code != 0)
	r.addProfile(stem + ".out")
	_ = os.Remove(binary)
	return err
}

func (r *run) addProfile(path string) {
	if len(readReport(path)) > 0 {
		r.report.CoverageFiles = append(r.report.CoverageFiles, path)
	}
}

// goFilter matches exactly the named tests, each level of a name by itself.
func goFilter(names []string) string {
	choices := []string{"^$"}
	for _, name := range names {
		choices = append(choices, "^"+strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^")+"$")
	}
	if filter := strings.Join(choices, "|"); len(filter) <= maxFilter {
		return filter
	}
	return "."
}
