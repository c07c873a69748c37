package project_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/internal/testkit"
	"assay/internal/workspace/project"
)

type files = map[string]string

func locate(t *testing.T, dir, name string) *project.Project {
	t.Helper()
	p, err := project.Locate(filepath.Join(dir, name), project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func rel(t *testing.T, dir string, paths ...string) string {
	t.Helper()
	var names []string
	for _, path := range paths {
		name, err := filepath.Rel(dir, path)
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, filepath.ToSlash(name))
	}
	return strings.Join(names, " ")
}

func script(line string) string {
	return `{"scripts": {"test": "` + strings.ReplaceAll(line, `"`, `\"`) + `"}}`
}

func TestRoot(t *testing.T) {
	for name, c := range map[string]struct {
		files                 files
		path, root, workspace string
	}{
		"the nearest config, with the editor open two levels up": {
			files{"package.json": `{"workspaces": ["apps/*"], "devDependencies": {"vitest": "4"}}`, "vitest.config.ts": "", "apps/ui/vite.config.ts": ""},
			"apps/ui/src/a.ts", "apps/ui", ".",
		},
		"a package whose tests run from the top": {
			files{"package.json": `{"workspaces": ["packages/*"], "scripts": {"test": "jest"}}`, "packages/a/package.json": "{}"},
			"packages/a/src/a.js", ".", ".",
		},
		"a package that borrows a hoisted framework": {
			files{"package.json": `{"devDependencies": {"vitest": "4"}}`, "pnpm-workspace.yaml": "", "packages/a/package.json": "{}"},
			"packages/a/a.js", "packages/a", ".",
		},
		"a package inside an unrelated one": {
			files{"package.json": script("jest"), "docs/package.json": "{}"}, "docs/a.js", "docs", "docs",
		},
		"a manifest that only sets the module type": {
			files{"package.json": script("mocha"), "node_modules/x": "", "lib/package.json": `{"type": "module"}`}, "lib/a.js", ".", ".",
		},
		"go.work with no root go.mod": {
			files{"go.work": "go 1.24\nuse ./a\nuse ./b\n", "a/go.mod": "module a\n", "b/go.mod": "module b\n"}, "b/x/x.go", "b", ".",
		},
		"a module that replaces its neighbour": {
			files{"a/go.mod": "module a\nreplace b => ../b\n", "b/go.mod": "module b\n"}, "a/a.go", "a", ".",
		},
		"the deepest of nested projects": {
			files{"pyproject.toml": "", "svc/pyproject.toml": ""}, "svc/app/a.py", "svc", "svc",
		},
		"a uv workspace": {
			files{"pyproject.toml": "[tool.uv.workspace]\nmembers = ['libs/*']\n", "libs/a/pyproject.toml": ""}, "libs/a/a.py", "libs/a", ".",
		},
		"requirements in a test folder": {
			files{"setup.py": "", "tests/requirements.txt": ""}, "tests/test_a.py", ".", ".",
		},
		"no manifest, in a repository": {files{"repo/.git/HEAD": "", "package.json": "{}"}, "repo/lib/deep/a.js", "repo", "repo"},
		"no manifest, in a package":    {files{"shop/__init__.py": ""}, "shop/a.py", ".", "."},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testkit.Dir(t, c.files)
			p := locate(t, dir, c.path)
			if got, want := rel(t, dir, p.Root, p.Workspace), c.root+" "+c.workspace; got != want {
				t.Errorf("root and workspace = %s, want %s (%s)", got, want, p.Reasons[project.TopicRoot])
			}
		})
	}
}

func TestRootIsARealPath(t *testing.T) {
	dir := testkit.Dir(t, files{"real/go.mod": "module a\n"})
	if err := os.Symlink("real", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	if got := rel(t, dir, locate(t, dir, "link/new/a.go").Root); got != "real" {
		t.Errorf("Root = %s, want real", got)
	}
}

func TestFrameworkSignalsInOrderOfStrength(t *testing.T) {
	for name, c := range map[string]struct {
		files  files
		want   project.Framework
		reason string
	}{
		"assay.toml over the script":    {files{"assay.toml": "framework = 'mocha'", "package.json": script("jest")}, project.Mocha, "assay.toml"},
		"another language's setting":    {files{"assay.toml": "framework = 'pytest'", "package.json": script("jest")}, project.Jest, "script"},
		"the configured command":        {files{"assay.toml": "test.command = 'npx mocha'", "package.json": script("jest")}, project.Mocha, "test.command"},
		"the script over config":        {files{"package.json": script("vitest run"), "jest.config.js": "", "bun.lock": ""}, project.Vitest, "script"},
		"config over dependencies":      {files{"package.json": `{"devDependencies": {"vitest": "4"}}`, ".mocharc.yml": "", "bun.lock": ""}, project.Mocha, ".mocharc.yml"},
		"dependencies over the lock":    {files{"package.json": `{"devDependencies": {"jest": "30"}}`, "bun.lock": ""}, project.Jest, "depends"},
		"the tests settle a tie":        {files{"package.json": `{"devDependencies": {"jest": "30", "vitest": "4"}}`, "a.test.js": `import "x"; import { it } from "@jest/globals"`}, project.Jest, "a.test.js"},
		"the tests over the lock":       {files{"package.json": "{}", "bun.lock": "", "a.test.js": `require("node:test")`}, project.Node, "a.test.js"},
		"the lock alone":                {files{"package.json": "{}", "bun.lockb": ""}, project.Bun, "bun.lockb"},
		"Vite without tests":            {files{"package.json": "{}", "vite.config.ts": "export default { plugins: [] }"}, project.Node, "no other"},
		"Vite with tests":               {files{"package.json": "{}", "vite.config.ts": "export default { test: {} }"}, project.Vitest, "vite.config.ts"},
		"a key in package.json":         {files{"package.json": "\ufeff{\r\n\"jest\": {}}"}, project.Jest, "package.json"},
		"bun as a script runner":        {files{"package.json": `{"scripts": {"test": "bun run lint && bun run unit", "lint": "eslint jest", "unit": "vitest"}}`}, project.Vitest, "script"},
		"scripts that call each other":  {files{"package.json": `{"scripts": {"test": "npm run a", "a": "npm test"}}`}, project.Node, "no other"},
		"a pattern of scripts":          {files{"package.json": `{"scripts": {"test": "run-s check:*", "check:js": "c8 -r lcov mocha"}}`}, project.Mocha, "script"},
		"a wrapper":                     {files{"package.json": script("react-scripts test")}, project.Jest, "script"},
		"the script that npm init adds": {files{"package.json": script(`echo "Error: no test specified" && exit 1`)}, project.Node, "no other"},
	} {
		t.Run(name, func(t *testing.T) {
			p := locate(t, testkit.Dir(t, c.files), "src/a.js")
			if reason := p.Reasons[project.TopicFramework]; p.Framework != c.want || !strings.Contains(reason, c.reason) {
				t.Errorf("got %s because %s, want %s because of %q", p.Framework, reason, c.want, c.reason)
			}
		})
	}
}

func TestScriptIsTakenApart(t *testing.T) {
	line := `tsc && cross-env TZ=UTC NODE_OPTIONS="$NODE_OPTIONS --no-warnings" node --expose-gc node_modules/mocha/bin/mocha.js -r ./setup.js --timeout 500 --exit "test/**/*.js" 2>&1`
	c := locate(t, testkit.Dir(t, files{"package.json": script(line)}), "a.js").Commands[0]
	for _, part := range [][2][]string{
		{c.Before, {"tsc"}},
		{c.Env, {"TZ=UTC", "NODE_OPTIONS= --no-warnings"}},
		{c.LiteralEnv(), {"TZ=UTC"}},
		{c.NodeFlags, {"--expose-gc"}},
		{c.Values("-r", "--timeout", "--exit"), {"./setup.js", "500", ""}},
		{c.Paths, {"test/**/*.js"}},
	} {
		if !slices.Equal(part[0], part[1]) {
			t.Errorf("got %q, want %q", part[0], part[1])
		}
	}
}

func TestModuleName(t *testing.T) {
	for name, c := range map[string]struct {
		files      files
		path, want string
	}{
		"src layout":                  {files{"src/shop/__init__.py": ""}, "src/shop/core.py", "src shop.core"},
		"a package itself":            {files{"src/shop/__init__.py": ""}, "src/shop/__init__.py", "src shop"},
		"namespace under src":         {files{"src/acme/shop/core.py": ""}, "src/acme/shop/core.py", "src acme.shop.core"},
		"namespace at the root":       {files{}, "acme/shop/core.py", ". acme.shop.core"},
		"src as a package":            {files{"src/__init__.py": ""}, "src/core.py", ". src.core"},
		"src, as the tests import it": {files{"src/core.py": "", "tests/test_a.py": "from src.a import b\n"}, "src/core.py", ". src.core"},
		"src, only as a fallback":     {files{"src/core.py": "", "tests/test_a.py": "try:\n    import a\nexcept ImportError:\n    from src import a\n"}, "src/core.py", "src core"},
		"pythonpath":                  {files{"pytest.ini": "[pytest]\r\npythonpath =\r\n  app/code\r\n", "app/code/m.py": ""}, "app/code/m.py", "app/code m"},
		"setup.cfg":                   {files{"setup.cfg": "[options]\npackage_dir =\n    =code\n", "code/m.py": ""}, "code/m.py", "code m"},
		"setuptools":                  {files{"pyproject.toml": "[tool.setuptools.package-dir]\n'' = 'code'\n", "code/m.py": ""}, "code/m.py", "code m"},
		"a folder with a dash":        {files{"my-app/shop/__init__.py": ""}, "my-app/shop/core.py", "my-app shop.core"},
		"a script's neighbour":        {files{"tools/a.py": "import b\n", "tools/b.py": ""}, "tools/a.py", "tools a"},
		"a package's own name":        {files{"backend/app/__init__.py": "", "backend/app/a.py": "from app.b import c\n"}, "backend/app/a.py", "backend app.a"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testkit.Dir(t, files{"pyproject.toml": ""})
			testkit.Write(t, dir, c.files)
			p := locate(t, dir, c.path)
			root, module := p.ModuleName(filepath.Join(dir, c.path))
			if got := rel(t, dir, root) + " " + module; got != c.want || !slices.Contains(p.ImportRoots, root) {
				t.Errorf("got %q with roots %v, want %q", got, p.ImportRoots, c.want)
			}
		})
	}
}

func TestLocateErrorsNameTheCause(t *testing.T) {
	dir := testkit.Dir(t, files{"web/package.json": "{\n\"name\": oops}", "set/assay.toml": "\nframework = 3"})
	for _, c := range []struct {
		path      string
		framework project.Framework
		want      string
	}{
		{"web/a.js", "", "package.json:2: is not valid JSON"},
		{"set/a.py", "", "assay.toml:2: framework must be text"},
		{"a.go", "", "go mod init"},
		{"a.rb", "", "is not a TypeScript, JavaScript, Python or Go file"},
		{"a.py", "jest", "jest cannot test"},
		{"a.py", "nose", `unknown framework "nose"`},
	} {
		if _, err := project.Locate(filepath.Join(dir, c.path), project.Options{Framework: c.framework}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("Locate(%s) = %v, want %q", c.path, err, c.want)
		}
	}
}

func TestAnEditorsPythonYieldsOnlyToANearerEnvironment(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		".git/HEAD": "", "pyproject.toml": "", "a.py": "", ".venv/bin/python": "", ".venv/pyvenv.cfg": "", "chosen/bin/python": "", "chosen/pyvenv.cfg": "",
		"own/pyproject.toml": "", "own/a.py": "", "own/.venv/bin/python": "", "own/.venv/pyvenv.cfg": "", "plain/pyproject.toml": "", "plain/a.py": "",
	})
	t.Setenv(project.SelectedPythons, fmt.Sprintf(`{%q: %q}`, dir, filepath.Join(dir, "chosen/bin/python")))
	for file, want := range map[string]string{"a.py": "chosen", "plain/a.py": "chosen", "own/a.py": "own/.venv"} {
		if p, err := project.Find(filepath.Join(dir, file), project.Options{}); err != nil || p.Runtime != filepath.Join(dir, want, "bin/python") {
			t.Errorf("%s: got %+v, %v; want the Python in %s", file, p, err, want)
		}
	}
}
