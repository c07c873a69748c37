package lsp

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"assay/internal/testkit"
)

func TestNeovimMarksFixesAndClears(t *testing.T) {
	assay := testkit.Assay(t)
	script, err := filepath.Abs("testdata/quickfix.lua")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ editor, framework, file, symbol, text string }{
		{"nvim", "vitest", "src/clamp.ts", "clamp", "/* 😀 */ export function clamp(n: number): number {\n  return n > 10 ? 10 : n;\n}\n"},
		{"nvim-0.11", "node", "clamp.mjs", "clamp", "/** @param {number} n */\nexport function clamp(n) {\n  return n > 10 ? 10 : n;\n}\n"},
		{"nvim", "pytest", "clamp.py", "clamp", "def clamp(n: int) -> int:\r\n    return 10 if n > 10 else n\r\n"},
		{"nvim", "go", "clamp.go", "Clamp", "package sample\n\nfunc Clamp(n int) int {\n\tif n > 10 {\n\t\treturn 10\n\t}\n\treturn n\n}\n"},
	} {
		t.Run(c.framework, func(t *testing.T) {
			dir, home := testkit.Project(t, c.framework, map[string]string{c.file: c.text}), t.TempDir()
			nvim := exec.CommandContext(t.Context(), testkit.Tool(t, c.editor), "--clean", "--headless", "-n", "-l", script, assay, c.file, c.symbol)
			if c.framework == "pytest" {
				commit := exec.Command("sh", "-ec", "git init -q; git add clamp.py; git -c user.name=t -c user.email=t@example.test commit -qm base")
				commit.Dir, nvim.Args = dir, append(nvim.Args, "regression")
				if output, err := commit.CombinedOutput(); err != nil {
					t.Fatalf("%v\n%s", err, output)
				}
			}
			nvim.Dir, nvim.Env = dir, append(os.Environ(), "XDG_STATE_HOME="+home, "XDG_DATA_HOME="+home)
			if output, err := nvim.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			if output, passed := testkit.RunTests(t, dir, c.framework); !passed {
				t.Errorf("the generated tests fail:\n%s", output)
			}
		})
	}
}
