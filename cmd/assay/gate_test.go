package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/cachedir"
	"assay/internal/testkit"
	"assay/tdd"
)

// cliRepo is a repository in which the built program is run.
type cliRepo struct {
	t          *testing.T
	dir, cache string
}

// newHexRepo has the scripted worker and judge of the loop's tests.
func newHexRepo(t *testing.T) cliRepo {
	t.Parallel()
	files := testkit.Txtar(t, testkit.Read(t, testkit.Repo(t), "tdd/testdata/hex.txtar"))
	r := cliRepo{t, testkit.Project(t, "pytest", files), t.TempDir()}
	r.expect("git init -q && git add -A && git -c user.name=test -c user.email=test@example.test commit -qm base", 0)
	return r
}

// expect runs a shell command, in which $ASSAY is the program.
func (r cliRepo) expect(command string, wantCode int, says ...string) {
	r.t.Helper()
	cmd := exec.CommandContext(r.t.Context(), "sh", "-c", command)
	cmd.Dir, cmd.Env = r.dir, append(os.Environ(), "ASSAY="+testkit.Assay(r.t), cachedir.Variable+"="+r.cache, "CLAUDE_PROJECT_DIR=")
	output, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || cmd.ProcessState.ExitCode() != wantCode {
		r.t.Fatalf("%s: %v, want status %d\n%s", command, err, wantCode, output)
	}
	for _, text := range says {
		if !strings.Contains(string(output), text) {
			r.t.Errorf("%s does not say %q:\n%s", command, text, output)
		}
	}
}

func TestLoopExitStatuses(t *testing.T) {
	for behaviour, want := range map[string]struct {
		code int
		says string
	}{
		"well":     {0, `"reason": "GOAL_MET"`},
		"untested": {1, `"reason": "NO_TEST_FILES_MODIFIED"`},
		"idle":     {2, "iters=2 score=0.20 reason_hint=STILL_WORKING rc=0"},
	} {
		t.Run(behaviour, func(t *testing.T) {
			r := newHexRepo(t)
			r.expect(`TAO_MAX_ITERS=2 $ASSAY loop --json --goal "implement a hex-string parser" --judge "sh judge.sh" --worker "sh worker.sh `+behaviour+" "+r.cache+`"`, want.code, want.says)
		})
	}
}

func TestGateAndLoopRefuseBadInput(t *testing.T) {
	r := newHexRepo(t)
	r.expect("$ASSAY gate --base nope", 2, "is no commit")
	r.expect("$ASSAY loop --goal x --agent clippy", 2, "unknown agent")
	r.expect("$ASSAY loop --goal x --worker true --judge true --max-iters 0", 2, "above zero")
	r.expect("TAO_MAX_COST_USD=lots $ASSAY loop --goal x --worker true --judge true", 2, "TAO_MAX_COST_USD")
	r.expect("echo nonsense | $ASSAY gate --hook claude", 0, `"systemMessage": "assay gate could not run`)
	r.expect("$ASSAY gate --typo --hook claude", 0, "unknown flag")
}

func TestCtrlCEndsTheWorkerAndItsChildren(t *testing.T) {
	r := newHexRepo(t)
	// Every process of the worker holds the pipe open, so cat ends only when they all have.
	pipe := filepath.Join(r.cache, "pipe")
	r.expect(fmt.Sprintf(`mkfifo %[1]s; cat %[1]s & exec $ASSAY loop --goal x --judge true --worker 'exec 3>%[1]s; sleep 3000 & kill -INT $PPID; wait'`, pipe), 2, "HARD_STOP")
}

func TestClaudeHook(t *testing.T) {
	r := newHexRepo(t)
	hook := func(event string, continuing bool, says ...string) {
		t.Helper()
		r.expect(fmt.Sprintf(`echo '{"hook_event_name": %q, "session_id": "../s", "cwd": %q, "stop_hook_active": %v}' | (cd / && $ASSAY gate --hook claude)`, event, r.dir, continuing), 0, says...)
	}
	testkit.Write(t, r.dir, map[string]string{"earlier.py": "def earlier():\n    return 1\n"})
	hook("SessionStart", false, "{}")
	hook("Stop", false, "{}")
	testkit.Write(t, r.dir, map[string]string{"__pycache__/earlier.pyc": "x"})
	hook("Stop", false, "{}")

	r.expect("ASSAY_ITERATION=1 sh worker.sh late "+r.cache, 0)
	hook("SessionStart", false, "{}")
	hook("Stop", false, `"decision": "block"`, "NO_TEST_FILES_MODIFIED: hexparse.py:1")
	hook("Stop", true, `"systemMessage": "assay gate let the agent stop`)
	hook("Stop", false, "{}")

	r.expect("ASSAY_ITERATION=2 sh worker.sh late "+r.cache, 0)
	hook("Stop", false, "{}")
}

const commit = "git -c user.name=test -c user.email=test@example.test commit -q"

func TestTheHookJudgesTheAgentsOwnWork(t *testing.T) {
	r := newHexRepo(t)
	hook := func(event, source, cwd, says string) {
		t.Helper()
		r.expect(fmt.Sprintf(`echo '{"hook_event_name": %q, "source": %q, "session_id": "s", "cwd": %q}' | CLAUDE_PROJECT_DIR=$PWD $ASSAY gate --hook claude`, event, source, cwd), 0, says)
	}
	untested := func(name string) string { return fmt.Sprintf("printf 'def %s():\\n    return 1\\n' > %[1]s.py", name) }
	r.expect("git config core.autocrlf true && git config core.safecrlf true && git checkout -qb theirs", 0)
	r.expect(untested("theirs")+" && git -c core.safecrlf=false add -A && "+commit+" -m theirs && git checkout -q - && echo draft > notes.txt", 0)
	hook("SessionStart", "startup", r.dir, "{}")
	r.expect("git checkout -q theirs", 0)
	hook("Stop", "", r.dir, "{}")

	r.expect(untested("between"), 0)
	hook("SessionStart", "resume", r.dir, "{}")
	hook("Stop", "", r.dir, "{}")

	linked := filepath.Join(r.cache, "linked")
	r.expect("git worktree add -q "+linked, 0)
	testkit.Venv(t, linked)
	r.expect("cd "+linked+" && "+untested("own")+" && git -c core.safecrlf=false add own.py && "+commit+" -m own", 0)
	hook("Stop", "", linked, "own.py:1")

	// Neither a commit of its own nor a detour through another branch hides its work.
	r.expect("git checkout -qb detour && "+untested("hidden")+" && git -c core.safecrlf=false add hidden.py && "+commit+" -m hidden && git checkout -q - && git merge -q detour", 0)
	hook("Stop", "", r.dir, "hidden.py:1")
}

func TestAsAGitHookTheGateJudgesTheCommit(t *testing.T) {
	r := newHexRepo(t)
	r.expect("git remote add origin https://example.test/hex.git", 0)
	testkit.Write(t, r.dir, map[string]string{
		"fee.py": "def fee():\n    return 4\n",
		"tests/test_fee.py": "import subprocess\nfrom fee import fee\n\n\ndef test_fee():\n    assert fee() == 4\n" +
			"    assert b'example.test' in subprocess.check_output(['git', 'remote', 'get-url', 'origin'])\n",
	})
	r.expect("git add -A && "+commit+` -m fee && printf '#!/bin/sh\nexec "$ASSAY" gate\n' > .git/hooks/pre-commit && chmod +x .git/hooks/pre-commit`, 0)
	r.expect(commit+" --amend -m better", 0, "nothing is staged")
	r.expect("sed -i s/4/5/ fee.py && "+commit+" -am five", 1, "TESTS_NOT_GREEN")
	r.expect("git add -A && sed -i s/5/4/ fee.py && "+commit+" -m five", 1, "TESTS_NOT_GREEN")
	r.expect("git reset -q --hard && git checkout -qb side && printf 'def more():\\n    return 1\\n' >> fee.py && "+commit+" --no-verify -am more && git checkout -q -", 0)
	r.expect("git -c user.name=test -c user.email=test@example.test merge -q --no-ff --no-commit side && "+commit+" -m merge", 0, "it concludes a merge")
}

func TestAVerdictKeepsUsersTextAsText(t *testing.T) {
	const odd = "a|`b`\n<i>@team</i> 100%"
	result := &tdd.GateResult{
		Reason: tdd.TestsNotGreen, Checks: []tdd.Check{{Name: "green", Status: "failed", Detail: odd}},
		Violations:  []tdd.Violation{{Reason: tdd.TestsNotGreen, Message: odd, File: "a,b.py", Line: 2}, {Reason: tdd.TestsNotGreen, Message: "none"}},
		Differences: []tdd.Difference{{File: "a.py", Call: odd, Before: "1", After: "2"}},
	}
	for format, wants := range map[string][]string{
		"markdown": {"| green | **failed** | a\\|\\`b\\` \\<i\\>@\u200bteam\\</i\\> 100% |\n", "| `` a\\|`b` <i>@team</i> 100% `` |"},
		"github":   {"::error file=a%2Cb.py,line=2,endLine=2,title=gate-violation::TESTS_NOT_GREEN: a|`b`%0A<i>@team</i> 100%25\n", "::error title=gate-violation::"},
	} {
		var out strings.Builder
		err := gateFormats[format](&out, result, t.TempDir())
		for _, want := range wants {
			if err != nil || !strings.Contains(out.String(), want) {
				t.Errorf("%s lacks %q: %v\n%s", format, want, err, &out)
			}
		}
	}
}
