package testkit

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Frameworks names all seven, as --framework takes them.
var Frameworks = []string{"bun", "vitest", "jest", "mocha", "node", "pytest", "go"}

// Project writes files into a temporary project for a framework and returns its
// real path. It adds a manifest, and a tsconfig.json for TypeScript, unless
// files has one. A Go module is named example.test/sample.
//
// A Python project gets a .venv that is a link to the shared one: see Venv for
// one that a test may change. A JavaScript project gets a node_modules with its
// framework's packages and the pinned ones that its package.json names.
func Project[F ~string](t testing.TB, framework F, files map[string]string) string {
	t.Helper()
	all := map[string]string{}
	maps.Copy(all, files)
	switch framework {
	case "go":
		if all["go.work"] == "" {
			setDefault(all, "go.mod", "module example.test/sample\n\ngo 1.24\n")
		}
		return Dir(t, all)
	case "pytest":
		return pythonProject(t, all)
	}
	return nodeProject(t, string(framework), all)
}

func setDefault(files map[string]string, name, text string) {
	if _, ok := files[name]; !ok {
		files[name] = text
	}
}

// RunTests runs the project's own test command, as its developer would: the
// test script of package.json, pytest, or go test.
func RunTests[F ~string](t testing.TB, dir string, framework F) (output string, passed bool) {
	t.Helper()
	var cmd *exec.Cmd
	switch framework {
	case "go":
		cmd = exec.CommandContext(t.Context(), "go", "test", "-count=1", "./...")
	case "pytest":
		cmd = exec.CommandContext(t.Context(), filepath.Join(dir, ".venv", "bin", "python"), "-m", "pytest", "-p", "no:cacheprovider")
	default:
		cmd = exec.CommandContext(t.Context(), "sh", "-c", testScript(t, dir, string(framework)))
	}
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(),
		"PATH="+filepath.Join(dir, "node_modules", ".bin")+string(os.PathListSeparator)+os.Getenv("PATH"),
		"CI=1", "NO_COLOR=1",
		// Bytecode is keyed by size and whole seconds, so it could hide a planted fault.
		"PYTHONDONTWRITEBYTECODE=1")
	out, err := cmd.CombinedOutput()
	var exit *exec.ExitError
	if err != nil && (!errors.As(err, &exit) || exit.ExitCode() == 127) {
		t.Fatalf("the %s tests could not start: %v\n%s", framework, err, out)
	}
	return string(out), err == nil
}
