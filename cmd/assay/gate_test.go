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
)

// hexRepo is a repository with the scripted worker and judge of the loop's tests.
type hexRepo struct {
	t          *testing.T
	dir, cache string
}

func newHexRepo(t *testing.T) hexRepo {
	t.Parallel()
	files := testkit.Txtar(t, testkit.Read(t, testkit.Repo(t), "tdd/testdata/hex.txtar"))
	r := hexRepo{t, testkit.Project(t, "pytest", files), t.TempDir()}
	r.expect("git init -q && git add -A && git -c user.name=test -c user.email=test@example.test commit -qm base", 0)
	return r
}

// expect runs a shell command, in which $ASSAY is the program.
func (r hexRepo) expect(command string, wantCode int, says ...string) {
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
