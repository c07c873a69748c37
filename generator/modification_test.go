package generator

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/testkit"
)

func TestSignaturesGiveTheirNames(t *testing.T) {
	for signature, want := range map[string]string{
		"parseHex": "parseHex", "get": "get", "defaults(a)": "defaults", "Cart.add": "Cart.add", "Cart#add": "Cart.add", "get-forecast": "get-forecast",
		"export async function analyze(codebase: string): Promise<Analysis>": "analyze",
		"export default function* walk<T>(tree: T)":                          "walk",
		"/** Pads. */\nexport const pad = (s: string) => s":                  "pad",
		"public static async load(id)":                                       "load",
		"export abstract class Shape<T> extends Base {":                      "Shape",
		"@cache(size=2)\nasync def fetch(url: str) -> bytes:":                "fetch",
		"class Cart(Base):":                                                  "Cart",
		"Cart.__init__(self)":                                                "Cart",
		"func Last[T any](xs []T) T":                                         "Last",
		"func (b *Box[T]) Get() T":                                           "Box.Get",
		"func(b Box) Get() T":                                                "Box.Get",
		"(*Box).Get":                                                         "Box.Get",
		"type Store struct":                                                  "Store",
		"(a) => a":                                                           "",
	} {
		if got := symbolOf(signature); got != want {
			t.Errorf("symbolOf(%q) = %q, want %q", signature, got, want)
		}
	}
}

func inputWorkspace(t *testing.T) string {
	top := testkit.Dir(t, map[string]string{
		"secret.ts":                        "export const secret = () => 1;",
		"work/apps/shop/package.json":      `{"scripts": {"test": "bun test"}}`,
		"work/apps/shop/src/cart.ts":       "export class Cart { add() {} size() {} }\nexport class Bag { size() {} }\nexport function total() {}",
		"work/apps/shop/src/cart.test.ts":  "",
		"work/apps/shop/src/naïve name.py": "def f(): ...",
	})
	for link, target := range map[string]string{"work/out.ts": "../secret.ts", "work/up": ".."} {
		if err := os.Symlink(target, filepath.Join(top, link)); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(top, "work")
}

func requestFrom(t *testing.T, dir, text string) (Request, error) {
	in, err := ParseInput([]byte(text))
	if err != nil {
		return Request{}, err
	}
	return in.Request(t.Context(), Request{Dir: dir})
}

func TestInputBecomesARequest(t *testing.T) {
	dir := inputWorkspace(t)
	text := `{"modification": {"target": "shop", "description": "Carts",
		"files": ["src/cart.ts", "src\\cart.test.ts", "package.json", "apps/shop/src/naïve name.py"],
		"newFunctions": ["export function total(): void", "add(item: Item)"], "newClasses": ["class Bag"]},
		"options": {"testTypes": ["unit"], "coverageTarget": 0.85, "generateFixtures": false}}`
	wide := "\xff\xfe"
	for _, r := range text {
		wide += string([]byte{byte(r), 0})
	}
	for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), wide} {
		req, err := requestFrom(t, dir, saved)
		got := strings.ReplaceAll(fmt.Sprintln(req.Targets, req.Kinds, req.CoverageTarget, req.NoFixtures, req.Description), dir+"/apps/shop/src/", "")
		want := "[{cart.ts  0} {naïve name.py  0} {cart.ts total 0} {cart.ts Cart.add 0} {cart.ts Bag 0}] [unit] 0.85 true Carts\n"
		if err != nil || got != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestBadInputNamesItsField(t *testing.T) {
	dir := inputWorkspace(t)
	const files = `{"modification": {"files": ["apps/shop/src/cart.ts"]`
	for _, c := range [][2]string{
		{" ", "the request is empty"},
		{"{\n  \"modification\": {,}}", "line 2, column 20"},
		{files + "}} {}", "malformed JSON"},
		{"[]", "the request: must be an object"},
		{"null", "the request: must be an object"},
		{"{}", "modification.files: list at least one"},
		{files + `, "Target": "x"}}`, `unknown field "modification.Target"`},
		{files + `, "files": []}}`, "modification.files: given twice"},
		{files + `, "description": 7}}`, "modification.description: must be a string"},
		{files + `, "newClasses": "Cart"}}`, "modification.newClasses: must be a list"},
		{files + `, "newFunctions": [null]}}`, "modification.newFunctions[0]: must be a string"},
		{files + `, "newFunctions": ["total"], "newClasses": ["Kart"]}}`, "modification.newClasses[0]: no file"},
		{files + `, "newFunctions": ["size()"]}}`, "modification.newFunctions[0]: several classes"},
		{files + `, "target": "up"}}`, `modification.target: "up" is outside`},
		{files + `}, "options": {"testTypes": ["unit", "e2e"]}}`, `options.testTypes[1]: unknown test type "e2e"`},
		{files + `}, "options": {"coverageTarget": 85}}`, "options.coverageTarget: 85 is not"},
		{files + `}, "options": {"generateFixtures": "yes"}}`, "options.generateFixtures: must be true or false"},
		{`{"modification": {"files": ["gone.ts"]}}`, `files[0]: "gone.ts" does not exist`},
		{`{"modification": {"files": ["apps"]}}`, `files[0]: "apps" is not a regular file`},
		{`{"modification": {"files": ["apps/shop/package.json"]}}`, "modification.files: none is"},
		{`{"modification": {"files": ["../secret.ts"]}}`, "leads outside"},
		{`{"modification": {"files": ["out.ts"]}}`, "leads outside"},
		{`{"modification": {"files": ["up/secret.ts"]}}`, "leads outside"},
		{fmt.Sprintf(`{"modification": {"files": [%q]}}`, filepath.Join(dir, "../secret.ts")), "leads outside"},
	} {
		if _, err := requestFrom(t, dir, c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s: got %v, want %q", c[0], err, c[1])
		}
	}
}
