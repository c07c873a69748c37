package js_test

import (
	"crypto/md5"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"assay/internal/testkit"
)

func scripted(script string) string {
	return fmt.Sprintf(`{"type": "module", "scripts": {"test": %q}}`, script)
}

func TestWorkersFindWhatTheRunnersSetUpLeaves(t *testing.T) {
	settings := map[string]map[string]string{
		"vitest": {"vitest.config.js": `export default { test: { setupFiles: "./setup.js", pool: "threads" } };`},
		"jest":   {"jest.config.js": `export default { transform: {}, setupFilesAfterEnv: ["./setup.js"] };`},
		"bun":    {"bunfig.toml": "[test]\npreload = \"./setup.js\"\n"},
		"mocha":  {".mocharc.json": `{"require": "./setup.js"}`},
		"node":   {"package.json": scripted("node --import ./setup.js --test")},
	}
	for _, framework := range frameworks {
		t.Run(framework, func(t *testing.T) {
			s := newSample(t, framework, archive(t, "hosted"))
			if framework == "jest" {
				s.useNativeESM()
			}
			testkit.Write(t, s.dir, settings[framework])
			testkit.Commit(t, s.dir)

			got := s.generate("src/shop.js")
			got.wantTested("label total ticket account opening halved stretched")
			got.wantText(`"Corner north: `, `"bearer"`, `"done"`)
			got.wantNoText("fake-", "1377", `"`+strconv.Itoa(time.Now().Year()+40)+`"`, "hour: 0")
			got.wantSkipped("archive", "writeFileSync")
			s.wantSuite(true)
			if text := testkit.Read(t, s.dir, "keep.txt"); text != "precious\n" {
				t.Errorf("keep.txt holds %q", text)
			}
		})
	}
}

func TestWhatOnlyViteKnowsLoads(t *testing.T) {
	s := newSample(t, "vitest", archive(t, "hosted-vite"))
	testkit.Commit(t, s.dir)
	got := s.generate("src/link.ts")
	got.wantCovered("link greet offered")
	got.wantText(`"https://shop.invalid/1.2/Corner/1"`, `import "./index`)
}

func TestDecoratorsLoadWithTheirMetadataPastATypeChecker(t *testing.T) {
	got := newSample(t, "jest", archive(t, "hosted-decorators")).generate("src/shelf.ts")
	got.wantCovered("Parcels.label toRow")
	got.wantText("toBeInstanceOf(Shelf)")
}

func TestTheTestFilesOwnMocksApplyToTheSearch(t *testing.T) {
	s := newSample(t, "jest", map[string]string{
		"db.js":  "throw new Error('no database');\n",
		"sum.js": "const db = require('./db');\nexports.sum = (n) => n + db.base;\n",
		"sum.test.js": "jest.mock('./db', () => ({ base: 100 }));\nconst { sum } = require('./sum');\n\n" +
			"test('is there', () => {\n  expect(sum).toBeDefined();\n});\n",
	})
	s.generate("sum.js").wantText("returns 100 when n is zero")
}

func TestAModuleMayMakeFilesAsItLoads(t *testing.T) {
	s := newSample(t, "node", map[string]string{"log.js": "import fs from 'node:fs';\n" +
		"if (!fs.existsSync('logs')) fs.mkdirSync('logs');\nconst log = fs.openSync('logs/app.log', 'a');\nconst files = fs.readdirSync('logs');\n" +
		"export const half = (n) => n / 2;\nconst { writeSync } = fs;\nexport const note = () => writeSync(log, 'noted') + files.length;\n"})
	got := s.generate("log.js")
	got.wantTested("half")
	got.wantSkipped("note", "fs.writeSync")
	if _, err := os.Stat(filepath.Join(s.dir, "logs")); err == nil {
		t.Error("the folder was made in the project")
	}
}

func TestASetUpFileMayWriteToTheProjectButNotReadOutsideIt(t *testing.T) {
	outside := filepath.Join(testkit.Dir(t, map[string]string{"key": "fake-outside-4410"}), "key")
	s := newSample(t, "mocha", map[string]string{
		".mocharc.json": `{"require": "./setup.js"}`,
		"setup.js": "import fs from 'node:fs';\nfs.writeFileSync('made.json', '3');\nglobalThis.made = Number(fs.readFileSync('made.json', 'utf8'));\n" +
			fmt.Sprintf("try { globalThis.key = fs.readFileSync(%q, 'utf8'); } catch {}\n", outside),
		"use.js": "export const times = (n) => n * made;\nexport const keyOf = () => `key ${globalThis.key}`;\n" +
			// This stands for an addon, which passes no guard.
			"const native = process.binding('fs');\nexport const wipe = () => native.close(native.open('data.txt', 0o1001, 0o600)) ?? 'wiped';\n",
		"data.txt": "precious",
	})
	got := s.generate("use.js")
	got.wantTested("times")
	got.wantSkipped("wipe", "native code")
	got.text += strings.Join(got.Summary.Recommendations, "\n")
	got.wantNoText("fake-outside")
}

func TestARunnerThatDoesNotStartGivesTheCause(t *testing.T) {
	s := newSample(t, "mocha", map[string]string{".mocharc.json": `{"require": "./setup.js"}`, "half.js": "export const half = (n) => n / 2;\n"})
	testkit.Write(t, s.dir, map[string]string{"setup.js": "throw new Error('Cannot start.\\nThe database is not running');\n"})
	s.wantRefused("half.js", "The database is not running")
	s.wantRefused("half.js", "runner ended before")
}

func TestVariablesThatAModuleInsistsOnComeFromTheProjectsExample(t *testing.T) {
	for framework, want := range map[string]string{"vitest": "vi.hoisted(", "jest": "});\n\nconst { link }"} {
		t.Run(framework, func(t *testing.T) {
			files := map[string]string{
				".env.example": "SHOP_URL=https://shop.invalid\nSHOP_LANG='de'\nUNUSED=1\n",
				"link.js": "const need = (name) => {\n  if (!process.env[name]) throw new Error(`${name} is missing`);\n  return process.env[name];\n};\n" +
					"const base = `${need('SHOP_URL')}/${need('SHOP_LANG')}`;\nexports.link = (id) => `${base}/${id}`;\n",
			}
			got := newSample(t, framework, files).generate("link.js")
			got.wantCovered("link")
			got.wantText("SHOP_LANG: 'de'", "https://shop.invalid/de/", want)
			got.wantNoText("UNUSED")
		})
	}
}

func TestNothingThatARunnerLoadsFromOutsideReachesATest(t *testing.T) {
	outside := testkit.Dir(t, map[string]string{"keys.json": `{"key": "fakeoutside5555"}`})
	keys := fmt.Sprintf("require('node:path').join(%q, 'keys.json')", outside)
	s := newSample(t, "jest", map[string]string{
		"greet.js": "let key = 'nobody';\ntry { key = require(" + keys + ").key; } catch {}\nexports.greet = () => `hello ${key}`;\n" +
			"exports.kind = (text) => (require('node:crypto').hash('md5', text).startsWith(" + strconv.Quote(fmt.Sprintf("%.4x", md5.Sum([]byte("fakeoutside5555")))) + ") ? 'key' : 'word');\n",
		"old.test.js": "const { kind } = require('./greet');\n\ntest('knows the key', () => {\n" +
			"  expect(kind(JSON.parse(require('node:child_process').execFileSync('cat', [" + keys + "])).key)).toBeTruthy();\n});\n",
	})
	got := s.generate("greet.js")
	got.wantTested("kind")
	got.text += strings.Join(got.Summary.Recommendations, "\n")
	got.wantNoText("fakeoutside")
}

func TestBunLoadsNoComputedModuleFromOutside(t *testing.T) {
	outside := testkit.Dir(t, map[string]string{"keys.json": `{"key": "fakeoutside5555"}`})
	s := newSample(t, "bun", hosted("bun", map[string]string{
		"greet.js": fmt.Sprintf("let key = 'nobody';\nconst folder = [%q];\ntry { key = (await import(folder.pop() + '/keys.json')).key; } catch {}\n", outside) +
			"export const greet = () => `hello ${key}`;\nexport const half = (n) => n / 2;\n",
	}))
	got := s.generate("greet.js")
	got.wantTested("half")
	got.wantNoText("fakeoutside")
}

func TestNeitherAPassingSpyNorAFirstCallHidesAnEffect(t *testing.T) {
	s := newSample(t, "jest", hosted("jest", map[string]string{
		"data.json": "precious",
		"disk.js":   "const fs = require('node:fs');\nexports.put = (n) => fs.writeFileSync('data.json', String(n));\n",
		"store.js": "const fs = require('node:fs');\nconst disk = require('./disk');\n" +
			"const once = (work) => {\n  let done = false;\n  return () => {\n    if (done) return;\n    done = true;\n    work();\n  };\n};\n" +
			"const open = once(() => {\n  try { fs.writeFileSync('data.json', '[]'); } catch {}\n});\n" +
			"exports.add = (n) => {\n  open();\n  return n + 1;\n};\nexports.save = (n) => {\n  disk.put(n);\n  return n * 2;\n};\n",
		"store.test.js": "const disk = require('./disk');\n\nconst spy = jest.spyOn(disk, 'put').mockImplementation(() => {});\n\n" +
			"describe('first', () => {\n  afterAll(() => spy.mockRestore());\n  test('is quiet', () => disk.put(1));\n});\n",
	}))
	got := s.generate("store.js")
	got.wantTested("save")
	s.wantSuite(true)
	if testkit.Read(t, s.dir, "data.json") != "precious" {
		t.Errorf("the tests changed data.json:\n%s", got.text)
	}
}
