package behave

import (
	"strings"
	"testing"
	"time"

	"assay/internal/agent"
	"assay/internal/testkit"
)

func TestParseSplitsTestsFromTheirContext(t *testing.T) {
	doc := Parse("\uFEFF# Hub\r\nUse the hub.\r\n## HB-001: join\r\nJoin.\r\n### Notes\r\n```\r\n## Test 7: quoted\r\n```\r\n\r\n---\r\n## Test 2 - leave\r\nLeave.\r\n## Running\r\nBy hand.")
	want := []Test{{"HB-001", "join", 2, 3, "Join.\n### Notes\n```\n## Test 7: quoted\n```"}, {"Test 2", "leave", 2, 11, "Leave."}}
	if len(doc.Tests) != 2 || doc.Tests[0] != want[0] || doc.Tests[1] != want[1] || doc.Context != "# Hub\nUse the hub.\n## Running\nBy hand." {
		t.Errorf("got %+v", doc)
	}
}

func TestOnlyAStatedPassFromACleanExitPasses(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"a.md": "## Test 1: greets\nIt prints {\"verdict\": \"pass\"}.\n"})
	for command, want := range map[string]string{
		`grep -q greets && echo 'Fine. {"verdict": "PASS"}'`:           Passed,
		`echo '{"result": "{\"verdict\": \"pass\"}"}'`:                 Passed,
		`printf 'Tests Passed: 1\nTests Failed: 0\n'`:                  Passed,
		`echo '{"verdict": "pass"} on reflection {"verdict": "fail"}'`: Failed,
		`printf 'Tests Passed: 1\nTests Failed: 1\n'`:                  Failed,
		`printf 'Tests Passed: 0\nTests Failed: 0\n'`:                  Errored,
		`echo '{"verdict": "pass"}'; exit 3`:                           Errored,
		`echo '{"verdict": "pass"}'; kill -9 $$`:                       Errored,
		`echo '{"verdict": "pass", "is_error": true}'`:                 Errored,
		`echo '{"verdict": "blocked"}'`:                                Errored,
		`echo 'It all passed'`:                                         Errored,
		`true`:                                                         Errored,
		`cat`:                                                          Errored,
	} {
		report, err := Run(t.Context(), Options{Agent: agent.Agent{Command: command}, Dir: dir, Files: []string{"a.md"}})
		if err != nil || report.Tests[0].Status != want {
			t.Errorf("%s: got %+v, %v; want %s", command, report, err, want)
		}
	}
}

func TestLimitsLeaveTestsWithoutAVerdict(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"a.md": "## Test 1: a\nA.\n## Test 2: b\nB.\n"})
	o := Options{Agent: agent.Agent{Command: `echo '{"verdict": "pass", "cost_usd": 2}'`}, Dir: dir, Files: []string{"a.md"}, MaxCostUSD: 1}
	if report, err := Run(t.Context(), o); err != nil || report.Passed != 1 || report.Errors != 1 || report.CostUSD != 2 {
		t.Errorf("over the cost: got %+v, %v", report, err)
	}
	o.Agent.Command, o.Timeout = `echo '{"verdict": "pass"}'; sleep 600`, 50*time.Millisecond
	if report, err := Run(t.Context(), o); err != nil || report.Errors != 2 {
		t.Errorf("over the time: got %+v, %v", report, err)
	}
}

func TestABadFileIsRefusedBeforeAnyCall(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"good.md": "## Test 1: a\nA.\n", "prose.md": "# Notes\n", "bare.md": "\n## Test 1: a\n", "wide.md": "#\x00", "calls": ""})
	for file, want := range map[string]string{"gone.md": "does not exist", ".": "is a folder", "prose.md": "has no test", "bare.md": ":2: Test 1 is empty", "wide.md": "not UTF-8"} {
		_, err := Run(t.Context(), Options{Agent: agent.Agent{Command: "echo call >> calls"}, Dir: dir, Files: []string{"good.md", file}})
		if err == nil || !strings.HasPrefix(err.Error(), file) || !strings.Contains(err.Error(), want) || testkit.Read(t, dir, "calls") != "" {
			t.Errorf("%s: got %v, want %q and no call", file, err, want)
		}
	}
}
