package main

import (
	"encoding/json"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

const chain = `
-- fees.py --
def fee(cents: int) -> int:
    return cents + 1
-- order.py --
from fees import fee


def total(cents: int) -> int:
    return 2 * fee(cents)
-- bill.py --
from order import total


def owed(cents: int) -> int:
    return -total(cents)
`

// refactored returns a project in which fee has new text and the same results.
func refactored(t *testing.T) string {
	t.Helper()
	dir := testkit.Project(t, "pytest", testkit.Txtar(t, chain))
	testkit.Commit(t, dir)
	testkit.Write(t, dir, map[string]string{"fees.py": strings.Replace(testkit.Read(t, dir, "fees.py"), "cents + 1", "1 + cents", 1)})
	return dir
}

func TestChangedFollowsTheNearestCallersAndShowsProgressInAPipe(t *testing.T) {
	t.Parallel()
	stdout, stderr, code := runGen(t, refactored(t), "--changed", "--kind", "regression", "--max-callers", "1", "--json")
	var result generator.Result
	if err := json.Unmarshal([]byte(stdout), &result); err != nil || code != exitOK {
		t.Fatalf("exit %d, %v\n%s%s", code, err, stdout, stderr)
	}
	if len(result.Targets) != 2 || result.Targets[1].Symbol != "total" || !result.Targets[1].NoDifference {
		t.Errorf("want fee and total compared, got %+v", result.Targets)
	}
	if advice := strings.Join(result.Summary.Recommendations, "\n"); !strings.Contains(advice, "(bill.py:owed); pass --max-callers 2") {
		t.Errorf("the caller that was left out is not named: %s", advice)
	}
	if strings.Count(stderr, "% order.py: comparing total\n") != 1 || strings.ContainsAny(stderr, "\r\x1b") {
		t.Errorf("want a plain line for each step, got %q", stderr)
	}
}

func TestAFixWithNoDifferenceGetsNoTestAndSaysSo(t *testing.T) {
	t.Parallel()
	stdout, stderr, code := runGen(t, refactored(t), "--kind", "regression", "--max-callers", "0", "fees.py:fee")
	if code != 1 || !strings.HasSuffix(stdout, "In fee, no difference was found from the base. No tests were added.\n") {
		t.Errorf("exit %d\n%s%s", code, stdout, stderr)
	}
}

func TestARegressionTestThatTheRunnerRefusesIsReported(t *testing.T) {
	t.Parallel()
	// The second function fails the vet check that go test makes.
	dir := testkit.Project(t, "go", testkit.Txtar(t, `
-- fees.go --
package fees

import "fmt"

func Fee(cents int) int { return cents + 1 }

func label(name string) string { return fmt.Sprintf("%d", name) }
-- fees_test.go --
package fees

import "testing"

func TestFee(t *testing.T) {
	if got := Fee(0); got != 1 {
		t.Error(got)
	}
}
`))
	testkit.Commit(t, dir)
	testkit.Write(t, dir, map[string]string{"fees.go": strings.Replace(testkit.Read(t, dir, "fees.go"), "cents + 1", "2*cents + 1", 1)})
	stdout, stderr, code := runGen(t, dir, "--kind", "regression", "fees.go:Fee")
	if code != 1 || !strings.Contains(stdout, "skipped: tests were found, but") {
		t.Errorf("exit %d\n%s%s", code, stdout, stderr)
	}
}
