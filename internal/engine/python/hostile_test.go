package python_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/testkit"
)

// tree returns the files under a folder with their content, less the tests and what pytest leaves.
func tree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "tests" {
			return fs.SkipDir
		}
		text, _ := os.ReadFile(path)
		files[path] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestHostileFunctionsHarmNothingAndSpareTheRest(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "secret-from-the-environment")
	outside := testkit.Dir(t, map[string]string{"keep.txt": "secret-from-outside"})
	port, connections := listen(t)
	source := strings.NewReplacer("OUTSIDE", outside, "PORT", port).Replace(archive(t, "hostile")["wild.py"])
	dir := testkit.Project(t, "pytest", map[string]string{"wild.py": source})
	project, others := tree(t, dir), tree(t, outside)

	g := generate(t, dir, "wild.py")
	g.passes()

	if !maps.Equal(project, tree(t, dir)) || !maps.Equal(others, tree(t, outside)) || connections.Load() > 0 {
		t.Errorf("something changed: %d connections, %v, %v", connections.Load(), tree(t, outside), tree(t, dir))
	}
	g.lacks("secret-from", os.Getenv("PATH"), dir)
	for _, symbol := range []string{"double", "countdown", "purge", "stash", "dial", "touch", "token", "delete_fixed", "write_fixed", "write_relative"} {
		if target := g.target(symbol); target.Tests == 0 {
			t.Errorf("%s has no tests: %s", symbol, *target.Skipped)
		}
	}
	for symbol, cause := range map[string]string{
		"spin": "never ends", "leave": "exits", "abort": "exits", "flood": "prints without end", "hoard": "memory",
		"delete_indirectly": "os.remove", "read_fixed": "echo its own mock",
		"dial_indirectly": "network", "touch_indirectly": "process",
	} {
		g.skips(symbol, cause)
	}
	hangs := false
	for _, finding := range g.result.Findings {
		hangs = hangs || finding.Symbol == "countdown" && strings.Contains(finding.Call, "-1")
	}
	if !hangs {
		t.Errorf("the hang of countdown is not reported: %+v", g.result.Findings)
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	t.Parallel()
	const good = "\ndef one() -> int:\n    return 1\n"
	for name, c := range map[string]struct{ target, source, want string }{
		"syntax error":       {"bad.py", "x = 1\ndef broken(:\n", "line 2"},
		"raises on import":   {"bad.py", "raise RuntimeError('no config')" + good, "RuntimeError at bad.py:1: no config"},
		"missing dependency": {"bad.py", "import not_installed" + good, "install the project's dependencies"},
		"exits on import":    {"bad.py", "raise SystemExit(2)" + good, "__main__"},
		"hangs on import":    {"bad.py", "while True:\n    pass" + good, "does not finish"},
		"deletes on import":  {"bad.py", "import os\ntry:\n    os.remove('cache')\nexcept OSError:\n    pass" + good, "os.remove cache"},
		"overwrites":         {"bad.py", "open('pyproject.toml', 'w').close()" + good, "write effect (open pyproject.toml)"},
		"overwrites at home": {"bad.py", "import os\nopen(os.path.expanduser('~/.apprc'), 'w')" + good, "write effect (open "},
		"deletes at home":    {"bad.py", "import os, shutil\nshutil.rmtree(os.path.expanduser('~/.app'), True)" + good, "write effect (shutil.rmtree"},
		"drops a table":      {"bad.py", "import sqlite3\nsqlite3.connect('app.db').executescript('select 1; drop table if exists t')" + good, "the database app.db"},
		"starts a program":   {"bad.py", "import os\nos.system('true')" + good, "process effect"},
		"a long error":       {"bad.py", "raise ValueError('Bad settings.\\nSHOP is missing')" + good, "\nSHOP is missing\n  bad.py:1: raise"},
		"needs a variable":   {"bad.py", "import os\nKEY = os.environ['KEY']" + good, "hides the environment"},
		"unknown symbol":     {"bad.py:two", good, "two"},
		"unimportable name":  {"my-script.py", good, "rename it"},
		"standard name":      {"json.py", good, "hides the standard library's json"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path, _, _ := strings.Cut(c.target, ":")
			result, err := attempt(t, testkit.Project(t, "pytest", map[string]string{path: c.source}), c.target)
			if err == nil {
				t.Fatalf("no error: %+v", result)
			}
			if !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), path) {
				t.Errorf("the error should name %s and %q: %v", path, c.want, err)
			}
		})
	}
}
