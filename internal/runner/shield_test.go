package runner_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/confine"
	"assay/internal/mirror"
	"assay/internal/runner"
	"assay/internal/testkit"
	"assay/internal/workspace/project"
)

// runFreely runs a suite as the editor does, in place, and as the gate does, in
// a copy. After each run it calls check.
func runFreely(t *testing.T, dir, testFile string, check func(*runner.Report)) {
	t.Helper()
	p, err := project.Find(filepath.Join(dir, testFile), project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	copied, err := mirror.New(t.Context(), dir, t.TempDir(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range []*mirror.Mirror{nil, copied} {
		report, err := runner.Run(t.Context(), runner.Request{Project: p, Mirror: m, Scratch: testkit.Dir(t, nil)})
		if err != nil || len(report.Tests) == 0 {
			t.Fatalf("no test ran: %v\n%s", err, report.Output)
		}
		check(report)
	}
}

func TestATestThatWritesIntoAPackageLeavesItAsItWas(t *testing.T) {
	for framework, c := range map[string]struct{ installed, testFile, test string }{
		"pytest": {".venv/lib/data.txt", "test_a.py", "import sys\ndef test_write():\n    open(sys.prefix + '/lib/data.txt', 'w').close()\n"},
		"node": {
			"node_modules/@scope/pkg/data.txt", "a.test.cjs",
			"require('node:test')('write', () => require('node:fs').writeFileSync(require.resolve('@scope/pkg/data.txt'), ''));\n",
		},
		"go": {
			"vendor/modules.txt", "a_test.go",
			"package sample\nimport (\"os\"; \"testing\")\nfunc TestWrite(t *testing.T) { if os.Remove(\"vendor/modules.txt\") != nil { t.Fail() } }\n",
		},
	} {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			dir := testkit.Project(t, framework, map[string]string{c.testFile: c.test})
			if framework == "pytest" {
				testkit.Venv(t, dir)
			}
			testkit.Write(t, dir, map[string]string{c.installed: "\n"})
			runFreely(t, dir, c.testFile, func(report *runner.Report) {
				if text, err := os.ReadFile(filepath.Join(dir, c.installed)); string(text) != "\n" {
					t.Errorf("%s now holds %q (%v)", c.installed, text, err)
				}
				if passed := report.Count(runner.Passed) == 1; passed != confine.CanLayer() {
					t.Errorf("the test passed: %t, though writes succeed: %t\n%s", passed, confine.CanLayer(), report.Output)
				}
			})
		})
	}
}

func TestUvRunLeavesTheEnvironmentAsItWas(t *testing.T) {
	uv := testkit.Tool(t, "uv")
	t.Setenv("UV_CACHE_DIR", t.TempDir())
	t.Setenv("UV_OFFLINE", "1")
	dir := testkit.Project(t, "pytest", map[string]string{
		// uv builds with this backend by itself, so nothing is downloaded.
		"pyproject.toml":       "[project]\nname = 'shop'\nversion = '1'\n[build-system]\nrequires = ['uv_build']\nbuild-backend = 'uv_build'\n",
		"assay.toml":           "[test]\ncommand = '" + uv + " run python -m pytest'\n",
		"src/shop/__init__.py": "COST = 5\n",
		"tests/test_shop.py":   "import shop\ndef test_cost():\n    assert shop.COST == 5\n",
	})
	site := testkit.Venv(t, dir)
	install := exec.CommandContext(t.Context(), uv, "sync", "--inexact")
	install.Dir = dir
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("uv sync: %v\n%s", err, out)
	}
	runFreely(t, dir, "tests/test_shop.py", func(report *runner.Report) {
		if report.Count(runner.Passed) != 1 {
			t.Errorf("the test did not pass:\n%s", report.Output)
		}
		if source := strings.TrimSpace(testkit.Read(t, site, "shop.pth")); source != filepath.Join(dir, "src") {
			t.Errorf("the environment now takes shop from %s", source)
		}
	})
}
