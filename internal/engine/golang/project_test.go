package golang_test

import (
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

// archive returns the files of testdata/NAME.txtar.
func archive(t *testing.T, name string) map[string]string {
	t.Helper()
	return testkit.Txtar(t, testkit.Read(t, "testdata", name+".txtar"))
}

// generate writes the tests for a path, and checks that they are formatted.
func generate(t *testing.T, dir, path string, kinds ...string) *generator.Result {
	t.Helper()
	result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: path}}, Kinds: kinds})
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range result.Tests {
		if formatted, err := format.Source([]byte(file.Content)); err != nil || string(formatted) != file.Content {
			t.Errorf("%s is not as gofmt leaves it (%v):\n%s", file.Path, err, file.Content)
		}
		testkit.Write(t, dir, map[string]string{file.Path: file.Content})
	}
	return result
}

func goCommand(dir string, args ...string) (string, bool) {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TZ=Asia/Kathmandu")
	output, err := cmd.CombinedOutput()
	return string(output), err == nil
}

// mustPass runs a package's tests twice, shuffled, after every check of go vet.
func mustPass(t *testing.T, dir string, flags ...string) {
	t.Helper()
	output, ok := goCommand(dir, append([]string{"test", "-vet=all", "-count=2", "-shuffle=on"}, flags...)...)
	if !ok || strings.Contains(output, "no test") {
		t.Fatalf("go test did not pass:\n%s", output)
	}
}

// mustCatch plants a fault and expects a test to fail on it.
func mustCatch(t *testing.T, dir, name, right, wrong string) {
	t.Helper()
	source := testkit.Read(t, dir, name)
	if !strings.Contains(source, right) {
		t.Fatalf("%s has no %q", name, right)
	}
	testkit.Write(t, dir, map[string]string{name: strings.Replace(source, right, wrong, 1)})
	defer testkit.Write(t, dir, map[string]string{name: source})
	if output, _ := goCommand(filepath.Join(dir, filepath.Dir(name)), "test"); !strings.Contains(output, "--- FAIL") && !strings.Contains(output, "panic: ") {
		t.Errorf("no test failed when %q became %q:\n%s", right, wrong, output)
	}
}

func mustContain(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// mustCover expects tests that run every line of each target but the skipped
// ones, whose reasons must hold the given words.
func mustCover(t *testing.T, result *generator.Result, skipped map[string]string) {
	t.Helper()
	seen := 0
	for _, target := range result.Targets {
		reason := ""
		if target.Skipped != nil {
			reason = *target.Skipped
		}
		if want, isSkipped := skipped[target.Symbol]; isSkipped {
			if seen++; target.Tests > 0 || !strings.Contains(reason, want) {
				t.Errorf("%s has %d tests and the reason %q, want none and %q", target.Symbol, target.Tests, reason, want)
			}
		} else if target.Tests == 0 || target.LineCoverage < 1 {
			t.Errorf("%s has %d tests that run %.0f%% of its lines. %s %v", target.Symbol, target.Tests, 100*target.LineCoverage, reason, target.Unreached)
		}
	}
	if seen != len(skipped) || len(result.Targets) == 0 {
		t.Errorf("the targets are %+v, want %v among them", result.Targets, skipped)
	}
}

func mustAddNothing(t *testing.T, dir, path string) {
	t.Helper()
	if again := generate(t, dir, path); again.Summary.TestsGenerated != 0 {
		t.Errorf("a second run added %d tests:\n%s", again.Summary.TestsGenerated, again.Tests[0].Content[len(again.Tests[0].Previous):])
	}
}

func findings(result *generator.Result) string {
	var text string
	for _, f := range result.Findings {
		text += f.Call + ": " + f.Message + "\n"
	}
	return text
}
