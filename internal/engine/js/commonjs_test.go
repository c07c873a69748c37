package js_test

import "testing"

func TestAFunctionThatReadsThisIsGivenOne(t *testing.T) {
	s := newSample(t, "vitest", map[string]string{"src/view.ts": `
interface Page { path: string; title: string }
export function isCurrent(this: Page, prefix: string): boolean {
  return this.path.startsWith(prefix);
}
export function body(stream: unknown): boolean {
  return (stream as import("node:stream/web").ReadableStream | undefined) === undefined;
}
`})
	got := s.generate("src/view.ts")
	got.wantCovered("isCurrent body")
	got.wantText("isCurrent.call(")
	if len(got.Findings) > 0 {
		t.Errorf("nothing crashes: %+v", got.Findings)
	}
	s.wantSuite(true)
}

func TestAnExportAssignmentIsImportedAsTheTestFileHasIt(t *testing.T) {
	s := newSample(t, "jest", map[string]string{
		"tsconfig.json":    `{"compilerOptions": {"module": "commonjs", "esModuleInterop": true, "isolatedModules": true}}`,
		"src/limit.ts":     "export const LIMIT = 3;\n",
		"src/clip.ts":      "import { LIMIT } from './limit';\nfunction clip(n: number) {\n  return n > LIMIT ? LIMIT : n;\n}\nexport = clip;\n",
		"src/clip.test.ts": "import clip from './clip';\n\ntest('is there', () => {\n  expect(clip).toBeDefined();\n});\n",
		"src/rule.ts":      "export = (most: number) => {\n  return {\n    allows: (n: number) => n <= most,\n  };\n};\n",
	})
	got := s.generate("src/clip.ts", "src/rule.ts:default")
	got.wantCovered("clip rule.allows")
	got.wantNoText("clip2", "import * as")
	s.wantSuite(true)
}
