package tests

import (
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/testkit"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

var fuzzedNames = []string{"test_a.py", "a.test.ts", "a.test.jsx", "a_test.go"}

func read(t *testing.T, name, text string) []*Test {
	file, err := Parse(t.Context(), name, []byte(text))
	if err != nil {
		return nil // It nests too deeply.
	}
	ReadCases(file)
	return Read([]*File{file}, nil)
}

func FuzzRead(f *testing.F) {
	for which, seed := range []string{
		"import pytest\n@pytest.mark.parametrize('a,b', [(1, 2), pytest.param(3, 4, marks=pytest.mark.skip)])\ndef test_a(a, b, db):\n" +
			"    for k, v in {'x': 1}.items():\n        assert not a or f(k) in [v, *b] and 1 < a < 2\n    with pytest.raises(E, match='x'):\n        g(a[0])\n" +
			"class TestB(unittest.TestCase):\n    def setUp(self): self.x = 1\n    def test_b(self):\n        try: self.assertEqual(self.x, f'{a}')\n        except E: pass\n",
		"import { h } from './h';\ndescribe.each([[1, 2]])('a %i', (a, b) => { beforeEach(() => { x = 1 });\n" +
			"it.skipIf(a)(`b ${a}`, async ({ c, ...d }) => { await expect(f(a as T)).rejects.not.toThrow(/x/); if (a && !b) return; assert.equal(h(), [...d]) }) });\n",
		"test.each`\na | b\n${1} | ${2}`('$a', ({ a, b }) => { [1].forEach(n => expect(<A n={n} />).to.be.true); try { t.is(a, b) } finally {} });\n",
		"package p\nfunc TestA(t *testing.T) {\n\tfor _, c := range []struct{ a, b int }{{1, 2}, {a: 3}} {\n\t\tt.Run(\"x\", func(t *testing.T) {\n" +
			"\t\t\tif got, err := F(&c.a); err != nil || !reflect.DeepEqual(got, c.b) { t.Fatal(err) }\n\t\t\tswitch { case c.a > 1: t.Skip() }\n\t\t\trequire.Equal(t, 1, c.b)\n\t\t})\n\t}\n}\n" +
			"func ExampleF() {\n\tfmt.Println(F())\n\t// Output: 1\n}\n",
	} {
		f.Add(uint8(which), seed)
	}
	for name, text := range testkit.Txtar(f, testkit.Read(f, testkit.Repo(f), "tdd/testdata/pytest.txtar")) {
		if strings.HasSuffix(name, ".py") {
			f.Add(uint8(0), text)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		for _, test := range read(t, fuzzedNames[int(which)%len(fuzzedNames)], text) {
			if test.Line < 1 || test.Line > strings.Count(text, "\n")+1 {
				t.Errorf("%s is on line %d", test.Name, test.Line)
			}
			for _, fact := range test.Facts {
				if got := len(fact.Subject.Names()) + len(fact.Subject.Literals()); got > len(fact.Subject.Atoms) {
					t.Errorf("%s has %d names and literals in %q", fact, got, fact.Subject.Atoms)
				}
			}
		}
	})
}

// Each of these once crashed, or took a stack or a time without bound.
func TestWhatUnfoldsWithoutEndIsCutOff(t *testing.T) {
	const depth = 90_000
	for name, text := range map[string]string{
		"test_doubles.py": "def test_a():\n    x = f()\n" + strings.Repeat("    x = x and x\n", 60) + "    assert x\n",
		"spreads.test.js": "test('a', () => { let x = [f()];" + strings.Repeat("x = [...x, ...x];", 60) + "for (const y of x) {} expect(f()).toBe(1) })",
		"test_history.py": "def test_a():\n    x, rows = f(), [" + strings.Repeat("0, ", 300) + "]\n    for a in rows:\n        for b in rows:\n            x.add(a, b)\n            assert x.ok\n",
		"late_test.go":    "package p\nfunc h() {" + strings.Repeat("h();", 10) + "}\nvar x = h()\nfunc TestA(t *testing.T) { if F() { t.Fail() } }\n",
		"blocks_test.go":  "package p\nfunc TestA(t *testing.T) { if F() { t.Fail() }; h() }\nfunc h() {" + strings.Repeat("{", depth) + "h()" + strings.Repeat("}", depth+1),
	} {
		if tests := read(t, name, text); len(tests) != 1 || !tests[0].Asserts() {
			t.Errorf("%s: got %d tests, want one that asserts", name, len(tests))
		}
	}
}

func TestAHelperIsFollowedThroughEveryLoader(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"check.js": ""})
	parse := func(name, text string) *File {
		file, err := Parse(t.Context(), filepath.Join(dir, name), []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	for _, load := range []string{"require", "await import", "jest.requireActual"} {
		files := []*File{
			parse("check.js", "export function same(a, b) { expect(a).toBe(b); }"),
			parse("a.test.js", "const { same } = "+load+"('./check.js');\ntest('a', () => { same(f(), 1); });"),
		}
		if tests := Read(files, resolve.New()); len(tests) != 1 || !tests[0].Asserts() {
			t.Errorf("%s: the helper's assertion is not seen", load)
		}
	}
}

func TestARunBelongsToTheLongestRowThatEndsItsName(t *testing.T) {
	names := []string{"test_n[1]", "test_n[-1]", "test_plain"}
	for result, want := range map[string]string{
		"test_n[a-1]": "test_n[1]", "test_n[a--1]": "test_n[-1]", "test_n[-1]": "test_n[-1]", "test_n[a-11]": "",
		"test_plain[a]": "test_plain", "test_plainer[a]": "",
	} {
		if got := RunOf(project.Python, names, result); got != want {
			t.Errorf("%s is a run of %q, want %q", result, got, want)
		}
	}
}
