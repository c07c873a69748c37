package js_test

import (
	"strings"
	"testing"
)

func TestApplicationCode(t *testing.T) {
	s := newSample(t, "vitest", archive(t, "application"))
	got := s.generate("src/app.ts")
	got.wantCovered("quadruple banner ink nameOf kindOf manual countPlugins save __reset describeTicket")
	got.wantText(`"isBeta"`, `"currentTheme"`, "mockReturnThis()", `toContain("How to use this program")`, "...createTicket(), status:")
	got.wantNoText("not loaded")
	s.wantTypesChecked()
	s.wantSuite(true)
}

func TestNativeESMJestMocksAModuleAndKeepsTheFilesOwnImports(t *testing.T) {
	s := newSample(t, "jest", map[string]string{
		"store.js": "import { readFileSync } from 'node:fs';\nexport const readLimit = () => readFileSync('/etc/limit').length;\n",
		"quota.js": "import { readLimit } from './store.js';\nexport const fits = (n) => n < readLimit();\nexport const half = (n) => n / 2;\n",
		"quota.test.js": "import { expect, test } from '@jest/globals';\n\nconst { half } = await import('./quota.js');\n\n" +
			"test('is a function', () => {\n  expect(typeof half).toBe('function');\n});\n",
	})
	s.useNativeESM()
	got := s.generate("quota.js")
	got.wantCovered("fits half")
	got.wantText("await mockExport('./store.js', 'readLimit'")
	got.wantNoText("import { half")
	s.wantSuite(true)
}

func TestImportsJoinSortedOnesAndNameWorkspacePackages(t *testing.T) {
	s := newSample(t, "vitest", map[string]string{
		"pnpm-workspace.yaml":         "packages: [packages/*]\n",
		"packages/units/package.json": `{"name": "@acme/units", "type": "module", "exports": "./src/index.ts"}`,
		"packages/units/src/index.ts": "export enum Unit { Metre = \"m\", Foot = \"ft\" }\n",
		"src/length.ts": "import { Unit } from \"@acme/units\";\n\nexport const zero = () => 0;\n\n" +
			"export const inMetres = (n: number, unit: Unit) => (unit === Unit.Foot ? n * 0.3 : n);\n",
		"src/length.test.ts": "import { expect, it } from \"vitest\";\nimport { zero } from \"./length.js\";\n\n" +
			"it(\"is zero\", () => {\n  expect(zero()).toBe(0);\n});\n",
		"vitest.config.ts": "export default { test: { experimental: { preParse: true } } };\n",
	})
	s.link("../../packages/units", "node_modules/@acme/units")
	got := s.generate("src/length.ts:inMetres")
	want := "import { Unit } from \"@acme/units\";\nimport { describe, expect, it } from \"vitest\";\nimport { inMetres, zero } from \"./length.js\";\n"
	if !strings.HasPrefix(got.text, want) {
		t.Errorf("the file does not start with\n%s\n%s", want, got.text)
	}
}

func TestACacheThatAMockFillsIsNotShared(t *testing.T) {
	s := newSample(t, "vitest", map[string]string{
		"src/region.ts": "let cachedRegion: string | undefined;\n\nexport function isEuropean(): boolean {\n" +
			"  cachedRegion ??= process.env.REGION;\n  if (cachedRegion === \"eu\") return true;\n  return false;\n}\n",
	})
	got := s.generate("src/region.ts")
	got.wantCovered("isEuropean")
	got.wantText("vi.resetModules()")
	s.wantSuite(true)
}

func TestTheItemsOfARestParameterOfUnreadableTypeAreCast(t *testing.T) {
	s := newSample(t, "vitest", map[string]string{
		"src/relay.ts": "type Send = { send(body?: { tag: { id: number } }, ...more: unknown[]): void };\n\n" +
			"export function relay(...args: Parameters<Send[\"send\"]>) {\n  const [body] = args;\n" +
			"  return Array.isArray(body?.tag) ? \"many\" : \"one\";\n}\n",
		"src/other.test.ts": "import { expect, it } from \"vitest\";\n\nconst make = () =>\n  ({\n    id: 1,\n  }) as never;\n\n" +
			"it(\"makes\", () => {\n  expect(make()).toEqual({ id: 1 });\n});\n",
	})
	got := s.generate("src/relay.ts")
	got.wantText("describe(\"relay\", () => {\n  it")
	s.wantTypesChecked()
}

func TestAStaticGetterIsReadAndGlobalsAreNotTakenFromAHelper(t *testing.T) {
	s := newSample(t, "vitest", map[string]string{
		"src/limits.ts": "export class Limits {\n  static get largest(): number {\n    return 2 ** 10;\n  }\n}\n",
		"src/matrix.ts": "import { expect, it } from \"vitest\";\n\nexport const matrix = (body: (api: { it: typeof it; expect: typeof expect }) => void) => body({ it, expect });\n",
		"src/other.test.ts": "import { matrix } from \"./matrix.js\";\n\nmatrix(({ it, expect }) => {\n" +
			"  it(\"adds\", () => {\n    expect(1 + 1).toBe(2);\n  });\n});\n",
	})
	got := s.generate("src/limits.ts:Limits.largest")
	got.wantCovered("Limits.largest")
	got.wantText("expect(Limits.largest).toBe(1024)")
	s.wantTypesChecked()
	if again := s.generate("src/limits.ts:Limits.largest"); again.text != "" {
		t.Errorf("a second run added to the file:\n%s", again.text)
	}
}

func TestALoopThatCatchesErrorsWithoutEndIsStoppedEarly(t *testing.T) {
	s := newSample(t, "vitest", map[string]string{
		"src/retry.ts": "export function retry(text: string): number {\n  for (let turns = 0; turns < 50_000; turns++) {\n" +
			"    try {\n      JSON.parse(`?${text}`);\n    } catch {}\n  }\n  throw new Error(\"gave up\");\n}\n",
	})
	s.generate("src/retry.ts").wantSkipped("retry", "limit on loop steps")
}
