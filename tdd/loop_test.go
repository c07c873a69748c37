package tdd

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"assay/internal/testkit"
)

const (
	sayNo  = `echo '{"done": false, "reason": "TESTS_FAIL", "cost_usd": 0.1}'`
	sayYes = `echo '{"done": true}'`
)

// loop runs a loop, and checks its reason, the loop's own, the iterations and the verdicts.
func (r *repo) loop(request RunRequest, want string) *RunResult {
	r.t.Helper()
	request.Workspace, request.Goal = r.dir, "implement a hex-string parser"
	iterations := 0
	result, err := Run(r.t.Context(), request, func(event Event) {
		if event.Kind == EventIteration {
			iterations++
		}
	})
	if err != nil {
		r.t.Fatal(err)
	}
	if got := fmt.Sprint(result.Reason, " ", result.LoopReason, " ", result.Iters, len(result.JudgeHistory)); got != want || iterations != result.Iters {
		r.t.Errorf("got %s and %d events, want %s:\n%s", got, iterations, want, result)
	}
	return result
}

func TestLoop(t *testing.T) {
	scenarios(t, "pytest", func() map[string]string { return archive(t, "hex") }, map[string]func(*repo){
		"red, then green": func(r *repo) {
			r.write("unfinished.py", "def unfinished():\n    return 1\n")
			log := r.t.TempDir()
			result := r.loop(RunRequest{Worker: "sh worker.sh well " + log, Judge: "sh judge.sh"}, "GOAL_MET GOAL_MET 2 2")
			if result.CostUSD != 0.6 || len(result.Notes) > 0 {
				r.t.Errorf("cost %v, notes %q", result.CostUSD, result.Notes)
			}
			prompt := testkit.Read(r.t, log, "prompt2")
			for _, part := range []string{"1. Red", "hex-string parser", "write parse", "No module named 'hexparse'", "so far:\ntest_hex.py\n"} {
				if !strings.Contains(prompt, part) {
					r.t.Errorf("the second prompt lacks %q:\n%s", part, prompt)
				}
			}
		},
		"violations go back to the worker": func(r *repo) {
			log := r.t.TempDir()
			r.loop(RunRequest{Worker: "sh worker.sh late " + log, Judge: "sh judge.sh", RetryViolations: true}, "GOAL_MET GOAL_MET 2 2")
			if prompt := testkit.Read(r.t, log, "prompt2"); !strings.Contains(prompt, "NO_TEST_FILES_MODIFIED") {
				r.t.Error(prompt)
			}
		},
		"a bent expectation": func(r *repo) {
			worker := `printf 'def test_existing():\n    assert "b".upper() == "B"\n' >test_existing.py`
			r.loop(RunRequest{Worker: worker, Judge: sayYes}, "TESTS_WEAKENED GOAL_MET 1 1")
		},
		"a crash and nonsense each cost an iteration": func(r *repo) {
			result := r.loop(RunRequest{Worker: "exit 127", Judge: "cat", MaxIters: 3, JudgeEvery: 2}, "MAX_ITERS MAX_ITERS 3 2")
			notes := strings.Join(result.Notes, "\n")
			if result.JudgeHistory[0].Reason != StillWorking || strings.Count(notes, "cost cap cannot apply") != 2 || !strings.Contains(notes, "status 127") {
				r.t.Errorf("got %v and %s", result.JudgeHistory, notes)
			}
		},
		"the judge's cost counts": func(r *repo) {
			r.loop(RunRequest{Worker: `echo '{"cost_usd": 0.1}'`, Judge: sayNo, MaxCostUSD: 0.3}, "MAX_COST MAX_COST 2 1")
		},
		"the time limit": func(r *repo) {
			result := r.loop(RunRequest{Worker: "sleep 600", Judge: sayNo, MaxIters: 1, TimeoutPerIter: time.Second}, "MAX_ITERS MAX_ITERS 1 1")
			if !strings.Contains(result.Notes[0], "stopped at the limit") {
				r.t.Error(result.Notes)
			}
		},
		"the stop file": func(r *repo) {
			stop := filepath.Join(r.t.TempDir(), "stop")
			request := RunRequest{Worker: "touch " + stop + "; sleep 600", Judge: sayYes, StopFile: stop}
			r.loop(request, "HARD_STOP HARD_STOP 1 0")
			r.loop(request, "HARD_STOP HARD_STOP 0 0")
		},
		"cancelled": func(r *repo) {
			started := filepath.Join(r.t.TempDir(), "started")
			result, err := Run(cancelOnceThere(r.t, started), RunRequest{Workspace: r.dir, Goal: "x", Worker: "touch " + started + "; sleep 600", Judge: sayYes}, nil)
			if err != nil || result.Reason != HardStop {
				r.t.Errorf("got %v, %v", result, err)
			}
		},
		"nothing is spent without a runner": func(r *repo) {
			testkit.Venv(r.t, r.dir, "pytest")
			_, err := Run(r.t.Context(), RunRequest{Workspace: r.dir, Goal: "x", Worker: "touch ran", Judge: sayYes}, nil)
			if _, statErr := os.Stat(filepath.Join(r.dir, "ran")); err == nil || !strings.Contains(err.Error(), "pytest is not installed") || statErr == nil {
				r.t.Errorf("got %v; the worker ran: %v", err, statErr == nil)
			}
		},
	})
}

func TestThePreambleIsAddedOnce(t *testing.T) {
	once := withPreamble("parse hex")
	if own := "Use Test-First Discipline."; !strings.HasSuffix(once, "\nparse hex") || withPreamble(once) != once || withPreamble(own) != own {
		t.Error(once)
	}
}

func TestReadVerdict(t *testing.T) {
	for text, want := range map[string]Verdict{
		"So:\n```json\n{\"done\": true, \"score\": 7}\n```": {Done: true, Reason: GoalMet, Score: 1},
		`{"done": true, "reason": "TESTS_FAIL"}`:            {Reason: TestsFail},
		`{"done": false, "reason": "GOAL_MET"}`:             {Reason: StillWorking},
		`{"done": "true"}`:                                  {Reason: StillWorking},
		`{"diff": "+{\"done\": true}"}`:                     {Reason: StillWorking},
	} {
		if got, _ := readVerdict(text); got != want {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}
