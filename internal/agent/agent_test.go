package agent

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"assay/internal/testkit"
)

// standIn makes a script the only agent on PATH. It records its call in the folder returned.
func standIn(t *testing.T, name, output string) string {
	dir := testkit.Dir(t, map[string]string{"output": output})
	script := "#!/bin/sh\nhere=$(dirname \"$0\")\nprintf '<%s>' \"$@\" >$here/args\npwd >$here/dir\n" +
		"if [ \"$1\" = --message-file ]; then cat \"$2\"; else cat; fi >$here/prompt\ncat $here/output\n"
	if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":/usr/bin:/bin")
	return dir
}

func TestRepliesOfEachPreset(t *testing.T) {
	for _, c := range []struct {
		preset, output string
		want           Reply
	}{
		{"claude", `{"type":"result","subtype":"success","is_error":false,"result":"ok","total_cost_usd":0.25}`, Reply{Text: "ok", CostUSD: 0.25, CostKnown: true}},
		{"claude", `{"type":"result","result":"","structured_output":{"done":true},"total_cost_usd":0}`, Reply{Text: `{"done":true}`, CostKnown: true}},
		{"claude", `{"type":"result","subtype":"success","is_error":true,"result":"log in"}`, Reply{Text: "log in", Failure: "it reported an error: log in"}},
		{"claude", "hello", Reply{Text: "hello", Failure: "it printed no result"}},
		{"letta", "{\n \"type\": \"result\",\n \"result\": \"ok\",\n \"usage\": {\"prompt_tokens\": 3}\n}\n", Reply{Text: "ok"}},
		{"codex", `{"type":"item.completed","item":{"type":"reasoning","text":"hm"}}` + "\n" + `{"type":"item.completed","item":{"type":"agent_message","text":"ok"}}`, Reply{Text: "ok"}},
		{"codex", `{"type":"turn.failed","error":{"message":"quota"}}`, Reply{Failure: "it reported an error: quota"}},
		{"aider", "Cost: $0.01 message,\n$0.03 session.", Reply{Text: "Cost: $0.01 message,\n$0.03 session.", CostUSD: 0.03, CostKnown: true}},
	} {
		dir := standIn(t, c.preset, c.output)
		const prompt = "say `id` and $(id)"
		got, err := Agent{Preset: c.preset}.Run(t.Context(), Call{Dir: dir, Prompt: prompt})
		if err != nil || got != c.want {
			t.Errorf("%s printing %s: got %+v, %v; want %+v", c.preset, c.output, got, err, c.want)
		}
		if got := testkit.Read(t, dir, "prompt"); got != prompt {
			t.Errorf("%s was given the prompt %q", c.preset, got)
		}
	}
}

func TestPermissionsOfEachPreset(t *testing.T) {
	for preset, flags := range map[string][3]string{
		"claude": {"<--strict-mcp-config><--tools><>", "<--permission-mode><acceptEdits>", "<bypassPermissions>"},
		"codex":  {"<--sandbox><read-only>", "<--sandbox><workspace-write>", "<danger-full-access>"},
		"letta":  {"<--permission-mode><standard><--tools><>", "<--permission-mode><acceptEdits>", "<unrestricted>"},
		"aider":  {"<--chat-mode><ask><--dry-run>", "<--no-suggest-shell-commands>", "<--extra>"},
	} {
		dir, workspace := standIn(t, preset, ""), testkit.Dir(t, nil)
		bold := Agent{Preset: preset, BypassPermissions: true, Args: []string{"--extra"}}
		for i, agent := range []Agent{bold, {Preset: preset}, bold} {
			if _, err := agent.Run(t.Context(), Call{Dir: workspace, ReadOnly: i == 0}); err != nil {
				t.Fatal(err)
			}
			args := testkit.Read(t, dir, "args")
			if !strings.Contains(args, flags[i]) || i < 2 && (strings.Contains(args, flags[2]) || strings.Contains(args, "--extra")) {
				t.Errorf("%s got %s, want %s", preset, args, flags[i])
			}
			if inWorkspace := testkit.Read(t, dir, "dir") == workspace+"\n"; inWorkspace == (i == 0) {
				t.Errorf("%s with %s: in the workspace = %v", preset, flags[i], inWorkspace)
			}
		}
	}
}

func TestCommands(t *testing.T) {
	for command, want := range map[string]Reply{
		`echo 'spent {"cost_usd": 0.5}'`: {Text: "spent {\"cost_usd\": 0.5}\n", CostUSD: 0.5, CostKnown: true},
		`echo '{"total_cost_usd": -1}'`:  {Text: "{\"total_cost_usd\": -1}\n"},
		"echo broken >&2; exit 3":        {Failure: "it exited with status 3: broken", ExitCode: 3},
	} {
		if got, err := (Agent{Command: command}).Run(t.Context(), Call{Dir: t.TempDir()}); err != nil || got != want {
			t.Errorf("%s: got %+v, %v; want %+v", command, got, err, want)
		}
	}
	got, err := Agent{Command: "sleep 600"}.Run(t.Context(), Call{Dir: t.TempDir(), Timeout: 50 * time.Millisecond})
	if err != nil || got.Failure != "it was stopped at the limit of 50ms" {
		t.Errorf("a command past its limit: got %+v, %v", got, err)
	}
}

func TestCheck(t *testing.T) {
	dir := standIn(t, "codex", "")
	for _, c := range []struct {
		agent Agent
		want  string
	}{
		{Agent{Preset: "codex"}, ""},
		{Agent{Command: "A=1 ./codex --flag"}, ""},
		{Agent{Command: "if true; then exit 1; fi"}, ""},
		{Agent{Preset: "clippy"}, "choose one of claude, codex"},
		{Agent{Preset: "letta"}, "letta is not on PATH"},
		{Agent{Command: "./output x"}, "./output is not an executable program"},
		{Agent{Command: "no-such-worker"}, "no-such-worker is not an executable program"},
		{Agent{}, "either an agent or a shell command"},
	} {
		err := c.agent.Check(t.Context(), dir)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.agent, err, c.want)
		}
	}
}
