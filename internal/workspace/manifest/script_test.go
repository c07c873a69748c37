package manifest_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/workspace/manifest"
)

func read(dir, text string) manifest.Value {
	view := manifest.View{
		filepath.Join(dir, "config.ts"):    []byte(text),
		filepath.Join(dir, "more/base.js"): []byte(`import loop from "../config.ts"; export const named = "n"; export default { loop, a: __dirname };`),
	}
	return view.Script(filepath.Join(dir, "config.ts"), func(from, specifier string) (string, bool) {
		return filepath.Join(filepath.Dir(from), specifier), strings.HasPrefix(specifier, ".")
	})
}

var scripts = map[string]string{
	`export default { "a": 'x\\.y', b: "no" }`:                                       `x\.y`,
	`const a = ["x", true]; const c = { a }; module.exports = c;`:                    "x true",
	`const c = { a: "x" } satisfies Config; export { c as default };`:                "x",
	`const unused = { a: "no" }; export default wrap({ a: "x" });`:                   "x",
	`export default wrap(async () => { if (ci) { return { a: "x" }; } return {} })`:  "x",
	`export default function () { return { a: mode === "no" ? "x" : "y" }; }`:        "x y",
	`export default { ...{ a: "no" }, a: "x" }`:                                      "x",
	`export default { a: path.resolve(__dirname, "..", "x") + "/y" }`:                "../x/y",
	"export default { a: [`${process.cwd()}/x`, `${unknown}/no`] }":                  "./x",
	`export default { a: new URL(".", import.meta.url).pathname + "x" }`:             "./x",
	`const at = (p: string) => join(__dirname, p); export default { a: at("x/") }`:   "x/",
	`export default { a: [["x"].concat("y"), ["no", "no"].join("|")] }`:              "x y",
	`import { defaultInclude } from "v"; export default { a: [...defaultInclude] }`:  manifest.Defaults,
	`import base from "./more/base.js"; export default merge(base, { a: "x" })`:      "more x",
	`import { named as other } from "./more/base.js"; export default { a: other }`:   "n",
	`const a = b, b = a, f = () => f(); export default { a: [a, f(), "x"] } /* a */`: "x",
}

func TestScript(t *testing.T) {
	for text, want := range scripts {
		if got := strings.Join(read(t.TempDir(), text).Settings()["a"], " "); got != want {
			t.Errorf("%s\ngot %q, want %q", text, got, want)
		}
	}
}

func TestAScriptThatDoublesItselfEnds(t *testing.T) {
	for _, step := range []string{"const v%d = [v%[2]d, v%[2]d];", "const v%d = v%[2]d + v%[2]d;", "const v%d = twice(v%d);"} {
		text := `const twice = (x) => [x, x], v0 = "x";`
		for i := range 60 {
			text += fmt.Sprintf(step, i+1, i)
		}
		got := read(t.TempDir(), text+`export default { a: "kept", b: v60 }`).Settings()
		if got.Get("a") != "kept" {
			t.Errorf("%s: a = %q", step, got["a"])
		}
	}
}

// A config is read as it is being typed.
func TestABrokenScriptInventsNothing(t *testing.T) {
	dir, whole := t.TempDir(), slices.Sorted(maps.Keys(scripts))
	rapid.Check(t, func(r *rapid.T) {
		text := rapid.SampledFrom(whole).Draw(r, "script")
		from := rapid.IntRange(0, len(text)).Draw(r, "from")
		text = text[:from] + text[rapid.IntRange(from, len(text)).Draw(r, "to"):]
		for key := range read(dir, text).Settings() {
			if first, _, _ := strings.Cut(key, "."); !strings.Contains(text+" loop", first) {
				r.Fatalf("%s has no key %q", text, key)
			}
		}
	})
}
