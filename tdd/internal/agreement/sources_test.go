package agreement

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
	"assay/tdd"
	"assay/tdd/internal/change"
)

func TestTheGateRunsADependentBehindAnAlias(t *testing.T) {
	t.Parallel()
	dir := testkit.Dir(t, files{
		"app/package.json":     `{"type": "module", "scripts": {"test": "vitest run"}}`,
		"app/vitest.config.js": `export default { resolve: { alias: { shared: new URL("../lib/src", import.meta.url).pathname } } };`,
		"app/app.test.js":      "import { expect, test } from 'vitest';\nimport { fee } from 'shared/fee.js';\ntest('app', () => { expect(fee(1)).toBe(4); });\n",
		"lib/package.json":     `{"type": "module", "scripts": {"test": "node --test"}}`,
		"lib/src/fee.js":       "export const fee = (n) => n + 3;\n",
		"lib/fee.test.js": "import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { fee } from './src/fee.js';\n" +
			"test('fee', () => { assert.equal(fee(0), 3); });\n",
	})
	testkit.AddPackages(t, dir+"/app", "vitest")
	testkit.Commit(t, dir)
	testkit.Write(t, dir, files{"lib/src/fee.js": "export const fee = (n) => 2 * n + 3;\n"})
	result, err := tdd.Gate(t.Context(), tdd.GateRequest{Workspace: dir, Refactor: true})
	if err != nil || result.Reason != tdd.TestsNotGreen || !strings.Contains(result.String(), "expected 5 to be 4") {
		t.Errorf("got %v, %v", result, err)
	}
}

func wantMarks(t *testing.T, dir, want string) {
	t.Helper()
	if got := strings.Join(marked(t, dir), " "); got != want {
		t.Errorf("marks are on %q, want %q", got, want)
	}
}

func TestASetUpFileReachesCode(t *testing.T) {
	for name, settings := range map[string]files{
		"vitest": {"vitest.config.ts": `export default { test: { setupFiles: "./src/before.ts" } }`},
		"jest":   {"package.json": `{"jest": {"rootDir": "src", "setupFilesAfterEnv": ["<rootDir>/before", "jest-extended"]}}`},
		"mocha":  {".mocharc.yml": "require: src/before.ts\n"},
		"bun":    {"bunfig.toml": "[test]\npreload = ['./src/before.ts']\n"},
		"node":   {"package.json": `{"scripts": {"test": "node --import ./src/before.ts --test"}}`},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testkit.Dir(t, files{
				"package.json":  "{}",
				"src/shop.ts":   "export function reset() {}\n",
				"src/other.ts":  "export function other() {}\n",
				"src/before.ts": "import { reset } from './shop';\nbeforeEach(() => { reset(); });\nexport function teardown() {}\n",
			})
			testkit.Write(t, dir, settings)
			wantMarks(t, dir, "src/other.ts")
		})
	}
}

func wantRole(t *testing.T, dir, name string, want change.Role) *change.File {
	t.Helper()
	f := readChange(t, dir).At(dir + "/" + name)
	if f == nil || f.Role != want {
		t.Fatalf("%s is %+v, want the role %d", name, f, want)
	}
	return f
}

func TestAChangeCannotPassSourceOffAsSetUp(t *testing.T) {
	dir := testkit.Dir(t, files{"package.json": `{"jest": {"setupFiles": ["./before.js"]}}`, "before.js": "", "fee.js": ""})
	testkit.Commit(t, dir)
	testkit.Write(t, dir, files{"package.json": `{"jest": {"setupFiles": ["./before.js", "./fee.js"]}}`, "before.js": "a();", "fee.js": "a();"})
	wantRole(t, dir, "before.js", change.Test)
	wantRole(t, dir, "fee.js", change.Source)
}

func TestAComponentsScriptIsSource(t *testing.T) {
	for _, name := range []string{"Card.vue", "Card.svelte"} {
		t.Run(name, func(t *testing.T) {
			const text = `<!-- <script>import { old } from "./old";</script> -->
<script setup lang="ts" generic="T extends Array<string>">
import { price } from "./price";
import { label } from "./label";
function total(count: number) { return count * price(); }
</script>
<p>{{ label(total(2)) }}</p>
<style>p { color: red }</style>
`
			dir := testkit.Dir(t, files{
				"package.json": `{"scripts": {"test": "node --test"}}`, name: text,
				"price.ts": "export const price = () => 1;\n", "label.ts": "export const label = () => 1;\n", "old.ts": "export const old = () => 1;\n",
				"card.test.ts": "import Card from './" + name + "';\ntest('card', () => { mount(Card); });\n",
			})
			wantMarks(t, dir, "old.ts")

			testkit.Commit(t, dir)
			for _, c := range []struct {
				old, now string
				edited   bool
			}{{"count *", "count +", true}, {"total(2)", "total(3)", true}, {"red", "blue", false}, {"{ return", "{ /* why */ return", false}} {
				testkit.Write(t, dir, files{name: strings.Replace(text, c.old, c.now, 1)})
				if f := wantRole(t, dir, name, change.Source); f.Edited != c.edited {
					t.Errorf("with %q, edited = %v", c.now, f.Edited)
				}
			}

			_, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: name}}})
			if err == nil || !strings.Contains(err.Error(), "move the logic to a module") {
				t.Errorf("the generator says %v", err)
			}
		})
	}
}

func TestHelpersToolsAndMigrationsAreNotMarked(t *testing.T) {
	const script, module, pkg = "export function up() {}\n", "def up():\n    pass\n", "package a\n\nfunc Up() {}\n"
	all := files{
		"package.json": "{}", "pyproject.toml": "", "go.mod": "module a\n",
		"src/render.ts":                      "import { render } from '@testing-library/react';\n" + script,
		"shop/fakes.py":                      "import pytest\n" + module,
		"db/steps/ab12cd34ef56_add_notes.py": "revision = 'ab12cd34ef56'\ndown_revision = None\n" + module,

		"plugin/package.json":     `{"peerDependencies": {"vitest": "*"}}`,
		"plugin/matchers.ts":      "import { expect } from 'vitest';\n" + script,
		"pyplugin/pyproject.toml": "[project.entry-points.pytest11]\n",
		"pyplugin/hooks.py":       "import pytest\n" + module,
		"src/documented.ts":       "/**\n * import { test } from 'vitest';\n */\n" + script,
		"src/inline.ts":           script + "if (import.meta.vitest) {\n\tconst { expect } = await import('vitest');\n}\n",
	}
	leftOut := `src/test-utils.tsx src/testHelpers/db.js src/setupTests.ts src/user.mock.ts cypress/support/commands.ts shop/testutils.py internal/testutil/a.go
		karma.conf.js webpack.prod.js vite.config.lib.ts knexfile.js docs/conf.py gunicorn.conf.py magefile.go
		migrations/versions/ab12_notes.py alembic/env.py db/migrations/001-init.js src/db/1700000000000-AddNotes.ts
		src/migrations/Migration20240101120000.ts migrations/00002_notes.go`
	kept := strings.Fields("src/latest-utils.ts src/2fa.ts src/migrations/run.ts shop/conf.py shop/contest_helpers.py")
	for _, name := range append(strings.Fields(leftOut), kept...) {
		all[name] = cmp.Or(files{".py": module, ".go": pkg}[filepath.Ext(name)], script)
	}
	kept = append(kept, "plugin/matchers.ts", "pyplugin/hooks.py", "src/documented.ts", "src/inline.ts")
	slices.Sort(kept)
	wantMarks(t, testkit.Dir(t, all), strings.Join(kept, " "))
}
