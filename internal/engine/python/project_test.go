package python_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

func archive(t *testing.T, name string) map[string]string {
	t.Helper()
	return testkit.Txtar(t, testkit.Read(t, "testdata", name+".txtar"))
}

// generated is a project after one run of the generator, whose tests have been saved.
type generated struct {
	*testing.T
	dir    string
	result *generator.Result
	text   string
}

func attempt(t *testing.T, dir, target string, kinds ...string) (*generator.Result, error) {
	t.Helper()
	path, symbol, _ := strings.Cut(target, ":")
	return generator.Generate(t.Context(), generator.Request{Dir: dir, Kinds: kinds, Targets: []generator.Target{{Path: path, Symbol: symbol}}})
}

func generate(t *testing.T, dir, target string, kinds ...string) generated {
	t.Helper()
	result, err := attempt(t, dir, target, kinds...)
	if err != nil {
		t.Fatal(err)
	}
	return saved(t, dir, result)
}

func saved(t *testing.T, dir string, result *generator.Result) generated {
	t.Helper()
	g := generated{T: t, dir: dir, result: result}
	for _, file := range result.Tests {
		testkit.Write(t, dir, map[string]string{file.Path: file.Content})
		g.text = file.Content
	}
	return g
}

func (g generated) target(symbol string) generator.TargetResult {
	g.Helper()
	for _, target := range g.result.Targets {
		if target.Symbol == symbol {
			return target
		}
	}
	g.Fatalf("%s is no target: %+v", symbol, g.result.Targets)
	return generator.TargetResult{}
}

func (g generated) has(fragments ...string) {
	g.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(g.text, fragment) {
			g.Errorf("the tests lack %q", fragment)
		}
	}
	if g.Failed() {
		g.Fatal(g.text)
	}
}

func (g generated) lacks(fragments ...string) {
	g.Helper()
	for _, fragment := range fragments {
		if strings.Contains(g.text, fragment) {
			g.Fatalf("the tests have %q:\n%s", fragment, g.text)
		}
	}
}

func (g generated) passes() {
	g.Helper()
	if output, passed := testkit.RunTests(g.T, g.dir, "pytest"); !passed {
		g.Fatalf("the tests fail:\n%s\n%s", output, g.text)
	}
}

func (g generated) coversEverything() {
	g.Helper()
	for _, target := range g.result.Targets {
		if target.Skipped != nil {
			g.Errorf("%s was skipped: %s", target.Symbol, *target.Skipped)
		} else if target.LineCoverage < 1 || target.BranchCoverage < 1 {
			g.Errorf("%s is not covered: %+v", target.Symbol, target)
		}
	}
}

// catches plants faults, each as a text and its replacement, and expects the tests of each symbol to fail.
func (g generated) catches(file string, faults map[string][2]string) {
	g.Helper()
	original := testkit.Read(g.T, g.dir, file)
	broken := original
	for _, fault := range faults {
		if !strings.Contains(broken, fault[0]) {
			g.Fatalf("%s lacks %q", file, fault[0])
		}
		broken = strings.Replace(broken, fault[0], fault[1], 1)
	}
	testkit.Write(g.T, g.dir, map[string]string{file: broken})
	output, _ := testkit.RunTests(g.T, g.dir, "pytest")
	testkit.Write(g.T, g.dir, map[string]string{file: original})
	_, summary, _ := strings.Cut(output, "short test summary")
	for name, fault := range faults {
		if !strings.Contains(summary, "::test_"+name) {
			g.Errorf("no test of %s notices %q", name, fault[1])
		}
	}
}

// lint fails unless ruff would leave a file as it is.
func lint(t *testing.T, dir, file string) {
	t.Helper()
	for _, args := range [][]string{{"format", "--diff"}, {"check", "--select", "E,F,W,I,B"}} {
		cmd := exec.CommandContext(t.Context(), testkit.Tool(t, "ruff"), append(args, "--isolated", "--no-cache", file)...)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("ruff %s: %v\n%s", args[0], err, output)
		}
	}
}

// python runs the project's interpreter, with this folder importable as a package.
func python(t *testing.T, dir string, args ...string) string {
	t.Helper()
	worker, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), filepath.Join(dir, ".venv", "bin", "python"), append([]string{"-B"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "PYTHONPATH="+worker)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("python %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func TestNoTestIsWrittenWhereANamesakeHidesTheModule(t *testing.T) {
	t.Parallel()
	const clamp = "def clamp(n: int) -> int:\n    return max(n, 0)\n"
	dir := testkit.Project(t, "pytest", map[string]string{
		"src/utils.py": clamp, "tests/utils.py": clamp,
		"tests/test_utils.py": "from utils import clamp\n\n\ndef test_clamp():\n    assert clamp(-1) == 0\n    assert clamp(3) == 3\n",
	})
	result, err := attempt(t, dir, "src/utils.py")
	if err == nil || !strings.Contains(err.Error(), "would get tests/utils.py by importing utils; rename one of the two modules") {
		t.Errorf("got %+v, and %v", result, err)
	}
}
