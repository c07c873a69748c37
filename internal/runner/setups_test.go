package runner_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"assay/internal/runner"
	"assay/internal/testkit"
)

type statuses = map[string]runner.Status

// setup builds a project from an archive in testdata.
func setup(t *testing.T, framework, archive string) string {
	t.Helper()
	t.Parallel()
	return testkit.Project(t, framework, testkit.Txtar(t, testkit.Read(t, "testdata", archive+".txtar")))
}

// runConfined runs one test file in a copy, and expects its only test to pass.
func runConfined(t *testing.T, dir, file, name string, overlay map[string][]byte) *runner.Report {
	t.Helper()
	path := filepath.Join(dir, file)
	req := confined(t, find(t, path), overlay)
	req.Files = []string{path}
	report := run(t, req)
	wantStatuses(t, report, statuses{name: runner.Passed})
	return report
}

func TestNearestViteConfigSuppliesItsAlias(t *testing.T) {
	runConfined(t, setup(t, "vitest", "vite-alias"), "apps/ui/src/a.test.ts", "alias", nil)
}

func TestMochaLoadsAsUnderItsOwnCommand(t *testing.T) {
	dir := setup(t, "mocha", "mocha-paths")
	runConfined(t, dir, "test/a [1].spec.ts", "paths and env", nil)
	wantStatuses(t, run(t, runner.Request{Project: find(t, dir)}), statuses{"paths and env": runner.Passed, "from the spec": runner.Failed})
}

func TestJestKeepsNodeFlagsAndIgnoresItsThreshold(t *testing.T) {
	dir := setup(t, "jest", "jest-esm")
	req := confined(t, find(t, dir), nil)
	req.Files, req.Coverage = []string{"a.test.js"}, true
	report := run(t, req)
	wantStatuses(t, report, statuses{"esm": runner.Passed})
	wantCoverageOf(t, report, dir, "a.js")
}

func TestNodeUsesAnInstalledLoaderAndReachesSubtests(t *testing.T) {
	dir := setup(t, "node", "node-tsx")
	report := run(t, runner.Request{Project: find(t, filepath.Join(dir, "a.test.ts")), Files: []string{"a.test.ts", "empty.test.ts"}, Names: []string{"outer > inner"}})
	wantStatuses(t, report, statuses{"outer > inner": runner.Failed})
	if got := report.Tests[0].Line; got != 6 {
		t.Errorf("Line = %d, want 6", got)
	}
}

func TestEachModuleOfAGoWorkspaceRunsFromItsOwnFolder(t *testing.T) {
	dir := setup(t, "go", "go-work")
	report := runConfined(t, dir, "b/b_test.go", "TestB", map[string][]byte{filepath.Join(dir, "a/a.go"): []byte("package a\nconst N = 2\n")})
	if !strings.Contains(report.Output, "built in place: true") {
		t.Errorf("the copy was compiled at its own path, where the build cache is cold:\n%s", report.Output)
	}
	runConfined(t, dir, "unlisted/c_test.go", "TestC", nil)
}

func TestGoFailuresOutsideAnAssertion(t *testing.T) {
	dir := setup(t, "go", "go-failures")
	p := find(t, dir)
	for name, req := range map[string]runner.Request{"go test": {Project: p}, "confined": confined(t, p, nil)} {
		report := run(t, req)
		var problems []string
		for _, problem := range report.LoadErrors {
			problems = append(problems, problem.File+": "+problem.Message)
		}
		for _, want := range []string{"vet_test.go: # example.test/sample/vet", "wrong type", "ended during TestPanics/inner", "ended during TestExits", "no database"} {
			if !strings.Contains(strings.Join(problems, "\n"), want) {
				t.Errorf("%s: the load errors lack %q: %q", name, want, problems)
			}
		}
		for _, test := range report.Tests {
			if test.Status != runner.Failed || test.Name == "TestPanics/inner" && (test.Line != 5 || !strings.Contains(test.Message, "boom")) {
				t.Errorf("%s: got %+v, want a failure, and the panic at line 5", name, test)
			}
		}
	}
}

func TestEditableInstallsResolveToTheCopy(t *testing.T) {
	dir := setup(t, "pytest", "editable")
	testkit.Write(t, testkit.Venv(t, dir), map[string]string{
		"one.pth":                    filepath.Join(dir, "libs", "one") + "\n",
		"two.pth":                    "import __editable___two_finder\n",
		"__editable___two_finder.py": strings.ReplaceAll(testkit.Read(t, dir, "finder.txt"), "ROOT", dir),
	})
	runConfined(t, dir, "test_a.py", "test_copy", map[string][]byte{
		filepath.Join(dir, "libs/one/one.py"): []byte("PLACE = 'copy'\n"),
		filepath.Join(dir, "libs/two.py"):     []byte("PLACE = 'copy'\n"),
	})
}

func TestModuleNamedLikeTheStandardLibraryDoesNotStopPython(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", map[string]string{"src/types.py": "", "src/calc.py": "", "tests/test_a.py": "import calc\ndef test_a(): pass\n"})
	runConfined(t, dir, "tests/test_a.py", "test_a", nil)
}

func TestConfiguredCommand(t *testing.T) {
	for framework, c := range map[string]struct {
		command, passes string
	}{
		"pytest": {"sh check.sh .venv/bin/python -m pytest -k other", "test_other"},
		"go":     {"sh check.sh go test -run Other .", "TestOther"},
		"bun":    {"touch ran && npm test -- other", "other"},
	} {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			dir := testkit.Project(t, framework, samples[framework].files)
			testkit.Write(t, dir, map[string]string{"assay.toml": "test.command = '''" + c.command + " '''", "check.sh": "touch ran; exec \"$@\"\n"})
			report := run(t, runner.Request{Project: find(t, dir), Scratch: filepath.Join(t.TempDir(), "a b"), Coverage: true})
			wantStatuses(t, report, statuses{c.passes: runner.Passed})
			if _, err := os.Stat(filepath.Join(dir, "ran")); err != nil {
				t.Errorf("the command's own steps did not run: %v", err)
			}

			testkit.Write(t, dir, map[string]string{"assay.toml": "test.command = 'no-such-runner'"})
			if _, err := runner.Run(t.Context(), runner.Request{Project: find(t, dir), Scratch: t.TempDir()}); err == nil || !strings.Contains(err.Error(), "no-such-runner") {
				t.Errorf("error = %v, want one that names the command", err)
			}
		})
	}
}

func TestSuccessfulExitIsNotEnough(t *testing.T) {
	for name, c := range map[string]struct{ framework, file, text string }{
		"node, an empty file": {"node", "a.test.js", ""},
		"bun, all skipped":    {"bun", "a.test.js", `import { test } from "bun:test"; test.skip("a", () => {});`},
		"mocha, exit 0":       {"mocha", "test/a.js", `it("a", () => {}); it("b", () => process.exit(0));`},
		"mocha, a hook":       {"mocha", "test/a.js", `it("a", () => {}); after(() => { throw new Error("x"); });`},
		"node, exit 0":        {"node", "a.test.js", `import test from "node:test"; test("a", () => {}); test("b", async () => { await new Promise((r) => setTimeout(r, 50)); process.exit(0); });`},
		"pytest, exit 0":      {"pytest", "test_a.py", "import os\ndef test_a(): pass\ndef test_b(): os._exit(0)\n"},
		"pytest, pytest.exit": {"pytest", "test_a.py", "import pytest\ndef test_a(): pass\ndef test_b(): pytest.exit('x', 0)\n"},
		"vitest, unhandled":   {"vitest", "a.test.js", `import { test } from "vitest"; test("a", () => { Promise.reject(new Error("x")); });`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := testkit.Project(t, c.framework, map[string]string{c.file: c.text})
			if report := run(t, runner.Request{Project: find(t, dir)}); report.Green() {
				t.Errorf("green: %+v", report)
			}
		})
	}
}

func TestGroupNameSelectsItsTests(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "bun", map[string]string{"a.test.js": `import { describe, test } from "bun:test";
describe("sums", () => test("two", () => {})); test("other", () => {}); test("other twice", () => console.log("over-run"));`})
	req := runner.Request{Project: find(t, dir), Files: []string{"a.test.js"}, Names: []string{"sums"}}
	wantStatuses(t, run(t, req), statuses{"sums > two": runner.Passed})
	req.Names = []string{"other"}
	if report := run(t, req); !report.Green() || strings.Contains(report.Output, "over-run") {
		t.Errorf("want only \"other\" to run: %+v", report)
	}
}

func TestMissingCoverageToolLeavesTheResults(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", map[string]string{"test_a.py": "def test_a(): pass\n"})
	testkit.Venv(t, dir, "coverage")
	report := run(t, runner.Request{Project: find(t, dir), Scratch: t.TempDir(), Coverage: true})
	if !report.Green() || !strings.Contains(report.NoCoverage, "pip install coverage") {
		t.Errorf("report = %+v, want green with the remedy", report)
	}
}

func TestCoverageIsMeasuredUnderPathSettingsAndFatalWarnings(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", map[string]string{
		"pyproject.toml":  "[tool.pytest.ini_options]\nfilterwarnings = ['error::coverage.exceptions.CoverageWarning']\n[tool.coverage.paths]\nsource = ['.', '*/site-packages']\n",
		"a.py":            "def one():\n    return 1\n",
		"tests/test_a.py": "from a import one\n\ndef test_one():\n    assert one() == 1\n",
	})
	wantCoverageOf(t, run(t, runner.Request{Project: find(t, dir), Coverage: true, Scratch: t.TempDir()}), dir, "a.py")
}

func TestAConfinedRunLeavesOutVitestsTypeTests(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "vitest", map[string]string{
		"package.json": `{"type": "module", "scripts": {"test": "vitest run --typecheck --typecheck.checker=no-such-program"}}`,
		"a.test-d.ts":  "import { test } from 'vitest';\ntest('types', () => {});\n",
		"a.test.ts":    "import { expect, test } from 'vitest';\ntest('sum', () => { expect(1 + 1).toBe(2); });\n",
	})
	wantStatuses(t, run(t, confined(t, find(t, dir), nil)), statuses{"sum": runner.Passed})
}

func TestAnEarlyVitestGetsNoFlagThatItLacks(t *testing.T) {
	t.Parallel()
	dir := testkit.Dir(t, map[string]string{
		"package.json":                     `{"scripts": {"test": "vitest"}, "devDependencies": {"vitest": "0.34.0"}}`,
		"a.test.ts":                        "test('sum', () => {});\n",
		"node_modules/vitest/package.json": `{"name": "vitest", "version": "0.34.0", "bin": {"vitest": "cli.cjs"}}`,
		"node_modules/vitest/cli.cjs":      `console.log("given", process.argv.slice(2).join(" "));`,
	})
	report, _ := runner.Run(t.Context(), confined(t, find(t, dir), nil)) // The stand-in writes no report.
	if !strings.Contains(report.Output, "given run") || regexp.MustCompile(`cache|typecheck|=false`).MatchString(report.Output) {
		t.Error(report.Output)
	}
}
