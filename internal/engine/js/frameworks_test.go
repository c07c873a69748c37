package js_test

import (
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

const (
	shopSymbols    = "parseHex discount amountDue tierFor pad last weight label tally nextDay reversed twice countdown close"
	serviceSymbols = `Accounts.promote Tally.add Tally.of Tally.total Tally.undo fetchEmail isBusy branch port isExpired
		roll retry append greet nextId createCounter csv.encode csv.decode createDesk.open createDesk.shut`
)

func TestEachFrameworkGetsTestsThatPassAndCatchAFault(t *testing.T) {
	idioms := map[string][]string{
		"vitest": {`from "vitest"`, `vi.stubEnv("PORT"`, `vi.spyOn(Math, "random")`, "vi.restoreAllMocks()", "vi.useFakeTimers()"},
		"jest":   {`jest.replaceProperty(process, "env"`, `jest.spyOn(Math, "random")`, "jest.restoreAllMocks()"},
		"bun":    {`from "bun:test"`, `spyOn(Math, "random")`, "mock.restore()", "setSystemTime()"},
		"mocha":  {`replace(Math, "random"`, "assert.equal(", "  it("},
		"node":   {`from "node:test"`, `t.mock.method(Math, "random"`, "mock.timers.reset()"},
	}
	for framework, own := range idioms {
		t.Run(framework, func(t *testing.T) {
			files := archive(t, "functions", "service")
			// One file keeps the runner's starts few.
			files["src/shop.ts"] += files["src/service.ts"]
			delete(files, "src/service.ts")
			for name, text := range files {
				if framework == "jest" {
					files[name] = strings.ReplaceAll(text, `.js"`, `"`)
				}
			}
			s := newSample(t, framework, files)

			got := s.generate("src/shop.ts")
			got.wantCovered(shopSymbols + " " + serviceSymbols)
			got.wantText(append(own, `"SAVE20"`, `new RangeError("empty hex string")`, "new Map([", "1n", "new Uint8Array([", "function createServices(")...)
			got.wantNoText(": any", "as any", "mock.module", s.dir)
			for other, theirs := range idioms {
				if other != framework && strings.HasPrefix(theirs[0], "from") {
					got.wantNoText(theirs[0])
				}
			}
			for symbol := range strings.FieldsSeq(shopSymbols) {
				// What close does is the same for every order.
				if n := got.target(symbol).Tests; (n == 1) != (symbol == "close") || n == 0 || n == 2 {
					t.Errorf("%s has %d tests, want one for close and at least 3 for the others", symbol, n)
				}
			}
			s.wantTypesChecked()
			s.wantSuite(true)

			if again := s.generate("src/shop.ts"); again.Summary.TestsGenerated != 0 {
				t.Errorf("a second run added %d tests:\n%s", again.Summary.TestsGenerated, again.text)
			}
			s.edit("src/shop.ts", "total > 4999", "total >= 4999")
			s.wantSuite(false)
		})
	}
}

func TestUntypedCodeIsInferredFromItsUse(t *testing.T) {
	s := newSample(t, "mocha", archive(t, "untyped"))
	testkit.AddPackages(t, s.dir, "chai")
	got := s.generate("lib")
	got.wantCovered("evens greet total notify Queue Queue.push Queue.size shout lookUp")
	got.wantText("require('chai')", "const shout = require('../lib/compiled')", "delete require.cache")
	got.wantNoText("TypeError", ";\n", "import ")
	if len(got.Findings) > 0 {
		t.Errorf("guessed inputs gave findings: %+v", got.Findings)
	}
	s.wantSuite(true)
}

func TestJestWithoutGlobalTypesImportsItsAPI(t *testing.T) {
	files := archive(t, "service")
	for name, text := range files {
		files[name] = strings.ReplaceAll(text, `.js"`, `"`)
	}
	files["test/other.test.ts"] = "import { expect, it } from \"@jest/globals\";\n\nit(\"adds\", () => {\n  expect(1 + 1).toBe(2);\n});\n"
	s := newSample(t, "jest", files)
	testkit.AddPackages(t, s.dir, "@jest/globals")
	got := s.generate("src/service.ts:Accounts", "src/service.ts:fetchEmail", "src/service.ts:retry")
	got.wantCovered("Accounts.promote fetchEmail retry")
	got.wantText(`it, jest } from "@jest/globals"`)
	s.wantTypesChecked()
}

func TestIntegrationTestsUseARealServerAndFolder(t *testing.T) {
	for _, framework := range []string{"node", "bun"} {
		t.Run(framework, func(t *testing.T) {
			s := newSample(t, framework, archive(t, "integration"))
			req := s.request("src/client.ts")
			req.Kinds = []string{generator.Integration}
			got := s.run(req)
			got.wantText("await serve(", "server.url", "server.requests", `["GET /`, "temporaryFolder(")
			got.wantNoText(`Client("http`, `"fetch"`)
			if got.target("Client.name").Tests == 0 || got.target("remember").Tests == 0 {
				t.Errorf("a target has no test: %+v", got.Targets)
			}
			s.wantTypesChecked()
			s.wantSuite(true)
		})
	}
}
