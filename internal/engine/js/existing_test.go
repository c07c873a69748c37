package js_test

import (
	"testing"
)

func TestAModuleIsLoadedAfterTheMocksThatTheFileSetsUp(t *testing.T) {
	s := newSample(t, "jest", map[string]string{
		"log.js": "export const log = () => 'real';\n",
		"quota.js": "import { log } from './log.js';\nexport const announce = () => log();\n" +
			"export class Quota {\n  half(n) {\n    return n / 2;\n  }\n}\n",
		"quota.test.js": "import { expect, jest, test } from '@jest/globals';\n\n" +
			"jest.unstable_mockModule('./log.js', () => ({ log: () => 'fake' }));\n\nconst quota = await import('./quota.js'); // after the mock\n\n" +
			"test('announces', () => {\n  expect(quota.announce()).toBe('fake');\n});\n",
	})
	s.useNativeESM()
	got := s.generate("quota.js:Quota.half")
	got.wantCovered("Quota.half")
	got.wantText("// after the mock\nconst { Quota } = await import('./quota.js');\n")
	s.wantSuite(true)
	if again := s.generate("quota.js:Quota.half"); again.text != "" {
		t.Errorf("a second run added to the file:\n%s", again.text)
	}
}

func TestAModuleIsRequiredAfterTheEnvironmentThatTheFileSetsUp(t *testing.T) {
	s := newSample(t, "node", map[string]string{
		"package.json": `{"scripts": {"test": "node --test"}}`,
		"mode.js":      "exports.mode = process.env.APP_MODE;\n",
		"app.js":       "exports.mode = require('./mode.js').mode;\n",
		"half.js":      "require('./mode.js');\nexports.half = (n) => n / 2;\n",
		"half.test.js": "const assert = require('node:assert');\nconst { test } = require('node:test');\n\nprocess.env.APP_MODE = 'test';\n" +
			"const { mode } = require('./app.js');\n\ntest('has a mode', () => {\n  assert.equal(mode, 'test');\n});\n",
	})
	s.generate("half.js").wantCovered("half")
	s.wantSuite(true)
}

func TestNothingIsAddedThatBreaksTheFilesOwnTests(t *testing.T) {
	source := "export const mode = process.env.APP_MODE;\nexport const half = (n: number) => n / 2;\n"
	header := "import { expect, it } from \"vitest\";\n\nit(\"is broken already\", () => {\n  expect(1).toBe(2);\n});\n\n"
	s := newSample(t, "vitest", map[string]string{
		"src/early.ts": source,
		"src/early.test.ts": header + "it(\"reads the mode\", async () => {\n  process.env.APP_MODE = \"test\";\n" +
			"  expect((await import(\"./early.js\")).mode).toBe(\"test\");\n});\n",
		"src/any.ts":      source,
		"src/any.test.ts": header + "it(\"loads\", async () => {\n  expect(await import(\"./any.js\")).toBeDefined();\n});\n",
	})
	s.generate("src/early.ts").wantSkipped("half", `they would break "reads the mode"`)
	s.generate("src/any.ts").wantCovered("half")
}

func TestAnExportedObjectIsFoundByItsOwnNameAndLeftUnchanged(t *testing.T) {
	s := newSample(t, "mocha", map[string]string{
		"reply.js": "var reply = exports = module.exports = {};\n\nreply.status =\nreply.code = function (code) {\n" +
			"  this.statusCode = code;\n  return code >= 400;\n};\n",
		"test/z.test.js": "const assert = require('node:assert');\nconst reply = require('../reply.js');\n\n" +
			"describe('at last', () => {\n  it('has no status', () => {\n    assert.equal(reply.statusCode, undefined);\n  });\n});\n",
	})
	s.generate("reply.js:reply.status").wantCovered("code")
	s.wantSuite(true)
}
