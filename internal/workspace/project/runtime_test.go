package project_test

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/testkit"
	"assay/internal/workspace/project"
)

// newHome hides the developer's own environments and settings.
func newHome(t *testing.T) string {
	t.Helper()
	home := testkit.Dir(t, nil)
	t.Setenv("HOME", home)
	for _, name := range []string{"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "VIRTUAL_ENV", "CONDA_PREFIX", "ASSAY_NODE", "ASSAY_PYTHON", "POETRY_VIRTUALENVS_PATH"} {
		t.Setenv(name, "")
	}
	return home
}

func symlink(t *testing.T, target, path string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.Symlink(target, path)); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantMissing(t *testing.T, path string, wants ...string) {
	t.Helper()
	_, err := project.Find(path, project.Options{})
	if _, ok := errors.AsType[*project.MissingError](err); !ok {
		t.Fatalf("Find = %v, want a MissingError", err)
	}
	for _, want := range wants {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("the error lacks %q: %v", want, err)
		}
	}
}

func wantRuntime(t *testing.T, path, want string) *project.Project {
	t.Helper()
	p, err := project.Find(path, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if p.Runtime != want {
		t.Errorf("Runtime = %s because %s, want %s", p.Runtime, p.Reasons[project.TopicRuntime], want)
	}
	return p
}

func TestNodeOnlyUnderAVersionManager(t *testing.T) {
	node, err := exec.LookPath("node")
	if err != nil {
		t.Fatal(err)
	}
	managed := symlink(t, node, filepath.Join(newHome(t), ".nvm/versions/node/v20.1.0/bin/node"))
	t.Setenv("PATH", t.TempDir())
	dir := testkit.Dir(t, files{"package.json": "{}"})
	source := filepath.Join(dir, "a.js")

	wantMissing(t, source, "node is not on PATH", `runtime = "`+managed+`"`, "ASSAY_NODE")
	if p := locate(t, dir, "a.js"); p.Root != dir {
		t.Errorf("without a runtime, Root = %s, want %s", p.Root, dir)
	}
	testkit.Write(t, dir, files{"assay.toml": `runtime = "~/.nvm/versions/node/v20.1.0/bin/node"`})
	if p := wantRuntime(t, source, managed); !strings.HasPrefix(p.Env()[0], "PATH="+filepath.Dir(managed)) {
		t.Errorf("child processes would not find node: %v", p.Env())
	}
	t.Setenv("ASSAY_NODE", "/no/such/node")
	wantMissing(t, source, "ASSAY_NODE names /no/such/node")
}

func TestPythonEnvironments(t *testing.T) {
	for name, place := range map[string]func(t *testing.T, home, svc string) string{
		"uv's .venv, nothing activated": func(_ *testing.T, _, svc string) string { return filepath.Join(svc, ".venv") },
		"a workspace's .venv":           func(_ *testing.T, _, svc string) string { return filepath.Join(filepath.Dir(svc), ".venv") },
		"Poetry": func(_ *testing.T, _, svc string) string {
			cache, _ := os.UserCacheDir()
			sum := sha256.Sum256([]byte(svc))
			return filepath.Join(cache, "pypoetry", "virtualenvs", "svc-"+base64.URLEncoding.EncodeToString(sum[:])[:8]+"-py3.11")
		},
		"conda, by name": func(t *testing.T, home, svc string) string {
			prefix := filepath.Join(home, "elsewhere", "lab")
			testkit.Write(t, svc, files{"environment.yml": "name: lab\ndependencies:\n  - pytest\n"})
			testkit.Write(t, home, files{".conda/environments.txt": home + "/other\n" + prefix + "\n"})
			return prefix
		},
		"conda, activated": func(t *testing.T, home, _ string) string {
			t.Setenv("CONDA_PREFIX", filepath.Join(home, "active"))
			return filepath.Join(home, "active")
		},
	} {
		t.Run(name, func(t *testing.T) {
			home, svc := newHome(t), filepath.Join(testkit.Dir(t, files{"svc/pyproject.toml": ""}), "svc")
			prefix := symlink(t, filepath.Join(testkit.Tools(t), "venv"), place(t, home, svc))
			p := wantRuntime(t, filepath.Join(svc, "a.py"), filepath.Join(prefix, "bin", "python"))
			if !p.HasPackage("pytest-asyncio") || p.HasPackage("pyramid") || p.Bin("ruff") != filepath.Join(prefix, "bin", "ruff") || p.Bin("black") != "" {
				t.Errorf("the packages and programs of %s were misread", prefix)
			}
		})
	}
}

func TestMissingFrameworkSaysWhatToInstall(t *testing.T) {
	t.Run("pytest", func(t *testing.T) {
		dir := testkit.Project(t, "pytest", files{"poetry.lock": ""})
		testkit.Venv(t, dir, "pytest")
		wantMissing(t, filepath.Join(dir, "a.py"), "pytest is not installed", "poetry add --group dev pytest")
	})
	t.Run("vitest", func(t *testing.T) {
		dir := testkit.Dir(t, files{"package.json": script("vitest"), "yarn.lock": ""})
		wantMissing(t, filepath.Join(dir, "a.ts"), "vitest is not installed", "yarn add -D vitest")
	})
	t.Run("none, for a file that Node cannot load", func(t *testing.T) {
		wantMissing(t, filepath.Join(testkit.Dir(t, files{"package.json": "{}"}), "a.tsx"), "cannot load .tsx", "npm install -D vitest")
	})
}

func TestPackagesOfAProject(t *testing.T) {
	dir := testkit.Project(t, "mocha", files{"go.mod": "module a\nrequire github.com/stretchr/testify v1.9.0\n"})
	testkit.AddPackages(t, dir, "prettier")
	js, golang := locate(t, dir, "a.js"), locate(t, dir, "a.go")
	if !js.HasPackage("mocha") || js.HasPackage("vitest") || rel(t, dir, js.Bin("prettier")) != "node_modules/.bin/prettier" || js.Bin("tsc") != "" {
		t.Error("node_modules was misread")
	}
	if !golang.HasPackage("github.com/stretchr/testify/require") || golang.HasPackage("github.com/stretchr/testifyx") {
		t.Error("go.mod was misread")
	}
}

func TestOnlyAWholeNameIsTakenForACompiler(t *testing.T) {
	for script, want := range map[string]bool{
		"node --import tsx --test":                        true,
		"node --loader=ts-node/esm --test":                true,
		"node -r @swc-node/register --test":               true,
		"tsx --test":                                      true,
		"NODE_OPTIONS='--import tsx' node --test":         true,
		"node --import ./tests/setup.js --test":           false,
		"node --import ./setup.ts --test":                 false,
		"TZ=tests node --experimental-strip-types --test": false,
	} {
		dir := testkit.Dir(t, files{"package.json": `{"scripts": {"test": "` + script + `"}}`, "a.js": "", "node_modules/tsx/package.json": "{}"})
		p, err := project.Find(filepath.Join(dir, "a.js"), project.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := p.CompilesTypeScript(filepath.Join(dir, "a.test.ts")); got != want {
			t.Errorf("%s: got %v", script, got)
		}
	}
}
