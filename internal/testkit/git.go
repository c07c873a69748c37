package testkit

import (
	"os"
	"os/exec"
	"testing"
)

// Commit commits all of dir but its installed packages, and makes it a
// repository first if it is none. The user's own git settings are not read.
func Commit(t testing.TB, dir string) {
	t.Helper()
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.test"}, args...)...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	git("init", "-q")
	Write(t, dir, map[string]string{".git/info/exclude": "node_modules\n.venv\n__pycache__\n.pytest_cache\n"})
	git("add", "-A")
	git("commit", "-qm", "Save the work")
}
