package codeactions

import (
	"os"
	"strings"
	"testing"

	"assay/internal/cachedir"
	"assay/internal/testkit"
	"assay/tdd"
)

const untestedChange = "def sign(n: int) -> int:\n    return n // abs(n)\n"

func committedBench(t *testing.T) bench {
	t.Setenv(cachedir.Variable, t.TempDir())
	b := newBench(t, map[string]string{"sign.py": signSource, "test_sign.py": signTest})
	testkit.Commit(t, b.Dir)
	return b
}

func TestGateMarksViolationsOfTheSavedFiles(t *testing.T) {
	b := committedBench(t)
	b.declines("is no commit")(b.Gate(t.Context(), GateRequest{Base: "nowhere"}))

	t.Setenv("GIT_INDEX_FILE", "the commit under way")
	testkit.Write(t, b.Dir, map[string]string{"sign.py": untestedChange})
	b.Overlay = map[string][]byte{b.path("test_sign.py"): []byte("")}
	b.says(No, "Unsaved edits were not judged.")(b.Gate(t.Context(), GateRequest{}))
	b.wantMarks("sign.py", "gate-violation@1 changed-result@1 gate-violation@2 gate-violation@2")
	if os.Getenv("GIT_INDEX_FILE") != "" {
		t.Error("the project's tests could reach the index of the commit under way")
	}
}

func TestLoopHasNoAnswerIfTheGoalIsNeverMet(t *testing.T) {
	b := committedBench(t)
	b.declines("unknown agent")(b.Loop(t.Context(), LoopRequest{Goal: "x", Agent: "clippy"}, nil))

	const judge = `echo '{"done": false, "reason": "STILL_WORKING", "score": 0, "next_action_hint": "go on"}'`
	iterations := 0
	result, outcome, err := b.Loop(t.Context(), LoopRequest{Goal: "x", Worker: "true", Judge: judge, MaxIters: 1}, func(tdd.Event) { iterations++ })
	if err != nil || result.Done || outcome.Answer != NoAnswer || !outcome.Warning || iterations != 1 {
		t.Errorf("after %d iterations: %+v, %v", iterations, outcome, err)
	}
}

func TestAStopIsNotJudgedOnWhatTheAgentFound(t *testing.T) {
	b := committedBench(t)
	testkit.Write(t, b.Dir, map[string]string{"sign.py": untestedChange})
	if err := b.AgentStarted(t.Context(), "one", false); err != nil {
		t.Fatal(err)
	}
	for id, want := range map[string]Answer{"one": Yes, "never started": No} {
		got, err := b.GateStop(t.Context(), Stop{SessionID: id, MaxReason: 1000}, GateRequest{})
		if err != nil || got.Answer != want {
			t.Errorf("%s: got %+v, %v", id, got, err)
		}
	}
}

func TestAnAgentIsNeverBlockedWithoutEnd(t *testing.T) {
	failing := &tdd.GateResult{FilesChanged: []string{"a.py"}, Reason: tdd.TestsNotGreen}
	work, err := committedBench(t).loadWork(t.Context(), "one")
	if err != nil {
		t.Fatal(err)
	}
	for stops := range mostBlocks + 1 {
		got, err := work.decide(t.Context(), Stop{Continuing: stops > 0, MaxReason: 5}, work.Refused+"edit", failing)
		blocked := got.Answer == No && strings.HasPrefix(got.Message, "assay\nMend this.")
		if err != nil || blocked != (stops < mostBlocks) {
			t.Errorf("after %d stops: %+v", stops, got)
		}
	}
}
