package resolve_test

import (
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/testkit"
	"assay/internal/workspace/resolve"
)

func TestAnImportIsSpelledAsTheProjectWould(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"package.json":     `{"name": "shop", "workspaces": ["tax"]}`,
		"tsconfig.json":    `{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}`,
		"tax/package.json": `{"name": "@shop/tax"}`,
		"tax/index.ts":     "", "src/cart.ts": "", "src/item.ts": "", "src/view.tsx": "", "src/old.mts": "",
	})
	resolver := resolve.New()
	for _, c := range []struct {
		target, habits string
		ending         resolve.Ending
		want           string
	}{
		{"src/cart.ts", "", resolve.CompiledEnding, "../src/cart.js"},
		{"src/view.tsx", "", resolve.CompiledEnding, "../src/view.js"},
		{"src/cart.ts", "", resolve.OwnEnding, "../src/cart.ts"},
		{"src/cart.ts", "", resolve.NoEnding, "../src/cart"},
		{"src/old.mts", "", resolve.NoEnding, "../src/old.mjs"},
		{"src/cart.ts", "../src/item", resolve.CompiledEnding, "../src/cart"},
		{"src/cart.ts", "../src/item.ts", resolve.NoEnding, "../src/cart.ts"},
		{"src/cart.ts", "@/item.js @shop/tax", resolve.NoEnding, "@/cart.js"},
		{"src/cart.ts", "@/item ../src/view", resolve.NoEnding, "../src/cart"},
		{"tax/index.ts", "", resolve.NoEnding, "@shop/tax"},
	} {
		target, test := filepath.Join(dir, c.target), filepath.Join(dir, "test/cart.test.ts")
		got := resolver.Spell(target, resolve.Spelling{
			Test: resolve.Importer{Path: test}, Source: resolve.Importer{Path: target}, Ending: c.ending,
			Neighbours: []resolve.Importer{{Path: filepath.Join(dir, "test/item.test.ts"), Specifiers: strings.Fields(c.habits)}},
		})
		if back, _ := resolver.JavaScript(test, got); got != c.want || back != target {
			t.Errorf("%s beside %q is %q, which leads to %q; want %q", c.target, c.habits, got, back, c.want)
		}
	}
}
