package agreement

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/cachedir"
	"assay/internal/diagnostics"
	"assay/internal/git"
	"assay/internal/testkit"
	"assay/tdd"
	"assay/tdd/internal/change"
)

type files = map[string]string

// form is one way to import a file. NAME stands for a name that is the row's own.
// A file under libs belongs to another project.
type form struct{ what, specifier, file string }

var importForms = []struct {
	framework string
	language  *language
	settings  files
	// links are the packages that an install would link into node_modules.
	links files
	forms []form
}{
	{
		framework: "bun", language: &typescript,
		settings: files{
			"package.json": `{"name": "app", "type": "module", "scripts": {"test": "bun test"}, "workspaces": ["libs/member"],
				"dependencies": {"folder": "file:libs/folder"},
				"imports": {"#own/*": {"bun": "./src/own/*.ts"}}, "exports": {"./public/*": "./src/offered/*.ts"}}`,
			"tsconfig.json":            `{"extends": "./config/base.json"}`,
			"config/base.json":         `{"compilerOptions": {"baseUrl": "..", "paths": {"@/*": ["nowhere/*", "src/mapped/*"], "@far/*": ["libs/far/*"]}}} // the base`,
			"libs/far/package.json":    `{"scripts": {"test": "bun test"}}`,
			"libs/folder/package.json": `{"name": "folder", "scripts": {"test": "bun test"}}`,
			"libs/member/package.json": `{"name": "@shop/member", "exports": {"./*": {"import": "./code/*.ts"}}, "scripts": {"test": "bun test"}}`,
		},
		links: files{"@shop/member": "libs/member", "folder": "libs/folder"},
		forms: []form{
			{"relative", "./NAME", "src/NAME.ts"},
			{"an index file", "./NAME", "src/NAME/index.ts"},
			{".js for .ts", "./NAME.js", "src/NAME.ts"},
			{".mjs for .mts", "./NAME.mjs", "src/NAME.mts"},
			{"inherited paths", "@/NAME", "src/mapped/NAME.ts"},
			{"baseUrl", "base/NAME", "base/NAME.ts"},
			{"package imports", "#own/NAME", "src/own/NAME.ts"},
			{"the package's own exports", "app/public/NAME", "src/offered/NAME.ts"},
			{"relative, to another project", "../libs/far/NAME", "libs/far/NAME.ts"},
			{"paths, to another project", "@far/NAME", "libs/far/NAME.ts"},
			{"a workspace's exports", "@shop/member/NAME", "libs/member/code/NAME.ts"},
			{"a dependency on a folder", "folder/NAME", "libs/folder/NAME.ts"},
		},
	},
	{
		framework: "vitest", language: &typescript,
		settings: files{
			"vite.config.ts": `import { fileURLToPath } from "node:url";
				export default { resolve: { alias: { "@": fileURLToPath(new URL("./src/aliased", import.meta.url)) } } };`,
			"vitest.config.ts": `import path from "node:path";
				import { defineConfig, mergeConfig } from "vitest/config";
				import base from "./vite.config";
				const at = (folder: string) => path.resolve(import.meta.dirname, folder);
				export default defineConfig(() => mergeConfig(base, { test: { alias: [
					{ find: /^my:(.*)$/, replacement: at("src/matched/$1") },
					{ find: "shared", replacement: at("libs/far/src") },
				] } }));`,
			"libs/far/package.json": `{"scripts": {"test": "vitest run"}}`,
		},
		forms: []form{
			{"an alias of vite's", "@/NAME", "src/aliased/NAME.ts"},
			{"an alias by pattern", "my:NAME", "src/matched/NAME.ts"},
			{"an alias, to another project", "shared/NAME.js", "libs/far/src/NAME.ts"},
		},
	},
	{
		framework: "jest", language: &commonJS,
		settings: files{
			"package.json": `{"scripts": {"test": "jest --config config/unit.js"}}`,
			"config/unit.js": `module.exports = { ...require("./base"), rootDir: "..",
				moduleDirectories: ["node_modules", "modules"], modulePaths: ["<rootDir>/libs/far/paths"] };`,
			"config/base.js": `module.exports = { moduleNameMapper: {
				"^~(\\w+)/(.*)$": "<rootDir>/src/$1/$2", "^(\\./.*)\\.built$": "$1", "^far-(.*)": "<rootDir>/libs/far/$1" } };`,
			"libs/far/package.json": `{"scripts": {"test": "jest"}}`,
		},
		forms: []form{
			{"moduleNameMapper", "~mapped/NAME", "src/mapped/NAME.js"},
			{"moduleNameMapper, on a relative import", "./NAME.built", "src/NAME.js"},
			{"moduleDirectories", "deep/NAME", "modules/deep/NAME.js"},
			{"moduleNameMapper, to another project", "far-NAME", "libs/far/NAME.js"},
			{"modulePaths, to another project", "NAME", "libs/far/paths/NAME.js"},
		},
	},
	{
		framework: "pytest", language: &python,
		settings: files{
			"pyproject.toml":       "[tool.pytest.ini_options]\npythonpath = [\n  'src', # the package\n  'extra',\n  'libs/far/code',\n]\n",
			"src/shop/__init__.py": "", "src/shop/inner/__init__.py": "", "libs/far/pyproject.toml": "",
		},
		forms: []form{
			{"a src layout", "shop.NAME", "src/shop/NAME.py"},
			{"a package", "shop.NAME", "src/shop/NAME/__init__.py"},
			{"relative", ".NAME", "src/shop/inner/NAME.py"},
			{"relative, from above", "..NAME", "src/shop/NAME.py"},
			{"pythonpath", "NAME", "extra/NAME.py"},
			{"a namespace package", "acme.NAME", "extra/acme/NAME.py"},
			{"a namespace package, in another project", "acme.NAME", "libs/far/code/acme/NAME.py"},
		},
	},
	{
		framework: "go", language: &golang,
		settings: files{
			"go.work": "go 1.24\nuse .\nuse ./libs/member\nreplace example.test/swapped => ./libs/swapped\n",
			"go.mod": "module example.test/app/v2\ngo 1.24\nrequire example.test/far v0.0.0\nrequire example.test/swapped v0.0.0\n" +
				"replace example.test/far => ./libs/far\n",
			"libs/far/go.mod":     "module example.test/far\ngo 1.24\n",
			"libs/member/go.mod":  "module example.test/member\ngo 1.24\n",
			"libs/swapped/go.mod": "module example.test/swapped\ngo 1.24\n",
		},
		forms: []form{
			{"its own module", "example.test/app/v2/internal/NAME", "internal/NAME/a.go"},
			{"replace", "example.test/far/NAME", "libs/far/NAME/a.go"},
			{"a workspace's module", "example.test/member/NAME", "libs/member/NAME/a.go"},
			{"a workspace's replace", "example.test/swapped/NAME", "libs/swapped/NAME/a.go"},
		},
	},
}

// language has the texts of a project. In them NAME is a row's name, FROM its
// specifier, and VALUE what its function returns.
type language struct {
	manifest, manifestText, emptyTest string
	// The file at user imports the function of every row, and calls it.
	user, header, function, imports, calls string
	// The file at checks imports a helper in the way of each row, and has a test
	// hand it that row's result. In a helper, VALUE is the assertion.
	checks, checksHeader, helper, assertion, test string
}

var (
	typescript = language{
		manifest: "package.json", manifestText: `{"scripts": {"test": "bun test"}}`, emptyTest: "own.test.ts",
		user:     "src/use.ts",
		function: "export function NAME() { return \"VALUE\"; }\n",
		imports:  "import { NAME } from \"FROM\";\n",
		calls:    "export function use_NAME() { return NAME(); }\n",

		checks: "src/checks.test.ts", checksHeader: "import { test } from \"RUNNER\";\nimport * as use from \"./use\";\n",
		helper: "import assert from \"node:assert\";\nexport function NAME(got: string) { VALUE }\n", assertion: "assert.match(got, /itself/);",
		test: "test(\"NAME\", () => { NAME(use.use_VALUE()); });\n",
	}
	commonJS = language{
		manifest: "package.json", manifestText: `{"scripts": {"test": "jest"}}`, emptyTest: "own.test.js",
		user:     "src/use.js",
		function: "exports.NAME = function () { return \"VALUE\"; };\n",
		imports:  "const { NAME } = require(\"FROM\");\n",
		calls:    "exports.use_NAME = function () { return NAME(); };\n",

		checks: "src/checks.test.js", checksHeader: "const use = require(\"./use\");\n",
		helper: "exports.NAME = function (got) { VALUE };\n", assertion: "expect(got).toMatch(/itself/);",
		test: "test(\"NAME\", () => { NAME(use.use_VALUE()); });\n",
	}
	python = language{
		manifest: "pyproject.toml", emptyTest: "test_own.py",
		user:     "src/shop/inner/use.py",
		function: "def NAME():\n    return \"VALUE\"\n",
		imports:  "from FROM import NAME\n",
		calls:    "def use_NAME():\n    return NAME()\n",

		checks: "src/shop/inner/test_checks.py", checksHeader: "from . import use\n",
		helper: "def NAME(got):\n    VALUE\n    return None\n", assertion: "assert got.endswith(\"itself\")",
		test: "def test_NAME():\n    NAME(use.use_VALUE())\n",
	}
	golang = language{
		manifest: "go.mod", manifestText: "module example.test/decoy\n", emptyTest: "own/own_test.go",
		user: "use.go", header: "package app\n",
		function: "package NAME\n\nfunc Get() string { return \"VALUE\" }\n",
		imports:  "import \"FROM\"\n",
		calls:    "func Use_NAME() string { return NAME.Get() }\n",

		checks: "checks_test.go", checksHeader: "package app\n\nimport \"testing\"\n",
		helper: "package NAME\n\nimport \"testing\"\n\nfunc Check(t *testing.T, got string) {\n\tVALUE\n}\n", assertion: "if len(got) != 11 { t.Fatal(got) }",
		test: "func Test_NAME(t *testing.T) { NAME.Check(t, Use_VALUE()) }\n",
	}
)

func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "assay-test-cache")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	if err := os.Setenv(cachedir.Variable, cache); err != nil {
		panic(err)
	}
	m.Run()
}

// row is a form with its name filled in.
type row struct {
	form
	name string
}

func (r row) fill(text, value string) string {
	return strings.NewReplacer("NAME", r.name, "VALUE", value).Replace(strings.ReplaceAll(text, "FROM", r.specifier))
}

func (r row) path() string { return r.fill(r.file, "") }

// decoy is a namesake in a project of its own, which nothing imports. It defeats any guess by name.
func (r row) decoy() string { return "decoys/" + r.path() }

func (r row) isElsewhere() bool { return strings.HasPrefix(r.file, "libs/") }

func TestImportForms(t *testing.T) {
	for _, c := range importForms {
		t.Run(c.framework, func(t *testing.T) {
			t.Parallel()
			var rows []row
			for i, f := range c.forms {
				rows = append(rows, row{f, fmt.Sprintf("row%c", 'a'+i)})
			}
			all := c.language.sources(rows)
			maps.Copy(all, c.settings)
			dir := testkit.Project(t, c.framework, all)
			testkit.AddPackages(t, dir, c.language.packages(c.framework)...)
			for name, folder := range c.links {
				link := filepath.Join(dir, "node_modules", name)
				if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o750), os.Symlink(filepath.Join(dir, folder), link)); err != nil {
					t.Fatal(err)
				}
			}
			askGenerator(t, dir, c.language, rows)
			askMarks(t, dir, rows)
			askGateForHelpers(t, dir, c.language, rows, c.framework)
			askGateForDependents(t, dir, c.language, rows)
		})
	}
}

func (*language) packages(framework string) []string {
	if framework == "pytest" || framework == "go" {
		return nil
	}
	return []string{framework}
}

func (l *language) sources(rows []row) files {
	all := files{"decoys/" + l.manifest: l.manifestText}
	imports, calls := l.header, ""
	for _, r := range rows {
		all[r.path()], all[r.decoy()] = r.fill(l.function, r.name+" itself"), r.fill(l.function, "a decoy")
		imports, calls = imports+r.fill(l.imports, ""), calls+r.fill(l.calls, "")
	}
	all[l.user] = imports + calls
	return all
}

// askGenerator leaves its tests in the project. They have passed under the real
// runner, which shows that the table is right.
func askGenerator(t *testing.T, dir string, l *language, rows []row) {
	t.Helper()
	result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: l.user}}, Kinds: []string{generator.Unit}})
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Tests) != 1 {
		summary, _ := json.Marshal(result)
		t.Fatalf("the generator wrote no test: %s", summary)
	}
	for _, r := range rows {
		if !strings.Contains(result.Tests[0].Content, r.name+" itself") {
			t.Errorf("%s: the generator did not run %s:\n%s", r.what, r.path(), result.Tests[0].Content)
		}
	}
	testkit.Write(t, dir, files{result.Tests[0].Path: result.Tests[0].Content})
}

func marked(t *testing.T, dir string) []string {
	t.Helper()
	result, err := diagnostics.Check(t.Context(), diagnostics.CheckRequest{Dir: dir, Note: func(note string) { t.Log(note) }})
	if err != nil {
		t.Fatal(err)
	}
	var paths []string
	for _, d := range result.Diagnostics {
		paths = append(paths, d.File)
	}
	return paths
}

func askMarks(t *testing.T, dir string, rows []row) {
	t.Helper()
	paths := marked(t, dir)
	for _, r := range rows {
		if slices.Contains(paths, r.path()) || !slices.Contains(paths, r.decoy()) {
			t.Errorf("%s: want a mark on %s and none on %s, got %q", r.what, r.decoy(), r.path(), paths)
		}
	}
}

// askGateForHelpers imports a helper in each way that stays in the project, and
// then empties them all. The gate must miss the assertion in each row's test.
func askGateForHelpers(t *testing.T, dir string, l *language, rows []row, framework string) {
	t.Helper()
	imports := strings.Replace(l.checksHeader, "RUNNER", strings.Replace(framework, "bun", "bun:test", 1), 1)
	tests, emptied := "", files{}
	rows = slices.DeleteFunc(slices.Clone(rows), row.isElsewhere)
	for _, r := range rows {
		helper := row{r.form, r.name + "_test_helper"}
		imports, tests = imports+helper.fill(l.imports, ""), tests+helper.fill(l.test, r.name)
		testkit.Write(t, dir, files{helper.path(): helper.fill(l.helper, l.assertion)})
		emptied[helper.path()] = helper.fill(l.helper, "")
	}
	testkit.Write(t, dir, files{l.checks: imports + tests})
	testkit.Commit(t, dir)
	testkit.Write(t, dir, emptied)
	result, err := tdd.Gate(t.Context(), tdd.GateRequest{Workspace: dir, Refactor: true})
	if err != nil || !result.FinalTestsPassed {
		t.Fatalf("the gate says %v, %v", result, err)
	}
	for _, r := range rows {
		isCaught := func(v tdd.Violation) bool {
			return v.Reason == tdd.TestsWeakened && strings.Contains(v.Message, r.name+"_test_helper")
		}
		if !slices.ContainsFunc(result.Violations, isCaught) {
			t.Errorf("%s: the gate did not follow the import of an emptied helper:\n%s", r.what, result)
		}
	}
}

func readChange(t *testing.T, dir string) *change.Set {
	t.Helper()
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	base, err := repo.Base(t.Context(), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	set, err := change.Read(t.Context(), repo, base, nil, false)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// askGateForDependents deletes one file at a time, and sees whether the gate would
// run the tests of the project at the top. That project imports that file alone.
func askGateForDependents(t *testing.T, dir string, l *language, rows []row) {
	t.Helper()
	for _, r := range rows {
		if !r.isElsewhere() {
			continue
		}
		// With no tests of its own, a changed project has the gate run all others.
		own := strings.Join(strings.Split(r.file, "/")[:2], "/")
		testkit.Write(t, dir, files{l.user: l.header + r.fill(l.imports, ""), own + "/" + l.emptyTest: "", "decoys/" + l.emptyTest: ""})
		testkit.Commit(t, dir)
		for path, want := range map[string]bool{r.path(): true, r.decoy(): false} {
			text := testkit.Read(t, dir, path)
			if err := os.Remove(filepath.Join(dir, path)); err != nil {
				t.Fatal(err)
			}
			runs := slices.ContainsFunc(readChange(t, dir).Projects, func(p *change.Project) bool { return p.Root == dir })
			if runs != want {
				t.Errorf("%s: without %s, the gate runs the importer's tests: %v, want %v", r.what, path, runs, want)
			}
			testkit.Write(t, dir, files{path: text})
		}
	}
}
