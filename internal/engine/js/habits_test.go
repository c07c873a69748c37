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

func TestAPackagesClientAndModelsNeedNoStore(t *testing.T) {
	s := newSample(t, "node", map[string]string{
		"node_modules/tinyorm/package.json": `{"name": "tinyorm", "main": "index.cjs"}`,
		"node_modules/tinyorm/index.cjs": `class Store { async exec(sql) { return this.link.run(sql); } }
exports.store = new Store();
exports.Model = class { constructor(table) { this.table = table.trim(); } };
`,
		"node_modules/eslint-plugin-jsdoc/package.json": `{"name": "eslint-plugin-jsdoc"}`,
		"src/ticket.cjs": `const { store, Model } = require("tinyorm");
class Ticket extends Model {
  constructor(table) {
    super(table);
  }
  isLate() {
    return this.days > 7;
  }
  check(reply) {
    if (reply.status >= 400) throw new Error("refused");
  }
  label() {
    return "ticket";
  }
  static async close(id) {
    await store.exec("UPDATE ticket SET open = 0 WHERE id = ?", [id]);
  }
  static countOpen(rows) {
    if (rows.length === 0) return -1;
    let open = 0;
    for (const row of rows) if (row.open) open++;
    return open;
  }
}
module.exports = Ticket;
`,
	})
	got := s.generate("src/ticket.cjs")
	got.wantCovered("Ticket.isLate Ticket.close Ticket.countOpen")
	got.wantText("Object.create(Ticket.prototype)", "UPDATE ticket", "const callsTo = function")
	got.wantNoText("/**", `countOpen("`)
	s.wantSuite(true)
}

func TestAnAddressThatNoExampleGivesIsMadeUp(t *testing.T) {
	s := newSample(t, "vitest", map[string]string{"src/links.ts": `const home = new URL(process.env.SITE_URL!);
export function linkTo(slug: string): string {
  return new URL("/posts/" + slug, home).href;
}
`})
	got := s.generate("src/links.ts")
	got.wantCovered("linkTo")
	got.wantText("SITE_URL", "https://example.test/posts/")
	s.wantSuite(true)
}
