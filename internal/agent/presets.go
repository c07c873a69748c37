package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"assay/internal/proc"
)

// Presets are the agents that assay can call by name. Each name is also the program.
var Presets = []string{"claude", "codex", "letta", "aider"}

// commandLine returns the program to start and the reader of its output.
func (a Agent) commandLine(call Call, scratch string) ([]string, func(string) Reply, error) {
	// pick chooses the flags for a call that may not edit, may edit, or may do anything.
	pick := func(readOnly, edits, bypass []string) []string {
		switch {
		case call.ReadOnly:
			return readOnly
		case a.BypassPermissions:
			return slices.Concat(bypass, a.Args)
		}
		return slices.Concat(edits, a.Args)
	}
	switch a.Preset {
	case "":
		return proc.Shell(a.Command), readCommand, nil
	case "claude":
		argv := []string{"claude", "-p", "--output-format", "json"}
		if call.BudgetUSD > 0 {
			argv = append(argv, "--max-budget-usd", strconv.FormatFloat(max(call.BudgetUSD, 0.0001), 'f', 4, 64))
		}
		if call.Schema != "" {
			argv = append(argv, "--json-schema", call.Schema)
		}
		// --tools covers only the built-in tools, so MCP servers are left out too.
		return append(argv, pick(
			[]string{"--strict-mcp-config", "--tools", ""},
			[]string{"--permission-mode", "acceptEdits"},
			[]string{"--permission-mode", "bypassPermissions"})...), readResult, nil
	case "codex":
		return slices.Concat([]string{"codex", "exec", "--json"}, pick(
			[]string{"--sandbox", "read-only", "--skip-git-repo-check"},
			[]string{"--sandbox", "workspace-write"},
			[]string{"--sandbox", "danger-full-access"}), []string{"-"}), readCodex, nil
	case "letta":
		// Letta's own default mode is unrestricted, so the mode is always given.
		return append([]string{"letta", "-p", "--output-format", "json", "--new"}, pick(
			[]string{"--permission-mode", "standard", "--tools", ""},
			[]string{"--permission-mode", "acceptEdits"},
			[]string{"--permission-mode", "unrestricted"})...), readResult, nil
	case "aider":
		message := filepath.Join(scratch, "message")
		argv := []string{
			"aider", "--message-file", message, "--no-auto-commits", "--no-dirty-commits", "--no-gitignore",
			"--no-pretty", "--no-stream", "--no-check-update", "--no-suggest-shell-commands", "--yes-always",
			"--chat-history-file", filepath.Join(scratch, "chat"), "--input-history-file", filepath.Join(scratch, "input"),
		}
		argv = append(argv, pick([]string{"--chat-mode", "ask", "--dry-run", "--no-git"}, nil, nil)...)
		return argv, readAider, os.WriteFile(message, []byte(call.Prompt), 0o600)
	}
	return nil, nil, fmt.Errorf("unknown agent %q", a.Preset)
}
