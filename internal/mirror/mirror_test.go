package mirror

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/proc"
	"assay/internal/testkit"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func link(t *testing.T, dir, name, target string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
	must(t, os.Symlink(target, filepath.Join(dir, name)))
}

func mirrorOf(t testing.TB, root string, overlay map[string][]byte) *Mirror {
	t.Helper()
	m, err := New(t.Context(), root, t.TempDir(), overlay)
	must(t, err)
	return m
}

func run(t testing.TB, dir string, argv ...string) string {
	t.Helper()
	var out strings.Builder
	if code, err := proc.Run(t.Context(), proc.Cmd{Argv: argv, Dir: dir, Stdout: &out, Stderr: &out}); code != 0 {
		t.Fatalf("%v: %d, %v\n%s", argv, code, err, out.String())
	}
	return strings.TrimSpace(out.String())
}

func kind(path string) string {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return "absent"
	case info.Mode()&os.ModeSymlink != 0:
		return "link"
	}
	return "copy"
}

func TestWhatIsCopiedLinkedAndLeftOut(t *testing.T) {
	root := testkit.Dir(t, map[string]string{
		".gitignore": "dist/\ndata/\n", "src/café menu.py": "", "src/__pycache__/a.pyc": "", "dist/a.js": "", "src/vendor/a.js": "",
		"env/pyvenv.cfg": "", "vendor/modules.txt": "", "node_modules/a/index.js": "", "node_modules/@s/b/index.js": "",
		"node_modules/.vite/x": "", "model.bin": "",
	})
	must(t, os.Truncate(filepath.Join(root, "model.bin"), largestFile+1))
	for i := range bulkyBytes/largestFile + 1 {
		name := fmt.Sprintf("data/%d", i)
		testkit.Write(t, root, map[string]string{name: ""})
		must(t, os.Truncate(filepath.Join(root, name), largestFile))
	}
	link(t, root, "dangling", "nowhere")
	link(t, root, "loop", "loop")
	run(t, root, "mkfifo", "fifo")
	run(t, root, "git", "init", "-q")

	m := mirrorOf(t, root, nil)
	for want, names := range map[string][]string{
		"copy":   {".gitignore", "src/café menu.py", "dist", "dist/a.js", "src/vendor", "node_modules", "node_modules/@s"},
		"link":   {"env", "vendor", "data", "model.bin", "node_modules/a", "node_modules/@s/b", "dangling", "loop"},
		"absent": {".git", "src/__pycache__", "node_modules/.vite", "fifo"},
	} {
		for _, name := range names {
			if got := kind(m.Path(name)); got != want {
				t.Errorf("%s: %s, want %s", name, got, want)
			}
		}
	}
}

func TestChangesNeverReachTheOriginal(t *testing.T) {
	files := map[string]string{"a.txt": "old", "b.txt": "old", "env/pyvenv.cfg": "old", "env/lib/c.py": "old", "env/lib/d.py": "old", "env/bin/e": "old"}
	root, outside := testkit.Dir(t, files), testkit.Dir(t, map[string]string{"f.txt": "old"})
	link(t, root, "shared", outside)
	link(t, root, "f.txt", filepath.Join(outside, "f.txt"))
	link(t, root, "alias.txt", filepath.Join(root, "b.txt"))

	m := mirrorOf(t, root, map[string][]byte{filepath.Join(root, "new/g.txt"): []byte("new"), filepath.Join(outside, "f.txt"): []byte("new")})
	for _, name := range []string{"env/lib/c.py", "shared/f.txt", "f.txt"} {
		must(t, m.Write(filepath.Join(root, name), []byte("new")))
	}
	must(t, os.WriteFile(m.Path("a.txt"), []byte("new"), 0o644))
	must(t, os.WriteFile(m.Path("alias.txt"), []byte("new"), 0o644))
	must(t, m.Remove("env/bin/e"))
	must(t, m.Remove("never/there"))

	for _, name := range []string{"a.txt", "b.txt", "env/lib/c.py", "shared/f.txt", "f.txt", "new/g.txt"} {
		if got := testkit.Read(t, m.Root(), name); got != "new" {
			t.Errorf("the copy of %s holds %q", name, got)
		}
	}
	if kind(m.Path("env/bin/e")) != "absent" || kind(m.Path("never")) != "absent" || testkit.Read(t, m.Root(), "env/lib/d.py") != "old" {
		t.Error("Remove or Write disturbed a neighbour, or removed nothing")
	}
	files["f.txt"] = "old"
	for name := range files {
		if got := testkit.Read(t, root, name); got != "old" {
			t.Errorf("the original %s holds %q", name, got)
		}
	}
	for _, path := range []string{filepath.Join(outside, "f.txt"), "../f.txt", root} {
		if m.Write(path, nil) == nil || m.Remove(path) == nil {
			t.Errorf("a change to %s was accepted", path)
		}
	}
}

func TestWorkspacePackagesAreImportedFromTheCopy(t *testing.T) {
	root := testkit.Dir(t, map[string]string{
		"packages/lib/index.js":                              `module.exports = "old"`,
		"packages/app/main.js":                               `console.log(require("@w/lib"), require("pnpm-lib"), require("dep"))`,
		"node_modules/.pnpm/dep@1/node_modules/dep/index.js": `module.exports = "dep"`,
	})
	link(t, root, "node_modules/@w/lib", "../../packages/lib")
	link(t, root, "packages/app/node_modules/pnpm-lib", "../../lib")
	link(t, root, "packages/app/node_modules/dep", "../../../node_modules/.pnpm/dep@1/node_modules/dep")
	m := mirrorOf(t, root, map[string][]byte{"packages/lib/index.js": []byte(`module.exports = "new"`)})
	if got := run(t, m.Root(), "node", "packages/app/main.js"); got != "new new dep" {
		t.Errorf("got %q", got)
	}
}

func TestFoldersAboveTheRootStillResolve(t *testing.T) {
	top := testkit.Dir(t, map[string]string{
		"package.json": "{}", "base.json": `"base"`, "node_modules/dep/index.js": `module.exports = "dep"`,
		"packages/app/index.js": `module.exports = "old"`,
		"packages/app/main.js":  `console.log(require("dep"), require("app"), require("../../base.json"))`,
	})
	link(t, top, "node_modules/app", "../packages/app")
	m := mirrorOf(t, filepath.Join(top, "packages/app"), map[string][]byte{"index.js": []byte(`module.exports = "new"`)})
	if got := run(t, m.Root(), "node", "main.js"); got != "dep new base" {
		t.Errorf("got %q", got)
	}
}

func TestNeighboursInTheRepositoryStillResolve(t *testing.T) {
	top := testkit.Dir(t, map[string]string{
		".git/HEAD": "", "lib/go.mod": "module lib\n\ngo 1.24\n", "lib/l.go": "package lib\n\nconst Name = `lib`\n",
		"cmd/app/go.mod":  "module app\n\ngo 1.24\n\nrequire lib v0.0.0\n\nreplace lib => ../../lib\n",
		"cmd/app/main.go": "package main\n\nimport `lib`\n\nfunc main() { println(lib.Name) }\n",
	})
	if got := run(t, mirrorOf(t, filepath.Join(top, "cmd/app"), nil).Root(), "go", "run", "."); got != "lib" {
		t.Errorf("got %q", got)
	}
}

func TestGoBuildsWithVendorAndLargeEmbeddedFile(t *testing.T) {
	root := testkit.Dir(t, map[string]string{
		"go.mod":                       "module app\n\ngo 1.24\n\nrequire example.test/dep v1.0.0\n",
		"vendor/modules.txt":           "# example.test/dep v1.0.0\n## explicit\nexample.test/dep\n",
		"vendor/example.test/dep/d.go": "package dep\n\nconst Name = `dep`\n",
		"big.bin":                      strings.Repeat("x", largestFile+1),
		"main.go":                      "package main\n\nimport _ `embed`\nimport `example.test/dep`\n\n//go:embed big.bin\nvar big string\n\nfunc main() { println(dep.Name, len(big)) }\n",
	})
	if got, want := run(t, mirrorOf(t, root, nil).Root(), "go", "run", "."), fmt.Sprint("dep ", largestFile+1); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPathsOfAProjectOpenedThroughALink(t *testing.T) {
	root, other := testkit.Dir(t, map[string]string{"a.txt": ""}), t.TempDir()
	link(t, other, "given", root)
	link(t, other, "third", root)
	m := mirrorOf(t, filepath.Join(other, "given"), nil)
	want := filepath.Join(m.Root(), "a.txt")
	for _, dir := range []string{root, filepath.Join(other, "given"), filepath.Join(other, "third")} {
		if got := m.Path(filepath.Join(dir, "a.txt")); got != want {
			t.Errorf("Path under %s = %s, want %s", dir, got, want)
		}
	}
	if got := m.Original(want); got != filepath.Join(other, "given", "a.txt") {
		t.Errorf("Original = %s", got)
	}
	if sibling := root + "-2/a.txt"; m.Path(sibling) != sibling || m.Original(sibling) != sibling {
		t.Error("a path outside the project was translated")
	}
}

func TestDestinationInsideTheProjectIsNotCopied(t *testing.T) {
	root := testkit.Dir(t, map[string]string{"a.txt": ""})
	m, err := New(t.Context(), root, filepath.Join(root, "tmp"), nil)
	must(t, err)
	if kind(m.Path("a.txt")) != "copy" || kind(m.Path("tmp")) != "absent" {
		t.Error("want a.txt copied and tmp left out")
	}
}

func TestNewFailsClearly(t *testing.T) {
	root := testkit.Dir(t, map[string]string{"a.txt": ""})
	if _, err := New(t.Context(), filepath.Join(root, "gone"), t.TempDir(), nil); err == nil || !strings.Contains(err.Error(), "gone") {
		t.Errorf("a missing root gave %v", err)
	}
	if _, err := New(t.Context(), root, filepath.Dir(root), nil); err == nil || !strings.Contains(err.Error(), "already exists") {
		t.Errorf("copying a project onto itself gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New(ctx, root, t.TempDir(), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled copy gave %v", err)
	}
}

// BenchmarkNew copies 5,000 files of 4 kB, and reports the time as a ratio to cp -R.
func BenchmarkNew(b *testing.B) {
	files := map[string]string{}
	for i := range 5000 {
		files[fmt.Sprintf("src/%d/%d.ts", i/20, i)] = strings.Repeat("x", 4096)
	}
	root := testkit.Dir(b, files)
	b.ResetTimer()
	for range b.N {
		mirrorOf(b, root, nil)
	}
	ours := b.Elapsed()
	for range b.N {
		run(b, root, "cp", "-R", ".", b.TempDir())
	}
	b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
	b.ReportMetric(float64(ours)/float64(b.Elapsed()-ours), "x-cp")
}

func TestFilesAroundTheRootAreReplacedAndRemovedInTheCopyAlone(t *testing.T) {
	files := map[string]string{".git/HEAD": "", "app/a.js": "", ".env": "real", "keys/one": "real", "keys/two": "real"}
	dir := testkit.Dir(t, files)
	m := mirrorOf(t, filepath.Join(dir, "app"), map[string][]byte{filepath.Join(dir, ".env"): []byte("decoy")})
	must(t, m.Remove(filepath.Join(dir, "keys", "one")))

	around := filepath.Dir(m.Root())
	if got := testkit.Read(t, around, ".env"); got != "decoy" || m.Has(filepath.Join(dir, "keys", "one")) || !m.Has(filepath.Join(dir, "keys", "two")) {
		t.Errorf("the copy has %q, and the wrong keys", got)
	}
	for name, text := range files {
		if got := testkit.Read(t, dir, name); got != text {
			t.Errorf("the original %s holds %q", name, got)
		}
	}
}

func TestACopiedPackageStillFindsWhatLiesBesideItsRealPlace(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"node_modules/.pnpm/a/node_modules/a/index.js": "module.exports = require('b');",
		"node_modules/.pnpm/a/node_modules/b/index.js": "module.exports = 'found';",
	})
	link(t, dir, "node_modules/a", ".pnpm/a/node_modules/a")
	m := mirrorOf(t, dir, nil)
	must(t, m.CopyPackage(t.Context(), filepath.Join(dir, "node_modules", "a")))

	want := "found " + filepath.Join(m.Root(), "node_modules", "a", "index.js")
	if got := run(t, m.Root(), "node", "-p", "require('a') + ' ' + require.resolve('a')"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
