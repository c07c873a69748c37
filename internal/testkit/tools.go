// Package testkit builds throwaway projects for assay's own tests and wires
// them to the pinned runners that scripts/install-tools puts in .tools.
// A missing tool fails the test; nothing here skips.
package testkit

import (
	"fmt"
	"hash/fnv"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// Captured at start, because tests change both.
var (
	startDir, _ = os.Getwd()
	startEnv    = os.Environ()
)

// Repo returns the root of assay's own repository.
func Repo(t testing.TB) string {
	t.Helper()
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "scripts", "install-tools")); err == nil {
			return dir
		}
	}
	t.Fatalf("%s is not inside assay's repository", startDir)
	return ""
}

// Tools returns the real path of the .tools folder.
func Tools(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(filepath.Join(Repo(t), ".tools"))
	if err != nil {
		t.Fatalf("the pinned tools are missing: run scripts/install-tools (%v)", err)
	}
	return dir
}

// Tool returns the path of a pinned program, such as nvim, tsc, ruff or python.
func Tool(t testing.TB, name string) string {
	t.Helper()
	for _, dir := range []string{"bin", "node/node_modules/.bin", "venv/bin"} {
		path := filepath.Join(Tools(t), dir, name)
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	t.Fatalf("%s is not in .tools: run scripts/install-tools", name)
	return ""
}

var binary struct {
	once sync.Once
	path string
	err  error
}

// Assay builds the program from the current source and returns its path.
func Assay(t testing.TB) string {
	t.Helper()
	repo, tools := Repo(t), Tools(t)
	binary.once.Do(func() {
		// One copy for each test package, as packages run side by side. It is
		// kept so that the next run can skip the link step.
		key := fnv.New64a()
		_, _ = key.Write([]byte(startDir))
		binary.path = filepath.Join(tools, "build", fmt.Sprintf("%x", key.Sum64()), "assay")
		cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary.path, "./cmd/assay")
		cmd.Dir, cmd.Env = repo, startEnv
		if out, err := cmd.CombinedOutput(); err != nil {
			binary.err = fmt.Errorf("%w\n%s", err, out)
		}
	})
	if binary.err != nil {
		t.Fatalf("building assay: %v", binary.err)
	}
	return binary.path
}
