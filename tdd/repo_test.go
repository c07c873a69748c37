package tdd

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/cachedir"
	"assay/internal/testkit"
)

func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "assay-test-cache")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	for name, value := range map[string]string{cachedir.Variable: cache, "GIT_CONFIG_GLOBAL": os.DevNull, "TAO_MAX_ITERS": "", "TAO_MAX_COST_USD": "", "TAO_HARD_STOP_FILE": ""} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// repo is a project under real git, and the request that will judge it.
type repo struct {
	t   *testing.T
	dir string
	GateRequest
}

func archive(t *testing.T, name string) map[string]string {
	return testkit.Txtar(t, testkit.Read(t, "testdata", name+".txtar"))
}

func newRepo(t *testing.T, framework string, files map[string]string) *repo {
	files[".gitignore"] = ".venv\nnode_modules\n"
	r := &repo{t: t, dir: testkit.Project(t, framework, files)}
	r.Workspace = r.dir
	r.git("init", "-q", "-b", "main")
	r.commit()
	return r
}

func (r *repo) git(args ...string) {
	r.t.Helper()
	cmd := exec.Command("git", append([]string{"-C", r.dir, "-c", "user.name=test", "-c", "user.email=test@example.test"}, args...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (r *repo) commit() {
	r.git("add", "-A")
	r.git("commit", "-q", "--allow-empty", "-m", "work")
}

func (r *repo) write(name, text string) { testkit.Write(r.t, r.dir, map[string]string{name: text}) }

func (r *repo) add(name, text string) { r.write(name, testkit.Read(r.t, r.dir, name)+text) }

// edit replaces the first of each old text with the new text after it.
func (r *repo) edit(name string, oldNew ...string) {
	r.t.Helper()
	text := testkit.Read(r.t, r.dir, name)
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(text, oldNew[i]) {
			r.t.Fatalf("%s has no %q", name, oldNew[i])
		}
		text = strings.Replace(text, oldNew[i], oldNew[i+1], 1)
	}
	r.write(name, text)
}

// state sums up every file in the working tree, and the index.
func (r *repo) state() string {
	sum := sha256.New()
	err := filepath.WalkDir(r.dir, func(path string, entry fs.DirEntry, err error) error {
		var text []byte
		if err == nil && entry.Type().IsRegular() {
			text, err = os.ReadFile(path)
		}
		_, _ = fmt.Fprintf(sum, "%s %q\n", path, text)
		return err
	})
	if err != nil {
		r.t.Fatal(err)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// expect runs the gate, which must give a reason, say each of some things, and touch nothing.
func (r *repo) expect(want Reason, says ...string) *GateResult {
	r.t.Helper()
	before := r.state()
	result, err := Gate(r.t.Context(), r.GateRequest)
	if err != nil {
		r.t.Fatal(err)
	}
	if result.Reason != want || result.Done != (want == GoalMet) {
		r.t.Errorf("want %s, got:\n%s", want, result)
	}
	for _, text := range says {
		if !strings.Contains(result.String(), text) {
			r.t.Errorf("the verdict does not say %q:\n%s", text, result)
		}
	}
	if r.state() != before {
		r.t.Error("the gate changed the repository")
	}
	return result
}

// scenarios runs each one, side by side, in a repository of its own.
func scenarios(t *testing.T, framework string, files func() map[string]string, all map[string]func(*repo)) {
	t.Parallel()
	for name, scenario := range all {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scenario(newRepo(t, framework, files()))
		})
	}
}
