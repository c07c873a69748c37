package editors

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/proc"
	"assay/internal/testkit"
)

func TestHelixGeneratesTestsWithTheDocumentedSnippet(t *testing.T) {
	t.Parallel()
	snippet := testkit.Read(t, "helix", "languages.toml")
	if !strings.Contains(testkit.Read(t, testkit.Repo(t), "docs/editors.md"), snippet) {
		t.Error("docs/editors.md does not show editors/helix/languages.toml as it is")
	}
	home, env := newHome(t)
	testkit.Write(t, home, map[string]string{"config/helix/languages.toml": snippet})
	dir := sample(t, "go")
	env = append(env, pathWith(testkit.Assay(t)), "LANG=C.UTF-8")

	socket := filepath.Join(home, "tmux")
	tmux := []string{testkit.Tool(t, "tmux"), "-f", os.DevNull, "-S", socket}
	// With -D the server stays in the foreground, and so ends with the test.
	server, err := proc.Start(t.Context(), proc.Cmd{Argv: append(tmux, "-D"), Env: append(os.Environ(), env...)})
	must(t, err)
	defer server.Kill()
	await(t, "tmux to listen", func() (string, bool) {
		_, err := os.Stat(socket)
		return "no socket", err == nil
	})
	send := func(args ...string) string { return run(t, dir, env, append(tmux, args...)...) }
	see := func(text string, visible bool) {
		t.Helper()
		await(t, text, func() (string, bool) {
			screen := send("capture-pane", "-p")
			return screen, strings.Contains(screen, text) == visible
		})
	}

	const mark = "No test"
	send("new-session", "-d", "-x", "140", "-y", "40", testkit.Tool(t, "hx"), "shipping.go:3:6")
	see(mark, true)
	send("send-keys", "Space", "a")
	see("Generate tests for Cost", true)
	send("send-keys", "Enter")
	await(t, "the test file", func() (string, bool) {
		text, _ := os.ReadFile(filepath.Join(dir, "shipping_test.go"))
		return send("capture-pane", "-p"), strings.Contains(string(text), "func TestCost(")
	})
	see(mark, false)
	expectGreen(t, dir, "go")
}
