package agreement

import (
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

func TestWeakTestsDoNotStandInForNewOnes(t *testing.T) {
	t.Parallel()
	for framework, c := range map[string]struct{ path, source, testPath, header, test string }{
		"bun": {
			"fee.ts", "export function fee(n: number): number {\n  if (n > 10) return n * 2;\n  return n + 3;\n}\n",
			"fee.test.ts", "import { expect, test } from 'bun:test';\nimport { fee } from './fee';\n",
			"test('N', () => { expect(fee(N)).not.toBe(undefined); expect(fee(N)).toBeTruthy(); expect(typeof fee(N)).toBe('number'); });\n",
		},
		"pytest": {
			"fee.py", "def fee(n: int) -> int:\n    if n > 10:\n        return n * 2\n    return n + 3\n",
			"test_fee.py", "from fee import fee\n",
			"\n\ndef test_N():\n    assert fee(N) is not None\n    assert fee(N)\n    assert isinstance(fee(N), int)\n",
		},
		"go": {
			"fee.go", "package fee\n\nfunc Fee(n int) int {\n\tif n > 10 {\n\t\treturn n * 2\n\t}\n\treturn n + 3\n}\n",
			"fee_test.go", "package fee\n\nimport \"testing\"\n",
			"\nfunc TestAtN(t *testing.T) {\n\tif got := Fee(N); got == -1 || got < 0 {\n\t\tt.Fail()\n\t}\n}\n",
		},
	} {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			weak := c.header
			for _, n := range []string{"0", "1", "5", "10", "11", "20"} {
				weak += strings.NewReplacer("(N", "("+n, "N(", n+"(", "'N'", "'"+n+"'").Replace(c.test)
			}
			dir := testkit.Project(t, framework, map[string]string{c.path: c.source, c.testPath: weak})
			for _, wantNew := range []bool{true, false} {
				result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: c.path}}})
				if err != nil {
					t.Fatal(err)
				}
				if got := result.Targets[0]; (got.Tests > 0) != wantNew || got.MutantsKilled == 0 {
					t.Fatalf("new tests are wanted: %v, got %+v", wantNew, got)
				}
				for _, file := range result.Tests {
					testkit.Write(t, dir, map[string]string{file.Path: file.Content})
				}
			}
		})
	}
}

func TestTestsInsideASourceStandInForNewOnes(t *testing.T) {
	t.Parallel()
	for framework, c := range map[string]struct{ path, source, settingsPath, settings string }{
		"pytest": {
			"twice.py", "def twice(n: int) -> int:\n    \"\"\"\n    >>> twice(3)\n    6\n    >>> twice(5)\n    10\n    >>> twice(-7)\n    -14\n    \"\"\"\n    return 2 * n\n",
			"pytest.ini", "[pytest]\naddopts = --doctest-modules\n",
		},
		"vitest": {
			"twice.ts", "export const twice = (n: number) => 2 * n;\n\nif (import.meta.vitest) {\n  const { expect, it } = import.meta.vitest;\n" +
				"  it.each([[3, 6], [5, 10], [-7, -14]])('%i', (n, want) => { expect(twice(n)).toBe(want); });\n}\n",
			"vitest.config.js", "export default { test: { includeSource: ['*.ts'] } };\n",
		},
	} {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			dir := testkit.Project(t, framework, map[string]string{c.path: c.source, c.settingsPath: c.settings})
			result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: c.path}}})
			if err != nil {
				t.Fatal(err)
			}
			if got := result.Targets[0]; got.Tests > 0 || got.MutantsKilled == 0 {
				t.Errorf("got %+v", result)
			}
		})
	}
}
