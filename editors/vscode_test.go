package editors

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"assay/internal/proc"
	"assay/internal/testkit"
)

// codeServer returns the command that starts VS Code's server.
func codeServer(t *testing.T) []string {
	t.Helper()
	program, err := filepath.EvalSymlinks(testkit.Tool(t, "code-server"))
	must(t, err)
	// conda's wrapper would run it on whichever Node is on PATH.
	bin := filepath.Dir(program)
	entry := filepath.Join(bin, "..", "share", "code-server", "out", "node", "entry.js")
	if _, err := os.Stat(entry); err != nil {
		return []string{program}
	}
	return []string{filepath.Join(bin, "node"), entry}
}

// inVSCode installs the .vsix in a new VS Code, with any that lie beside the folder, and plays a script of vscode/e2e on a folder.
func inVSCode(t *testing.T, script, folder string, flags ...string) {
	t.Helper()
	r := released(t)
	home, env := newHome(t)
	env = append(env, "EXTENSIONS_GALLERY={}")
	testkit.Write(t, home, map[string]string{
		"config/code-server/config.yaml":      "auth: none\n",
		"data/code-server/User/settings.json": testkit.Read(t, "testdata", "vscode-settings.json"),
		// Extensions get their PATH from a login shell.
		".profile": "export PATH='" + strings.ReplaceAll(os.Getenv("PATH"), "'", `'\''`) + "'\n",
	})
	install := append(codeServer(t), "--install-extension", filepath.Join(r.dist, r.name+".vsix"))
	others, _ := filepath.Glob(filepath.Join(folder, "..", "*.vsix"))
	for _, other := range others {
		install = append(install, "--install-extension", other)
	}
	run(t, home, env, install...)

	log := proc.NewTail(1 << 14)
	argv := append(codeServer(t), "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-proxy")
	server, err := proc.Start(t.Context(), proc.Cmd{Argv: append(argv, flags...), Dir: home, Env: append(os.Environ(), env...), Stdout: log, Stderr: log})
	must(t, err)
	defer func() {
		server.Kill()
		_ = server.Wait() // It was killed.
	}()
	var address string
	await(t, "code-server to listen", func() (string, bool) {
		address = regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(log.String())
		return log.String(), address != ""
	})

	env = append(env, "E2E_ADDRESS="+address, "E2E_FOLDER="+folder, "E2E_CHROMIUM="+testkit.Tool(t, "chromium"))
	t.Log(run(t, "vscode", env, testkit.Tool(t, "tsx"), filepath.Join("e2e", script)))
}

func TestVSCodeStory(t *testing.T) {
	t.Parallel()
	dir := sample(t, "vitest")
	inVSCode(t, "story.ts", dir, "--disable-workspace-trust")
	expectGreen(t, dir, "vitest")
}

func TestVSCodeOnAWebApplication(t *testing.T) {
	t.Parallel()
	dir, other := application(t, "hono", "bun", "shop", "hono", "bun"), application(t, "pytest", "pytest", "billing")
	// Only the Python extension knows where the second folder's interpreter is.
	must(t, os.Remove(filepath.Join(other, ".venv")))
	python := filepath.Join(testkit.Tools(t), "venv", "bin", "python")
	var vsix bytes.Buffer
	archive := zip.NewWriter(&vsix)
	must(t, archive.AddFS(fstest.MapFS{
		"extension/package.json": {Data: []byte(`{"publisher": "ms-python", "name": "python", "version": "1.0.0", "engines": {"vscode": "^1.91.0"}, "main": "main.js", "activationEvents": []}`)},
		"extension/main.js": {Data: fmt.Appendf(nil, `exports.activate = () => ({ environments: {
			getActiveEnvironmentPath: () => ({ path: %q }),
			resolveEnvironment: async ({ path }) => ({ executable: { uri: require("vscode").Uri.file(path) } }),
			onDidChangeActiveEnvironmentPath: () => ({ dispose() {} }),
		} });`, python)},
	}))
	must(t, archive.Close())
	testkit.Write(t, filepath.Dir(dir), map[string]string{
		"python.vsix":         vsix.String(),
		"shop.code-workspace": fmt.Sprintf(`{"folders": [{"path": "shop"}, {"path": %q}], "settings": {"editor.formatOnSave": true, "git.enabled": true}}`, other),
	})
	inVSCode(t, "web.ts", dir, "--disable-workspace-trust")
	expectGreen(t, dir, "bun")
}

func TestVSCodeRunsNothingInAnUntrustedFolder(t *testing.T) {
	t.Parallel()
	dir := sample(t, "pytest")
	// Each program that the folder can choose only records that it was run.
	must(t, os.Remove(filepath.Join(dir, ".venv")))
	for _, name := range []string{"tools/assay", "tools/monitor", ".venv/bin/python"} {
		testkit.Write(t, dir, map[string]string{name: "#!/bin/sh\necho " + name + " >>'" + dir + "/../ran'\n"})
		must(t, os.Chmod(filepath.Join(dir, name), 0o755))
	}
	git(t, dir, "config", "core.fsmonitor", filepath.Join(dir, "tools", "monitor"))
	testkit.Write(t, dir, map[string]string{
		".vscode/settings.json": `{"assay.path": "` + dir + `/tools/assay", "assay.allowRun": true}`,
	})
	inVSCode(t, "untrusted.ts", dir)
}
