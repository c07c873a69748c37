package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

// runGen runs the built program, and checks that it leaves no scratch space behind.
func runGen(t *testing.T, dir string, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	var out, errOut strings.Builder
	temp, err := os.MkdirTemp("", "gen")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(temp)
	cmd := exec.CommandContext(t.Context(), testkit.Assay(t), append([]string{"gen"}, args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = dir, &out, &errOut, append(os.Environ(), "TMPDIR="+temp)
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left %s in the temporary folder", left[0].Name())
	}
	return out.String(), errOut.String(), cmd.ProcessState.ExitCode()
}

func genJSON(t *testing.T, dir string, args ...string) generator.Result {
	t.Helper()
	stdout, stderr, code := runGen(t, dir, append(args, "--json")...)
	var result generator.Result
	if err := json.Unmarshal([]byte(stdout), &result); err != nil || code != exitOK {
		t.Fatalf("exit %d, %v\n%s%s", code, err, stdout, stderr)
	}
	return result
}

const shop = `
-- shop/__init__.py --
-- shop/price.py --
def total(count: int, cents: int) -> int:
    if count > 9:
        return count * cents - 50
    return count * cents


def _hidden():
    return 1
-- shop/text.py --
def shout(text: str) -> str:
    return text.upper()
-- shop/broken.py --
def oops(:
-- shop/endless.py --
def spin() -> int:
    while True:
        pass
-- notes.txt --
`

func TestGenWritesOnceAndOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", testkit.Txtar(t, shop))
	planned := genJSON(t, dir, "--dry-run", "shop/price.py:total")
	path := planned.Tests[0].Path
	if _, err := os.Stat(filepath.Join(dir, path)); err == nil {
		t.Fatalf("a dry run wrote %s", path)
	}
	if target := planned.Targets[0]; target.Tests < 3 || target.BranchCoverage != 1 || target.MutantsKilled == 0 || target.File != "shop/price.py" {
		t.Errorf("target = %+v", target)
	}
	if stdout, _, code := runGen(t, dir, "shop/price.py"); code != exitOK || !strings.Contains(stdout, "passing tests to "+path) {
		t.Errorf("exit %d\n%s", code, stdout)
	}
	if stdout, _, code := runGen(t, dir, "shop/price.py"); code != exitOK || !strings.Contains(stdout, "No tests were added") {
		t.Errorf("second run: exit %d\n%s", code, stdout)
	}
	if got := testkit.Read(t, dir, path); got != planned.Tests[0].Content {
		t.Errorf("wrote\n%s\nbut planned\n%s", got, planned.Tests[0].Content)
	}
}

func TestGenShardsDivideAFolderAndABadFileSinksNoOther(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", testkit.Txtar(t, shop))
	var seen []string
	for _, shard := range []string{"1/2", "2/2"} {
		for _, target := range genJSON(t, dir, "--dry-run", "--shard", shard, "shop").Targets {
			seen = append(seen, target.File+map[bool]string{true: " tested", false: " skipped"}[target.Skipped == nil])
		}
	}
	slices.Sort(seen)
	if want := []string{"shop/broken.py skipped", "shop/endless.py skipped", "shop/price.py tested", "shop/text.py tested"}; !slices.Equal(seen, want) {
		t.Errorf("got %q, want %q", seen, want)
	}
}

func TestGenNamesTheCauseOfEachFailure(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", testkit.Txtar(t, shop))
	for args, want := range map[string]string{
		"shop/nope.py":                     "shop/nope.py does not exist",
		"notes.txt":                        "not TypeScript, JavaScript, Python or Go",
		"shop/broken.py":                   "shop/broken.py",
		"shop/price.py:totl":               "no public function is named totl; choose from total",
		"shop/price.py:_hidden":            "_hidden is private",
		"shop:total":                       "shop is a folder",
		"--shard 3/2 shop":                 "no shard 3 of 2",
		"--shard half shop":                "--shard takes I/N",
		"--framework ava shop":             `unknown framework "ava"`,
		"--coverage-target 80 shop":        "from 0 to 1",
		"--framework vitest shop/price.py": "vitest",
	} {
		if stdout, stderr, code := runGen(t, dir, strings.Fields(args)...); code != exitFailed || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("gen %s: exit %d, stdout %q, stderr %q; want %q", args, code, stdout, stderr, want)
		}
	}
	if stdout, _, code := runGen(t, dir, "shop/endless.py"); code != exitNo || !strings.Contains(stdout, "skipped: it hangs") {
		t.Errorf("exit %d\n%s", code, stdout)
	}
}

func TestGenHoldsACriticalPathToEveryBranch(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", map[string]string{
		"assay.toml": "[gate]\ncritical = [\"billing.py\"]\n",
		"billing.py": "def fee(n: int) -> int:\n    a = n + 1\n    b = a * 2\n    c = b - 3\n    if n * n < 0:\n        return 0\n    return c\n",
	})
	advice := strings.Join(genJSON(t, dir, "--dry-run", "billing.py").Summary.Recommendations, "\n")
	if !strings.Contains(advice, "critical path's 100%") || !strings.Contains(advice, "line 5: no input made `n * n < 0` true") {
		t.Errorf("recommendations: %s", advice)
	}
}

func TestGenRefusesAReadOnlyTestFile(t *testing.T) {
	const own = "def test_mine():\n    assert 1 + 1 == 2\n"
	dir := testkit.Project(t, "pytest", map[string]string{"a.py": "def double(n: int) -> int:\n    return 2 * n\n", "test_a.py": own})
	if err := os.Chmod(filepath.Join(dir, "test_a.py"), 0o444); err != nil {
		t.Fatal(err)
	}
	_, stderr, code := runGen(t, dir, "a.py")
	if code != exitFailed || !strings.Contains(stderr, "test_a.py: it is read-only") || testkit.Read(t, dir, "test_a.py") != own {
		t.Errorf("exit %d: %s", code, stderr)
	}
}

func TestACoverageTargetOfZeroIsNotTheDefault(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", map[string]string{
		"count.py": "def count(n: int) -> int:\n    if n != n:\n        return n\n    return n + 1\n",
	})
	for target, wantAdvice := range map[string]bool{"0.8": true, "0": false} {
		advice := genJSON(t, dir, "count.py", "--dry-run", "--coverage-target", target).Summary.Recommendations
		if strings.Contains(strings.Join(advice, " "), "short of") != wantAdvice {
			t.Errorf("a target of %s gives the advice %q", target, advice)
		}
	}
}
