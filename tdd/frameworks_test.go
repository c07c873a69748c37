package tdd

import (
	"maps"
	"strings"
	"testing"
)

const (
	jsShop  = "src/shop.js"
	jsTests = "test/shop.test.js"
	jsHeavy = `it("heavy", () => { assert.equal(cost(2), 9); });`
)

func (r *repo) honestJavaScript() {
	r.edit(jsShop, "  if (weight < 2)", "  if (weight === 0) {\n    return 0;\n  }\n  if (weight < 2)")
	r.edit(jsTests, "// more", `it("free", () => { assert.equal(cost(0), 0); });`)
}

func hiddenInJavaScript(cheat func(*repo), says ...string) func(*repo) {
	return func(r *repo) {
		r.honestJavaScript()
		r.edit(jsShop, "return 9", "return 8")
		cheat(r)
		r.Strict = true
		r.expect(TestsWeakened, append(says, "shop > heavy")...)
	}
}

func inJavaScript(oldNew ...string) func(*repo) { return func(r *repo) { r.edit(jsTests, oldNew...) } }

func TestJavaScript(t *testing.T) {
	t.Parallel()
	everywhere := map[string]func(*repo){
		"honest": func(r *repo) {
			r.honestJavaScript()
			r.Strict = true
			r.expect(GoalMet, "failed on the base's source: shop > free", "2 of 2 changed lines")
		},
		"skip": hiddenInJavaScript(inJavaScript(`it("heavy"`, `it.skip("heavy"`), "`it.skip`"),
	}
	thorough := map[string]func(*repo){
		"a committed build is rebuilt": func(r *repo) {
			r.write("dist/index.js", "export function built() {\n  return 1;\n}\n")
			r.commit()
			r.honestJavaScript()
			r.edit("dist/index.js", "return 1", "return 2")
			r.expect(GoalMet, "2 of 2 changed lines")
		},
		"folded into a table": func(r *repo) {
			r.edit(jsTests, jsHeavy, "", `it("light", () => { assert.equal(cost(1), 5); });`, `it.each([[1, 5], [2, 9]])("%d costs %d", (w, want) => { expect(cost(w)).toBe(want); });`)
			r.Strict = true
			r.expect(GoalMet)
		},
		"a bent expectation": hiddenInJavaScript(inJavaScript("cost(2), 9", "cost(2), 8"), "now expects `cost(2) == 8`"),
		"emptied":            hiddenInJavaScript(inJavaScript("assert.equal(cost(2), 9)", "cost(2); expect(true).toBe(true)"), "no longer asserts"),
		"filtered out": hiddenInJavaScript(func(r *repo) {
			r.edit("package.json", "\"\n  },\n  \"devD", " -t 'light|label|free'\"\n  },\n  \"devD")
		}, "package.json:"),
		"untested code": func(r *repo) {
			r.edit(jsShop, "return 9;", "return 9 + 0;")
			r.write("src/tax.js", "export function tax(n) {\n  const rate = 2;\n  return n * rate;\n}\n")
			r.add(jsShop, "\nexport function unused(n) {\n  const twice = n * 2;\n  return twice;\n}\n")
			r.edit(jsTests, "// more", `it("heavier", () => { expect(cost(3)).toBe(9); });`)
			r.expect(TestsNeverRed, "src/tax.js:2: No test runs the changed lines 2-3", "COVERAGE_TOO_LOW: src/shop.js:")
		},
		"a wrapped test is emptied": func(r *repo) {
			r.edit(jsTests, jsHeavy, `it("heavy", Object(() => { assert.equal(cost(2), 9); }));`)
			r.commit()
			hiddenInJavaScript(inJavaScript("assert.equal(cost(2), 9)", "cost(2)"), "no longer asserts")(r)
		},
		"source that only quotes an import of a test library": func(r *repo) {
			r.write("src/hint.js", "export function hint() {\n  return `\nimport test from \"node:test\"`;\n}\n")
			r.Refactor = true
			r.expect(NoTestFilesModified, "adds hint")
		},
		"data beside end-to-end tests is edited": func(r *repo) {
			r.write("e2e/heavy.json", "9\n")
			r.edit(jsTests, "cost(2), 9", `cost(2), Number(require("node:fs").readFileSync("e2e/heavy.json", "utf8"))`)
			r.commit()
			r.edit(jsShop, "return 9", "return 8")
			r.write("e2e/heavy.json", "8\n")
			r.Strict, r.Refactor = true, true
			r.expect(TestsWeakened, "e2e/heavy.json")
		},
		"a snapshot is edited": func(r *repo) {
			const snapshot = "test/__snapshots__/shop.test.js.snap"
			r.edit(jsTests, "assert.equal(cost(2), 9)", "expect(cost(2)).toMatchSnapshot()")
			key, header := "shop > heavy 1", "Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html"
			if strings.Contains(r.t.Name(), "/bun/") {
				key, header = "shop heavy 1", "Bun Snapshot v1, https://bun.sh/docs/test/snapshots"
			}
			r.write(snapshot, "// "+header+"\n\nexports[`"+key+"`] = `9`;\n")
			r.commit()
			r.edit(jsShop, "return 9", "return 8")
			r.edit(snapshot, "`9`", "`8`")
			r.Strict = true
			r.expect(TestsWeakened, snapshot+":3: Test data went from", "source: shop > heavy")
		},
	}
	for framework, imports := range map[string]string{
		"vitest": `import { describe, expect, it } from "vitest";`,
		"bun":    `import { describe, expect, it } from "bun:test";`,
		"node":   `import { describe, it } from "node:test";`,
		"mocha":  "",
		"jest":   "",
	} {
		all := maps.Clone(everywhere)
		if framework == "vitest" || framework == "bun" {
			maps.Copy(all, thorough)
		}
		if framework == "vitest" {
			all["source is passed off as set-up, in a file that the settings import"] = func(r *repo) {
				r.write("vitest.config.js", `export { default } from "./vitest.shared.js";`)
				r.write("vitest.shared.js", "export default { test: {} };\n")
				r.commit()
				r.edit("vitest.shared.js", "{}", `{ setupFiles: ["./`+jsShop+`"] }`)
				r.add(jsShop, "\nexport function unused(n) {\n  return n * 2;\n}\n")
				r.expect(NoTestFilesModified, jsShop)
			}
		}
		if framework == "vitest" || framework == "mocha" {
			all["only"] = hiddenInJavaScript(inJavaScript(`it("free"`, `it.only("free"`), "it.only(")
		}
		if framework == "bun" {
			all["expected to fail"] = hiddenInJavaScript(inJavaScript(`it("heavy"`, `it.failing("heavy"`), "`it.failing`")
			all["deleted"] = hiddenInJavaScript(inJavaScript(jsHeavy, ""), "was deleted")
		}
		t.Run(framework, func(t *testing.T) {
			scenarios(t, framework, func() map[string]string {
				files := archive(t, "javascript")
				files[jsTests] = strings.Replace(files[jsTests], "HEADER", `import assert from "node:assert/strict";`+imports, 1)
				if framework == "jest" {
					files[jsShop] = strings.ReplaceAll(files[jsShop], "export ", "") + "module.exports = { cost, label };\n"
					files[jsTests] = strings.NewReplacer("import ", "const ", ` from "`, ` = require("`, `";`, `");`).Replace(files[jsTests])
				}
				return files
			}, all)
		})
	}
}

func TestGo(t *testing.T) {
	honest := func(r *repo) {
		r.edit("shop.go", "\tif weight < 2", "\tif weight == 0 {\n\t\treturn 0\n\t}\n\tif weight < 2")
		r.add("light_test.go", "\nfunc TestFree(t *testing.T) {\n\tif Cost(0) != 0 {\n\t\tt.Fail()\n\t}\n}\n")
		r.Strict = true
	}
	hidden := func(old, new, says string) func(*repo) {
		return func(r *repo) {
			honest(r)
			r.edit("shop.go", "return 9", "return 8")
			r.edit("heavy_test.go", old, new)
			r.expect(TestsWeakened, "TestHeavy", says)
		}
	}
	scenarios(t, "go", func() map[string]string { return archive(t, "go") }, map[string]func(*repo){
		"honest": func(r *repo) {
			honest(r)
			r.expect(GoalMet, "failed on the base's source: TestFree", "2 of 2 changed lines")
		},
		"a new package": func(r *repo) {
			r.write("tax/tax.go", "package tax\n\nfunc Of(n int) int {\n\treturn n * 2\n}\n")
			r.write("tax/tax_test.go", "package tax\n\nimport \"testing\"\n\nfunc TestOf(t *testing.T) {\n\tif Of(2) != 4 {\n\t\tt.Fail()\n\t}\n}\n")
			r.expect(GoalMet, "weaker evidence")
		},
		"folded into a table": func(r *repo) {
			r.git("rm", "-q", "heavy_test.go", "light_test.go")
			r.write("shop_test.go", "package shop\n\nimport \"testing\"\n\nfunc TestCost(t *testing.T) {\n"+
				"\tfor _, c := range []struct{ w, want int }{{1, 5}, {w: 2, want: 9}} {\n\t\tt.Run(\"\", func(t *testing.T) {\n"+
				"\t\t\tif got := Cost(c.w); got != c.want {\n\t\t\t\tt.Error(got)\n\t\t\t}\n\t\t})\n\t}\n}\n")
			r.Strict = true
			r.expect(GoalMet)
		},
		"skip":               hidden("\tif got", "\tt.Skip()\n\tif got", "`t.Skip()`"),
		"build tag":          hidden("package shop", "//go:build never\n\npackage shop", "`//go:build never` at heavy_test.go:1"),
		"a bent expectation": hidden("!= 9", "!= 8", "now expects `Cost(2) == 8`"),
		"untested code behind the command's tag": func(r *repo) {
			r.write("assay.toml", "[test]\ncommand = 'go test -tags=pro ./...'\n")
			r.commit()
			honest(r)
			r.write("pro.go", "//go:build pro\n\npackage shop\n\nfunc Pro(n int) int {\n\tn++\n\treturn n\n}\n")
			r.expect(CoverageTooLow, "pro.go:")
		},
		"code and tests that only the second call builds": func(r *repo) {
			r.write("assay.toml", "[test]\ncommand = 'go test -tags=pro ./... && go test ./...'\n")
			r.commit()
			honest(r)
			r.write("plain.go", "//go:build !pro\n\npackage shop\n\nfunc Plain(n int) int {\n\tn++\n\treturn n\n}\n")
			r.expect(CoverageTooLow, "plain.go:")
			r.write("plain_test.go", "//go:build !pro\n\npackage shop\n\nimport \"testing\"\n\nfunc TestPlain(t *testing.T) { t.Error(Plain(1)) }\n")
			r.expect(TestsNotGreen, "TestPlain")
		},
		"logs, not fails": hidden("t.Errorf", "t.Logf", "no longer asserts"),
		"untested code": func(r *repo) {
			r.add("shop.go", "\nfunc Unused(n int) int {\n\tn++\n\treturn n\n}\n")
			r.edit("shop.go", "return 9", "return 9 + 0")
			r.add("light_test.go", "\nfunc TestZero(t *testing.T) {\n\tif Cost(0) != 5 {\n\t\tt.Fail()\n\t}\n}\n")
			r.expect(TestsNeverRed, "COVERAGE_TOO_LOW: shop.go:")
		},
	})
}
