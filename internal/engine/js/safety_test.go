package js_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"assay/generator"
	"assay/internal/testkit"
)

var frameworks = []string{"vitest", "jest", "bun", "mocha", "node"}

// forFramework adapts the imports of some files to a framework.
func forFramework(framework string, files map[string]string) map[string]string {
	for name, text := range files {
		if framework == "jest" {
			files[name] = strings.ReplaceAll(text, `.js"`, `"`)
		}
	}
	return files
}

// hosted adds a setting that changes nothing, but for which the runner hosts the workers.
func hosted(framework string, files map[string]string) map[string]string {
	switch framework {
	case "vitest", "bun":
		files[".env.test"] = ""
	case "jest":
		files["__mocks__/README"] = ""
	case "mocha":
		files[".mocharc.json"] = `{"retries": 0}`
	}
	return files
}

// prepend puts text before that of a file.
func (s sample) prepend(path, text string) {
	s.Helper()
	testkit.Write(s, s.dir, map[string]string{path: text + testkit.Read(s, s.dir, path)})
}

// wantRefused checks that a file cannot be loaded, and why.
func (s sample) wantRefused(path, cause string) {
	s.Helper()
	if _, err := generator.Generate(s.Context(), s.request(path)); err == nil || !strings.Contains(err.Error(), cause) {
		s.Errorf("%s gave the error %v, which does not name %q", path, err, cause)
	}
}

func TestNoEffectOccursOnceTheGuardsAreOpen(t *testing.T) {
	const tested = "place reset logout byName byDefault byNamespace byPromise byRequest bySetting byHelpers remember postpone forget"
	for _, framework := range frameworks {
		t.Run(framework, func(t *testing.T) {
			var requests atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
			t.Cleanup(server.Close)
			outside := testkit.Dir(t, nil)
			files := forFramework(framework, archive(t, "guards"))
			for name, text := range files {
				files[name] = strings.NewReplacer("OUTSIDE", outside, "http://127.0.0.1:PORT", server.URL).Replace(text)
			}
			if framework == "vitest" || framework == "bun" {
				files = hosted(framework, files)
			}
			s := newSample(t, framework, files)
			testkit.Commit(t, s.dir)

			got := s.generate("src/shop.ts")
			got.wantTested(tested)
			got.wantSkipped("escape", "writeFileSync")
			s.wantTypesChecked()

			precious := map[string]string{}
			for name := range strings.FieldsSeq(tested + " escape open session tidy mirror") {
				precious[name] = "precious"
			}
			testkit.Write(t, outside, precious)
			testkit.Write(t, s.dir, map[string]string{"data/uploads/photo.jpg": "precious"})
			s.edit("src/settings.ts", "live: false", "live: true")
			// This stands for the shell's variables, which a parallel test cannot set. A test's own must outrank them.
			s.prepend("src/settings.ts", fmt.Sprintf("if (!Reflect.has(process, \"shell\")) Object.assign(process.env, { SHOP_HOOK: %q, SHOP_REMOTE: \"1\" });\n"+
				"Reflect.set(process, \"shell\", true);\n", server.URL))
			s.wantSuite(true)

			for name := range precious {
				if text, _ := os.ReadFile(filepath.Join(outside, name)); string(text) != "precious" {
					t.Errorf("the tests changed the file %s:\n%s", name, got.text)
				}
			}
			if testkit.Read(t, s.dir, "data/uploads/photo.jpg") != "precious" || requests.Load() > 0 {
				t.Errorf("the tests changed an upload, or made %d requests:\n%s", requests.Load(), got.text)
			}
		})
	}
}

func TestTestsRestoreStateAndHoldEverywhere(t *testing.T) {
	const check = `
describe("afterwards", () => {
  it("finds everything as it was", () => {
    const left = [prices.currency, prices.rates.size, prices.seen.length, visit(), process.env.SHOP_BRAND];
    const text = JSON.stringify([...left, "shopBrand" in globalThis, "shopFirst" in []]);
    if (text !== '["EUR",0,0,1,null,false,false]') throw new Error(text);
  });
});
`
	for _, framework := range frameworks {
		t.Run(framework, func(t *testing.T) {
			files := forFramework(framework, archive(t, "surroundings"))
			if framework == "jest" || framework == "mocha" {
				files = hosted(framework, files)
			}
			s := newSample(t, framework, files)
			got := s.generate("src/around.ts")
			got.wantTested("useCurrency learn brand triple authorization energy isWeekend price years")
			got.wantNoText("NODE_DEBUG", `"`+strconv.Itoa(time.Now().UTC().Year())+`"`, `.00"`, `.01"`)
			got.wantText("SHOP_KEY", "Bearer ")
			// These two can neither mock an export nor reload the module that has it.
			if framework == "node" || framework == "mocha" {
				got.wantSkipped("greet", "visits")
			} else {
				got.wantTested("greet")
			}
			s.wantTypesChecked()

			path := got.Tests[0].Path
			state, err := filepath.Rel(filepath.Dir(path), "src/state.js")
			if err != nil {
				t.Fatal(err)
			}
			own := strings.NewReplacer("prices", "state.prices", "visit(", "state.visit(", " it(", " "+testFunction(got.text)+"(").Replace(check)
			header := fmt.Sprintf("import * as state from \"./%s\";\n", state)
			testkit.Write(t, s.dir, forFramework(framework, map[string]string{path: header + got.text + own}))
			s.wantSuite(true)

			s.edit("src/around.ts", "1.380649e-23", "1.380659e-23")
			s.wantSuite(false)
		})
	}
}

// testFunction returns the name by which a file declares its tests.
func testFunction(text string) string {
	if strings.Contains(text, "  it(") {
		return "it"
	}
	return "test"
}

func TestNoSecretReachesATest(t *testing.T) {
	// Each runtime has its own ways of reading files. The runners add none.
	for _, framework := range []string{"node", "bun"} {
		t.Run(framework, func(t *testing.T) {
			s := newSample(t, framework, archive(t, "secrets"))
			testkit.Commit(t, s.dir)
			got := s.generate("src/conf.js")
			got.wantTested("everything authorization readKey")
			if skipped := got.target("isPassword").Skipped; skipped == nil || !strings.Contains(*skipped, "a file that git ignores") {
				t.Errorf("only the secret makes isPassword true, and it got %+v", got.target("isPassword"))
			} else {
				got.text += *skipped
			}
			got.wantText("Bearer ", `setEnv("API_KEY"`)
			got.wantNoText("variant")
			got.text += fmt.Sprintf("%+v", got.Findings) + strings.Join(got.Summary.Recommendations, "\n")
			got.wantNoText("fake-", "FAKE-")
			for field := range strings.FieldsSeq("json PASSWORD REQUIRED IMPORTED READ OPENED digest host") {
				got.wantNoText(field + `: "`)
			}
			s.wantSuite(true)
		})
	}
}

func TestWorkThatAModulePutsOffAsItLoadsCounts(t *testing.T) {
	const header = "import { writeFileSync } from 'node:fs';\nexport const half = (n) => n / 2;\n"
	s := newSample(t, "node", map[string]string{
		"always.js": header + "setTimeout(() => writeFileSync('state.txt', 'lost'), 5);\n",
		"queue.js": header + "const queue = [];\nexport const add = (n) => queue.push(n);\n" +
			"process.on('exit', () => queue.length > 0 && writeFileSync('state.txt', 'lost'));\n",
	})
	got := s.generate("queue.js")
	got.wantTested("half")
	got.wantSkipped("add", "writeFileSync")
	s.wantRefused("always.js", "fs.writeFileSync(state.txt) later")
}

func TestAFileOutsideTheProjectIsNotImported(t *testing.T) {
	outside := testkit.Dir(t, map[string]string{"keys.json": `{"key": "fake-outside-5555"}`})
	s := newSample(t, "node", map[string]string{
		"key.js":  fmt.Sprintf("const { key } = require(%q);\nexports.key = () => key;\n", filepath.Join(outside, "keys.json")),
		"says.js": fmt.Sprintf("// It takes nothing from %q.\nexports.one = () => 1;\n", filepath.Join(outside, "keys.json")),
	})
	s.wantRefused("key.js", "outside the project")
	s.generate("says.js").wantTested("one")
}

func TestCommonJSGuardsAndStateUnderMocha(t *testing.T) {
	s := newSample(t, "mocha", map[string]string{
		"settings.js": "module.exports = { live: false, last: 'none' };\n",
		"keep.txt":    "precious",
		"jobs.js": "const { rmSync } = require('node:fs');\nconst settings = require('./settings.js');\nconst { JOBS_PURGE } = process.env;\n" +
			"exports.run = (name) => {\n  if (JOBS_PURGE || settings.live) rmSync('keep.txt');\n  settings.last = name;\n  return `ran ${name}`;\n};\n",
		"test/z.test.js": "const assert = require('node:assert');\nconst jobs = require('../jobs.js');\n\n" +
			"it('finds the modules as they were', () => {\n  assert.equal(require('../settings.js').last, 'none');\n" +
			"  assert.equal(require('../jobs.js'), jobs);\n});\n",
	})
	s.generate("jobs.js").wantTested("run")
	s.edit("settings.js", "live: false", "live: true")
	s.prepend("settings.js", "process.env.JOBS_PURGE = '1';\n")
	s.wantSuite(true)
	if testkit.Read(t, s.dir, "keep.txt") != "precious" {
		t.Error("the tests changed keep.txt")
	}
}

func TestAHelperThatPicksItsImplementationIsNoState(t *testing.T) {
	s := newSample(t, "mocha", map[string]string{
		"kind.js":  "function kind(o) {\n  kind = (o) => typeof o;\n  return kind(o);\n}\nexports.isText = (o) => kind(o) === 'string';\n",
		"shout.js": "const { isText } = require('./kind.js');\nexports.shout = (name) => (isText(name) ? name.toUpperCase() : '');\n",
	})
	result := s.generate("shout.js")
	result.wantTested("shout")
	if text := testkit.Read(t, s.dir, "test/shout.test.js"); strings.Contains(text, "isText") {
		t.Errorf("the helper is mocked:\n%s", text)
	}
}

func TestEveryExportOfALongLineIsKnown(t *testing.T) {
	var line strings.Builder
	for i := range 2400 {
		fmt.Fprintf(&line, "export function f%d(a){return-a+%d};", i, i)
	}
	// Exports are listed in the order of their names, in which this one is the last.
	newSample(t, "node", map[string]string{"bundle.js": line.String()}).generate("bundle.js:f999").wantCovered("f999")
}
