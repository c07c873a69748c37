package js_test

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

// sample is a temporary project with a real runner.
type sample struct {
	*testing.T
	dir, framework string
}

// archive returns the files of some archives in testdata.
func archive(t *testing.T, names ...string) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, name := range names {
		maps.Copy(files, testkit.Txtar(t, testkit.Read(t, "testdata", name+".txtar")))
	}
	return files
}

func newSample(t *testing.T, framework string, files map[string]string) sample {
	t.Helper()
	t.Parallel()
	return sample{t, testkit.Project(t, framework, files), framework}
}

// request makes a request for targets that are spelled PATH or PATH:SYMBOL.
func (s sample) request(targets ...string) generator.Request {
	req := generator.Request{Dir: s.dir}
	for _, target := range targets {
		path, symbol, _ := strings.Cut(target, ":")
		req.Targets = append(req.Targets, generator.Target{Path: path, Symbol: symbol})
	}
	return req
}

// outcome is a result whose files have been saved.
type outcome struct {
	sample
	*generator.Result
	// text is that of all the test files.
	text string
}

func (s sample) run(req generator.Request) outcome {
	s.Helper()
	result, err := generator.Generate(s.Context(), req)
	if err != nil {
		s.Fatal(err)
	}
	o := outcome{sample: s, Result: result}
	for _, file := range result.Tests {
		testkit.Write(s, s.dir, map[string]string{file.Path: file.Content})
		o.text += file.Content
	}
	return o
}

func (s sample) generate(targets ...string) outcome {
	s.Helper()
	return s.run(s.request(targets...))
}

func (s sample) wantSuite(green bool) {
	s.Helper()
	if output, passed := testkit.RunTests(s, s.dir, s.framework); passed != green {
		s.Fatalf("the suite passed: %v, want %v\n%s", passed, green, output)
	}
}

func (s sample) edit(path, old, text string) {
	s.Helper()
	before := testkit.Read(s, s.dir, path)
	if !strings.Contains(before, old) {
		s.Fatalf("%s has no %q", path, old)
	}
	testkit.Write(s, s.dir, map[string]string{path: strings.Replace(before, old, text, 1)})
}

func (s sample) wantTypesChecked() {
	s.Helper()
	tsc := exec.CommandContext(s.Context(), testkit.Tool(s, "tsc"), "-p", s.dir, "--strict", "--noUncheckedIndexedAccess", "--noUnusedLocals")
	if output, err := tsc.CombinedOutput(); err != nil {
		s.Errorf("tsc: %v\n%s", err, output)
	}
}

// files lists the project's own files.
func (s sample) files() []string {
	s.Helper()
	var paths []string
	err := filepath.WalkDir(s.dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Name() == "node_modules" {
			return filepath.SkipDir
		}
		paths = append(paths, path)
		return err
	})
	if err != nil {
		s.Fatal(err)
	}
	return paths
}

func (o outcome) target(symbol string) generator.TargetResult {
	o.Helper()
	at := slices.IndexFunc(o.Targets, func(t generator.TargetResult) bool { return t.Symbol == symbol })
	if at < 0 {
		o.Fatalf("%s is not a target: %+v", symbol, o.Targets)
	}
	return o.Targets[at]
}

// wantCovered checks that each symbol has tests which run all of its lines.
func (o outcome) wantCovered(symbols string) {
	o.Helper()
	for symbol := range strings.FieldsSeq(symbols) {
		if got := o.target(symbol); got.Skipped != nil {
			o.Errorf("%s was skipped: %s", symbol, *got.Skipped)
		} else if got.Tests == 0 || got.LineCoverage < 1 {
			o.Errorf("%s has %d tests and leaves %+v", symbol, got.Tests, got.Unreached)
		}
	}
}

// wantTested checks that each symbol has tests.
func (o outcome) wantTested(symbols string) {
	o.Helper()
	for symbol := range strings.FieldsSeq(symbols) {
		if got := o.target(symbol); got.Skipped != nil {
			o.Errorf("%s was skipped: %s", symbol, *got.Skipped)
		} else if got.Tests == 0 {
			o.Errorf("%s has no tests", symbol)
		}
	}
}

func (o outcome) wantSkipped(symbol, cause string) {
	o.Helper()
	if got := o.target(symbol); got.Skipped == nil {
		o.Errorf("%s was not skipped:\n%s", symbol, o.text)
	} else if !strings.Contains(*got.Skipped, cause) {
		o.Errorf("%s was skipped as %q, which does not name %q", symbol, *got.Skipped, cause)
	}
}

func (o outcome) wantText(parts ...string) {
	o.Helper()
	for _, part := range parts {
		if !strings.Contains(o.text, part) {
			o.Errorf("the tests lack %q:\n%s", part, o.text)
		}
	}
}

func (o outcome) wantNoText(parts ...string) {
	o.Helper()
	for _, part := range parts {
		if strings.Contains(o.text, part) {
			o.Errorf("the tests have %q:\n%s", part, o.text)
		}
	}
}

// link makes a symbolic link in the project, as a package manager does for a workspace's package.
func (s sample) link(target, name string) {
	s.Helper()
	path := filepath.Join(s.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.Symlink(target, path)); err != nil {
		s.Fatal(err)
	}
}

// useNativeESM makes a jest project run its files as ES modules.
func (s sample) useNativeESM() {
	s.Helper()
	testkit.AddPackages(s.T, s.dir, "@jest/globals")
	testkit.Write(s, s.dir, map[string]string{
		"jest.config.js": "export default { transform: {} };\n",
		"package.json":   `{"type": "module", "scripts": {"test": "node --experimental-vm-modules node_modules/jest/bin/jest.js"}}`,
	})
}
