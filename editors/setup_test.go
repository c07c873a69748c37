package editors

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/internal/proc"
	"assay/internal/testkit"
)

const (
	releaseVersion = "1.2.3"
	// patience bounds one wait. It is only reached when something is broken.
	patience = 5 * time.Minute
)

// shelf outlives single tests, which share one release.
var shelf string

func TestMain(m *testing.M) {
	var err error
	if shelf, err = os.MkdirTemp("", "assay-editors"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer func() { _ = os.RemoveAll(shelf) }()
	m.Run()
}

// shared returns a value that the first test to ask makes for all.
func shared[T any](build func(*testing.T) T) func(*testing.T) T {
	var (
		once  sync.Once
		value T
		built bool
	)
	return func(t *testing.T) T {
		t.Helper()
		once.Do(func() { value, built = build(t), true })
		if !built {
			t.Fatal("a shared step failed in another test")
		}
		return value
	}
}

// gitURL is a repository that holds the working tree, uncommitted changes included.
var gitURL = shared(func(t *testing.T) string {
	bare := filepath.Join(shelf, "assay.git")
	git(t, shelf, "init", "--bare", bare)
	for _, args := range [][]string{{"add", "--all"}, {"commit", "--message=Snapshot"}} {
		git(t, testkit.Repo(t), append([]string{"--git-dir=" + bare, "--work-tree=."}, args...)...)
	}
	return "file://" + bare
})

// release is what a clone of gitURL yields. The clone itself is gone.
type release struct {
	// dist holds the output of scripts/release, in files that start with name.
	dist, name string
	// fromArchive and fromSource are programs.
	fromArchive, fromSource string
}

var released = shared(func(t *testing.T) release {
	clone := filepath.Join(shelf, "clone")
	r := release{dist: filepath.Join(shelf, "dist"), fromSource: filepath.Join(shelf, "bin", "assay")}
	git(t, shelf, "clone", gitURL(t), clone)
	run(t, clone, []string{"GOBIN=" + filepath.Dir(r.fromSource)}, "go", "install", "./cmd/assay")

	must(t, os.Symlink(filepath.Join(testkit.Tools(t), "vscode", "node_modules"), filepath.Join(clone, "editors", "vscode", "node_modules")))
	// Trimming paths would compile every dependency again, and would hide a
	// program that reads files from where it was built.
	run(t, clone, []string{"GOFLAGS=-trimpath=false"}, filepath.Join(clone, "scripts", "release"), "v"+releaseVersion)
	must(t, os.Rename(filepath.Join(clone, "dist"), r.dist))
	must(t, os.RemoveAll(clone))

	r.name = "assay-" + releaseVersion + "-" + strings.Join(strings.Fields(run(t, shelf, nil, "go", "env", "GOOS", "GOARCH")), "-")
	run(t, shelf, nil, "tar", "-xzf", filepath.Join(r.dist, r.name+".tar.gz"))
	r.fromArchive = filepath.Join(shelf, r.name, "assay")
	return r
})

// sample returns a committed project from testdata, with no tests yet.
func sample(t *testing.T, framework string) string {
	t.Helper()
	return application(t, framework, framework, "sample")
}

// application returns a committed project from testdata, in a folder whose name editors show.
func application(t *testing.T, archive, framework, name string, packages ...string) string {
	t.Helper()
	files := testkit.Txtar(t, testkit.Read(t, "testdata", archive+".txtar"))
	files[".gitignore"] = "node_modules\n.venv\n__pycache__\n"
	dir := filepath.Join(testkit.Dir(t, nil), name)
	must(t, os.Rename(testkit.Project(t, framework, files), dir))
	if len(packages) > 0 {
		testkit.AddPackages(t, dir, packages...)
	}
	git(t, dir, "init")
	git(t, dir, "add", "--all")
	git(t, dir, "commit", "--message=Start")
	return dir
}

// newHome returns an empty home, and the variables that make an editor use it.
func newHome(t *testing.T) (home string, env []string) {
	t.Helper()
	// Short, because editors make Unix sockets in it.
	home, err := os.MkdirTemp(shelf, "")
	must(t, err)
	env = []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home}
	for _, kind := range []string{"CONFIG", "DATA", "STATE", "CACHE"} {
		env = append(env, "XDG_"+kind+"_HOME="+filepath.Join(home, strings.ToLower(kind)))
	}
	// Go's caches would move with the home, and start cold.
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		env = append(env, name+"="+strings.TrimSpace(run(t, home, nil, "go", "env", name)))
	}
	return home, env
}

func pathWith(program string) string {
	return "PATH=" + filepath.Dir(program) + string(os.PathListSeparator) + os.Getenv("PATH")
}

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	env := []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	run(t, dir, env, append([]string{"git", "-c", "user.name=test", "-c", "user.email=test@example.test"}, args...)...)
}

// run returns the standard output of a program that must succeed. env is added to the test's own.
func run(t *testing.T, dir string, env []string, argv ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*patience)
	defer cancel()
	var stdout, stderr strings.Builder
	code, err := proc.Run(ctx, proc.Cmd{Argv: argv, Dir: dir, Env: append(os.Environ(), env...), Stdout: &stdout, Stderr: &stderr})
	if err != nil || code != 0 {
		t.Fatalf("%s: exit %d, %v\n%s%s", strings.Join(argv, " "), code, err, &stdout, &stderr)
	}
	return stdout.String()
}

// await polls look until it reports success, and otherwise fails with what it last saw.
func await(t *testing.T, what string, look func() (seen string, ok bool)) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		seen, ok := look()
		if ok {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s; saw:\n%s", what, seen)
		}
	}
}

// expectGreen runs a project's own test command.
func expectGreen(t *testing.T, dir, framework string) {
	t.Helper()
	if output, passed := testkit.RunTests(t, dir, framework); !passed {
		t.Errorf("the project's tests fail:\n%s", output)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
