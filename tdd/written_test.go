package tdd

import (
	"maps"
	"testing"
)

func TestAnEmptiedHelperIsFoundWhereverItLives(t *testing.T) {
	t.Parallel()
	for framework, c := range map[string]struct {
		source, helper, check string
		files                 map[string]string
	}{
		"node": {"src/fee.js", "test/helpers/same.js", "assert.equal(a, b);", map[string]string{
			"package.json":          `{"scripts": {"test": "node --test test/fee.test.js"}}`,
			"src/fee.js":            "exports.fee = (n) => n + 3;\n",
			"test/helpers/index.js": "module.exports = { ...require('./same') };\n",
			"test/helpers/same.js":  "const assert = require('node:assert');\nexports.assertSame = (a, b) => { assert.equal(a, b); };\n",
			"test/fee.test.js": "const { test } = require('node:test');\nconst helpers = require('./helpers');\nconst { fee } = require('../src/fee.js');\n" +
				"test('fee', () => { helpers.assertSame(fee(1), 4); });\n",
		}},
		"bun": {"src/fee.ts", "test/helpers/same.ts", "expect(a).toBe(b);", map[string]string{
			"src/fee.ts":            "export const fee = (n: number) => n + 3;\n",
			"test/helpers/index.ts": "export { same as assertSame } from './same';\n",
			"test/helpers/same.ts":  "import { expect } from 'bun:test';\nexport function same(a, b) { expect(a).toBe(b); }\n",
			"test/fee.test.ts": "import { test } from 'bun:test';\nimport * as helpers from './helpers';\nimport { fee } from '../src/fee';\n" +
				"test('fee', () => { helpers.assertSame(fee(1), 4); });\n",
		}},
		"pytest": {"fee.py", "tests/helpers/same.py", "assert a == b", map[string]string{
			"fee.py":                    "def fee(n):\n    return n + 3\n",
			"tests/__init__.py":         "",
			"tests/helpers/__init__.py": "from .same import *\n",
			"tests/helpers/same.py":     "def assert_same(a, b):\n    print(a)\n    assert a == b\n",
			"tests/test_fee.py":         "from fee import fee\nfrom tests import helpers\n\n\ndef test_fee():\n    helpers.assert_same(fee(1), 4)\n",
		}},
		"go": {"fee.go", "check/check.go", "t.Fail()", map[string]string{
			"fee.go":         "package fee\n\nfunc Fee(n int) int { return n + 3 }\n",
			"check/check.go": "package must\n\nimport \"testing\"\n\nfunc AssertSame(t *testing.T, a, b int) {\n\tif a != b {\n\t\tt.Fail()\n\t}\n}\n",
			"fee_test.go":    "package fee\n\nimport (\n\t\"testing\"\n\n\t\"example.test/sample/check\"\n)\n\nfunc TestFee(t *testing.T) { must.AssertSame(t, Fee(1), 4) }\n",
		}},
	} {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t, framework, c.files)
			r.edit(c.source, "n + 3", "n + 999")
			r.edit(c.helper, c.check, "")
			r.Refactor = true
			r.expect(TestsWeakened, "no longer asserts")
		})
	}
}

func TestTestsInsideASourceCount(t *testing.T) {
	t.Parallel()
	for framework, c := range map[string]struct {
		source string
		files  map[string]string
		// Each is an edit: the old text and the new.
		feature, test, emptied []string
	}{
		"pytest": {
			"fee.py", map[string]string{
				"pytest.ini": "[pytest]\naddopts = --doctest-modules\n",
				"fee.py":     "def fee(n):\n    \"\"\"\n    >>> fee(1)\n    4\n    \"\"\"\n    return n + 3\n",
			},
			[]string{"n + 3", "n and n + 3"}, []string{"    4\n", "    4\n    >>> fee(0)\n    0\n"}, []string{">>> fee(1)\n    4", ">>> _ = fee(1)"},
		},
		"vitest": {
			"src/fee.js", map[string]string{
				"vitest.config.js": "export default { test: { includeSource: ['src/**/*.js'] } };\n",
				"src/fee.js": "export const fee = (n) => n + 3;\n\nif (import.meta.vitest) {\n  const { expect, it } = import.meta.vitest;\n" +
					"  it('one', () => { expect(fee(1)).toBe(4); });\n}\n",
			},
			[]string{"n + 3", "n && n + 3"}, []string{"  it(", "  it('free', () => { expect(fee(0)).toBe(0); });\n  it("}, []string{"expect(fee(1)).toBe(4)", "fee(1)"},
		},
	} {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t, framework, maps.Clone(c.files))
			r.edit(c.source, c.feature...)
			r.expect(NoTestFilesModified, "1 passed")
			r.edit(c.source, c.test...)
			r.expect(GoalMet, "failed on the base's source")
			r.edit(c.source, c.emptied...)
			r.Strict = true
			r.expect(TestsWeakened, "fee(1)")
		})
	}
}
