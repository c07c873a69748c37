package runner_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/confine"
	"assay/internal/mirror"
	"assay/internal/runner"
	"assay/internal/testkit"
	"assay/internal/workspace/project"
)

const oddTitle = `sums (a+b) for "$x" > [é]/\d|`

// sample is one project that shows every kind of result. In each, the source is
// 2*n, the failing assertion is on line 6 of the test file, and a file beside it
// passes. The broken file fails to load on its line 2.
type sample struct {
	files                        map[string]string
	source, test, other, broken  string
	brokenText                   string
	odd, oddTwin, fails, skipped string
}

func scriptSample(head, export string) sample {
	load := `import { twice } from "../twice.js";`
	if strings.HasPrefix(export, "exports") {
		load = `const { twice } = require("../twice.js");`
	}
	return sample{
		source: "twice.js", test: "test/my twice.test.js", other: "test/other.test.js", broken: "test/broken.test.js",
		odd: "twice > " + oddTitle, oddTwin: "twice > sums aab", fails: "twice > fails", skipped: "twice > later",
		brokenText: head + "\nthrow new Error(\"cannot load\");\n",
		files: map[string]string{
			"twice.js":           export + " (n) => {\n  return 2 * n;\n};\n",
			"test/other.test.js": head + "\nit(\"other\", () => {});\n",
			"test/my twice.test.js": head + load + `
describe("twice", () => {
  it(String.raw` + "`" + oddTitle + "`" + `, () => assert.equal(twice(2), 4));
  it("sums aab", () => assert.equal(twice(0), 0));
  it("fails", () => {
    assert.equal(twice(1), 7, "wrong answer");
  });
  it.skip("later", () => {});
});
`,
		},
	}
}

const esmAssert = `import assert from "node:assert";`

var samples = map[string]sample{
	"bun":    scriptSample(esmAssert+`import { describe, it } from "bun:test";`, "export const twice ="),
	"vitest": scriptSample(esmAssert+`import { describe, it } from "vitest";`, "export const twice ="),
	"node":   scriptSample(esmAssert+`import { describe, it } from "node:test";`, "export const twice ="),
	"mocha":  scriptSample(esmAssert, "export const twice ="),
	"jest":   scriptSample(`const assert = require("node:assert");`, "exports.twice ="),
	"pytest": {
		source: "twice.py", test: "tests/test_twice.py", other: "tests/test_other.py", broken: "tests/test_broken.py",
		odd: `test_twice[sums (a+b) for "$x" :: [0]]`, oddTwin: "test_twice[sums aab]", fails: "TestTwice::test_fails", skipped: "test_later",
		brokenText: "import os\nraise RuntimeError('cannot load')\n",
		files: map[string]string{
			"twice.py":            "def twice(n):\n    return 2 * n\n",
			"tests/test_other.py": "def test_other():\n    pass\n",
			"tests/test_twice.py": `import pytest
from twice import twice

class TestTwice:
    def test_fails(self):
        assert twice(1) == 7, "wrong answer"

@pytest.mark.parametrize("n", [2, 0], ids=['sums (a+b) for "$x" :: [0]', "sums aab"])
def test_twice(n):
    assert twice(n) == n + n

@pytest.mark.xfail
def test_later():
    assert False
`,
		},
	},
	"go": {
		source: "twice.go", test: "twice_test.go", other: "other_test.go", broken: "inner/broken_test.go",
		odd: "TestTwice/" + strings.ReplaceAll(oddTitle, " ", "_"), oddTwin: "TestTwice/sums_aab", fails: "TestFails", skipped: "TestLater",
		brokenText: "package inner\nvar _ int = \"cannot load\"\n",
		files: map[string]string{
			"twice.go":      "package sample\nfunc Twice(n int) int { return 2 * n }\n",
			"other_test.go": "package sample\nimport \"testing\"\nfunc TestOther(t *testing.T) {}\n",
			"twice_test.go": `package sample
import "testing"

func TestFails(t *testing.T) {
	if Twice(1) != 7 {
		t.Error("wrong answer")
	}
}
func TestTwice(t *testing.T) {
	t.Run(` + "`" + oddTitle + "`" + `, func(t *testing.T) { if Twice(2) != 4 { t.Fail() } })
	t.Run("sums aab", func(t *testing.T) { print("no line end") })
}
func TestLater(t *testing.T) { t.Skip() }
`,
		},
	},
}

func find(t *testing.T, path string) *project.Project {
	t.Helper()
	p, err := project.Find(path, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func run(t *testing.T, req runner.Request) *runner.Report {
	t.Helper()
	if req.Scratch == "" {
		req.Scratch = testkit.Dir(t, nil)
	}
	report, err := runner.Run(t.Context(), req)
	if err != nil {
		t.Fatalf("%v\n%s", err, report.Output)
	}
	return report
}

// confined returns a request that runs a copy of the project, as the generator does.
func confined(t *testing.T, p *project.Project, overlay map[string][]byte) runner.Request {
	t.Helper()
	scratch := testkit.Dir(t, nil)
	m, err := mirror.New(t.Context(), p.Workspace, filepath.Join(scratch, "copy"), overlay)
	if err != nil {
		t.Fatal(err)
	}
	return runner.Request{Project: p, Mirror: m, Scratch: scratch, Start: confine.Policy{Home: scratch}.Start}
}

func wantStatuses(t *testing.T, report *runner.Report, want map[string]runner.Status) {
	t.Helper()
	got := map[string]runner.Status{}
	for _, test := range report.Tests {
		got[test.Name] = test.Status
	}
	if !maps.Equal(got, want) || len(report.LoadErrors) > 0 {
		t.Fatalf("results = %v, load errors %v\nwant %v\n%s", got, report.LoadErrors, want, report.Output)
	}
}

func eachFramework(t *testing.T, test func(t *testing.T, s sample, dir string, p *project.Project)) {
	for _, framework := range testkit.Frameworks {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			s := samples[framework]
			dir := testkit.Project(t, framework, s.files)
			test(t, s, dir, find(t, filepath.Join(dir, s.source)))
		})
	}
}

func listing(t *testing.T, dir string) []string {
	t.Helper()
	var paths []string
	if err := filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestWholeSuiteReportsEachTestAndCoverage(t *testing.T) {
	eachFramework(t, func(t *testing.T, s sample, dir string, p *project.Project) {
		before := listing(t, dir)
		report := run(t, runner.Request{Project: p, Scratch: t.TempDir(), Coverage: true})
		want := map[string]runner.Status{s.odd: runner.Passed, s.oddTwin: runner.Passed, s.fails: runner.Failed, s.skipped: runner.Skipped}
		switch p.Language {
		case project.Go:
			want["TestOther"], want["TestTwice"] = runner.Passed, runner.Passed
		case project.Python:
			want["test_other"] = runner.Passed
		default:
			want["other"] = runner.Passed
		}
		wantStatuses(t, report, want)

		failed := report.Tests[slices.IndexFunc(report.Tests, func(test runner.Test) bool { return test.Name == s.fails })]
		if failed.File != filepath.Join(dir, s.test) || failed.Line != 6 || !strings.Contains(failed.Message, "wrong answer") {
			t.Errorf("failure = %+v, want \"wrong answer\" at %s:6", failed, s.test)
		}
		wantCoverageOf(t, report, dir, s.source)
		if after := listing(t, dir); !slices.Equal(before, after) {
			t.Errorf("the run changed the project's files from %v to %v", before, after)
		}
	})
}

func wantCoverageOf(t *testing.T, report *runner.Report, dir, source string) {
	t.Helper()
	want := "SF:" + filepath.Join(dir, source) + "\n"
	if filepath.Ext(source) == ".go" {
		want = "example.test/sample/" + source + ":"
	}
	if len(report.CoverageFiles) != 1 {
		t.Fatalf("coverage files = %v: %s\n%s", report.CoverageFiles, report.NoCoverage, report.Output)
	}
	if got := testkit.Read(t, "", report.CoverageFiles[0]); !strings.Contains(got, want) {
		t.Errorf("the coverage report lacks %q:\n%s", want, got)
	}
}

func TestNamedTestRunsAloneOnAConfinedMirror(t *testing.T) {
	eachFramework(t, func(t *testing.T, s sample, dir string, p *project.Project) {
		// The test exists only in the copy, and the original source is wrong.
		test, source := filepath.Join(dir, s.test), filepath.Join(dir, s.source)
		testkit.Write(t, dir, map[string]string{s.source: strings.Replace(s.files[s.source], "2 * n", "3 * n", 1)})
		if err := os.Remove(test); err != nil {
			t.Fatal(err)
		}
		req := confined(t, p, map[string][]byte{test: []byte(s.files[s.test]), source: []byte(s.files[s.source])})
		req.Files, req.Names = []string{test}, []string{s.odd}
		report := run(t, req)
		wantStatuses(t, report, map[string]runner.Status{s.odd: runner.Passed})
		if report.Tests[0].File != test {
			t.Errorf("File = %s, want %s", report.Tests[0].File, test)
		}
		if strings.Contains(report.Output, "wrong answer") {
			t.Errorf("a test that was not named ran:\n%s", report.Output)
		}
	})
}

func TestNameThatMatchesNothingIsAnError(t *testing.T) {
	eachFramework(t, func(t *testing.T, s sample, _ string, p *project.Project) {
		report, err := runner.Run(t.Context(), runner.Request{Project: p, Scratch: t.TempDir(), Files: []string{s.test}, Names: []string{s.fails[:len(s.fails)-1]}})
		if !errors.Is(err, runner.ErrNoSuchTest) || report.Green() {
			t.Errorf("error = %v with %+v, want ErrNoSuchTest", err, report)
		}
	})
}

func TestFileThatDoesNotLoadIsNamed(t *testing.T) {
	eachFramework(t, func(t *testing.T, s sample, dir string, p *project.Project) {
		broken := filepath.Join(dir, s.broken)
		req := confined(t, p, map[string][]byte{broken: []byte(s.brokenText)})
		req.Files = []string{broken}
		report := run(t, req)
		if len(report.LoadErrors) != 1 || len(report.Tests) != 0 {
			t.Fatalf("report = %+v, want one load error", report)
		}
		if got := report.LoadErrors[0]; got.File != broken || got.Line != 2 || !strings.Contains(got.Message, "cannot load") || strings.Contains(got.Message, req.Mirror.Root()) {
			t.Errorf("load error = %#v, want \"cannot load\" at %s:2", got, broken)
		}
	})
}

func TestCancellingStopsAHangingSuite(t *testing.T) {
	dir := testkit.Project(t, "bun", map[string]string{"a.test.js": "for (;;) {}\n"})
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := runner.Run(ctx, runner.Request{Project: find(t, dir), Scratch: t.TempDir()}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("error = %v, want the deadline", err)
	}
}
