package index_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/code/index"
	"assay/internal/code/outline"
	"assay/internal/testkit"
	"assay/internal/workspace/project"
)

var languages = []string{"javascript", "python", "go"}

func load(t *testing.T, language string) (x *index.Index, dir string, files map[string]string) {
	t.Helper()
	files = testkit.Txtar(t, testkit.Read(t, "testdata", language+".txtar"))
	dir = testkit.Dir(t, files)
	x, err := index.Load(t.Context(), dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	return x, dir, files
}

func verdicts(x *index.Index) map[string]bool {
	reached := map[string]bool{}
	for _, path := range x.Paths() {
		if source := x.Source(path); source.Role == index.OwnCode {
			for _, d := range source.API() {
				reached[filepath.Base(path)+":"+d.Symbol] = x.Reached(path, d.Symbol)
			}
		}
	}
	return reached
}

func TestReach(t *testing.T) {
	for _, language := range languages {
		x, _, _ := load(t, language)
		all := verdicts(x)
		if len(all) < 15 {
			t.Errorf("%s: only %d functions were found", language, len(all))
		}
		for name, reached := range all {
			if want := !strings.Contains(strings.ToLower(name), "dead"); reached != want {
				t.Errorf("%s: reached = %v, want %v", name, reached, want)
			}
		}
	}
}

func TestTestsAndCallers(t *testing.T) {
	for _, c := range []struct{ language, file, symbol, tests, callers string }{
		{"javascript", "src/hex.ts", "cycleB", "all > calls deadInString()", "cycleA, passed, direct"},
		{"javascript", "src/cart.ts", "Store.get", "all > uses classes", "Cart.step"},
		{"javascript", "src/hex.ts", "atLoad", "", ""},
		{"python", "src/shop/core.py", "Store.get", "TestCart::test_add", "Cart.add"},
		{"python", "src/shop/core.py", "helper", "test_price", "price"},
		{"go", "go-money/money.go", "Round", "TestAdd", "Cart.Add"},
	} {
		x, dir, _ := load(t, c.language)
		names := func(refs []index.Ref) string {
			var symbols []string
			for _, ref := range refs {
				symbols = append(symbols, ref.Symbol)
			}
			return strings.Join(symbols, ", ")
		}
		path := filepath.Join(dir, c.file)
		if tests, callers := names(x.Tests(path, c.symbol)), names(x.Callers(path, c.symbol)); tests != c.tests || callers != c.callers {
			t.Errorf("%s has the tests %q and callers %q, want %q and %q", c.symbol, tests, callers, c.tests, c.callers)
		}
	}
}

func TestAnEditedIndexEqualsAFreshOne(t *testing.T) {
	for _, language := range languages {
		_, dir, files := load(t, language)
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return project.LanguageOf(name) == "" })
		rapid.Check(t, func(r *rapid.T) {
			testkit.Write(t, dir, files)
			ctx := context.Background()
			x, _ := index.Load(ctx, dir, nil)
			for range rapid.IntRange(1, 6).Draw(r, "edits") {
				verdicts(x)
				name := rapid.SampledFrom(names).Draw(r, "file")
				lines := strings.SplitAfter(files[name], "\n")
				drop := rapid.IntRange(-3, len(lines)-1).Draw(r, "line to drop")
				if path := filepath.Join(dir, name); drop < 0 {
					_ = os.Remove(path)
					x.Remove(path)
				} else {
					testkit.Write(t, dir, map[string]string{name: strings.Join(slices.Delete(lines, drop, drop+1), "")})
					source, _ := new(index.Reader).Read(ctx, path)
					x.Set(source)
				}
			}
			fresh, _ := index.Load(ctx, dir, nil)
			if got, want := verdicts(x), verdicts(fresh); !maps.Equal(got, want) {
				maps.DeleteFunc(got, func(name string, reached bool) bool { return want[name] == reached })
				r.Fatalf("after the edits these differ from a fresh index: %v", got)
			}
		})
	}
}

// The search is lazy and meets cycles half way, so it is held to a plain fixed
// point on random programs of functions, classes and calls by name.
func TestReachEqualsTheFixedPoint(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"pyproject.toml": ""})
	const size = 4
	rapid.Check(t, func(r *rapid.T) {
		uses := map[string][]string{}
		body := func(name string) string {
			uses[name] = rapid.SliceOfN(rapid.SampledFrom(strings.Fields("f0 f1 f2 f3 C0 C1 C2 C3 x.m0 x.m1 x.m2 x.m3")), 0, 3).Draw(r, name)
			return "(x=0, y=0): return [" + strings.Join(uses[name], ", ") + "]\n"
		}
		text := ""
		for i := range size {
			text += fmt.Sprintf("def f%d%sclass C%d:\n  def m%d(self, %s", i, body(fmt.Sprint("f", i)), i, i, body(fmt.Sprintf("C%d.m%d", i, i))[1:])
		}
		source := filepath.Join(dir, "a.py")
		x, _ := index.Load(context.Background(), dir, map[string][]byte{
			source: []byte(text), filepath.Join(dir, "test_a.py"): []byte("from a import *\ndef test_a" + body("test")),
		})
		want := map[string]bool{"test": true}
		for range 4 * size {
			for name, used := range uses {
				for _, other := range used {
					want[other] = want[other] || want[name]
				}
			}
			for i := range size {
				want[fmt.Sprintf("C%d.m%d", i, i)] = want[fmt.Sprint("C", i)] && want[fmt.Sprint("x.m", i)]
			}
		}
		for _, name := range rapid.Permutation(slices.Sorted(maps.Keys(uses))).Draw(r, "order") {
			if got := x.Reached(source, name); name != "test" && got != want[name] {
				r.Fatalf("%s: reached = %v in\n%s", name, got, text)
			}
		}
	})
}

func TestTestsInsideASourceReachItOnlyIfTheyAreCollected(t *testing.T) {
	for source, c := range map[string]struct{ text, settings, collecting string }{
		"fee.py": {
			"def fee():\n    \"\"\"\n    >>> fee()\n    \"\"\"\n\ndef dead():\n    \"\"\"Calls fee().\"\"\"\n",
			"pytest.ini", "[pytest]\naddopts = --doctest-modules\n",
		},
		"fee.ts": {
			"export function fee() {}\nexport function dead() {}\nif (import.meta.vitest) { it('fee', () => { fee(); }); }\n",
			"vitest.config.ts", "export default { test: { includeSource: ['*.ts'] } };\n",
		},
	} {
		for _, settings := range []string{c.collecting, ""} {
			dir := testkit.Dir(t, map[string]string{"package.json": "{}", source: c.text, c.settings: settings})
			x, err := index.Load(t.Context(), dir, nil)
			if err != nil {
				t.Fatal(err)
			}
			want := map[string]bool{source + ":fee": settings != "", source + ":dead": false}
			if got := verdicts(x); !maps.Equal(got, want) {
				t.Errorf("with the settings %q, got %v", settings, got)
			}
		}
	}
}

func TestASuiteReachesCodeWithoutTestsOfItsOwn(t *testing.T) {
	for text, want := range map[string]bool{
		"class TestFee(Base):\n  def setUp(self): fee()\n":                             true,
		"class FeeTests(Base):\n  def setUp(self): fee()\n":                            true,
		"class Fees(Mixin, unittest.TestCase):\n  def setUp(self): fee()\n":            true,
		"TestFee = suite_for(lambda: fee())\n":                                         true,
		"try: import db\nexcept: pytestmark = pytest.mark.skip\ndef test_a(): fee()\n": true,
		"if new:\n  @pytest.mark.skip\n  def test_a(): fee()\n":                        false,
		"class Fake(TestClient):\n  def __init__(self): fee()\n":                       false,
		"TestHandlers = [lambda: fee()]\n":                                             false,
	} {
		dir := testkit.Dir(t, map[string]string{"pyproject.toml": "", "fee.py": "def fee(): pass\n", "test_fee.py": "from fee import fee\n" + text})
		x, err := index.Load(t.Context(), dir, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := verdicts(x)["fee.py:fee"]; got != want {
			t.Errorf("reached = %v with\n%s", got, text)
		}
	}
}

func TestATablesRowsAreCounted(t *testing.T) {
	const skipped = "pytest.param(4, marks=pytest.mark.skip)"
	for name, text := range map[string]string{
		"inline.test.ts":  "test.each([[1], [2], [3]])('row %i', () => {}); test('next', () => {});",
		"named.test.ts":   "const cases = [1, 2, 3];\ndescribe.each(cases)('row %i', () => { it('a', () => {}); });",
		"test_inline.py":  "@pytest.mark.parametrize(('n',), [(1,), (2,), pytest.param(3), " + skipped + "])\ndef test_a(n): pass\n",
		"test_named.py":   "CASES = [1, 2, 3]\nclass TestA:\n  @pytest.mark.parametrize('n', CASES)\n  def test_a(self, n): pass\n",
		"inline_test.go":  "package a\nfunc TestA(t *testing.T) { for range []int{1} {}; for range []struct{ n int }{{1}, {2}, {3}} {} }",
		"named_test.go":   "package a\ntype row struct{ n int }\nvar rows = map[string]row{`a`: {1}, `b`: {2}, `c`: {3}}\nfunc TestA(t *testing.T) { for range rows {} }",
		"entries_test.go": "package a\nvar _ = DescribeTable(`a`, func(n int) {}, Entry(`a`, 1), Entry(`b`, 2), Entry(`c`, 3), PEntry(`d`, 4))",
	} {
		dir := testkit.Dir(t, map[string]string{"package.json": "{}", "pyproject.toml": "", "go.mod": "module a\n", name: text})
		source, err := new(index.Reader).Read(t.Context(), filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		test := &source.Decls[slices.IndexFunc(source.Decls, func(d outline.Decl) bool { return d.Kind == outline.Test })]
		rows := func(text string) int { return source.Rows(t.Context(), test, func() []byte { return []byte(text) }) }
		if edited, got := rows(text+"\n"), rows(text); edited != 1 || got != 3 {
			t.Errorf("%s has %d rows, and %d by another text; want 3 and 1", name, got, edited)
		}
	}
}
