package lsp

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"assay/internal/cachedir"
	"assay/internal/testkit"
)

func TestNeovimShowsTheVerdictOfTheGateAndTheLoop(t *testing.T) {
	script, err := filepath.Abs("testdata/gate.lua")
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	dir := testkit.Project(t, "pytest", map[string]string{
		"calc.py":      "def scale(n):\n    return n\n",
		"test_calc.py": "import calc\n\n\ndef test_zero():\n    assert calc.scale(0) == 0\n",
		"worker.sh": `printf 'import calc\ndef test_three():\n    assert calc.scale(3) == 9\n' >test_three.py
printf 'def scale(n):\n    return n * 3\n' >calc.py`,
	})
	run := func(program string, args ...string) {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "XDG_STATE_HOME="+home, "XDG_DATA_HOME="+home, cachedir.Variable+"="+home)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	run("sh", "-c", "git init -q && git add -A && git -c user.name=test -c user.email=test@example.test commit -qm base")
	testkit.Write(t, dir, map[string]string{"calc.py": "def scale(n):\n    return n * 2\n"})
	run(testkit.Tool(t, "nvim"), "--clean", "--headless", "-n", "-l", script, testkit.Assay(t), "calc.py")
}
