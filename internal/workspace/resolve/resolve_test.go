package resolve_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"assay/internal/testkit"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

func TestImportsResolve(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/workspace.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	r := resolve.New()
	_, cases, _ := strings.Cut(string(archive.Comment), "\n\n")
	for line := range strings.Lines(cases) {
		words := strings.Fields(line)
		from := filepath.Join(root, words[0])
		got, ok := r.Import(from, words[1])
		if ok != (words[2] != "-") || ok && got != filepath.Join(root, words[2]) {
			t.Errorf("%s imports %s: got %q, want %s", words[0], words[1], got, words[2])
		}
	}
}

func TestAnUnsavedFileResolves(t *testing.T) {
	root := t.TempDir()
	want := filepath.Join(root, "new.ts")
	if got, _ := resolve.New(want).JavaScript(filepath.Join(root, "a.ts"), "./new.js"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestImportersAreFoundWithoutParsing(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"lib/money.ts": "", "lib/index.ts": "export * from './money';\n", "test/a.test.js": "const all = require('..');\n", "lib/far.ts": "import './else';\n",
		"pkg/core.py": "", "test_core.py": "from pkg import (\n    core,\n)\n", "test_far.py": "import far\ncore = 1\n",
		"pay/a.go": "", "pay/a_test.go": "", "app/b.go": "import (\n\t\"m/pay\"\n)\n", "far/c.go": "import \"fmt\"\n",
	})
	paths, _, _ := project.CodeFiles(dir)
	found := resolve.FindImporters(t.Context(), paths)
	for file, expected := range map[string]string{
		"lib/money.ts": "lib/index.ts lib/money.ts test/a.test.js", "pkg/core.py": "pkg/core.py test_core.py", "pay/a.go": "app/b.go pay/a.go pay/a_test.go",
	} {
		got := slices.Compact(slices.Sorted(slices.Values(found.Of([]string{filepath.Join(dir, file)}))))
		if names := strings.ReplaceAll(strings.Join(got, " "), dir+"/", ""); names != expected {
			t.Errorf("%s: got %s, want %s", file, names, expected)
		}
	}
}

func TestAViewReplacesAndHidesFiles(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"tsconfig.json": `{"compilerOptions": {"baseUrl": "new"}}`, "new/a.ts": "", "added.ts": ""})
	at := func(name string) string { return filepath.Join(dir, name) }
	r := resolve.Over(manifest.View{
		at("tsconfig.json"): []byte(`{"compilerOptions": {"baseUrl": "old"}}`), at("old/a/index.ts"): {}, at("added.ts"): nil,
	})
	for specifier, want := range map[string]string{"a": at("old/a/index.ts"), "./added": ""} {
		if got, _ := r.Import(at("main.ts"), specifier); got != want {
			t.Errorf("%s: got %q, want %q", specifier, got, want)
		}
	}
}

func TestSpecifiers(t *testing.T) {
	for path, c := range map[string]struct{ text, want string }{
		"a.ts": {"import {\n a } from 'a';\nimport \"b\";\nawait import(\n`c`); require('d'); const from = 1;", "a d b c"},
		"a.py": {"from . import a\nfrom b.c import (  # why\n  d as x,\n  e,\n)\nfrom f import *\nif x:\n  import g.h as i, j\n", ". .a b.c b.c.d b.c.e f g.h j"},
		"b.js": {"proxyquire('a', {}); vi.importActual('b'); jest.requireActual('c');", "c b a"},
		"b.py": {"import a; import b\ntry: import c\nfrom d import e; import f\n", "d d.e a b c f"},
		"a.go": {"package a\nimport \"a\"\nimport (\n\t// (why)\n\tx \"b/c\"\n)\nvar d = \"d\"\n", "a b/c"},
	} {
		if got := strings.Join(resolve.Specifiers(path, c.text), " "); got != c.want {
			t.Errorf("%s: got %s, want %s", path, got, c.want)
		}
	}
}

func TestTheTestCommandOutranksTheSettingsOnHowTestsAreImported(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"pytest.ini":   "[pytest]\naddopts = --import-mode=append\n",
		"a/assay.toml": "[test]\ncommand = 'pytest --import-mode importlib'\n",
		"a/tests/x.py": "", "b/x.py": "",
	})
	for folder, want := range map[string]string{"a/tests": "importlib", "b": "append"} {
		if got := resolve.New().ImportMode(filepath.Join(dir, folder)); got != want {
			t.Errorf("%s: got %s", folder, got)
		}
	}
}

func TestSettingsCountWhereverTheRunnerIsToldOfThem(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"assay.toml":     "[test]\ncommand = 'vitest run --config unit.config.js'\n",
		"unit.config.js": "export default { resolve: { alias: { '~fee': './lib/fee.js' } } }",
		".pytest.ini":    "[pytest]\npythonpath = app/code\n",
		"lib/fee.js":     "", "app/code/m.py": "",
	})
	for _, c := range [][3]string{{"a.test.js", "~fee", "lib/fee.js"}, {"tests/test_m.py", "m", "app/code/m.py"}} {
		if got, _ := resolve.New().Import(filepath.Join(dir, c[0]), c[1]); got != filepath.Join(dir, c[2]) {
			t.Errorf("%s is %q, want %s", c[1], got, c[2])
		}
	}
}

func TestMayUse(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"src/lib/fee.ts": "", "src/lib/beside.test.ts": "",
		"src/index.ts": "export * from './lib'", "src/lib/index.ts": "export * from './fee'", "src/a.ts": "", "test/above.ts": "import '../src/a'",
		"src/api/all.ts": "export * from '../lib/fee'", "src/other/fee.ts": "",
		"test/direct.ts": "import '../src/lib/fee'", "test/entry.ts": "import '../src'", "test/passed.ts": "import '../src/api/all'",
		"test/namesake.ts": "import '../src/other/fee'",
	})
	for from, want := range map[string]bool{
		"src/lib/beside.test.ts": true, "test/direct.ts": true, "test/entry.ts": true, "test/passed.ts": true, "test/namesake.ts": false,
		"test/above.ts": false,
	} {
		if got := resolve.New().MayUse(filepath.Join(dir, from), filepath.Join(dir, "src/lib/fee.ts")); got != want {
			t.Errorf("%s: got %v", from, got)
		}
	}
}

func TestAFolderNamedSrcIsNoRootIfItIsAPackage(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"pyproject.toml": "", "src/__init__.py": "", "src/utils.py": "", "utils.py": "", "app/main.py": ""})
	resolver := resolve.New()
	if got, _ := resolver.Import(filepath.Join(dir, "app/main.py"), "utils"); got != filepath.Join(dir, "utils.py") {
		t.Errorf("utils is %s, under the roots %q", got, resolver.PythonRoots(dir))
	}
}

func TestAModuleIsFoundByTheNameThatItIsGiven(t *testing.T) {
	for _, folder := range []string{"src", "lib", "python"} {
		dir := testkit.Dir(t, map[string]string{"pyproject.toml": "", folder + "/shop/__init__.py": "", folder + "/shop/cart.py": "", "tests/test_cart.py": ""})
		r, want := resolve.New(), filepath.Join(dir, folder, "shop/cart.py")
		_, name := r.ModuleName(want, dir, r.PythonRoots(dir))
		if got, _ := r.Import(filepath.Join(dir, "tests/test_cart.py"), name); name != "shop.cart" || got != want {
			t.Errorf("%s is named %s, which means %q", want, name, got)
		}
	}
}

func TestAliasesComeFromTheConfigThatAScriptUses(t *testing.T) {
	const config = `module.exports = { moduleNameMapper: { "^@/(.*)": "<rootDir>/src/$1" } };`
	for script, file := range map[string]string{
		"jest --rootDir app":                    "jest.config.js",
		"jest --config 'app/unit tests.js'":     "app/unit tests.js",
		"npm run run-all -- --config app/it.js": "app/it.js",
	} {
		dir := testkit.Dir(t, map[string]string{"package.json": `{"scripts": {"run-all": "jest", "test": "` + script + `"}}`, file: config, "app/src/a.js": ""})
		if got, _ := resolve.New().Import(filepath.Join(dir, "app/a.test.js"), "@/a"); got != filepath.Join(dir, "app/src/a.js") {
			t.Errorf("%s: got %q", script, got)
		}
	}
}

func TestGoName(t *testing.T) {
	for path, want := range map[string]string{"fmt": "fmt", "math/rand/v2": "rand", "gopkg.in/yaml.v3": "yaml", "example.test/go-money": "money"} {
		if got := resolve.GoName(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestTSConfigsFollowReferencesToFilesAndFolders(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"tsconfig.json":            `{"references": [{"path": "./app"}, {"path": "./config"}, {"path": "./gone"}]}`,
		"app/tsconfig.json":        `{"references": [{"path": "./tsconfig.node.json"}]}`,
		"app/tsconfig.node.json":   `{}`,
		"config/tsconfig.json":     `{"references": [{"path": ".."}, {"path": "./tsconfig.lib.json"}]}`,
		"config/tsconfig.lib.json": `{}`,
	})
	var want []string
	for _, name := range strings.Fields("app/tsconfig.json app/tsconfig.node.json tsconfig.json config/tsconfig.json config/tsconfig.lib.json") {
		want = append(want, filepath.Join(dir, name))
	}
	if got := resolve.New().TSConfigs(filepath.Join(dir, "app", "src", "a.ts"), dir); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
