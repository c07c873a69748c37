package project_test

import (
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/testkit"
	"assay/internal/workspace/project"
)

// tree adds empty files to those that have text.
func tree(names string, with files) files {
	for name := range strings.FieldsSeq(names) {
		with[name] = ""
	}
	return with
}

func vitest(names string) files { return tree(names, files{"package.json": script("vitest run")}) }

func pytest(names string) files {
	return tree(names, files{"pytest.ini": "[pytest]\npythonpath = src\n"})
}

type placement struct {
	files        files
	source, want string
}

// tagged is a module with a test file behind a build constraint.
func tagged(test, constraint, command string) files {
	return files{
		"go.mod": "module a\n", "assay.toml": "test.command = '" + command + "'",
		test: "//go:build " + constraint + "\n\npackage a\n",
	}
}

func TestAGoTestFileThatTheCommandLeavesOutIsPassedOver(t *testing.T) {
	checkPlacements(t, project.Unit, map[string]placement{
		"a tag that is not set":       {tagged("a_test.go", "slow", "go test ./..."), "a.go", "a_unit_test.go"},
		"a tag that excludes":         {tagged("a_test.go", "!quick", "go test -tags quick ./..."), "a.go", "a_unit_test.go"},
		"a tag that is set":           {tagged("a_test.go", "slow", "go test -tags slow ./..."), "a.go", "a_test.go"},
		"a source for another system": {tagged("a_plan9_test.go", "plan9", "go test ./..."), "a_plan9.go", "a_plan9_test.go"},
	})
	checkPlacements(t, project.Integration, map[string]placement{
		"integration": {tagged("a_integration_test.go", "live", "go test ./..."), "a.go", "a_local_integration_test.go"},
	})
}

func checkPlacements(t *testing.T, kind project.TestKind, cases map[string]placement) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			dir := testkit.Dir(t, tree(c.source, c.files))
			source := filepath.Join(dir, c.source)
			p := locate(t, dir, c.source)
			path := p.TestPath(source, kind)
			if got := rel(t, dir, path); got != c.want || !p.Collects(path) {
				t.Fatalf("TestPath = %s (collected: %v), want %s", got, p.Collects(path), c.want)
			}
			testkit.Write(t, dir, files{c.want: c.files[c.want]})
			if again := locate(t, dir, c.source).TestPath(source, kind); again != path {
				t.Errorf("once the file exists, TestPath = %s", rel(t, dir, again))
			}
		})
	}
}

func TestPathFollowsTheProjectsHabits(t *testing.T) {
	checkPlacements(t, project.Unit, map[string]placement{
		"no tests yet":              {vitest(""), "src/hex.ts", "src/hex.test.ts"},
		"TSX":                       {vitest("src/a.ts src/a.test.ts"), "src/Card.tsx", "src/Card.test.tsx"},
		"spec, beside":              {vitest("src/a.ts src/a.spec.ts"), "src/x/b.ts", "src/x/b.spec.ts"},
		"__tests__ beside":          {vitest("src/a/a.ts src/a/__tests__/a.test.ts"), "src/b/b.ts", "src/b/__tests__/b.test.ts"},
		"a mirror tree":             {vitest("src/a/a.ts tests/a/a.test.ts"), "src/b/c/b.ts", "tests/b/c/b.test.ts"},
		"a flat folder":             {vitest("src/a/a.ts src/b.ts test/a.test.ts test/b.test.ts"), "src/c/c.ts", "test/c.test.ts"},
		"kebab-case":                {vitest("src/fooBar.ts src/foo-bar.test.ts"), "src/parseURLPath.ts", "src/parse-url-path.test.ts"},
		"kebab-case, further off":   {vitest("a/fooBar.ts a/foo-bar.test.ts b/x.ts b/x.test.ts"), "b/UserCard.ts", "b/user-card.test.ts"},
		"capitals kept":             {vitest("a/fooBar.ts a/foo-bar.test.ts b/Menu.ts b/Menu.test.ts"), "b/UserCard.ts", "b/UserCard.test.ts"},
		"pytest, snake case":        {pytest("src/a.py tests/test_a.py"), "src/DayOneJournal.py", "tests/test_day_one_journal.py"},
		"pytest, one word":          {pytest("src/Entry.py tests/test_entry.py"), "src/DayOne.py", "tests/test_day_one.py"},
		"pytest, capitals kept":     {pytest("src/Entry.py tests/test_Entry.py"), "src/DayOne.py", "tests/test_DayOne.py"},
		"the nearest habit":         {vitest("a/x.ts a/x.test.ts a/y.ts a/y.test.ts b/z.ts b/__tests__/z.spec.ts"), "b/w.ts", "b/__tests__/w.spec.ts"},
		"the tests' extension":      {vitest("a.js a.test.mjs"), "b.js", "b.test.mjs"},
		"the existing file":         {files{"package.json": script("vitest"), "test/odd/hex.spec.js": `import "../../src/hex"`}, "src/hex.ts", "test/odd/hex.spec.js"},
		"a stranger of one name":    {vitest("src/hub/hub.ts src/hub/hub.test.ts src/hub/store.test.ts"), "src/notes/store.ts", "src/notes/store.test.ts"},
		"tests of helpers":          {files{"package.json": script("mocha 'test/**/*.js'"), "test/helpers/pad.js": "import '../../src/helper/pad.js';\ndescribe('pad', () => {});"}, "src/helper/pad.js", "test/helpers/pad.js"},
		"a folder above":            {vitest("src/a.ts test/a.test.ts src/x/b.ts test/x/b.test.ts src/x/c.ts test/x/c.test.ts src/y/d.ts test/why/d.test.ts src/y/e.ts test/why/e.test.ts src/y/g.ts test/why/g.test.ts"), "src/z/f.ts", "test/z/f.test.ts"},
		"TSX by habit":              {vitest("a.ts a.test.tsx"), "b.ts", "b.test.tsx"},
		"TSX for components":        {vitest("A.tsx A.test.tsx"), "b.ts", "b.test.ts"},
		"a namesake's file":         {vitest("src/a/index.ts src/a/index.test.ts"), "src/b/index.ts", "src/b/index.test.ts"},
		"a namesake, flat":          {vitest("src/a/util.ts src/c.ts test/util.test.ts test/c.test.ts"), "src/b/util.ts", "test/b-util.test.ts"},
		"a route's brackets":        {vitest(""), "app/[id]/(x)/page.ts", "app/[id]/(x)/page.test.ts"},
		"the configured place":      {tree("src/a.ts src/a.test.ts", files{"package.json": script("jest"), "assay.toml": "test.location = 'checks'"}), "src/x/b.ts", "checks/x/b.test.ts"},
		"a package of its own":      {files{"package.json": `{"workspaces": [], "jest": {}}`, "packages/a/package.json": "{}", "packages/b/package.json": "{}", "packages/a/src/a.js": "", "packages/a/test/a.test.js": ""}, "packages/b/src/b.js", "packages/b/src/b.test.js"},
		"Go":                        {files{"go.mod": "module a\n"}, "x/a.go", "x/a_test.go"},
		"pytest, no tests yet":      {pytest(""), "src/shop/core.py", "tests/test_core.py"},
		"pytest, a package":         {pytest(""), "src/shop/__init__.py", "tests/test_shop.py"},
		"pytest, private":           {pytest(""), "src/shop/_io.py", "tests/test_io.py"},
		"pytest, suffix":            {pytest("src/a.py src/a_test.py"), "src/b.py", "src/b_test.py"},
		"pytest, a mirror":          {pytest("src/shop/a/x.py tests/a/test_x.py"), "src/shop/b/y.py", "tests/b/test_y.py"},
		"pytest, a name clash":      {pytest("src/shop/a/models.py tests/a/test_models.py"), "src/shop/b/models.py", "tests/b/test_b_models.py"},
		"pytest, no clash":          {pytest("src/shop/a/models.py tests/a/test_models.py tests/__init__.py tests/a/__init__.py tests/b/__init__.py"), "src/shop/b/models.py", "tests/b/test_models.py"},
		"pytest, src not installed": {tree("tests/README", files{"pyproject.toml": ""}), "src/calc.py", "src/test_calc.py"},
		"pytest, not importable":    {files{"pyproject.toml": ""}, "calc.py", "test_calc.py"},
	})
}

func TestPathIsWhereTheCommandCollects(t *testing.T) {
	config := func(line, name, text string) files { return files{"package.json": script(line), name: text} }
	checkPlacements(t, project.Unit, map[string]placement{
		"vitest include": {config("vitest", "vitest.config.ts", `// include: ["no/**"]
			export default defineConfig({ plugins: [x({ include: /\.'svg/ })], test: { coverage: { include: ["src/**"] }, include: ['src/**/__tests__/**/*.test.ts'] } })`),
			"src/a/b.ts", "src/a/__tests__/b.test.ts"},
		"vitest include in a variable": {config("vitest", "vite.config.js", "const include = [`checks/**/*.check.{js,ts}`];\nexport default { test: { include } }"), "src/a/b.ts", "checks/a/b.check.ts"},
		"vitest defaults":              {config("vitest", "vite.config.js", "export default { test: { include: [...configDefaults.include, 'x/*.ts'] } }"), "src/b.ts", "src/b.test.ts"},
		"vitest dir":                   {config("vitest --dir spec", "x", ""), "src/b.ts", "spec/b.test.ts"},
		"vitest filter":                {config("vitest run test/unit", "x", ""), "src/b.ts", "test/unit/b.test.ts"},
		"jest testMatch":               {config("jest", "jest.config.js", `module.exports = { testMatch: ["<rootDir>/spec/**/?(*.)+(spec).[jt]s?(x)"] }`), "lib/b.js", "spec/b.spec.js"},
		"jest roots":                   {files{"package.json": `{"jest": {"roots": ["<rootDir>/qa"]}}`}, "src/b.js", "qa/b.test.js"},
		"jest testRegex":               {files{"package.json": `{"jest": {"rootDir": "src", "testRegex": ".*\\.spec\\.ts$"}}`}, "src/b.ts", "src/b.spec.ts"},
		"jest --config":                {config("jest --config conf/jest.json", "conf/jest.json", `{"rootDir": "..", "testRegex": "/tests/.*\\.js$"}`), "src/b.js", "tests/b.test.js"},
		"mocha is not recursive":       {config("mocha", "x", ""), "lib/a/b.js", "test/b.test.js"},
		"mocha spec":                   {config("mocha", ".mocharc.yml", "spec:\n  - 'src/**/*.spec.ts'\n"), "src/a/b.ts", "src/a/b.spec.ts"},
		"mocha extension":              {config("mocha", ".mocharc.json", `{"extension": ["ts"], "recursive": true}`), "src/a/b.ts", "test/a/b.test.ts"},
		"one listed file":              {config("mocha test.js", "test.js", ""), "index.js", "test.js"},
		"bunfig root":                  {config("bun test", "bunfig.toml", "[test]\nroot = './qa'\n"), "src/b.ts", "qa/b.test.ts"},
		"node, ** as sh reads it":      {config("node --test test/**/*.test.js", "x", ""), "src/b.js", "test/unit/b.test.js"},
		"node arguments":               {config("node --import tsx --test src/*.spec.ts", "x", ""), "src/b.ts", "src/b.spec.ts"},
		"pytest settings":              {files{"tox.ini": "[pytest]\ntestpaths = qa\npython_files = check_*.py\n"}, "shop/b.py", "qa/check_b.py"},
	})
}

func TestIntegrationPath(t *testing.T) {
	checkPlacements(t, project.Integration, map[string]placement{
		"beside":       {vitest("src/a.test.ts"), "src/a.ts", "src/a.integration.test.ts"},
		"their folder": {pytest("tests/test_a.py tests/integration/test_flow.py"), "src/a.py", "tests/integration/test_a_integration.py"},
		"Go":           {files{"go.mod": "module a\n"}, "a.go", "a_integration_test.go"},
	})
}
